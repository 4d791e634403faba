#include "session/surroundings.h"

#include "base/maths.h"
#include "common/report.h"

#include <tessera/import.h>

static tess_environment starting_environment(const tool_options *options, const demo_scene *demo) {
    if (options->preset == NOT_GIVEN) {
        return demo != NULL ? demo->environment : tess_environment_preset(TESS_ENVIRONMENT_STUDIO);
    }
    const tess_environment_kind preset = (tess_environment_kind)options->preset;
    return demo != NULL ? tess_environment_relight(&demo->environment, preset) : tess_environment_preset(preset);
}

// Scaled in doubles, so that no length is too small or too large.
static tess_vec3 unit_direction(const double *xyz) {
    const double length = hypot(hypot(xyz[0], xyz[1]), xyz[2]);
    return (tess_vec3){(float)(xyz[0] / length), (float)(xyz[1] / length), (float)(xyz[2] / length)};
}

tess_environment surroundings_environment(const tool_options *options, const demo_scene *demo, tess_up_axis up) {
    tess_environment environment = starting_environment(options, demo);
    environment.exposure *= options->exposure.factor;
    if (options->exposure.metering != TESS_METERING_DEFAULT) {
        environment.metering = options->exposure.metering;
    }
    if (options->sun.given) {
        environment.sun_direction = tess_direction_to_scene(&(tess_space){.up = up}, unit_direction(options->sun.xyz));
        environment.aims_sun = true;
    }
    if (options->fog >= 0.0f) {
        environment.fog.density = options->fog;
        environment.fog.height_density = 0.0f;
    }
    if (options->probe_path != NULL) {
        environment.probe_rotation = options->probe_degrees * TESS_PI / 180.0f;
        environment.ambient_above = environment.ambient_below = (tess_vec3){0};
        environment.sun_irradiance = options->sun.given ? environment.sun_irradiance : (tess_vec3){0};
    }
    return environment;
}

bool surroundings_load(const tool_options *options, const demo_scene *demo, tess_up_axis up, surroundings *around) {
    *around = (surroundings){.environment = surroundings_environment(options, demo, up)};
    tess_error error;
    return options->probe_path == NULL ||
           succeeded(tess_import_hdr(options->probe_path, &(tess_import_options){.thread_count = options->threads},
                                     &around->probe, &error),
                     &error);
}

void surroundings_release(surroundings *around) {
    tess_import_release_hdr(around->probe);
    around->probe = NULL;
}
