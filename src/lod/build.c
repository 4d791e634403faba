// tess_hierarchy_build: checks every geometry, then shares the threads among their builds.
#include "base/memory.h"
#include "lod/builder.h"

#include <math.h>

#define LEAST_ADVANCE 0.001f

// The expected work is an estimate, and 1 must mean finished.
#define MOST_BEFORE_THE_END 0.99f

// Tells the host this fraction. Only for the host's own thread.
static tess_status progress_report(tess_progress *progress, float fraction) {
    const tess_build_options *options = progress->options;
    progress->reported = fraction;
    if (options->progress != NULL && !options->progress(options->progress_user, fraction)) {
        atomic_store(&progress->cancelled, true);
        return TESS_ERROR_CANCELLED;
    }
    return TESS_OK;
}

tess_status tess_progress_advance(tess_progress *progress, uint64_t work) {
    const uint64_t done = atomic_fetch_add(&progress->done, work) + work;
    if (atomic_load(&progress->cancelled)) {
        return TESS_ERROR_CANCELLED;
    }
    if (!tess_thread_pool_is_owner(progress->pool)) {
        return TESS_OK;
    }
    const float fraction = fminf((float)done / (float)progress->expected, MOST_BEFORE_THE_END);
    return fraction >= progress->reported + LEAST_ADVANCE ? progress_report(progress, fraction) : TESS_OK;
}

// Starting a thread costs about as much as building this many triangles.
#define LEAST_TRIANGLES_A_THREAD 512u

typedef struct batch {
    const tess_build_options *options;
    const tess_geometry *geometries;
    tess_hierarchy **hierarchies;
    uint32_t count;
    tess_thread_pool *pool;
    tess_source *sources; // One that is not open has no geometry.
    const tess_findings *findings;
    tess_findings *own_findings; // Unless they were given.
    tess_progress progress;
} batch;

static tess_status open_source(void *context, size_t index) {
    const batch *work = context;
    return tess_source_open(&work->geometries[index], &work->options->allocator, &work->sources[index], NULL);
}

// Threads share no message, so the first geometry that failed is checked once more for its own.
static tess_status explain_bad_source(const batch *work, tess_error *error) {
    uint32_t index = 0;
    while (work->sources[index].geometry != NULL) {
        index++;
    }
    const tess_status status =
        tess_source_open(&work->geometries[index], &work->options->allocator, &work->sources[index], error);
    if (status != TESS_ERROR_OUT_OF_MEMORY) {
        tess_error_prefix(error, "geometry %u: ", index);
    }
    return status;
}

static tess_status run_stages(tess_builder *builder, tess_arena *scratch, tess_hierarchy **hierarchy) {
    tess_source *source = &builder->source;
    const float step = source->format.position_step;
    if (source->geometry->morph_target_count > 0) {
        TESS_TRY(tess_morph_table_build(scratch, source->geometry, step, &builder->morphs, &source->vertex_morphs));
        source->format.morphs = &builder->morphs;
    }
    TESS_TRY(tess_sample_poses_create(scratch, &source->geometry->skin, step, &builder->sample_poses));
    TESS_TRY(tess_build_source_clusters(builder));
    TESS_TRY(tess_build_levels(builder));
    TESS_TRY(tess_build_block(builder, hierarchy));
    return tess_geometry_bone_count(source->geometry) > 0 ? tess_build_bone_boxes(builder, *hierarchy) : TESS_OK;
}

static tess_status build_mesh(void *context, size_t index) {
    batch *work = context;
    tess_builder builder = {.allocator = &work->options->allocator,
                            .pool = work->pool,
                            .progress = &work->progress,
                            .source = work->sources[index],
                            .findings = &work->findings[index]};
    tess_arena scratch = tess_arena_make(builder.allocator);
    const tess_status status = run_stages(&builder, &scratch, &work->hierarchies[index]);
    tess_arena_release(&scratch);
    tess_cluster_list_release(builder.allocator, &builder.loose);
    tess_cluster_list_release(builder.allocator, &builder.grouped);
    tess_release(builder.allocator, builder.groups);
    return status;
}

static tess_status survey(batch *work) {
    const tess_allocator *allocator = &work->options->allocator;
    work->findings = work->own_findings = tess_allocate(allocator, work->count, sizeof(tess_findings));
    return work->own_findings != NULL ? tess_survey(work->pool, allocator, work->sources, work->count,
                                                    work->options->model, work->own_findings)
                                      : TESS_ERROR_OUT_OF_MEMORY;
}

