#!/usr/bin/env bash
# Tests the Dawn check itself, then runs it on every shader of the build in FOLDER.
#   scripts/dawn.sh FOLDER
set -euo pipefail
cd "$(dirname "$0")/.."
source scripts/dependencies.sh

[[ $# -eq 1 ]] || fail "usage: scripts/dawn.sh FOLDER"
dump_shaders=$1/tests/render/dump_shaders
shaders=$1/dawn-shaders
need_node_packages

# Dawn opens the Vulkan loader by name. Give it the bundled one, and lavapipe alone, so that every machine agrees.
driver=$(compgen -G "$PWD/.deps/env/share/vulkan/icd.d/lvp_icd*.json" || true)
if [[ -f $driver ]]; then
    export LD_LIBRARY_PATH="$PWD/.deps/env/lib${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}"
    export VK_DRIVER_FILES=$driver
fi

node --test --test-reporter=spec tests/dawn/check_shaders.test.mjs

[[ -x $dump_shaders ]] || fail "$dump_shaders is missing: build with TESSERA_BUILD_TESTS on"
rm -rf "$shaders"
mkdir "$shaders"
"$dump_shaders" "$shaders"
node tests/dawn/check_shaders.mjs "$shaders"
