// Where a camera stands to see a whole scene.
#include "asset/actor.h"

#include "base/maths.h"
#include "camera/projection.h"
#include "model/animation.h"
#include "model/model.h"
#include "scene/scene.h"

#include <tessera/animation.h>
#include <tessera/still.h>

// A model is framed at rest, and limbs reach farther when they move.
#define ROOM_FOR_CLIPS 1.25f

#define TURN_ANGLES 36
#define TRAVEL_SAMPLES 16

// As shares of a box's diagonal: how far a clip may stray within that room, and how far rounding may take a box.
#define TRAVEL_SLACK 0.25f
#define ROUNDING_SLACK 0.01f

static tess_box placed_box(tess_box own, tess_mat4 transform) {
    tess_box box = tess_box_empty();
    for (uint32_t corner = 0; corner < 8; corner++) {
        box = tess_box_include(box, tess_mat4_transform_point(transform, tess_box_corner(own, corner)));
    }
    return box;
}

static bool lies_within(tess_box inner, tess_box outer, float slack) {
    const float margin = slack * tess_vec3_distance(outer.min, outer.max);
    const tess_vec3 margins = {margin, margin, margin};
    outer = (tess_box){tess_vec3_subtract(outer.min, margins), tess_vec3_add(outer.max, margins)};
    return tess_box_contains(outer, inner.min) && tess_box_contains(outer, inner.max);
}

// The box of one of an actor's meshes, in the mesh's space.
typedef tess_box mesh_measure(const tess_scene *scene, const tess_actor_record *actor, uint32_t mesh);

static tess_box morphed_box(const tess_actor_record *actor, uint32_t mesh) {
    if (actor->morph_extents[mesh] == NULL) {
        return actor->mesh_boxes[mesh];
    }
    float weights[TESS_MAX_MORPH_TARGETS];
    tess_morph_weight listed[TESS_MAX_MORPH_TARGETS];
    const uint32_t count = tess_model_mesh_weights(&actor->model, actor->scalars, mesh, weights);
    return tess_morphed_box(actor->mesh_boxes[mesh], actor->morph_extents[mesh], listed,
                            tess_morph_list_weights(weights, count, listed));
}

// Its box without bones, which those then carry along by their mean. It needs no scene.
static tess_box carried_box(const tess_scene *scene, const tess_actor_record *actor, uint32_t mesh) {
    (void)scene;
    const tess_box box = morphed_box(actor, mesh);
    const tess_vec3 centre = tess_box_centre(box);
    const uint32_t count = tess_model_joint_count(&actor->model, mesh);
    tess_vec3 shift = {0};
    for (uint32_t joint = 0; joint < count; joint++) {
        const tess_model_skin *skin = &actor->model.skins[mesh];
        const tess_vec3 in_node = tess_mat4_transform_point(skin->joints[joint].to_node, centre);
        const tess_vec3 in_model = tess_mat4_transform_point(actor->nodes[skin->joints[joint].node], in_node);
        const tess_vec3 moved = tess_vec3_subtract(tess_mat4_transform_point(skin->to_mesh, in_model), centre);
        shift = tess_vec3_add_scaled(shift, moved, 1.0f / (float)count);
    }
    return (tess_box){tess_vec3_add(box.min, shift), tess_vec3_add(box.max, shift)};
}

static const tess_scene_mesh *mesh_record(const tess_scene *scene, const tess_actor_record *actor, uint32_t mesh) {
    return &scene->meshes.records[actor->desc.handles.meshes[mesh].slot];
}

static tess_box box_around(tess_vec3 centre, tess_vec3 half_size) {
    return (tess_box){tess_vec3_subtract(centre, half_size), tess_vec3_add(centre, half_size)};
}

// As the scene's own bounds have it, which for a skin leave room for many poses.
static tess_box scene_box(const tess_scene *scene, const tess_actor_record *actor, uint32_t mesh) {
    const tess_scene_mesh *record = mesh_record(scene, actor, mesh);
    return box_around(record->centre, record->half_size);
}

static tess_box posed_box(const tess_scene *scene, const tess_actor_record *actor, uint32_t mesh) {
    const tess_mesh_skin *skin = mesh_record(scene, actor, mesh)->skin;
    tess_bone bones[TESS_MAX_BONES];
    tess_pose_record posed;
    if (actor->morph_extents[mesh] != NULL && tess_model_joint_count(&actor->model, mesh) == 0) {
        return morphed_box(actor, mesh);
    }
    const bool is_posed = skin != NULL &&
                          tess_model_mesh_bones(&actor->model, actor->nodes, mesh, bones) == skin->bone_count &&
                          tess_pose_measure(skin, bones, &posed);
    return is_posed ? box_around(posed.box_centre, posed.box_half_size) : scene_box(scene, actor, mesh);
}

// Around its instances where their nodes are now, in the model's space.
static tess_box present_box(const tess_scene *scene, const tess_actor_record *actor, mesh_measure *measure) {
    tess_box box = tess_box_empty();
    for (uint32_t index = 0; index < actor->model.instance_count; index++) {
        const tess_mat4 transform = tess_model_instance_transform(&actor->model, actor->nodes, index);
        box = tess_box_join(box, placed_box(measure(scene, actor, actor->model.instances[index].mesh), transform));
    }
    return box;
}

