// Tries one line, a line and a lone channel, and two lines, and keeps the block of least squared error. The lone
// channel and the partition are chosen from the texels' moments, without fitting. The modes of three subsets gain too
// little for the time that they take.
#include "texture/bc7_encode.h"

#include "base/maths.h"
#include "texture/bc7_line.h"

#include <string.h>

#define TEXELS TESS_BLOCK_TEXELS
#define PARTITIONS TESS_BC7_PARTITIONS
#define ALL_TEXELS 0xffffu

// The search ends at this sum of squared errors, which is about what rounding to eight bits causes.
#define GOOD_ENOUGH 8.0f

// How much of the spread along a line is expected to remain as error, because there are few indices.
#define INDEX_ERROR_SHARE 0.03f

enum {
    MODE_TWO_LINES_FINE_INDICES = 1,
    MODE_TWO_LINES_FINE_ENDS = 3,
    MODE_LONE_CHANNEL_FINE_INDICES = 4,
    MODE_LONE_CHANNEL_FINE_ENDS = 5,
    MODE_ONE_LINE = 6,
    MODE_TWO_LINES_WITH_ALPHA = 7
};

typedef struct search {
    tess_block_texels texels;
    tess_bc7_block best;
    float error;
} search;

static void keep_if_better(search *state, const tess_bc7_block *block, float error) {
    if (error < state->error) {
        state->best = *block;
        state->error = error;
    }
}

static void try_subsets(search *state, uint32_t mode_number, uint32_t partition) {
    const tess_bc7_mode *mode = &tess_bc7_modes[mode_number];
    tess_bc7_block block = {.mode = mode_number, .partition = partition};
    float error = 0.0f;
    for (uint32_t subset = 0; subset < mode->subsets && error < state->error; subset++) {
        const tess_line_desc line = {
            .texels = tess_bc7_subset_texels(mode->subsets, partition, subset),
            .end_channel = mode->alpha_bits > 0 ? 4 : 3,
            .end_bits = mode->colour_bits,
            .index_bits = mode->index_bits[0],
            .sharing = mode->sharing,
        };
        error += tess_fit_line(&state->texels, &line, block.ends[subset], block.indices[0]);
    }
    keep_if_better(state, &block, error);
}

static void try_lone_channel(search *state, uint32_t mode_number, uint32_t channel, uint32_t selection) {
    const tess_bc7_mode *mode = &tess_bc7_modes[mode_number];
    tess_bc7_block block = {.mode = mode_number, .rotation = (channel + 1) % 4, .selection = selection};
    tess_block_texels rotated = state->texels;
    memcpy(rotated.channels[3], state->texels.channels[channel], sizeof rotated.channels[3]);
    memcpy(rotated.channels[channel], state->texels.channels[3], sizeof rotated.channels[3]);
    rotated.alpha_channel = channel;
    const tess_line_desc three = {.texels = ALL_TEXELS,
                                  .end_channel = 3,
                                  .end_bits = mode->colour_bits,
                                  .index_bits = mode->index_bits[selection]};
    float error = tess_fit_line(&rotated, &three, block.ends[0], block.indices[selection]);
    if (error < state->error) {
        const tess_line_desc lone = {.texels = ALL_TEXELS,
                                     .first_channel = 3,
                                     .end_channel = 4,
                                     .end_bits = mode->alpha_bits,
                                     .index_bits = mode->index_bits[1 - selection]};
        error += tess_fit_line(&rotated, &lone, block.ends[0], block.indices[1 - selection]);
    }
    keep_if_better(state, &block, error);
}

// Sums over some texels: of each channel, of the products of two channels, and their count. All are whole numbers that
// floats hold exactly.
enum {
    FIRST_SQUARE = 4,
    FIRST_PRODUCT = 8,
    COUNT = 14,
    MOMENTS = 16
};

static const uint8_t factors[6][2] = {{0, 1}, {0, 2}, {0, 3}, {1, 2}, {1, 3}, {2, 3}};

// For each row of the block, the moments of each choice among its four texels.
typedef struct row_moments {
    float sums[TESS_BLOCK_SIZE][16][MOMENTS];
} row_moments;

