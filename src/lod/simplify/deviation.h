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

// What is known of a coarse patch before it is measured, which saves most of the searching. The arrays may be NULL.
typedef struct tess_leads {
    uint32_t *coarse_triangles; // For each fine triangle, one nearby.
    uint32_t *fine_triangles;   // And for each coarse one.

    // For the middle of each fine triangle, and then for each fine first vertex: the square of a distance within which
    // it lies from the coarse patch, or zero if none is known.
    float *squares;
    bool has_moved_far; // Otherwise the coarse patch's corners are taken to lie near the fine one.
} tess_leads;

// Measures `coarse`, which has triangles, against the patch in `fine`, and adds to its witnesses. Distances up to
// `near` count as zero. Triangles are probed at their corners and middles, and for a close look along their sides too.
tess_status tess_measure_deviation(tess_arena *scratch, tess_bvh *fine, tess_patch *coarse, const tess_leads *leads,
                                   float near, bool close_look, tess_deviation *deviation);

// How far a simplified skin lies from the finer one in the sample poses and the morph targets. Points of each are
// paired with the nearest point of the other at rest, and followed through the poses. So sliding along the surface
// counts too, and a limb is not excused by another that happens to pass by.

// Sets `posed` in a deviation that tess_measure_deviation has made of the same patches, and adds to its gaps. Distances
// up to `near` are only estimated.
tess_status tess_measure_posed_deviation(tess_arena *scratch, const tess_bending *bending, tess_bvh *fine,
                                         const tess_patch *coarse, float near, tess_deviation *deviation);

#endif
