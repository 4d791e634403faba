// Which parts merge. Edge collapses can only wear a small part away, and a wall of bricks goes with them. Instead, one
// of two neighbours goes, and the other moves between them and grows to cover what both did. For leaves that is the
// method of Cook, Halstead, Planck and Ryu ("Stochastic Simplification of Aggregate Detail", 2007).
#ifndef TESS_LOD_SIMPLIFY_PAIRING_H
#define TESS_LOD_SIMPLIFY_PAIRING_H

#include "lod/simplify/bvh.h"
#include "lod/simplify/parts.h"

typedef struct tess_pairing {
    float error; // An estimate, in position steps.
    uint32_t leaver, heir;
    bool is_speck; // The leaver is so much smaller that the heir stays as it is, and may take others too.
} tess_pairing;

// By rising error.
typedef struct tess_pairings {
    size_t count;
    tess_pairing *items;
} tess_pairings;

// How much of a gap beside a box can be seen through, on average: little, if it is a narrow slit.
float tess_open_gap(const tess_frame_box *box, float gap);

// From 0 for such a slit, across which two parts as good as touch, to 1.
float tess_apartness(const tess_frame_box *box, float gap);

// `fine` is over the patch that has these parts.
tess_status tess_list_pairings(tess_arena *scratch, tess_bvh *fine, const tess_parts *parts, bool is_aggregate,
                               tess_pairings *pairings);

// The least error at which some of a few scattered parts can be shown in the looks of the nearest of the others.
tess_status tess_error_of_fading(tess_arena *scratch, tess_bvh *fine, const tess_parts *parts, const bool *is_gone,
                                 float *error);

// For one part, what a level does with it.
typedef struct tess_fate {
    uint32_t heir;    // Itself, unless it leaves.
    uint32_t partner; // The part of its own size whose heir it is, or itself.
    bool has_specks;
    bool must_stay;
} tess_fate;

// Takes pairings of up to this error until `excess` triangles have gone, and returns how many have. It keeps each
// fate's `must_stay`, and raises `worst` to the errors taken.
uint32_t tess_choose_pairings(const tess_pairings *pairings, const tess_parts *parts, float limit, uint32_t excess,
                              tess_fate *fates, float *worst);

#endif
