// A closed, lumpy, skinned sausage along +Y, from 0 to TENTACLE_LENGTH, and its poses.
#ifndef TESTS_RENDER_TENTACLE_H
#define TESTS_RENDER_TENTACLE_H

#include "render/fixture.h"

#define TENTACLE_BONES 12
#define TENTACLE_LENGTH 4.0f

typedef struct tentacle {
    tess_shape shape;
    tess_geometry geometry;
    tess_hierarchy *hierarchy;
} tentacle;

tentacle make_tentacle(uint32_t segments);
void release_tentacle(tentacle *made);

// Bent about Z through this angle in all, towards -X.
void bend_tentacle(float radians, tess_bone *bones);

// A rigid mesh of it, deformed on the CPU.
tess_mesh add_deformed_tentacle(stage *set, const tentacle *made, const tess_bone *bones);

#endif
