// A small biped that tests can edit, and what they ask of bodies.
#ifndef TESTS_CREATURE_FIXTURE_H
#define TESTS_CREATURE_FIXTURE_H

#include "creature/presets/presets.h"
#include "creature/species.h"

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

enum {
    BODY,
    HEAD,
    EYE,
    LEG,
    BIPED_PARTS
};

// It points into itself, so it cannot be copied.
typedef struct biped {
    tess_creature_spec spec;
    tess_creature_part parts[TESS_MAX_CREATURE_PARTS];
    tess_part_knot knots[BIPED_PARTS][TESS_MAX_PART_KNOTS];
} biped;

void biped_make(biped *made);

tess_species *compile(const tess_creature_spec *spec, uint32_t seed);
tess_species_identity identify(const tess_creature_spec *spec, uint32_t seed);
tess_gate_report measure(const tess_creature_spec *spec, uint32_t seed);

// NULL if the report has no such gate.
const tess_gate *find_gate(const tess_gate_report *report, const char *name);

void expect_message(const tess_error *error, const char *part);

#endif
