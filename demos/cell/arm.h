// The meshes of a seven-jointed arm that stands along +Y. Its joints turn about Y and about Z by turns.
#ifndef DEMOS_CELL_ARM_H
#define DEMOS_CELL_ARM_H

#include "demos/common/sculpt.h"

#define ARM_JOINTS 7
#define ARM_PARTS 15

typedef struct arm_part {
    uint32_t link; // 0 is the base, and link n comes after joint n.
    uint32_t mesh;
    float rise; // Of the mesh, in its link's space.
} arm_part;

// How far each joint is from the one before it, or from the floor.
extern const float arm_rises[ARM_JOINTS];

// Adds the meshes and their materials, but no instances. The parts are in the order of their links.
void arm_sculpt(demo_scene *scene, arm_part parts[ARM_PARTS]);

// A closed cylinder with rounded edges, about the upright line through `base`.
typedef struct drum_shape {
    float radius, height, fillet;
    uint32_t sides, fillet_steps;
} drum_shape;

void sculpt_drum(sculpture *work, tess_vec3 base, drum_shape shape);

// As sculpt_finish, for a mesh of one colour.
uint32_t finish_plain(sculpture work, const char *name, uint32_t material);

#endif
