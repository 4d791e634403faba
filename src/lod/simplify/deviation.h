// How far a simplified patch lies from the source: a two-sided Hausdorff distance, by samples. The simplifier's QEM
// figure is a mean over planes, which overlooks a thin part that shrinks along itself and a piece that vanishes.
#ifndef TESS_LOD_SIMPLIFY_DEVIATION_H
#define TESS_LOD_SIMPLIFY_DEVIATION_H

#include "lod/simplify/bvh.h"
#include "lod/simplify/sample_poses.h"

// A place where the two surfaces are apart.
typedef struct tess_gap {
    tess_vec3 position;
    float distance;
    uint32_t fine_triangle; // The nearest.
} tess_gap;

// Lengths are in position steps.
typedef struct tess_deviation {
    float lost;  // The furthest that the fine patch or one of its witnesses lies from the coarse patch.
    float added; // The furthest that the coarse patch lies from the fine one.
    float posed; // For a skin, the furthest that either lies from the other in any pose.
    uint32_t gap_count;
    tess_gap *gaps; // For each coarse triangle, the widest of either kind.
} tess_deviation;

// Measures `coarse`, which has triangles, against the patch in `fine`, and gives it its witnesses. Distances up to
// `near` count as zero. Triangles are probed at their corners and middles, and for a close look along their sides too.
tess_status tess_measure_deviation(tess_arena *scratch, tess_bvh *fine, tess_patch *coarse, float near, bool close_look,
                                   tess_deviation *deviation);

// How far a simplified skin lies from the finer one in the sample poses and the morph targets. Points of each are
// paired with the nearest point of the other at rest, and followed through the poses. So sliding along the surface
// counts too, and a limb is not excused by another that happens to pass by.

// Sets `posed` in a deviation that tess_measure_deviation has made of the same patches, and adds to its gaps. Distances
// up to `near` are only estimated.
tess_status tess_measure_posed_deviation(tess_arena *scratch, const tess_bending *bending, tess_bvh *fine,
                                         const tess_patch *coarse, float near, tess_deviation *deviation);

#endif
