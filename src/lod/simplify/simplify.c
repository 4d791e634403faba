// A patch has one error, that of its worst spot. So each attempt is measured, the few spots that are much worse than
// the rest are pinned, and the simplifier tries again. The best attempt wins.
#include "lod/simplify/simplify.h"

#include "base/error.h"
#include "lod/simplify/collapse.h"
#include "lod/simplify/deviation.h"
#include "lod/simplify/fit.h"
#include "lod/simplify/merge.h"
#include "lod/simplify/thinning.h"

// The worst spot of a patch may lie this many times the stated error from the source. Nearly all of it is far closer.
#define WORST_TO_STATED 1.4f

// As much as rounding to the grid has cost already. Far from the origin, floats cannot measure less.
#define LEAST_ERROR 0.5f

// Distances below this share of the error that a patch has anyway are not measured. A point near a small part is near
// something that may go at the next level, so parts that merge are measured more closely.
#define NEGLIGIBLE 0.5f
#define NEGLIGIBLE_AMONG_PARTS 0.25f
#define NEGLIGIBLE_IN_POSES 0.8f

// Heirs grow on from where they have grown to, so their distances partly add up.
#define HEIR_CORRELATION 0.3f

// Up to these counts of triangles, a mesh or a patch has large ones that can span a hole or a bay, and few enough of
// them to afford a close look.
#define CLOSE_LOOK_MESH 65536u
#define CLOSE_LOOK_PATCH 1024u

// Another attempt is made if the measured error is this many times what the simplifier expects.
#define WORTH_RETRYING 1.2f
#define MOST_ATTEMPTS 8
#define MOST_VAIN_ATTEMPTS 3
#define MOST_THINNING_ATTEMPTS 2
#define MOST_PINS 64u

// A gap is pinned above this multiple of what the expected error allows, and is gross above this multiple of that.
#define TOLERATED_GAP 1.1f
#define GROSS_GAP 1.5f

// A level has at most this share of the triangles of the one before.
#define MOST_KEPT 0.85f

// And aims for at most this share, however much of it kept borders take.
#define MOST_AIMED_FOR 0.8f

// A whole mesh may be scaled from this size down. From there up to the next, its outline may raise its error.
#define MOST_SCALED_PIXELS 12.0f
#define MOST_OUTLINED_PIXELS 40.0f
#define MOST_FOR_OUTLINE 1.5f

// In a sieve, some holes close and the others widen. That shows as soon as they are about a pixel across.
#define SIEVE_WEIGHT 1.5f
#define LEAST_SIEVE_HOLES 16u
#define SIEVE_TRIANGLES_A_HOLE 24u

#define LEAF_TRIANGLES 4u
#define LEAST_LEAVES 24u

// An open border is kept while the target has this many triangles for each of its vertices.
#define TRIANGLES_PER_BORDER_VERTEX 3u

typedef struct attempt {
    tess_simplified result;
    tess_deviation deviation;
    float expected;    // The error that it would have if the simplifier's estimate were right.
    bool has_withered; // That is raised by what its parts have ceased to cover.
} attempt;

typedef struct simplifier {
    tess_arena *scratch;
    tess_patch *fine;
    tess_bvh fine_boxes;
    const tess_bending *bending; // NULL without a skin.
    tess_fidelity inherited;
    bool close_look;
    bool is_whole_mesh;
    tess_parts parts;
    tess_fate *fates;
    tess_thinner thinner;
    bool *pinned;
    uint32_t given_triangles; // With those that have no area, which are dropped first.
    uint32_t target;
    tess_simplified best;
} simplifier;

// Half, in whole clusters where there are several.
static uint32_t halve(uint32_t triangles) {
    const uint32_t half = tess_divide_up(triangles, 2);
    if (triangles > 3 * TESS_CLUSTER_TRIANGLES / 2) {
        return (half + TESS_CLUSTER_TRIANGLES / 2) / TESS_CLUSTER_TRIANGLES * TESS_CLUSTER_TRIANGLES;
    }
    return triangles > TESS_ROOT_TRIANGLES + 2 ? tess_max_u32(half, TESS_ROOT_TRIANGLES) : half;
}

