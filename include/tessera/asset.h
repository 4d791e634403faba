/// An asset is a model with the hierarchies of its meshes, wherever they came from. Needs no GPU, so it can be made
/// ready on a thread of its own. load.h opens one from a file, and actor.h puts one into a scene.
#ifndef TESSERA_ASSET_H
#define TESSERA_ASSET_H

#include <tessera/archive.h>

/// One thread at a time until it is built, and any number after that.
typedef struct tess_asset tess_asset;

typedef struct tess_asset_desc {
    /// Either of these. Nothing that a model points to is copied, so keep it until `release` is called. An archive is
    /// taken over.
    const tess_model *model;
    tess_archive *archive;

    tess_hierarchy *const *hierarchies; ///< Of `model`, and kept as long. Default: tess_asset_build makes them.

    /// As in tess_bake_options, for a model without `geometries`. Such an asset needs tess_asset_fit.
    bool (*supply_geometry)(void *user, uint32_t mesh, tess_geometry *geometry);
    void *supply_user;

    /// Called once, when the asset has no more use for `model`. May be NULL.
    void (*release)(void *user);
    void *release_user;

    const char *name; ///< For messages.
    bool two_sided;   ///< Makes every material two-sided.
    tess_allocator allocator;

    tess_model_file file; ///< Where a model that lists no `files` came from. It is copied, and may be zeroed.
} tess_asset_desc;

/// The pointers hold until the asset is fitted or closed.
typedef struct tess_asset_info {
    const tess_model *model;
    tess_hierarchy *const *hierarchies;  ///< NULL until it is built, and if it has no meshes.
    const tess_archive *archive;         ///< NULL unless its meshes are paged.
    bool baked;                          ///< That archive lies in memory, where tess_asset_fit put it.
    uint64_t device_bytes, pinned_bytes; ///< Summed over its hierarchies.
} tess_asset_info;

/// On failure too it closes the archive, and calls `release`.
TESS_API tess_status tess_asset_create(const tess_asset_desc *desc, tess_asset **asset, tess_error *error);

/// Scenes keep what they need of it. Accepts NULL.
TESS_API void tess_asset_close(tess_asset *asset);

TESS_API tess_asset_info tess_asset_describe(const tess_asset *asset);

/// Builds the hierarchies, unless it has them. This is the slow part of loading. `options` may be NULL.
TESS_API tess_status tess_asset_build(tess_asset *asset, const tess_build_options *options, tess_error *error);

/// The same, but if they would take more than `budget` bytes of the device, it bakes the model to memory instead, from
/// where a scene pages it in. Zero is no limit.
TESS_API tess_status tess_asset_fit(tess_asset *asset, uint64_t budget, const tess_build_options *options,
                                    tess_error *error);

#endif
