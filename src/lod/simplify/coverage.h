// How much of the screen some triangles cover, seen from each of a fixed set of directions.
#ifndef TESS_LOD_SIMPLIFY_COVERAGE_H
#define TESS_LOD_SIMPLIFY_COVERAGE_H

#include "lod/simplify/patch.h"

#define TESS_VIEWS 12

// In square position steps.
typedef struct tess_coverage {
    float areas[TESS_VIEWS];
} tess_coverage;

// Some of a patch's triangles. It must hold both triangles of each edge that has two.
typedef struct tess_triangle_set {
    const tess_patch *patch;
    const uint32_t *opposites; // See tess_patch_find_opposites.
    const uint32_t *triangles;
    uint32_t count;
} tess_triangle_set;

// Room for the work, which grows as needed. Zeroed but for its arena, it is ready.
typedef struct tess_coverage_meter {
    tess_arena *scratch;

    // The material is not known here. This gives the mean of what one-sided and two-sided faces would hide, which for a
    // solid are equal. It suits a cutout too.
    bool may_be_one_sided;
    TESS_LIST(uint16_t) facings;
    TESS_LIST(uint64_t) corners;
    TESS_LIST(struct tess_contour_edge) contour;
    TESS_LIST(struct tess_crossing) crossings;
} tess_coverage_meter;

// The area that they hide, whichever way they face. It is good to about one per cent, however thin they are.
tess_status tess_measure_coverage(tess_coverage_meter *meter, const tess_triangle_set *set, tess_coverage *coverage);

// The same from a few of the sides, and more roughly. Only its ratio to another such figure means much.
tess_status tess_sample_coverage(tess_coverage_meter *meter, const tess_triangle_set *set, float *coverage);

// The sum of their projected areas, as if none hid another. It is much quicker.
tess_coverage tess_projected_area(const tess_triangle_set *set);

float tess_mean_coverage(const tess_coverage *coverage);

#endif
