#!/usr/bin/env bash
# Checks that the frozen client is as it was written, and that check.sh tells a break from an addition.
#   tests/api/guards.sh FOLDER
set -euo pipefail
build=$1
here=$(cd "$(dirname "$0")" && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

if [[ $(cksum <"$here/client_0_1.c") != "3121945290 18548" ]]; then
    echo "client_0_1.c has been edited. Restore it, and make the library suit it." >&2
    exit 1
fi

# Expects the status $1 of check.sh, once the sed script $3 has been applied to the header $2.
expect() {
    local status=0
    cp "$here"/../../include/tessera/*.h "$work"
    sed "$3" "$here/../../include/tessera/$2" >"$work/$2"
    HEADERS=$work "$here/check.sh" "$build" headers >"$work/log" || status=$?
    [[ $status == "$1" ]] || { cat "$work/log" && echo "'$3' in $2 gives $status, not $1" && exit 1; }
}

expect 1 view.h '/tess_view_settled(/d'
expect 1 view.h 's/bool tess_view_settled(const /bool tess_view_settled(/'
expect 1 view.h 's/uint32_t frustum, cone, occlusion/uint32_t cone, frustum, occlusion/'
expect 1 view.h 's/float lod_error;/double lod_error;/'
expect 1 view.h 's/^    TESS_SHOW_ALBEDO,/    TESS_SHOW_NEW, TESS_SHOW_ALBEDO,/'
expect 1 view.h 's/define TESS_MAX_VIEW_SIZE [0-9]*/define TESS_MAX_VIEW_SIZE 999/'
expect 1 base.h '/X(FILE)/d'
expect 77 view.h 's/define TESS_MAX_VIEW_SIZE [0-9]*/&0/'
expect 77 view.h 's/uint32_t frustum, cone, occlusion/&, novelty/'
expect 77 material.h 's/^    TESS_MAP_COUNT/    TESS_MAP_NEW, TESS_MAP_COUNT/'
