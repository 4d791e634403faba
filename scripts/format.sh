#!/usr/bin/env bash
# Formats all C, C++ and Python, or with --check fails if that would change anything.
set -euo pipefail
cd "$(dirname "$0")/.."
source scripts/dependencies.sh
source scripts/sources.sh

case ${1:-} in
    "") options=(-i) ruff_options=() ;;
    --check) options=(--dry-run --Werror) ruff_options=(--check) ;;
    *) fail "usage: scripts/format.sh [--check]" ;;
esac
need_exactly clang-format
sources c h cpp hpp | xargs -0 clang-format "${options[@]}" || fail "clang-format found faults: run \`make format\`"
install_pins python/checks
sources py pyi | xargs -0 .deps/python/bin/ruff format --quiet ${ruff_options[@]+"${ruff_options[@]}"} ||
    fail "ruff found faults: run \`make format\`"
