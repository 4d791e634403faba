#include "lod/simplify/pairing.h"

#include "base/error.h"

#include <stdlib.h>

#define NEIGHBOURS 6u

// A part is a speck beside one whose area has this many more binary digits.
#define SPECK_OCTAVES 4

// Merging doubles the period of a pattern of parts and gaps. With this weight it stays within about two pixels.
#define PERIOD_WEIGHT 0.8f

#define MOST_STRIPE_WEIGHT 1.7f
#define OVERHANG_WEIGHT 0.75f

// What looks different from its heir may go once it covers only this share of a pixel. Where there are many, they add
// up to a tint.
#define FAINT_SHARE 1.0f
#define FAINT_SHARE_OF_MANY 0.06f
#define LEAST_TINT 0.02f

// Two colours blend where a pixel would have blended them. Stripes show more than dots, and cost less to keep.
#define BLEND_WEIGHT 2.0f
#define STRIPE_BLEND_WEIGHT 4.0f
#define STRIPE_LENGTH 8.0f

// The shares of a gap that can be seen through, between which two parts come to count as separate.
#define TOUCHING 0.2f
#define APART 0.35f

// Two parts that merge across a third leave holes where they were, and hide it.
#define LEAPING_WEIGHT 2.5f
#define PARALLEL_COSINE 0.9f

#define OPPOSED_COSINE (-0.7f)
#define PROBES 5u

typedef struct matcher {
    tess_bvh *fine;
    const tess_parts *parts;
    tess_pairings *pairings;
    bool is_aggregate;
    float most_for_looks;
    int *octaves;
} matcher;

// From 0 to 1. The square root stands for sRGB's curve.
static float colour_difference(tess_vec4 a, tess_vec4 b) {
    return fmaxf(fmaxf(fabsf(sqrtf(a.x) - sqrtf(b.x)), fabsf(sqrtf(a.y) - sqrtf(b.y))),
                 fmaxf(fabsf(sqrtf(a.z) - sqrtf(b.z)), fabsf(a.w - b.w)));
}

static float look_difference(const tess_part *first, const tess_part *second) {
    return first->slot != second->slot ? 1.0f : colour_difference(first->colour, second->colour);
}

// For two looks as different as can be.
static float blending_error(const tess_part *leaver, const tess_part *heir) {
    const float *half = leaver->box.half_sizes;
    const float width = fminf(2.0f * fminf(half[0], half[1]), 4.0f * leaver->thickness);
    const float apart = fmaxf(width, tess_vec3_distance(leaver->box.centre, heir->box.centre));
    return (fmaxf(half[0], half[1]) > STRIPE_LENGTH * apart ? STRIPE_BLEND_WEIGHT : BLEND_WEIGHT) * apart;
}

// The error of showing the heir's look in place of the leaver's. Only the colours of two peers can blend; and a layer
// may differ from what it lies on by its texture alone.
static float error_of_look(const tess_part *leaver, const tess_part *heir, bool is_speck, bool is_one_of_many) {
    const float shown = (leaver->is_sheet ? 1.0f : 0.25f) * leaver->area;
    const float fading = sqrtf(shown / (is_one_of_many ? FAINT_SHARE_OF_MANY : FAINT_SHARE));
    if (leaver->slot != heir->slot || (leaver->is_layer && (is_speck || (leaver->is_sheet && !heir->is_layer)))) {
        return fading;
    }
    return look_difference(leaver, heir) * (is_speck ? fading : fminf(fading, blending_error(leaver, heir)));
}

// No look can be told from another in a patch of two pixels.
static float most_for_looks(const tess_patch *patch) {
    return 0.5f * tess_longest_side(tess_patch_box(patch));
}

static tess_vec3 probe_point(const tess_patch *patch, const tess_part *part, uint32_t probe) {
    return tess_patch_corner(patch, (size_t)part->triangles[probe * part->triangle_count / PROBES] * 3 + probe % 3);
}

static float furthest_from(const tess_patch *patch, const tess_part *from, const tess_part *to) {
    float furthest = 0.0f;
    for (uint32_t probe = 0; probe < PROBES; probe++) {
        const tess_vec3 point = probe_point(patch, from, probe);
        float nearest = FLT_MAX;
        for (uint32_t index = 0; index < to->triangle_count && nearest > furthest; index++) {
            nearest = tess_lesser(nearest, tess_square_distance(patch, to->triangles[index], point, nearest));
        }
        furthest = tess_greater(furthest, nearest);
    }
    return sqrtf(furthest);
}

