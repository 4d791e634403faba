// The static world for the passes that ask for it: its depth alone, and its triangles at one coarse error. Each has a
// camera of its own, which borrows the view's lists before the view does, as a shadow cascade's does.
#ifndef TESS_RENDER_VIEWS_STATIC_WORLD_H
#define TESS_RENDER_VIEWS_STATIC_WORLD_H

#include "render/raster/draw_steps.h"

typedef struct tess_static_world {
    tess_renderer *renderer;
    tess_uvec2 size;
    tess_cameras depth_camera, triangle_camera;
    tess_buffer state, depth, triangles;
    uint64_t listed_edit_version; // Of the scene that `triangles` is of.
    uint32_t listed_world;
} tess_static_world;

// Sets `changed` if it has replaced a buffer, also on failure.
tess_status tess_static_world_fit(tess_static_world *world, const tess_frame_context *context, bool *changed,
                                  tess_error *error);
void tess_static_world_release(tess_static_world *world);
void tess_static_world_bind(const tess_static_world *world, tess_bindings *bindings);
void tess_static_world_plan(tess_static_world *world, const tess_drawing *drawing);

// `view` is the view's own camera for the frame. Adds to `conditions`, and returns how many bytes it sent.
uint64_t tess_static_world_update_uniforms(tess_static_world *world, const tess_frame_context *context,
                                           const tess_cameras *view, uint32_t *conditions);

#endif