// Each vertex of a kept border holds on to a triangle. Halving those too would take all the more from the inside.
static uint32_t choose_target(uint32_t triangles, uint32_t border_vertices) {
    if (border_vertices == 0) {
        return halve(triangles);
    }
    return tess_min_u32(halve(triangles + border_vertices), (uint32_t)((float)triangles * MOST_AIMED_FOR));
}

// Fewer triangles are worth a greater error: on a smooth surface, their product is constant.
static float cost(const tess_simplified *result) {
    return result->patch.triangle_count > 0 ? result->fidelity.error * (float)result->patch.triangle_count : FLT_MAX;
}

static bool is_worth_a_level(const simplifier *work, const tess_patch *coarse) {
    return coarse->triangle_count > 0 && (float)coarse->triangle_count <= (float)work->given_triangles * MOST_KEPT;
}

// Poses are measured level by level too.
static tess_status judge_in_poses(simplifier *work, attempt *made) {
    TESS_TRY(tess_measure_posed_deviation(work->scratch, work->bending, &work->fine_boxes, &made->result.patch,
                                          made->expected * NEGLIGIBLE_IN_POSES, &made->deviation));
    tess_fidelity *fidelity = &made->result.fidelity;
    fidelity->posed = hypotf(work->inherited.posed, made->deviation.posed);
    fidelity->error = fmaxf(fidelity->error, fminf(fidelity->posed / WORST_TO_STATED, TESS_LARGEST_ERROR));
    return TESS_OK;
}

// Scaling it would break a kept border, or the order of its layers.
static bool may_be_scaled(const simplifier *work, const tess_fit *fit) {
    return work->is_whole_mesh && memchr(work->fine->locked, true, work->fine->vertex_count) == NULL &&
           fit->obstacle_count <= work->fine->triangle_count &&
           fit->draft->error * MOST_SCALED_PIXELS > tess_longest_side(tess_patch_box(work->fine));
}

// Moves the vertices of an attempt whose triangles are chosen, and raises the estimate by what it still fails to cover.
static tess_status reshape(simplifier *work, tess_arena *scratch, attempt *made, tess_leads *leads) {
    tess_patch *coarse = &made->result.patch;
    tess_fidelity *fidelity = &made->result.fidelity;
    tess_draft draft = {
        work->fine, &work->parts, work->fates, coarse, NULL, made->expected, work->thinner.is_aggregate};
    TESS_TRY(tess_patch_find_opposites(scratch, coarse, &draft.opposites));
    tess_fit fit;
    TESS_TRY(tess_fit_begin(scratch, &draft, &fit));
    TESS_TRY(tess_fit_heights(scratch, &fit));
    float uncovered;
    TESS_TRY(tess_grow_parts(scratch, &draft, &uncovered, &leads->has_moved_far));
    const bool is_scaled = may_be_scaled(work, &fit);
    TESS_TRY(is_scaled ? tess_grow_whole(scratch, &draft, &fidelity->coverage) : TESS_OK);
    tess_lift lift = {0};
    TESS_TRY(tess_fit_layers(scratch, work->scratch, &fit, &lift));
    TESS_TRY(tess_fit_give_leads(work->scratch, &fit, leads));
    tess_patch_settle(coarse);
    leads->has_moved_far |= is_scaled || lift.has_moved;
    fidelity->swelling = is_scaled ? lift.swelling : fidelity->swelling + lift.swelling;
    made->has_withered |= uncovered > WORTH_RETRYING * made->expected;
    made->expected = fmaxf(fmaxf(made->expected, uncovered), tess_error_of_miss(fidelity->swelling, lift.coverage));
    return TESS_OK;
}

static bool has_merged_parts(const simplifier *work) {
    for (uint32_t part = 0; part < work->parts.count; part++) {
        if (work->fates[part].partner != part) {
            return true;
        }
    }
    return false;
}

static bool is_a_sieve(const simplifier *work) {
    uint32_t holes = 0;
    for (const tess_part *part = work->parts.items; part < work->parts.items + work->parts.count; part++) {
        holes += part->hole_count;
    }
    return !work->thinner.is_aggregate &&
           holes >= tess_max_u32(LEAST_SIEVE_HOLES, work->fine->triangle_count / SIEVE_TRIANGLES_A_HOLE);
}

