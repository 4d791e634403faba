// The steps that cull and rasterise a scene for a chain's cameras, which views and shadow cascades both use.
#ifndef TESS_RENDER_RASTER_DRAW_STEPS_H
#define TESS_RENDER_RASTER_DRAW_STEPS_H

#include "gpu/plan.h"
#include "render/common/kernels.h"
#include "render/cull/cameras.h"

typedef enum tess_occlusion_phase {
    TESS_EARLY,
    TESS_LATE
} tess_occlusion_phase;

// This adds steps to the current pass.
void tess_plan_culling(const tess_drawing *drawing, tess_occlusion_phase phase);

// This adds passes of its own, for each of `raster_bins`' bits.
void tess_plan_raster(const tess_drawing *drawing, const char *name, tess_raster_stage stage, uint32_t raster_bins);

// The stage of ids for solid and cutout surfaces, in a picture of that height.
void tess_plan_opaque_ids(const tess_drawing *drawing, uint32_t raster_bins, uint32_t height);

static inline tess_targets tess_raster_targets(WGPUTextureView raster_target) {
    return (tess_targets){.colours = {raster_target}, .clears = true, .discards = true};
}

// The attachment that gives the hardware rasteriser's pass its size.
tess_status tess_raster_target_reserve(tess_renderer *renderer, tess_uvec2 size, tess_gpu_texture *target,
                                       tess_error *error);

#endif