static tess_status build_meshes(batch *work, tess_error *error) {
    if (work->pool == NULL || work->sources == NULL) {
        return TESS_ERROR_OUT_OF_MEMORY;
    }
    const tess_status checked = tess_thread_pool_for(work->pool, work->count, open_source, work);
    if (checked != TESS_OK) {
        return checked == TESS_ERROR_OUT_OF_MEMORY ? checked : explain_bad_source(work, error);
    }
    TESS_TRY(progress_report(&work->progress, 0.0f));
    TESS_TRY(work->findings == NULL ? survey(work) : TESS_OK);
    TESS_TRY(tess_thread_pool_for(work->pool, work->count, build_mesh, work));
    return progress_report(&work->progress, 1.0f);
}

static tess_status run_batch(batch *work, tess_error *error) {
    const tess_build_options *options = work->options;
    uint64_t triangles = 0;
    for (uint32_t index = 0; index < work->count; index++) {
        triangles += work->geometries[index].triangle_count;
    }
    const uint32_t asked = options->thread_count != 0 ? options->thread_count : tess_core_count();
    const uint64_t useful = tess_min_u64(1 + triangles / LEAST_TRIANGLES_A_THREAD, TESS_MOST_THREADS);
    work->pool = tess_thread_pool_create(&options->allocator, (uint32_t)tess_min_u64(asked, useful));
    work->sources = tess_allocate(&options->allocator, work->count, sizeof(tess_source));
    work->progress.options = options;
    work->progress.pool = work->pool;
    work->progress.expected = triangles * TESS_WORK_A_SOURCE_TRIANGLE;
    const tess_status status = build_meshes(work, error);
    tess_findings_release(&options->allocator, work->own_findings, work->count);
    tess_release(&options->allocator, work->own_findings);
    tess_release(&options->allocator, work->sources);
    tess_thread_pool_destroy(work->pool);
    return status;
}

// Destroys what has been built, and returns the number of the first geometry that has not.
static uint32_t abandon(tess_hierarchy **hierarchies, uint32_t count) {
    uint32_t unfinished = 0;
    for (uint32_t index = count; index-- > 0;) {
        unfinished = hierarchies[index] == NULL ? index : unfinished;
        tess_hierarchy_destroy(hierarchies[index]);
        hierarchies[index] = NULL;
    }
    return unfinished;
}

tess_status tess_build_surveyed(const tess_geometry *geometries, uint32_t count, const tess_build_options *options,
                                const tess_findings *findings, tess_hierarchy **hierarchies, tess_error *error) {
    if (count > 0 && (geometries == NULL || hierarchies == NULL)) {
        return TESS_FAIL(error, TESS_ERROR_INVALID_ARGUMENT, "geometries and hierarchies must not be NULL");
    }
    for (uint32_t index = 0; index < count; index++) {
        hierarchies[index] = NULL;
    }
    if (findings == NULL && options != NULL && options->model != NULL && options->model->mesh_count != count) {
        return TESS_FAIL(error, TESS_ERROR_INVALID_ARGUMENT,
                         "the options' model has %u meshes, but there are %u geometries", options->model->mesh_count,
                         count);
    }
    const tess_build_options defaults = {0};
    batch work = {.options = options != NULL ? options : &defaults,
                  .geometries = geometries,
                  .hierarchies = hierarchies,
                  .count = count,
                  .findings = findings};
    const tess_status status = run_batch(&work, error);
    if (status == TESS_OK) {
        return TESS_OK;
    }
    const uint32_t unfinished = abandon(hierarchies, count);
    if (status == TESS_ERROR_OUT_OF_MEMORY) {
        tess_error_set(error, status, "geometry %u: out of memory for its hierarchy", unfinished);
    } else if (status == TESS_ERROR_CANCELLED) {
        tess_error_set(error, status, "the progress callback cancelled the build");
    }
    return status;
}

tess_status tess_hierarchy_build(const tess_geometry *geometries, uint32_t count, const tess_build_options *options,
                                 tess_hierarchy **hierarchies, tess_error *error) {
    return tess_build_surveyed(geometries, count, options, NULL, hierarchies, error);
}
