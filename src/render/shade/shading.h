// From the visibility buffer to the scene's picture in linear HDR: binning by material, deferred shading,
// compositing the OIT layers, and keeping track of what is unlit.
#ifndef TESS_RENDER_SHADE_SHADING_H
#define TESS_RENDER_SHADE_SHADING_H

#include "render/common/frame_context.h"

// A picture before and after the layers.
typedef struct tess_layered_picture {
    tess_gpu_texture opaque;    // With mips, if there is glass.
    WGPUTextureView opaque_top; // Its first level.
    tess_gpu_texture composited;
} tess_layered_picture;

typedef struct tess_shading {
    tess_renderer *renderer;
    tess_uvec2 size;
    tess_buffer bin_state, bins, indirect_args;
    tess_layered_picture radiance;
    tess_gpu_texture veils; // What each layer does to that which is behind it, for passes that blend in later.

    // For frames that keep the tone curve off unlit surfaces; see unlit.wgsl.
    tess_layered_picture unlit;
    tess_gpu_texture before_passes, displayed;
    tess_gpu_texture no_unlit; // One texel, for the compositor of other frames.
} tess_shading;

tess_status tess_shading_reserve(tess_shading *shading, const tess_plan_options *options, tess_error *error);
void tess_shading_release(tess_shading *shading);

void tess_shading_bind(const tess_shading *shading, tess_bindings *bindings);

// These add their passes in this order, with the phases' in between.
void tess_shading_plan_bins(const tess_shading *shading, const tess_drawing *drawing);
void tess_shading_plan_background(const tess_shading *shading, const tess_drawing *drawing);
void tess_shading_plan_opaque(const tess_shading *shading, const tess_drawing *drawing);
void tess_shading_plan_settling(const tess_shading *shading, const tess_drawing *drawing);
void tess_shading_plan_unlit(const tess_shading *shading, const tess_drawing *drawing);

// The finished picture, before any tone curve.
WGPUTextureView tess_shading_radiance(const tess_shading *shading, const tess_plan_options *options);

// Each returns the texture that then holds the picture. The second does nothing unless the frame keeps unlit colours.
WGPUTextureView tess_shading_plan_layers(const tess_shading *shading, const tess_drawing *drawing);
WGPUTextureView tess_shading_plan_tone_curve(const tess_shading *shading, const tess_drawing *drawing);

#endif
