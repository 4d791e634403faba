// A scene's environment, its probe image and its up axis, and the one record that frames get of them.
#include "base/maths.h"
#include "base/range_check.h"
#include "camera/projection.h"
#include "scene/scene.h"

static tess_status check_environment(const tess_environment *environment, tess_error *error) {
    if (tess_vec3_length(environment->sun_direction) == 0.0f) {
        return TESS_FAIL(error, TESS_ERROR_INVALID_ARGUMENT,
                         "the environment's sun_direction is zero; start from one of tess_environment_preset's");
    }
    const tess_range_check checks[] = {
        {"sun_direction", &environment->sun_direction, 3, -1e15f, 1e15f},
        {"sun_irradiance", &environment->sun_irradiance, 3, 0.0f, FLT_MAX},
        {"sky_radiance", &environment->sky_radiance, 3, 0.0f, TESS_LARGEST_HALF},
        {"horizon_radiance", &environment->horizon_radiance, 3, 0.0f, TESS_LARGEST_HALF},
        {"ground_radiance", &environment->ground_radiance, 3, 0.0f, TESS_LARGEST_HALF},
        {"softbox_radiance", &environment->softbox_radiance, 1, 0.0f, TESS_LARGEST_HALF},
        {"cloud_cover", &environment->cloud_cover, 1, 0.0f, 1.0f},
        {"ambient_above", &environment->ambient_above, 3, 0.0f, TESS_LARGEST_HALF},
        {"ambient_below", &environment->ambient_below, 3, 0.0f, TESS_LARGEST_HALF},
        {"probe_gain", &environment->probe_gain, 1, 0.0f, FLT_MAX},
        {"probe_rotation", &environment->probe_rotation, 1, -FLT_MAX, FLT_MAX},
        {"fog.radiance", &environment->fog.radiance, 3, 0.0f, FLT_MAX},
        {"fog.density", &environment->fog.density, 1, 0.0f, FLT_MAX},
        {"fog.height_density", &environment->fog.height_density, 1, 0.0f, FLT_MAX},
        {"fog.height", &environment->fog.height, 1, -FLT_MAX, FLT_MAX},
        {"fog.thickness", &environment->fog.thickness, 1, 0.0f, FLT_MAX},
        {"water.level", &environment->water.level, 1, -FLT_MAX, FLT_MAX},
        {"water.radiance", &environment->water.radiance, 3, 0.0f, FLT_MAX},
        {"water.absorption", &environment->water.absorption, 3, 0.0f, FLT_MAX},
        {"exposure", &environment->exposure, 1, 0.0f, FLT_MAX},
        {"emissive_gain", &environment->emissive_gain, 1, 0.0f, FLT_MAX},
        {"night", &environment->night, 1, 0.0f, 1.0f},
        {"headlight", &environment->headlight, 3, 0.0f, FLT_MAX},
    };
    TESS_TRY(tess_check_ranges("environment", checks, TESS_COUNT(checks), error));
    const tess_choice_check metering = {"metering", environment->metering, TESS_METERING_ON};
    return tess_check_choices("environment", &metering, 1, error);
}

static bool is_lit_by_image(const tess_lighting *lighting) {
    return lighting->panorama.is_given && !lighting->given.probe_is_backdrop;
}

static tess_exposures choose_exposures(const tess_scene *scene) {
    const tess_lighting *lighting = &scene->lighting;
    return tess_choose_exposures(&lighting->given, is_lit_by_image(lighting) ? &lighting->panorama.level : NULL,
                                 scene->lights.sun == 0, lighting->reading);
}

tess_sun tess_lighting_sun_of(const tess_scene *scene, const tess_light_record *light) {
    const tess_environment_record *record = &scene->environment;
    const float gain = record->light_gain * (light->is_night_only != 0 ? record->night : 1.0f);
    return (tess_sun){
        .direction = scene->lighting.given.aims_sun ? record->sun_direction : tess_vec3_scale(light->direction, -1.0f),
        .irradiance = tess_vec3_scale(light->intensity, gain),
    };
}

static float probe_unit(const tess_lighting *lighting) {
    const tess_environment *given = &lighting->given;
    const float ambient = tess_brightness(tess_vec3_max(given->ambient_above, given->ambient_below));
    return is_lit_by_image(lighting) ? tess_radiance_unit(lighting->panorama.unit * given->probe_gain + ambient) : 1.0f;
}

