/// An actor is an asset in a scene: it has a place, plays a clip, and its nodes can be found, moved and hidden.
#ifndef TESSERA_ACTOR_H
#define TESSERA_ACTOR_H

#include <tessera/asset.h>
#include <tessera/scene.h>

typedef struct tess_actor {
    uint32_t slot, generation;
} tess_actor;

/// In place of a clip's index: the first clip, together with each later one that changes nothing which those before it
/// do. Exporters often write a clip for each object. They share one timeline, as long as the longest.
#define TESS_ALL_CLIPS (UINT32_MAX - 1)

typedef struct tess_actor_desc {
    /// From the model's space to the scene's. All zeros leaves it at its file's own coordinates, so that the parts of
    /// one site line up: see tess_scene_origin.
    tess_mat4 transform;

    /// Several copies that share its meshes and move alike. Each is placed by one of these and then by `transform`,
    /// whose default is then the identity. All zeros means the identity here too.
    const tess_mat4 *copies;
    uint32_t copy_count;

    bool plays;    ///< Whether it plays `clip`. Otherwise, and if the model has no clips, it is at rest.
    uint32_t clip; ///< From tess_model_find_clip, or TESS_ALL_CLIPS.

    /// As in tess_model_desc.
    bool forward;
    uint32_t first_id;
    tess_shader shader;

    const char *variant; ///< As tess_model_find_variant takes it. Default: the materials that its meshes name.
} tess_actor_desc;

/// The pointers hold until the actor is removed.
typedef struct tess_actor_info {
    /// Its names, instances, nodes, clips, lights, cameras and bounds. It has no geometries, materials or images, but
    /// counts the materials.
    const tess_model *model;
    tess_model_handles handles; ///< For editing its parts. Do not remove them.
    tess_mat4 transform;
    uint32_t copy_count;
    uint32_t clip;    ///< TESS_NO_INDEX at rest.
    float duration;   ///< Of what it plays.
    uint32_t variant; ///< Or TESS_NO_INDEX.
} tess_actor_info;

/// The asset must have been built, and may be closed afterwards. `desc` and `actor` may be NULL.
TESS_API tess_status tess_scene_add_actor(tess_scene *scene, tess_asset *asset, const tess_actor_desc *desc,
                                          tess_actor *actor, tess_error *error);

/// Removes all that it brought, but for meshes, materials and textures that the host's own things use.
TESS_API tess_status tess_scene_remove_actor(tess_scene *scene, tess_actor actor, tess_error *error);

/// The scene's actors in the order of their slots, so at first 0 is that of tess_scene_load. Zeroed after the last.
TESS_API tess_actor tess_scene_actor_at(const tess_scene *scene, uint32_t index);

TESS_API tess_status tess_scene_describe_actor(const tess_scene *scene, tess_actor actor, tess_actor_info *info,
                                               tess_error *error);

/// Replaces its transform. Its lights go with it, and the move has motion vectors. Here and in the calls below, a
/// failure leaves what came before it moved.
TESS_API tess_status tess_scene_move_actor(tess_scene *scene, tess_actor actor, tess_mat4 transform, tess_error *error);

/// Hides or shows all of its instances, but not its lights. TESS_ERROR_UNSUPPORTED for one that is drawn forward.
TESS_API tess_status tess_scene_set_actor_hidden(tess_scene *scene, tess_actor actor, bool hidden, tess_error *error);

/// What to add to a point of the scene to get the coordinates of its files. It is the `origin` of the model that came
/// into a scene without actors, or zero if that was given a transform or copies.
TESS_API void tess_scene_origin(const tess_scene *scene, double origin[3]);

/// TESS_ERROR_INVALID_ARGUMENT if writing to `path` would replace one of the `files` of an actor, in any of the
/// renderer's scenes. All of save.h asks this first. Native only.
TESS_API tess_status tess_renderer_check_output(const tess_renderer *renderer, const char *path, tess_error *error);

/// One of its model's cameras, where it is now in the scene, in the first copy.
TESS_API tess_status tess_scene_actor_camera(const tess_scene *scene, tess_actor actor, uint32_t index,
                                             tess_camera *camera, tess_error *error);

/// Changes the clip that it plays. TESS_NO_INDEX puts it at rest.
TESS_API tess_status tess_scene_play_clip(tess_scene *scene, tess_actor actor, uint32_t clip, tess_error *error);

/// Brings every actor to this moment of its clip, which loops. Actors that are added later start there. A new scene is
/// at zero.
TESS_API tess_status tess_scene_set_time(tess_scene *scene, double seconds, tess_error *error);
TESS_API double tess_scene_time(const tess_scene *scene);

/// A place in an actor's tree, as its file has it.
typedef struct tess_node {
    tess_actor actor;
    uint32_t index; ///< Among the model's `nodes`.
} tess_node;

typedef struct tess_node_info {
    const char *name;   ///< It holds until the actor is removed.
    tess_node parent;   ///< Zeroed for a root.
    tess_mat4 local;    ///< From its space to its parent's, as it is now.
    tess_mat4 in_scene; ///< From its space to the scene's, in the first copy.
} tess_node_info;

/// Finds a node by its name. Where several share that, put ancestors' names before it, as in "left arm/hand"; those
/// between may be left out, and a first slash means a root. No match, or more than one, is
/// TESS_ERROR_INVALID_ARGUMENT. A zeroed `actor` means all of them.
TESS_API tess_status tess_scene_find_node(const tess_scene *scene, tess_actor actor, const char *name, tess_node *node,
                                          tess_error *error);

TESS_API tess_status tess_scene_describe_node(const tess_scene *scene, tess_node node, tess_node_info *info,
                                              tess_error *error);

/// Writes up to `capacity` of the instances that the node and those below it show, and returns how many there are. A
/// stale node has none, nor has one that is drawn forward.
TESS_API uint32_t tess_scene_node_instances(const tess_scene *scene, tess_node node, tess_instance *instances,
                                            uint32_t capacity);

/// Replaces a node's `local` transform, which clips then leave alone. All zeros means the identity. The rigid meshes,
/// joints, lights and cameras below it follow. As in glTF, a skin follows its joints alone, and not the node that shows
/// it.
TESS_API tess_status tess_scene_move_node(tess_scene *scene, tess_node node, tess_mat4 local, tess_error *error);

/// Hides or shows each instance that tess_scene_node_instances gives, whatever it was before. A joint has none: scale
/// it to zero instead. TESS_ERROR_UNSUPPORTED for an actor that is drawn forward.
TESS_API tess_status tess_scene_set_node_hidden(tess_scene *scene, tess_node node, bool hidden, tess_error *error);

#endif
