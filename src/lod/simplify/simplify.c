// A patch has one error, that of its worst spot. So each attempt is measured, the few spots that are much worse than
// the rest are pinned, and the simplifier tries again. The best attempt wins.
#include "lod/simplify/simplify.h"

#include "base/error.h"
#include "lod/simplify/collapse.h"
#include "lod/simplify/coverage.h"
#include "lod/simplify/deviation.h"
#include "lod/simplify/foliage.h"
#include "lod/simplify/hull.h"
#include "lod/simplify/merge.h"
#include "lod/simplify/patch.h"

#include <string.h>

// The open borders of a mesh that has `keep_borders`.
//
// An edge is open if its triangles walk it more often one way than the other. Moving vertices onto others and dropping
// the triangles that collapse cannot open or close an edge whose ends stay, so locking those ends is all it takes. And
// each patch can find them by itself: its open edges are either the mesh's or lie between vertices that it shares.

// A few of these add up to zero only if they cancel in pairs, even where several borders meet at one vertex.
static uint64_t fingerprint(uint32_t vertex) {
    uint64_t value = ((uint64_t)vertex + 1) * 0x9e3779b97f4a7c15u;
    value = (value ^ value >> 32) * 0xd6e8feb86659fd93u;
    return value ^ value >> 32;
}

// Locks the ends of every open edge. Gives the number of positions that were not locked before.
static tess_status lock_borders(tess_arena *scratch, tess_patch *patch, uint32_t *count) {
    uint64_t *balances = tess_arena_allocate(scratch, patch->vertex_count, sizeof(uint64_t));
    if (balances == NULL) {
        return TESS_ERROR_OUT_OF_MEMORY;
    }
    for (size_t corner = 0; corner < (size_t)patch->triangle_count * 3; corner++) {
        const uint32_t from = patch->firsts[patch->indices[corner]];
        const uint32_t to = patch->firsts[patch->indices[corner % 3 == 2 ? corner - 2 : corner + 1]];
        balances[from] += fingerprint(to);
        balances[to] -= fingerprint(from);
    }
    *count = 0;
    for (uint32_t vertex = 0; vertex < patch->vertex_count; vertex++) {
        *count += balances[vertex] != 0 && !patch->locked[vertex] ? 1 : 0;
        patch->locked[vertex] = patch->locked[vertex] || balances[patch->firsts[vertex]] != 0;
    }
    return TESS_OK;
}

// The worst spot of a patch may lie this many times the stated error from the source. Nearly all of it is far closer.
#define WORST_TO_STATED 1.4f

// As much as rounding to the grid has cost already. Far from the origin, floats cannot measure less.
#define LEAST_ERROR 0.5f

// Keeps errors apart after the device has scaled and rounded them.
#define LEAST_ERROR_GROWTH 1.01f

// Distances below this share of the error that a patch has anyway are not measured. A point near a leaf is near
// something that may go at the next level, so foliage is measured more closely.
#define NEGLIGIBLE 0.5f
#define NEGLIGIBLE_IN_FOLIAGE 0.25f
#define NEGLIGIBLE_IN_POSES 0.8f

// Far beyond the grid, yet still below TESS_ROOT_ERROR in the mesh's units.
#define LARGEST_POSED_ERROR 1e12f

// Up to these counts of triangles, a mesh or a patch has large ones that can span a hole or a bay, and few enough of
// them to afford a close look.
#define CLOSE_LOOK_MESH 65536u
#define CLOSE_LOOK_PATCH 1024u

// Another attempt is made if the measured error is this many times what the simplifier expects.
#define WORTH_RETRYING 1.2f
#define MOST_ATTEMPTS 8
#define MOST_PINS 64u

// A gap is pinned above this multiple of what the expected error allows, and is gross above this multiple of that.
#define TOLERATED_GAP 1.1f
#define GROSS_GAP 1.5f

// A level has at most this share of the triangles of the one before.
#define MOST_KEPT 0.85f

// And aims for at most this share, however much of it kept borders take.
#define MOST_AIMED_FOR 0.8f

// A whole mesh of one cluster that covers less than this share of what it should gives way to a hull. A root
// has more to gain, as whole crowds are drawn with it, and less detail to lose.
#define LEAST_COVERAGE 0.65f
#define LEAST_ROOT_COVERAGE 0.85f

// An open border is kept while the target has this many triangles for each of its vertices.
#define TRIANGLES_PER_BORDER_VERTEX 3u

typedef struct attempt {
    tess_simplified result;
    tess_deviation deviation;
    float expected; // The error that it would have if the simplifier's estimate were right.
} attempt;

typedef struct simplifier {
    tess_arena *scratch;
    const tess_patch *fine;
    tess_bvh fine_boxes;
    const tess_bending *bending; // NULL without a skin.
    tess_fidelity inherited;
    bool close_look;
    double leaf_area;
    uint32_t border_vertices; // Those that only `keep_borders` locks.
    bool *pinned;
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
    return coarse->triangle_count > 0 && (float)coarse->triangle_count <= (float)work->fine->triangle_count * MOST_KEPT;
}

