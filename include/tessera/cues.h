/// Marks that lie on the terrain, or on the water above it, and never on what stands there.
///
/// Places are the scene's X and Z, and sizes are world units as seen from above. Colours are linear r, g, b and
/// opacity. They show as they are, whatever the light and exposure, unless the cue is `lit` as paint would be.
#ifndef TESSERA_CUES_H
#define TESSERA_CUES_H

#include <tessera/scene.h>

typedef struct tess_blob_shadow {
    tess_vec2 place;
    float radius;  ///< At which it has faded out.
    float opacity; ///< At its centre, from 0 to 1.
} tess_blob_shadow;

typedef struct tess_footprint {
    tess_vec2 place;
    tess_vec2 half_size;
    float yaw;           ///< Radians about +Y, as for a prop.
    float corner_radius; ///< At most the smaller half size, which gives the print of a foot.
    float width;         ///< Of its outline, inwards from the edge. Zero fills it.
    tess_vec4 colour;
    bool lit;
} tess_footprint;

/// A line through points, with round joints and ends. It covers no place twice, even where it crosses itself.
typedef struct tess_path {
    const tess_vec2 *points;
    uint32_t point_count; ///< At least 2.
    float width;
    float dash, gap; ///< Lengths. Without a gap it is solid. A dash no longer than the width is a dot.
    float speed;     ///< Of the dashes towards the last point, in units a second.
    tess_vec4 colour;
    bool lit;
} tess_path;

typedef struct tess_ring {
    tess_vec2 place;
    float radius; ///< Of its outer edge.
    float width;  ///< Inwards from there. Zero gives a disc.
    tess_vec4 colour;
    bool lit;
} tess_ring;

/// From the lowest to the uppermost: footprints, paths, blob shadows and rings, each in the order of its array.
typedef struct tess_cues {
    /// What id images show for the terrain: each tile's slot plus one, or a draw's id. Cues lie on these and on water.
    const uint32_t *terrain_ids;
    uint32_t terrain_id_count;

    const tess_footprint *footprints;
    uint32_t footprint_count;
    const tess_path *paths;
    uint32_t path_count;
    const tess_blob_shadow *blob_shadows;
    uint32_t blob_shadow_count;
    const tess_ring *rings;
    uint32_t ring_count;

    uint32_t groups; ///< As for a pass.
} tess_cues;

/// Replaces all cues with a copy of these, or on failure changes nothing. NULL leaves none.
TESS_API tess_status tess_scene_set_cues(tess_scene *scene, const tess_cues *cues, tess_error *error);

#endif
