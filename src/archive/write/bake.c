// A bake from end to end: checks, images, meshes and tables.
#include "archive/codec/tables.h"
#include "archive/write/hierarchy_write.h"
#include "archive/write/sink.h"
#include "archive/write/summary_builder.h"
#include "base/maths.h"
#include "base/memory.h"
#include "base/thread_pool.h"
#include "lod/builder.h"
#include "mesh/source.h"
#include "model/animation.h"
#include "model/enclosure.h"
#include "model/files.h"
#include "model/model.h"
#include "texture/prepare.h"

#include <tessera/bake.h>

// The state of one bake.
typedef struct bake_state {
    const tess_model *model;
    const tess_bake_options *options;
    const tess_allocator *allocator;
    tess_thread_pool *pool;
    tess_sink *sink;
    float progress;
    tess_model_summary summary;
} bake_state;

// Tells the host, which never sees the fraction fall. Returns TESS_ERROR_CANCELLED if it asks to stop.
static tess_status bake_report(bake_state *baker, float fraction, tess_error *error) {
    const tess_build_options *build = &baker->options->build;
    baker->progress = fmaxf(baker->progress, fraction);
    if (build->progress != NULL && !build->progress(build->progress_user, baker->progress)) {
        return TESS_FAIL(error, TESS_ERROR_CANCELLED, "the progress callback cancelled the bake");
    }
    return TESS_OK;
}

// A bake holds one batch of meshes at a time: a large one, or enough small ones to keep the threads busy.

#define BATCH_MESHES 1024u
#define LEAST_BATCH_TRIANGLES 65536u
#define PROGRESS_AT_THE_END 0.99f

typedef struct batch {
    uint32_t first_mesh, count;
    uint64_t triangles;
    tess_arena copies;
    tess_geometry geometries[BATCH_MESHES];
    tess_hierarchy *hierarchies[BATCH_MESHES];
} batch;

typedef struct mesh_baker {
    bake_state *baker;
    tess_summary_builder summariser;
    tess_byte_writer chunk;
    bool *has_lid;
    tess_findings *findings;  // For each mesh, if the model holds its geometries.
    uint64_t batch_triangles; // The most that small meshes may add up to.

    // Progress is counted in triangles, or in meshes where those are not known.
    uint64_t work_done, work_in_batch, work;
    float first_fraction;

    batch waiting;
} mesh_baker;

static tess_status blame_mesh(const tess_model *model, uint32_t mesh, tess_status status, tess_error *error) {
    const char *name = model->meshes[mesh].name;
    if (status != TESS_OK && name != NULL && name[0] != '\0') {
        tess_error_prefix(error, "the model's mesh %u, '%s': ", mesh, name);
    } else if (status != TESS_OK) {
        tess_error_prefix(error, "the model's mesh %u: ", mesh);
    }
    return status;
}

static tess_status check_mesh(const bake_state *baker, uint32_t mesh, const tess_geometry *geometry,
                              tess_error *error) {
    const tess_status status = tess_source_check(geometry, baker->allocator, error);
    if (status != TESS_OK) {
        return status == TESS_ERROR_OUT_OF_MEMORY ? TESS_OUT_OF_MEMORY(error, "its vertices") : status;
    }
    TESS_TRY(tess_check_deformers(baker->model, mesh, tess_geometry_bone_count(geometry), geometry->morph_target_count,
                                  error));
    return tess_check_material_slots(&baker->model->meshes[mesh], tess_count_material_slots(geometry), error);
}

// Checks the geometries that the model holds, if any, so that a fault is found before any work is done.
static tess_status bake_check_meshes(const bake_state *baker, tess_error *error) {
    const tess_model *model = baker->model;
    for (uint32_t mesh = 0; model->geometries != NULL && mesh < model->mesh_count; mesh++) {
        TESS_TRY(blame_mesh(model, mesh, check_mesh(baker, mesh, &model->geometries[mesh], error), error));
    }
    return TESS_OK;
}

