// An asset's insides.
#ifndef TESS_ASSET_ASSET_H
#define TESS_ASSET_ASSET_H

#include "base/arena.h"

#include <tessera/asset.h>

#include <stdatomic.h>

struct tess_asset {
    tess_asset_desc source; // Its `release` is cleared once it has been called.
    tess_model model;       // The source's or the archive's, but for what `memory` has.
    tess_arena memory;      // Its files, and its materials where those have been changed.
    tess_hierarchy *const *hierarchies;
    tess_hierarchy **built;
    uint64_t device_bytes, pinned_bytes;
    bool baked;
    atomic_uint holders; // Whoever created it, and each actor that goes on reading its hierarchies.
    char name[];
};

// Another tess_asset_close is then due.
static inline tess_asset *tess_asset_hold(tess_asset *asset) {
    asset->holders++;
    return asset;
}

static inline bool tess_asset_is_built(const tess_asset *asset) {
    return asset->hierarchies != NULL || asset->model.mesh_count == 0;
}

#endif
