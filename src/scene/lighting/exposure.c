#include "scene/lighting/exposure.h"

// What a well lit white surface comes to. The studio gives about this much.
#define KEY_LEVEL 1.0f

// However bright the surroundings, the lights get this much, or they would not show.
#define LEAST_LIGHT_LEVEL 0.5f

// Where a model's lights reach much of it, the studio only fills in their shadows, as bounced light would. Metal
// shows little but what it mirrors, so it keeps the whole studio.
#define STUDIO_FILL 0.35f
#define LEAST_COVERAGE 0.01f
#define FULL_COVERAGE 0.06f

// Emission above this is taken to be in the lights' own units.
#define BRIGHTEST_EMISSION 16.0f

// Keeps the quotient of two exposures a float, and darkness from being raised without end.
#define LEAST_LEVEL 1e-12f
#define GREATEST_LEVEL 1e24f

static float exposure_for(float wanted, float level) {
    return wanted / tess_clamp(level, LEAST_LEVEL, GREATEST_LEVEL);
}

static float surroundings_level(const tess_environment *environment, const float *panorama_level, bool has_own_sun) {
    const float sky = fmaxf(tess_brightness(environment->sky_radiance), tess_brightness(environment->horizon_radiance));
    return (panorama_level != NULL ? *panorama_level * environment->probe_gain : sky) +
           fmaxf(tess_brightness(environment->ambient_above), tess_brightness(environment->ambient_below)) +
           (has_own_sun ? tess_brightness(environment->sun_irradiance) / TESS_PI : 0.0f);
}

static float expose_emission(const tess_exposures *chosen, tess_light_reading reading) {
    if (reading.level == 0.0f) {
        return fminf(chosen->surroundings, exposure_for(KEY_LEVEL, reading.emission));
    }
    const float apart = fminf(chosen->surroundings, exposure_for(BRIGHTEST_EMISSION, reading.emission));
    return fminf(fmaxf(apart, chosen->lights), 1.0f);
}

tess_exposures tess_choose_exposures(const tess_environment *environment, const float *panorama_level, bool has_own_sun,
                                     tess_light_reading reading) {
    tess_exposures chosen = {.surroundings = 1.0f, .lights = 1.0f, .emission = 1.0f, .studio = 1.0f};
    const bool is_asked_for = environment->metering == TESS_METERING_ON;
    chosen.is_metered = is_asked_for || (environment->metering == TESS_METERING_DEFAULT && reading.level > 0.0f &&
                                         environment->exposure == 1.0f);
    if (!chosen.is_metered) {
        return chosen;
    }
    const float around = surroundings_level(environment, panorama_level, has_own_sun);
    const float together = exposure_for(KEY_LEVEL, around + reading.level);
    const bool is_studio = panorama_level == NULL && environment->softbox_radiance > 0.0f;
    if (is_studio) {
        const float taken_over = tess_smoothstep(LEAST_COVERAGE, FULL_COVERAGE, reading.coverage);
        chosen.studio = tess_mix(1.0f, STUDIO_FILL, taken_over * (1.0f - reading.metal));
    } else if (panorama_level != NULL || is_asked_for) {
        // Bright lights do not darken the surroundings, and dark surroundings rise only as far as the lights do.
        chosen.surroundings = fmaxf(together, fminf(exposure_for(KEY_LEVEL, around), 1.0f));
    }
    chosen.lights = chosen.surroundings;
    if (reading.level > 0.0f) {
        // A sky looks right under a sun as strong as the one that it had.
        const float replaced_sun = has_own_sun ? 0.0f : tess_brightness(environment->sun_irradiance) / TESS_PI;
        const float left =
            fmaxf(KEY_LEVEL - around * chosen.surroundings * chosen.studio, fmaxf(LEAST_LIGHT_LEVEL, replaced_sun));
        chosen.lights = exposure_for(left, reading.level);
        // Surroundings that were chosen on purpose may outshine the lights.
        chosen.lights = is_studio ? chosen.lights : fminf(chosen.lights, fmaxf(chosen.surroundings, together));
    }
    chosen.emission = expose_emission(&chosen, reading);
    return chosen;
}
