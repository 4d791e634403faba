// Worlds' insides. worlds.c keeps them in step with their scene, and world_state.c takes the host's arrays.
#ifndef TESS_SCENE_WORLDS_WORLDS_H
#define TESS_SCENE_WORLDS_WORLDS_H

#include "scene/scene.h"
#include "scene/worlds/varied_table.h"

#include <tessera/worlds.h>

// The arrays that a world has been given, as bits.
typedef enum tess_world_array {
    TESS_OWN_TRANSFORMS = 1,
    TESS_OWN_HIDDEN = 2,
    TESS_OWN_POSES = 4,
    TESS_OWN_COLOURS = 8,
    TESS_OWN_TEXTURES = 16,
    TESS_OWN_LIGHTS = 32,
    TESS_OWN_SUN = 64
} tess_world_array;

typedef struct tess_world {
    uint32_t own;
    tess_box bounds; // Of its copies of instances.
    tess_sun sun;
} tess_world;

struct tess_worlds {
    tess_scene *scene;
    tess_worlds_desc desc; // With arrays of its own.
    tess_world *each;
    tess_varied_table instances, materials, lights;
    tess_mat4 *offsets;     // NULL until any are given. Zeroed ones are the identity.
    tess_pose *poses;       // As the host's arrays are laid out,
    tess_texture *textures; // as these are.

    tess_box shared_bounds;  // Of all that no world has a copy of.
    tess_mesh_counts totals; // The most that one world can have.

    uint64_t identity;                                          // No other worlds of the renderer's have had it.
    uint64_t edit_version, binding_version;                     // As a scene's.
    uint64_t followed_version, checked_version, copied_version; // The scene's edits that each step has seen.
};

// The later of the two's. `worlds` may be NULL.
static inline uint64_t tess_edit_version(const tess_scene *scene, const tess_worlds *worlds) {
    return tess_max_u64(scene->edit_version, worlds != NULL ? worlds->edit_version : 0);
}

// Takes over what the scene has changed.
void tess_worlds_follow_scene(tess_worlds *worlds);

// Before a frame: follows the scene, checks that it still has all that the worlds use, and makes their buffers.
tess_status tess_worlds_prepare(tess_worlds *worlds, tess_error *error);

// After the scene's own upload. Returns how many bytes it sent.
uint64_t tess_worlds_upload(tess_worlds *worlds);

// In place of the scene's tables.
void tess_worlds_bind(const tess_worlds *worlds, tess_bindings *bindings);

// After a change of its instances.
void tess_world_measure(tess_worlds *worlds, uint32_t world);

// As tess_scene_describe has them.
tess_box tess_world_bounds(const tess_worlds *worlds, uint32_t world);
tess_sun tess_world_sun(const tess_worlds *worlds, uint32_t world);

// These check the poses or the textures of one world, and put them into its records.
tess_status tess_worlds_check_poses(const tess_worlds *worlds, const tess_pose *poses, tess_error *error);
tess_status tess_worlds_check_textures(const tess_worlds *worlds, const tess_texture *textures, tess_error *error);
void tess_world_apply_poses(tess_worlds *worlds, uint32_t world);
void tess_world_apply_textures(tess_worlds *worlds, uint32_t world);

static inline tess_status tess_worlds_check_number(const tess_worlds *worlds, uint32_t world, tess_error *error) {
    return world < worlds->desc.count ? TESS_OK
                                      : TESS_FAIL(error, TESS_ERROR_INVALID_ARGUMENT,
                                                  "there is no world %u: there are %u", world, worlds->desc.count);
}

// TESS_ERROR_STALE_HANDLE if the scene has lost something that the description lists.
tess_status tess_worlds_check_items(const tess_scene *scene, const tess_worlds_desc *desc, tess_error *error);

#endif
