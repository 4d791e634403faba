# shellcheck shell=bash
# Puts what cmake/pins.txt lists under .deps/. The other scripts source this, from the repository's root.

fail() {
    echo "error: $*" >&2
    exit 1
}

cores() {
    nproc 2>/dev/null || getconf _NPROCESSORS_ONLN
}

# Runs a command, and ends it if it takes more than $1 seconds.
within() {
    local status=0
    timeout --foreground --kill-after=10 "$@" || status=$?
    [[ $status -ne 124 ]] || echo "error: \`${*:2}\` did not end within $1 s" >&2
    return "$status"
}

# Runs files of Node.js tests, with a limit of $1 seconds on each file.
run_node_tests() {
    node --test --test-reporter=spec --test-timeout=$(($1 * 1000)) "${@:2}"
}

# Prints micromamba, mamba or conda, and fails if there is none. Where one is only a shell function, its variable
# holds the path.
conda_tool() {
    local tool
    for tool in micromamba mamba conda "${MAMBA_EXE:-}" "${CONDA_EXE:-}"; do
        if command -v "$tool"; then
            return 0
        fi
    done
    return 1
}

# Prints the NAME=VERSION pins of .deps/$1 on this system.
pins() {
    awk -v folder="$1" -v host="$(uname -s)" '$1 == folder && ($3 == "" || $3 == host) { print $2 }' cmake/pins.txt
}

# Asks the folder's own package records, so a changed pin and an interrupted installation both show.
is_installed() {
    local pin
    for pin in $(pins "$1"); do
        compgen -G ".deps/${1%/*}/conda-meta/${pin/=/-}-*.json" >/dev/null || return 1
    done
}

install_pins() {
    local folder=${1%/*} tool pin action=create packages=()
    if is_installed "$1"; then
        return 0
    fi
    for pin in $( (pins "$folder" && pins "$1") | awk '!seen[$0]++'); do
        packages+=("${pin/=/==}")
    done
    tool=$(conda_tool) || fail "cannot find ${packages[*]}: install that, or micromamba, mamba or conda to fetch it"
    if [[ -d .deps/$folder/conda-meta ]]; then
        action=install
    fi
    echo "Installing into .deps/$folder from conda-forge: ${packages[*]}" >&2
    mkdir -p .deps
    "$tool" "$action" --yes --quiet --prefix "$(cd .deps && pwd -P)/$folder" --override-channels --channel conda-forge \
        "${packages[@]}" >&2 ||
        fail "$tool could not install into .deps/$folder: check the connection, or delete that folder, and try again"
}

# Prints the version of the program $1, or nothing if there is no such program.
version_of() {
    { "$1" --version 2>/dev/null || true; } | awk '!found && match($0, /[0-9]+(\.[0-9]+)+/) {
        print substr($0, RSTART, RLENGTH)
        found = 1
    }'
}

has_at_least() {
    local version
    version=$(version_of "$1")
    [[ -n $version ]] && printf '%s\n' "$2" "$version" | sort -c -t . -k 1,1n -k 2,2n 2>/dev/null
}

use_pinned() {
    install_pins "$1"
    export PATH="$PWD/.deps/${1%/*}/bin:$PATH"
}

# Puts the program $1 on PATH, at version $2 or later.
need_at_least() {
    has_at_least "$1" "$2" || use_pinned "$1"
}

# Puts the program $1 on PATH, at its pinned version.
need_exactly() {
    [[ $(version_of "$1") == "$(pins "$1" | sed -n '1s/.*=//p')" ]] || use_pinned "$1"
}

# Puts CMake on PATH, and Ninja if it can be had: CMake can do without.
need_build_tools() {
    need_at_least cmake 3.20
    if is_installed ninja || conda_tool >/dev/null; then
        need_at_least ninja 1.10
    fi
}

# Puts Node.js on PATH and the packages of $1/package.json in .deps/$2.
need_node_packages_of() {
    local list=$1/package.json folder=.deps/$2
    need_at_least node 20.19
    command -v npm >/dev/null || use_pinned node
    if ! cmp -s "$list" "$folder/installed.json"; then
        mkdir -p "$folder"
        cp "$list" "$folder/"
        npm install --prefix "$folder" --no-package-lock --no-audit --no-fund --ignore-scripts >&2
        cp "$list" "$folder/installed.json"
    fi
    export NODE_PATH="$PWD/$folder/node_modules"
    export PATH="$NODE_PATH/.bin:$PATH"
}

need_node_packages() {
    need_node_packages_of tests/dawn npm
}

# Dawn opens the Vulkan loader by name. Gives it the bundled one, and lavapipe alone, so that every machine agrees.
use_bundled_lavapipe() {
    local driver
    driver=$(compgen -G "$PWD/.deps/env/share/vulkan/icd.d/lvp_icd*.json" || true)
    if [[ -f $driver ]]; then
        export LD_LIBRARY_PATH="$PWD/.deps/env/lib${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}"
        export VK_DRIVER_FILES=$driver
    fi
}

# Makes sure of the program $1, which only a check needs and conda-forge lacks. As root on Debian, it installs the
# packages that follow.
need_from_debian() {
    local program=$1
    shift
    if command -v "$program" >/dev/null; then
        return 0
    fi
    if [[ $(id -u) -ne 0 ]] || ! command -v apt-get >/dev/null; then
        fail "cannot find $program: install it (on Debian: apt-get install $*)"
    fi
    echo "Installing from Debian: $*" >&2
    apt-get -qq update >&2
    DEBIAN_FRONTEND=noninteractive apt-get -qq install --no-install-recommends "$@" >/dev/null
}
