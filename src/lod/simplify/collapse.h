// The usual simplifier: meshoptimizer's edge collapses by quadric error metrics (QEM; Garland and Heckbert, "Surface
// Simplification Using Quadric Error Metrics", 1997), with attributes weighed and seams kept.
#ifndef TESS_LOD_SIMPLIFY_COLLAPSE_H
#define TESS_LOD_SIMPLIFY_COLLAPSE_H

#include "lod/simplify/sample_poses.h"

typedef struct tess_collapse_desc {
    const tess_bending *bending; // NULL without a skin.
    const bool *pinned;          // By their first vertices, positions that stay besides the locked ones.
    const tess_vec3 *positions;  // The shape by which collapses are judged, which need not be the patch's own.
    uint32_t target;             // Triangles.
    float limit;                 // It stops short of the target rather than pass this error.
} tess_collapse_desc;

// Changes only the triangles. `error` is the simplifier's estimate in position steps, of shape and shading together.
tess_status tess_collapse_edges(tess_arena *scratch, tess_patch *patch, const tess_collapse_desc *desc, float *error);

#endif
