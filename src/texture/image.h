// An image's levels, and where they lie in its bytes.
#ifndef TESS_TEXTURE_IMAGE_H
#define TESS_TEXTURE_IMAGE_H

#include "base/error.h"

#include <tessera/material.h>

// A BC7 block is square.
#define TESS_BLOCK_SIZE 4u
#define TESS_BLOCK_BYTES 16u

// Along one side.
static inline uint32_t tess_level_size(uint32_t size, uint32_t level) {
    return size >> level > 0 ? size >> level : 1;
}

// Down to a single texel.
uint32_t tess_level_count(uint32_t width, uint32_t height);

// One level of an image that has it, as an image without mips.
tess_image tess_image_level(const tess_image *image, uint32_t level);

// TESS_ERROR_INVALID_ARGUMENT unless it can be made a texture.
tess_status tess_check_texture(const tess_texture_desc *desc, tess_error *error);

#endif
