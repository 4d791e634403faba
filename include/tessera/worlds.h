/// Worlds: many variations of one scene, for a batch to draw. They share its meshes, textures and environment, and all
/// that they are not told to vary.
#ifndef TESSERA_WORLDS_H
#define TESSERA_WORLDS_H

#include <tessera/scene.h>

#define TESS_MAX_WORLDS (1u << 20)

typedef struct tess_worlds tess_worlds;

/// The things of the scene that may differ by world. Each is listed once, and must outlive the worlds.
///
/// A world takes 64 bytes for each slot from that of its first instance to that of its last, so add those together.
/// The same goes for lights, and with about 1 KiB for materials.
typedef struct tess_worlds_desc {
    uint32_t count;
    const tess_instance *instances;
    uint32_t instance_count;
    const tess_material *materials;
    uint32_t material_count;
    const tess_light *lights;
    uint32_t light_count;

    /// For each instance, the item of a state's `bodies` that carries it. Several may share one. Default: its own place
    /// in the list.
    const uint32_t *carriers;
} tess_worlds_desc;

typedef struct tess_sun {
    tess_vec3 direction; ///< Towards it, in the scene's axes; any length.
    tess_vec3 irradiance;
} tess_sun;

/// Each array has a row for each world, with an item for each thing of its kind that the description lists. One that is
/// NULL changes nothing. Until a world has been given an array, it follows the scene in that respect.
typedef struct tess_worlds_state {
    const uint32_t *worlds; ///< Those that the rows are for. Default: all, in order.
    uint32_t world_count;

    const tess_mat4 *transforms; ///< Of instances, as are the next two.
    const bool *hidden;
    const tess_pose *poses; ///< A zeroed one leaves its mesh at rest.

    const tess_vec4 *colours;     ///< Of materials: the base colour, and the opacity of one that blends or is cut out.
    const tess_texture *textures; ///< Their base colour's map. A zeroed one is none.

    const tess_light_desc *lights;
    const tess_sun *suns; ///< One for each world.

    /// In place of `transforms`: each instance goes where its carrier is, times its offset.
    tess_pose_arrays bodies;

    /// Of instances, in their carriers' space. They are kept for later `bodies`. Default: the identity.
    const tess_mat4 *offsets;
} tess_worlds_state;

TESS_API tess_status tess_worlds_create(tess_scene *scene, const tess_worlds_desc *desc, tess_worlds **worlds,
                                        tess_error *error);

/// Destroy them before their scene. Accepts NULL.
TESS_API void tess_worlds_destroy(tess_worlds *worlds);

/// A failure names the world and the item, and changes nothing. A pose or a texture that the scene removes while a
/// world has it makes drawing fail, until that world is given another.
TESS_API tess_status tess_worlds_set(tess_worlds *worlds, const tess_worlds_state *state, tess_error *error);

/// Where any instance of the scene is in one world.
TESS_API tess_status tess_worlds_transform(tess_worlds *worlds, uint32_t world, tess_instance instance,
                                           tess_mat4 *transform, tess_error *error);

#endif