float tess_open_gap(const tess_frame_box *box, float gap) {
    const float depth = 2.0f * fminf(box->half_sizes[0], fminf(box->half_sizes[1], box->half_sizes[2]));
    return gap * gap / fmaxf(gap + depth, FLT_MIN);
}

float tess_apartness(const tess_frame_box *box, float gap) {
    return tess_smoothstep(TOUCHING, APART, tess_open_gap(box, gap) / fmaxf(gap, 1.0f));
}

// Long parts make stripes, which show more than dots and cost less to keep.
static float period_weight(const tess_part *part, float distance) {
    const float length = 2.0f * fmaxf(part->box.half_sizes[0], fmaxf(part->box.half_sizes[1], part->box.half_sizes[2]));
    return PERIOD_WEIGHT *
           tess_mix(1.0f, MOST_STRIPE_WEIGHT, tess_smoothstep(0.5f, 3.0f, length / fmaxf(distance, 1.0f)));
}

// Boxes that lie end to end or side by side make a box, and lose only the gap between them.
static float error_of_boxes(const tess_patch *patch, const tess_part *leaver, const tess_part *heir) {
    const tess_box extent = tess_extent_in(&heir->box, patch, leaver->triangles, leaver->triangle_count);
    float low[3];
    float high[3];
    tess_vec3_store(low, extent.min);
    tess_vec3_store(high, extent.max);
    const float *half = heir->box.half_sizes;
    float least = FLT_MAX;
    for (size_t along = 0; along < 3; along++) {
        const float gap = fmaxf(fmaxf(low[along] - half[along], -half[along] - high[along]), 0.0f);
        const float distance = 0.5f * fabsf(low[along] + high[along]);
        // A pattern shows by the contrast of its gaps, and most where they are open from every side.
        const float contrast = sqrtf(tess_open_gap(&heir->box, gap) / fmaxf(distance, 1.0f));
        float error = period_weight(heir, distance) * distance *
                      tess_mix(contrast, sqrtf(contrast), tess_apartness(&heir->box, gap));
        for (size_t turn = 1; turn < 3; turn++) {
            const size_t axis = (along + turn) % 3;
            error =
                fmaxf(error, OVERHANG_WEIGHT * fmaxf(fabsf(low[axis] + half[axis]), fabsf(high[axis] - half[axis])));
        }
        least = fminf(least, error);
    }
    return least;
}

static float error_of_shape(const tess_patch *patch, const tess_part *leaver, const tess_part *heir) {
    if (!leaver->fills_box || !heir->fills_box) {
        const float distance = furthest_from(patch, leaver, heir);
        return period_weight(heir, distance) * distance;
    }
    const bool is_opposed =
        leaver->is_sheet && heir->is_sheet &&
        tess_vec3_dot(tess_vec3_normalise(leaver->facing), tess_vec3_normalise(heir->facing)) < OPPOSED_COSINE;
    return fmaxf(error_of_boxes(patch, leaver, heir), is_opposed ? sqrtf(leaver->area) : 0.0f);
}

static bool may_leave(const tess_part *part) {
    return part->triangle_count > 0 && !part->is_locked;
}

// Neither the first nor the larger of two equals always stays, which would turn or move a whole crown one way.
static bool outlives(const tess_parts *parts, uint32_t own, uint32_t other) {
    const float own_area = parts->items[own].area;
    const float other_area = parts->items[other].area;
    if (parts->items[own].is_sheet ? fmaxf(own_area, other_area) > 2.0f * fminf(own_area, other_area)
                                   : own_area != other_area) {
        return own_area > other_area;
    }
    return own * 0x9e3779b9u > other * 0x9e3779b9u;
}

static void add_pairing(const matcher *work, uint32_t leaver, uint32_t heir, float error, bool is_speck) {
    const tess_part *items = work->parts->items;
    error = fmaxf(
        error, fminf(error_of_look(&items[leaver], &items[heir], is_speck, work->is_aggregate), work->most_for_looks));
    work->pairings->items[work->pairings->count++] = (tess_pairing){error, leaver, heir, is_speck};
}

static tess_vec3 longest_axis(const tess_frame_box *box) {
    const size_t longer = box->half_sizes[0] > box->half_sizes[1] ? 0 : 1;
    return box->axes[box->half_sizes[2] > box->half_sizes[longer] ? 2 : longer];
}

