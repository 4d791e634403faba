// The built-in scenes. To add one, write its builder and give it a line in the table in demos.c.
#ifndef TOOL_DEMOS_H
#define TOOL_DEMOS_H

#include <tessera/view.h>

#include <stdio.h>

// An array that grows in the scene's memory.
typedef struct demo_list {
    void *items;
    uint32_t count, capacity;
} demo_list;

typedef struct demo_scene {
    tess_model model; // Its first camera is the default one.
    tess_environment environment;
    tess_shadow_options shadows; // All but `enabled`.
    tess_tonemap tonemap;

    // The arrays of `model`, while the functions of parts.h add to them.
    demo_list meshes, geometries, instances, materials, images, lights, cameras;

    union demo_block *blocks; // What demo_allocate has handed out.
    bool failed;              // And has been reported. Later steps do nothing, so a builder need not check each.
} demo_scene;

// Fills in a scene that has only the default environment. Equal arguments give equal bytes.
typedef void demo_builder(demo_scene *scene, uint32_t seed, uint32_t count);

demo_builder demo_build_rocks, demo_build_city, demo_build_forest;

// Memory that lives as long as the scene, zeroed or filled from `data`, or NULL once the scene has failed.
void *demo_allocate(demo_scene *scene, size_t count, size_t size);
void *demo_copy(demo_scene *scene, const void *data, size_t size);

// Returns the item's index.
uint32_t demo_append(demo_scene *scene, demo_list *list, const void *item, size_t size);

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
