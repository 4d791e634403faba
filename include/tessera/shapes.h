/// Mesh builders. Equal arguments give equal bytes. They need no GPU, and any thread may call them.
#ifndef TESSERA_SHAPES_H
#define TESSERA_SHAPES_H

#include <tessera/geometry.h>

/// A generated mesh, with positions, normals, one UV set and indices. It owns the arrays that `geometry` points to.
/// The caller may point the other fields of `geometry`, such as `colours`, at arrays of its own.
typedef struct tess_shape {
    tess_geometry geometry;
    void *storage; ///< This and the next are the library's.
    tess_allocator allocator;
} tess_shape;

/// A closed box around the origin. Each face spans the UV square.
typedef struct tess_box_desc {
    tess_vec3 size;    ///< Default 1, 1, 1.
    uint32_t segments; ///< Along each edge, for 12 * segments^2 triangles. Default 1.
    tess_allocator allocator;
} tess_box_desc;

/// A closed sphere around the origin, made from a cube whose faces each span the UV square.
typedef struct tess_sphere_desc {
    float radius;      ///< Default 1.
    uint32_t segments; ///< Along each edge of the cube, for 12 * segments^2 triangles. Default 16.
    tess_allocator allocator;
} tess_sphere_desc;

/// A sphere whose radius varies with seeded noise: a pebble or a boulder. Closed.
typedef struct tess_blob_desc {
    float radius;      ///< Default 1.
    uint32_t segments; ///< As for a sphere. Default 8, which gives 768 triangles.
    uint32_t seed;
    float amplitude; ///< The largest change of radius, as a fraction of it below 1. Default 0.3.
    float frequency; ///< Of the broadest bumps, per radius. Default 1.
    uint32_t facets; ///< How many seeded planes slice it, as fractures do a rock. Default none.
    tess_allocator allocator;
} tess_blob_desc;

/// A grid on the XZ plane, centred on the origin and facing up. It spans the UV square.
typedef struct tess_height_field_desc {
    uint32_t columns, rows; ///< Samples along X and along Z; at least 2 each.
    float width, depth;     ///< Extent along X and along Z. Default 1.
    const float *heights;   ///< `rows` runs of `columns` values, from -X, -Z on. NULL is flat.
    tess_allocator allocator;
} tess_height_field_desc;

/// The first three accept a NULL `desc`. A failure leaves `shape` zeroed.
TESS_API tess_status tess_shape_box(const tess_box_desc *desc, tess_shape *shape, tess_error *error);
TESS_API tess_status tess_shape_sphere(const tess_sphere_desc *desc, tess_shape *shape, tess_error *error);
TESS_API tess_status tess_shape_blob(const tess_blob_desc *desc, tess_shape *shape, tess_error *error);
TESS_API tess_status tess_shape_height_field(const tess_height_field_desc *desc, tess_shape *shape, tess_error *error);

/// Frees the arrays and zeroes the shape. Accepts a zeroed one.
TESS_API void tess_shape_release(tess_shape *shape);

/// Smooth, seeded noise from -1 to 1 with features about one unit across. Each further octave adds detail of half the
/// size and half the height. Blobs use it, and it suits the heights of a height field.
TESS_API float tess_noise(tess_vec3 point, uint32_t octaves, uint32_t seed);

/// Advances `state`, which may start at any value, and returns a number from 0 up to but not including 1.
TESS_API float tess_random(uint32_t *state);

#endif
