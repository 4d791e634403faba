// From the visibility buffer to the finished picture: binning, shading into linear HDR, and the resolve.
#ifndef TESS_RENDER_SHADING_H
#define TESS_RENDER_SHADING_H

#include "gpu/plan.h"
#include "scene/projection.h"
#include "scene/scene.h"

typedef struct tess_shading {
    tess_renderer *renderer;
    uint32_t width, height;
    tess_buffer frame;
    tess_buffer bin_state, bins, jobs;
    tess_surface radiance, colour;
} tess_shading;

// The choices that change which steps run.
typedef struct tess_shading_options {
    uint32_t material_kinds;
    bool inspect;
} tess_shading_options;

tess_status tess_shading_create(tess_renderer *renderer, uint32_t width, uint32_t height, tess_shading *shading,
                                tess_error *error);
void tess_shading_release(tess_shading *shading);
void tess_shading_bind(const tess_shading *shading, tess_bindings *bindings);
void tess_shading_plan(const tess_shading *shading, tess_shading_options options, const tess_bindings *bindings,
                       tess_plan *plan);

// Sends the next frame's options and environment, and returns how many bytes that took.
uint64_t tess_shading_prepare(tess_shading *shading, const tess_projection *projection, const tess_frame_desc *frame,
                              const tess_scene *scene);

#endif
