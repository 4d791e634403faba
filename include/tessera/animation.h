/// Where a model's clips put its instances, bones, lights and cameras at a given time. These are pure functions, and
/// need no GPU.
///
///     tess_model_place_nodes(model, clip, seconds, nodes);
///     tess_mat4 transform = tess_model_instance_transform(model, nodes, instance);
///     uint32_t bone_count = tess_model_mesh_bones(model, nodes, model->instances[instance].mesh, bones);
#ifndef TESSERA_ANIMATION_H
#define TESSERA_ANIMATION_H

#include <tessera/model.h>

/// Finds a clip by its name, or else by its index in decimal digits. The error lists those that there are.
TESS_API tess_status tess_model_find_clip(const tess_model *model, const char *name, uint32_t *clip, tess_error *error);

/// Fills in `node_count` transforms, each from a node's space to the model's. A `clip` of TESS_NO_INDEX gives the
/// model's own rest pose. First and last keys hold outside their times; to loop, pass `fmod(seconds, duration)`.
TESS_API void tess_model_place_nodes(const tess_model *model, uint32_t clip, double seconds, tess_mat4 *nodes);

/// The instance's own `transform`, unless it is attached to a node.
TESS_API tess_mat4 tess_model_instance_transform(const tess_model *model, const tess_mat4 *nodes, uint32_t instance);

/// Fills in the pose of every instance of a mesh, and returns its number of bones: at most TESS_MAX_BONES, and zero if
/// the model has no joints for it.
TESS_API uint32_t tess_model_mesh_bones(const tess_model *model, const tess_mat4 *nodes, uint32_t mesh,
                                        tess_bone *bones);

/// Fills in `scalar_count` numbers, as tess_model_place_nodes does nodes.
TESS_API void tess_model_place_scalars(const tess_model *model, uint32_t clip, double seconds, float *scalars);

// Below, `nodes` and `scalars` may be NULL for those at rest.

/// Fills in the weights of a mesh's pose, which are how far its scalars are from rest, and returns how many there are:
/// at most TESS_MAX_MORPH_TARGETS.
TESS_API uint32_t tess_model_mesh_weights(const tess_model *model, const float *scalars, uint32_t mesh, float *weights);

TESS_API tess_light_desc tess_model_light(const tess_model *model, const tess_mat4 *nodes, const float *scalars,
                                          uint32_t light);
TESS_API tess_camera tess_model_camera(const tess_model *model, const tess_mat4 *nodes, const float *scalars,
                                       uint32_t camera);

#endif
