// The sun's cascaded shadow maps (CSM). One chain draws the same cascade of every view, each with its own cut and
// culling. They need no ids, so they all borrow the views' lists before the views do.
#ifndef TESS_RENDER_VIEWS_SHADOWS_H
#define TESS_RENDER_VIEWS_SHADOWS_H

#include "render/raster/draw_steps.h"

// Bindings start at multiples of 256 bytes.
#define TESS_CASCADE_STATE_STRIDE 512u

typedef struct tess_shadows {
    tess_renderer *renderer;
    tess_buffer maps;
    tess_buffer states; // A tess_visibility_state for each cascade.
    tess_gpu_texture raster_target;

    // What each cascade now holds, so that one whose cameras and scene have not changed is not drawn again.
    tess_cameras cameras[TESS_MAX_CASCADES];
    uint32_t used_cascades; // By any view.
    uint64_t drawn_edit_version[TESS_MAX_CASCADES];
} tess_shadows;

tess_status tess_shadows_reserve(tess_shadows *shadows, const tess_plan_options *options, tess_error *error);
void tess_shadows_release(tess_shadows *shadows);
void tess_shadows_bind(const tess_shadows *shadows, tess_bindings *bindings);
void tess_shadows_plan(const tess_shadows *shadows, const tess_frame_context *context, const tess_bindings *bindings,
                       tess_plan *plan);

// Fits cascades to the views, unless the frame is a repeat, and describes them in the lines of `views`. Sends the
// cameras of those that must be drawn, adds their conditions to `conditions`, and returns how many bytes it sent.
uint64_t tess_shadows_update_uniforms(tess_shadows *shadows, const tess_frame_context *context, bool is_repeat,
                                      const tess_cameras *views, uint32_t *conditions);

#endif
