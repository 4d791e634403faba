#include "render/cull/lists.h"

#include "base/maths.h"
#include "render/common/indirect_args.h"
#include "render/common/kernels.h"
#include "render/common/options.h"

#include <inttypes.h>

#define FIRST_CAPACITY_PER_INSTANCE 2u
#define LEAST_ROOM (1u << 16) // So that a small scene can be edited without ever outgrowing the lists.
#define WORD_BYTES sizeof(uint32_t)
#define CHUNKS_PER_BLOCK (TESS_INSTANCE_BLOCK / TESS_INSTANCES_PER_CHUNK)
#define ARGS_COUNT (TESS_ARGS_FIRST_RASTER + (int)TESS_STAGE_COUNT * TESS_RASTER_BIN_COUNT * TESS_TIER_COUNT)

_Static_assert(TESS_QUEUE_FIRST_REGION == TESS_QUEUE_HEADER_WORDS + 2 * TESS_MOST_TIES, "the ties lie between");

// Queues are laid out by raster bin, and end with the last that the scene uses.
static uint64_t region_count(const tess_scene *scene) {
    uint32_t used = 0;
    for (size_t rule = 0; rule < TESS_RASTER_RULE_COUNT; rule++) {
        used |= scene->materials.needs.raster_bins[rule];
    }
    uint64_t count = 1;
    for (; used > 1; used >>= 1) {
        count++;
    }
    return count;
}

// An eighth to spare lets the camera move.
static uint64_t with_spare(uint32_t needed) {
    return (uint64_t)needed + needed / 8;
}

bool tess_lists_are_short(const tess_lists *lists, uint32_t needed) {
    return lists->may_lengthen && with_spare(needed) > lists->capacity;
}

static uint64_t block_words(uint32_t block_capacity) {
    return (uint64_t)block_capacity * TESS_QUEUE_WORDS_PER_BLOCK;
}

uint32_t tess_lists_most(const tess_scene *scene, uint32_t block_capacity) {
    const uint64_t queue_words = scene->renderer->max_buffer_bytes / WORD_BYTES - TESS_QUEUE_FIRST_REGION;
    const uint64_t cluster_words = queue_words / region_count(scene) - block_words(block_capacity);
    return (uint32_t)tess_min_u64(cluster_words / TESS_QUEUE_WORDS_PER_CLUSTER, TESS_MAX_CANDIDATES);
}

static tess_status choose_capacity(tess_lists *lists, const tess_frame_context *context, uint32_t max_clusters,
                                   uint32_t needed, tess_error *error) {
    const tess_scene *scene = context->scene;
    const uint64_t views = context->options->view_capacity;
    const tess_mesh_counts totals = tess_view_totals(scene, context->shots->worlds);
    const uint64_t most = tess_lists_most(scene, lists->block_capacity);
    const uint64_t roots = totals.root_clusters * views;
    if (roots > most) {
        return TESS_FAIL(error, TESS_ERROR_UNSUPPORTED,
                         "even the scene's coarsest cut has %" PRIu64 " clusters, and this device can list %" PRIu64
                         "; use fewer instances",
                         roots, most);
    }
    const uint64_t first = lists->first_capacity + FIRST_CAPACITY_PER_INSTANCE * views * scene->instances.slots.count;
    const uint64_t wanted = max_clusters != 0 ? max_clusters : tess_max_u64(first, with_spare(needed));
    const uint64_t ceiling = tess_min_u64(totals.clusters * views, most);
    lists->capacity = (uint32_t)tess_max_u64(tess_min_u64(wanted, ceiling), roots);
    lists->may_lengthen = max_clusters == 0 && lists->capacity < ceiling;
    return TESS_OK;
}

