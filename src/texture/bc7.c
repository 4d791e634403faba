#include "texture/bc7.h"

#include <string.h>

const tess_bc7_mode tess_bc7_modes[TESS_BC7_MODES] = {
    {3, 4, 0, 0, 5, 0, TESS_BC7_SHARES_IN_END, {3, 0}},    // 0
    {2, 6, 0, 0, 7, 0, TESS_BC7_SHARES_IN_SUBSET, {3, 0}}, // 1
    {3, 6, 0, 0, 5, 0, TESS_BC7_SHARES_NOTHING, {2, 0}},   // 2
    {2, 6, 0, 0, 8, 0, TESS_BC7_SHARES_IN_END, {2, 0}},    // 3
    {1, 0, 2, 1, 5, 6, TESS_BC7_SHARES_NOTHING, {2, 3}},   // 4
    {1, 0, 2, 0, 7, 8, TESS_BC7_SHARES_NOTHING, {2, 2}},   // 5
    {1, 0, 0, 0, 8, 8, TESS_BC7_SHARES_IN_END, {4, 0}},    // 6
    {2, 6, 0, 0, 6, 6, TESS_BC7_SHARES_IN_END, {2, 0}},    // 7
};

// The first subset has the texels that the others leave.
static const uint16_t second_of_two[TESS_BC7_PARTITIONS] = {
    0xcccc, 0x8888, 0xeeee, 0xecc8, 0xc880, 0xfeec, 0xfec8, 0xec80, 0xc800, 0xffec, 0xfe80, 0xe800, 0xffe8,
    0xff00, 0xfff0, 0xf000, 0xf710, 0x008e, 0x7100, 0x08ce, 0x008c, 0x7310, 0x3100, 0x8cce, 0x088c, 0x3110,
    0x6666, 0x366c, 0x17e8, 0x0ff0, 0x718e, 0x399c, 0xaaaa, 0xf0f0, 0x5a5a, 0x33cc, 0x3c3c, 0x55aa, 0x9696,
    0xa55a, 0x73ce, 0x13c8, 0x324c, 0x3bdc, 0x6996, 0xc33c, 0x9966, 0x0660, 0x0272, 0x04e4, 0x4e40, 0x2720,
    0xc936, 0x936c, 0x39c6, 0x639c, 0x9336, 0x9cc6, 0x817e, 0xe718, 0xccf0, 0x0fcc, 0x7744, 0xee22};
static const uint16_t second_of_three[TESS_BC7_PARTITIONS] = {
    0x08cc, 0x8cc8, 0xcc80, 0xec00, 0x3300, 0x00cc, 0xff00, 0xcccc, 0x0f00, 0x0ff0, 0x00f0, 0x4444, 0x6666,
    0x2222, 0x136c, 0x008c, 0x36c8, 0x08ce, 0x3330, 0xf000, 0x00ee, 0x8888, 0x22c0, 0x4430, 0x0c22, 0x0344,
    0x6996, 0x9960, 0x0330, 0x0066, 0xc22c, 0x8c00, 0x1300, 0xc400, 0x004c, 0x2222, 0x00f0, 0x2492, 0x2942,
    0xc30c, 0xc03c, 0x00aa, 0xaa00, 0x3030, 0xc0c0, 0x9090, 0xa00a, 0xaaa0, 0x0aaa, 0xe0e0, 0x7070, 0x6660,
    0x0ee0, 0x0770, 0x0666, 0x6600, 0x0066, 0x0cc0, 0x0330, 0x6000, 0x8080, 0x1010, 0x000a, 0x08ce};
