#include "lod/simplify/deviation.h"

#include "base/error.h"
#include "mesh/meshopt_bridge.h"

#include <string.h>

// In widths.
#define SLIVER_LENGTH 6.0f

typedef struct survey {
    tess_bvh *fine;
    tess_bvh coarse;
    const tess_leads *leads;
    float near;
    tess_deviation *deviation;
    tess_gap *lost;           // Every point found further than `near` from the coarse patch.
    uint32_t *lost_triangles; // For each of those, the nearest coarse triangle.
    uint32_t lost_count;
} survey;

static void note_gap(const survey *work, uint32_t coarse_triangle, tess_gap gap) {
    tess_gap *widest = &work->deviation->gaps[coarse_triangle];
    *widest = gap.distance > widest->distance ? gap : *widest;
}

static void probe_lost(survey *work, tess_vec3 point, uint32_t fine_triangle) {
    const tess_gap gap = {point, tess_bvh_distance(&work->coarse, point, work->near), fine_triangle};
    if (gap.distance > work->near) {
        work->deviation->lost = fmaxf(work->deviation->lost, gap.distance);
        note_gap(work, work->coarse.last_hit, gap);
        work->lost[work->lost_count] = gap;
        work->lost_triangles[work->lost_count++] = work->coarse.last_hit;
    }
}

static void probe_added(const survey *work, tess_vec3 point, uint32_t coarse_triangle) {
    const float distance = tess_bvh_distance(work->fine, point, work->near);
    if (distance > work->near) {
        work->deviation->added = fmaxf(work->deviation->added, distance);
        note_gap(work, coarse_triangle, (tess_gap){point, distance, work->fine->last_hit});
    }
}

static tess_vec3 corner_position(const tess_patch *patch, size_t triangle, size_t corner) {
    return patch->positions[patch->indices[triangle * 3 + corner % 3]];
}

static tess_vec3 side_middle(const tess_patch *patch, size_t triangle, size_t side) {
    return tess_vec3_scale(
        tess_vec3_add(corner_position(patch, triangle, side), corner_position(patch, triangle, side + 1)), 0.5f);
}

static tess_vec3 middle(const tess_patch *patch, size_t triangle) {
    const tess_vec3 start = side_middle(patch, triangle, 0);
    const tess_vec3 across = tess_vec3_subtract(corner_position(patch, triangle, 2), start);
    return tess_vec3_add(start, tess_vec3_scale(across, 1.0f / 3.0f));
}

static bool is_known_near(const survey *work, size_t place) {
    const float *squares = work->leads->squares;
    return squares != NULL && squares[place] > 0.0f && squares[place] <= work->near * work->near;
}

static void survey_fine(survey *work, bool *seen, bool close_look) {
    const tess_patch *patch = work->fine->patch;
    uint32_t witness = 0;
    for (uint32_t triangle = 0; triangle < patch->triangle_count; triangle++) {
        if (work->leads->coarse_triangles != NULL) {
            work->coarse.last_hit = work->leads->coarse_triangles[triangle];
        }
        for (size_t corner = 0; corner < 3; corner++) {
            const uint32_t first = patch->firsts[patch->indices[(size_t)triangle * 3 + corner]];
            if (!seen[first] && !is_known_near(work, (size_t)patch->triangle_count + first)) {
                seen[first] = true;
                probe_lost(work, patch->positions[first], triangle);
            }
        }
        // A strut or a web can vanish although all its corners lie on what is left.
        if (!is_known_near(work, triangle)) {
            probe_lost(work, middle(patch, triangle), triangle);
        }
        for (size_t side = 0; close_look && side < 3; side++) {
            probe_lost(work, side_middle(patch, triangle, side), triangle);
        }
        for (; witness < patch->witness_count && patch->witnesses[witness].triangle == triangle; witness++) {
            if (patch->witnesses[witness].side == 0.0f) {
                probe_lost(work, patch->witnesses[witness].position, triangle);
            }
        }
    }
}

// The long sides of a sliver, such as turned parts are made of, can sag where no finer vertex shows it.
static bool is_sliver(const tess_patch *patch, size_t triangle) {
    float squares = 0.0f;
    for (size_t side = 0; side < 3; side++) {
        const tess_vec3 edge =
            tess_vec3_subtract(corner_position(patch, triangle, side + 1), corner_position(patch, triangle, side));
        squares += tess_vec3_dot(edge, edge);
    }
    return squares > SLIVER_LENGTH * 2.0f * tess_vec3_length(tess_patch_cross(patch, triangle));
}

