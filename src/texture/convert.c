#include "texture/convert.h"

#include "base/maths.h"
#include "texture/bc7_encode.h"

#include <string.h>

#define BLOCKS_PER_TASK 256u

typedef struct conversion {
    const tess_image *level;
    uint8_t *pixels;
    size_t blocks_across;
} conversion;

static tess_status encode_blocks(void *context, size_t begin, size_t end) {
    const conversion *work = context;
    const tess_image *level = work->level;
    for (size_t block = begin; block < end; block++) {
        uint8_t texels[TESS_BLOCK_TEXELS * 4];
        for (size_t texel = 0; texel < TESS_BLOCK_TEXELS; texel++) {
            // Past its edges the image starts again, since a repeating texture is filtered with what lies there.
            const size_t x = (block % work->blocks_across * TESS_BLOCK_SIZE + texel % TESS_BLOCK_SIZE) % level->width;
            const size_t y = (block / work->blocks_across * TESS_BLOCK_SIZE + texel / TESS_BLOCK_SIZE) % level->height;
            memcpy(&texels[4 * texel], &level->pixels[4 * (y * level->width + x)], 4);
        }
        tess_bc7_encode(texels, work->pixels + block * TESS_BLOCK_BYTES);
    }
    return TESS_OK;
}

static tess_status decode_blocks(void *context, size_t begin, size_t end) {
    const conversion *work = context;
    const tess_image *level = work->level;
    for (size_t block = begin; block < end; block++) {
        uint8_t rows[TESS_BLOCK_SIZE][TESS_BLOCK_SIZE * 4];
        tess_bc7_decode(level->pixels + block * TESS_BLOCK_BYTES, (uint8_t *)rows, sizeof rows[0]);
        const size_t left = block % work->blocks_across * TESS_BLOCK_SIZE;
        const size_t top = block / work->blocks_across * TESS_BLOCK_SIZE;
        const size_t width = (size_t)tess_min_u64(level->width - left, TESS_BLOCK_SIZE);
        for (size_t row = 0; row < TESS_BLOCK_SIZE && top + row < level->height; row++) {
            memcpy(work->pixels + 4 * ((top + row) * level->width + left), rows[row], 4 * width);
        }
    }
    return TESS_OK;
}

void tess_convert_level(tess_thread_pool *pool, const tess_image *level, tess_texel_format format, uint8_t *pixels) {
    if (level->format == format) {
        memcpy(pixels, level->pixels, (size_t)tess_image_bytes(level));
        return;
    }
    conversion work = {level, pixels, tess_divide_up(level->width, TESS_BLOCK_SIZE)};
    tess_thread_pool_for_ranges(pool, work.blocks_across * tess_divide_up(level->height, TESS_BLOCK_SIZE),
                                BLOCKS_PER_TASK, format == TESS_TEXELS_BC7 ? encode_blocks : decode_blocks, &work);
}
