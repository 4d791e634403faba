// Telling what a file is, and taking it all the way into a scene.
#include "asset/asset.h"
#include "base/checksum.h"
#include "base/file.h"
#include "base/memory.h"
#include "base/range_check.h"
#include "import/common/text.h"

#include <tessera/creature_files.h>
#include <tessera/load.h>

#include <stdio.h>

// The key that marks a spec may come last, but a spec of the most parts and knots is shorter than this.
#define LONGEST_SPEC ((size_t)1 << 20)

typedef enum file_kind {
    FILE_OF_MODEL,
    FILE_OF_ARCHIVE,
    FILE_OF_CREATURE
} file_kind;

// The start of an archive has a checksum of all the rest.
static tess_status recognise(const char *path, tess_asset_desc *source, file_kind *kind, tess_error *error) {
    const tess_allocator *allocator = &source->allocator;
    tess_file file;
    TESS_TRY(tess_file_open(path, &file, error));
    const size_t size = file.size < LONGEST_SPEC ? (size_t)file.size : LONGEST_SPEC;
    void *start = tess_allocate(allocator, size, 1);
    const tess_status status =
        start != NULL ? tess_file_read_at(&file, 0, size, start, error) : TESS_OUT_OF_MEMORY(error, path);
    if (status == TESS_OK && tess_archive_recognise(start, size)) {
        *kind = FILE_OF_ARCHIVE;
    } else if (status == TESS_OK && tess_creature_spec_recognise(start, size)) {
        *kind = FILE_OF_CREATURE;
    }
    source->file = (tess_model_file){path, status == TESS_OK ? tess_checksum(start, size) : 0};
    tess_release(allocator, start);
    tess_file_close(&file);
    return status;
}

static tess_status open_archive(const tess_import_options *options, tess_asset_desc *source, tess_error *error) {
    tess_reader reader;
    TESS_TRY(tess_reader_from_file(source->file.path, &source->allocator, &reader, error));
    TESS_TRY(tess_archive_open(&reader, &source->allocator, &source->archive, error));
    const char *loss = tess_archive_model(source->archive)->loss;
    if (loss != NULL && options->warn != NULL) {
        char message[sizeof error->message];
        snprintf(message, sizeof message, "when it was baked, %s", loss);
        tess_text_make_printable(message);
        options->warn(options->warn_user, message);
    }
    return TESS_OK;
}

static tess_asset_desc describe_source(const char *name, const tess_load_options *options) {
    return (tess_asset_desc){.name = name, .two_sided = options->two_sided, .allocator = options->import.allocator};
}

static tess_load_options complete_options(const tess_load_options *options) {
    return options != NULL ? *options : (tess_load_options){0};
}

static void release_species(void *species) {
    tess_species_destroy(species);
}

static tess_status compile(const tess_creature_spec *spec, tess_asset_desc source, uint32_t seed, tess_asset **asset,
                           tess_error *error) {
    const tess_species_options variant = {.seed = seed, .allocator = source.allocator};
    tess_species *species = NULL;
    *asset = NULL;
    const tess_status status = tess_species_compile(spec, &variant, &species, error);
    if (status != TESS_OK) {
        tess_error_prefix(error, "%s: ", source.name != NULL ? source.name : "the spec");
        return status;
    }
    source.model = tess_species_model(species);
    source.hierarchies = tess_species_hierarchies(species);
    source.release = release_species;
    source.release_user = species;
    return tess_asset_create(&source, asset, error);
}

// An archive and a creature have no other coordinates than those they come with.
static tess_status take_up_axis(const tess_import_options *options, tess_asset **asset, tess_error *error) {
    const tess_status status =
        tess_check_choices("import", &(tess_choice_check){"up", options->up, TESS_UP_X}, 1, error);
    if (status != TESS_OK) {
        tess_asset_close(*asset);
        *asset = NULL;
    } else if (options->has_up) {
        (*asset)->model.up = options->up;
    }
    return status;
}

tess_status tess_asset_compile(const tess_creature_spec *spec, const char *name, const tess_load_options *options,
                               tess_asset **asset, tess_error *error) {
    const tess_load_options chosen = complete_options(options);
    TESS_TRY(compile(spec, describe_source(name != NULL ? name : spec->name, &chosen), chosen.seed, asset, error));
    return take_up_axis(&chosen.import, asset, error);
}

static tess_status open_creature(const tess_asset_desc *source, uint32_t seed, tess_asset **asset, tess_error *error) {
    tess_creature_spec *spec = NULL;
    TESS_TRY(tess_creature_spec_read(source->file.path, &source->allocator, &spec, error));
    const tess_status status = compile(spec, *source, seed, asset, error);
    tess_creature_spec_release(spec);
    return status;
}

static void release_imported(void *model) {
    tess_import_release_model(model);
}

tess_status tess_asset_open(const char *path, const tess_load_options *options, tess_asset **asset, tess_error *error) {
    if (path == NULL || asset == NULL) {
        return TESS_FAIL(error, TESS_ERROR_INVALID_ARGUMENT, "opening a file needs a path and a place for the result");
    }
    *asset = NULL;
    const tess_load_options chosen = complete_options(options);
    tess_asset_desc source = describe_source(path, &chosen);
    file_kind kind = FILE_OF_MODEL;
    TESS_TRY(recognise(path, &source, &kind, error));
    if (kind == FILE_OF_CREATURE) {
        TESS_TRY(open_creature(&source, chosen.seed, asset, error));
        return take_up_axis(&chosen.import, asset, error);
    }
    if (kind == FILE_OF_ARCHIVE) {
        TESS_TRY(open_archive(&chosen.import, &source, error));
    } else {
        tess_model *model = NULL;
        TESS_TRY(tess_import_model(path, &chosen.import, &model, error));
        source.model = model;
        source.release = release_imported;
        source.release_user = model;
    }
    TESS_TRY(tess_asset_create(&source, asset, error));
    return take_up_axis(&chosen.import, asset, error);
}

// Zero is no limit, so a budget that is spent leaves one byte.
static uint64_t budget_left(const tess_scene *scene, uint64_t budget) {
    const uint64_t taken = tess_scene_describe(scene).pinned_bytes + tess_scene_describe_paging(scene).room_bytes;
    if (budget == 0) {
        return 0;
    }
    return budget > taken ? budget - taken : 1;
}

tess_status tess_scene_load_actor(tess_scene *scene, const char *path, const tess_load_options *options,
                                  tess_actor *actor, tess_error *error) {
    const tess_load_options chosen = complete_options(options);
    tess_asset *asset = NULL;
    TESS_TRY(tess_asset_open(path, &chosen, &asset, error));
    tess_status status = tess_asset_fit(asset, budget_left(scene, chosen.geometry_budget), &chosen.build, error);
    if (status == TESS_OK) {
        status = tess_scene_add_actor(scene, asset, &chosen.actor, actor, error);
        if (status != TESS_OK) {
            tess_error_prefix(error, "%s: ", path);
        }
    }
    tess_asset_close(asset);
    return status;
}

tess_status tess_scene_load(tess_renderer *renderer, const char *path, const tess_load_options *options,
                            tess_scene **scene, tess_error *error) {
    const tess_scene_desc desc = {.geometry_budget = complete_options(options).geometry_budget};
    TESS_TRY(tess_scene_create(renderer, &desc, scene, error));
    const tess_status status = tess_scene_load_actor(*scene, path, options, NULL, error);
    if (status != TESS_OK) {
        tess_scene_destroy(*scene);
        *scene = NULL;
    }
    return status;
}
