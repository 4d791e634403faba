// A snapshot's transforms in double precision, so that the checks do not share the shaders' rounding.
#ifndef TESS_VERIFY_EXACT_H
#define TESS_VERIFY_EXACT_H

#include "scene/transforms.h"
#include "verify/snapshot.h"

#include <math.h>

typedef struct tess_dvec3 {
    double x, y, z;
} tess_dvec3;

typedef struct tess_clip_point {
    double x, y, z, w;
} tess_clip_point;

#define TESS_FRUSTUM_PLANES 6

static inline tess_dvec3 tess_widen(tess_vec3 a) {
    return (tess_dvec3){a.x, a.y, a.z};
}

static inline tess_dvec3 tess_dvec3_subtract(tess_dvec3 a, tess_dvec3 b) {
    return (tess_dvec3){a.x - b.x, a.y - b.y, a.z - b.z};
}

static inline double tess_dvec3_dot(tess_dvec3 a, tess_dvec3 b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static inline double tess_dvec3_length(tess_dvec3 a) {
    return sqrt(tess_dvec3_dot(a, a));
}

static inline tess_dvec3 tess_dvec3_cross(tess_dvec3 a, tess_dvec3 b) {
    return (tess_dvec3){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

static inline double tess_exact_determinant(const tess_instance_record *instance) {
    const tess_dvec3 normal = tess_dvec3_cross(tess_widen(instance->y_axis), tess_widen(instance->z_axis));
    return tess_dvec3_dot(tess_widen(instance->x_axis), normal);
}

static inline double tess_exact_stretch(const tess_snapshot *snapshot, uint32_t instance) {
    const tess_mat4 transform = tess_transform_of(&snapshot->instances[instance]);
    return fmaxf(tess_mat4_largest_stretch(&transform), TESS_LEAST_STRETCH);
}

static inline tess_dvec3 tess_dvec3_add_scaled(tess_dvec3 base, tess_vec3 other, double factor) {
    return (tess_dvec3){base.x + other.x * factor, base.y + other.y * factor, base.z + other.z * factor};
}

static inline double tess_apply_row(tess_vec4 row, tess_dvec3 point) {
    return row.x * point.x + row.y * point.y + row.z * point.z + row.w;
}

// From an instance's mesh to the world, relative to the eye.
static inline tess_dvec3 tess_exact_place(const tess_snapshot *snapshot, uint32_t instance, tess_vec3 point) {
    const tess_instance_record *record = &snapshot->instances[instance];
    tess_dvec3 world = tess_dvec3_add_scaled(tess_widen(record->origin), record->x_axis, point.x);
    world = tess_dvec3_add_scaled(world, record->y_axis, point.y);
    world = tess_dvec3_add_scaled(world, record->z_axis, point.z);
    return tess_dvec3_subtract(world, tess_widen(snapshot->camera.eye));
}

static inline tess_clip_point tess_exact_project(const tess_snapshot *snapshot, tess_dvec3 point) {
    const float *m = snapshot->camera.to_clip.m;
    double clip[4];
    for (size_t row = 0; row < 4; row++) {
        clip[row] = tess_apply_row((tess_vec4){m[row], m[4 + row], m[8 + row], m[12 + row]}, point);
    }
    return (tess_clip_point){clip[0], clip[1], clip[2], clip[3]};
}

// Positive inside. The near plane is the first.
static inline double tess_plane_distance(tess_clip_point point, size_t plane) {
    const double distances[TESS_FRUSTUM_PLANES] = {point.w - point.z, point.w + point.x, point.w - point.x,
                                                   point.w + point.y, point.w - point.y, point.z};
    return distances[plane];
}

// In pixels from the picture's corner, with the depth in z.
static inline tess_dvec3 tess_exact_pixel(const tess_snapshot *snapshot, tess_clip_point point) {
    const tess_uvec2 size = snapshot->views.size;
    return (tess_dvec3){(1.0 + point.x / point.w) * 0.5 * size.x, (1.0 - point.y / point.w) * 0.5 * size.y,
                        point.z / point.w};
}

#endif