static const uint16_t third_of_three[TESS_BC7_PARTITIONS] = {
    0xf600, 0x7300, 0x3310, 0x00ce, 0xcc00, 0xcc00, 0x00cc, 0x3300, 0xf000, 0xf000, 0xff00, 0x8888, 0x8888,
    0xcccc, 0xec80, 0x7310, 0xc800, 0x3100, 0xccc0, 0x0ccc, 0xee00, 0x7700, 0xcc00, 0x3300, 0x00cc, 0xfc88,
    0x0660, 0x6600, 0xc88c, 0xf900, 0x0cc0, 0x7310, 0xec80, 0x08ce, 0xec80, 0x4444, 0x0f00, 0x4924, 0x4294,
    0x0c30, 0x03c0, 0xff00, 0x5500, 0xcccc, 0x0c0c, 0x6666, 0x0ff0, 0x5550, 0xf000, 0x0e0e, 0x8888, 0x9990,
    0xe00e, 0x8888, 0xf000, 0x9900, 0xff00, 0xc00c, 0xcccc, 0x9000, 0x0808, 0xeeee, 0xfff0, 0x7310};

// A subset's anchor is the texel whose index lies in the first half of the line, and so is stored a bit shorter.
static const uint8_t anchor_of_second_of_two[TESS_BC7_PARTITIONS] = {
    15, 15, 15, 15, 15, 15, 15, 15, 15, 15, 15, 15, 15, 15, 15, 15, 15, 2,  8, 2, 2, 8,
    8,  15, 2,  8,  2,  2,  8,  8,  2,  2,  15, 15, 6,  8,  2,  8,  15, 15, 2, 8, 2, 2,
    2,  15, 15, 6,  6,  2,  6,  8,  15, 15, 2,  2,  15, 15, 15, 15, 15, 2,  2, 15};
static const uint8_t anchor_of_second_of_three[TESS_BC7_PARTITIONS] = {
    3, 3,  15, 15, 8, 3,  15, 15, 8,  8, 6,  6, 6,  5,  3,  3,  3, 3,  8, 15, 3, 3, 6, 10, 5, 8,  8, 6,  8,  5,  15, 15,
    8, 15, 3,  5,  6, 10, 8,  15, 15, 3, 15, 5, 15, 15, 15, 15, 3, 15, 5, 5,  5, 8, 5, 10, 5, 10, 8, 13, 15, 12, 3,  3};
static const uint8_t anchor_of_third_of_three[TESS_BC7_PARTITIONS] = {
    15, 8, 8, 3,  15, 15, 3,  8,  15, 15, 15, 15, 15, 15, 15, 8,  15, 8,  15, 3,  15, 8,
    15, 8, 3, 15, 6,  10, 15, 15, 10, 8,  15, 3,  15, 10, 10, 8,  9,  10, 6,  15, 8,  15,
    3,  6, 6, 8,  15, 3,  15, 15, 15, 15, 15, 15, 15, 15, 15, 15, 3,  15, 15, 8};

uint32_t tess_bc7_subset_texels(uint32_t subsets, uint32_t partition, uint32_t subset) {
    const uint32_t second = subsets == 1 ? 0 : subsets == 2 ? second_of_two[partition] : second_of_three[partition];
    const uint32_t third = subsets == 3 ? third_of_three[partition] : 0;
    return subset == 0 ? 0xffffu ^ second ^ third : subset == 1 ? second : third;
}

static uint32_t anchor_of(const tess_bc7_block *block, uint32_t subset) {
    if (subset == 0) {
        return 0;
    }
    if (tess_bc7_modes[block->mode].subsets == 2) {
        return anchor_of_second_of_two[block->partition];
    }
    return subset == 1 ? anchor_of_second_of_three[block->partition] : anchor_of_third_of_three[block->partition];
}

const uint8_t *tess_bc7_weights(uint32_t index_bits) {
    static const uint8_t weights[3][16] = {
        {0, 21, 43, 64},
        {0, 9, 18, 27, 37, 46, 55, 64},
        {0, 4, 9, 13, 17, 21, 26, 30, 34, 38, 43, 47, 51, 55, 60, 64},
    };
    return weights[index_bits - 2];
}

static uint32_t channel_bits(const tess_bc7_mode *mode, uint32_t channel) {
    return channel < 3 ? mode->colour_bits : mode->alpha_bits;
}

static uint32_t channel_count(const tess_bc7_mode *mode) {
    return mode->alpha_bits > 0 ? 4 : 3;
}

