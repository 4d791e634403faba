// A scene's insides, for the files that edit it and for the frame.
#ifndef TESS_SCENE_SCENE_H
#define TESS_SCENE_SCENE_H

#include "scene/forward/forward.h"
#include "scene/instances.h"
#include "scene/lighting/environment.h"
#include "scene/lighting/lights.h"
#include "scene/materials/materials.h"
#include "scene/materials/shaders.h"
#include "scene/materials/textures.h"
#include "scene/meshes.h"
#include "scene/parts.h"
#include "scene/skinning/poses.h"
#include "scene/streaming/paging.h"
#include "scene/user_passes/passes.h"
#include "scene/user_passes/storages.h"

// Each part's create call takes the capacity that `desc` states, and needs its release after a failure too. Its reserve
// call makes room for so many more, as far as its limit allows.
struct tess_scene {
    tess_renderer *renderer;
    tess_scene *next;     // In the renderer's list.
    tess_scene_desc desc; // As the host gave it. What is zero grows.

    // Versions from tess_gpu_next_version, renewed when a resource that passes bind is replaced, when the light that
    // the probe gathers changes, when an instance moves, and with every edit.
    uint64_t binding_version, probe_version, move_version, edit_version;
    uint64_t round; // Of edits: one more after each frame.

    tess_scatter scatter;
    uint64_t unreported_upload_bytes; // Apart from the scatter's.

    tess_heap heap;
    tess_paging paging;
    tess_meshes meshes;
    tess_poses poses;
    tess_instances instances;
    tess_materials materials;
    tess_textures textures;
    tess_lights lights;
    tess_forward forward;
    tess_shaders shaders;
    tess_storages storages;
    tess_passes passes;
    tess_scene_part *parts;

    tess_space space;
    tess_lighting lighting;
    tess_environment_record environment; // What follows from that and from the lights.
};

static inline void tess_scene_note_edit(tess_scene *scene) {
    scene->edit_version = tess_gpu_next_version(scene->renderer);
}

// For a resource that passes may bind, when it has been replaced.
static inline void tess_scene_note_rebinding(tess_scene *scene) {
    tess_scene_note_edit(scene);
    scene->binding_version = scene->edit_version;
}

// Whether any shader could look at the time.
static inline bool tess_scene_is_animated(const tess_scene *scene) {
    return scene->passes.slots.count > 0 || scene->shaders.slots.count > 0;
}

// Takes in the pages that have arrived, which counts as an edit, and asks for more. It comes first in a frame.
void tess_scene_update_streaming(tess_scene *scene);

// Sends the edits that are waiting, and returns how many bytes have been sent since the last call.
uint64_t tess_scene_upload(tess_scene *scene);

void tess_scene_bind(const tess_scene *scene, tess_bindings *bindings);

#endif
