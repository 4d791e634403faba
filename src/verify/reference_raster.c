#include "verify/reference_raster.h"

#include "verify/lens_reference.h"

#include <float.h>

// Each plane adds at most one corner; the rest is room for rounding.
#define MAX_CORNERS 24

typedef struct polygon {
    tess_clip_point corners[MAX_CORNERS];
    size_t count;
} polygon;

tess_reference_triangle tess_reference_place(const tess_snapshot *snapshot, uint32_t instance,
                                             const tess_decoded_cluster *cluster, uint32_t triangle) {
    const bool is_mirrored = tess_exact_determinant(&snapshot->instances[instance]) < 0;
    tess_reference_triangle placed;
    for (size_t corner = 0; corner < 3; corner++) {
        const uint8_t vertex = cluster->triangles[triangle][is_mirrored ? 2 - corner : corner];
        placed.corners[corner] = tess_exact_place(snapshot, instance, cluster->positions[vertex]);
    }
    return placed;
}

double tess_reference_facing(const tess_snapshot *snapshot, const tess_reference_triangle *triangle) {
    const tess_dvec3 *corners = triangle->corners;
    const tess_dvec3 first_edge = tess_dvec3_subtract(corners[1], corners[0]);
    const tess_dvec3 second_edge = tess_dvec3_subtract(corners[2], corners[0]);
    const tess_dvec3 normal = tess_dvec3_cross(first_edge, second_edge);
    if (tess_dvec3_length(normal) <= 1e-9 * tess_dvec3_length(first_edge) * tess_dvec3_length(second_edge)) {
        return 0;
    }
    const tess_dvec3 sight = snapshot->camera.is_orthographic ? tess_widen(snapshot->camera.forward) : corners[0];
    return -tess_dvec3_dot(normal, sight) / fmax(tess_dvec3_length(normal) * tess_dvec3_length(sight), DBL_MIN);
}

static void clip_to_plane(polygon *shape, size_t plane) {
    const polygon before = *shape;
    shape->count = 0;
    for (size_t index = 0; index < before.count && shape->count + 2 <= MAX_CORNERS; index++) {
        const tess_clip_point from = before.corners[index];
        const tess_clip_point to = before.corners[(index + 1) % before.count];
        const double from_distance = tess_plane_distance(from, plane);
        const double to_distance = tess_plane_distance(to, plane);
        if (from_distance >= 0) {
            shape->corners[shape->count++] = from;
        }
        if ((from_distance >= 0) != (to_distance >= 0)) {
            const double t = from_distance / (from_distance - to_distance);
            shape->corners[shape->count++] =
                (tess_clip_point){from.x + (to.x - from.x) * t, from.y + (to.y - from.y) * t,
                                  from.z + (to.z - from.z) * t, from.w + (to.w - from.w) * t};
        }
    }
}

// `zoom` enlarges the picture about its centre first.
static void clip_triangle(const tess_snapshot *snapshot, const tess_reference_triangle *triangle, double zoom,
                          polygon *shape) {
    shape->count = 3;
    for (size_t corner = 0; corner < 3; corner++) {
        shape->corners[corner] = tess_exact_project(snapshot, triangle->corners[corner]);
        shape->corners[corner].x *= zoom;
        shape->corners[corner].y *= zoom;
    }
    for (size_t plane = 0; plane < TESS_FRUSTUM_PLANES; plane++) {
        size_t outside = 0;
        for (size_t corner = 0; corner < shape->count; corner++) {
            outside += tess_plane_distance(shape->corners[corner], plane) < 0 ? 1 : 0;
        }
        if (outside == shape->count) {
            shape->count = 0;
        } else if (outside > 0) {
            clip_to_plane(shape, plane);
        }
    }
}

bool tess_reference_is_in_view(const tess_snapshot *snapshot, const tess_reference_triangle *triangle, double margin) {
    const tess_uvec2 size = snapshot->views.size;
    polygon shape;
    clip_triangle(snapshot, triangle, 1.0 + 2.0 * margin / fmax(size.x, size.y), &shape);
    return shape.count > 0;
}

