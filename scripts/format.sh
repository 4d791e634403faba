#!/usr/bin/env bash
# Formats all C and C++, or with --check fails if that would change anything.
set -euo pipefail
cd "$(dirname "$0")/.."
source scripts/dependencies.sh
source scripts/sources.sh

case ${1:-} in
    "") options=(-i) ;;
    --check) options=(--dry-run --Werror) ;;
    *) fail "usage: scripts/format.sh [--check]" ;;
esac
need_exactly clang-format
sources c h cpp hpp | xargs -0 clang-format "${options[@]}" || fail "clang-format found faults: run \`make format\`"
