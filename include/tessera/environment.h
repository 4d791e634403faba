/// The light that surrounds a scene.
#ifndef TESSERA_ENVIRONMENT_H
#define TESSERA_ENVIRONMENT_H

#include <tessera/maths.h>

/// Start from tess_environment_defaults.
typedef struct tess_environment {
    tess_vec3 sun_direction;   ///< Towards the sun; any length.
    tess_vec3 sun_irradiance;  ///< A white matte surface that faces the sun has a radiance of this over pi.
    tess_vec3 sky_radiance;    ///< Ambient light from above.
    tess_vec3 ground_radiance; ///< Ambient light from below.
    float exposure;            ///< Multiplies radiance before the tone curve.
} tess_environment;

/// Daylight that suits most models.
TESS_API tess_environment tess_environment_defaults(void);

#endif
