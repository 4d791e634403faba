// A scene's insides, for the files that edit it and for the frame.
#ifndef TESS_SCENE_SCENE_H
#define TESS_SCENE_SCENE_H

#include "gpu/bindings.h"
#include "scene/scene_shared.h"
#include "scene/table.h"

#include <tessera/scene.h>

// One workgroup selects 256 instances, and a dispatch has at most 65,535 of them.
#define TESS_MAX_INSTANCES (256u * 65535u)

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
} tess_scene_totals;

struct tess_scene {
    tess_renderer *renderer;
    uint64_t identity; // Differs from that of every other scene of the renderer, past ones too.
    uint64_t revision; // Counts edits.
    uint64_t unreported_upload_bytes;
    tess_scene_totals totals;

    tess_buffer geometry;
    tess_scene_mesh *meshes;
    uint32_t mesh_capacity;

    tess_table instances;
    uint32_t *instance_meshes;

    tess_table materials; // Slot 0 is the default material.

    tess_environment_record environment;
};

// Sends the edits that are waiting, and returns how many bytes have been sent since the last call.
uint64_t tess_scene_upload(tess_scene *scene);

void tess_scene_bind(const tess_scene *scene, tess_bindings *bindings);

// The slot of a material, where a zeroed handle means `otherwise`.
tess_status tess_scene_material_slot(const tess_scene *scene, tess_material material, uint32_t otherwise,
                                     uint32_t *slot, tess_error *error);

#endif
