/// Meshes that deform: vertices move by weighted morph targets, and then follow weighted bones. Needs no GPU.
#ifndef TESSERA_SKIN_H
#define TESSERA_SKIN_H

#include <tessera/maths.h>

#define TESS_MAX_BONES 256
#define TESS_BONES_PER_VERTEX 4
#define TESS_MAX_MORPH_TARGETS 1024

/// Takes a point of the mesh at rest to where one bone carries it, still in the mesh's space. Each coordinate is the
/// dot product of a row and (x, y, z, 1). A pose is an array of these, one for each bone.
typedef struct tess_bone {
    tess_vec4 rows[3];
} tess_bone;

/// Which bones move a geometry's vertices. Zeroed for a rigid mesh.
typedef struct tess_skin {
    uint32_t bone_count;
    const uint8_t *bones; ///< TESS_BONES_PER_VERTEX a vertex.
    const float *weights; ///< As many, none negative. They are scaled to a sum of 1, and rounded to 1/1,020.

    /// Poses like those that the mesh will take, one after the other. The error of each level of detail is the largest
    /// over these and the rest pose.
    const tess_bone *poses;
    uint32_t pose_count;
} tess_skin;

/// A blend shape: what a weight of 1 adds to each vertex of a geometry, as x, y, z. Any array may be NULL.
typedef struct tess_morph_target {
    const float *positions, *normals, *tangents;
} tess_morph_target;

/// The bone that applies an affine transform.
TESS_API tess_bone tess_bone_from_mat4(tess_mat4 transform);

/// The blend of a pose's bones that carries one vertex, with the weights rounded as the device has them.
TESS_API tess_mat4 tess_skin_blend(const tess_skin *skin, uint32_t vertex, const tess_bone *pose);

#endif
