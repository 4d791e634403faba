// The order of the passes that find what a camera sees. docs/architecture.md has the picture.
#include "base/maths.h"
#include "render/jobs.h"
#include "render/kernels.h"
#include "render/visibility.h"

typedef enum occlusion_phase {
    EARLY,
    LATE
} occlusion_phase;

typedef struct planner {
    const tess_visibility *visibility;
    const tess_lists *lists;
    tess_visibility_options options;
    tess_bindings bindings;
    tess_plan *plan;
} planner;

static void begin_pass(const planner *state, const char *name) {
    tess_plan_compute_pass(state->plan, name, TESS_PHASE_VISIBILITY);
}

static void add_single_workgroup(const planner *state, const tess_kernel *kernel) {
    tess_plan_dispatch(state->plan, kernel, &state->bindings, 1, 1);
}

static void add_job(const planner *state, const tess_kernel *kernel, uint32_t slot) {
    tess_plan_job(state->plan, kernel, &state->bindings, &state->lists->jobs, slot);
}

static void plan_clear(const planner *state) {
    // A thread clears four pixels, and there must be one for each word of the counters too.
    const tess_uvec2 size = state->visibility->record.size;
    const uint32_t columns = tess_divide_up(size.x * 16, TESS_CLEAR_WORKGROUP);
    tess_plan_dispatch(state->plan, &tess_kernels.clear, &state->bindings, columns, tess_divide_up(size.y, 4 * 16));
}

static void plan_culling(const planner *state, occlusion_phase phase) {
    tess_plan_dispatch(state->plan, &tess_kernels.select_instances[phase], &state->bindings,
                       state->lists->instance_blocks, 1);
    add_single_workgroup(state, &tess_kernels.sum_blocks);
    add_job(state, &tess_kernels.select_groups, TESS_JOB_SELECT_GROUPS);
    add_single_workgroup(state, &tess_kernels.fit_budget[phase]);
    add_job(state, &tess_kernels.reselect_groups, TESS_JOB_RESELECT_GROUPS);
    add_job(state, &tess_kernels.cull_clusters[phase], TESS_JOB_CULL_CLUSTERS);
    add_single_workgroup(state, &tess_kernels.schedule_raster);
}

static void add_tier(const planner *state, tess_raster_stage stage, tess_tier tier) {
    add_job(state, &tess_kernels.raster[tier], TESS_JOB_FIRST_RASTER + (uint32_t)stage * TESS_TIER_COUNT + tier);
}

static void plan_raster(const planner *state, tess_raster_stage stage, const char *name) {
    if (state->options.compute) {
        begin_pass(state, name);
        add_tier(state, stage, TESS_TIER_FULL);
        add_tier(state, stage, TESS_TIER_PACKED);
        if (stage == TESS_STAGE_DEPTH) {
            // Those two have just queued the clusters with large triangles.
            add_single_workgroup(state, &tess_kernels.schedule_raster);
        }
        add_tier(state, stage, TESS_TIER_TILED);
    }
    if (state->options.hardware) {
        tess_plan_render_pass(state->plan, name, TESS_PHASE_VISIBILITY, state->visibility->raster_target.view);
        add_tier(state, stage, TESS_TIER_HARDWARE);
    }
}

static void plan_pyramid(const planner *state) {
    begin_pass(state, "depth pyramid");
    for (size_t step = 0; step < TESS_COUNT(tess_kernels.pyramid); step++) {
        // A workgroup ends in one texel of its step's last level.
        const tess_uvec4 last = state->visibility->record.pyramid_levels[(step + 1) * TESS_PYRAMID_LEVELS_PER_STEP - 1];
        tess_plan_dispatch(state->plan, &tess_kernels.pyramid[step], &state->bindings, last.x, last.y);
    }
}

void tess_visibility_plan(const tess_visibility *visibility, const tess_lists *lists, tess_visibility_options options,
                          const tess_bindings *bindings, tess_plan *plan) {
    const planner state = {visibility, lists, options, *bindings, plan};
    planner counting = state;
    tess_bind_buffer(&counting.bindings, "ids", &visibility->overdraw);

    begin_pass(&state, "clear");
    plan_clear(&state);
    if (options.overdraw) {
        plan_clear(&counting);
    }
    begin_pass(&state, "cull");
    plan_culling(&state, EARLY);
    plan_raster(&state, TESS_STAGE_DEPTH, "raster depth");
    if (options.occlusion) {
        plan_pyramid(&state);
        begin_pass(&state, "cull late");
        plan_culling(&state, LATE);
        plan_raster(&state, TESS_STAGE_DEPTH, "raster depth late");
    }
    plan_raster(&state, TESS_STAGE_IDS, "raster ids");
    if (options.overdraw) {
        plan_raster(&counting, TESS_STAGE_OVERDRAW, "raster overdraw");
    }
}
