#!/usr/bin/env bash
# Checks the types of the browser's JavaScript and of the Python package. It needs no build.
set -euo pipefail
cd "$(dirname "$0")/.."
source scripts/dependencies.sh

need_node_packages_of tests/web npm-web
install_pins python/checks
failed=()
tsc --project web || failed+=(tsc)
.deps/python/bin/mypy --no-error-summary || failed+=(mypy)
[[ ${#failed[@]} -eq 0 ]] || fail "faults found by: ${failed[*]}"
echo "tsc and mypy found nothing."
