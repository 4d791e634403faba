// What shading needs to know about the light, besides shadows: the IBL probe, the froxel grid of lights and SSAO.
#ifndef TESS_RENDER_LIGHTING_ILLUMINATION_H
#define TESS_RENDER_LIGHTING_ILLUMINATION_H

#include "gpu/plan.h"
#include "render/common/options.h"

typedef struct tess_illumination {
    tess_renderer *renderer;
    tess_uvec2 size;
    tess_gpu_texture probe;
    uint64_t probe_version; // The scene's, when the probe was last filled; 0 if it never was.
    tess_buffer light_grid;
    tess_gpu_texture noisy_ambient_occlusion, ambient_occlusion;
} tess_illumination;

// For a view of this size.
tess_uvec3 tess_choose_froxels(tess_uvec2 size, uint32_t light_count, bool is_batch);

// For one view.
uint64_t tess_light_grid_bytes(const tess_plan_options *options);

tess_status tess_illumination_reserve(tess_illumination *illumination, const tess_plan_options *options,
                                      tess_error *error);
void tess_illumination_release(tess_illumination *illumination);
void tess_illumination_bind(const tess_illumination *illumination, tess_bindings *bindings);
void tess_illumination_plan(const tess_illumination *illumination, const tess_plan_options *options,
                            const tess_bindings *bindings, tess_plan *plan);

// The conditions that the next lit frame meets. It takes that frame to be drawn.
uint32_t tess_illumination_conditions(tess_illumination *illumination, const tess_scene *scene);

#endif