static void survey_coarse(const survey *work, bool *seen, bool close_look) {
    const tess_patch *patch = work->coarse.patch;
    memset(seen, 0, patch->vertex_count * sizeof *seen);
    for (uint32_t triangle = 0; triangle < patch->triangle_count; triangle++) {
        if (work->leads->fine_triangles != NULL) {
            work->fine->last_hit = work->leads->fine_triangles[triangle];
        }
        probe_added(work, middle(patch, triangle), triangle);
        const bool look_at_sides = close_look || is_sliver(patch, triangle);
        for (size_t corner = 0; corner < 3; corner++) {
            if (look_at_sides) {
                probe_added(work, side_middle(patch, triangle, corner), triangle);
            }
            const uint32_t first = patch->firsts[patch->indices[(size_t)triangle * 3 + corner]];
            if (work->leads->has_moved_far && !seen[first]) {
                seen[first] = true;
                probe_added(work, corner_position(patch, triangle, corner), triangle);
            }
        }
    }
}

// Keeps the furthest of the lost points in each cell of a grid, so that witnesses do not pile up from level to level.
static tess_status choose_witnesses(tess_arena *scratch, const survey *work, tess_patch *coarse) {
    const size_t count = work->lost_count;
    tess_vec3 *cells = tess_arena_allocate(scratch, count, sizeof(tess_vec3));
    uint32_t *furthest = tess_arena_allocate(scratch, count, sizeof(uint32_t));
    uint32_t *firsts = tess_arena_allocate(scratch, count, sizeof(uint32_t));
    const tess_witness *given = coarse->witnesses;
    coarse->witnesses = tess_arena_allocate(scratch, count + coarse->witness_count, sizeof(tess_witness));
    if (cells == NULL || furthest == NULL || firsts == NULL || coarse->witnesses == NULL) {
        return TESS_ERROR_OUT_OF_MEMORY;
    }
    for (size_t index = 0; index < count; index++) {
        const tess_vec3 scaled = tess_vec3_scale(work->lost[index].position, 1.0f / work->near);
        cells[index] = TESS_VEC3(floorf(scaled.x), floorf(scaled.y), floorf(scaled.z));
    }
    TESS_TRY(tess_meshopt_remap_positions(firsts, &cells->x, count));
    for (uint32_t index = 0; index < count; index++) {
        uint32_t *kept = &furthest[firsts[index]];
        *kept = firsts[index] == index || work->lost[index].distance > work->lost[*kept].distance ? index : *kept;
    }
    if (coarse->witness_count > 0) {
        memcpy(coarse->witnesses, given, coarse->witness_count * sizeof *given);
    }
    for (uint32_t index = 0; index < count; index++) {
        if (furthest[firsts[index]] == index) {
            coarse->witnesses[coarse->witness_count++] =
                (tess_witness){work->lost[index].position, work->lost_triangles[index], 0.0f};
        }
    }
    return TESS_OK;
}

tess_status tess_measure_deviation(tess_arena *scratch, tess_bvh *fine, tess_patch *coarse, const tess_leads *leads,
                                   float near, bool close_look, tess_deviation *deviation) {
    const tess_patch *patch = fine->patch;
    const size_t probes = patch->vertex_count + patch->witness_count + (close_look ? 4 : 1) * patch->triangle_count;
    survey work = {.fine = fine, .leads = leads, .near = near, .deviation = deviation};
    *deviation = (tess_deviation){.gaps = tess_arena_allocate(scratch, coarse->triangle_count, sizeof(tess_gap))};
    work.lost = tess_arena_allocate(scratch, probes, sizeof(tess_gap));
    work.lost_triangles = tess_arena_allocate(scratch, probes, sizeof(uint32_t));
    bool *seen = tess_arena_allocate(scratch, patch->vertex_count, sizeof(bool));
    if (deviation->gaps == NULL || work.lost == NULL || work.lost_triangles == NULL || seen == NULL) {
        return TESS_ERROR_OUT_OF_MEMORY;
    }
    TESS_TRY(tess_bvh_create(scratch, coarse, &work.coarse));
    survey_fine(&work, seen, close_look);
    survey_coarse(&work, seen, close_look);
    for (uint32_t triangle = 0; triangle < coarse->triangle_count; triangle++) {
        if (deviation->gaps[triangle].distance > 0.0f) {
            deviation->gaps[deviation->gap_count++] = deviation->gaps[triangle];
        }
    }
    return choose_witnesses(scratch, &work, coarse);
}

// The first search for a partner takes any within this share of `near`.
#define ROUGH_SEARCH 0.5f

typedef struct posed_survey {
    const tess_bending *bending;
    tess_bvh *fine;
    tess_bvh coarse;
    const uint64_t *fine_kinds, *coarse_kinds;
    float near;
    tess_deviation *deviation;
    tess_gap *gaps; // One for each coarse triangle.
} posed_survey;

// A point of a triangle, by the shares of its corners.
typedef struct spot {
    const tess_patch *patch;
    uint32_t triangle;
    float shares[3];
} spot;

