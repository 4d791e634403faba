// KTX 2.0 textures and the two encodings of Basis Universal. This header joins their files.
#ifndef TESS_IMPORT_IMAGE_KTX2_KTX2_H
#define TESS_IMPORT_IMAGE_KTX2_KTX2_H

#include "base/maths.h"
#include "import/image/decoding.h"
#include "texture/bc7.h"

#include <string.h>

// Finds `size` bytes at `offset` of `whole`. False if they reach past its end.
static inline bool tess_bytes_part(tess_bytes whole, uint64_t offset, uint64_t size, tess_bytes *part) {
    if (offset > whole.size || size > whole.size - offset) {
        return false;
    }
    *part = (tess_bytes){whole.data + offset, (size_t)size};
    return true;
}

// RGBA, row after row.
typedef struct tess_texel_block {
    uint8_t texels[TESS_BLOCK_TEXELS][4];
} tess_texel_block;

// Puts a block at its column and row among the image's, without what hangs over the edges.
static inline void tess_store_block(const tess_decoding *decoding, size_t column, size_t row,
                                    const tess_texel_block *block) {
    const size_t across = decoding->width - TESS_BLOCK_SIZE * column;
    const size_t down = (size_t)tess_min_u64(decoding->height - TESS_BLOCK_SIZE * row, TESS_BLOCK_SIZE);
    const size_t stride = 4 * (size_t)decoding->width;
    uint8_t *to = tess_decoding_row(decoding, TESS_BLOCK_SIZE * row) + 4 * TESS_BLOCK_SIZE * column;
    for (size_t y = 0; y < down; y++) {
        // A size that is known makes the usual copy a single move.
        if (across >= TESS_BLOCK_SIZE) {
            memcpy(to + y * stride, block->texels + TESS_BLOCK_SIZE * y, 4 * TESS_BLOCK_SIZE);
        } else {
            memcpy(to + y * stride, block->texels + TESS_BLOCK_SIZE * y, 4 * across);
        }
    }
}

// etc1s.c

// Fills the pixels from the first of `image_count` images. A second slice becomes alpha.
tess_status tess_decode_etc1s(tess_decoding *decoding, tess_bytes global_data, uint32_t image_count, tess_bytes level);

// uastc.c

// What decoding derives from the specification's constants.
typedef struct tess_uastc_tables {
    uint8_t modes[128];         // By a block's first seven bits.
    uint8_t endpoints[19][256]; // Unquantised, for each mode.
    uint8_t weights[6][32];     // Unquantised, for each count of bits.
} tess_uastc_tables;

void tess_uastc_make_tables(tess_uastc_tables *tables);

// False if the block names a mode or a partition that there is not.
bool tess_uastc_decode(const tess_uastc_tables *tables, const uint8_t bytes[TESS_BLOCK_BYTES], tess_texel_block *block);

#endif
