#!/usr/bin/env bash
# Runs every static check, and fails at the end if any did. FOLDER is a finished build: clang-tidy needs its compile
# commands and generated headers.
#   scripts/lint.sh FOLDER
set -euo pipefail
cd "$(dirname "$0")/.."
source scripts/dependencies.sh
source scripts/sources.sh

[[ $# -eq 1 && -f $1/compile_commands.json ]] || fail "usage: scripts/lint.sh FOLDER, where FOLDER is a finished build"
folder=$1
need_exactly clang-tidy
need_exactly shellcheck
need_node_packages

# Headers are checked through the files that include them. Warnings are left to the compiler (-w), so the result does
# not depend on whether the build makes them errors. Without carets, clang does not count what it hid in system headers.
tidy() {
    local chosen=$folder/tidy status=0
    sources c cpp | xargs -0 node scripts/compile_commands.mjs "$folder" "$chosen" || status=1
    xargs -0 -n 1 -P "$(cores)" clang-tidy -p "$chosen" --quiet --extra-arg=-w --extra-arg=-fno-caret-diagnostics \
        <"$chosen/files" || status=1
    return "$status"
}

failed=()
scripts/format.sh --check || failed+=(clang-format)
sources sh | xargs -0 shellcheck --external-sources .ci/run || failed+=(shellcheck)
sources js mjs cjs | xargs -0 eslint --config tests/dawn/eslint.config.cjs --max-warnings 0 || failed+=(eslint)
sources c cpp h wgsl | xargs -0 node scripts/layers.mjs || failed+=(layers)
tidy || failed+=(clang-tidy)
[[ ${#failed[@]} -eq 0 ]] || fail "faults found by: ${failed[*]}"
echo "clang-format, shellcheck, eslint and clang-tidy found nothing."
