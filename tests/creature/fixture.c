#include "fixture.h"

#include <string.h>

// clang-format off
static const tess_creature_part biped_parts[BIPED_PARTS] = {
    {PART("body", NULL, FLESH, SPINE), KNOTS(JOINT(0, 0.7, -0.1, 0.2), AT(0, 0.75, 0.15, 0.18))},
    {PART("head", "body", FLESH, HEAD), .blend = 0.04f, KNOTS(JOINT(0, 0.88, 0.25, 0.09), AT(0, 1, 0.35, 0.13))},
    {PART("eye", "head", EYE, NONE), .mirror = true, .clings = true, .lid = 0.2f, KNOTS(JOINT(0.07, 1.04, 0.45, 0.04))},
    {PART("leg", "body", FLESH, LEG), .mirror = true, .blend = 0.02f,
     KNOTS(JOINT(0.14, 0.62, 0, 0.09), JOINT(0.15, 0.35, 0.1, 0.06), JOINT(0.15, 0.06, 0, 0.05),
           AT(0.15, 0.04, 0.1, 0.05))},
};
// clang-format on

void biped_make(biped *made) {
    *made = (biped){.spec = {.part_count = BIPED_PARTS,
                             .parts = made->parts,
                             .palette = {0x806040, 0xe0e0d0},
                             .cell = 0.03f,
                             USUAL_VARIATION}};
    for (size_t i = 0; i < BIPED_PARTS; i++) {
        made->parts[i] = biped_parts[i];
        made->parts[i].knots =
            memcpy(made->knots[i], biped_parts[i].knots, biped_parts[i].knot_count * sizeof(tess_part_knot));
    }
}

static void expect_success(tess_status status, const tess_error *error) {
    if (status != TESS_OK) {
        fail_msg("%s", error->message);
    }
}

tess_species *compile(const tess_creature_spec *spec, uint32_t seed) {
    tess_species *species = NULL;
    tess_error error;
    expect_success(tess_species_compile(spec, &(tess_species_options){.seed = seed}, &species, &error), &error);
    return species;
}

tess_species_identity identify(const tess_creature_spec *spec, uint32_t seed) {
    tess_species_identity identity = {0};
    tess_error error;
    expect_success(tess_species_identify(spec, &(tess_species_options){.seed = seed}, &identity, &error), &error);
    return identity;
}

tess_gate_report measure(const tess_creature_spec *spec, uint32_t seed) {
    tess_gate_report report = {0};
    tess_error error;
    expect_success(tess_creature_spec_measure(spec, &(tess_species_options){.seed = seed}, &report, &error), &error);
    return report;
}

const tess_gate *find_gate(const tess_gate_report *report, const char *name) {
    for (uint32_t i = 0; i < report->count; i++) {
        if (strcmp(report->gates[i].name, name) == 0) {
            return &report->gates[i];
        }
    }
    return NULL;
}

void expect_message(const tess_error *error, const char *part) {
    if (strstr(error->message, part) == NULL) {
        fail_msg("'%s' lacks '%s'", error->message, part);
    }
}
