// A model's nodes, skins and clips, as the rest of the library needs them.
#ifndef TESS_MODEL_ANIMATION_H
#define TESS_MODEL_ANIMATION_H

#include "base/arena.h"

#include <tessera/animation.h>

// See tess_model_mount.
#define TESS_LIGHT_SCALARS 4u

static inline uint32_t tess_values_a_key(tess_interpolation interpolation) {
    return interpolation == TESS_INTERPOLATION_CUBIC ? 3 : 1;
}

static inline uint32_t tess_model_joint_count(const tess_model *model, uint32_t mesh) {
    return mesh < model->skin_count ? model->skins[mesh].joint_count : 0;
}

static inline uint32_t tess_model_target_count(const tess_model *model, uint32_t mesh) {
    return mesh < model->morph_count ? model->morphs[mesh].target_count : 0;
}

static inline bool tess_model_is_attached(const tess_model *model, uint32_t instance) {
    return model->attachment_count > 0 && model->attachments[instance].node != TESS_NO_INDEX;
}

// A node whose whole transform is `frame`.
static inline tess_model_node tess_fixed_node(const char *name, uint32_t parent, tess_mat4 frame) {
    return (tess_model_node){name, parent, {0.0f, 0.0f, 0.0f}, {0.0f, 0.0f, 0.0f, 1.0f}, {1.0f, 1.0f, 1.0f}, frame};
}

// A clip without channels if there is no such index.
tess_model_clip tess_clip_or_rest(const tess_model *model, uint32_t clip);

// What TESS_ALL_CLIPS stands for. Its keys stay the model's. False if there is no memory.
bool tess_join_clips(const tess_model *model, tess_arena *arena, tess_model_clip *joined);

// For qsort: the order of a clip's channels. Equal ones change the same thing.
int tess_compare_channels(const void *left, const void *right);

void tess_place_scalars(const tess_model *model, tess_model_clip played, double seconds, float *scalars);

// As tess_model_place_nodes, but the clip leaves the nodes that are marked in `is_fixed` alone. That may be NULL.
void tess_place_nodes_but(const tess_model *model, tess_model_clip played, double seconds, const bool *is_fixed,
                          tess_mat4 *nodes);

// From one node's space to its parent's.
tess_mat4 tess_node_local(const tess_model *model, tess_model_clip played, double seconds, uint32_t index);

// Gives the mesh's pose at rest in `bones`, which has room for TESS_MAX_BONES, or NULL if it has no joints.
const tess_bone *tess_model_rest_pose(const tess_model *model, uint32_t mesh, tess_bone *bones);

// That every count and index is in range and in order, so that the model can be sampled.
tess_status tess_check_animation(const tess_model *model, tess_error *error);

// That the mesh has a joint for each bone of its geometry, or none at all, and likewise a scalar for each morph target.
tess_status tess_check_deformers(const tess_model *model, uint32_t mesh, uint32_t bone_count, uint32_t target_count,
                                 tess_error *error);

#endif
