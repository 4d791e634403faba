#include "lod/simplify/rings.h"

#include "base/error.h"
#include "lod/simplify/merge.h"
#include "mesh/union_find.h"

#include <stdlib.h>

// In thicknesses of the part.
#define LONGEST_SIDE 3.0f
#define WIDEST_RING 4.0f

// An edge goes around a tube if its ends' mitres part along it, or if it is the short side of a long triangle.
#define AROUND_COSINE 0.9f
#define SHORT_SIDE 0.3f

// A ring goes all the way round if its mitres cancel to this share.
#define MOST_LOPSIDED 0.4f

// Of a round ring's radius: how near to it its rim lies, and within what a vertex is the middle of a cap.
#define LEAST_RIM 0.8f
#define MOST_HUB 0.3f

// A tube has at least this share of its free vertices in rings. With the second, the others are rings gone astray.
#define LEAST_TUBE_SHARE 0.5f
#define PURE_TUBE_SHARE 0.7f

// With so few, it is what the patch's border has cut off something.
#define SCRAP_VERTICES 4u

#define MANY_NEIGHBOURS 3u
#define MOST_SIDES 128u

typedef struct tess_ring {
    tess_vec3 centre, mitre_sum;
    float mitre_lengths, radius;
    tess_vec3 axis;
    uint32_t vertex_count, side_count;
    uint32_t newest; // Of its first vertices, plus one.
    uint32_t neighbours[2], neighbour_count;
    bool is_whole, is_round, is_locked;
    bool is_edge_of_look; // Its colour or its material is not that of its neighbours.
} ring;

typedef struct tess_ring_change {
    float error;
    uint32_t ring;
    uint32_t side_count; // That it is left with. Zero removes it.
} change;

static bool goes_around(const tess_rings *rings, size_t corner, float thickness) {
    const tess_patch *patch = rings->patch;
    const size_t next = tess_next_corner(corner);
    const tess_vec3 edge = tess_patch_edge(patch, corner);
    const float length = tess_vec3_length(edge);
    if (length > LONGEST_SIDE * thickness) {
        return false;
    }
    const float longer = tess_vec3_length(tess_patch_edge(patch, next));
    const tess_vec3 parting = tess_vec3_subtract(rings->mitres[patch->firsts[patch->indices[next]]],
                                                 rings->mitres[patch->firsts[patch->indices[corner]]]);
    const float turn = tess_vec3_length(parting);
    return (longer > LONGEST_SIDE * thickness && length < SHORT_SIDE * longer) ||
           (tess_vec3_dot(parting, edge) > AROUND_COSINE * turn * length && length < LONGEST_SIDE * thickness * turn);
}

static void join_sides(tess_rings *rings) {
    const tess_patch *patch = rings->patch;
    memcpy(rings->of_vertex, patch->firsts, patch->vertex_count * sizeof *rings->of_vertex);
    for (size_t corner = 0; corner < (size_t)patch->triangle_count * 3; corner++) {
        const tess_part *part = &rings->parts->items[rings->parts->of_vertex[patch->indices[corner]]];
        if (!part->is_sheet && goes_around(rings, corner, part->thickness)) {
            tess_union_find_join(rings->of_vertex, patch->indices[corner], patch->indices[tess_next_corner(corner)]);
        }
    }
    rings->count = tess_union_find_number(rings->of_vertex, patch->vertex_count);
}

static void gather_vertices(const tess_rings *rings) {
    const tess_patch *patch = rings->patch;
    for (uint32_t vertex = 0; vertex < patch->vertex_count; vertex++) {
        ring *own = &rings->items[rings->of_vertex[vertex]];
        if (patch->firsts[vertex] == vertex) {
            own->centre = tess_vec3_mix(own->centre, patch->positions[vertex], 1.0f / (float)++own->vertex_count);
            own->mitre_sum = tess_vec3_add(own->mitre_sum, rings->mitres[vertex]);
            own->mitre_lengths += tess_vec3_length(rings->mitres[vertex]);
            own->is_locked |= patch->locked[vertex];
            rings->links[vertex] = own->newest;
            own->newest = vertex + 1;
        }
    }
}

static const tess_part *part_of(const tess_rings *rings, const ring *own) {
    return &rings->parts->items[rings->parts->of_vertex[own->newest - 1]];
}

static tess_vec3 spoke(const tess_rings *rings, const ring *own, uint32_t vertex) {
    return tess_vec3_subtract(rings->patch->positions[vertex], own->centre);
}

