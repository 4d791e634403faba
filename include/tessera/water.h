/// The animated surface of the ground's water. The ground says where water is and at what level, and the environment's
/// `water` what colour it has and how clear it is.
#ifndef TESSERA_WATER_H
#define TESSERA_WATER_H

#include <tessera/forward.h>
#include <tessera/ground.h>

/// What id images show on water.
#define TESS_WATER_ID (TESS_ID_LIMIT - 1u)

/// Start from tess_water_surface_defaults.
typedef struct tess_water_surface {
    float wave_height; ///< The most that the surface rises above its level. Waves die down towards the shore.
    float wave_length; ///< Of the longest waves.
    float wave_speed;  ///< Of those, in units a second.
    tess_vec2 wind;    ///< Where they run to, in X and Z; any length.
    float ripples;     ///< How steep the small waves are, from 0, a mirror, to 4.
    float foam_width;  ///< How far from the shore foam reaches. Zero for none.
    float caustics;    ///< How strong the light's patterns on the bed are, from 0 to 4.

    tess_vec3 shallow_tint; ///< The colour that sunlit shallows scatter, from 0 to 1.
    uint32_t groups;        ///< As for a pass.
} tess_water_surface;

/// A calm sea, in metres.
TESS_API tess_water_surface tess_water_surface_defaults(void);

/// Draws the water of the scene's ground, which must have some. NULL stops that.
TESS_API tess_status tess_scene_set_water(tess_scene *scene, const tess_water_surface *surface, tess_error *error);

/// Writes the surface's height at a frame's `time`. Where there is no water it writes nothing and returns false.
TESS_API bool tess_water_height(const tess_ground *ground, const tess_water_surface *surface, tess_vec2 place,
                                double time, float *height);

#endif
