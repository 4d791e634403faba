#!/usr/bin/env bash
# Installs the build in FOLDER under PREFIX, and under DESTDIR if the environment has one.
#   scripts/install.sh FOLDER PREFIX [CMAKE_OPTION...]
set -euo pipefail
cd "$(dirname "$0")/.."
source scripts/dependencies.sh

[[ $# -ge 2 && -n $2 ]] || fail "usage: scripts/install.sh FOLDER PREFIX [CMAKE_OPTION...]"
# Not every shell expands the ~ in PREFIX=~/.local.
prefix=${2/#\~\//${HOME:-}/}
[[ $prefix == /* ]] || prefix=$PWD/$prefix
need_build_tools
cmake --install "$1" --prefix "$prefix" "${@:3}" >/dev/null