static void measure_ring(const tess_rings *rings, ring *own) {
    tess_vec3 longest = {0};
    for (uint32_t link = own->newest; link != 0; link = rings->links[link - 1]) {
        const tess_vec3 offset = spoke(rings, own, link - 1);
        longest = tess_vec3_dot(offset, offset) > tess_vec3_dot(longest, longest) ? offset : longest;
    }
    own->radius = tess_vec3_length(longest);
    uint32_t hubs = 0;
    for (uint32_t link = own->newest; link != 0; link = rings->links[link - 1]) {
        const tess_vec3 offset = spoke(rings, own, link - 1);
        const tess_vec3 cross = tess_vec3_cross(longest, offset);
        own->axis = tess_vec3_add_scaled(own->axis, cross, tess_vec3_dot(own->axis, cross) < 0.0f ? -1.0f : 1.0f);
        own->side_count += tess_vec3_length(offset) >= LEAST_RIM * own->radius ? 1 : 0;
        hubs += tess_vec3_length(offset) <= MOST_HUB * own->radius ? 1 : 0;
    }
    own->axis = tess_vec3_normalise(own->axis);
    own->is_whole = own->vertex_count >= 3 && own->neighbour_count > 0 &&
                    own->radius <= WIDEST_RING * part_of(rings, own)->thickness &&
                    tess_vec3_length(tess_vec3_reject(own->mitre_sum, own->axis)) <= MOST_LOPSIDED * own->mitre_lengths;
    own->is_round = own->is_whole && own->side_count + hubs == own->vertex_count && own->side_count <= MOST_SIDES;
    for (uint32_t link = own->newest; link != 0; link = rings->links[link - 1]) {
        own->is_round &= fabsf(tess_vec3_dot(spoke(rings, own, link - 1), own->axis)) <= MOST_HUB * own->radius;
    }
}

static void add_neighbour(ring *own, uint32_t other) {
    for (uint32_t index = 0; index < tess_min_u32(own->neighbour_count, 2); index++) {
        if (own->neighbours[index] == other) {
            return;
        }
    }
    own->neighbours[own->neighbour_count % 2] = other;
    own->neighbour_count = tess_min_u32(own->neighbour_count + 1, MANY_NEIGHBOURS);
}

static void link_rings(const tess_rings *rings) {
    const tess_patch *patch = rings->patch;
    for (size_t corner = 0; corner < (size_t)patch->triangle_count * 3; corner++) {
        const uint32_t from = patch->indices[corner];
        const uint32_t to = patch->indices[tess_next_corner(corner)];
        ring *own = &rings->items[rings->of_vertex[from]];
        ring *other = &rings->items[rings->of_vertex[to]];
        const tess_vertex *first = &patch->vertices[patch->firsts[from]];
        own->is_edge_of_look |= patch->vertices[from].material_slot != first->material_slot ||
                                patch->vertices[from].colour != first->colour;
        if (own != other) {
            add_neighbour(own, rings->of_vertex[to]);
            add_neighbour(other, rings->of_vertex[from]);
            own->is_edge_of_look |= patch->vertices[from].colour != patch->vertices[to].colour;
        }
    }
}

// How far it lies from the line between its neighbours, and swells beyond what they would make of it.
static float removal_error(const ring *own, const ring *before, const ring *after) {
    const tess_vec3 chord = tess_vec3_subtract(after->centre, before->centre);
    const tess_vec3 offset = tess_vec3_subtract(own->centre, before->centre);
    const float along = tess_clamp(tess_vec3_dot(offset, chord) / fmaxf(tess_vec3_dot(chord, chord), 1.0f), 0.0f, 1.0f);
    return tess_vec3_length(tess_vec3_add_scaled(offset, chord, -along)) +
           fabsf(own->radius - tess_mix(before->radius, after->radius, along));
}

static int compare_changes(const void *left, const void *right) {
    const change *a = left;
    const change *b = right;
    if (a->error != b->error) {
        return a->error < b->error ? -1 : 1;
    }
    return a->ring != b->ring ? (a->ring > b->ring) - (a->ring < b->ring)
                              : (a->side_count > b->side_count) - (a->side_count < b->side_count);
}

// Never four: a square's width changes with the side that it is seen from, twice as much as a triangle's.
static uint32_t fewer_sides(uint32_t count) {
    return count > 8 ? (count + 1) / 2 : count > 6 ? 5 : 3;
}

static void list_changes(tess_rings *rings, uint32_t index) {
    const ring *own = &rings->items[index];
    const ring *before = &rings->items[own->neighbours[0]];
    const ring *after = &rings->items[own->neighbours[1]];
    if (own->is_locked || !own->is_whole) {
        return;
    }
    if (!own->is_edge_of_look && own->neighbour_count == 2 && before->is_whole && after->is_whole) {
        rings->changes[rings->change_count++] = (change){removal_error(own, before, after), index, 0};
    }
    if (own->is_round && own->side_count > 4) {
        // As the versine of half a side's angle, with some to spare for the shading.
        const float sides = (float)fewer_sides(own->side_count);
        rings->changes[rings->change_count++] = (change){own->radius * 6.0f / (sides * sides), index, (uint32_t)sides};
    }
}

