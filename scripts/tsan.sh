#!/usr/bin/env bash
# Builds the tests of threaded code in FOLDER, and runs them under the thread sanitiser.
#   scripts/tsan.sh FOLDER [CMAKE_OPTION...]
set -euo pipefail
cd "$(dirname "$0")/.."
source scripts/dependencies.sh

[[ $# -ge 1 ]] || fail "usage: scripts/tsan.sh FOLDER [CMAKE_OPTION...]"
tests="base_threads faults_threads image_fallbacks"
BUILD_TARGETS="$tests tessera_tool" scripts/build.sh "$@" -DCMAKE_BUILD_TYPE=Debug -DTESSERA_SANITISE_THREADS=ON
export TSAN_OPTIONS="halt_on_error=1 suppressions='$PWD/tests/faults/driver_races.txt' ${TSAN_OPTIONS:-}"
scripts/test.sh "$1" --tests-regex "^(${tests// /|})\$"

echo "The tool writes a sequence while it draws."
mkdir -p "$1/frames"
within 900 "$1/tessera" render tests/cases/faceted_ball.stl --size 32x32 --show normal --turntable --frames 0:15 \
    --threads 3 -o "$1/frames/%d.png" --depth "$1/frames/%d.pfm"
