// Ready-made environments.
#include "base/memory.h"

#include <tessera/environment.h>

static const tess_environment presets[] = {
    [TESS_ENVIRONMENT_STUDIO] =
        {
            .sun_direction = {-0.6f, 0.68f, 0.42f},
            .sun_irradiance = {1.55f, 1.49f, 1.4f},
            .sky_radiance = {0.30f, 0.32f, 0.36f},
            .horizon_radiance = {0.27f, 0.285f, 0.31f},
            .ground_radiance = {0.115f, 0.12f, 0.13f},
            .softbox_radiance = 3.2f,
            .ambient_above = {0.03f, 0.03f, 0.03f},
            .ambient_below = {0.17f, 0.165f, 0.155f},
        },
    [TESS_ENVIRONMENT_NOON] =
        {
            .sun_direction = {-0.38f, 0.84f, 0.39f},
            .sun_irradiance = {3.6f, 3.4f, 3.05f},
            .sky_radiance = {0.13f, 0.29f, 0.72f},
            .horizon_radiance = {0.62f, 0.74f, 0.88f},
            .ground_radiance = {0.22f, 0.21f, 0.18f},
            .cloud_cover = 0.35f,
            .ambient_above = {0.14f, 0.09f, 0.02f},
        },
    [TESS_ENVIRONMENT_DUSK] =
        {
            .sun_direction = {-0.88f, 0.16f, 0.45f},
            .sun_irradiance = {4.2f, 2.1f, 0.85f},
            .sky_radiance = {0.09f, 0.14f, 0.34f},
            .horizon_radiance = {0.66f, 0.43f, 0.36f},
            .ground_radiance = {0.07f, 0.055f, 0.055f},
            .cloud_cover = 0.4f,
            .ambient_above = {0.04f, 0.05f, 0.06f},
            .night = 0.5f,
        },
    [TESS_ENVIRONMENT_NIGHT] =
        {
            .sun_direction = {0.45f, 0.6f, 0.66f},
            .sun_irradiance = {0.20f, 0.27f, 0.44f},
            .sky_radiance = {0.010f, 0.016f, 0.040f},
            .horizon_radiance = {0.045f, 0.058f, 0.10f},
            .ground_radiance = {0.014f, 0.016f, 0.024f},
            .cloud_cover = 0.2f,
            .ambient_above = {0.045f, 0.055f, 0.08f},
            .ambient_below = {0.015f, 0.015f, 0.02f},
            .night = 1.0f,
        },
    [TESS_ENVIRONMENT_OVERCAST] =
        {
            .sun_direction = {-0.3f, 0.9f, 0.3f},
            .sun_irradiance = {0.25f, 0.25f, 0.25f},
            .sky_radiance = {0.78f, 0.81f, 0.86f},
            .horizon_radiance = {0.58f, 0.61f, 0.65f},
            .ground_radiance = {0.17f, 0.17f, 0.16f},
            .cloud_cover = 1.0f,
            .ambient_above = {0.12f, 0.11f, 0.10f},
        },
};

tess_environment tess_environment_preset(tess_environment_kind preset) {
    if ((size_t)preset >= TESS_COUNT(presets)) {
        // Which tess_scene_set_environment refuses.
        return (tess_environment){0};
    }
    tess_environment environment = presets[preset];
    const tess_vec3 horizon = environment.horizon_radiance;
    environment.probe_gain = 1.0f;
    environment.exposure = 1.0f;
    environment.emissive_gain = 1.0f;
    environment.fog = (tess_fog){.radiance = horizon, .thickness = 1.0f};
    environment.water.radiance = (tess_vec3){0.06f * horizon.x, 0.24f * horizon.y, 0.3f * horizon.z};
    return environment;
}

tess_environment tess_environment_relight(const tess_environment *environment, tess_environment_kind preset) {
    tess_environment relit = tess_environment_preset(preset);
    const tess_vec3 radiance = relit.fog.radiance;
    relit.fog = environment->fog;
    relit.fog.radiance = radiance;
    relit.metering = environment->metering;
    return relit;
}