// Zero, which is the builder's default, if that is asked for or the mesh has no size.
static float step_for_bits(tess_box box, uint32_t bits) {
    const float side = tess_longest_side(box);
    if (bits == 0 || side == 0.0f) {
        return 0.0f;
    }
    const tess_vec3 reach = tess_vec3_max(box.max, tess_vec3_scale(box.min, -1.0f));
    float step = fmaxf(ldexpf(1.0f, ilogbf(side) - (int)bits), TESS_FINEST_STEP);
    while (fmaxf(reach.x, fmaxf(reach.y, reach.z)) > step * (float)TESS_GRID_LIMIT) {
        step *= 2.0f;
    }
    return step;
}

static float overall_fraction(const mesh_baker *work, float of_batch) {
    const double done = ((double)work->work_done + (double)work->work_in_batch * of_batch) / (double)work->work;
    return work->first_fraction + (PROGRESS_AT_THE_END - work->first_fraction) * (float)done;
}

static bool report_build(void *user, float fraction) {
    mesh_baker *work = user;
    return bake_report(work->baker, overall_fraction(work, fraction), NULL) == TESS_OK;
}

static tess_status build_batch(mesh_baker *work, tess_error *error) {
    batch *waiting = &work->waiting;
    tess_build_options options = work->baker->options->build;
    options.progress = report_build;
    options.progress_user = work;
    options.model = NULL;
    const tess_findings *findings = work->findings != NULL ? work->findings + waiting->first_mesh : NULL;
    const tess_status status =
        tess_build_surveyed(waiting->geometries, waiting->count, &options, findings, waiting->hierarchies, error);
    if (status == TESS_ERROR_CANCELLED) {
        return TESS_FAIL(error, status, "the progress callback cancelled the bake");
    }
    if (status != TESS_OK) {
        tess_error_prefix(error, "counting from the model's mesh %u, ", waiting->first_mesh);
    }
    return status;
}

static tess_status store_batch(mesh_baker *work, tess_error *error) {
    batch *waiting = &work->waiting;
    if (waiting->count == 0) {
        return TESS_OK;
    }
    TESS_TRY(build_batch(work, error));
    tess_arena_release(&waiting->copies);
    for (uint32_t index = 0; index < waiting->count; index++) {
        waiting->hierarchies[index]->has_lid = work->has_lid[waiting->first_mesh + index];
    }
    const tess_status status = tess_hierarchies_write(work->baker->pool, waiting->hierarchies, waiting->count,
                                                      work->baker->sink, &work->chunk, error);
    for (uint32_t index = 0; index < waiting->count; index++) {
        tess_hierarchy_destroy(waiting->hierarchies[index]);
    }
    waiting->first_mesh += waiting->count;
    waiting->count = 0;
    waiting->triangles = 0;
    work->work_done += work->work_in_batch;
    work->work_in_batch = 0;
    return status;
}

static const void *copy_array(tess_arena *copies, const void *items, size_t count, size_t size, bool *has_memory) {
    void *copy = items != NULL ? tess_arena_allocate(copies, count, size) : NULL;
    *has_memory = *has_memory && (items == NULL || copy != NULL);
    return copy != NULL ? memcpy(copy, items, count * size) : NULL;
}

static tess_status copy_arrays(tess_arena *copies, tess_geometry *geometry, tess_error *error) {
    const size_t vertices = geometry->vertex_count;
    const size_t triangles = geometry->triangle_count;
    bool has_memory = true;
    geometry->positions = copy_array(copies, geometry->positions, vertices, sizeof(float[3]), &has_memory);
    geometry->normals =
        copy_array(copies, geometry->flat ? NULL : geometry->normals, vertices, sizeof(float[3]), &has_memory);
    geometry->tangents = copy_array(copies, geometry->tangents, vertices, sizeof(float[4]), &has_memory);
    geometry->colours = copy_array(copies, geometry->colours, vertices, sizeof(float[4]), &has_memory);
    for (size_t set = 0; set < TESS_UV_SETS; set++) {
        geometry->uvs[set] = copy_array(copies, geometry->uvs[set], vertices, sizeof(float[2]), &has_memory);
    }
    geometry->indices = copy_array(copies, geometry->indices, triangles, sizeof(uint32_t[3]), &has_memory);
    geometry->material_slots = copy_array(copies, geometry->material_slots, triangles, sizeof(uint16_t), &has_memory);
    tess_skin *skin = &geometry->skin;
    skin->bones = copy_array(copies, skin->bones, vertices, TESS_BONES_PER_VERTEX, &has_memory);
    skin->weights = copy_array(copies, skin->weights, vertices, sizeof(float[TESS_BONES_PER_VERTEX]), &has_memory);
    skin->poses =
        copy_array(copies, skin->poses, (size_t)skin->pose_count * skin->bone_count, sizeof(tess_bone), &has_memory);
    return has_memory ? TESS_OK : TESS_OUT_OF_MEMORY(error, "a copy of a mesh");
}

