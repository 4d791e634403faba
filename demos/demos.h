// The built-in scenes. To add one, write its builder and give it a line in the table in demos.c.
#ifndef DEMOS_DEMOS_H
#define DEMOS_DEMOS_H

#include "base/arena.h"

#include <tessera/crowd.h>
#include <tessera/inset.h>
#include <tessera/pick.h>

#include <stdio.h>

// An array that grows in the scene's memory.
typedef struct demo_list {
    void *items;
    uint32_t count, capacity;
} demo_list;

// A second view of a demo's scene, which shows inside the first.
typedef struct demo_inset {
    tess_inset place;      // The host makes its `view`, at its width and height.
    tess_frame_desc frame; // The host sets its time.
} demo_inset;

// The part of a demo that changes with time. Functions that fail have reported why.
typedef struct demo_life {
    // Brings the scene, which holds the model, and the camera to how they are at `seconds`. It is called before each
    // frame, with times in any order. With `wait` the result depends on the time alone. Without, work that is still
    // going on in the background shows in a later frame, and the call never blocks.
    bool (*advance)(void *state, tess_scene *scene, double seconds, bool wait, tess_camera *camera);

    // Lays the demo out for a picture of that size, from the next `advance` on. NULL in a demo without an inset.
    demo_inset (*fit)(void *state, uint32_t width, uint32_t height);
    uint32_t hidden_groups; // For the frames of the main view.

    // Tells the demo what the user has clicked on, which shows from the next `advance` on. May be NULL.
    void (*pick)(void *state, const tess_pick *picked);

    // Set by a demo with creatures, the crowd from its first `advance` on. The host updates that after each.
    tess_population *population;
    tess_crowd *crowd;

    // Called by demo_destroy, whether or not the scene is still there, so it must not touch that.
    void (*destroy)(void *state);
    void *state;

    // How long the last `advance` spent in the library's calls that edit the scene.
    double edit_seconds;
} demo_life;

typedef struct demo_scene {
    // Its first camera is the default one. A flight goes through them all in turn. A builder sets only what the lists
    // below do not hold, such as nodes and clips.
    tess_model model;
    tess_environment environment;
    tess_shadow_options shadows; // All but `enabled`.
    tess_tonemap tonemap;
    demo_life life; // Its `advance` is NULL in a demo that stands still.

    // Set in a demo that is too large to hold at once, whose model has no geometries; as in tess_bake_options.
    bool (*supply_geometry)(void *user, uint32_t mesh, tess_geometry *geometry);
    void *supply_user;

    // The arrays of `model`, while the functions of parts.h add to them.
    demo_list meshes, geometries, instances, materials, images, lights, cameras;

    tess_arena arena; // What demo_allocate has handed out.
    bool failed;      // And has been reported. Later steps do nothing, so a builder need not check each.
} demo_scene;

// Fills in a scene that has only the default environment. Equal arguments give equal bytes.
typedef void demo_builder(demo_scene *scene, uint32_t seed, uint32_t count);

demo_builder demo_build_rocks, demo_build_city, demo_build_forest, demo_build_voxels, demo_build_canyon,
    demo_build_swarm, demo_build_island, demo_build_herd, demo_build_cell;

// Memory that lives as long as the scene, zeroed or filled from `data`, or NULL once the scene has failed.
void *demo_allocate(demo_scene *scene, size_t count, size_t size);
void *demo_copy(demo_scene *scene, const void *data, size_t size);

// Returns the item's index.
uint32_t demo_append(demo_scene *scene, demo_list *list, const void *item, size_t size);

// The parts that have been added so far, as a model that the scene's own will then not include.
tess_model demo_take_model(demo_scene *scene);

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