static void find_texel_moments(const tess_block_texels *texels, size_t texel, float moments[MOMENTS]) {
    for (size_t channel = 0; channel < 4; channel++) {
        moments[channel] = texels->channels[channel][texel];
        moments[FIRST_SQUARE + channel] = moments[channel] * moments[channel];
    }
    for (size_t pair = 0; pair < 6; pair++) {
        moments[FIRST_PRODUCT + pair] = moments[factors[pair][0]] * moments[factors[pair][1]];
    }
    moments[COUNT] = 1.0f;
    moments[COUNT + 1] = 0.0f;
}

static void find_row_moments(const tess_block_texels *texels, row_moments *rows) {
    for (size_t row = 0; row < TESS_BLOCK_SIZE; row++) {
        memset(rows->sums[row][0], 0, sizeof rows->sums[row][0]);
        for (size_t column = 0; column < TESS_BLOCK_SIZE; column++) {
            float own[MOMENTS];
            find_texel_moments(texels, row * TESS_BLOCK_SIZE + column, own);
            const size_t bit = (size_t)1 << column;
            for (size_t others = 0; others < bit; others++) {
                for (size_t moment = 0; moment < MOMENTS; moment++) {
                    rows->sums[row][bit + others][moment] = rows->sums[row][others][moment] + own[moment];
                }
            }
        }
    }
}

static inline void sum_moments(const row_moments *rows, uint32_t texels, float *restrict moments) {
    for (size_t moment = 0; moment < MOMENTS; moment++) {
        moments[moment] = rows->sums[0][texels & 15][moment] + rows->sums[1][texels >> 4 & 15][moment] +
                          rows->sums[2][texels >> 8 & 15][moment] + rows->sums[3][texels >> 12][moment];
    }
}

// The spread off the principal axis is the sum of the scatter matrix's lesser eigenvalues. While that is small, it is
// close to the sum of the eigenvalues' products in pairs over their sum, and both of those follow from the entries.
static inline float expected_error(const float moments[MOMENTS]) {
    const float per_texel = 1.0f / moments[COUNT];
    float trace = 0.0f;
    float squares = 0.0f;
    for (size_t channel = 0; channel < 4; channel++) {
        const float entry = moments[FIRST_SQUARE + channel] - moments[channel] * moments[channel] * per_texel;
        trace += entry;
        squares += entry * entry;
    }
    for (size_t pair = 0; pair < 6; pair++) {
        const float entry =
            moments[FIRST_PRODUCT + pair] - moments[factors[pair][0]] * moments[factors[pair][1]] * per_texel;
        squares += 2.0f * entry * entry;
    }
    return (trace * trace - squares) / (2.0f * trace + 1.0f) + trace * INDEX_ERROR_SHARE;
}

static uint32_t choose_partition(const row_moments *rows) {
    float subsets[2 * PARTITIONS][MOMENTS];
    for (uint32_t partition = 0; partition < PARTITIONS; partition++) {
        const uint32_t texels = tess_bc7_subset_texels(2, partition, 1);
        sum_moments(rows, texels, subsets[partition]);
        sum_moments(rows, texels ^ ALL_TEXELS, subsets[PARTITIONS + partition]);
    }
    float errors[2 * PARTITIONS];
    for (size_t subset = 0; subset < (size_t)2 * PARTITIONS; subset++) {
        errors[subset] = expected_error(subsets[subset]);
    }
    uint32_t best = 0;
    float least = FLT_MAX;
    for (uint32_t partition = 0; partition < PARTITIONS; partition++) {
        const float error = errors[partition] + errors[PARTITIONS + partition];
        best = error < least ? partition : best;
        least = error < least ? error : least;
    }
    return best;
}

typedef struct lone_choice {
    uint32_t channel;
    bool varies_most; // More than the other three together.
    float error;
} lone_choice;