void tess_lighting_update(tess_scene *scene) {
    const tess_lighting *lighting = &scene->lighting;
    const tess_environment *given = &lighting->given;
    const tess_exposures exposures = choose_exposures(scene);
    scene->environment = (tess_environment_record){
        .sun_direction = tess_from_upright(lighting->up, tess_vec3_normalise(given->sun_direction)),
        .sun_irradiance = tess_vec3_scale(given->sun_irradiance, exposures.studio),
        .sky_radiance = given->sky_radiance,
        .horizon_radiance = given->horizon_radiance,
        .ground_radiance = given->ground_radiance,
        .softbox_radiance = given->softbox_radiance,
        .cloud_cover = given->cloud_cover,
        .ambient_above = given->ambient_above,
        .ambient_below = given->ambient_below,
        .headlight = given->headlight,
        .has_probe_image = lighting->panorama.is_given,
        .probe_gain = given->probe_gain * lighting->panorama.unit,
        .probe_rotation = given->probe_rotation,
        .probe_unit = probe_unit(lighting),
        .is_lit_by_image = is_lit_by_image(lighting),
        .highlight_count = is_lit_by_image(lighting) ? lighting->panorama.highlight_count : 0,
        .fog_radiance = given->fog.radiance,
        .fog_density = given->fog.density,
        .fog_height_density = given->fog.height_density,
        .fog_height = given->fog.height,
        .fog_thickness = given->fog.thickness > 0.0f ? fmaxf(given->fog.thickness, 1e-15f) : 1.0f,
        .water_level = given->water.level,
        .water_radiance = given->water.radiance,
        .water_absorption = given->water.absorption,
        .has_water_surface = scene->environment.has_water_surface,
        .exposure = given->exposure * exposures.surroundings,
        .emissive_gain = given->emissive_gain * (exposures.emission / exposures.surroundings),
        .light_gain = exposures.lights / exposures.surroundings,
        .studio_gain = exposures.studio,
        .night = given->night,
        .up = tess_from_upright(lighting->up, TESS_UP),
        .sun_light = scene->lights.sun,
    };
    if (scene->lights.sun != 0) {
        const tess_sun sun = tess_lighting_sun_of(scene, tess_table_read(&scene->lights.table, scene->lights.sun - 1));
        scene->environment.sun_direction = sun.direction;
        scene->environment.sun_irradiance = sun.irradiance;
    }
    tess_scene_note_edit(scene);
}

static void note_new_sky(tess_scene *scene) {
    scene->probe_version = tess_gpu_next_version(scene->renderer);
    tess_lighting_update(scene);
}

tess_status tess_scene_set_environment(tess_scene *scene, const tess_environment *environment, tess_error *error) {
    TESS_TRY(check_environment(environment, error));
    scene->lighting.given = *environment;
    note_new_sky(scene);
    return TESS_OK;
}

tess_status tess_scene_set_probe(tess_scene *scene, const tess_hdr_image *image, tess_error *error) {
    tess_panorama panorama;
    TESS_TRY(tess_panorama_create(scene->renderer, image, &panorama, error));
    tess_panorama_release(scene->renderer, &scene->lighting.panorama);
    scene->lighting.panorama = panorama;
    scene->unreported_upload_bytes += panorama.image.bytes + panorama.rest.bytes;
    tess_scene_note_rebinding(scene);
    note_new_sky(scene);
    return TESS_OK;
}

void tess_lighting_set_reading(tess_scene *scene, tess_light_reading reading) {
    scene->lighting.reading = reading;
    note_new_sky(scene);
}

tess_lighting_info tess_scene_describe_lighting(const tess_scene *scene) {
    const tess_environment_record *record = &scene->environment;
    return (tess_lighting_info){.sun_direction = record->sun_direction,
                                .has_sun = tess_vec3_length(record->sun_irradiance) > 0.0f,
                                .is_metered = choose_exposures(scene).is_metered,
                                .exposure = record->exposure * record->light_gain,
                                .surroundings_exposure = record->exposure};
}

void tess_lighting_offer_up_axis(tess_scene *scene, tess_up_axis up) {
    if (!scene->lighting.host_chose_up && up <= TESS_UP_X) {
        scene->lighting.up = up;
        tess_lighting_update(scene);
    }
}

tess_status tess_scene_set_up_axis(tess_scene *scene, tess_up_axis up, tess_error *error) {
    TESS_TRY(tess_check_choices("scene", &(tess_choice_check){"up axis", up, TESS_UP_X}, 1, error));
    scene->lighting.up = up;
    scene->lighting.host_chose_up = true;
    tess_lighting_update(scene);
    return TESS_OK;
}

tess_up_axis tess_scene_up_axis(const tess_scene *scene) {
    return scene->lighting.up;
}
