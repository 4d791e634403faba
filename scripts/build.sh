#!/usr/bin/env bash
# Installs the dependencies, configures FOLDER and builds everything in it, or else the targets in $BUILD_TARGETS.
# $BUILD_PINS names a further group of cmake/pins.txt to install.
#   scripts/build.sh FOLDER [CMAKE_OPTION...]
set -euo pipefail
cd "$(dirname "$0")/.."
source scripts/dependencies.sh

[[ $# -ge 1 ]] || fail "usage: scripts/build.sh FOLDER [CMAKE_OPTION...]"
folder=$1
shift

if is_installed env || conda_tool >/dev/null; then
    install_pins env
    if [[ $* != *TESSERA_BUILD_VIEWER=OFF* ]]; then
        (install_pins sdl) || echo "Building without the viewer, unless SDL 3 is installed elsewhere." >&2
    fi
    if [[ -n ${BUILD_PINS:-} ]]; then
        (install_pins "$BUILD_PINS") || echo "Building without the Python package." >&2
    fi
else
    echo "No micromamba, mamba or conda: CMake will use installed libraries and fetch the rest." >&2
fi
need_build_tools
if has_at_least ninja 1.10; then
    export CMAKE_GENERATOR=${CMAKE_GENERATOR:-Ninja}
fi

cmake -S . -B "$folder" --log-level=NOTICE "$@"
read -r -a targets <<<"${BUILD_TARGETS:-}"
cmake --build "$folder" ${BUILD_TARGETS:+--target "${targets[@]}"} --parallel "${CMAKE_BUILD_PARALLEL_LEVEL:-$(cores)}"