// Bones that share a bit only make the search for a partner less choosy.
static uint64_t bone_bit(uint32_t bone) {
    return (uint64_t)1 << bone % 64;
}

static const uint64_t *list_kinds(tess_arena *scratch, const tess_patch *patch) {
    uint64_t *kinds = tess_arena_allocate(scratch, patch->triangle_count, sizeof(uint64_t));
    for (size_t corner = 0; kinds != NULL && corner < (size_t)patch->triangle_count * 3; corner++) {
        for (uint32_t which = 0; which < TESS_BONES_PER_VERTEX; which++) {
            kinds[corner / 3] |=
                bone_bit(tess_influence_bone(patch->vertices[patch->indices[corner]].influence, which));
        }
    }
    return kinds;
}

static uint32_t spot_vertex(const spot *place, size_t corner) {
    return place->patch->indices[(size_t)place->triangle * 3 + corner];
}

static tess_vec3 spot_position(const spot *place) {
    tess_vec3 sum = {0};
    for (size_t corner = 0; corner < 3; corner++) {
        const tess_vec3 position = place->patch->positions[spot_vertex(place, corner)];
        sum = tess_vec3_add(sum, tess_vec3_scale(position, place->shares[corner]));
    }
    return sum;
}

static void add_spot(tess_skinned_sum *sum, const spot *place, float sign) {
    for (size_t corner = 0; corner < 3; corner++) {
        const uint32_t vertex = spot_vertex(place, corner);
        if (place->shares[corner] > 0.0f) {
            tess_skinned_sum_add(sum, place->patch->vertices[vertex].influence, place->patch->positions[vertex],
                                 sign * place->shares[corner]);
        }
    }
}

// `corners` are relative to the point.
static void find_nearest_on_sides(const tess_vec3 corners[3], float shares[3]) {
    float least = FLT_MAX;
    for (size_t side = 0; side < 3; side++) {
        const tess_vec3 edge = tess_vec3_subtract(corners[(side + 1) % 3], corners[side]);
        const float along =
            tess_clamp(-tess_vec3_dot(corners[side], edge) / fmaxf(tess_vec3_dot(edge, edge), FLT_MIN), 0.0f, 1.0f);
        const tess_vec3 offset = tess_vec3_add(corners[side], tess_vec3_scale(edge, along));
        if (tess_vec3_dot(offset, offset) < least) {
            least = tess_vec3_dot(offset, offset);
            shares[side] = 1.0f - along;
            shares[(side + 1) % 3] = along;
            shares[(side + 2) % 3] = 0.0f;
        }
    }
}

// Within the triangle that the last search found.
static spot nearest_spot(const tess_bvh *boxes, tess_vec3 point) {
    spot found = {.patch = boxes->patch, .triangle = boxes->last_hit};
    tess_vec3 corners[3];
    for (size_t corner = 0; corner < 3; corner++) {
        corners[corner] = tess_vec3_subtract(found.patch->positions[spot_vertex(&found, corner)], point);
    }
    const tess_vec3 normal = tess_patch_cross(found.patch, found.triangle);
    const float scale = 1.0f / fmaxf(tess_vec3_dot(normal, normal), 1.0f);
    found.shares[0] = tess_vec3_dot(tess_vec3_cross(corners[1], corners[2]), normal) * scale;
    found.shares[1] = tess_vec3_dot(tess_vec3_cross(corners[2], corners[0]), normal) * scale;
    found.shares[2] = 1.0f - found.shares[0] - found.shares[1];
    if (found.shares[0] <= 0.0f || found.shares[1] <= 0.0f || found.shares[2] <= 0.0f) {
        find_nearest_on_sides(corners, found.shares);
    }
    return found;
}

static void add_spot_offsets(const spot *place, float sign, tess_vec3 *sums) {
    for (size_t corner = 0; corner < 3; corner++) {
        const uint32_t morph = place->patch->vertices[spot_vertex(place, corner)].influence.morph;
        tess_morph_add_offsets(place->patch->format.morphs, place->shares[corner] > 0.0f ? morph : 0,
                               sign * place->shares[corner], sums);
    }
}

// By any one target. A pose multiplies errors by the sum of its weights, which makes this hold for all.
static float morphed_apart(const spot *own, const spot *partner) {
    const tess_vertex_format *format = &own->patch->format;
    tess_vec3 sums[TESS_MAX_MORPH_TARGETS];
    memset(sums, 0, format->morphs->target_count * sizeof *sums);
    add_spot_offsets(own, 1.0f, sums);
    add_spot_offsets(partner, -1.0f, sums);
    return tess_morph_longest(format->morphs, sums) / format->position_step;
}

