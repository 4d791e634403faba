// Fills the visibility buffer with what each view's camera sees: a depth and an id for each pixel, and the same for
// each OIT layer in front of those. It also builds the HZB.
#ifndef TESS_RENDER_VIEWS_VISIBILITY_H
#define TESS_RENDER_VIEWS_VISIBILITY_H

#include "render/raster/draw_steps.h"

// The frame that built an HZB.
typedef struct tess_hzb_history {
    tess_mat4 to_clip;
    tess_vec3 eye;
    uint64_t epoch; // It counts only while this is the visibility's.
} tess_hzb_history;

typedef struct tess_visibility {
    tess_renderer *renderer;
    tess_uvec2 size, output_size;
    tess_cameras cameras;
    tess_cameras culling; // Only for frames that have a culling camera.
    tess_buffer state;
    tess_buffer depth, ids, hzb;
    tess_buffer layer_depth, layer_ids, overdraw; // Next to empty until they are needed.
    tess_gpu_texture raster_target;
    tess_gpu_texture lens_rays; // Only for frames that have a lens.

    // A batch that is drawn in parts has more of them than room for views.
    tess_hzb_history *histories;
    uint32_t history_count;
    uint64_t epoch; // Above zero.
} tess_visibility;

// Creates whatever these options need that it does not have yet. The renderer, the sizes and `history_count` must
// be set.
tess_status tess_visibility_reserve(tess_visibility *visibility, const tess_plan_options *options, tess_error *error);
void tess_visibility_release(tess_visibility *visibility);
void tess_visibility_bind(const tess_visibility *visibility, tess_bindings *bindings);

// This comes before all else that looks through the views' cameras.
void tess_visibility_plan_rays(const tess_visibility *visibility, const tess_drawing *drawing);
void tess_visibility_plan(const tess_visibility *visibility, const tess_drawing *view, WGPUTextureView hardware_depth);

// Sends the cameras for the next frame, once their lines have their cascades, and returns how many bytes that took.
// `culling` counts if the frame has a culling camera.
uint64_t tess_visibility_update_uniforms(tess_visibility *visibility, const tess_frame_context *context,
                                         tess_vec2 jitter, const tess_projection *culling);

#endif
