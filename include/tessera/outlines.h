/// Outlines, from one pass over the ids, normals and depth of opaque surfaces.
#ifndef TESSERA_OUTLINES_H
#define TESSERA_OUTLINES_H

#include <tessera/scene.h>

#define TESS_MAX_OUTLINES 1024
#define TESS_MAX_OUTLINE_WIDTH 8

/// A line along every silhouette and crease in the scene. Fog and smoke hide it as they do the surface.
typedef struct tess_ink {
    tess_vec4 colour;     ///< Linear r, g, b, and opacity. There is no ink while that is zero.
    float width;          ///< In pixels of the finished picture. Default 1.
    float crease_degrees; ///< The least angle between normals that gets a line; 180 for none. Default 50.
    bool between_ids;     ///< Also where two ids meet flush. Leave it off for terrain in tiles.
} tess_ink;

/// A line around what shows of one id. Those of one colour that touch share it.
typedef struct tess_outline {
    uint32_t id;      ///< From tess_instance_id, or a draw's or a pass's.
    tess_vec4 colour; ///< Linear r, g, b, and opacity.
    float width;      ///< In pixels of the finished picture. Default 2.
} tess_outline;

typedef struct tess_outlines_desc {
    tess_ink ink;
    const tess_outline *outlines; ///< At most one for each id, in any order. Copied.
    uint32_t count;
    uint32_t groups; ///< See `groups` in tess_pass_desc.
} tess_outlines_desc;

/// Replaces the ink and all outlines; NULL leaves none. It keeps the rules of scene.h's edits.
TESS_API tess_status tess_scene_set_outlines(tess_scene *scene, const tess_outlines_desc *desc, tess_error *error);

#endif
