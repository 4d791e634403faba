// The bones and weights of one vertex, the arithmetic of bones, and the deformation function, which is linear blend
// skinning (LBS). skin.wgsl is its twin.
#ifndef TESS_MESH_SKIN_H
#define TESS_MESH_SKIN_H

#include "base/maths.h"
#include "mesh/hierarchy_shared.h"

#include <tessera/skin.h>

// The words that hierarchy_shared.h describes. Equal influences have equal words.
typedef struct tess_influence {
    uint32_t bones, weights;
    uint32_t morph;
} tess_influence;

// The vertex's weights must be finite, none negative and one positive.
tess_influence tess_influence_encode(const tess_skin *skin, uint32_t vertex);

static inline uint32_t tess_influence_bone(tess_influence influence, uint32_t which) {
    return (influence.bones >> (8 * which)) & 0xffU;
}

// For the last three bones.
static inline uint32_t tess_influence_stored_weight(tess_influence influence, uint32_t which) {
    return (influence.weights >> (TESS_WEIGHT_BITS * (which - 1))) & ((1U << TESS_WEIGHT_BITS) - 1);
}

// Of TESS_WEIGHT_TOTAL.
static inline uint32_t tess_influence_weight(tess_influence influence, uint32_t which) {
    if (which > 0) {
        return tess_influence_stored_weight(influence, which);
    }
    return TESS_WEIGHT_TOTAL - tess_influence_stored_weight(influence, 1) - tess_influence_stored_weight(influence, 2) -
           tess_influence_stored_weight(influence, 3);
}

tess_bone tess_influence_blend(tess_influence influence, const tess_bone *pose);

static inline tess_vec3 tess_bone_point(const tess_bone *bone, tess_vec3 point) {
    const tess_vec4 *rows = bone->rows;
    return (tess_vec3){rows[0].x * point.x + rows[0].y * point.y + rows[0].z * point.z + rows[0].w,
                       rows[1].x * point.x + rows[1].y * point.y + rows[1].z * point.z + rows[1].w,
                       rows[2].x * point.x + rows[2].y * point.y + rows[2].z * point.z + rows[2].w};
}

tess_mat4 tess_bone_to_mat4(const tess_bone *bone);

// All of a skin but its vertices, and one of those.
tess_status tess_skin_check(const tess_skin *skin, tess_error *error);
tess_status tess_influence_check(const tess_skin *skin, uint32_t vertex, tess_error *error);

// That a skin's poses are there, and small enough to be measured.
tess_status tess_check_poses(const tess_skin *skin, tess_error *error);

static inline tess_bone tess_bone_from_axes(tess_vec3 x, tess_vec3 y, tess_vec3 z, tess_vec3 origin) {
    return (tess_bone){{{x.x, y.x, z.x, origin.x}, {x.y, y.y, z.y, origin.y}, {x.z, y.z, z.z, origin.z}}};
}

static inline tess_bone tess_bone_identity(void) {
    return (tess_bone){{{1.0f, 0.0f, 0.0f, 0.0f}, {0.0f, 1.0f, 0.0f, 0.0f}, {0.0f, 0.0f, 1.0f, 0.0f}}};
}

static inline tess_vec3 tess_bone_origin(const tess_bone *bone) {
    return (tess_vec3){bone->rows[0].w, bone->rows[1].w, bone->rows[2].w};
}

static inline tess_vec3 tess_bone_direction(const tess_bone *bone, tess_vec3 vector) {
    return (tess_vec3){tess_vec3_dot(tess_vec4_xyz(bone->rows[0]), vector),
                       tess_vec3_dot(tess_vec4_xyz(bone->rows[1]), vector),
                       tess_vec3_dot(tess_vec4_xyz(bone->rows[2]), vector)};
}

// The inverses of tess_bone_direction and tess_bone_point, for a bone that does not scale.
static inline tess_vec3 tess_bone_direction_back(const tess_bone *bone, tess_vec3 vector) {
    const tess_vec3 first = tess_vec3_scale(tess_vec4_xyz(bone->rows[0]), vector.x);
    const tess_vec3 second = tess_vec3_add_scaled(first, tess_vec4_xyz(bone->rows[1]), vector.y);
    return tess_vec3_add_scaled(second, tess_vec4_xyz(bone->rows[2]), vector.z);
}

static inline tess_vec3 tess_bone_point_back(const tess_bone *bone, tess_vec3 point) {
    return tess_bone_direction_back(bone, tess_vec3_subtract(point, tess_bone_origin(bone)));
}

static inline tess_bone tess_bone_inverse(const tess_bone *bone) {
    return tess_bone_from_axes(tess_vec4_xyz(bone->rows[0]), tess_vec4_xyz(bone->rows[1]), tess_vec4_xyz(bone->rows[2]),
                               tess_bone_point_back(bone, (tess_vec3){0}));
}

static inline tess_vec4 tess_bone_row_times(tess_vec4 row, const tess_bone *first) {
    // Scaling a constant is far quicker than putting `w` into a vector of zeros, which goes through memory.
    tess_vec4 sum = tess_lanes_add_scaled((tess_vec4){0}, (tess_vec4){0.0f, 0.0f, 0.0f, 1.0f}, row.w);
    sum = tess_lanes_add_scaled(sum, first->rows[0], row.x);
    sum = tess_lanes_add_scaled(sum, first->rows[1], row.y);
    return tess_lanes_add_scaled(sum, first->rows[2], row.z);
}

static inline tess_bone tess_bone_multiply(const tess_bone *second, const tess_bone *first) {
    return (tess_bone){{tess_bone_row_times(second->rows[0], first), tess_bone_row_times(second->rows[1], first),
                        tess_bone_row_times(second->rows[2], first)}};
}

// Turns about `pivot` by a quaternion of any length but zero.
static inline tess_bone tess_bone_from_quaternion(tess_vec3 v, float w, tess_vec3 pivot) {
    const tess_vec3 s = tess_vec3_scale(v, 2.0f / (tess_vec3_dot(v, v) + w * w));
    const tess_vec3 x = {1.0f - s.y * v.y - s.z * v.z, s.x * v.y - s.z * w, s.x * v.z + s.y * w};
    const tess_vec3 y = {s.x * v.y + s.z * w, 1.0f - s.x * v.x - s.z * v.z, s.y * v.z - s.x * w};
    const tess_vec3 z = {s.x * v.z - s.y * w, s.y * v.z + s.x * w, 1.0f - s.x * v.x - s.y * v.y};
    return (tess_bone){{tess_vec4_make(x, pivot.x - tess_vec3_dot(x, pivot)),
                        tess_vec4_make(y, pivot.y - tess_vec3_dot(y, pivot)),
                        tess_vec4_make(z, pivot.z - tess_vec3_dot(z, pivot))}};
}

// Turns about `turn` by its length. A Pade approximant stands in for the tangent of the half angle, so the result is
// exactly rigid, and the angle is short by 2e-5 at one radian and 2e-3 at two.
static inline tess_bone tess_bone_from_turn(tess_vec3 turn, tess_vec3 pivot) {
    const float square = 0.25f * tess_vec3_dot(turn, turn);
    return tess_bone_from_quaternion(tess_vec3_scale(turn, 0.5f * (15.0f - square)), 15.0f - 6.0f * square, pivot);
}

#endif