void tess_actor_measure_travel(tess_actor_record *actor) {
    tess_box travel = tess_box_empty();
    for (int sample = 0; actor->clip != TESS_NO_INDEX && sample <= TRAVEL_SAMPLES; sample++) {
        tess_actor_sample(actor, (double)tess_actor_clip(actor).duration * sample / TRAVEL_SAMPLES);
        travel = tess_box_join(travel, present_box(NULL, actor, carried_box));
    }
    const bool strays =
        travel.min.x <= travel.max.x && !lies_within(travel, actor->model.summary->bounds, TRAVEL_SLACK);
    actor->travel = strays ? travel : tess_box_empty();
}

static tess_box in_all_copies(const tess_actor_record *actor, tess_box own) {
    tess_box box = tess_box_empty();
    for (uint32_t copy = 0; copy < actor->desc.placement_count; copy++) {
        box = tess_box_join(box, placed_box(own, tess_actor_placement(actor, copy)));
    }
    return box;
}

// Whether the model's summary still tells where it is.
static bool stays_in_place(const tess_actor_record *actor) {
    return actor->is_overridden == NULL && actor->travel.min.x > actor->travel.max.x;
}

static tess_box bounds_of(const tess_scene *scene, const tess_actor_record *actor) {
    const tess_box own = actor->is_overridden == NULL
                             ? actor->model.summary->bounds
                             : present_box(scene, actor, actor->desc.forward ? carried_box : posed_box);
    return in_all_copies(actor, tess_box_join(own, actor->travel));
}

// NULL for a vacant slot, and for an actor that shows nothing.
static const tess_actor_record *showing_actor(const tess_actors *actors, size_t slot) {
    const tess_actor_record *actor = actors->slots[slot].record;
    return actor != NULL && actor->triangles > 0 ? actor : NULL;
}

// Whether the actors are all that the scene shows, and if so their box. A host may have added things, or moved an
// actor's instances by their handles.
static bool measure_actors(const tess_scene *scene, tess_box *bounds) {
    const tess_actors *actors = tess_scene_actors(scene);
    const tess_scene_info whole = tess_scene_describe(scene);
    uint64_t triangles = 0;
    tess_box expected = tess_box_empty();
    *bounds = tess_box_empty();
    for (size_t slot = 0; slot < actors->capacity; slot++) {
        const tess_actor_record *actor = showing_actor(actors, slot);
        if (actor != NULL) {
            triangles += actor->triangles;
            *bounds = tess_box_join(*bounds, bounds_of(scene, actor));
            expected = tess_box_join(expected, actor->desc.forward
                                                   ? whole.bounds
                                                   : in_all_copies(actor, present_box(scene, actor, scene_box)));
        }
    }
    return triangles > 0 && triangles == whole.triangles && lies_within(whole.bounds, expected, ROUNDING_SLACK);
}

static void keep_actor_in_view(tess_framing *framing, const tess_scene *scene, const tess_actor_record *actor) {
    if (actor->desc.placement_count == 1 && stays_in_place(actor)) {
        tess_framing_keep_model(framing, actor->model.summary, tess_actor_placement(actor, 0));
    } else {
        tess_framing_keep_box(framing, bounds_of(scene, actor));
    }
}

tess_camera tess_scene_frame(const tess_scene *scene, tess_camera camera, float aspect) {
    camera.up_axis = tess_scene_up_axis(scene);
    tess_box bounds;
    if (!measure_actors(scene, &bounds)) {
        return tess_camera_frame(camera, tess_scene_describe(scene).bounds, aspect);
    }
    const tess_actors *actors = tess_scene_actors(scene);
    tess_framing framing = tess_framing_begin(camera, bounds, aspect);
    bool plays = false;
    for (size_t slot = 0; slot < actors->capacity; slot++) {
        const tess_actor_record *actor = showing_actor(actors, slot);
        if (actor != NULL) {
            keep_actor_in_view(&framing, scene, actor);
            plays = plays || actor->clip != TESS_NO_INDEX;
        }
    }
    camera = tess_framing_end(framing);
    if (plays) {
        camera.eye = tess_vec3_mix(camera.target, camera.eye, ROOM_FOR_CLIPS);
    }
    return camera;
}

tess_camera tess_scene_frame_turn(const tess_scene *scene, tess_camera camera, float aspect) {
    tess_box bounds;
    if (!measure_actors(scene, &bounds)) {
        bounds = tess_scene_describe(scene).bounds;
    }
    camera = tess_camera_frame(tess_scene_frame(scene, camera, aspect), bounds, aspect);
    float farthest = 0.0f;
    for (int angle = 0; angle < TURN_ANGLES; angle++) {
        const tess_camera framed =
            tess_camera_frame(tess_camera_turn(camera, (double)angle / TURN_ANGLES), bounds, aspect);
        farthest = fmaxf(farthest, tess_vec3_hypot(tess_vec3_subtract(framed.eye, framed.target)));
    }
    const tess_vec3 backwards = tess_vec3_normalise(tess_vec3_subtract(camera.eye, camera.target));
    camera.eye = tess_vec3_add_scaled(camera.target, backwards, farthest);
    return camera;
}
