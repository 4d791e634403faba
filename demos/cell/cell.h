// demo:cell in a scene of its own, with the poses of many worlds: what a simulator would hand to a batch.
#ifndef DEMOS_CELL_CELL_H
#define DEMOS_CELL_CELL_H

#include "demos/demos.h"

// All but the floor: the arm's fifteen parts, the cube, the ball and the can.
#define CELL_INSTANCES 18

#define CELL_STEP_SECONDS (1.0 / 30.0)

typedef struct robot_cell {
    demo_scene *demo;
    tess_scene *scene; // With the demo's environment.
    tess_camera camera;
    const tess_instance *instances; // CELL_INSTANCES of them, in slots that follow each other.
} robot_cell;

// False after a report. Close it either way.
bool cell_open(tess_renderer *renderer, robot_cell *cell);
void cell_close(robot_cell *cell);

// Fills in CELL_INSTANCES transforms for each world, which is at a moment of the demo's clip that no other is.
void cell_pose_worlds(const demo_scene *demo, uint32_t world_count, uint32_t step, tess_mat4 *transforms);

#endif