static bool are_parallel(const tess_part *first, const tess_part *second) {
    return fabsf(tess_vec3_dot(longest_axis(&first->box), longest_axis(&second->box))) > PARALLEL_COSINE;
}

// Zero unless they are in a row with a third between them.
static float error_of_leaping(const matcher *work, uint32_t leaver, uint32_t heir, float error) {
    const tess_part *items = work->parts->items;
    if (!items[leaver].fills_box || !are_parallel(&items[leaver], &items[heir])) {
        return 0.0f;
    }
    work->fine->last_hit = items[leaver].triangles[0];
    tess_bvh_distance(work->fine, tess_vec3_mix(items[leaver].box.centre, items[heir].box.centre, 0.5f), 0.0f);
    const uint32_t third = work->parts->of_vertex[work->fine->patch->indices[(size_t)work->fine->last_hit * 3]];
    if (third == leaver || third == heir || work->octaves[third] >= work->octaves[heir] + SPECK_OCTAVES ||
        !are_parallel(&items[third], &items[heir])) {
        return 0.0f;
    }
    return fmaxf(LEAPING_WEIGHT * error,
                 look_difference(&items[third], &items[heir]) * blending_error(&items[leaver], &items[heir]));
}

static void pair_with_peers(const matcher *work, uint32_t own) {
    const tess_part *items = work->parts->items;
    uint32_t nearest[NEIGHBOURS + 1];
    float squares[NEIGHBOURS + 1];
    uint32_t count = 0;
    for (uint32_t other = 0; other < work->parts->count; other++) {
        const tess_vec3 offset = tess_vec3_subtract(items[other].box.centre, items[own].box.centre);
        // A part of the same material is worth going further for.
        const float square = tess_vec3_dot(offset, offset) * (items[other].slot == items[own].slot ? 1.0f : 16.0f);
        if ((count == NEIGHBOURS && square >= squares[count - 1]) || other == own || !may_leave(&items[other]) ||
            abs(work->octaves[other] - work->octaves[own]) >= SPECK_OCTAVES) {
            continue;
        }
        uint32_t place = count;
        for (; place > 0 && squares[place - 1] > square; place--) {
            squares[place] = squares[place - 1];
            nearest[place] = nearest[place - 1];
        }
        squares[place] = square;
        nearest[place] = other;
        count = tess_min_u32(count + 1, NEIGHBOURS);
    }
    for (uint32_t index = 0; index < count; index++) {
        const uint32_t heir = outlives(work->parts, own, nearest[index]) ? own : nearest[index];
        const uint32_t leaver = own + nearest[index] - heir;
        const float error = error_of_shape(work->fine->patch, &items[leaver], &items[heir]);
        add_pairing(work, leaver, heir, fmaxf(error, error_of_leaping(work, leaver, heir, error)), false);
    }
}

static void pair_with_host(const matcher *work, uint32_t own, const uint64_t *kinds, uint64_t wanted) {
    const tess_patch *patch = work->fine->patch;
    const tess_part *speck = &work->parts->items[own];
    float furthest = 0.0f;
    for (uint32_t probe = 0; probe < PROBES; probe++) {
        const tess_vec3 point = probe_point(patch, speck, probe);
        tess_bvh_find_kin(work->fine, point, kinds, wanted);
        furthest = fmaxf(furthest, tess_square_distance(patch, work->fine->last_hit, point, FLT_MAX));
    }
    add_pairing(work, own, work->parts->of_vertex[patch->indices[(size_t)work->fine->last_hit * 3]], sqrtf(furthest),
                true);
}

static int compare_pairings(const void *left, const void *right) {
    const tess_pairing *a = left;
    const tess_pairing *b = right;
    if (a->error != b->error) {
        return a->error < b->error ? -1 : 1;
    }
    return a->leaver != b->leaver ? (a->leaver > b->leaver) - (a->leaver < b->leaver)
                                  : (a->heir > b->heir) - (a->heir < b->heir);
}