static float least_error(const simplifier *work) {
    return fmaxf(work->inherited.error * TESS_LEAST_ERROR_GROWTH, LEAST_ERROR);
}

// Finishes an attempt whose triangles are chosen, measures it, and keeps it if it is the best.
static tess_status judge(simplifier *work, attempt *made, float estimate) {
    tess_patch *coarse = &made->result.patch;
    const bool has_merged = work->thinner.is_aggregate && has_merged_parts(work);
    tess_leads leads = {0};
    made->result.fidelity = work->inherited;
    made->expected = fmaxf(estimate, least_error(work));
    float fading;
    TESS_TRY(tess_error_of_withering(&work->thinner, coarse, &fading));
    made->has_withered = fading > WORTH_RETRYING * made->expected;
    made->expected = fmaxf(made->expected, fading);
    tess_arena scratch = tess_arena_make(&work->scratch->allocator);
    const tess_status status =
        coarse->triangle_count < work->fine->triangle_count ? reshape(work, &scratch, made, &leads) : TESS_OK;
    tess_arena_release(&scratch);
    TESS_TRY(status);
    TESS_TRY(tess_patch_weld(work->scratch, coarse));
    const float near = made->expected * (has_merged ? NEGLIGIBLE_AMONG_PARTS : NEGLIGIBLE);
    TESS_TRY(tess_measure_deviation(work->scratch, &work->fine_boxes, coarse, &leads, near, work->close_look,
                                    &made->deviation));
    // Witnesses tell what is lost against the source, but what is added is known only level by level. The worst spots
    // of two levels seldom coincide, so these add up as independent errors do.
    const float before = work->inherited.added;
    const float now = made->deviation.added;
    tess_fidelity *fidelity = &made->result.fidelity;
    fidelity->added = sqrtf(before * before + now * now + (has_merged ? HEIR_CORRELATION * 2.0f * before * now : 0.0f));
    fidelity->error = fmaxf(made->expected, fmaxf(made->deviation.lost, fidelity->added) / WORST_TO_STATED);
    fidelity->error = fmaxf(fidelity->error, is_a_sieve(work) ? SIEVE_WEIGHT * made->deviation.lost : 0.0f);
    if (work->bending != NULL && (work->bending->sample_poses->pose_count > 0 || coarse->format.morphs != NULL)) {
        TESS_TRY(judge_in_poses(work, made));
    }
    if (cost(&made->result) < cost(&work->best)) {
        work->best = made->result;
    }
    return TESS_OK;
}

// Pinning the nearest corner saves a tip, but a piece shrinks to that corner and is gone all the same. So where the gap
// is gross, or a pin has not helped, the whole triangle is pinned.
static void pin(const simplifier *work, const tess_gap *gap, bool gross) {
    const tess_patch *fine = work->fine;
    const uint32_t *corners = fine->indices + (size_t)gap->fine_triangle * 3;
    const uint32_t nearest =
        fine->firsts[fine->indices[tess_patch_nearest_corner(fine, gap->fine_triangle, gap->position)]];
    const bool whole = gross || work->pinned[nearest] || fine->locked[nearest];
    for (size_t corner = 0; whole && corner < 3; corner++) {
        work->pinned[fine->firsts[corners[corner]]] = true;
    }
    work->pinned[nearest] = true;
    if (work->parts.count > 0) {
        tess_fate *fate = &work->fates[work->parts.of_vertex[nearest]];
        fate->must_stay |= fate->heir != work->parts.of_vertex[nearest] || fate->partner != fate->heir;
    }
}