static tess_status fetch_mesh(mesh_baker *work, uint32_t mesh, tess_geometry *geometry, tess_error *error) {
    const bake_state *baker = work->baker;
    const tess_bake_options *options = baker->options;
    if (options->supply_geometry == NULL) {
        *geometry = baker->model->geometries[mesh];
    } else if (options->supply_geometry(options->supply_user, mesh, geometry)) {
        TESS_TRY(check_mesh(baker, mesh, geometry, error));
    } else {
        return TESS_FAIL(error, TESS_ERROR_CANCELLED, "supply_geometry cancelled the bake");
    }
    const tess_box bounds = tess_geometry_bounds(geometry, NULL);
    if (geometry->position_step == 0.0f) {
        geometry->position_step = step_for_bits(bounds, options->position_bits);
    }
    return tess_summary_builder_mesh(&work->summariser, mesh, geometry, bounds, error);
}

static tess_status add_mesh(mesh_baker *work, uint32_t mesh, tess_error *error) {
    batch *waiting = &work->waiting;
    tess_geometry geometry = {0};
    TESS_TRY(blame_mesh(work->baker->model, mesh, fetch_mesh(work, mesh, &geometry, error), error));
    if (waiting->count == BATCH_MESHES || waiting->triangles + geometry.triangle_count > work->batch_triangles) {
        TESS_TRY(store_batch(work, error));
    }
    // A supplied mesh does not outlast the next one's arrival, so it is either copied or stored at once.
    const bool is_supplied = work->baker->options->supply_geometry != NULL;
    const bool may_wait =
        !is_supplied || (geometry.triangle_count <= LEAST_BATCH_TRIANGLES / 2 && geometry.morph_target_count == 0 &&
                         geometry.vertex_count <= (uint64_t)geometry.triangle_count * 3);
    if (is_supplied && may_wait) {
        TESS_TRY(copy_arrays(&waiting->copies, &geometry, error));
    }
    waiting->geometries[waiting->count++] = geometry;
    waiting->triangles += geometry.triangle_count;
    work->work_in_batch += is_supplied ? 1 : geometry.triangle_count;
    return may_wait ? TESS_OK : store_batch(work, error);
}

static void plan_work(mesh_baker *work) {
    const tess_model *model = work->baker->model;
    work->first_fraction = work->baker->progress;
    work->batch_triangles = LEAST_BATCH_TRIANGLES;
    for (uint32_t mesh = 0; mesh < model->mesh_count; mesh++) {
        const uint32_t triangles = model->geometries != NULL ? model->geometries[mesh].triangle_count : 1;
        work->batch_triangles = tess_max_u64(work->batch_triangles, triangles);
        work->work += triangles;
    }
}

typedef struct opener {
    const bake_state *baker;
    tess_geometry *geometries;
    tess_source *sources;
} opener;

static tess_status open_source(void *context, size_t mesh) {
    const opener *work = context;
    tess_geometry *geometry = &work->geometries[mesh];
    *geometry = work->baker->model->geometries[mesh];
    if (geometry->position_step == 0.0f && work->baker->options->position_bits != 0) {
        geometry->position_step =
            step_for_bits(tess_geometry_bounds(geometry, NULL), work->baker->options->position_bits);
    }
    return tess_source_open(geometry, work->baker->allocator, &work->sources[mesh], NULL);
}

