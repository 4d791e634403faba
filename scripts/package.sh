#!/usr/bin/env bash
# Packs the build in FOLDER as FOLDER/tessera-VERSION-PLATFORM.tar.xz, and prints that path.
#   scripts/package.sh FOLDER
set -euo pipefail
cd "$(dirname "$0")/.."
source scripts/dependencies.sh
source scripts/packing.sh

[[ $# -eq 1 && -x $1/tessera ]] || fail "usage: scripts/package.sh FOLDER, where FOLDER is a build with the tool"
is_installed env || fail "a package holds the pinned libraries, which need micromamba, mamba or conda"
need_build_tools
folder=$(cd "$1" && pwd)
platform=$(uname -sm | tr 'A-Z ' 'a-z-' | sed 's/darwin/macos/; s/arm64/aarch64/')
name=$("$folder/tessera" --version | tr ' ' -)-$platform
tree=$folder/package/$name

rm -rf "$folder/package"
DESTDIR='' scripts/install.sh "$folder" "$tree" --strip
compgen -G "$tree/lib*/tessera/libwgpu_native.*" >/dev/null ||
    fail "the run-time libraries were not installed: set TESSERA_INSTALL_RUNTIME=ON"
need_all_licences "$tree/share/doc/tessera/third-party"
forget_conda_prefixes "$tree"
(cd "$folder/package" && cmake -E tar cJf "$name.tar.xz" "$name" && mv "$name.tar.xz" ..)
rm -rf "$folder/package"
echo "$folder/$name.tar.xz"
