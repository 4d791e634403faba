// The simplifiers of last resort, which no seam, hole or tangle can stall.
#ifndef TESS_LOD_SIMPLIFY_MERGE_H
#define TESS_LOD_SIMPLIFY_MERGE_H

#include "lod/simplify/patch.h"

// Shrinks the shortest edges to nothing until `target` triangles are left, or no edge can go without the last one.
// Vertices take their attributes with them, so each triangle keeps to its own part of a texture and to its material.
// `error` is in position steps.
tess_status tess_merge_short_edges(tess_arena *scratch, tess_patch *patch, uint32_t target, float *error);

// Moves each first vertex, with all at its position, onto the one that `destinations` names, plus one, if that is not
// zero. No destination may move itself. Drops the triangles that collapse.
void tess_merge_vertices(tess_patch *patch, const uint32_t *destinations);

// Gives all the vertices of one position and material the same attributes.
void tess_merge_seams(tess_patch *patch, float *error);

#endif