static uint32_t index_set_count(const tess_bc7_mode *mode) {
    return mode->index_bits[1] > 0 ? 2 : 1;
}

static uint32_t index_set_of(const tess_bc7_block *block, uint32_t channel) {
    const bool has_own_line = channel == 3 && index_set_count(&tess_bc7_modes[block->mode]) == 2;
    return has_own_line ? 1 - block->selection : block->selection;
}

// One walk over a block's fields serves both to read and to write them.
typedef struct bit_stream {
    uint8_t bytes[TESS_BLOCK_BYTES + 2]; // A field is moved within the two bytes at which it starts.
    uint32_t position;
} bit_stream;

// Adds `value` to the next field, of up to eight bits, and returns the field. A reader gives zeros; a writer starts
// from an empty stream.
static uint8_t exchange(bit_stream *stream, uint32_t value, uint32_t bits) {
    uint8_t *pair = &stream->bytes[stream->position / 8];
    const uint32_t shift = stream->position % 8;
    const uint32_t joined = pair[0] | (uint32_t)pair[1] << 8 | value << shift;
    pair[0] = (uint8_t)joined;
    pair[1] = (uint8_t)(joined >> 8);
    stream->position += bits;
    return (uint8_t)(joined >> shift & ((1u << bits) - 1));
}

static void exchange_ends(bit_stream *stream, tess_bc7_block *block) {
    const tess_bc7_mode *mode = &tess_bc7_modes[block->mode];
    const uint32_t shared_bits = mode->sharing != TESS_BC7_SHARES_NOTHING ? 1 : 0;
    for (uint32_t channel = 0; channel < channel_count(mode); channel++) {
        for (uint32_t end = 0; end < 2u * mode->subsets; end++) {
            uint8_t *code = &block->ends[end / 2][end % 2][channel];
            const uint32_t own_bits = channel_bits(mode, channel) - shared_bits;
            const uint32_t high = exchange(stream, (uint32_t)*code >> shared_bits, own_bits);
            *code |= (uint8_t)(high << shared_bits);
        }
    }
    uint8_t lowest = 0;
    for (uint32_t end = 0; end < 2u * mode->subsets && shared_bits > 0; end++) {
        uint8_t *codes = block->ends[end / 2][end % 2];
        if (mode->sharing == TESS_BC7_SHARES_IN_END || end % 2 == 0) {
            lowest = exchange(stream, codes[0] & 1u, 1);
        }
        for (uint32_t channel = 0; channel < channel_count(mode); channel++) {
            codes[channel] |= lowest;
        }
    }
}

static void exchange_block(bit_stream *stream, tess_bc7_block *block) {
    const tess_bc7_mode *mode = &tess_bc7_modes[block->mode];
    exchange(stream, 1u << block->mode, block->mode + 1);
    block->partition = exchange(stream, block->partition, mode->partition_bits);
    block->rotation = exchange(stream, block->rotation, mode->rotation_bits);
    block->selection = exchange(stream, block->selection, mode->selection_bits);
    exchange_ends(stream, block);
    uint32_t anchors = 0;
    for (uint32_t subset = 0; subset < mode->subsets; subset++) {
        anchors |= 1u << anchor_of(block, subset);
    }
    for (uint32_t set = 0; set < index_set_count(mode); set++) {
        for (uint32_t texel = 0; texel < TESS_BLOCK_TEXELS; texel++) {
            uint8_t *index = &block->indices[set][texel];
            *index = exchange(stream, *index, mode->index_bits[set] - (anchors >> texel & 1u));
        }
    }
}

static void reverse_line(tess_bc7_block *block, uint32_t subset, uint32_t set) {
    const tess_bc7_mode *mode = &tess_bc7_modes[block->mode];
    for (uint32_t channel = 0; channel < 4; channel++) {
        if (index_set_of(block, channel) == set) {
            const uint8_t first = block->ends[subset][0][channel];
            block->ends[subset][0][channel] = block->ends[subset][1][channel];
            block->ends[subset][1][channel] = first;
        }
    }
    const uint32_t texels = tess_bc7_subset_texels(mode->subsets, block->partition, subset);
    for (uint32_t texel = 0; texel < TESS_BLOCK_TEXELS; texel++) {
        if ((texels >> texel & 1u) != 0) {
            block->indices[set][texel] ^= (uint8_t)((1u << mode->index_bits[set]) - 1);
        }
    }
}