tess_status tess_list_pairings(tess_arena *scratch, tess_bvh *fine, const tess_parts *parts, bool is_aggregate,
                               tess_pairings *pairings) {
    *pairings = (tess_pairings){0};
    if (parts->count < 2) {
        return TESS_OK;
    }
    matcher work = {.fine = fine, .parts = parts, .pairings = pairings, .is_aggregate = is_aggregate};
    work.most_for_looks = most_for_looks(fine->patch);
    uint64_t *kinds; // For each triangle, a bit for the size of its part.
    TESS_TRY(TESS_NEW(scratch, pairings->items, (size_t)parts->count * (NEIGHBOURS + 1)));
    TESS_TRY(TESS_NEW(scratch, work.octaves, parts->count));
    TESS_TRY(TESS_NEW(scratch, kinds, fine->patch->triangle_count));
    uint64_t present = 0;
    for (uint32_t index = 0; index < parts->count; index++) {
        const tess_part *part = &parts->items[index];
        work.octaves[index] = ilogbf(tess_clamp(part->area, 1.0f, 0x1p58f));
        for (uint32_t triangle = 0; triangle < part->triangle_count; triangle++) {
            present |= kinds[part->triangles[triangle]] = (uint64_t)1 << work.octaves[index];
        }
    }
    for (uint32_t index = 0; index < parts->count; index++) {
        const uint64_t hosts = present & UINT64_MAX << (work.octaves[index] + SPECK_OCTAVES);
        if (may_leave(&parts->items[index])) {
            pair_with_peers(&work, index);
        }
        if (may_leave(&parts->items[index]) && hosts != 0) {
            pair_with_host(&work, index, kinds, hosts);
        }
    }
    qsort(pairings->items, pairings->count, sizeof *pairings->items, compare_pairings);
    return TESS_OK;
}

tess_status tess_error_of_fading(tess_arena *scratch, tess_bvh *fine, const tess_parts *parts, const bool *is_gone,
                                 float *error) {
    const tess_patch *patch = fine->patch;
    uint64_t *kinds; // For each triangle, whether it stays.
    TESS_TRY(TESS_NEW(scratch, kinds, patch->triangle_count));
    for (size_t triangle = 0; triangle < patch->triangle_count; triangle++) {
        kinds[triangle] = is_gone[parts->of_vertex[patch->indices[triangle * 3]]] ? 0 : 1;
    }
    float errors[2] = {0.0f, 0.0f}; // If they are few, and if they are many.
    float whole_area = 0.0f;
    float faded_area = 0.0f;
    uint32_t faded_count = 0;
    for (uint32_t index = 0; index < parts->count; index++) {
        const tess_part *part = &parts->items[index];
        whole_area += part->area;
        if (is_gone[index]) {
            tess_bvh_find_kin(fine, probe_point(patch, part, 0), kinds, 1);
            const tess_part *heir = &parts->items[parts->of_vertex[patch->indices[(size_t)fine->last_hit * 3]]];
            const float own = error_of_look(part, heir, true, false);
            errors[0] = fmaxf(errors[0], own);
            errors[1] = fmaxf(errors[1], error_of_look(part, heir, true, true));
            faded_area += own * own * FAINT_SHARE;
            faded_count += own > 0.0f ? 1 : 0;
        }
    }
    const bool is_a_tint = faded_count > NEIGHBOURS && faded_area > LEAST_TINT * 0.25f * whole_area;
    *error = fminf(errors[is_a_tint ? 1 : 0], most_for_looks(patch));
    return TESS_OK;
}

static bool is_single(const tess_fate *fates, uint32_t part) {
    return fates[part].heir == part && fates[part].partner == part && !fates[part].must_stay;
}

uint32_t tess_choose_pairings(const tess_pairings *pairings, const tess_parts *parts, float limit, uint32_t excess,
                              tess_fate *fates, float *worst) {
    for (uint32_t part = 0; part < parts->count; part++) {
        fates[part] = (tess_fate){.heir = part, .partner = part, .must_stay = fates[part].must_stay};
    }
    uint32_t gone = 0;
    for (size_t index = 0; index < pairings->count && gone < excess && pairings->items[index].error <= limit; index++) {
        const tess_pairing *pairing = &pairings->items[index];
        tess_fate *heir = &fates[pairing->heir];
        if (!is_single(fates, pairing->leaver) || fates[pairing->leaver].has_specks ||
            !(pairing->is_speck ? heir->heir == pairing->heir : is_single(fates, pairing->heir))) {
            continue;
        }
        fates[pairing->leaver].heir = pairing->heir;
        heir->has_specks |= pairing->is_speck;
        heir->partner = pairing->is_speck ? heir->partner : pairing->leaver;
        gone += parts->items[pairing->leaver].triangle_count;
        *worst = fmaxf(*worst, pairing->error);
    }
    return gone;
}
