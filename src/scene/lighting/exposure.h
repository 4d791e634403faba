// From what a light meter has read to the exposure of each kind of light.
//
// Files state their lights in any unit, from about 1 to Blender's tens of thousands, while skies, panoramas and
// emission are nearly always made for an exposure of 1. One factor for all would leave a lit model on black, so each
// has its own.
#ifndef TESS_SCENE_LIGHTING_EXPOSURE_H
#define TESS_SCENE_LIGHTING_EXPOSURE_H

#include "base/maths.h"

#include <tessera/environment.h>

// Levels are the radiance of a white matte surface, in the brightest channel.
typedef struct tess_light_reading {
    float level;    // Where a model's lights light it well. Zero if it has none.
    float coverage; // How much of its surface they light, from 0 to 1.
    float metal;    // How much of it is metal.
    float emission; // Of its brightest material.
} tess_light_reading;

typedef struct tess_exposures {
    bool is_metered;
    float surroundings, lights, emission; // The environment's own `exposure` multiplies these.
    float studio;                         // The share of its light that a studio keeps.
} tess_exposures;

static inline float tess_brightness(tess_vec3 colour) {
    return tess_greater(colour.x, tess_greater(colour.y, colour.z));
}

static inline tess_light_reading tess_brighter_reading(tess_light_reading first, tess_light_reading second) {
    tess_light_reading brighter = second.level > first.level ? second : first;
    brighter.emission = tess_greater(first.emission, second.emission);
    return brighter;
}

// `panorama_level` is NULL without a probe image. `has_own_sun` is false where a light has taken the sun's place.
tess_exposures tess_choose_exposures(const tess_environment *environment, const float *panorama_level, bool has_own_sun,
                                     tess_light_reading reading);

#endif
