// Choosing the triangles of a level where a patch has parts that plain edge collapses would wear away. Under one limit
// of error, parts merge, tubes lose rings and sides, and edges collapse; the limit rises until that makes a level.
#ifndef TESS_LOD_SIMPLIFY_THINNING_H
#define TESS_LOD_SIMPLIFY_THINNING_H

#include "lod/simplify/collapse.h"
#include "lod/simplify/pairing.h"
#include "lod/simplify/rings.h"

// Zeroed but for the first five, it is ready.
typedef struct tess_thinner {
    tess_arena *scratch;
    tess_bvh *fine; // Over the patch.
    const tess_parts *parts;
    const tess_bending *bending; // NULL without a skin.
    tess_fate *fates;            // For each part, in the last attempt.

    // Each is found when it is first needed.
    tess_vec3 *mitres;
    tess_rings rings;
    tess_pairings pairings;
    bool *is_frail; // For each part, whether it must be fattened.

    bool is_aggregate; // Most of the patch is simple parts or tubes, so nothing else is worth trying.
    float width;       // Of the patch.
    float limit;       // The error that the last attempt allowed.
} tess_thinner;

// Sets `is_aggregate`. Tubes are looked for only where `error`, in position steps, comes near their thickness.
tess_status tess_thinner_classify(tess_thinner *thinner, float error);

// The least error at which the parts that have vanished from `coarse`, or nearly, would not be missed for their looks.
tess_status tess_error_of_withering(const tess_thinner *thinner, const tess_patch *coarse, float *error);

typedef struct tess_thinning_desc {
    const bool *pinned; // By their first vertices, positions that stay besides the locked ones.
    uint32_t target;    // Triangles.
    uint32_t most;      // More are not worth a level.
    float least_error;
} tess_thinning_desc;

// Makes `coarse` with the patch's vertex numbers, and sets the fates. `estimate` is its error in position steps.
tess_status tess_thin(tess_thinner *thinner, const tess_thinning_desc *desc, tess_patch *coarse, float *estimate);

#endif
