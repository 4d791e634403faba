#!/usr/bin/env bash
# Runs the tests built in FOLDER, on all cores. Those that use the GPU share a lock, so they run one at a time.
#   scripts/test.sh FOLDER [CTEST_OPTION...]
set -euo pipefail
cd "$(dirname "$0")/.."
source scripts/dependencies.sh

[[ $# -ge 1 ]] || fail "usage: scripts/test.sh FOLDER [CTEST_OPTION...]"
need_build_tools
ctest --parallel "$(cores)" --output-on-failure --no-tests=error --test-dir "$@"
