/// The light and the air that surround a scene. Every pass reads this one description.
#ifndef TESSERA_ENVIRONMENT_H
#define TESSERA_ENVIRONMENT_H

#include <tessera/maths.h>

/// Two fogs of one colour, which add up. A density is the fraction of light lost in a unit of distance.
typedef struct tess_fog {
    tess_vec3 radiance;
    float density;        ///< Everywhere. It hides the scene but not the sky, so give it the horizon's radiance.
    float height_density; ///< At `height`. It thins out upwards, and hides the sky too.
    float height;
    float thickness; ///< The rise over which the height fog thins by a factor of e. Default 1.
} tess_fog;

/// Fog that fills everything below a level, in place of the air's. There is none while `absorption` is zero.
///
/// With a surface from water.h, the ground's level and mask say where water is and `level` is not read. An `absorption`
/// of zero then stands for that of a clear sea, in metres.
typedef struct tess_water_fog {
    float level;
    tess_vec3 radiance;   ///< Of deep water.
    tess_vec3 absorption; ///< A density for each of r, g and b.
} tess_water_fog;

/// Metering finds the exposure that suits the lights which actors bring, from what those cast on their own model.
/// It depends on no camera and no time. The surroundings and emission get an exposure of their own, so that they
/// still show beside a lamp that is a thousand times as bright.
typedef enum tess_metering {
    TESS_METERING_DEFAULT, ///< On if an actor has lights and `exposure` is 1.
    TESS_METERING_OFF,
    TESS_METERING_ON ///< Without such lights it meters the surroundings and emission. `exposure` multiplies the result.
} tess_metering;

/// Start from tess_environment_preset.
///
/// It is described as if Y were up, and the scene turns it to its own up axis, so that any environment suits any scene.
/// tess_direction_to_scene, for a space with that axis, takes a direction of the scene's to an environment's.
typedef struct tess_environment {
    tess_vec3 sun_direction;  ///< Towards the sun; any length.
    tess_vec3 sun_irradiance; ///< A white matte surface that faces the sun has a radiance of this over pi.

    /// The sky, which is the background, lights the scene and shows in reflections, unless the scene has a probe image.
    tess_vec3 sky_radiance, horizon_radiance, ground_radiance;
    float softbox_radiance; ///< Above zero the sky is a studio, with lamps this bright that are not in the background.
    float cloud_cover;      ///< From 0 to 1. Clouds are only in the background.

    /// Hemispheric ambient: more radiance from above and from below, which is not in the background.
    tess_vec3 ambient_above, ambient_below;

    float probe_gain;     ///< Multiplies the probe image.
    float probe_rotation; ///< Turns the probe image about +Y, in radians.

    tess_fog fog;
    tess_water_fog water;

    float exposure;      ///< Multiplies radiance before the tone curve.
    float emissive_gain; ///< Multiplies every material's emission.
    float night;         ///< From 0 to 1: fades in the stars, and the lights and emission that are `night_only`.

    tess_metering metering;
    bool aims_sun; ///< `sun_direction` holds even where a light has taken the sun's place.

    tess_vec3 headlight;    ///< The irradiance of a light that shines along each view's axis, and casts no shadows.
    bool probe_is_backdrop; ///< The probe image is only the background, and the sky gives the light.
} tess_environment;

typedef enum tess_environment_kind {
    TESS_ENVIRONMENT_STUDIO, ///< Neutral light that suits any model. A new scene has this.
    TESS_ENVIRONMENT_NOON,
    TESS_ENVIRONMENT_DUSK,
    TESS_ENVIRONMENT_NIGHT,
    TESS_ENVIRONMENT_OVERCAST
} tess_environment_kind;

/// Presets suit any scale: they give the fog and the water a colour, but no density.
TESS_API tess_environment tess_environment_preset(tess_environment_kind preset);

/// The preset's light and colours, with `environment`'s metering, and the density and the height of its fog, which may
/// be what hides the end of its world.
TESS_API tess_environment tess_environment_relight(const tess_environment *environment, tess_environment_kind preset);

#endif
