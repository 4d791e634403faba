/// Poses: the bones and morph weights of a mesh, on the device. Any number of the mesh's instances may share one. The
/// calls keep the rules of scene.h's edits.
#ifndef TESSERA_POSE_H
#define TESSERA_POSE_H

#include <tessera/scene.h>

/// Poses lie in pages of this many, whose slots all have room for 16, 32, 64, 256 or 448 bones. Morph targets take
/// the room of one bone, and of another for every six.
#define TESS_POSES_PER_PAGE 64

typedef struct tess_pose_desc {
    tess_mesh mesh;         ///< It has bones, and can be neither replaced nor removed while it has poses.
    const tess_bone *bones; ///< One for each of the mesh's. They may not mirror it. Default: the rest pose.
    tess_vec3 tint;         ///< Multiplies the base colours, by less than 4. All zeros means 1, 1, 1.
    const float *weights;   ///< One for each of the mesh's morph targets. Default: zeros.
} tess_pose_desc;

/// How much of a scene's `pose_bytes` this many poses take, with this many bones each.
TESS_API uint64_t tess_pose_bytes(uint32_t bone_count, uint32_t pose_count);

TESS_API tess_status tess_scene_add_pose(tess_scene *scene, const tess_pose_desc *desc, tess_pose *pose,
                                         tess_error *error);

/// Changes all but its mesh, which must be the same. It jumps: the change has no motion vector.
TESS_API tess_status tess_scene_set_pose(tess_scene *scene, tess_pose pose, const tess_pose_desc *desc,
                                         tess_error *error);

/// Changes its bones, and sets any weights to zero. Motion vectors run from where the last frame drew them.
TESS_API tess_status tess_scene_move_pose(tess_scene *scene, tess_pose pose, const tess_bone *bones, tess_error *error);

/// The same with weights. Either array may be NULL, as in a description.
TESS_API tess_status tess_scene_morph_pose(tess_scene *scene, tess_pose pose, const tess_bone *bones,
                                           const float *weights, tess_error *error);

TESS_API tess_status tess_scene_remove_pose(tess_scene *scene, tess_pose pose, tess_error *error);

#endif
