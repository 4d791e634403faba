#include "asset/asset.h"

#include "base/memory.h"
#include "model/files.h"

#include <tessera/bake.h>

#include <string.h>

// Well below what hierarchies take. A model that is over the budget even so is not built only to be baked.
#define FEWEST_BYTES_PER_TRIANGLE 8

static void release_source(tess_asset_desc *source) {
    if (source->release != NULL) {
        source->release(source->release_user);
    }
    source->release = NULL;
}

static void release_built(tess_asset *asset) {
    for (uint32_t mesh = 0; asset->built != NULL && mesh < asset->model.mesh_count; mesh++) {
        tess_hierarchy_destroy(asset->built[mesh]);
    }
    tess_release(&asset->source.allocator, asset->built);
    asset->built = NULL;
}

// Accepts NULL.
static void set_hierarchies(tess_asset *asset, tess_hierarchy *const *hierarchies) {
    asset->hierarchies = hierarchies;
    asset->device_bytes = asset->pinned_bytes = 0;
    for (uint32_t mesh = 0; hierarchies != NULL && mesh < asset->model.mesh_count; mesh++) {
        const tess_hierarchy_info info = tess_hierarchy_describe(hierarchies[mesh]);
        asset->device_bytes += info.device_bytes;
        asset->pinned_bytes += info.pinned_bytes;
    }
}

static void take_archive(tess_asset *asset, tess_archive *archive) {
    asset->source.archive = archive;
    const tess_model before = asset->model;
    asset->model = *tess_archive_model(archive);
    asset->model.file_count = before.file_count;
    asset->model.files = before.files;
    set_hierarchies(asset, tess_archive_hierarchies(archive));
}

static bool show_both_sides(tess_asset *asset) {
    tess_model *model = &asset->model;
    tess_model_material *materials =
        tess_arena_copy(&asset->memory, model->materials, model->material_count, sizeof *materials);
    for (uint32_t index = 0; materials != NULL && index < model->material_count; index++) {
        materials[index].desc.two_sided = true;
    }
    model->materials = materials;
    return materials != NULL;
}

tess_status tess_asset_create(const tess_asset_desc *desc, tess_asset **asset, tess_error *error) {
    const char *name = desc->name != NULL ? desc->name : "the model";
    const bool has_one_source = (desc->model != NULL) != (desc->archive != NULL);
    tess_asset *made = has_one_source ? tess_allocate(&desc->allocator, 1, sizeof *made + strlen(name) + 1) : NULL;
    *asset = NULL;
    if (made == NULL) {
        tess_asset_desc source = *desc;
        tess_archive_close(source.archive);
        release_source(&source);
        return has_one_source
                   ? TESS_OUT_OF_MEMORY(error, "an asset")
                   : TESS_FAIL(error, TESS_ERROR_INVALID_ARGUMENT, "an asset needs either a model or an archive");
    }
    made->source = *desc;
    made->source.name = memcpy(made->name, name, strlen(name) + 1);
    made->memory = tess_arena_make(&desc->allocator);
    atomic_init(&made->holders, 1);
    if (desc->archive != NULL) {
        take_archive(made, desc->archive);
    } else {
        made->model = *desc->model;
        set_hierarchies(made, desc->hierarchies);
    }
    if (made->model.file_count == 0 && desc->file.path != NULL) {
        made->model.file_count = 1;
        made->model.files = &desc->file;
    }
    if (!tess_model_keep_files(&made->memory, &made->model) || (desc->two_sided && !show_both_sides(made))) {
        tess_asset_close(made);
        return TESS_OUT_OF_MEMORY(error, "an asset");
    }
    *asset = made;
    return TESS_OK;
}

void tess_asset_close(tess_asset *asset) {
    if (asset == NULL || --asset->holders > 0) {
        return;
    }
    const tess_allocator allocator = asset->source.allocator;
    release_built(asset);
    tess_archive_close(asset->source.archive);
    release_source(&asset->source);
    tess_arena_release(&asset->memory);
    tess_release(&allocator, asset);
}

