# shellcheck shell=bash
# Sourced by the scripts of this folder, whose arguments are a test's name and a folder for it to work in.
set -euo pipefail
[[ $# -eq 2 ]] || exit 2
root=$(cd "$(dirname "$0")/../.." && pwd)
rm -rf "$2"
mkdir -p "$2"
cd "$2"

# Runs a command, and expects it to pass or fail ($1) and to print something that matches $2.
expect() {
    local wanted=$1 pattern=${2:-.*} outcome=pass
    shift 2
    "$@" >output.log 2>&1 || outcome=fail
    # CMake wraps its messages.
    if [[ $outcome != "$wanted" || ! $(tr -s ' \n' ' ' <output.log) =~ $pattern ]]; then
        cat output.log
        echo "Expected \`$*\` to $wanted and to print '$pattern'."
        exit 1
    fi
}

# Prints the pinned version of the package $1.
pinned() {
    sed -n "s/^env $1=\([^ ]*\).*/\1/p" "$root/cmake/pins.txt"
}
