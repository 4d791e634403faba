/// What the ids in a picture stand for, and giving ids and classes to things by their names.
#ifndef TESSERA_OBJECTS_H
#define TESSERA_OBJECTS_H

#include <tessera/actor.h>
#include <tessera/worlds.h>

/// Something in a scene. Whatever it does not have is zeroed.
typedef struct tess_object_part {
    tess_instance instance; ///< What is drawn forward has none.
    tess_node node;         ///< The one that shows it. A model without nodes gives its actor, and TESS_NO_INDEX.
    uint32_t copy;          ///< Of that actor.
    const char *name;       ///< The node's.
    const char *path;       ///< The names from its root down, as tess_scene_find_node takes them.
    const char *mesh;       ///< That mesh's name.

    /// From the node's space, or without one the mesh's, to the coordinates of the scene's files, which need doubles.
    /// Column-major. A skin's is that of the node that shows it, whatever its joints do.
    double pose[16];
} tess_object_part;

typedef struct tess_object {
    uint32_t id;
    uint32_t class_id; ///< Of its first part.
    uint32_t pixels;
    uint32_t left, top, width, height; ///< The box around those pixels.

    /// All that has this id, seen or not. A pass's id has none, nor has one that the host gave to a forward draw.
    const tess_object_part *parts;
    uint32_t part_count;

    /// Its only part; or else the lowest node above them all, with their mesh if they share one.
    tess_object_part whole;
} tess_object;

/// It owns all that it points to, so it may outlive the scene, and go to another thread.
typedef struct tess_objects {
    uint32_t count;
    const tess_object *objects; ///< One for each id in the picture but zero, from the lowest up.
} tess_objects;

typedef struct tess_objects_desc {
    const uint32_t *ids; ///< An image of TESS_OUTPUT_IDS.
    uint32_t width, height;
    tess_worlds *worlds; ///< If it is a picture of one of these, the poses are that world's.
    uint32_t world;
} tess_objects_desc;

/// Poses are read now, so call this before anything moves again. It takes time for each pixel and for each instance of
/// the scene.
TESS_API tess_status tess_scene_list_objects(const tess_scene *scene, const tess_objects_desc *desc,
                                             tess_objects **objects, tess_error *error);

/// Accepts NULL.
TESS_API void tess_objects_destroy(tess_objects *objects);

typedef struct tess_label_rule {
    /// Picks every node that tess_scene_find_node would consider, and every mesh that has this name. With a `*`, which
    /// stands for any text, it picks the nodes and meshes whose own names fit.
    const char *name;

    uint32_t id; ///< Zero leaves it to the other rules.
    uint32_t class_id;
    bool has_class; ///< The same for `class_id`, where zero is a class.
} tess_label_rule;

/// Sets the labels of all actors' instances. Each takes its id, and its class, from the rule that picks its own node,
/// or else its mesh, or else the nearest node above it. Of rules that pick the same, the last counts.
///
/// Those that get no id have tess_instance_id plus the highest id of the rules, so that no two meet by chance. The
/// host's own instances are left alone, and it is for the host to keep their ids apart from these.
///
/// A rule that picks nothing is TESS_ERROR_INVALID_ARGUMENT, and an actor that is drawn forward TESS_ERROR_UNSUPPORTED.
/// Either changes nothing.
TESS_API tess_status tess_scene_label_by_name(tess_scene *scene, const tess_label_rule *rules, uint32_t count,
                                              tess_error *error);

#endif