// Meshes that meet may fall into different batches, so they are surveyed together first. They have passed their checks.
static tess_status survey_model(mesh_baker *work, tess_arena *scratch) {
    const bake_state *baker = work->baker;
    const uint32_t count = baker->model->mesh_count;
    opener opened = {.baker = baker};
    TESS_TRY(TESS_NEW(scratch, opened.geometries, count));
    TESS_TRY(TESS_NEW(scratch, opened.sources, count));
    TESS_TRY(tess_thread_pool_for(baker->pool, count, open_source, &opened));
    TESS_TRY(TESS_NEW(scratch, work->findings, count));
    return tess_survey(baker->pool, baker->allocator, opened.sources, count, baker->model, work->findings);
}

static tess_status bake_all(mesh_baker *work, tess_arena *scratch, tess_error *error) {
    bake_state *baker = work->baker;
    const tess_model *model = baker->model;
    TESS_TRY(tess_summary_builder_begin(&work->summariser, baker->allocator, model, error));
    if (model->geometries != NULL) {
        TESS_TRY(tess_find_lidded_meshes(baker->allocator, model, work->has_lid, error));
    }
    if (model->geometries != NULL && model->instance_count > 1 && survey_model(work, scratch) != TESS_OK) {
        return TESS_OUT_OF_MEMORY(error, "a survey of the model");
    }
    plan_work(work);
    tess_put(&work->chunk, model->mesh_count, 4);
    for (uint32_t mesh = 0; mesh < model->mesh_count; mesh++) {
        TESS_TRY(add_mesh(work, mesh, error));
    }
    TESS_TRY(store_batch(work, error));
    tess_sink_end_pages(baker->sink);
    TESS_TRY(tess_sink_plain_chunk(baker->sink, TESS_CHUNK_HIERARCHIES, &work->chunk, error));
    return tess_summary_builder_finish(&work->summariser, &baker->summary, error);
}

// Builds every mesh, writes the chunks of pages and hierarchies, and fills in the summary. It takes the progress from
// where it is nearly to the end.
static tess_status bake_meshes(bake_state *baker, tess_arena *scratch, tess_error *error) {
    mesh_baker *work = tess_allocate(baker->allocator, 1, sizeof *work);
    if (work == NULL) {
        return TESS_OUT_OF_MEMORY(error, "a bake");
    }
    work->baker = baker;
    work->chunk.allocator = baker->allocator;
    work->waiting.copies = tess_arena_make(baker->allocator);
    work->has_lid = tess_allocate(baker->allocator, baker->model->mesh_count, sizeof(bool));
    const tess_status status =
        work->has_lid != NULL ? bake_all(work, scratch, error) : TESS_OUT_OF_MEMORY(error, "a bake");
    tess_arena_release(&work->waiting.copies);
    tess_byte_writer_release(&work->chunk);
    tess_summary_builder_release(&work->summariser);
    tess_findings_release(baker->allocator, work->findings, baker->model->mesh_count);
    tess_release(baker->allocator, work->has_lid);
    tess_release(baker->allocator, work);
    return status;
}

#define LEAST_POSITION_BITS 4u
#define MOST_POSITION_BITS 24u
#define IMAGES_SHARE_OF_PROGRESS 0.3f

static tess_status check_options(const tess_model *model, const tess_bake_options *options, tess_error *error) {
    const uint32_t bits = options->position_bits;
    if (bits != 0 && (bits < LEAST_POSITION_BITS || bits > MOST_POSITION_BITS)) {
        return TESS_FAIL(error, TESS_ERROR_INVALID_ARGUMENT,
                         "position_bits is %u; give from %u to %u, or 0 for the default", bits, LEAST_POSITION_BITS,
                         MOST_POSITION_BITS);
    }
    if ((uint32_t)options->texel_format > TESS_TEXELS_BC7) {
        return TESS_FAIL(error, TESS_ERROR_INVALID_ARGUMENT, "texel_format is %u, which names no format",
                         (uint32_t)options->texel_format);
    }
    if (model->geometries != NULL && options->supply_geometry != NULL) {
        return TESS_FAIL(error, TESS_ERROR_INVALID_ARGUMENT,
                         "give the model's geometries or supply_geometry, not both");
    }
    if (model->geometries == NULL && options->supply_geometry == NULL && model->mesh_count > 0) {
        return TESS_FAIL(error, TESS_ERROR_INVALID_ARGUMENT,
                         "the model has no geometries, as an archive's has none; bake its source, or give "
                         "supply_geometry");
    }
    return TESS_OK;
}

