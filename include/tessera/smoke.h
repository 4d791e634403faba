/// Smoke: clouds of voxels that are lit, fogged and cut by depth. The calls keep the rules of scene.h's edits.
#ifndef TESSERA_SMOKE_H
#define TESSERA_SMOKE_H

#include <tessera/scene.h>

#define TESS_MAX_SMOKE_CLOUDS 32
#define TESS_MAX_SMOKE_SIDE 64 ///< Voxels along one axis of a cloud.

typedef struct tess_smoke {
    uint32_t slot, generation;
} tess_smoke;

typedef enum tess_smoke_shape {
    TESS_SMOKE_PUFF, ///< A heap of billows that fills the box.
    TESS_SMOKE_PLUME ///< A column that widens and thins as it rises from the middle of the box's floor.
} tess_smoke_shape;

/// Start from tess_smoke_defaults.
typedef struct tess_smoke_desc {
    tess_box box; ///< When fully grown, before any drift.

    /// Densities from 0 to 255, with x running fastest and then y. Copied. Leave the outermost empty, or the box shows.
    const uint8_t *voxels;
    uint32_t size[3];
    tess_smoke_shape shape; ///< Without `voxels`, the cloud has this shape,
    uint32_t seed;          ///< which this varies, as it does the detail.
    bool keeps_voxels;      ///< For tess_scene_set_smoke: the grid stays as it is, and is not sent again.

    /// A voxel of 255 lets exp(-density * distance) of the light through. Default: 24 over the box's shortest side.
    float density;
    tess_vec3 colour; ///< The share of light that it scatters, from 0 to 1.

    double birth;    ///< On the clock of the frames' `time`. It does not show before.
    float life;      ///< Seconds. Zero is for ever. A cloud whose time is up costs nothing, but stays until removed.
    float grow_time; ///< Seconds in which it swells from the middle of the box's floor.
    float fade_time; ///< The last seconds of its life, in which it thins out.
    tess_vec3 drift; ///< How far the box moves in a second.

    float detail;   ///< From 0 to 1: how deeply moving billows, finer than the voxels, eat into it.
    tess_vec3 flow; ///< How far they move in a second, as a share of the box's shortest side.

    uint32_t groups; ///< See `groups` in tess_pass_desc.
} tess_smoke_desc;

/// A light grey puff with rising detail, which grows in a second, lives for ever, and has no box yet.
TESS_API tess_smoke_desc tess_smoke_defaults(void);

TESS_API tess_status tess_scene_add_smoke(tess_scene *scene, const tess_smoke_desc *desc, tess_smoke *smoke,
                                          tess_error *error);
TESS_API tess_status tess_scene_set_smoke(tess_scene *scene, tess_smoke smoke, const tess_smoke_desc *desc,
                                          tess_error *error);
TESS_API tess_status tess_scene_remove_smoke(tess_scene *scene, tess_smoke smoke, tess_error *error);

#endif
