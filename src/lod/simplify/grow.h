// The one rule for all that is thin: what a level keeps is dilated until, from every side, it covers what the finer
// level did. So a wire with fewer sides thickens, a leaf that stands for two spreads, and two bricks become one.
#ifndef TESS_LOD_SIMPLIFY_GROW_H
#define TESS_LOD_SIMPLIFY_GROW_H

#include "lod/simplify/pairing.h"

// A simpler form of a patch, which still has its vertex numbers.
typedef struct tess_draft {
    const tess_patch *fine;
    const tess_parts *parts; // Of the fine patch.
    const tess_fate *fates;
    tess_patch *coarse;
    uint32_t *opposites; // Of the coarse patch.
    float error;         // The estimate, in position steps.
    bool is_aggregate;   // See thinning.h.
} tess_draft;

// Whether the part is one that fit.h moves: it has no partner, and is not so thin that its sides could cross.
bool tess_part_is_fitted(const tess_draft *draft, uint32_t part);

// The error of covering this share more or less than one should, in position steps.
float tess_error_of_miss(float share, float coverage);

// Moves the `positions` of the coarse patch's first vertices. `error` is that of the coverage that could not be
// matched, in position steps. `has_grown` is set if anything moved.
tess_status tess_grow_parts(tess_arena *scratch, const tess_draft *draft, float *error, bool *has_grown);

// The last step for a whole mesh of a few pixels, whose few vertices may be too tangled to dilate: scales it, within
// its error, to this mean coverage. If that is zero, it is first set to the fine patch's.
tess_status tess_grow_whole(tess_arena *scratch, const tess_draft *draft, float *coverage);

// The error of all that one of two welded forms of a whole mesh covers and the other does not.
tess_status tess_error_of_outline(tess_arena *scratch, const tess_patch *fine, const tess_patch *coarse, float *error);

#endif
