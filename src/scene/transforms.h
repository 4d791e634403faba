// An instance's transform: checking it, storing it, and where it puts a mesh.
//
// A host may move a hundred thousand instances in every frame, so this is inline, and works on columns of four floats
// in loops that compilers turn into vector instructions.
#ifndef TESS_SCENE_TRANSFORMS_H
#define TESS_SCENE_TRANSFORMS_H

#include "base/maths.h"
#include "scene/meshes.h"
#include "scene/scene_shared.h"

// Shaders square distances, which must stay finite.
#define TESS_LARGEST_COORDINATE 1e15f

// For matrices that have been through an inversion.
#define TESS_LAST_ROW_TOLERANCE 1e-4f

// Shaders divide by an instance's stretch.
#define TESS_LEAST_STRETCH 1e-15f

// Whether it is affine and of a sane size. What is not may still be the zeros that stand for the identity.
static inline bool tess_transform_is_sound(const tess_mat4 *transform) {
    const float *m = transform->m;
    int is_within = 1;
    for (size_t index = 0; index < 16; index++) {
        is_within &= fabsf(m[index]) <= TESS_LARGEST_COORDINATE;
    }
    return is_within && fabsf(m[3]) + fabsf(m[7]) + fabsf(m[11]) + fabsf(m[15] - 1.0f) <= TESS_LAST_ROW_TOLERANCE;
}

tess_status tess_transform_check(const tess_mat4 *transform, tess_error *error);

// The transform has passed its check.
static inline void tess_transform_store(const tess_mat4 *transform, tess_instance_record *record) {
    static const tess_mat4 identity = {{1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1}};
    const tess_mat4 matrix = *(transform->m[15] != 0.0f ? transform : &identity);
    const float *m = matrix.m;
    for (size_t row = 0; row < 3; row++) {
        record->rows[row] = (tess_vec4){m[row], m[4 + row], m[8 + row], m[12 + row]};
    }
    const uint32_t mirrored = tess_mat4_determinant(&matrix) < 0.0f ? TESS_INSTANCE_MIRRORED : 0;
    record->flags = (record->flags & ~TESS_INSTANCE_MIRRORED) | mirrored;
    const float stretch = tess_mat4_largest_stretch(&matrix);
    record->stretch = stretch > TESS_LEAST_STRETCH ? stretch : TESS_LEAST_STRETCH;
}

static inline tess_box tess_transform_bounds(const tess_instance_record *record, const tess_scene_mesh *mesh) {
    float low[3];
    float high[3];
    for (size_t axis = 0; axis < 3; axis++) {
        const tess_vec4 row = record->rows[axis];
        const float centre = row.x * mesh->centre.x + row.y * mesh->centre.y + row.z * mesh->centre.z + row.w;
        const float reach =
            fabsf(row.x) * mesh->half_size.x + fabsf(row.y) * mesh->half_size.y + fabsf(row.z) * mesh->half_size.z;
        low[axis] = centre - reach;
        high[axis] = centre + reach;
    }
    return (tess_box){tess_vec3_load(low), tess_vec3_load(high)};
}

#endif
