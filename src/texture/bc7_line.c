// The line starts along the texels' principal axis. Then indices and ends are fitted to each other in turn.
//
// Loops run over all sixteen texels, with a weight of zero for those of other subsets, so that compilers vectorise
// them.
#include "texture/bc7_line.h"

#include "base/maths.h"

#include <string.h>

#define TEXELS TESS_BLOCK_TEXELS
#define MOST_ROUNDS 3

// More than the greatest error that a block can otherwise have.
#define LOST_ALPHA_ERROR 1e7f

typedef struct fitting {
    const tess_block_texels *block;
    const tess_line_desc *desc;
    float members[TEXELS]; // 1 or 0.
    float count;
    float means[4];
    float offsets[4][TEXELS]; // From the mean, and zero for other subsets.
    bool has_alpha;
    float least_alpha, greatest_alpha;
} fitting;

typedef struct line {
    uint8_t codes[2][4];
    float ends[2][4]; // What the codes stand for.
    int32_t indices[TEXELS];
    float shares[TEXELS]; // Of the second end in each texel.
    float error;
} line;

// In a fixed order, which four lanes can follow.
static inline float dot(const float *first, const float *second) {
    float lanes[4];
    for (size_t lane = 0; lane < 4; lane++) {
        lanes[lane] = (first[lane] * second[lane] + first[lane + 4] * second[lane + 4]) +
                      (first[lane + 8] * second[lane + 8] + first[lane + 12] * second[lane + 12]);
    }
    return (lanes[0] + lanes[2]) + (lanes[1] + lanes[3]);
}

static void find_range(const fitting *fit, const float *values, float *least, float *greatest) {
    float low = FLT_MAX;
    float high = -FLT_MAX;
    for (size_t texel = 0; texel < TEXELS; texel++) {
        const float away = (1.0f - fit->members[texel]) * 1e30f;
        low = values[texel] + away < low ? values[texel] + away : low;
        high = values[texel] - away > high ? values[texel] - away : high;
    }
    *least = low;
    *greatest = high;
}

static void start_fitting(const tess_block_texels *block, const tess_line_desc *desc, fitting *fit) {
    fit->block = block;
    fit->desc = desc;
    for (uint32_t texel = 0; texel < TEXELS; texel++) {
        fit->members[texel] = (float)(desc->texels >> texel & 1u);
    }
    fit->count = dot(fit->members, fit->members);
    for (uint32_t channel = desc->first_channel; channel < desc->end_channel; channel++) {
        const float mean = dot(block->channels[channel], fit->members) / fit->count;
        fit->means[channel] = mean;
        for (size_t texel = 0; texel < TEXELS; texel++) {
            fit->offsets[channel][texel] = (block->channels[channel][texel] - mean) * fit->members[texel];
        }
    }
    fit->has_alpha = block->alpha_channel >= desc->first_channel && block->alpha_channel < desc->end_channel;
    if (fit->has_alpha) {
        find_range(fit, block->channels[block->alpha_channel], &fit->least_alpha, &fit->greatest_alpha);
    }
}

// By power iteration from the channel that varies most. It is zero if none varies.
static void find_axis(const fitting *fit, float axis[4]) {
    float covariance[4][4] = {0};
    uint32_t widest = fit->desc->first_channel;
    for (uint32_t row = fit->desc->first_channel; row < fit->desc->end_channel; row++) {
        for (uint32_t column = fit->desc->first_channel; column <= row; column++) {
            covariance[row][column] = dot(fit->offsets[row], fit->offsets[column]);
            covariance[column][row] = covariance[row][column];
        }
        widest = covariance[row][row] > covariance[widest][widest] ? row : widest;
    }
    const float scale = 1.0f / (covariance[widest][widest] + 1e-3f);
    float vector[4] = {0};
    vector[widest] = 1.0f;
    for (int step = 0; step < 3; step++) {
        float next[4];
        for (size_t row = 0; row < 4; row++) {
            next[row] = (covariance[0][row] * vector[0] + covariance[1][row] * vector[1] +
                         covariance[2][row] * vector[2] + covariance[3][row] * vector[3]) *
                        scale;
        }
        memcpy(vector, next, sizeof vector);
    }
    const float squared = vector[0] * vector[0] + vector[1] * vector[1] + vector[2] * vector[2] + vector[3] * vector[3];
    const float normaliser = 1.0f / sqrtf(squared + 1e-20f);
    for (size_t channel = 0; channel < 4; channel++) {
        axis[channel] = vector[channel] * normaliser;
    }
}

