// A scene's actors. actor.c has their lives and their motion, nodes.c their trees, and framing.c their bounds.
#ifndef TESS_ASSET_ACTOR_H
#define TESS_ASSET_ACTOR_H

#include "asset/light_meter.h"
#include "base/arena.h"
#include "base/error.h"
#include "mesh/morph.h"

#include <tessera/actor.h>

typedef struct tess_actor_record {
    struct tess_actor_record *next, **link; // In the renderer's list. `link` is what points to this one.

    tess_arena memory; // Has all that the pointers below lead to, but for `held`.
    tess_model model;  // See tess_model_copy_tree.
    tess_model_desc desc;
    tess_asset *held;   // For a skin that is drawn forward, which is deformed from its hierarchy in each move.
    uint64_t triangles; // In all copies, with nothing hidden.

    tess_light_reading reading;

    tess_mat4 transform;
    const tess_mat4 *copies;
    tess_mat4 *placements; // The copies under `transform`, once that has been other than the identity.

    tess_box *mesh_boxes;                    // At rest.
    const tess_morph_extent **morph_extents; // For each mesh.
    tess_box travel; // Where its clip takes it, if that is well beyond where it rests. Otherwise empty.

    uint32_t variant, clip;
    tess_model_clip all_clips;
    tess_mat4 *nodes; // These two are as `desc` has them.
    float *scalars;
    bool *is_overridden; // For each node, once one has been moved.
} tess_actor_record;

// A slot's generation is odd while it has a record.
typedef struct tess_actor_slot {
    uint32_t generation;
    tess_actor_record *record;
} tess_actor_slot;

typedef struct tess_actors {
    tess_actor_slot *slots;
    size_t capacity;
    uint32_t count;
    double time;
    double origin[3];
} tess_actors;

// A scene that has never had one gives an empty set.
const tess_actors *tess_scene_actors(const tess_scene *scene);

tess_status tess_actor_find(const tess_scene *scene, tess_actor actor, tess_actor_record **record, tess_error *error);

tess_model_clip tess_actor_clip(const tess_actor_record *actor);

// Sets `nodes` and `scalars` to this moment of its clip.
void tess_actor_sample(tess_actor_record *actor, double seconds);

// How far into its clip the actor is.
double tess_actor_clip_time(const tess_scene *scene, const tess_actor_record *actor);

// Puts its nodes where they are at the scene's time, with the instances and bones on them.
tess_status tess_actor_update(tess_scene *scene, tess_actor_record *actor, tess_error *error);

// Finds `travel`, and spoils `nodes` and `scalars` in doing so.
void tess_actor_measure_travel(tess_actor_record *actor);

// From the model's space to the scene's, for one of its copies.
tess_mat4 tess_actor_placement(const tess_actor_record *actor, uint32_t copy);

// Whether `path` names this node, as tess_scene_find_node takes one.
bool tess_node_lies_at(const tess_model *model, uint32_t node, const char *path);

#endif