// A ring that the patch's border cuts through waits to be whole again. Edge collapses may have the other sections of a
// straight beam, where they spread nothing.
static tess_status mark_tubes(tess_arena *scratch, tess_rings *rings) {
    uint32_t(*counts)[2]; // For each part, its vertices and those of them in rings.
    TESS_TRY(TESS_NEW(scratch, counts, rings->parts->count));
    TESS_TRY(TESS_NEW(scratch, rings->is_in_tube, rings->patch->vertex_count));
    for (const ring *own = rings->items; own < rings->items + rings->count; own++) {
        uint32_t *count = counts[rings->parts->of_vertex[own->newest - 1]];
        count[0] += own->is_locked ? 0 : own->vertex_count;
        count[1] += own->is_whole && !own->is_locked ? own->vertex_count : 0;
    }
    for (ring *own = rings->items; own < rings->items + rings->count; own++) {
        const uint32_t *count = counts[rings->parts->of_vertex[own->newest - 1]];
        const tess_part *part = part_of(rings, own);
        const bool is_scrap = part->is_locked && count[0] <= SCRAP_VERTICES;
        const bool is_tube = is_scrap || (!part->is_sheet && (float)count[1] >= LEAST_TUBE_SHARE * (float)count[0]);
        const bool is_pure = (float)count[1] >= PURE_TUBE_SHARE * (float)count[0];
        const bool is_held =
            is_scrap || own->is_locked || own->is_round || (!part->fills_box && (own->is_whole || is_pure));
        for (uint32_t link = own->newest; link != 0 && is_tube && is_held; link = rings->links[link - 1]) {
            rings->is_in_tube[link - 1] = true;
            rings->tube_vertices += count[1] > 0 ? 1 : 0;
        }
    }
    return TESS_OK;
}

tess_status tess_find_rings(tess_arena *scratch, const tess_patch *patch, const tess_parts *parts,
                            const tess_vec3 *mitres, tess_rings *rings) {
    *rings = (tess_rings){.patch = patch, .parts = parts, .mitres = mitres};
    TESS_TRY(TESS_NEW(scratch, rings->of_vertex, patch->vertex_count));
    TESS_TRY(TESS_NEW(scratch, rings->links, patch->vertex_count));
    join_sides(rings);
    TESS_TRY(TESS_NEW(scratch, rings->items, rings->count));
    TESS_TRY(TESS_NEW(scratch, rings->changes, 2 * (size_t)rings->count));
    gather_vertices(rings);
    link_rings(rings);
    for (uint32_t index = 0; index < rings->count; index++) {
        measure_ring(rings, &rings->items[index]);
    }
    for (uint32_t index = 0; index < rings->count; index++) {
        list_changes(rings, index);
    }
    qsort(rings->changes, rings->change_count, sizeof(change), compare_changes);
    return mark_tubes(scratch, rings);
}

// What a level does with one ring.
typedef struct ring_fate {
    uint32_t onto;       // The ring that it moves onto, plus one.
    uint32_t side_count; // Zero if it keeps them all.
    bool stays, is_present, is_pinned;
} ring_fate;

// Each vertex goes along one of its edges, to the end that lies on the same side of the tube.
static void find_destinations(const tess_rings *rings, const ring_fate *fates, uint32_t *destinations,
                              float *likenesses) {
    const tess_patch *patch = rings->patch;
    for (size_t end = 0; end < (size_t)patch->triangle_count * 6; end++) {
        const size_t corners[2] = {end / 2, tess_next_corner(end / 2)};
        const uint32_t from = patch->firsts[patch->indices[corners[end % 2]]];
        const uint32_t to = patch->firsts[patch->indices[corners[1 - end % 2]]];
        const uint32_t own = rings->of_vertex[from];
        if (fates[own].onto == 0 || rings->of_vertex[to] != fates[own].onto - 1) {
            continue;
        }
        const float likeness = tess_vec3_dot(
            tess_vec3_normalise(tess_vec3_subtract(patch->positions[from], rings->items[own].centre)),
            tess_vec3_normalise(tess_vec3_subtract(patch->positions[to], rings->items[fates[own].onto - 1].centre)));
        if (destinations[from] == 0 || likeness > likenesses[from]) {
            destinations[from] = to + 1;
            likenesses[from] = likeness;
        }
    }
}

