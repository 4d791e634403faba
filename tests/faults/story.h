// A small world that is built with every family of public calls, each call a STEP of the trial in force.
#ifndef TESTS_FAULTS_STORY_H
#define TESTS_FAULTS_STORY_H

#include "faults/assets.h"
#include "faults/trial.h"

#define STORY_WIDTH 48
#define STORY_HEIGHT 32

typedef struct world {
    stage set;
    tess_view *minimap;
    tess_shape shape;
    tess_hierarchy *hierarchy;
    tess_ground *ground;
    tess_archive *archive;
    tess_typeface *typeface;
    tess_population *population;
} world;

// With the scene still empty, unless a step has failed.
void world_begin(world *made, tess_renderer *renderer);

// Goes through every chapter. One whose step fails ends there.
void world_fill(world *made);

// Waits for its pages. No step is on trial.
picture world_picture(world *made);

// Accepts one that was left at any step.
void world_end(world *made);

#endif
