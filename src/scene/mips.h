// Making an image's smaller levels.
#ifndef TESS_SCENE_MIPS_H
#define TESS_SCENE_MIPS_H

#include "base/memory.h"

#include <tessera/material.h>

// Four floats a texel, in linear light.
typedef struct tess_float_image {
    uint32_t width, height;
    tess_vec4 *texels;
} tess_float_image;

// Gives texel `index` of some source, counted along its rows.
typedef tess_vec4 (*tess_texel_reader)(const void *source, size_t index);

// Reads the `texels` of a tess_float_image.
tess_vec4 tess_read_float_texel(const void *texels, size_t index);

// Averages a source into the next level, by area, so odd sizes lose nothing. `half->texels` must have room, and may be
// the source's own.
void tess_halve_image(tess_texel_reader read, const void *source, uint32_t width, uint32_t height,
                      tess_float_image *half);

// Receives each level in turn, from the image itself down to one texel.
typedef void (*tess_level_callback)(void *user, uint32_t level, const tess_image *image);

// It fails, if at all, before the first call back.
tess_status tess_make_mips(const tess_allocator *allocator, const tess_texture_desc *desc, tess_level_callback callback,
                           void *user, tess_error *error);

#endif
