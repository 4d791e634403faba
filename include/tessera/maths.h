/// Vectors, matrices and boxes, as the rest of the API takes them.
#ifndef TESSERA_MATHS_H
#define TESSERA_MATHS_H

#include <tessera/base.h>

typedef struct tess_vec2 {
    float x, y;
} tess_vec2;

typedef struct tess_vec3 {
    float x, y, z;
} tess_vec3;

typedef struct tess_vec4 {
    float x, y, z, w;
} tess_vec4;

/// Column-major, as in glTF and WGSL: the translation is m[12], m[13], m[14].
typedef struct tess_mat4 {
    float m[16];
} tess_mat4;

typedef struct tess_box {
    tess_vec3 min, max;
} tess_box;

/// Floats or doubles, wherever an array of the host's has them. Strides are in bytes, one for each index, and may be
/// zero.
typedef struct tess_numbers {
    const void *first;
    bool are_doubles;
    int64_t strides[4];
} tess_numbers;

/// Rows of poses, as simulators keep them, so that they need no copy. Without `positions` there are none.
typedef struct tess_pose_arrays {
    tess_numbers positions;   ///< By row, item and axis.
    tess_numbers rotations;   ///< By row, item, and the row and the column of a matrix, which may scale. Default: none.
    tess_numbers quaternions; ///< In their place: by row, item, and w, x, y and z. Of any length but zero.
} tess_pose_arrays;

TESS_API tess_mat4 tess_mat4_identity(void);
TESS_API tess_mat4 tess_mat4_translation(tess_vec3 offset);
TESS_API tess_mat4 tess_mat4_scaling(tess_vec3 factors);

/// Turns counter-clockwise when seen from the tip of `axis`, which need not have unit length.
TESS_API tess_mat4 tess_mat4_rotation(tess_vec3 axis, float radians);

/// The transform that applies `first` and then `second`.
TESS_API tess_mat4 tess_mat4_multiply(tess_mat4 second, tess_mat4 first);

/// Applies an affine transform to a point.
TESS_API tess_vec3 tess_mat4_transform_point(tess_mat4 transform, tess_vec3 point);

/// All zeros if there is none.
TESS_API tess_mat4 tess_mat4_inverse(tess_mat4 matrix);

/// Between r, g, b, a from 0 to 1 and 0xAABBGGRR, with no change of colour space. Packing clamps and rounds.
TESS_API uint32_t tess_pack_colour(tess_vec4 colour);
TESS_API tess_vec4 tess_unpack_colour(uint32_t packed);

#endif
