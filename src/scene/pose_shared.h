// A pose as the device keeps it, in the geometry heap. Its bones lie elsewhere in its block, TESS_BONE_ROWS each, in
// one of two places that take turns, so that a move leaves the bones of the last frame where they are.
#ifndef TESS_SCENE_POSE_SHARED_H
#define TESS_SCENE_POSE_SHARED_H

#include "base/shader_types.h"

// In device memory: loaded by row.
typedef struct tess_pose_record {
    tess_vec3 box_centre; // The box holds every level of the posed mesh, in the mesh's space.
    float stretch;        // Multiplies errors: the most that a bone lengthens anything, times any weights' sum.
    tess_vec3 box_half_size;
    uint32_t bone_count;
    uint32_t bones_row;
    uint32_t earlier_bones_row; // The same after a jump.
    uint32_t round;             // The scene's, when it was written.
    uint32_t tint;              // Linear r, g, b, of TESS_TINT_BITS each. TESS_TINT_ONE changes nothing.
} tess_pose_record;

#define TESS_TINT_BITS 10u
#define TESS_TINT_ONE 256.0f

// The device blends bones in floats, so a vertex may land this far outside its bounds, relative to their reach.
#define TESS_POSE_MARGIN 1e-5f

#endif
