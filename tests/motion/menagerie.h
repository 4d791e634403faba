// Rigs, and courses for them to cross.
#ifndef TESTS_MOTION_MENAGERIE_H
#define TESTS_MOTION_MENAGERIE_H

#include "creature/population/population.h"

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

#define MOST_ANIMALS 24

typedef struct animal {
    const char *name;
    tess_rig rig;
} animal;

// Some rigs built by hand, and then those of all presets.
uint32_t animal_count(void);
const animal *animal_at(uint32_t index);
uint32_t animal_named(const char *name);

typedef enum course_kind {
    COURSE_LEVEL,
    COURSE_SLOPE,    // 30 degrees, rising towards +Z.
    COURSE_STAIRS,   // Rising towards +Z.
    COURSE_PLATFORM, // Support 1, which turns, travels and bobs.
} course_kind;

typedef enum fault {
    FAULT_NONE,
    FAULT_INVALID,
    FAULT_NAN,
    FAULT_STALE,
} fault;

typedef struct course {
    course_kind kind;
    float size; // The height of a stair, and the platform's measure.
    float height;
    uint64_t version;
    fault fault;
    tess_vec3 platform_jump;
    uint32_t platform_history;
    tess_vec3 wind, current;
} course;

tess_surroundings course_surroundings(course *track);
tess_mat4 course_platform(const course *track, double time);
float course_height(const course *track, tess_vec3 position, double time);

// Species are numbered as the animals are, with `capacity` each. `desc` gives all else.
tess_status try_population(tess_population_desc desc, uint32_t capacity, tess_population **population);
tess_population *make_population(tess_surroundings surroundings, uint32_t capacity, uint32_t thread_count);

tess_creature spawn(tess_population *population, uint32_t species, tess_vec3 position, uint32_t seed);
void steer(tess_population *population, tess_creature creature, tess_steering steering);
tess_creature_info describe(const tess_population *population, tess_creature creature);
tess_vec3 position_of(const tess_population *population, tess_creature creature);
float scale_of(const tess_population *population, tess_creature creature);
const tess_motion_plan *plan_of(const tess_population *population, uint32_t species);
void run_ticks(tess_population *population, uint32_t count);

// Of every root and pose. Fails on a number that is not finite.
uint64_t hash_population(const tess_population *population);

// Names the animal and the measure if it fails.
void expect_at_most(const char *name, const char *measure, float value, float limit);

#endif
