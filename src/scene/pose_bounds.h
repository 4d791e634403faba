// Where a pose takes a mesh.
#ifndef TESS_SCENE_POSE_BOUNDS_H
#define TESS_SCENE_POSE_BOUNDS_H

#include "mesh/hierarchy.h"
#include "scene/pose_shared.h"

// Coordinates stay within 2^50, and a reach is no smaller than 2^-14 of any that matters.
#define TESS_GROWTH_STEPS 64u

typedef struct tess_bone_box {
    tess_vec3 centre, half_size; // The size is negative for a bone that moves no vertex.
} tess_bone_box;

// What a scene keeps of a mesh's skin.
//
// The scene's bounds are not to follow every step of every pose, nor to depend on earlier ones. So the mesh counts as
// its reach, doubled as often as the widest of its present poses needs.
typedef struct tess_mesh_skin {
    tess_vec3 reach_centre, reach_half_size;
    uint32_t pose_count;
    uint32_t poses_by_growth[TESS_GROWTH_STEPS];
    uint32_t bone_count, target_count;
    const tess_morph_extent *extents; // They follow the boxes.
    tess_bone_box boxes[];
} tess_mesh_skin;

// NULL if there is no memory. Free it with tess_release.
tess_mesh_skin *tess_mesh_skin_create(const tess_allocator *allocator, const tess_hierarchy *hierarchy);

// Fills in the record's box, stretch and bone count. False if a bone is not made of numbers of a sane size.
bool tess_pose_measure(const tess_mesh_skin *skin, const tess_bone *bones, tess_pose_record *record);

// A pose's weights, in the device's form.
typedef struct tess_pose_morphs {
    tess_morph_record record; // Without its `table_word`.
    tess_morph_weight weights[TESS_MAX_MORPH_TARGETS];
} tess_pose_morphs;

// The same for a mesh with morph targets. `weights` may be NULL.
bool tess_pose_measure_morphed(const tess_mesh_skin *skin, const tess_bone *bones, const float *weights,
                               tess_pose_morphs *morphs, tess_pose_record *record);

// How often the reach must be doubled to hold the pose.
uint32_t tess_pose_growth(const tess_mesh_skin *skin, const tess_pose_record *record);

// Of the box around the reach's centre that holds all of the mesh's poses.
tess_vec3 tess_mesh_skin_half_size(const tess_mesh_skin *skin);

#endif