static tess_status check_model(const bake_state *baker, tess_error *error) {
    const tess_model *model = baker->model;
    TESS_TRY(check_options(model, baker->options, error));
    for (uint32_t table = 0; table < TESS_TABLE_COUNT; table++) {
        tess_byte_writer trial = {.allocator = baker->allocator};
        const tess_status status = tess_model_table_write(table, model, &trial, error);
        tess_byte_writer_release(&trial);
        TESS_TRY(status);
    }
    if (model->image_count > 0 && model->images == NULL) {
        return TESS_FAIL(error, TESS_ERROR_INVALID_ARGUMENT, "the model's image_count is %u, but that array is NULL",
                         model->image_count);
    }
    if (!isfinite(model->origin[0]) || !isfinite(model->origin[1]) || !isfinite(model->origin[2])) {
        return TESS_FAIL(error, TESS_ERROR_INVALID_ARGUMENT, "the model's origin is not finite");
    }
    TESS_TRY(tess_check_references(model, error));
    return bake_check_meshes(baker, error);
}

static tess_status write_image(void *user, const tess_image *image, tess_error *error) {
    bake_state *baker = user;
    uint8_t header[TESS_IMAGE_HEADER_BYTES];
    tess_store(header, image->width, 4);
    tess_store(header + 4, image->height, 4);
    tess_store(header + 8, image->format, 4);
    const tess_bytes parts[] = {{header, sizeof header}, {image->pixels, (size_t)tess_image_bytes(image)}};
    TESS_TRY(tess_sink_compressed_chunk(baker->sink, TESS_CHUNK_IMAGE, parts, TESS_COUNT(parts), error));
    const float fraction = baker->progress + IMAGES_SHARE_OF_PROGRESS / (float)baker->model->image_count;
    return bake_report(baker, fminf(fraction, IMAGES_SHARE_OF_PROGRESS), error);
}

// Writes the prepared images, and makes materials that name those in place of the model's own.
static tess_status write_images(bake_state *baker, tess_arena *scratch, tess_model *stored, tess_error *error) {
    const tess_model *model = baker->model;
    tess_model_material *materials = tess_arena_allocate(scratch, model->material_count, sizeof *materials);
    uint32_t *images = tess_arena_allocate(scratch, model->material_count, sizeof materials->images);
    if (materials == NULL || images == NULL) {
        return TESS_OUT_OF_MEMORY(error, "a model's materials");
    }
    TESS_TRY(tess_prepare_model_images(baker->allocator, baker->pool, model, baker->options->texel_format, write_image,
                                       baker, images, error));
    for (size_t index = 0; index < model->material_count; index++) {
        materials[index] = model->materials[index];
        memcpy(materials[index].images, images + index * TESS_MAP_COUNT, sizeof materials->images);
    }
    stored->materials = materials;
    return TESS_OK;
}

static tess_status flush_chunk(const bake_state *baker, uint32_t id, tess_byte_writer *content, tess_error *error) {
    if (content->failed) {
        return TESS_OUT_OF_MEMORY(error, "a model's tables");
    }
    const tess_bytes whole = {content->data, content->size};
    content->size = 0;
    return tess_sink_compressed_chunk(baker->sink, id, &whole, 1, error);
}

static tess_status write_tables(const bake_state *baker, const tess_model *stored, tess_byte_writer *content,
                                tess_error *error) {
    for (uint32_t table = 0; table < TESS_TABLE_COUNT; table++) {
        if (table >= TESS_REQUIRED_TABLES && tess_model_table_length(table, stored) == 0) {
            continue;
        }
        TESS_TRY(tess_model_table_write(table, stored, content, error));
        TESS_TRY(flush_chunk(baker, tess_model_table_chunk(table), content, error));
    }
    tess_summary_write(&baker->summary, stored, content);
    return flush_chunk(baker, TESS_CHUNK_SUMMARY, content, error);
}

