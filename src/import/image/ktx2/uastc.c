// UASTC LDR 4x4, as the Khronos Data Format Specification defines it: a subset of ASTC in a simpler block.
//
// A block holds its mode, hints for transcoders, a partition or the channel of a second plane, the endpoints of up to
// three subsets, and then the texels' weights between those endpoints.
#include "import/common/scalar.h"
#include "import/image/ktx2/ktx2.h"

#define SOLID_MODE 8u
#define MODE_COUNT 19u
#define MOST_ENDPOINT_VALUES 18u
#define TRITS 3u
#define QUINTS 5u

// The subset of each texel.
typedef const char partition[TESS_BLOCK_TEXELS + 1];

static partition one_subset[] = {"0000000000000000"};
static partition two_subsets[] = {
    "0011001100110011", "0001000100010001", "1000100010001000", "0001001100110111", "1111111011101100",
    "0011011101111111", "1110110010000000", "1111111011001000", "0000000000010011", "1100100000000000",
    "0000000101111111", "1111111111101000", "1110100000000000", "1111111100000000", "0000111111111111",
    "1111111111110000", "1000111011111111", "1111111101110001", "0111001100010000", "0011000100000000",
    "0000100011001110", "1111111101110011", "1000110011001110", "0011000100010000", "1111011101110011",
    "0110011001100110", "1111000000001111", "1010101010101010", "1111000011110000", "1001001101101100"};
static partition two_of_three_subsets[] = {
    "0000111100000000", "0010001000100010", "1100110010000000", "0000000100110011", "1111111100001111",
    "0100010001000100", "0001001111111111", "0111001100110011", "1100000000111100", "0111011100000000",
    "0000000011101110", "1100000000001100", "0111001100000000", "0000000111111111", "1111111111110110",
    "1100110011001000", "1111111110001000", "0011011011001000", "1111011100000000"};
static partition three_subsets[] = {"0000000011221122", "1111111100002222", "1111000000002222", "1111222200000000",
                                    "1120112011201120", "0112011201120112", "0211021102110211", "2000200021112111",
                                    "2012201220122012", "1111000022221111", "0022001100110022"};

typedef struct partition_set {
    uint8_t subsets, index_bits, count;
    partition *partitions;
} partition_set;

static const partition_set whole = {1, 0, TESS_COUNT(one_subset), one_subset};
static const partition_set halves = {2, 5, TESS_COUNT(two_subsets), two_subsets};
static const partition_set joined_thirds = {2, 5, TESS_COUNT(two_of_three_subsets), two_of_three_subsets};
static const partition_set thirds = {3, 4, TESS_COUNT(three_subsets), three_subsets};

typedef struct uastc_mode {
    uint8_t code, code_bits, hint_bits;
    uint8_t channels;             // Luminance and alpha, RGB, or RGBA.
    uint8_t endpoint_bits, radix; // Above its bits, a value may have a trit or a quint.
    uint8_t weight_bits, planes;
    const partition_set *split;
} uastc_mode;

static const uastc_mode modes[MODE_COUNT] = {
    {0x01, 4, 15, 3, 6, TRITS, 4, 1, &whole},          // 0
    {0x35, 6, 15, 3, 8, 1, 2, 1, &whole},              // 1
    {0x1D, 5, 15, 3, 4, 1, 3, 1, &halves},             // 2
    {0x03, 5, 15, 3, 2, TRITS, 2, 1, &thirds},         // 3
    {0x13, 5, 15, 3, 3, QUINTS, 2, 1, &halves},        // 4
    {0x0B, 5, 15, 3, 8, 1, 3, 1, &whole},              // 5
    {0x1B, 5, 15, 3, 5, QUINTS, 2, 2, &whole},         // 6
    {0x07, 5, 15, 3, 3, QUINTS, 2, 1, &joined_thirds}, // 7
    {0x17, 5, 0, 4, 8, 1, 0, 0, &whole},               // 8, which is one colour
    {0x0F, 5, 23, 4, 4, 1, 2, 1, &halves},             // 9
    {0x02, 3, 17, 4, 4, TRITS, 4, 1, &whole},          // 10
    {0x00, 2, 17, 4, 4, TRITS, 2, 2, &whole},          // 11
    {0x06, 3, 17, 4, 6, TRITS, 3, 1, &whole},          // 12
    {0x1F, 5, 23, 4, 8, 1, 1, 2, &whole},              // 13
    {0x0D, 5, 23, 4, 8, 1, 2, 1, &whole},              // 14
    {0x05, 7, 23, 2, 8, 1, 4, 1, &whole},              // 15
    {0x15, 6, 23, 2, 8, 1, 2, 1, &halves},             // 16
    {0x25, 6, 23, 2, 8, 1, 2, 2, &whole},              // 17
    {0x09, 4, 15, 3, 5, 1, 5, 1, &whole},              // 18
};