static void guess_ends(const fitting *fit, float ends[2][4]) {
    float axis[4];
    find_axis(fit, axis);
    float along[TEXELS] = {0};
    for (uint32_t channel = fit->desc->first_channel; channel < fit->desc->end_channel; channel++) {
        for (size_t texel = 0; texel < TEXELS; texel++) {
            along[texel] += fit->offsets[channel][texel] * axis[channel];
        }
    }
    float least;
    float greatest;
    find_range(fit, along, &least, &greatest);
    for (uint32_t channel = fit->desc->first_channel; channel < fit->desc->end_channel; channel++) {
        ends[0][channel] = fit->means[channel] + axis[channel] * least;
        ends[1][channel] = fit->means[channel] + axis[channel] * greatest;
    }
}

// The least-squares ends for a line's indices. False if those are all the same.
static bool solve_ends(const fitting *fit, const line *fitted, float ends[2][4]) {
    const float mean_share = dot(fitted->shares, fit->members) / fit->count;
    float offsets[TEXELS];
    for (size_t texel = 0; texel < TEXELS; texel++) {
        offsets[texel] = (fitted->shares[texel] - mean_share) * fit->members[texel];
    }
    const float spread = dot(offsets, offsets);
    if (spread < 1e-4f) {
        return false;
    }
    for (uint32_t channel = fit->desc->first_channel; channel < fit->desc->end_channel; channel++) {
        const float slope = dot(offsets, fit->offsets[channel]) / spread;
        ends[0][channel] = fit->means[channel] - slope * mean_share;
        ends[1][channel] = ends[0][channel] + slope;
    }
    return true;
}

static inline bool is_extreme(float alpha) {
    return (alpha == 0.0f) | (alpha == 255.0f);
}

static void pin_alpha(const fitting *fit, float ends[2][4]) {
    const uint32_t alpha = fit->block->alpha_channel;
    const size_t upper = ends[1][alpha] >= ends[0][alpha] ? 1 : 0;
    if (is_extreme(fit->least_alpha)) {
        ends[1 - upper][alpha] = fit->least_alpha;
    }
    if (is_extreme(fit->greatest_alpha)) {
        ends[upper][alpha] = fit->greatest_alpha;
    }
}

// The nearest codes that are `lowest` plus a multiple of `step`, and their squared error.
static float round_end(const fitting *fit, const float end[4], int32_t step, int32_t lowest, uint8_t codes[4]) {
    const uint32_t bits = fit->desc->end_bits;
    const int32_t greatest_code = (1 << bits) - 1;
    const float scale = (float)greatest_code / 255.0f;
    const float per_step = step == 2 ? 0.5f : 1.0f;
    const float most_steps = (float)(greatest_code + 1 - step) * per_step;
    float error = 0.0f;
    for (uint32_t channel = fit->desc->first_channel; channel < fit->desc->end_channel; channel++) {
        const float steps = tess_within((end[channel] * scale - (float)lowest) * per_step, 0.0f, most_steps);
        codes[channel] = (uint8_t)((int32_t)(steps + 0.5f) * step + lowest);
        const float miss = (float)tess_bc7_widen(codes[channel], bits) - end[channel];
        const bool is_pinned = channel == fit->block->alpha_channel && is_extreme(end[channel]);
        error += miss * miss * (is_pinned ? LOST_ALPHA_ERROR : 1.0f);
    }
    return error;
}

static void round_ends(const fitting *fit, float ends[2][4], line *fitted) {
    if (fit->desc->sharing == TESS_BC7_SHARES_NOTHING) {
        round_end(fit, ends[0], 1, 0, fitted->codes[0]);
        round_end(fit, ends[1], 1, 0, fitted->codes[1]);
        return;
    }
    uint8_t codes[2][2][4] = {0};
    float odd_costs[2];
    for (size_t end = 0; end < 2; end++) {
        odd_costs[end] =
            round_end(fit, ends[end], 2, 1, codes[end][1]) - round_end(fit, ends[end], 2, 0, codes[end][0]);
    }
    for (size_t end = 0; end < 2; end++) {
        const float cost = fit->desc->sharing == TESS_BC7_SHARES_IN_END ? odd_costs[end] : odd_costs[0] + odd_costs[1];
        memcpy(fitted->codes[end], codes[end][cost < 0.0f ? 1 : 0], 4);
    }
}

