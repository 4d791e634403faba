// Making a patch with fewer triangles, and saying how different it looks.
#ifndef TESS_GEOMETRY_SIMPLIFY_H
#define TESS_GEOMETRY_SIMPLIFY_H

#include "geometry/patch.h"

// Lengths are in position steps.
typedef struct tess_simplified {
    tess_patch patch;    // Welded. It has no triangles if nothing worth a level could be made.
    float deviation;     // The greatest distance between the two surfaces.
    float shading_error; // The size of the patches of surface whose normals, colours or UVs have changed noticeably.
} tess_simplified;

// Aims for `target` triangles. Locked vertices stay, with the edges between them, and a closed surface stays closed.
tess_status tess_simplify(tess_scratch *scratch, const tess_patch *patch, uint32_t target, tess_simplified *result);

#endif
