// A scene's probe image on the device: whole for the background and for mirrors, and taken apart for lighting.
//
// A sun may hold most of a panorama's power in one texel of millions, which neither a half float can hold nor sampling
// find. So the brightest texels of a small copy become highlights, which the prefilter adds up exactly, and only the
// rest is sampled.
#ifndef TESS_SCENE_LIGHTING_PANORAMA_H
#define TESS_SCENE_LIGHTING_PANORAMA_H

#include "gpu/bindings.h"
#include "gpu/buffer.h"
#include "gpu/texture.h"

#define TESS_LARGEST_HALF 65504.0f

typedef struct tess_panorama {
    bool is_given; // Otherwise it is a single black texel.
    tess_gpu_texture image, rest;
    tess_buffer highlights;
    uint32_t highlight_count;
    float unit;  // All three hold radiance in multiples of this.
    float level; // As in a tess_light_reading.
} tess_panorama;

// `image` may be NULL. A failure leaves nothing to release.
tess_status tess_panorama_create(tess_renderer *renderer, const tess_hdr_image *image, tess_panorama *panorama,
                                 tess_error *error);
void tess_panorama_release(tess_renderer *renderer, tess_panorama *panorama);
void tess_panorama_bind(const tess_panorama *panorama, tess_bindings *bindings);

// A power of two that is near `radiance`.
float tess_radiance_unit(float radiance);

#endif
