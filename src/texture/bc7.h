// The BC7 format, as the Khronos Data Format Specification defines it under the name BPTC.
//
// A block's texels are split into up to three subsets. Each subset has a line between two colours, its ends, and each
// texel an index that says where on that line it lies. Eight modes share out the 128 bits in different ways.
#ifndef TESS_TEXTURE_BC7_H
#define TESS_TEXTURE_BC7_H

#include "texture/image.h"

#define TESS_BLOCK_TEXELS 16u
#define TESS_BC7_MODES 8u
#define TESS_BC7_PARTITIONS 64u

// Which channels have their lowest bit in common.
typedef enum tess_bc7_sharing {
    TESS_BC7_SHARES_NOTHING,
    TESS_BC7_SHARES_IN_END,
    TESS_BC7_SHARES_IN_SUBSET
} tess_bc7_sharing;

typedef struct tess_bc7_mode {
    uint8_t subsets;
    uint8_t partition_bits, rotation_bits, selection_bits;
    uint8_t colour_bits, alpha_bits; // Of an end, with any shared bit. Without alpha a block is opaque.
    tess_bc7_sharing sharing;
    uint8_t index_bits[2]; // A second set of indices gives the fourth channel a line of its own.
} tess_bc7_mode;

extern const tess_bc7_mode tess_bc7_modes[TESS_BC7_MODES];

typedef struct tess_bc7_block {
    uint32_t mode, partition;
    uint32_t rotation;  // Above zero, channel `rotation - 1` and alpha have changed places.
    uint32_t selection; // The set of indices that the first three channels use.
    uint8_t ends[3][2][4];
    uint8_t indices[2][TESS_BLOCK_TEXELS];
} tess_bc7_block;

// A bit for each texel of a subset, row after row.
uint32_t tess_bc7_subset_texels(uint32_t subsets, uint32_t partition, uint32_t subset);

// From a channel of an end, of at least five bits, to eight.
static inline uint32_t tess_bc7_widen(uint32_t code, uint32_t bits) {
    return code << (8 - bits) | code << (8 - bits) >> bits;
}

// How far along its line each index lies, in 64ths.
const uint8_t *tess_bc7_weights(uint32_t index_bits);

static inline uint32_t tess_bc7_mix(uint32_t first, uint32_t second, uint32_t weight) {
    return (first * (64 - weight) + second * weight + 32) / 64;
}

// The ends may be either way round.
void tess_bc7_pack(tess_bc7_block block, uint8_t bytes[TESS_BLOCK_BYTES]);

// Writes four rows of four RGBA8 texels. Any bytes are valid: those that name no mode give transparent black.
void tess_bc7_decode(const uint8_t bytes[TESS_BLOCK_BYTES], uint8_t *texels, size_t row_bytes);

#endif
