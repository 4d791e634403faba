// A scene's lights and its environment, as the device keeps them.
#ifndef TESS_SCENE_ENVIRONMENT_SHARED_H
#define TESS_SCENE_ENVIRONMENT_SHARED_H

#include "base/shader_types.h"

// Zero range marks a directional light.
typedef struct tess_light_record {
    tess_vec3 position;
    float range;
    tess_vec3 intensity;
    float cone_scale; // The cone's factor is the cosine from its axis, times this, plus the offset.
    tess_vec3 direction;
    float cone_offset;
    uint32_t has_no_falloff;
    uint32_t has_default_range; // It then ends where it is too dim to see, and so depends on the lights' gain.
    uint32_t may_be_sun;
    uint32_t is_night_only;
} tess_light_record;

typedef struct tess_environment_record {
    tess_vec3 sun_direction;
    float exposure;
    tess_vec3 sun_irradiance;
    float emissive_gain;
    tess_vec3 sky_radiance;
    float night;
    tess_vec3 horizon_radiance;
    float softbox_radiance;
    tess_vec3 ground_radiance;
    float cloud_cover;
    tess_vec3 ambient_above;
    float probe_gain;
    tess_vec3 ambient_below;
    float probe_rotation;
    tess_vec3 fog_radiance;
    float fog_density;
    tess_vec3 water_radiance;
    float water_level;
    tess_vec3 water_absorption;
    uint32_t has_probe_image;
    float fog_height_density;
    float fog_height;
    float fog_thickness;
    uint32_t has_water_surface; // Its pass then does the absorbing, and only where the ground has water.
    tess_vec3 up;               // The scene's up axis.
    uint32_t sun_light;         // The slot of the light that is the sun, plus one. It shines only as the sun.
    float light_gain;           // Multiplies the lights, where metering gives them an exposure of their own.
    float studio_gain;          // Multiplies a studio's light, but not its backdrop.
    float probe_unit;           // The probe holds radiance in multiples of this, which keeps it within half floats.
    uint32_t highlight_count;
    tess_vec3 headlight;
    uint32_t is_lit_by_image;
} tess_environment_record;

#define TESS_MOST_HIGHLIGHTS 256u

// A part of the probe image that is too small and too bright to be found by sampling, such as its sun.
typedef struct tess_highlight {
    tess_vec3 direction;
    float width; // In radians.
    tess_vec3 irradiance;
    uint32_t unused;
} tess_highlight;

#endif