// Pins the widest gaps first, and passes over those that an earlier pin will close. False if there are none.
static bool pin_gaps(const simplifier *work, const attempt *made) {
    const tess_deviation *deviation = &made->deviation;
    const float tolerated = TOLERATED_GAP * WORST_TO_STATED * made->expected;
    for (uint32_t pins = 0; pins < tess_min_u32(1 + work->target / 16, MOST_PINS); pins++) {
        tess_gap widest = {.distance = tolerated};
        for (uint32_t index = 0; index < deviation->gap_count; index++) {
            widest = deviation->gaps[index].distance > widest.distance ? deviation->gaps[index] : widest;
        }
        if (widest.distance == tolerated) {
            return pins > 0;
        }
        pin(work, &widest, widest.distance > GROSS_GAP * tolerated);
        for (uint32_t index = 0; index < deviation->gap_count; index++) {
            tess_gap *gap = &deviation->gaps[index];
            gap->distance = fminf(gap->distance, tess_vec3_distance(gap->position, widest.position));
        }
    }
    return true;
}

static bool should_retry(const simplifier *work, const attempt *made) {
    return work->best.fidelity.error > WORTH_RETRYING * made->expected && pin_gaps(work, made);
}

// Sets `needs_thinning` if they stall or wear parts away, and then `estimate` tells about what error to start from.
static tess_status try_collapsing(simplifier *work, float *estimate, bool *needs_thinning) {
    for (int tries = 0, last_gain = 0; tries < MOST_ATTEMPTS && tries <= last_gain + MOST_VAIN_ATTEMPTS; tries++) {
        attempt made;
        tess_patch *coarse = &made.result.patch;
        TESS_TRY(tess_patch_copy(work->scratch, work->fine, coarse));
        const tess_collapse_desc desc = {work->bending, work->pinned, coarse->positions, work->target, FLT_MAX};
        TESS_TRY(tess_collapse_edges(work->scratch, coarse, &desc, estimate));
        TESS_TRY(tries == 0 ? tess_thinner_classify(&work->thinner, fmaxf(*estimate, least_error(work))) : TESS_OK);
        if (work->thinner.is_aggregate || !is_worth_a_level(work, coarse)) {
            *needs_thinning = work->thinner.is_aggregate || (tries == 0 && work->parts.count > 1);
            break;
        }
        const float before = cost(&work->best);
        TESS_TRY(judge(work, &made, *estimate));
        last_gain = cost(&work->best) < before ? tries : last_gain;
        *needs_thinning = made.has_withered;
        if (made.has_withered || !should_retry(work, &made)) {
            break;
        }
    }
    return TESS_OK;
}

static tess_status try_thinning(simplifier *work, float least) {
    const tess_thinning_desc desc = {work->pinned, work->target, (uint32_t)((float)work->given_triangles * MOST_KEPT),
                                     fmaxf(least, least_error(work))};
    for (int tries = 0; tries < MOST_THINNING_ATTEMPTS; tries++) {
        attempt made;
        float estimate;
        TESS_TRY(tess_thin(&work->thinner, &desc, &made.result.patch, &estimate));
        if (!is_worth_a_level(work, &made.result.patch)) {
            break;
        }
        TESS_TRY(judge(work, &made, estimate));
        // Heirs grow a little at every level, which no pin can help.
        made.expected = fmaxf(made.expected, work->inherited.added);
        if (!should_retry(work, &made)) {
            break;
        }
    }
    return TESS_OK;
}

static void keep_every_part(const simplifier *work) {
    for (uint32_t part = 0; part < work->parts.count; part++) {
        work->fates[part] = (tess_fate){.heir = part, .partner = part};
    }
}

// Merging short edges cannot do better than about this, so it is only tried where collapsing has done worse. Every
// seventh triangle is sample enough.
static float merging_error(const tess_patch *patch) {
    float sum = 0.0f;
    uint32_t count = 0;
    for (size_t corner = 0; corner < (size_t)patch->triangle_count * 3; corner += 3 * 7, count++) {
        float shortest = FLT_MAX;
        for (size_t side = 0; side < 3; side++) {
            const tess_vec3 edge = tess_vec3_subtract(patch->positions[patch->indices[corner + side]],
                                                      patch->positions[patch->indices[corner + (side + 1) % 3]]);
            shortest = fminf(shortest, tess_vec3_dot(edge, edge));
        }
        sum += sqrtf(shortest);
    }
    return 0.7f * sum / (float)count;
}

