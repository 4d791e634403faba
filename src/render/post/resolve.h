// From the scene's picture to the output: TAA, upsampling and tone mapping.
#ifndef TESS_RENDER_POST_RESOLVE_H
#define TESS_RENDER_POST_RESOLVE_H

#include "gpu/plan.h"
#include "render/common/options.h"

typedef struct tess_resolve {
    tess_renderer *renderer;
    tess_uvec2 size, scene_size;
    uint32_t samples; // Of each pixel of the output.
    tess_gpu_texture colour;
    tess_gpu_texture history, blended;
    tess_buffer history_weights;
    bool has_history;
    uint32_t sample_number;
} tess_resolve;

// How one frame takes part in anti-aliasing.
typedef struct tess_sampling {
    tess_vec2 jitter; // As a tess_projection has it.
    uint32_t sample_number;
    tess_history_use history_use;
    float texture_sharpness;
} tess_sampling;

tess_status tess_resolve_reserve(tess_resolve *resolve, const tess_plan_options *options, tess_error *error);
void tess_resolve_release(tess_resolve *resolve);
void tess_resolve_plan(const tess_resolve *resolve, const tess_plan_options *options, WGPUTextureView picture,
                       const tess_bindings *bindings, tess_plan *plan);

// How many frames in a row anti-aliasing averages before it stops.
uint32_t tess_resolve_sample_count(const tess_resolve *resolve);

// Moves on to the next frame. `repeats` counts the frames just before it that were the same.
tess_sampling tess_resolve_advance(tess_resolve *resolve, const tess_plan_options *options, uint32_t repeats, bool cut);

#endif
