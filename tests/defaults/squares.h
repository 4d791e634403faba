// Small glTF files of squares, lights and cameras, and quick pictures of them.
#ifndef TESTS_DEFAULTS_SQUARES_H
#define TESTS_DEFAULTS_SQUARES_H

#include "asset/support.h"

// The texts are JSON with ' for ", without their outer brackets. Each may be NULL.
//
// Meshes 0 to 3 are squares from (-1,-1) to (1,1) that face +Z: light grey, red, unlit green that blends, and one with
// an emission of 50 in green. In the variant "swapped", mesh 0 is red.
typedef struct squares {
    const char *nodes[6];
    const char *lights, *cameras;
    bool approaches; // A clip takes the last node from (0,0,40) to (0,0,2) in one second.
} squares;

void write_squares(const char *path, squares content);

// The part of a node that gives it the light.
#define FIRST_LIGHT "'extensions': {'KHR_lights_punctual': {'light': 0}}"

// With the tool, at WIDTH by HEIGHT, to out.png and stats.json.
picture draw(const char *format, ...) __attribute__((format(printf, 1, 2)));

// With the library, without effects or a tone curve.
picture draw_scene(tess_scene *scene, tess_camera camera);

// How many pixels differ by more than `tolerance` in some channel.
uint32_t count_unlike(picture first, picture second, int tolerance);

double linear_of(int stored);

#endif