// A convex polygon in the picture, with its depth as a plane through the first corner.
typedef struct convex_shape {
    tess_dvec3 corners[MAX_CORNERS];
    size_t count;
    tess_dvec3 normal;
    tess_fragment_callback callback;
    void *user;
} convex_shape;

static double inset_at(const convex_shape *shape, double x, double y) {
    double inset = DBL_MAX;
    for (size_t index = 0; index < shape->count; index++) {
        const tess_dvec3 from = shape->corners[index];
        const tess_dvec3 edge = tess_dvec3_subtract(shape->corners[(index + 1) % shape->count], from);
        const double length = sqrt(edge.x * edge.x + edge.y * edge.y);
        if (length > 1e-9) {
            const double side = (edge.x * (y - from.y) - edge.y * (x - from.x)) / length;
            inset = fmin(inset, shape->normal.z > 0 ? side : -side);
        }
    }
    return inset;
}

static void test_sample(void *user, const tess_sample *sample) {
    const convex_shape *shape = user;
    const tess_dvec3 origin = shape->corners[0];
    const double slope_x = -shape->normal.x / shape->normal.z;
    const double slope_y = -shape->normal.y / shape->normal.z;
    const double *place = sample->place;
    const tess_reference_fragment fragment = {
        .x = sample->x,
        .y = sample->y,
        .depth = origin.z + slope_x * (place[0] - origin.x) + slope_y * (place[1] - origin.y),
        .depth_slope = (fabs(slope_x) + fabs(slope_y)) * sample->spacing,
        .inset = inset_at(shape, place[0], place[1]) / sample->spacing,
    };
    if (fragment.inset >= -1e-9) {
        shape->callback(shape->user, &fragment);
    }
}

void tess_reference_rasterise(const tess_snapshot *snapshot, const tess_reference_triangle *triangle,
                              tess_fragment_callback callback, void *user) {
    polygon clipped;
    clip_triangle(snapshot, triangle, 1.0, &clipped);
    convex_shape shape;
    shape.count = clipped.count;
    shape.callback = callback;
    shape.user = user;
    shape.normal = (tess_dvec3){0, 0, 0};
    tess_dvec3 low = {DBL_MAX, DBL_MAX, 0};
    tess_dvec3 high = {-DBL_MAX, -DBL_MAX, 0};
    for (size_t index = 0; index < clipped.count; index++) {
        const tess_dvec3 corner = tess_exact_pixel(snapshot, clipped.corners[index]);
        shape.corners[index] = corner;
        low = (tess_dvec3){fmin(low.x, corner.x), fmin(low.y, corner.y), 0};
        high = (tess_dvec3){fmax(high.x, corner.x), fmax(high.y, corner.y), 0};
        if (index >= 2) {
            const tess_dvec3 part = tess_dvec3_cross(tess_dvec3_subtract(shape.corners[index - 1], shape.corners[0]),
                                                     tess_dvec3_subtract(corner, shape.corners[0]));
            shape.normal = (tess_dvec3){shape.normal.x + part.x, shape.normal.y + part.y, shape.normal.z + part.z};
        }
    }
    if (clipped.count < 3 || fabs(shape.normal.z) < 1e-12) {
        return;
    }
    if (snapshot->lens.flags != 0) {
        tess_lens_visit_samples(snapshot, (tess_rectangle){{low.x, low.y}, {high.x, high.y}}, test_sample, &shape);
        return;
    }
    const tess_uvec2 size = snapshot->views.size;
    for (uint32_t y = (uint32_t)fmax(ceil(low.y - 0.5), 0); y < size.y && y + 0.5 <= high.y; y++) {
        for (uint32_t x = (uint32_t)fmax(ceil(low.x - 0.5), 0); x < size.x && x + 0.5 <= high.x; x++) {
            test_sample(&shape, &(tess_sample){x, y, {x + 0.5, y + 0.5}, 1.0});
        }
    }
}
