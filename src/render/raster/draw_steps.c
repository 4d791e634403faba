#include "render/raster/draw_steps.h"

#include "base/maths.h"
#include "render/common/indirect_args.h"
#include "render/common/kernels.h"

#define CUTOUTS (1u << TESS_RASTER_BIN_CUTOUT)

static void add_single_workgroup(const tess_drawing *drawing, const tess_kernel *kernel) {
    tess_plan_dispatch(drawing->plan, kernel, &drawing->bindings, 1, 1);
}

static void add_args(const tess_drawing *drawing, const tess_kernel *kernel, uint32_t slot) {
    tess_plan_indirect_step(drawing->plan, kernel, &drawing->bindings, &drawing->context->lists->indirect_args, slot);
}

void tess_plan_culling(const tess_drawing *drawing, tess_occlusion_phase phase) {
    if (phase == TESS_EARLY) {
        add_single_workgroup(drawing, &tess_kernels.reset_counters);
    }
    tess_plan_dispatch(drawing->plan, &tess_kernels.cull_instances[phase], &drawing->bindings,
                       drawing->context->lists->pair_blocks, 1);
    add_single_workgroup(drawing, &tess_kernels.sum_blocks);
    add_args(drawing, &tess_kernels.cull_groups, TESS_ARGS_CULL_GROUPS);
    add_single_workgroup(drawing, &tess_kernels.fit_budget[phase]);
    // It has work only after an overflow. Empty, it costs an H100 0.002 ms, which is not worth a second plan.
    add_args(drawing, &tess_kernels.cull_groups_again, TESS_ARGS_CULL_GROUPS_AGAIN);
    add_args(drawing, &tess_kernels.cull_clusters[phase], TESS_ARGS_CULL_CLUSTERS);
    add_single_workgroup(drawing, &tess_kernels.schedule_raster);
}

static void add_tier(const tess_drawing *drawing, tess_raster_stage stage, uint32_t raster_bins, tess_tier tier) {
    for (uint32_t raster_bin = 0; raster_bin < TESS_RASTER_BIN_COUNT; raster_bin++) {
        if ((raster_bins & (1u << raster_bin)) != 0) {
            const uint32_t queue = raster_bin * TESS_TIER_COUNT + tier;
            const uint32_t slot =
                TESS_ARGS_FIRST_RASTER + (uint32_t)stage * TESS_RASTER_BIN_COUNT * TESS_TIER_COUNT + queue;
            add_args(drawing, &tess_kernels.raster[raster_bin][tier], slot);
        }
    }
}

// They come last, because no other claim may meet one that is untested.
static void plan_quick_ids(const tess_drawing *drawing, uint32_t height) {
    tess_plan_compute_pass(drawing->plan, "raster cutout ids", TESS_PHASE_VISIBILITY);
    add_tier(drawing, TESS_STAGE_QUICK_IDS, CUTOUTS, TESS_TIER_FULL);
    add_tier(drawing, TESS_STAGE_QUICK_IDS, CUTOUTS, TESS_TIER_BLOCKS);
    tess_plan_dispatch_layers(drawing->plan, &tess_kernels.settle_ties, &drawing->bindings, height, 1);
    add_tier(drawing, TESS_STAGE_IDS, CUTOUTS, TESS_TIER_FULL);
    add_tier(drawing, TESS_STAGE_IDS, CUTOUTS, TESS_TIER_BLOCKS);
}

// The raster bins in `left_out` miss the two tiers that can be quick.
static void plan_tiers(const tess_drawing *drawing, const char *name, tess_raster_stage stage, uint32_t raster_bins,
                       uint32_t left_out) {
    if (drawing->context->options->compute) {
        tess_plan_compute_pass(drawing->plan, name, TESS_PHASE_VISIBILITY);
        add_tier(drawing, stage, raster_bins & ~left_out, TESS_TIER_FULL);
        if (stage == TESS_STAGE_DEPTH) {
            // That has just queued the larger triangles.
            add_single_workgroup(drawing, &tess_kernels.schedule_raster);
        }
        add_tier(drawing, stage, raster_bins, TESS_TIER_TILED);
        add_tier(drawing, stage, raster_bins & ~left_out, TESS_TIER_BLOCKS);
    }
    if (drawing->context->options->hardware) {
        tess_plan_render_pass(drawing->plan, name, TESS_PHASE_VISIBILITY, tess_raster_targets(drawing->raster_target));
        add_tier(drawing, stage, raster_bins, TESS_TIER_HARDWARE);
    }
}

void tess_plan_raster(const tess_drawing *drawing, const char *name, tess_raster_stage stage, uint32_t raster_bins) {
    plan_tiers(drawing, name, stage, raster_bins, 0);
}

void tess_plan_opaque_ids(const tess_drawing *drawing, uint32_t raster_bins, uint32_t height) {
    plan_tiers(drawing, "raster ids", TESS_STAGE_IDS, raster_bins, CUTOUTS);
    if (drawing->context->options->compute && (raster_bins & CUTOUTS) != 0) {
        plan_quick_ids(drawing, height);
    }
}

tess_status tess_raster_target_reserve(tess_renderer *renderer, tess_uvec2 size, tess_gpu_texture *target,
                                       tess_error *error) {
    const tess_gpu_texture_desc desc = {
        .label = "the hardware rasteriser's target",
        .width = size.x,
        .height = size.y,
        .format = TESS_RASTER_TARGET_FORMAT,
        .usage = WGPUTextureUsage_RenderAttachment,
    };
    return tess_gpu_texture_reserve(renderer, &desc, target, error);
}