// Poses are measured level by level too.
static tess_status judge_in_poses(simplifier *work, attempt *made) {
    TESS_TRY(tess_measure_posed_deviation(work->scratch, work->bending, &work->fine_boxes, &made->result.patch,
                                          made->expected * NEGLIGIBLE_IN_POSES, &made->deviation));
    tess_fidelity *fidelity = &made->result.fidelity;
    fidelity->posed = hypotf(work->inherited.posed, made->deviation.posed);
    fidelity->error = fmaxf(fidelity->error, fminf(fidelity->posed / WORST_TO_STATED, LARGEST_POSED_ERROR));
    return TESS_OK;
}

// Finishes an attempt whose triangles are chosen, measures it, and keeps it if it is the best.
static tess_status judge(simplifier *work, attempt *made, float estimate) {
    tess_patch *coarse = &made->result.patch;
    TESS_TRY(tess_patch_weld(work->scratch, coarse));
    if (work->leaf_area > 0.0) {
        TESS_TRY(tess_grow_leaves(work->scratch, coarse, work->leaf_area));
        TESS_TRY(tess_patch_weld(work->scratch, coarse));
    }
    if (work->leaf_area > 0.0 && work->inherited.coverage > 0.0f) {
        TESS_TRY(tess_gather_leaves(work->scratch, coarse, work->inherited.coverage));
        TESS_TRY(tess_patch_weld(work->scratch, coarse));
    }
    made->expected = fmaxf(fmaxf(estimate, work->inherited.error * LEAST_ERROR_GROWTH), LEAST_ERROR);
    const float near = made->expected * (work->leaf_area > 0.0 ? NEGLIGIBLE_IN_FOLIAGE : NEGLIGIBLE);
    TESS_TRY(
        tess_measure_deviation(work->scratch, &work->fine_boxes, coarse, near, work->close_look, &made->deviation));
    // Witnesses tell what is lost against the source, but what is added is known only level by level. The worst spots
    // of two levels seldom coincide, so these add up as independent errors do; except that leaves keep on growing.
    const float before = work->inherited.added;
    const float now = made->deviation.added;
    tess_fidelity *fidelity = &made->result.fidelity;
    *fidelity = work->inherited;
    fidelity->added = work->leaf_area > 0.0 ? before + now : sqrtf(before * before + now * now);
    fidelity->error = fmaxf(made->expected, fmaxf(made->deviation.lost, fidelity->added) / WORST_TO_STATED);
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

static tess_status collapse(const simplifier *work, tess_patch *coarse, float *estimate) {
    TESS_TRY(tess_patch_copy(work->scratch, work->fine, coarse));
    if (work->leaf_area == 0.0) {
        return tess_collapse_edges(work->scratch, coarse, work->bending, work->pinned, work->target, estimate);
    }
    bool *pinned = tess_arena_allocate(work->scratch, coarse->vertex_count, sizeof(bool));
    if (pinned == NULL) {
        return TESS_ERROR_OUT_OF_MEMORY;
    }
    memcpy(pinned, work->pinned, coarse->vertex_count * sizeof(bool));
    uint32_t leaf_triangles;
    float leaf_spacing;
    TESS_TRY(tess_thin_leaves(work->scratch, coarse, pinned, &leaf_triangles, &leaf_spacing));
    const uint32_t target = leaf_triangles + halve(coarse->triangle_count - leaf_triangles);
    TESS_TRY(tess_collapse_edges(work->scratch, coarse, NULL, pinned, target, estimate));
    *estimate = fmaxf(*estimate, leaf_spacing / WORST_TO_STATED);
    return TESS_OK;
}

static tess_status try_collapsing(simplifier *work) {
    for (int tries = 0; tries < MOST_ATTEMPTS; tries++) {
        attempt made;
        float estimate;
        TESS_TRY(collapse(work, &made.result.patch, &estimate));
        if (!is_worth_a_level(work, &made.result.patch)) {
            break;
        }
        TESS_TRY(judge(work, &made, estimate));
        if (work->best.fidelity.error <= WORTH_RETRYING * made.expected || !pin_gaps(work, &made)) {
            break;
        }
    }
    return TESS_OK;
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
static tess_status keep_one_triangle(simplifier *work) {
    attempt made;
    TESS_TRY(tess_patch_copy(work->scratch, work->fine, &made.result.patch));
    made.result.patch.triangle_count = 1;
    return is_worth_a_level(work, &made.result.patch) ? judge(work, &made, 0.0f) : TESS_OK;
}

// The rim of an open shell is often tucked just behind another part, as a cushion's is behind its board. If it drew
// back at all, one would see through the gap and the shell's back faces to the background.
static tess_status pin_open_borders(const simplifier *work) {
    const tess_patch *fine = work->fine;
    // Around an inner vertex each neighbour follows it once and precedes it once, so this sum is zero.
    uint32_t *balances = tess_arena_allocate(work->scratch, fine->vertex_count, sizeof(uint32_t));
    if (balances == NULL) {
        return TESS_ERROR_OUT_OF_MEMORY;
    }
    for (size_t corner = 0; corner < (size_t)fine->triangle_count * 3; corner++) {
        const uint32_t from = fine->firsts[fine->indices[corner]];
        const uint32_t to = fine->firsts[fine->indices[corner % 3 == 2 ? corner - 2 : corner + 1]];
        balances[from] += to;
        balances[to] -= from;
    }
    uint32_t count = 0;
    for (uint32_t vertex = 0; vertex < fine->vertex_count; vertex++) {
        count += balances[vertex] != 0 && !fine->locked[vertex] ? 1 : 0;
    }
    for (uint32_t vertex = 0; count * TRIANGLES_PER_BORDER_VERTEX <= work->target && vertex < fine->vertex_count;
         vertex++) {
        work->pinned[vertex] = balances[vertex] != 0;
    }
    return TESS_OK;
}

static tess_status drop_triangles(simplifier *work) {
    if (is_invisible(work->fine)) {
        return keep_one_triangle(work);
    }
    work->pinned = tess_arena_allocate(work->scratch, work->fine->vertex_count, sizeof(bool));
    if (work->pinned == NULL) {
        return TESS_ERROR_OUT_OF_MEMORY;
    }
    work->target = choose_target(work->fine->triangle_count, work->border_vertices);
    if (work->leaf_area == 0.0) {
        TESS_TRY(pin_open_borders(work));
    }
    TESS_TRY(try_collapsing(work));
    const float to_beat = fmaxf(merging_error(work->fine), WORTH_RETRYING * work->inherited.error);
    return cost(&work->best) > to_beat * (float)work->target ? try_merging(work) : TESS_OK;
}

static tess_status replace_if_withered(simplifier *work) {
    const float wanted = work->inherited.coverage;
    const float covered = tess_measure_coverage(&work->best.patch);
    const bool is_root = work->best.patch.triangle_count <= TESS_ROOT_TRIANGLES;
    if (covered >= (is_root ? LEAST_ROOT_COVERAGE : LEAST_COVERAGE) * wanted) {
        return TESS_OK;
    }
    attempt made;
    float estimate;
    TESS_TRY(tess_make_hull(work->scratch, work->fine, TESS_ROOT_TRIANGLES, wanted, &made.result.patch, &estimate));
    TESS_TRY(tess_patch_weld(work->scratch, &made.result.patch));
    if (made.result.patch.triangle_count == 0 || tess_measure_coverage(&made.result.patch) <= covered) {
        return TESS_OK;
    }
    work->best = (tess_simplified){0};
    return judge(work, &made, estimate);
}

tess_status tess_simplify(tess_arena *scratch, tess_patch *patch, const tess_patch_origin *origin,
                          tess_simplified *result) {
    const tess_fidelity inherited = origin->fidelity;
    simplifier work = {.scratch = scratch, .fine = patch, .inherited = inherited};
    work.close_look = origin->source_triangles <= CLOSE_LOOK_MESH || patch->triangle_count <= CLOSE_LOOK_PATCH;
    if (origin->keep_borders) {
        TESS_TRY(lock_borders(scratch, patch, &work.border_vertices));
    }
    tess_bending bending;
    if (tess_patch_has_skin(patch)) {
        TESS_TRY(tess_find_bending(scratch, origin->sample_poses, patch, &bending));
        work.bending = &bending;
    } else {
        TESS_TRY(tess_find_leaves(scratch, patch, inherited.error == 0.0f, &work.leaf_area));
    }
    if (origin->is_whole_mesh && tess_has_fewest_leaves(patch)) {
        *result = (tess_simplified){0};
        return TESS_OK;
    }
    TESS_TRY(tess_bvh_create(scratch, patch, &work.fine_boxes));
    if (origin->is_whole_mesh && inherited.coverage == 0.0f) {
        work.inherited.coverage = tess_measure_coverage(patch);
    }
    TESS_TRY(has_only_seams_left(patch) ? drop_seams(&work) : drop_triangles(&work));
    const uint32_t left = work.best.patch.triangle_count;
    const bool may_be_a_hull = origin->is_whole_mesh && work.leaf_area == 0.0 && work.border_vertices == 0;
    if (may_be_a_hull && left > 0 && left <= TESS_CLUSTER_TRIANGLES) {
        TESS_TRY(replace_if_withered(&work));
    }
    *result = work.best;
    result->fidelity.coverage = work.inherited.coverage;
    return TESS_OK;
}