static float furthest_apart(const tess_sample_poses *sample_poses, const spot *own, const spot *partner) {
    const float morphed = own->patch->format.morphs != NULL ? morphed_apart(own, partner) : 0.0f;
    if (sample_poses->pose_count == 0) {
        return morphed + tess_vec3_distance(spot_position(own), spot_position(partner));
    }
    tess_skinned_sum sum;
    sum.count = 0;
    add_spot(&sum, own, 1.0f);
    add_spot(&sum, partner, -1.0f);
    return morphed + tess_sample_poses_longest(sample_poses, &sum, NULL);
}

// Nearly all points are close enough to a roughly chosen partner in the extreme poses, which is quick to see. For the
// others it seeks the nearest partner that has the point's own bone, since at rest two plates may overlap.
static void probe(posed_survey *work, const spot *own, size_t leading_corner) {
    const bool is_fine = own->patch == work->fine->patch;
    tess_bvh *others = is_fine ? &work->coarse : work->fine;
    const tess_vec3 point = spot_position(own);
    tess_bvh_distance(others, point, work->near * ROUGH_SEARCH);
    const spot rough = nearest_spot(others, point);
    float distance = furthest_apart(&work->bending->extremes, own, &rough);
    if (distance > work->near) {
        const tess_influence influence = own->patch->vertices[spot_vertex(own, leading_corner)].influence;
        tess_bvh_find_kin(others, point, is_fine ? work->coarse_kinds : work->fine_kinds,
                          bone_bit(tess_influence_bone(influence, 0)));
        const spot kin = nearest_spot(others, point);
        const float kin_distance = furthest_apart(&work->bending->extremes, own, &kin);
        const spot *partner = kin_distance < distance ? &kin : &rough;
        distance = fminf(distance, kin_distance);
        if (distance > fmaxf(work->near, 0.5f * work->deviation->posed)) {
            distance = furthest_apart(work->bending->sample_poses, own, partner);
        }
        tess_gap *widest = &work->gaps[is_fine ? partner->triangle : own->triangle];
        if (distance > fmaxf(widest->distance, work->near)) {
            *widest = (tess_gap){point, distance, is_fine ? own->triangle : partner->triangle};
        }
    }
    work->deviation->posed = fmaxf(work->deviation->posed, distance);
}

static void survey_fine_in_poses(posed_survey *work, bool *seen) {
    const tess_patch *patch = work->fine->patch;
    for (size_t corner = 0; corner < (size_t)patch->triangle_count * 3; corner++) {
        const uint32_t first = patch->firsts[patch->indices[corner]];
        if (!seen[first] && !tess_patch_is_collapsed(patch, corner / 3)) {
            seen[first] = true;
            spot own = {.patch = patch, .triangle = (uint32_t)(corner / 3)};
            own.shares[corner % 3] = 1.0f;
            probe(work, &own, corner % 3);
        }
    }
}

static void survey_coarse_in_poses(posed_survey *work) {
    const tess_patch *patch = work->coarse.patch;
    const bool is_small = patch->triangle_count <= TESS_CLUSTER_TRIANGLES;
    for (uint32_t triangle = 0; triangle < patch->triangle_count; triangle++) {
        probe(work, &(spot){patch, triangle, {1.0f / 3.0f, 1.0f / 3.0f, 1.0f / 3.0f}}, 0);
        for (size_t side = 0; is_small && side < 3; side++) {
            spot own = {patch, triangle, {0.5f, 0.5f, 0.5f}};
            own.shares[(side + 2) % 3] = 0.0f;
            probe(work, &own, side);
        }
    }
}

tess_status tess_measure_posed_deviation(tess_arena *scratch, const tess_bending *bending, tess_bvh *fine,
                                         const tess_patch *coarse, float near, tess_deviation *deviation) {
    posed_survey work = {.bending = bending, .fine = fine, .near = near, .deviation = deviation};
    work.fine_kinds = list_kinds(scratch, fine->patch);
    work.coarse_kinds = list_kinds(scratch, coarse);
    work.gaps = tess_arena_allocate(scratch, (size_t)coarse->triangle_count + deviation->gap_count, sizeof(tess_gap));
    bool *seen = tess_arena_allocate(scratch, fine->patch->vertex_count, sizeof(bool));
    if (work.fine_kinds == NULL || work.coarse_kinds == NULL || work.gaps == NULL || seen == NULL) {
        return TESS_ERROR_OUT_OF_MEMORY;
    }
    TESS_TRY(tess_bvh_create(scratch, coarse, &work.coarse));
    survey_fine_in_poses(&work, seen);
    survey_coarse_in_poses(&work);
    uint32_t count = 0;
    for (uint32_t triangle = 0; triangle < coarse->triangle_count; triangle++) {
        if (work.gaps[triangle].distance > 0.0f) {
            work.gaps[count++] = work.gaps[triangle];
        }
    }
    memcpy(work.gaps + count, deviation->gaps, deviation->gap_count * sizeof(tess_gap));
    deviation->gaps = work.gaps;
    deviation->gap_count += count;
    return TESS_OK;
}
