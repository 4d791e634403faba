/// The ground: one height surface and one water mask, which terrain, props, queries and shaders all read.
///
/// A ground needs no GPU, and any number of threads may read it at once. A place is a tess_vec2 whose x and y are the
/// scene's X and Z.
#ifndef TESSERA_GROUND_H
#define TESSERA_GROUND_H

#include <tessera/scene.h>
#include <tessera/shapes.h>

#define TESS_MAX_GROUND_SIDE 8192

typedef struct tess_ground tess_ground;

typedef struct tess_ground_desc {
    uint32_t columns, rows; ///< Samples along X and along Z, from 2 to TESS_MAX_GROUND_SIDE each.
    const float *heights;   ///< `rows` runs of `columns` values, from -X, -Z on. They are copied.
    tess_vec2 origin;       ///< The first sample's place.
    float spacing;          ///< Between samples. Default 1.

    /// Heights, origin and spacing are rounded to multiples of this power of two, which the tiles have as theirs.
    /// Default: about 1/1,024 of the spacing, or the finest that so large a ground can have.
    float position_step;
    uint32_t tile_cells; ///< Along a tile's side. Default 64.

    bool has_water;
    float water_level;
    const uint8_t *water_mask; ///< One a sample: zero keeps it dry even below the level. NULL floods all below it.
    bool open_sea;             ///< The water goes on beyond the grid, to the horizon.

    tess_allocator allocator;
} tess_ground_desc;

typedef struct tess_ground_info {
    uint64_t version; ///< 1, and one more after each update.
    uint32_t columns, rows;
    float spacing, position_step;
    tess_box bounds;
    uint32_t tile_count;
    bool has_water, open_sea;
    float water_level;
} tess_ground_info;

/// What there is at one place. Shaders have the same, from `tess_ground_at`.
typedef struct tess_ground_point {
    bool on_ground; ///< False beyond the grid, where `height` and `normal` are only those of its nearest edge.
    bool is_water;
    float height;         ///< Of the terrain's own triangles, also under water.
    tess_vec3 normal;     ///< Smooth, as the terrain is shaded.
    float water_depth;    ///< Below the level. Zero where it is dry.
    float shore_distance; ///< Horizontal: above zero on water and below on land. Huge if there is no shore.
} tess_ground_point;

TESS_API tess_status tess_ground_create(const tess_ground_desc *desc, tess_ground **ground, tess_error *error);

/// Accepts NULL.
TESS_API void tess_ground_destroy(tess_ground *ground);

/// Replaces the heights and the mask, or on failure nothing. Tiles and scenes keep the old ones until given anew.
/// A `water_mask` of NULL floods all below the level, whatever mask there was before.
TESS_API tess_status tess_ground_update(tess_ground *ground, const float *heights, const uint8_t *water_mask,
                                        tess_error *error);

TESS_API tess_ground_info tess_ground_describe(const tess_ground *ground);

TESS_API tess_ground_point tess_ground_at(const tess_ground *ground, tess_vec2 place);

/// The same for many places. Returns the ground's version.
TESS_API uint64_t tess_ground_query(const tess_ground *ground, const tess_vec2 *places, uint32_t count,
                                    tess_ground_point *points);

/// One of `tile_count` pieces of terrain, for tess_hierarchy_build. Its positions are the scene's, so its instance
/// takes the identity. The whole ground spans the UV square. Release it with tess_shape_release.
TESS_API tess_status tess_ground_tile(const tess_ground *ground, uint32_t tile, tess_shape *shape, tess_error *error);

/// A prop whose base is a disc around its origin, with +Y up.
typedef struct tess_stand_desc {
    tess_vec2 place;
    float yaw;         ///< Radians about its own up direction.
    float scale;       ///< Default 1.
    float base_radius; ///< Before scaling. The prop is sunk until no part of its base is above the ground.
    float tilt;        ///< From 0, upright, to 1, square to the ground.
} tess_stand_desc;

/// A place that is not on the ground is an error.
TESS_API tess_status tess_ground_stand(const tess_ground *ground, const tess_stand_desc *desc, tess_mat4 *transform,
                                       tess_error *error);

typedef struct tess_scatter_desc {
    float spacing; ///< No two spots are nearer, seen from above. There are about 0.6 to each square of this side.
    uint32_t seed;

    /// The share of spots to keep at a place, from 0 to 1. NULL keeps all that are dry.
    float (*density)(void *user, tess_vec2 place, const tess_ground_point *point);
    void *user;
} tess_scatter_desc;

typedef struct tess_scatter_spot {
    tess_vec2 place;
    uint32_t seed; ///< For tess_random, to vary the prop. It is the same under any cap.
} tess_scatter_spot;

/// Writes at most `cap` spots, and their number to `count`. A lower cap gives the first spots of a higher one, and
/// thins every region in proportion. With `spots` NULL it only counts.
TESS_API tess_status tess_ground_scatter(const tess_ground *ground, const tess_scatter_desc *desc, uint32_t cap,
                                         tess_scatter_spot *spots, uint32_t *count, tess_error *error);

/// Copies the ground to the device, for the water and for shaders. NULL takes it away. It draws nothing: add the tiles.
TESS_API tess_status tess_scene_set_ground(tess_scene *scene, const tess_ground *ground, tess_error *error);

#endif
