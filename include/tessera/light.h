/// Lights as in KHR_lights_punctual. Only one that is the sun casts shadows.
#ifndef TESSERA_LIGHT_H
#define TESSERA_LIGHT_H

#include <tessera/maths.h>

typedef struct tess_light {
    uint32_t slot, generation;
} tess_light;

typedef enum tess_light_kind {
    TESS_LIGHT_POINT,
    TESS_LIGHT_SPOT,
    TESS_LIGHT_DIRECTIONAL
} tess_light_kind;

typedef struct tess_light_desc {
    tess_light_kind kind;
    tess_vec3 position;
    tess_vec3 direction; ///< In which the light travels. Default straight down.
    tess_vec3 intensity; ///< Colour times strength: the irradiance one unit away, or anywhere if directional.
    float range;         ///< Where the light has faded to nothing. Default: where it is too dim to see.
    float inner_angle;   ///< Radians from a spot's axis at which it starts to fade.
    float outer_angle;   ///< Radians from a spot's axis at which it ends. Default pi / 4.
    bool night_only;     ///< Its intensity is multiplied by the environment's `night`.

    /// A directional light takes the place of the environment's sun, and casts its shadows. Of several, the strongest
    /// does.
    bool is_sun;

    bool no_falloff; ///< A spot has its `intensity` as the irradiance at any distance well within its `range`.
} tess_light_desc;

#endif