// The corners of a regular polygon each take the vertex nearest to them, and the other vertices follow those. All of a
// part's polygons start on the same side, so that the tube does not twist, but each part's on another.
static void lose_sides(const tess_rings *rings, const ring *own, uint32_t count, tess_patch *coarse,
                       uint32_t *destinations) {
    const tess_frame_box *box = &part_of(rings, own)->box;
    const size_t thinner = box->half_sizes[0] < box->half_sizes[1] ? 0 : 1;
    const tess_vec3 side =
        tess_vec3_reject(box->axes[box->half_sizes[2] <= box->half_sizes[thinner] ? 2 : thinner], own->axis);
    const tess_vec3 first = tess_vec3_length(side) > 0.1f ? tess_vec3_normalise(side) : tess_vec3_across(own->axis);
    const tess_vec3 second = tess_vec3_cross(own->axis, first);
    const float start = TESS_GOLDEN_ANGLE * (float)(rings->parts->of_vertex[own->newest - 1] % 64);
    tess_vec3 corners[MOST_SIDES];
    uint32_t takers[MOST_SIDES] = {0};
    for (uint32_t corner = 0; corner < count; corner++) {
        const float angle = start + 2.0f * TESS_PI * (float)corner / (float)count;
        corners[corner] = tess_vec3_add_scaled(tess_vec3_scale(first, cosf(angle)), second, sinf(angle));
        float most = -FLT_MAX;
        for (uint32_t link = own->newest; link != 0; link = rings->links[link - 1]) {
            const float along = tess_vec3_dot(spoke(rings, own, link - 1), corners[corner]);
            takers[corner] = along > most ? link - 1 : takers[corner];
            most = fmaxf(most, along);
        }
    }
    for (uint32_t link = own->newest; link != 0; link = rings->links[link - 1]) {
        float most = -FLT_MAX;
        for (uint32_t corner = 0; corner < count; corner++) {
            const float along = tess_vec3_dot(spoke(rings, own, link - 1), corners[corner]);
            destinations[link - 1] = along > most ? takers[corner] + 1 : destinations[link - 1];
            most = fmaxf(most, along);
        }
    }
    // With the same perimeter, it is as wide on average.
    const float sides = (float)own->side_count;
    const float radius = own->radius * sides * sinf(TESS_PI / sides) / ((float)count * sinf(TESS_PI / (float)count));
    for (uint32_t corner = 0; corner < count; corner++) {
        destinations[takers[corner]] = takers[corner] + 1;
        coarse->positions[takers[corner]] = tess_vec3_add_scaled(own->centre, corners[corner], radius);
    }
}

// Returns about how many triangles that saves.
static uint32_t decide(const tess_rings *rings, const change *wanted, ring_fate *fates) {
    const ring *own = &rings->items[wanted->ring];
    ring_fate *fate = &fates[wanted->ring];
    if (!fate->is_present || fate->is_pinned || fate->onto != 0) {
        return 0;
    }
    if (wanted->side_count > 0) {
        fate->side_count = wanted->side_count;
        return own->neighbour_count * (own->vertex_count - wanted->side_count);
    }
    if (fate->stays) {
        return 0;
    }
    fate->onto = own->neighbours[1] + 1;
    fates[own->neighbours[0]].stays = fates[own->neighbours[1]].stays = true;
    return 2 * (fate->side_count > 0 ? fate->side_count : own->vertex_count);
}

tess_status tess_simplify_rings(tess_arena *scratch, const tess_rings *rings, const bool *pinned, float limit,
                                uint32_t target, tess_patch *coarse, float *worst) {
    if (rings->change_count == 0 || rings->changes[0].error > limit) {
        return TESS_OK;
    }
    ring_fate *fates;
    uint32_t *destinations;
    float *likenesses;
    TESS_TRY(TESS_NEW(scratch, fates, rings->count));
    TESS_TRY(TESS_NEW(scratch, destinations, coarse->vertex_count));
    TESS_TRY(TESS_NEW(scratch, likenesses, coarse->vertex_count));
    for (size_t corner = 0; corner < (size_t)coarse->triangle_count * 3; corner++) {
        const uint32_t first = coarse->firsts[coarse->indices[corner]];
        fates[rings->of_vertex[first]].is_present = true;
        fates[rings->of_vertex[first]].is_pinned |= pinned[first];
    }
    uint32_t saved = 0;
    for (const change *each = rings->changes;
         each < rings->changes + rings->change_count && each->error <= limit && target + saved < coarse->triangle_count;
         each++) {
        const uint32_t saving = decide(rings, each, fates);
        saved += saving;
        *worst = saving > 0 ? fmaxf(*worst, each->error) : *worst;
    }
    find_destinations(rings, fates, destinations, likenesses);
    tess_merge_vertices(coarse, destinations);
    memset(destinations, 0, coarse->vertex_count * sizeof *destinations);
    for (uint32_t index = 0; index < rings->count; index++) {
        if (fates[index].side_count > 0 && fates[index].onto == 0) {
            lose_sides(rings, &rings->items[index], fates[index].side_count, coarse, destinations);
        }
    }
    tess_merge_vertices(coarse, destinations);
    return TESS_OK;
}
