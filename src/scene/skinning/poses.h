// A scene's poses, in blocks of the geometry heap. A block has the records of its slots, and then twice their bones,
// which come after the weights where a mesh has morph targets.
#ifndef TESS_SCENE_SKINNING_POSES_H
#define TESS_SCENE_SKINNING_POSES_H

#include "base/ranges.h"
#include "scene/pose_bounds.h"

#include <tessera/pose.h>

#define TESS_BONE_CLASSES 5u

typedef struct tess_pose_block {
    tess_range rows; // None while it is vacant.
    uint32_t bone_class;
    uint64_t taken; // A bit for each slot.
} tess_pose_block;

typedef struct tess_pose_slot {
    uint32_t generation; // Odd while it is taken.
    uint32_t mesh;
    uint32_t users;
    uint32_t tint;
    uint32_t round, flush; // The scene's round and the scatter's count of flushes, when it was last written.
    uint8_t side;          // Which of its two sets of bones is current.
    bool has_jumped;       // In that round.
    uint8_t growth;
} tess_pose_slot;

typedef struct tess_poses {
    tess_pose_block *blocks;
    tess_pose_slot *slots;
    uint32_t block_capacity;
    uint32_t first_open[TESS_BONE_CLASSES]; // No earlier block has room for the class.
    uint32_t count, block_count;
    uint64_t move_version;
} tess_poses;

// How many bones would take as much room as a mesh's pose.
uint32_t tess_pose_size(uint32_t bone_count, uint32_t target_count);
uint32_t tess_bone_class(uint32_t pose_size);

// Keeps books for as many blocks as the heap has room for.
tess_status tess_poses_fit_to_heap(tess_scene *scene, tess_error *error);
void tess_poses_release(const tess_allocator *allocator, tess_poses *poses);

// That a handle, unless it is zeroed, names a pose of this mesh.
tess_status tess_poses_check(const tess_poses *poses, tess_pose pose, uint32_t mesh_slot, tess_error *error);

// The row of its record.
uint32_t tess_pose_row(const tess_poses *poses, uint32_t slot);

// Moves up to a block's worth of poses of one mesh, which has at most 64 bones. For each, `packed` has a record from
// tess_pose_measure, which this completes, and then the bones.
void tess_poses_move_packed(tess_scene *scene, const uint32_t *slots, uint32_t count, void *packed);

#endif
