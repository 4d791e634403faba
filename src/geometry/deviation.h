// How far two surfaces lie from each other. A simplifier's own figure is a mean over planes, which overlooks a thin
// part that shrinks along itself and a piece that vanishes.
#ifndef TESS_GEOMETRY_DEVIATION_H
#define TESS_GEOMETRY_DEVIATION_H

#include "geometry/patch.h"

// The greatest distance, in position steps, from points spread over either patch to the other. Both have triangles.
// A distance below `floor` is given as `floor`, which saves most of the search.
tess_status tess_measure_deviation(tess_scratch *scratch, const tess_patch *fine, const tess_patch *coarse, float floor,
                                   float *deviation);

#endif
