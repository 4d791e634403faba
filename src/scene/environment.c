// The light that surrounds a scene.
#include "base/maths.h"
#include "base/range_check.h"
#include "scene/scene.h"

tess_environment tess_environment_defaults(void) {
    return (tess_environment){
        .sun_direction = {-0.45f, 0.72f, 0.53f},
        .sun_irradiance = {2.6f, 2.45f, 2.2f},
        .sky_radiance = {0.34f, 0.41f, 0.52f},
        .ground_radiance = {0.15f, 0.135f, 0.12f},
        .exposure = 1.0f,
    };
}

tess_status tess_scene_set_environment(tess_scene *scene, const tess_environment *environment, tess_error *error) {
    const tess_range_check checks[] = {
        {"sun_direction", &environment->sun_direction, 3, -FLT_MAX, FLT_MAX},
        {"sun_irradiance", &environment->sun_irradiance, 3, 0.0f, FLT_MAX},
        {"sky_radiance", &environment->sky_radiance, 3, 0.0f, FLT_MAX},
        {"ground_radiance", &environment->ground_radiance, 3, 0.0f, FLT_MAX},
        {"exposure", &environment->exposure, 1, 0.0f, FLT_MAX},
    };
    TESS_TRY(tess_check_ranges("environment", checks, TESS_COUNT(checks), error));
    if (tess_vec3_length(environment->sun_direction) == 0.0f) {
        return TESS_FAIL(error, TESS_ERROR_INVALID_ARGUMENT,
                         "the environment's sun_direction is zero; start from tess_environment_defaults");
    }
    scene->environment = (tess_environment_record){
        .sun_direction = tess_vec3_normalise(environment->sun_direction),
        .exposure = environment->exposure,
        .sun_irradiance = environment->sun_irradiance,
        .sky_radiance = tess_vec4_make(environment->sky_radiance, 0.0f),
        .ground_radiance = tess_vec4_make(environment->ground_radiance, 0.0f),
    };
    scene->revision++;
    return TESS_OK;
}
