// A coarse grid saves memory and welds seams that differ by noise, so it is made finer only for a reason: small
// triangles, surfaces that lie close upon each other, and wide ones upon which another mesh may lie.
#include "mesh/position_step.h"

#include "base/arena.h"
#include "base/error.h"
#include "mesh/source.h"

#include <stdlib.h>

#define STEPS_A_SIDE 65536.0f
#define STEPS_A_SMALL_TRIANGLE 32.0f
#define SAMPLED_TRIANGLES 16384u

// Rounding can bring two tilted surfaces closer by nearly twice the step.
#define STEPS_A_GAP 4.0f

// Of the square on a mesh's longest side, what makes a triangle wide, and what makes its wide triangles a ground. A
// ground or a flat mesh gets so many steps to that side.
#define WIDE_SHARE (1.0f / 64.0f)
#define GROUND_SHARE 0.25f
#define STEPS_A_GROUND_SIDE 0x1p22f

// Larger meshes of one material are scans, whose gaps are noise, so only their long triangles are looked at.
#define MOST_TRIANGLES_LOOKED_AT 65536u
#define STEPS_A_LONG_TRIANGLE 1024.0f

#define MOST_PROBES 1024u

// A rim is so many times longer than it is high.
#define RIM_LENGTH 64.0f

static float largest(tess_vec3 a) {
    return fmaxf(a.x, fmaxf(a.y, a.z));
}

float tess_largest_magnitude(tess_box box) {
    return fmaxf(largest(box.max), largest(tess_vec3_scale(box.min, -1.0f)));
}

float tess_power_of_two_at_most(float value) {
    return ldexpf(1.0f, ilogbf(fmaxf(value, TESS_FINEST_STEP)));
}

float tess_finest_step(tess_box box) {
    const float exact = tess_largest_magnitude(box) / (float)TESS_GRID_LIMIT;
    const float step = tess_power_of_two_at_most(exact);
    return step < exact ? step * 2.0f : step;
}

// A power of two that only about one triangle in a hundred is smaller than.
static float small_triangle_size(const tess_geometry *geometry, float side) {
    uint32_t halvings[32] = {0}; // Triangles by how often the mesh's side must be halved to get their size.
    uint32_t samples = 0;
    const size_t stride = tess_divide_up(geometry->triangle_count, SAMPLED_TRIANGLES);
    for (size_t triangle = 0; triangle < geometry->triangle_count; triangle += stride) {
        tess_box box = tess_box_empty();
        for (size_t corner = 0; corner < 3; corner++) {
            box = tess_box_include(box, tess_corner_position(geometry, triangle * 3 + corner));
        }
        const float size = tess_longest_side(box);
        if (size > 0.0f) {
            halvings[tess_min_u32((uint32_t)(ilogbf(side) - ilogbf(size)), TESS_COUNT(halvings) - 1)]++;
            samples++;
        }
    }
    int depth = (int)TESS_COUNT(halvings) - 1;
    for (uint32_t smaller = halvings[depth]; depth > 0 && smaller <= samples / 100; smaller += halvings[depth]) {
        depth--;
    }
    return ldexpf(tess_power_of_two_at_most(side), -depth);
}

// Lengths are in steps of the grid that is being tried, so that their squares fit a float at any scale.
typedef struct facet {
    tess_vec3 corners[3];
    tess_vec3 normal; // Of length 1, or zero.
    float area;
} facet;

// The middle of a triangle that may lie upon another.
typedef struct probe {
    float along; // The survey's axis.
    tess_vec3 point;
    facet face;
} probe;

typedef struct survey {
    const tess_geometry *geometry;
    float step, side; // The side is in steps.
    size_t axis;
    bool is_flat;
    TESS_LIST(probe) probes;
    float displaced_share; // Of the wide triangles that rounding takes off their planes.
    float needed;          // The share of `step` that will do.
} survey;

static float on_axis(tess_vec3 point, size_t axis) {
    return axis == 0 ? point.x : axis == 1 ? point.y : point.z;
}

static tess_box load_corners(const survey *work, size_t triangle, facet *face) {
    tess_box box = tess_box_empty();
    for (size_t corner = 0; corner < 3; corner++) {
        face->corners[corner] =
            tess_vec3_scale(tess_corner_position(work->geometry, 3 * triangle + corner), 1.0f / work->step);
        box = tess_box_include(box, face->corners[corner]);
    }
    return box;
}

static tess_vec3 edge_of(const facet *face, size_t edge) {
    return tess_vec3_subtract(face->corners[(edge + 1) % 3], face->corners[edge]);
}

static void find_normal(facet *face) {
    const tess_vec3 across = tess_vec3_cross(edge_of(face, 0), edge_of(face, 1));
    face->normal = tess_vec3_normalise(across);
    face->area = 0.5f * tess_vec3_dot(across, face->normal);
}