static lone_choice assess_lone_channel(const row_moments *rows, uint32_t channel) {
    float moments[MOMENTS];
    sum_moments(rows, ALL_TEXELS, moments);
    float spreads[4];
    for (size_t each = 0; each < 4; each++) {
        spreads[each] = moments[FIRST_SQUARE + each] - moments[each] * moments[each] / TEXELS;
    }
    moments[channel] = 0.0f;
    moments[FIRST_SQUARE + channel] = 0.0f;
    for (size_t pair = 0; pair < 6; pair++) {
        if (factors[pair][0] == channel || factors[pair][1] == channel) {
            moments[FIRST_PRODUCT + pair] = 0.0f;
        }
    }
    return (lone_choice){
        .channel = channel,
        .varies_most = 2.0f * spreads[channel] > spreads[0] + spreads[1] + spreads[2] + spreads[3],
        .error = expected_error(moments) + spreads[channel] * INDEX_ERROR_SHARE,
    };
}

static lone_choice choose_lone_colour(const row_moments *rows) {
    lone_choice best = assess_lone_channel(rows, 0);
    for (uint32_t channel = 1; channel < 3; channel++) {
        const lone_choice choice = assess_lone_channel(rows, channel);
        best = choice.error < best.error ? choice : best;
    }
    return best;
}

static void try_lone_modes(search *state, lone_choice choice) {
    try_lone_channel(state, MODE_LONE_CHANNEL_FINE_ENDS, choice.channel, 0);
    if (state->error > GOOD_ENOUGH) {
        try_lone_channel(state, MODE_LONE_CHANNEL_FINE_INDICES, choice.channel, choice.varies_most ? 0 : 1);
    }
}

static void try_other_modes(search *state, bool is_opaque) {
    row_moments rows;
    find_row_moments(&state->texels, &rows);
    if (!is_opaque) {
        try_lone_modes(state, assess_lone_channel(&rows, 3));
    }
    if (state->error > GOOD_ENOUGH) {
        try_lone_modes(state, choose_lone_colour(&rows));
    }
    if (state->error <= GOOD_ENOUGH) {
        return;
    }
    const uint32_t partition = choose_partition(&rows);
    if (is_opaque) {
        try_subsets(state, MODE_TWO_LINES_FINE_INDICES, partition);
        try_subsets(state, MODE_TWO_LINES_FINE_ENDS, partition);
    } else {
        try_subsets(state, MODE_TWO_LINES_WITH_ALPHA, partition);
    }
}

// Seven-bit ends miss half of all values, but each of those lies a third of the way between two that are near it.
static tess_bc7_block encode_one_colour(const uint8_t colour[4]) {
    tess_bc7_block block = {.mode = MODE_LONE_CHANNEL_FINE_ENDS, .ends = {{{[3] = colour[3]}, {[3] = colour[3]}}}};
    const tess_bc7_mode *mode = &tess_bc7_modes[block.mode];
    const uint32_t weight = tess_bc7_weights(mode->index_bits[0])[1];
    memset(block.indices[0], 1, TEXELS);
    for (size_t channel = 0; channel < 3; channel++) {
        const uint32_t near = colour[channel] / 2u;
        const uint32_t start = tess_bc7_widen(near, mode->colour_bits);
        uint32_t far = near;
        while (tess_bc7_mix(start, tess_bc7_widen(far, mode->colour_bits), weight) != colour[channel]) {
            far = start < colour[channel] ? far + 1 : far - 1;
        }
        block.ends[0][0][channel] = (uint8_t)near;
        block.ends[0][1][channel] = (uint8_t)far;
    }
    return block;
}

void tess_bc7_encode(const uint8_t texels[TESS_BLOCK_TEXELS * 4], uint8_t bytes[TESS_BLOCK_BYTES]) {
    if (memcmp(texels, texels + 4, (size_t)(TEXELS - 1) * 4) == 0) {
        tess_bc7_pack(encode_one_colour(texels), bytes);
        return;
    }
    search state = {.texels.alpha_channel = 3, .error = FLT_MAX};
    bool is_opaque = true;
    for (size_t texel = 0; texel < TEXELS; texel++) {
        for (size_t channel = 0; channel < 4; channel++) {
            state.texels.channels[channel][texel] = texels[4 * texel + channel];
        }
        is_opaque &= texels[4 * texel + 3] == 255;
    }
    try_subsets(&state, MODE_ONE_LINE, 0);
    if (state.error > GOOD_ENOUGH) {
        try_other_modes(&state, is_opaque);
    }
    tess_bc7_pack(state.best, bytes);
}
