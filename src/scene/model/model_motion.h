// Where a model's description puts its instances, bones and lights, and the handles by which they follow it.
#ifndef TESS_SCENE_MODEL_MODEL_MOTION_H
#define TESS_SCENE_MODEL_MODEL_MOTION_H

#include "base/arena.h"

#include <tessera/forward.h>

static inline uint32_t tess_model_copy_count(const tess_model_desc *desc) {
    return desc->placements != NULL ? desc->placement_count : 1;
}

tess_mat4 tess_model_place_instance(const tess_model_desc *desc, uint32_t copy, uint32_t instance);
tess_light_desc tess_model_place_light(const tess_model_desc *desc, uint32_t copy, uint32_t index);

bool tess_model_mesh_is_posed(const tess_model *model, uint32_t mesh);

typedef struct tess_mesh_pose {
    tess_bone bones[TESS_MAX_BONES];
    float weights[TESS_MAX_MORPH_TARGETS];
} tess_mesh_pose;

// For a mesh that is posed, and a description that has nodes.
tess_status tess_model_find_pose(const tess_model_desc *desc, uint32_t mesh, tess_mesh_pose *pose, tess_error *error);

// A model's instances as forward draws, one for each pair of a mesh and a material.
// The model's indices have been checked, and `handles` has its forward meshes and materials. It adds the draws
// whose handles are zeroed, and moves the others.
tess_status tess_model_draws_place(tess_scene *scene, const tess_model_desc *desc, const tess_model_handles *handles,
                                   tess_error *error);

// Gives the description each array of handles that it lacks, and zeroes them all. False if there is no memory.
bool tess_model_make_handles(tess_arena *scratch, tess_model_desc *desc);

// The rest are for a description that has been added, with every array of handles. Only a skin that is drawn forward
// still needs its `hierarchies`.

tess_status tess_model_follow_nodes(tess_scene *scene, const tess_model_desc *desc, tess_error *error);
tess_status tess_model_follow_placements(tess_scene *scene, const tess_model_desc *desc, tess_error *error);

// What something else still uses stays.
void tess_model_remove_parts(tess_scene *scene, const tess_model_desc *desc);

#endif
