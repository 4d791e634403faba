// A patch is a small mesh of its own, which one thread works on: a chunk of the source, or a group's clusters.
#ifndef TESS_LOD_SIMPLIFY_PATCH_H
#define TESS_LOD_SIMPLIFY_PATCH_H

#include "base/arena.h"
#include "mesh/vertex.h"

// A point that later levels must take account of. With a `side` of zero it is one of the source that simplification has
// left behind: they measure their distance from it too, so a part that wears away a little at each level is seen to
// have gone as far as it has. Otherwise it lies halfway to a close layer, and they must stay above it (1) or below
// (-1).
typedef struct tess_witness {
    tess_vec3 position;
    uint32_t triangle; // The nearest.
    float side;
} tess_witness;

// What becomes of a vertex on an open border. Zeroed, it is free.
typedef struct tess_note {
    int16_t stitch[3]; // The move that closes a crack in the source. It is made when level 0 is simplified.
    bool is_kept;      // Something else meets it.
} tess_note;

static inline bool tess_note_says_anything(const tess_note *note) {
    return note->is_kept || (note->stitch[0] | note->stitch[1] | note->stitch[2]) != 0;
}

typedef struct tess_patch {
    tess_vertex_format format;
    uint32_t vertex_count;
    uint32_t triangle_count;
    tess_vertex *vertices;
    uint32_t *indices; // A triangle has the material slot of its first vertex.
    bool *locked;      // For each vertex, whether it must stay: another patch has its position too, or a kept border.
    tess_vec3 *positions; // For each vertex, in position steps.
    uint32_t *firsts;     // For each vertex, the first with its position and, in a skin, of its plate; see mesh/weld.h.
    tess_note *notes;     // For each vertex, or NULL.
    uint32_t witness_count;
    tess_witness *witnesses; // Read from clusters, they are in the order of their triangles.
} tess_patch;

static inline bool tess_patch_has_skin(const tess_patch *patch) {
    return (patch->format.attributes & TESS_HAS_SKIN) != 0;
}

// Makes a zeroed patch with these counts.
tess_status tess_patch_create(tess_arena *scratch, const tess_vertex_format *format, uint32_t vertex_count,
                              uint32_t triangle_count, tess_patch *patch);

// Copies all but the witnesses.
tess_status tess_patch_copy(tess_arena *scratch, const tess_patch *patch, tess_patch *copy);

// Merges equal vertices, drops unused ones, and brings `positions` and `firsts` up to date.
tess_status tess_patch_weld(tess_arena *scratch, tess_patch *patch);

// Whether two of its corners have one position.
static inline bool tess_patch_is_collapsed(const tess_patch *patch, size_t triangle) {
    const uint32_t a = patch->firsts[patch->indices[triangle * 3]];
    const uint32_t b = patch->firsts[patch->indices[triangle * 3 + 1]];
    const uint32_t c = patch->firsts[patch->indices[triangle * 3 + 2]];
    return a == b || b == c || c == a;
}

// Drops the collapsed triangles, which leaves a closed surface closed.
void tess_patch_drop_collapsed(tess_patch *patch);

// Gives every vertex the `positions` of its first, and rounds it to the grid there.
void tess_patch_settle(tess_patch *patch);

// A corner is a place in `indices`. Its edge runs from it to the next of its triangle.
#define TESS_NO_CORNER UINT32_MAX

static inline size_t tess_next_corner(size_t place) {
    return place % 3 == 2 ? place - 2 : place + 1;
}

static inline tess_vec3 tess_patch_corner(const tess_patch *patch, size_t place) {
    return patch->positions[patch->indices[place]];
}

static inline tess_vec3 tess_patch_edge(const tess_patch *patch, size_t place) {
    return tess_vec3_subtract(tess_patch_corner(patch, tess_next_corner(place)), tess_patch_corner(patch, place));
}

// For each vertex, the number of its part: of the set of triangles that are connected by their positions.
tess_status tess_patch_number_parts(tess_arena *scratch, const tess_patch *patch, uint32_t **numbers, uint32_t *count);

// For each corner, the one whose edge runs back between the same positions, or TESS_NO_CORNER. They come in pairs.
tess_status tess_patch_find_opposites(tess_arena *scratch, const tess_patch *patch, uint32_t **opposites);

// For each first vertex, whether an open edge ends there.
tess_status tess_patch_find_open_vertices(tess_arena *scratch, const tess_patch *patch, bool **is_open);

// Whether triangles with this sum of normals, each as long as its area, face mostly one way. Those of a solid or a tube
// cancel out.
static inline bool tess_is_sheet(tess_vec3 facing, float area) {
    return tess_vec3_hypot(facing) >= 0.3f * area;
}

// For a positive definite matrix of three rows.
tess_vec3 tess_solve_symmetric(const tess_vec3 *rows, tess_vec3 right_side);

tess_box tess_patch_box(const tess_patch *patch);

// The triangle's normal, with a length of twice its area.
static inline tess_vec3 tess_patch_cross(const tess_patch *patch, size_t triangle) {
    const uint32_t *corners = patch->indices + triangle * 3;
    const tess_vec3 origin = patch->positions[corners[0]];
    return tess_vec3_cross(tess_vec3_subtract(patch->positions[corners[1]], origin),
                           tess_vec3_subtract(patch->positions[corners[2]], origin));
}

// Of the triangle's corners, the one nearest to `point`, as a place in `indices`.
size_t tess_patch_nearest_corner(const tess_patch *patch, size_t triangle, tess_vec3 point);

#endif
