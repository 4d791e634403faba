// Where a simplified surface lies, in and out. Collapses leave its vertices on the finer one, so all that is convex
// shrinks, and of two close layers either may come out on top.
#ifndef TESS_LOD_SIMPLIFY_FIT_H
#define TESS_LOD_SIMPLIFY_FIT_H

#include "lod/simplify/deviation.h"
#include "lod/simplify/grow.h"

// Points of the fine patch, each with the point of the coarse one that stands for it.
typedef struct tess_fit {
    const tess_draft *draft;
    struct tess_fit_sample *samples;
    size_t sample_count;
    struct tess_fit_obstacle *obstacles;
    size_t obstacle_count;
    struct tess_fit_plane *planes; // For each coarse triangle.
    tess_vec3 *normals;            // For each first vertex; zero for one that may not move.
} tess_fit;

tess_status tess_fit_begin(tess_arena *scratch, const tess_draft *draft, tess_fit *fit);

// Both move the `positions` of the coarse patch's first vertices along their normals.

// By least squares, so that the surface lies as much outside the finer one as inside.
tess_status tess_fit_heights(tess_arena *scratch, const tess_fit *fit);

typedef struct tess_lift {
    bool has_moved;
    float coverage; // About that of the solids,
    float swelling; // and the share by which it has grown.
} tess_lift;

// Until it clears the witnesses of its layers, which it hands on to the coarse patch in `lasting` memory. Each of two
// layers keeps to its half of the gap, so they stay in order whichever of their levels are drawn.
tess_status tess_fit_layers(tess_arena *scratch, tess_arena *lasting, const tess_fit *fit, tess_lift *lift);

// Once it has moved for the last time. The arrays come from `lasting`.
tess_status tess_fit_give_leads(tess_arena *lasting, const tess_fit *fit, tess_leads *leads);

#endif
