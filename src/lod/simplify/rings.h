// The cross-sections of wires, pipes and bars. Edge collapses take a bend out of one side of a wire at a time, which
// spreads it into a ribbon as wide as the error. Here a whole ring of vertices goes at once, or loses
// sides evenly.
#ifndef TESS_LOD_SIMPLIFY_RINGS_H
#define TESS_LOD_SIMPLIFY_RINGS_H

#include "lod/simplify/parts.h"

typedef struct tess_rings {
    const tess_patch *patch;
    const tess_parts *parts;
    const tess_vec3 *mitres;
    uint32_t *of_vertex;
    uint32_t *links; // For each first vertex, the next of its ring, plus one.
    struct tess_ring *items;
    uint32_t count;
    struct tess_ring_change *changes; // By rising error.
    uint32_t change_count;
    bool *is_in_tube; // For each first vertex, whether edge collapses should leave it alone. NULL if none is.
    uint32_t tube_vertices;
} tess_rings;

tess_status tess_find_rings(tess_arena *scratch, const tess_patch *patch, const tess_parts *parts,
                            const tess_vec3 *mitres, tess_rings *rings);

// In `coarse`, a copy of the patch that may have fewer triangles, moves rings onto their neighbours and gives others
// fewer sides, until it has `target` triangles or the error would pass `limit`. Raises `worst` to the errors taken.
tess_status tess_simplify_rings(tess_arena *scratch, const tess_rings *rings, const bool *pinned, float limit,
                                uint32_t target, tess_patch *coarse, float *worst);

#endif
