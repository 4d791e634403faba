#!/usr/bin/env bash
# Runs every linter, and fails at the end if any did. FOLDER is a finished build, which clang-tidy needs.
#   scripts/lint.sh FOLDER
set -euo pipefail
cd "$(dirname "$0")/.."
source scripts/dependencies.sh
source scripts/sources.sh

[[ $# -eq 1 && -f $1/compile_commands.json ]] || fail "usage: scripts/lint.sh FOLDER, where FOLDER is a finished build"
folder=$1
need_exactly shellcheck
need_node_packages
install_pins python/checks

failed=()
scripts/format.sh --check || failed+=(format)
sources py pyi | xargs -0 .deps/python/bin/ruff check --quiet || failed+=(ruff)
sources sh | xargs -0 shellcheck --external-sources .ci/run || failed+=(shellcheck)
sources js mjs cjs | xargs -0 eslint --config tests/dawn/eslint.config.cjs --max-warnings 0 || failed+=(eslint)
sources c cpp h wgsl | xargs -0 node scripts/layers.mjs || failed+=(layers)
scripts/tidy.sh "$folder" || failed+=(clang-tidy)
[[ ${#failed[@]} -eq 0 ]] || fail "faults found by: ${failed[*]}"
echo "clang-format, ruff, shellcheck, eslint and clang-tidy found nothing."
