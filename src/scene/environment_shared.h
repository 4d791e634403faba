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
    tess_uvec3 unused;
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
} tess_environment_record;

#endif
