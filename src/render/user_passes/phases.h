// Runs the scene's registered passes in their phases, and makes ready what each of them reads, when it first does.
#ifndef TESS_RENDER_USER_PASSES_PHASES_H
#define TESS_RENDER_USER_PASSES_PHASES_H

#include "render/raster/draw_steps.h"

// None of it exists until a pass or a draw needs it.
typedef struct tess_phases {
    tess_renderer *renderer;
    tess_uvec2 scene_size, output_size;
    tess_gpu_texture hardware_depth, surface_data;
    tess_gpu_texture scene_copy, output_copy;
    tess_buffer scene_camera, output_camera; // Each a tess_view_camera.
    tess_cameras overlay_camera;
} tess_phases;

// The picture that passes draw into, and what is up to date at the current point of the plan.
typedef struct tess_colour_target {
    const tess_phases *phases;
    const tess_drawing *drawing;
    WGPUTextureView colour; // Of one level.
    bool has_hardware_depth, has_surface_data;
} tess_colour_target;

// Bits of tess_pass_need. `world_error` gets the least that any of them names for its triangles.
uint32_t tess_passes_need(const tess_passes *passes, uint64_t active, float *world_error);

tess_status tess_phases_reserve(tess_phases *phases, const tess_plan_options *options, tess_error *error);
void tess_phases_release(tess_phases *phases);
void tess_phases_bind(const tess_phases *phases, tess_bindings *bindings);

void tess_plan_phase(tess_colour_target *target, tess_phase phase);

// Sends the cameras that the prelude has, and returns how many bytes that took.
uint64_t tess_phases_update_uniforms(tess_phases *phases, const tess_frame_context *context, const tess_view_line *view,
                                     const tess_view_camera *output_camera);

#endif