tess_status tess_lists_fit(tess_lists *lists, const tess_frame_context *context, uint32_t max_clusters, uint32_t needed,
                           bool *changed, tess_error *error) {
    const tess_scene *scene = context->scene;
    tess_renderer *renderer = scene->renderer;
    TESS_TRY(choose_capacity(lists, context, max_clusters, needed, error));
    const tess_slots *slots = &scene->instances.slots;
    lists->instance_blocks = tess_max_u32(tess_divide_up(slots->capacity, TESS_INSTANCE_BLOCK), 1);
    // A lone view has room for all that the scene has room for, so that adding instances keeps its plan.
    const uint32_t pair_blocks = tess_max_u32(
        lists->instance_blocks, tess_divide_up(slots->end * context->options->view_capacity, TESS_INSTANCE_BLOCK));
    *changed |= pair_blocks != lists->pair_blocks;
    lists->pair_blocks = pair_blocks;
    const uint64_t capacity = tess_max_u32(lists->capacity, LEAST_ROOM);
    const uint64_t block_bytes = pair_blocks * WORD_BYTES;
    const uint64_t region_words = capacity * TESS_QUEUE_WORDS_PER_CLUSTER + block_words(lists->block_capacity);
    const uint64_t queue_bytes = (TESS_QUEUE_FIRST_REGION + region_count(scene) * region_words) * WORD_BYTES;
    const tess_buffer_need needs[] = {
        {&lists->indirect_args, "the view's indirect arguments", ARGS_COUNT * sizeof(tess_indirect_args_slot),
         TESS_USAGE_INDIRECT_ARGS},
        {&lists->instance_chunks, "the view's chunks of instances",
         (uint64_t)lists->instance_blocks * CHUNKS_PER_BLOCK * sizeof(tess_instance_chunk), TESS_USAGE_STORAGE},
        {&lists->instance_work, "the view's instance list", block_bytes * TESS_INSTANCE_BLOCK, TESS_USAGE_STORAGE},
        {&lists->block_work, "the view's block list", block_bytes, TESS_USAGE_STORAGE},
        {&lists->candidates, "the view's cluster list", capacity * sizeof(tess_candidate), TESS_USAGE_STORAGE},
        {&lists->queues, "the view's raster queues", queue_bytes, TESS_USAGE_STORAGE},
    };
    return tess_buffers_reserve(renderer, needs, TESS_COUNT(needs), changed, error);
}

void tess_lists_bind(const tess_lists *lists, tess_bindings *bindings) {
    tess_bind_buffer(bindings, "indirect_args", &lists->indirect_args);
    tess_bind_buffer(bindings, "instance_chunks", &lists->instance_chunks);
    tess_bind_buffer(bindings, "instance_work", &lists->instance_work);
    tess_bind_buffer(bindings, "block_work", &lists->block_work);
    tess_bind_buffer(bindings, "candidates", &lists->candidates);
    tess_bind_buffer(bindings, "queues", &lists->queues);
}

void tess_lists_plan_chunks(const tess_lists *lists, const tess_bindings *bindings, tess_plan *plan) {
    plan->condition = TESS_WHEN_SCENE_IS_EDITED;
    tess_plan_compute_pass(plan, "measure instances", TESS_PHASE_VISIBILITY);
    tess_plan_dispatch(plan, &tess_kernels.instance_chunk_bounds, bindings, lists->instance_blocks, CHUNKS_PER_BLOCK);
    plan->condition = 0;
}

uint32_t tess_lists_conditions(tess_lists *lists, const tess_scene *scene) {
    const bool is_edited = lists->measured_version != scene->edit_version;
    lists->measured_version = scene->edit_version;
    return is_edited ? TESS_WHEN_SCENE_IS_EDITED : 0;
}

void tess_lists_release(tess_renderer *renderer, tess_lists *lists) {
    tess_buffer_release(renderer, &lists->indirect_args);
    tess_buffer_release(renderer, &lists->instance_chunks);
    tess_buffer_release(renderer, &lists->instance_work);
    tess_buffer_release(renderer, &lists->block_work);
    tess_buffer_release(renderer, &lists->candidates);
    tess_buffer_release(renderer, &lists->queues);
}