// Whether none of its vertices has been seen, as holds for the first triangle of each separate piece.
static bool starts_a_piece(const tess_geometry *geometry, size_t triangle, bool *is_seen) {
    bool is_new = true;
    for (size_t corner = 3 * triangle; corner < 3 * triangle + 3; corner++) {
        is_new = is_new && !is_seen[tess_corner_vertex(geometry, corner)];
        is_seen[tess_corner_vertex(geometry, corner)] = true;
    }
    return is_new;
}

static int compare_probes(const void *left, const void *right) {
    const float a = ((const probe *)left)->along;
    const float b = ((const probe *)right)->along;
    return (a > b) - (a < b);
}

// Each material has its share of the probes, so that one mark is not lost among a ground's many pieces.
static tess_status place_probes(survey *work, tess_arena *scratch, uint32_t slot_count) {
    const tess_geometry *geometry = work->geometry;
    bool *is_seen = NULL;
    uint32_t *left = NULL; // For each slot, the pieces that are still to come, and then its stride.
    TESS_LIST(uint32_t) starts = {0};
    TESS_TRY(TESS_NEW(scratch, is_seen, geometry->vertex_count));
    TESS_TRY(TESS_NEW(scratch, left, 2 * (size_t)slot_count));
    for (uint32_t triangle = 0; triangle < geometry->triangle_count; triangle++) {
        if (starts_a_piece(geometry, triangle, is_seen)) {
            TESS_TRY(TESS_APPEND(scratch, starts, triangle));
            uint32_t *own = left + 2 * (size_t)(slot_count > 1 ? geometry->material_slots[triangle] : 0);
            own[1] = tess_divide_up(++own[0], tess_divide_up(MOST_PROBES, slot_count));
        }
    }
    for (size_t index = 0; index < starts.count; index++) {
        uint32_t *own = left + 2 * (size_t)(slot_count > 1 ? geometry->material_slots[starts.items[index]] : 0);
        if (--own[0] % own[1] == 0) {
            facet face;
            load_corners(work, starts.items[index], &face);
            const tess_vec3 inwards = tess_vec3_subtract(edge_of(&face, 0), edge_of(&face, 2));
            const tess_vec3 middle = tess_vec3_add_scaled(face.corners[0], inwards, 1.0f / 3.0f);
            TESS_TRY(TESS_APPEND(scratch, work->probes, ((probe){on_axis(middle, work->axis), middle, face})));
        }
    }
    if (work->probes.count > 0) {
        qsort(work->probes.items, work->probes.count, sizeof(probe), compare_probes);
    }
    return TESS_OK;
}

// A gap along `direction` that floats cannot tell from none is no gap.
static void note_gap(survey *work, const facet *face, tess_vec3 direction, float gap) {
    float noise = 0.0f;
    for (size_t axis = 0; axis < 3; axis++) {
        for (size_t corner = 0; corner < 3; corner++) {
            noise += FLT_EPSILON * fabsf(on_axis(direction, axis) * on_axis(face->corners[corner], axis));
        }
    }
    if (gap > fmaxf(noise, work->side / (float)TESS_GRID_LIMIT)) {
        work->needed = fminf(work->needed, gap / STEPS_A_GAP);
    }
}

static bool lies_over(const facet *face, tess_vec3 point) {
    bool is_inside = true;
    for (size_t edge = 0; edge < 3; edge++) {
        const tess_vec3 offset = tess_vec3_subtract(point, face->corners[edge]);
        is_inside = is_inside && tess_vec3_dot(tess_vec3_cross(edge_of(face, edge), offset), face->normal) >= 0.0f;
    }
    return is_inside;
}

// Zero for surfaces that only cross or meet at a shallow angle.
static float even_gap(const facet *face, const facet *layer) {
    float low = FLT_MAX;
    float high = -FLT_MAX;
    for (size_t corner = 0; corner < 3; corner++) {
        const float height = tess_vec3_dot(tess_vec3_subtract(layer->corners[corner], face->corners[0]), face->normal);
        low = tess_lesser(low, height);
        high = tess_greater(high, height);
    }
    const float least = tess_greater(low, -high);
    return high - low <= least ? least : 0.0f;
}

static void look_for_layers(survey *work, const facet *face, tess_box box) {
    const tess_vec3 margin = {STEPS_A_GAP, STEPS_A_GAP, STEPS_A_GAP};
    box = (tess_box){tess_vec3_subtract(box.min, margin), tess_vec3_add(box.max, margin)};
    size_t first = 0;
    for (size_t end = work->probes.count; first < end;) {
        const size_t middle = first + (end - first) / 2;
        if (work->probes.items[middle].along < on_axis(box.min, work->axis)) {
            first = middle + 1;
        } else {
            end = middle;
        }
    }
    for (; first < work->probes.count && work->probes.items[first].along <= on_axis(box.max, work->axis); first++) {
        const probe *each = &work->probes.items[first];
        if (tess_box_contains(box, each->point) && lies_over(face, each->point)) {
            note_gap(work, face, face->normal, even_gap(face, &each->face));
        }
    }
}