static uint32_t replicate_bits(uint32_t value, uint32_t bits, uint32_t wanted) {
    uint32_t repeated = 0;
    uint32_t length = 0;
    for (; length < wanted; length += bits) {
        repeated = repeated << bits | value;
    }
    return repeated >> (length - wanted);
}

// ASTC's unquantisation of a value with a trit or a quint. Each count of bits occurs with only one of the two.
static uint32_t unquantise_digit(uint32_t value, uint32_t bits) {
    const uint32_t high = (value & ((1u << bits) - 1)) >> 1;
    const uint32_t steps[] = {93, 26, 22, 6, 5};
    const uint32_t spreads[] = {high * 0x116, high << 7 | high << 1 | high >> 1, high << 6 | high,
                                high << 5 | high >> 3, high << 4 | high >> 4};
    const uint32_t mirror = value % 2 == 1 ? 0x1FF : 0;
    return (mirror & 0x80) | (((value >> bits) * steps[bits - 2] + spreads[bits - 2]) ^ mirror) >> 2;
}

void tess_uastc_make_tables(tess_uastc_tables *tables) {
    memset(tables->modes, MODE_COUNT, sizeof tables->modes);
    for (uint32_t number = 0; number < MODE_COUNT; number++) {
        const uastc_mode *mode = &modes[number];
        for (uint32_t code = mode->code; code < sizeof tables->modes; code += 1u << mode->code_bits) {
            tables->modes[code] = (uint8_t)number;
        }
        for (uint32_t value = 0; value < (uint32_t)mode->radix << mode->endpoint_bits; value++) {
            tables->endpoints[number][value] =
                (uint8_t)(mode->radix == 1 ? replicate_bits(value, mode->endpoint_bits, 8)
                                           : unquantise_digit(value, mode->endpoint_bits));
        }
    }
    for (uint32_t bits = 1; bits < TESS_COUNT(tables->weights); bits++) {
        for (uint32_t value = 0; value < 1u << bits; value++) {
            const uint32_t weight = replicate_bits(value, bits, 6);
            tables->weights[bits][value] = (uint8_t)(weight > 32 ? weight + 1 : weight);
        }
    }
}

// The block, with room after it for a load at any place.
typedef struct block_bits {
    uint8_t bytes[TESS_BLOCK_BYTES + 4];
    uint32_t place;
} block_bits;

// Up to 25.
static inline uint32_t take_bits(block_bits *bits, uint32_t count) {
    const uint32_t value = tess_load_u32(bits->bytes + bits->place / 8, false) >> bits->place % 8;
    bits->place += count;
    return value & ((1u << count) - 1);
}

// Five trits share eight bits, and a last group of fewer takes fewer. Three quints share seven.
static inline void take_digits(block_bits *bits, uint32_t radix, uint32_t count, uint8_t *digits) {
    static const uint8_t bits_of_trits[] = {0, 2, 4, 5, 7, 8};
    for (uint32_t i = 0; i < count;) {
        const uint32_t group = tess_min_u32(count - i, radix == TRITS ? 5 : 3);
        uint32_t packed = take_bits(bits, radix == TRITS ? bits_of_trits[group] : 7);
        for (const uint32_t end = i + group; i < end; i++, packed /= radix) {
            digits[i] = (uint8_t)(packed % radix);
        }
    }
}

// A colour as four lanes of 16 bits, so that one multiplication weighs it all. In this order, a shift packs it again.
static const uint8_t lane_shifts[4] = {0, 32, 16, 48};
#define IN_EACH_LANE(value) (0x0001000100010001u * (uint64_t)(value))

// From one endpoint to the other. Lanes borrow from each other in `step`, but never in start + weight * step.
typedef struct colour_line {
    uint64_t start, step[2];
} colour_line;

// `values` alternate between the two endpoints.
static uint64_t endpoint_of(const uint8_t *values, uint32_t channels) {
    const bool is_grey = channels == 2;
    const uint64_t alpha = channels == 3 ? UINT8_MAX : values[2 * (channels - 1)];
    return (uint64_t)values[0] << lane_shifts[0] | (uint64_t)values[is_grey ? 0 : 2] << lane_shifts[1] |
           (uint64_t)values[is_grey ? 0 : 4] << lane_shifts[2] | alpha << lane_shifts[3];
}

