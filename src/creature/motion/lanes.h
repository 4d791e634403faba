// Four floats at a time. Compilers do not reliably find this in plain code; the results are the same either way.
#ifndef TESS_CREATURE_MOTION_LANES_H
#define TESS_CREATURE_MOTION_LANES_H

#include "base/maths.h"

#include <string.h>

// base + other * factor
static inline tess_vec4 tess_lanes_add_scaled(tess_vec4 base, tess_vec4 other, float factor) {
#if defined(__GNUC__)
    typedef float lanes __attribute__((vector_size(16)));
    lanes sum;
    lanes term;
    memcpy(&sum, &base, sizeof sum);
    memcpy(&term, &other, sizeof term);
    sum += term * factor;
    memcpy(&base, &sum, sizeof sum);
    return base;
#else
    return tess_vec4_add_scaled(base, other, factor);
#endif
}

#endif