static tess_status try_merging(simplifier *work) {
    attempt made;
    float estimate;
    TESS_TRY(tess_patch_copy(work->scratch, work->fine, &made.result.patch));
    keep_every_part(work);
    TESS_TRY(tess_merge_short_edges(work->scratch, &made.result.patch, work->target, &estimate));
    return is_worth_a_level(work, &made.result.patch) ? judge(work, &made, estimate) : TESS_OK;
}

// A whole mesh that has few enough triangles for a root, and would have few enough vertices without its seams.
static bool has_only_seams_left(const tess_patch *patch) {
    uint32_t positions = 0;
    for (uint32_t vertex = 0; vertex < patch->vertex_count; vertex++) {
        positions += patch->firsts[vertex] == vertex ? 1 : 0;
        if (patch->locked[vertex]) {
            return false;
        }
    }
    return patch->triangle_count <= TESS_ROOT_TRIANGLES && positions <= TESS_ROOT_VERTICES &&
           patch->vertex_count > TESS_ROOT_VERTICES;
}

static tess_status drop_seams(simplifier *work) {
    attempt made;
    float estimate;
    TESS_TRY(tess_patch_copy(work->scratch, work->fine, &made.result.patch));
    tess_merge_seams(&made.result.patch, &estimate);
    return judge(work, &made, estimate);
}

static bool is_invisible(const tess_patch *patch) {
    for (size_t triangle = 0; triangle < patch->triangle_count; triangle++) {
        if (!tess_patch_is_collapsed(patch, triangle)) {
            return false;
        }
    }
    return true;
}

// Every level needs a triangle, even where there is nothing to see.
static void keep_one_triangle(simplifier *work, tess_simplified *result) {
    *result = (tess_simplified){.patch = *work->fine, .fidelity = work->inherited};
    result->patch.triangle_count = work->fine->triangle_count > 1 ? 1 : 0;
    result->patch.witness_count = 0;
    result->fidelity.error = least_error(work);
}

// The rim of an open shell is often tucked just behind another part, as a cushion's is behind its board. If it drew
// back at all, one would see through the gap and the shell's back faces to the background.
static tess_status pin_open_borders(const simplifier *work) {
    const tess_patch *fine = work->fine;
    bool *is_open;
    TESS_TRY(tess_patch_find_open_vertices(work->scratch, fine, &is_open));
    uint32_t count = 0;
    for (uint32_t vertex = 0; vertex < fine->vertex_count; vertex++) {
        count += is_open[vertex] && !fine->locked[vertex] ? 1 : 0;
    }
    if (count * TRIANGLES_PER_BORDER_VERTEX <= work->target) {
        memcpy(work->pinned, is_open, fine->vertex_count * sizeof(bool));
    }
    return TESS_OK;
}

static uint32_t count_kept(const tess_patch *patch) {
    uint32_t count = 0;
    for (uint32_t vertex = 0; patch->notes != NULL && vertex < patch->vertex_count; vertex++) {
        count += patch->firsts[vertex] == vertex && patch->notes[vertex].is_kept ? 1 : 0;
    }
    return count;
}

// Fewer leaves than a cluster holds would cover much more from one side than from another.
static bool has_fewest_leaves(const simplifier *work) {
    uint32_t leaves = 0;
    uint32_t triangles = 0;
    for (const tess_part *part = work->parts.items; part < work->parts.items + work->parts.count; part++) {
        if (part->triangle_count > 0 && part->triangle_count <= LEAF_TRIANGLES && !part->is_layer) {
            leaves++;
            triangles += part->triangle_count;
        }
    }
    return work->is_whole_mesh && work->fine->triangle_count <= TESS_CLUSTER_TRIANGLES && leaves >= LEAST_LEAVES &&
           triangles > work->fine->triangle_count / 2;
}

