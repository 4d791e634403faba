// How much of the screen a patch covers.
#ifndef TESS_GEOMETRY_COVERAGE_H
#define TESS_GEOMETRY_COVERAGE_H

#include "geometry/patch.h"

// The mean area that its front faces hide, seen from twelve sides, in square position steps. Good to a few per cent.
float tess_measure_coverage(const tess_patch *patch);

#endif