static tess_status run_stages(bake_state *baker, tess_arena *scratch, tess_byte_writer *content, tess_error *error) {
    if (baker->pool == NULL) {
        return TESS_OUT_OF_MEMORY(error, "a bake's threads");
    }
    tess_model stored = *baker->model;
    TESS_TRY(check_model(baker, error));
    TESS_TRY(tess_sink_begin(baker->sink, baker->allocator, error));
    TESS_TRY(bake_report(baker, 0.0f, error));
    TESS_TRY(write_images(baker, scratch, &stored, error));
    TESS_TRY(bake_meshes(baker, scratch, error));
    TESS_TRY(write_tables(baker, &stored, content, error));
    TESS_TRY(tess_sink_finish(baker->sink, error));
    return bake_report(baker, 1.0f, error);
}

static tess_status bake(const tess_model *model, const tess_bake_options *options, tess_sink sink, tess_error *error) {
    const tess_bake_options defaults = {0};
    bake_state baker = {.model = model, .options = options != NULL ? options : &defaults, .sink = &sink};
    const tess_build_options *build = &baker.options->build;
    const uint32_t threads = build->thread_count != 0 ? build->thread_count : tess_core_count();
    baker.allocator = &build->allocator;
    baker.pool = tess_thread_pool_create(baker.allocator, tess_min_u32(threads, TESS_MOST_THREADS));
    tess_arena scratch = tess_arena_make(baker.allocator);
    tess_byte_writer content = {.allocator = baker.allocator};
    const tess_status status = run_stages(&baker, &scratch, &content, error);
    tess_byte_writer_release(&content);
    tess_arena_release(&scratch);
    tess_sink_release(&sink);
    tess_thread_pool_destroy(baker.pool);
    return status;
}

tess_status tess_bake_file(const tess_model *model, const tess_bake_options *options, const char *path,
                           tess_error *error) {
    if (model == NULL || path == NULL) {
        return TESS_FAIL(error, TESS_ERROR_INVALID_ARGUMENT, "model and path must not be NULL");
    }
    TESS_TRY(tess_model_check_output(model, path, error));
    if (model->loss != NULL && (options == NULL || !options->accept_loss)) {
        return TESS_FAIL(error, TESS_ERROR_FILE,
                         "nothing was baked, since %.300s; mend that, or bake without it (--accept-loss)", model->loss);
    }
    tess_atomic_file file;
    TESS_TRY(tess_atomic_file_open(path, &file, error));
    tess_status status = bake(model, options, (tess_sink){.file = &file}, error);
    if (status == TESS_OK) {
        status = tess_atomic_file_commit(&file, error);
    }
    tess_atomic_file_end(&file);
    return status;
}

typedef struct baked_memory {
    tess_allocator allocator;
    tess_byte_writer bytes;
} baked_memory;

static void read_baked(void *user, tess_read_request *read) {
    const baked_memory *baked = user;
    const tess_reader plain = tess_reader_from_memory(baked->bytes.data, baked->bytes.size);
    plain.read(plain.user, read);
}

static void release_baked(void *user) {
    baked_memory *baked = user;
    const tess_allocator allocator = baked->allocator;
    tess_byte_writer_release(&baked->bytes);
    tess_release(&allocator, baked);
}

tess_status tess_bake_memory(const tess_model *model, const tess_bake_options *options, tess_reader *reader,
                             tess_error *error) {
    if (model == NULL || reader == NULL) {
        return TESS_FAIL(error, TESS_ERROR_INVALID_ARGUMENT, "model and reader must not be NULL");
    }
    const tess_allocator allocator = options != NULL ? options->build.allocator : (tess_allocator){0};
    baked_memory *baked = tess_allocate(&allocator, 1, sizeof *baked);
    if (baked == NULL) {
        return TESS_OUT_OF_MEMORY(error, "the archive");
    }
    baked->allocator = allocator;
    baked->bytes.allocator = &baked->allocator;
    const tess_status status = bake(model, options, (tess_sink){.memory = &baked->bytes}, error);
    if (status != TESS_OK) {
        release_baked(baked);
        return status;
    }
    *reader = (tess_reader){
        .name = "memory", .size = baked->bytes.size, .read = read_baked, .close = release_baked, .user = baked};
    return TESS_OK;
}