// `second_plane` has the lane that follows the second weight, if any does.
static void take_lines(block_bits *bits, const uastc_mode *mode, const uint8_t *unquantised, uint64_t second_plane,
                       colour_line *lines) {
    const uint32_t count = 2u * mode->channels * mode->split->subsets;
    uint8_t values[MOST_ENDPOINT_VALUES] = {0};
    if (mode->radix == TRITS) {
        take_digits(bits, TRITS, count, values);
    } else if (mode->radix == QUINTS) {
        take_digits(bits, QUINTS, count, values);
    }
    for (uint32_t i = 0; i < count; i++) {
        values[i] = unquantised[(uint32_t)values[i] << mode->endpoint_bits | take_bits(bits, mode->endpoint_bits)];
    }
    for (size_t subset = 0; subset < mode->split->subsets; subset++) {
        const uint64_t low = endpoint_of(values + 2 * subset * mode->channels, mode->channels);
        const uint64_t high = endpoint_of(values + 2 * subset * mode->channels + 1, mode->channels);
        lines[subset] = (colour_line){
            64 * low, {(high & ~second_plane) - (low & ~second_plane), (high & second_plane) - (low & second_plane)}};
    }
}

// ASTC mixes endpoints that it has widened to 16 bits, and keeps the top byte: (257 * sum + 32) >> 14.
static inline void store_texel(uint64_t sums, uint8_t *texel) {
    const uint64_t carries = (sums + IN_EACH_LANE(32)) >> 8 & IN_EACH_LANE(0xFF);
    const uint64_t lanes = (sums + carries) >> 6 & IN_EACH_LANE(0xFF);
    const uint32_t packed = (uint32_t)(lanes | lanes >> 24);
    memcpy(texel,
           (const uint8_t[]){(uint8_t)packed, (uint8_t)(packed >> 8), (uint8_t)(packed >> 16), (uint8_t)(packed >> 24)},
           4);
}

// The first texel of each subset is its anchor, whose weights lack their top bit.
static inline void take_texels(block_bits *bits, uint32_t weight_bits, const uint8_t *weights, bool has_second_plane,
                               const char *subsets, const colour_line *lines, tess_texel_block *restrict block) {
    uint32_t unseen = UINT32_MAX;
    for (size_t texel = 0; texel < TESS_BLOCK_TEXELS; texel++) {
        const uint32_t subset = (uint32_t)(subsets[texel] - '0');
        const uint32_t length = weight_bits - (unseen >> subset & 1);
        unseen &= ~(1u << subset);
        uint64_t sums = lines[subset].start + weights[take_bits(bits, length)] * lines[subset].step[0];
        if (has_second_plane) {
            sums += weights[take_bits(bits, length)] * lines[subset].step[1];
        }
        store_texel(sums, block->texels[texel]);
    }
}

static void take_solid_colour(block_bits *bits, tess_texel_block *block) {
    uint8_t colour[4];
    for (size_t channel = 0; channel < 4; channel++) {
        colour[channel] = (uint8_t)take_bits(bits, 8);
    }
    for (size_t texel = 0; texel < TESS_BLOCK_TEXELS; texel++) {
        memcpy(block->texels[texel], colour, 4);
    }
}

bool tess_uastc_decode(const tess_uastc_tables *tables, const uint8_t bytes[TESS_BLOCK_BYTES],
                       tess_texel_block *block) {
    const uint32_t number = tables->modes[bytes[0] % sizeof tables->modes];
    if (number == MODE_COUNT) {
        return false;
    }
    const uastc_mode *mode = &modes[number];
    block_bits bits = {.place = (uint32_t)mode->code_bits + mode->hint_bits};
    memcpy(bits.bytes, bytes, TESS_BLOCK_BYTES);
    if (number == SOLID_MODE) {
        take_solid_colour(&bits, block);
        return true;
    }
    const uint32_t pattern = take_bits(&bits, mode->split->index_bits);
    if (pattern >= mode->split->count) {
        return false;
    }
    uint64_t second_plane = 0;
    if (mode->planes == 2) {
        second_plane = (uint64_t)UINT16_MAX << lane_shifts[mode->channels == 2 ? 3 : take_bits(&bits, 2)];
    }
    colour_line lines[3] = {0};
    take_lines(&bits, mode, tables->endpoints[number], second_plane, lines);
    take_texels(&bits, mode->weight_bits, tables->weights[mode->weight_bits], mode->planes == 2,
                mode->split->partitions[pattern], lines, block);
    return true;
}
