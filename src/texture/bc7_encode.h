// Choosing the BC7 block for sixteen texels.
#ifndef TESS_TEXTURE_BC7_ENCODE_H
#define TESS_TEXTURE_BC7_ENCODE_H

#include "texture/bc7.h"

// `texels` are RGBA8, row after row. Alphas of 0 and 255, and blocks of one colour, come back exactly.
void tess_bc7_encode(const uint8_t texels[TESS_BLOCK_TEXELS * 4], uint8_t bytes[TESS_BLOCK_BYTES]);

#endif
