// The built-in scenes. To add one, write its builder and give it a line in the table in demos.c.
#ifndef TOOL_DEMOS_H
#define TOOL_DEMOS_H

#include <tessera/environment.h>
#include <tessera/model.h>

#include <stdio.h>

typedef struct demo_scene {
    tess_model model;
    tess_camera camera;
    tess_environment environment;
    float shadow_distance;
    union demo_block *blocks; // What demo_allocate has handed out.
} demo_scene;

// Fills in a scene that has only the default environment. Equal arguments give equal bytes.
typedef bool demo_builder(demo_scene *scene, uint32_t seed, uint32_t count);

demo_builder demo_build_rocks;

// Memory that lives as long as the scene, zeroed or filled from `data`, or NULL after a report.
void *demo_allocate(demo_scene *scene, size_t count, size_t size);
void *demo_copy(demo_scene *scene, const void *data, size_t size);

// Whether `input` has the form demo:NAME.
bool demo_is_meant(const char *input);

// The entry for demo:NAME, or NULL after a report.
const struct demo *demo_find(const char *input);

void demo_print_list(FILE *stream);

// A `count` of zero takes the demo's own. NULL after a report.
demo_scene *demo_create(const char *input, uint32_t seed, uint32_t count);

// Accepts NULL.
void demo_destroy(demo_scene *scene);

#endif