void tess_bc7_pack(tess_bc7_block block, uint8_t bytes[TESS_BLOCK_BYTES]) {
    const tess_bc7_mode *mode = &tess_bc7_modes[block.mode];
    for (uint32_t set = 0; set < index_set_count(mode); set++) {
        for (uint32_t subset = 0; subset < mode->subsets; subset++) {
            if (block.indices[set][anchor_of(&block, subset)] >= (1u << mode->index_bits[set]) / 2) {
                reverse_line(&block, subset, set);
            }
        }
    }
    bit_stream stream = {0};
    exchange_block(&stream, &block);
    memcpy(bytes, stream.bytes, TESS_BLOCK_BYTES);
}

// Where a stored channel belongs in a texel.
static uint32_t unrotated(const tess_bc7_block *block, uint32_t channel) {
    if (block->rotation == 0) {
        return channel;
    }
    return channel == 3 ? block->rotation - 1 : channel == block->rotation - 1 ? 3 : channel;
}

static void decode_channel(const tess_bc7_block *block, uint32_t channel, const uint8_t *subsets, uint8_t *texels) {
    const tess_bc7_mode *mode = &tess_bc7_modes[block->mode];
    uint32_t ends[3][2] = {0};
    for (uint32_t end = 0; end < 2u * mode->subsets; end++) {
        const uint32_t code = block->ends[end / 2][end % 2][channel];
        ends[end / 2][end % 2] =
            channel < channel_count(mode) ? tess_bc7_widen(code, channel_bits(mode, channel)) : 255;
    }
    const uint32_t set = index_set_of(block, channel);
    const uint8_t *weights = tess_bc7_weights(mode->index_bits[set]);
    uint8_t *target = texels + unrotated(block, channel);
    for (size_t texel = 0; texel < TESS_BLOCK_TEXELS; texel++) {
        const uint32_t *line = ends[subsets[texel]];
        target[4 * texel] = (uint8_t)tess_bc7_mix(line[0], line[1], weights[block->indices[set][texel]]);
    }
}

static void decode_block(const tess_bc7_block *block, uint8_t *texels) {
    const uint32_t second = tess_bc7_subset_texels(tess_bc7_modes[block->mode].subsets, block->partition, 1);
    const uint32_t third = tess_bc7_subset_texels(tess_bc7_modes[block->mode].subsets, block->partition, 2);
    uint8_t subsets[TESS_BLOCK_TEXELS];
    for (uint32_t texel = 0; texel < TESS_BLOCK_TEXELS; texel++) {
        subsets[texel] = (uint8_t)((second >> texel & 1u) + 2 * (third >> texel & 1u));
    }
    for (uint32_t channel = 0; channel < 4; channel++) {
        decode_channel(block, channel, subsets, texels);
    }
}

void tess_bc7_decode(const uint8_t bytes[TESS_BLOCK_BYTES], uint8_t *texels, size_t row_bytes) {
    uint8_t decoded[TESS_BLOCK_TEXELS * 4] = {0};
    if (bytes[0] != 0) {
        tess_bc7_block block = {0};
        while ((bytes[0] >> block.mode & 1) == 0) {
            block.mode++;
        }
        bit_stream stream = {0};
        memcpy(stream.bytes, bytes, TESS_BLOCK_BYTES);
        exchange_block(&stream, &block);
        decode_block(&block, decoded);
    }
    const size_t decoded_row_bytes = sizeof decoded / TESS_BLOCK_SIZE;
    for (size_t row = 0; row < TESS_BLOCK_SIZE; row++) {
        memcpy(texels + row * row_bytes, decoded + row * decoded_row_bytes, decoded_row_bytes);
    }
}
