/// Marks that lie on the terrain, or on the water above it, and never on what stands there.
///
/// Places are the scene's X and Z, and sizes are world units as seen from above. Colours are linear r, g, b and
/// opacity. They show as they are, whatever the light and exposure, unless the cue is `lit` as paint would be.
#ifndef TESSERA_CUES_H
#define TESSERA_CUES_H

#include <tessera/scene.h>

typedef struct tess_cue_blob_shadow {
    tess_vec2 place;
    float radius;  ///< At which it has faded out.
    float opacity; ///< At its centre, from 0 to 1.
} tess_cue_blob_shadow;

typedef struct tess_cue_footprint {
    tess_vec2 place;
    tess_vec2 half_size;
    float yaw;           ///< Radians about +Y, as for a prop.
    float corner_radius; ///< At most the smaller half size, which gives the print of a foot.
    float width;         ///< Of its outline, inwards from the edge. Zero fills it.
    tess_vec4 colour;
    bool lit;
} tess_cue_footprint;

/// A line through points, with round joints and ends. It covers no place twice, even where it crosses itself.
typedef struct tess_cue_path {
    const tess_vec2 *points;
    uint32_t point_count; ///< At least 2.
    float width;
    float dash, gap; ///< Lengths. Without a gap it is solid. A dash no longer than the width is a dot.
    float speed;     ///< Of the dashes towards the last point, in units a second.
    tess_vec4 colour;
    bool lit;
} tess_cue_path;

typedef struct tess_cue_ring {
    tess_vec2 place;
    float radius; ///< Of its outer edge.
    float width;  ///< Inwards from there. Zero gives a disc.
    tess_vec4 colour;
    bool lit;
} tess_cue_ring;

/// From the lowest to the uppermost: footprints, paths, blob shadows and rings, each in the order of its array.
typedef struct tess_cues_desc {
    /// The terrain's ids: each tile's tess_instance_id, or a draw's. Cues lie on these and on water.
    const uint32_t *terrain_ids;
    uint32_t terrain_id_count;

    const tess_cue_footprint *footprints;
    uint32_t footprint_count;
    const tess_cue_path *paths;
    uint32_t path_count;
    const tess_cue_blob_shadow *blob_shadows;
    uint32_t blob_shadow_count;
    const tess_cue_ring *rings;
    uint32_t ring_count;

    uint32_t groups; ///< As for a pass.
} tess_cues_desc;

/// Replaces all cues with a copy of these, or on failure changes nothing. NULL leaves none.
TESS_API tess_status tess_scene_set_cues(tess_scene *scene, const tess_cues_desc *cues, tess_error *error);

#endif
