// From the visibility buffer to the scene's picture in linear HDR: binning, shading, and laying the layers over it.
#ifndef TESS_RENDER_SHADING_H
#define TESS_RENDER_SHADING_H

#include "gpu/plan.h"
#include "render/options.h"

typedef struct tess_shading {
    tess_renderer *renderer;
    tess_uvec2 size;
    tess_buffer bin_state, bins, jobs;
    tess_surface opaque, composited;
} tess_shading;

tess_status tess_shading_reserve(tess_shading *shading, const tess_plan_options *options, tess_error *error);
void tess_shading_release(tess_shading *shading);

// Comes before anything that only a lit frame needs.
void tess_shading_plan_bins(const tess_shading *shading, const tess_bindings *bindings, tess_plan *plan);

// Returns the texture that will hold the picture.
WGPUTextureView tess_shading_plan(const tess_shading *shading, const tess_plan_options *options,
                                  const tess_bindings *bindings, tess_plan *plan);

#endif