// Each texel takes the index nearest to where it projects on the line.
static void choose_indices(const fitting *fit, line *fitted) {
    float along[TEXELS] = {0};
    float squared_length = 1e-6f;
    for (uint32_t channel = fit->desc->first_channel; channel < fit->desc->end_channel; channel++) {
        const float start = (float)tess_bc7_widen(fitted->codes[0][channel], fit->desc->end_bits);
        const float end = (float)tess_bc7_widen(fitted->codes[1][channel], fit->desc->end_bits);
        fitted->ends[0][channel] = start;
        fitted->ends[1][channel] = end;
        squared_length += (end - start) * (end - start);
        for (size_t texel = 0; texel < TEXELS; texel++) {
            along[texel] += (fit->block->channels[channel][texel] - start) * (end - start);
        }
    }
    const int32_t last = (1 << fit->desc->index_bits) - 1;
    const float scale = (float)last / squared_length;
    const float weight_step = 64.0f / (float)last;
    for (size_t texel = 0; texel < TEXELS; texel++) {
        const int32_t nearest = (int32_t)(along[texel] * scale + 0.5f);
        const int32_t raised = nearest > 0 ? nearest : 0;
        fitted->indices[texel] = raised < last ? raised : last;
        // The format's weights are even steps, rounded.
        fitted->shares[texel] = (float)(int32_t)((float)fitted->indices[texel] * weight_step + 0.5f) / 64.0f;
    }
}

// It decodes exactly as the format does, since floats hold every value on the way.
static float measure(const fitting *fit, const line *fitted) {
    float errors[TEXELS] = {0};
    for (uint32_t channel = fit->desc->first_channel; channel < fit->desc->end_channel; channel++) {
        const float *values = fit->block->channels[channel];
        const float start = fitted->ends[0][channel] + 0.5f;
        const float run = fitted->ends[1][channel] - fitted->ends[0][channel];
        const float extra = channel == fit->block->alpha_channel ? LOST_ALPHA_ERROR : 0.0f;
        for (size_t texel = 0; texel < TEXELS; texel++) {
            const float miss = (float)(int32_t)(start + run * fitted->shares[texel]) - values[texel];
            errors[texel] += miss * miss * (1.0f + (float)is_extreme(values[texel]) * extra);
        }
    }
    return dot(errors, fit->members);
}

float tess_fit_line(const tess_block_texels *block, const tess_line_desc *desc, uint8_t ends[2][4],
                    uint8_t indices[TESS_BLOCK_TEXELS]) {
    fitting fit;
    start_fitting(block, desc, &fit);
    float wanted[2][4] = {0};
    guess_ends(&fit, wanted);
    line best = {.error = FLT_MAX};
    line tried = best;
    for (int round = 0; round < MOST_ROUNDS; round++) {
        if (round > 0 && (best.error == 0.0f || !solve_ends(&fit, &best, wanted))) {
            break;
        }
        if (fit.has_alpha) {
            pin_alpha(&fit, wanted);
        }
        round_ends(&fit, wanted, &tried);
        if (round > 0 && memcmp(tried.codes, best.codes, sizeof best.codes) == 0) {
            break;
        }
        choose_indices(&fit, &tried);
        tried.error = measure(&fit, &tried);
        if (tried.error >= best.error) {
            break;
        }
        best = tried;
    }
    for (uint32_t channel = desc->first_channel; channel < desc->end_channel; channel++) {
        ends[0][channel] = best.codes[0][channel];
        ends[1][channel] = best.codes[1][channel];
    }
    for (uint32_t texel = 0; texel < TEXELS; texel++) {
        indices[texel] = (desc->texels >> texel & 1u) != 0 ? (uint8_t)best.indices[texel] : indices[texel];
    }
    return best.error;
}
