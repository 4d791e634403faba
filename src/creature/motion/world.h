// The surroundings as one tick sees them, and the questions that creatures put to them.
#ifndef TESS_CREATURE_MOTION_WORLD_H
#define TESS_CREATURE_MOTION_WORLD_H

#include "creature/motion/arithmetic.h"

#include <tessera/population.h>

#define TESS_TICK_SECONDS (1.0f / TESS_TICKS_PER_SECOND)

typedef struct tess_carrier {
    tess_bone place; // The last valid one.
    tess_bone step;  // From the tick before to this one.
    uint32_t history;
    uint32_t missing; // Ticks without a valid transform.
    bool is_known, moved, jumped;
} tess_carrier;

typedef struct tess_world {
    tess_surroundings surroundings;
    tess_support *reports;  // Room for the host's.
    tess_carrier *carriers; // By support id: the first is the ground that never moves.
    int64_t tick;
    double time;
    uint64_t version;
    bool ground_changed;
} tess_world;

void tess_world_begin_tick(tess_world *world, int64_t tick, double time);

// These clear the bits of whatever is stale or not finite, so that a valid channel can be trusted.
void tess_world_ask_ground(const tess_world *world, const tess_vec3 *positions, uint32_t count,
                           tess_ground_answer *answers);
void tess_world_ask_water(const tess_world *world, const tess_vec3 *positions, uint32_t count,
                          tess_water_answer *answers);
void tess_world_ask_air(const tess_world *world, const tess_vec3 *positions, uint32_t count, tess_air_answer *answers);

#endif
