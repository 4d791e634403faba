// A scene's insides, for the files that edit it and for the frame.
#ifndef TESS_SCENE_SCENE_H
#define TESS_SCENE_SCENE_H

#include "gpu/bindings.h"
#include "scene/scene_shared.h"
#include "scene/table.h"
#include "scene/textures.h"

#include <tessera/scene.h>

// One workgroup selects 256 instances, and a dispatch has at most 65,535 of them.
#define TESS_MAX_INSTANCES (256u * 65535u)

#define TESS_MAX_LIGHTS 16384u

// Nothing is ever removed from a scene, so a slot has only its first occupant.
#define TESS_FIRST_GENERATION 1u

typedef struct tess_scene_mesh {
    uint32_t row; // Of its record in the geometry heap.
    uint32_t triangles;
    uint32_t clusters;
    uint32_t root_clusters;
    tess_box bounds;
} tess_scene_mesh;

// What the scene holds, in sum.
typedef struct tess_scene_totals {
    uint32_t meshes;
    uint64_t geometry_bytes;
    uint64_t triangles; // These three are summed over instances.
    uint64_t clusters;
    uint64_t root_clusters;
    tess_box bounds;
    uint32_t material_kinds; // A bit for each tess_material_kind that a material has had.
    uint32_t coverages[2];   // The same for each tess_coverage, under a camera and in a shadow map.
    bool has_transmission;
} tess_scene_totals;

struct tess_scene {
    tess_renderer *renderer;

    // Stamps from tess_gpu_stamp, renewed when a resource that passes bind is replaced, when the light that the probe
    // gathers changes, and with every edit.
    uint64_t binding_stamp, probe_stamp, edit_stamp;

    uint64_t unreported_upload_bytes;
    tess_scene_totals totals;

    tess_buffer geometry;
    tess_scene_mesh *meshes;
    uint32_t mesh_capacity;

    tess_table instances;
    uint32_t *instance_meshes;

    tess_table materials;                          // Slot 0 is the default material.
    uint32_t (*material_textures)[TESS_MAP_COUNT]; // For each map its texture's slot plus one, or zero.

    tess_textures textures;

    tess_table lights;

    tess_environment_record environment;
    tess_surface probe_image; // A single texel while there is none.
};

static inline void tess_scene_note_edit(tess_scene *scene) {
    scene->edit_stamp = tess_gpu_stamp(scene->renderer);
}

// Sends the edits that are waiting, and returns how many bytes have been sent since the last call.
uint64_t tess_scene_upload(tess_scene *scene);

void tess_scene_bind(const tess_scene *scene, tess_bindings *bindings);

// As tess_scene_add_mesh, for a mesh that may have TESS_MESH_HAS_LID.
tess_status tess_scene_add_mesh_of_model(tess_scene *scene, const tess_mesh_desc *desc, bool has_lid, tess_mesh *mesh,
                                         tess_error *error);

// The slot of a material, where a zeroed handle means `otherwise`.
tess_status tess_scene_material_slot(const tess_scene *scene, tess_material material, uint32_t otherwise,
                                     uint32_t *slot, tess_error *error);

// Renews the maps that use a texture, after it has moved or changed its size or format.
void tess_materials_follow_texture(tess_scene *scene, uint32_t texture_slot);

// A material no longer counts among the users of its textures.
void tess_materials_drop_textures(tess_scene *scene, uint32_t slot);

#endif
