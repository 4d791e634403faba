// The distance from a point to a patch's surface, through a bounding volume hierarchy (BVH).
#ifndef TESS_LOD_SIMPLIFY_BVH_H
#define TESS_LOD_SIMPLIFY_BVH_H

#include "lod/simplify/patch.h"

// A BVH over the triangles in their own order, in which neighbours are already close together.
typedef struct tess_bvh {
    const tess_patch *patch;
    struct tess_bvh_node *levels[11]; // The children of level 0 are triangles.
    uint32_t child_counts[11];
    uint32_t top;
    uint32_t last_hit; // The triangle that the last search found.
} tess_bvh;

// The square of the distance to one triangle. Any above `limit` may be given as FLT_MAX.
float tess_square_distance(const tess_patch *patch, size_t triangle, tess_vec3 point, float limit);

// The patch must have triangles.
tess_status tess_bvh_create(tess_arena *scratch, const tess_patch *patch, tess_bvh *boxes);

// A distance below `near` is given as `near`, which saves most of the search. Quickest for one point near the last.
float tess_bvh_distance(tess_bvh *boxes, tess_vec3 point, float near);

// Sets `last_hit` to the nearest of the triangles whose entry in `kinds` has a bit of `wanted`, if there is one.
void tess_bvh_find_kin(tess_bvh *boxes, tess_vec3 point, const uint64_t *kinds, uint64_t wanted);

// All within `margin`, along each axis, of the segment from `middle - reach` to `middle + reach`.
typedef struct tess_sweep {
    tess_vec3 middle, reach;
    float margin;
} tess_sweep;

// Calls `visit` for each triangle whose box the sweep touches. Threads may share the BVH for this.
void tess_bvh_sweep(const tess_bvh *boxes, const tess_sweep *sweep, void (*visit)(void *context, uint32_t triangle),
                    void *context);

#endif