static tess_status drop_triangles(simplifier *work) {
    TESS_TRY(TESS_NEW(work->scratch, work->pinned, work->fine->vertex_count));
    TESS_TRY(tess_find_parts(work->scratch, work->fine, &work->parts));
    if (has_fewest_leaves(work)) {
        return TESS_OK;
    }
    TESS_TRY(TESS_NEW(work->scratch, work->fates, work->parts.count));
    keep_every_part(work);
    work->thinner.fates = work->fates;
    work->target =
        tess_min_u32(choose_target(work->given_triangles, count_kept(work->fine)), work->fine->triangle_count);
    TESS_TRY(pin_open_borders(work));
    TESS_TRY(tess_thinner_classify(&work->thinner, 0.0f));
    bool needs_thinning = work->thinner.is_aggregate;
    float estimate = 0.0f;
    TESS_TRY(needs_thinning ? TESS_OK : try_collapsing(work, &estimate, &needs_thinning));
    TESS_TRY(needs_thinning ? try_thinning(work, work->thinner.is_aggregate ? 0.0f : 0.5f * estimate) : TESS_OK);
    // Merging edges wears thin parts away, so among those it is only for when nothing else has worked.
    if (work->thinner.is_aggregate && work->best.patch.triangle_count > 0) {
        return TESS_OK;
    }
    const float to_beat = fmaxf(merging_error(work->fine), WORTH_RETRYING * work->inherited.error);
    return cost(&work->best) > to_beat * (float)work->target ? try_merging(work) : TESS_OK;
}

// A mesh with limbs has much outline for its area, so at a few dozen pixels the same distance changes more of it.
static tess_status weigh_outline(simplifier *work) {
    tess_fidelity *fidelity = &work->best.fidelity;
    const float pixels = tess_longest_side(tess_patch_box(work->fine)) / fidelity->error;
    if (!work->is_whole_mesh || work->thinner.is_aggregate || work->best.patch.triangle_count == 0 ||
        pixels < MOST_SCALED_PIXELS || pixels > MOST_OUTLINED_PIXELS) {
        return TESS_OK;
    }
    float error;
    TESS_TRY(tess_error_of_outline(work->scratch, work->fine, &work->best.patch, &error));
    fidelity->error = tess_clamp(error, fidelity->error, MOST_FOR_OUTLINE * fidelity->error);
    return TESS_OK;
}

// Witnesses keep their order, and move to a triangle that stays. That may be of another layer.
static void drop_collapsed(tess_patch *patch) {
    for (uint32_t triangle = 0, kept = 0, witness = 0; triangle < patch->triangle_count; triangle++) {
        const bool stays = !tess_patch_is_collapsed(patch, triangle);
        for (; witness < patch->witness_count && patch->witnesses[witness].triangle == triangle; witness++) {
            patch->witnesses[witness].triangle = stays || kept == 0 ? kept : kept - 1;
            patch->witnesses[witness].side = stays ? patch->witnesses[witness].side : 0.0f;
        }
        kept += stays ? 1 : 0;
    }
    tess_patch_drop_collapsed(patch);
}

tess_status tess_simplify(tess_arena *scratch, tess_patch *patch, const tess_patch_origin *origin,
                          tess_simplified *result) {
    simplifier work = {.scratch = scratch, .fine = patch, .inherited = origin->fidelity};
    work.close_look = origin->source_triangles <= CLOSE_LOOK_MESH || patch->triangle_count <= CLOSE_LOOK_PATCH;
    work.is_whole_mesh = origin->is_whole_mesh;
    if (is_invisible(patch)) {
        keep_one_triangle(&work, result);
        return TESS_OK;
    }
    work.given_triangles = patch->triangle_count;
    const bool has_only_seams = has_only_seams_left(patch);
    drop_collapsed(patch);
    tess_bending bending;
    if (tess_patch_has_skin(patch)) {
        TESS_TRY(tess_find_bending(scratch, origin->sample_poses, patch, &bending));
        work.bending = &bending;
    }
    TESS_TRY(tess_bvh_create(scratch, patch, &work.fine_boxes));
    work.thinner =
        (tess_thinner){.scratch = scratch, .fine = &work.fine_boxes, .parts = &work.parts, .bending = work.bending};
    TESS_TRY(has_only_seams ? drop_seams(&work) : drop_triangles(&work));
    TESS_TRY(weigh_outline(&work));
    *result = work.best;
    result->is_among_parts = work.thinner.limit > 0.0f;
    return TESS_OK;
}
