#!/usr/bin/env bash
# Packs the Python package that is built in FOLDER as FOLDER/tessera-VERSION-TAGS.whl, and prints that path.
#   scripts/wheel.sh FOLDER
set -euo pipefail
cd "$(dirname "$0")/.."
source scripts/dependencies.sh
source scripts/packing.sh

[[ $# -eq 1 && -f $1/python/tessera/_native.abi3.so ]] ||
    fail "usage: scripts/wheel.sh FOLDER, where FOLDER is a build with the Python package"
folder=$(cd "$1" && pwd)
tree=$folder/wheel

cached() {
    sed -n "s/^$1:[A-Z]*=//p" "$folder/CMakeCache.txt"
}

rm -rf "$tree" "$folder"/tessera-*.whl
DESTDIR='' scripts/install.sh "$folder" "$tree" --component python --strip
find "$tree" \( -name libwgpu_native.so -o -name libvulkan.so.1 \) -exec strip --strip-unneeded {} +
if is_installed env; then
    need_all_licences "$tree/licenses"
fi
forget_conda_prefixes "$tree"
python=$(cached TESSERA_PYTHON)
"${python:-.deps/python/bin/python}" python/packaging/pack.py "$tree" "$(cached CMAKE_PROJECT_VERSION)" "$folder"
rm -rf "$tree"
ls "$folder"/tessera-*.whl