tess_asset_info tess_asset_describe(const tess_asset *asset) {
    return (tess_asset_info){&asset->model, asset->hierarchies,  asset->source.archive,
                             asset->baked,  asset->device_bytes, asset->pinned_bytes};
}

static tess_build_options complete_options(const tess_asset *asset, const tess_build_options *given) {
    tess_build_options options = given != NULL ? *given : (tess_build_options){0};
    if (options.allocator.allocate == NULL) {
        options.allocator = asset->source.allocator;
    }
    return options;
}

static tess_status blame(const tess_asset *asset, tess_status status, tess_error *error) {
    if (status != TESS_OK) {
        tess_error_prefix(error, "%s: ", asset->name);
    }
    return status;
}

tess_status tess_asset_build(tess_asset *asset, const tess_build_options *options, tess_error *error) {
    const tess_model *model = &asset->model;
    if (tess_asset_is_built(asset)) {
        return TESS_OK;
    }
    if (model->geometries == NULL) {
        return TESS_FAIL(error, TESS_ERROR_INVALID_ARGUMENT, "%s has no geometries at hand, so it must be baked",
                         asset->name);
    }
    tess_hierarchy **built = tess_allocate(&asset->source.allocator, model->mesh_count, sizeof(tess_hierarchy *));
    if (built == NULL) {
        return TESS_OUT_OF_MEMORY(error, "an asset's hierarchies");
    }
    tess_build_options completed = complete_options(asset, options);
    completed.model = model;
    const tess_status status = tess_hierarchy_build(model->geometries, model->mesh_count, &completed, built, error);
    if (status != TESS_OK) {
        tess_release(&asset->source.allocator, built);
        return blame(asset, status, error);
    }
    asset->built = built;
    set_hierarchies(asset, built);
    return TESS_OK;
}

static tess_status bake_to_memory(tess_asset *asset, const tess_build_options *options, tess_error *error) {
    if (asset->holders > 1) {
        return TESS_FAIL(error, TESS_ERROR_IN_USE, "%s cannot be baked while a scene draws it forward", asset->name);
    }
    // Both at once would double the peak of memory.
    release_built(asset);
    set_hierarchies(asset, asset->source.hierarchies);

    const tess_bake_options baking = {.build = complete_options(asset, options),
                                      .supply_geometry = asset->source.supply_geometry,
                                      .supply_user = asset->source.supply_user};
    tess_reader reader;
    TESS_TRY(blame(asset, tess_bake_memory(&asset->model, &baking, &reader, error), error));
    reader.name = asset->name;
    tess_archive *archive = NULL;
    TESS_TRY(tess_archive_open(&reader, &asset->source.allocator, &archive, error));
    take_archive(asset, archive);
    release_source(&asset->source);
    asset->baked = true;
    return TESS_OK;
}

static uint64_t fewest_bytes(const tess_model *model) {
    uint64_t triangles = 0;
    for (uint32_t mesh = 0; mesh < model->mesh_count; mesh++) {
        triangles += model->geometries[mesh].triangle_count;
    }
    return triangles * FEWEST_BYTES_PER_TRIANGLE;
}

tess_status tess_asset_fit(tess_asset *asset, uint64_t budget, const tess_build_options *options, tess_error *error) {
    const uint64_t limit = budget > 0 ? budget : UINT64_MAX;
    const bool is_at_hand = asset->model.geometries != NULL;
    if (tess_asset_is_built(asset) && !is_at_hand) {
        return TESS_OK;
    }
    if (is_at_hand && fewest_bytes(&asset->model) <= limit) {
        TESS_TRY(tess_asset_build(asset, options, error));
        if (asset->device_bytes <= limit) {
            return TESS_OK;
        }
    }
    return bake_to_memory(asset, options, error);
}
