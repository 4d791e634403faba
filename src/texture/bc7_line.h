// Fits one of a BC7 block's lines to some of its texels.
#ifndef TESS_TEXTURE_BC7_LINE_H
#define TESS_TEXTURE_BC7_LINE_H

#include "texture/bc7.h"

// Channel by channel, from 0 to 255.
typedef struct tess_block_texels {
    float channels[4][TESS_BLOCK_TEXELS];
    uint32_t alpha_channel;
} tess_block_texels;

typedef struct tess_line_desc {
    uint32_t texels; // A bit for each.
    uint32_t first_channel, end_channel;
    uint32_t end_bits, index_bits;
    tess_bc7_sharing sharing;
} tess_line_desc;

// Writes the line's own channels of `ends` and its own texels of `indices`, and returns the sum of squared errors. If
// an alpha of 0 or 255 does not come back exactly, that is greater than any block's that does. A line for alpha alone
// always keeps them.
float tess_fit_line(const tess_block_texels *block, const tess_line_desc *desc, uint8_t ends[2][4],
                    uint8_t indices[TESS_BLOCK_TEXELS]);

#endif