// The side of something raised or engraved has a right angle, which tells it from a sliver.
static void look_for_rims(survey *work, const facet *face) {
    for (size_t edge = 0; edge < 3; edge++) {
        const tess_vec3 rise = edge_of(face, edge);
        const float square = tess_vec3_dot(rise, rise);
        if (square < STEPS_A_GAP * STEPS_A_GAP && 2.0f * face->area > RIM_LENGTH * square) {
            const tess_vec3 up = tess_vec3_normalise(rise);
            const tess_vec3 run = tess_vec3_normalise(edge_of(face, (edge + 1) % 3));
            note_gap(work, face, up, fabsf(tess_vec3_dot(up, run)) < 1.0f / RIM_LENGTH ? sqrtf(square) : 0.0f);
        }
    }
}

static void weigh_wide_surface(survey *work, const facet *face) {
    const float share = face->area / (work->side * work->side);
    bool is_displaced = false;
    for (size_t corner = 0; corner < 3 && (work->is_flat || share > WIDE_SHARE); corner++) {
        const tess_vec3 point = face->corners[corner];
        const tess_vec3 moved = tess_vec3_subtract(TESS_VEC3(rintf(point.x), rintf(point.y), rintf(point.z)), point);
        is_displaced = is_displaced || fabsf(tess_vec3_dot(moved, face->normal)) > work->side / STEPS_A_GROUND_SIDE;
    }
    work->displaced_share += is_displaced ? share : 0.0f;
    if (is_displaced && (work->is_flat || work->displaced_share > GROUND_SHARE)) {
        work->needed = fminf(work->needed, work->side / STEPS_A_GROUND_SIDE);
    }
}

static bool is_short(const tess_geometry *geometry, size_t triangle, float length) {
    const float *a = geometry->positions + (size_t)tess_corner_vertex(geometry, triangle * 3) * 3;
    const float *b = geometry->positions + (size_t)tess_corner_vertex(geometry, triangle * 3 + 1) * 3;
    const float *c = geometry->positions + (size_t)tess_corner_vertex(geometry, triangle * 3 + 2) * 3;
    float longest = 0.0f;
    for (size_t axis = 0; axis < 3; axis++) {
        const float high = tess_greater(a[axis], tess_greater(b[axis], c[axis]));
        longest = tess_greater(longest, high - tess_lesser(a[axis], tess_lesser(b[axis], c[axis])));
    }
    return longest < length;
}

static tess_status survey_triangles(survey *work, tess_arena *scratch) {
    const tess_geometry *geometry = work->geometry;
    const uint32_t slot_count = tess_count_material_slots(geometry);
    const bool looks_at_all = geometry->triangle_count <= MOST_TRIANGLES_LOOKED_AT || slot_count > 1 || work->is_flat;
    bool has_probes = false;
    for (size_t triangle = 0; triangle < geometry->triangle_count; triangle++) {
        if (!looks_at_all && is_short(geometry, triangle, STEPS_A_LONG_TRIANGLE * work->step)) {
            continue;
        }
        facet face;
        const tess_box box = load_corners(work, triangle, &face);
        TESS_TRY(has_probes ? TESS_OK : place_probes(work, scratch, slot_count));
        has_probes = true;
        find_normal(&face);
        look_for_layers(work, &face, box);
        look_for_rims(work, &face);
        weigh_wide_surface(work, &face);
    }
    return TESS_OK;
}

tess_status tess_default_position_step(const tess_geometry *geometry, const tess_allocator *allocator, tess_box box,
                                       float *step) {
    const float side = tess_longest_side(box);
    const float wanted = fminf(side / STEPS_A_SIDE, small_triangle_size(geometry, side) / STEPS_A_SMALL_TRIANGLE);
    *step = fmaxf(tess_power_of_two_at_most(wanted), tess_finest_step(box));
    const tess_vec3 size = tess_vec3_subtract(box.max, box.min);
    survey work = {.geometry = geometry,
                   .step = *step,
                   .side = side / *step,
                   .axis = size.x == side   ? 0
                           : size.y == side ? 1
                                            : 2,
                   .is_flat = fminf(size.x, fminf(size.y, size.z)) < STEPS_A_GAP * *step,
                   .needed = 1.0f};
    tess_arena scratch = tess_arena_make(allocator);
    const tess_status status = survey_triangles(&work, &scratch);
    tess_arena_release(&scratch);
    *step = fmaxf(tess_power_of_two_at_most(*step * work.needed), tess_finest_step(box));
    return status;
}
