// One creature's state, and the tick that moves it on.
//
// What is shown exists twice, by the parity of the tick: a tick reads one copy and writes the other. Questions to the
// surroundings are gathered over a page and answered when all its creatures have ticked, in time for the next tick.
#ifndef TESS_CREATURE_MOTION_LIFE_H
#define TESS_CREATURE_MOTION_LIFE_H

#include "creature/motion/pose.h"
#include "creature/motion/world.h"

typedef struct tess_root {
    tess_vec3 position;
    tess_vec2 facing;  // X and Z, of unit length.
    float climb, tilt; // The tangents by which the nose and the left side are raised.
} tess_root;

// Positions and normals are in the support's space, so a planted foot never changes.
typedef struct tess_foot {
    tess_vec3 point, normal; // Under a swinging foot, on the way to its aim.
    tess_vec3 aim, aim_normal;
    float swing; // From 0, planted, towards 1.
    float rise;  // The height of a ledge on the way.
    uint32_t support;
} tess_foot;

typedef struct tess_spring {
    float value, velocity;
} tess_spring;

typedef struct tess_walk_state {
    float run, vigour;
    float stood;     // Cycles since it stopped.
    float roughness; // The height of the ledges that it meets, as a share of its legs' span.
    bool wants_to_run;
} tess_walk_state;

typedef struct tess_hop_state {
    uint32_t tick; // From the start of the crouch; zero between hops.
    uint32_t flight_ticks, pause_ticks;
    float apex, distance, angle, vigour;
} tess_hop_state;

typedef struct tess_swim_state {
    float surface, bed, depth, effort;
    float rising;
    float avoiding; // Which way it turns from the shore; zero when the way is clear.
    tess_vec2 safe; // Where the water was last deep enough.
    bool knows_depth, is_aground;
} tess_swim_state;

// In memory, two sets of `foot_count` soles follow, and then as many feet.
typedef struct tess_life {
    double travels[2];
    tess_root roots[2];
    tess_vec3 velocity, tint;
    float scale;
    uint32_t generation, history;
    uint32_t root_changes, rests;
    bool root_is_still, resting, arrived, starved;

    bool jumped;       // The next tick must not be blended with this one.
    bool lacks;        // An answer of the last tick was missing.
    bool needs_ground; // Every foot must be put down anew.
    uint8_t missing;   // Ticks in a row that lacked one.
    uint32_t seed;
    uint32_t parent, carrier; // Supports: the one that the host chose, and the one that it rides.
    uint32_t idle_ticks;
    float tempo, gravity;
    float speed, turn, phase;
    float lean, ease, alertness;
    tess_vec2 slope; // Of the ground, along X and Z.
    tess_vec3 drift; // The wind or the current.
    tess_spring chains[4];
    union {
        tess_walk_state walk;
        tess_hop_state hop;
        tess_swim_state swim;
    };
    tess_steering steering;
    float dials[2][TESS_DIAL_COUNT];
} tess_life;

static inline size_t tess_life_size(const tess_motion_plan *plan) {
    const size_t size = sizeof(tess_life) + plan->foot_count * (2 * sizeof(tess_sole) + sizeof(tess_foot));
    return (size + sizeof(double) - 1) / sizeof(double) * sizeof(double);
}

static inline tess_sole *tess_life_soles(const tess_motion_plan *plan, const tess_life *life, uint32_t side) {
    return (tess_sole *)(life + 1) + side * plan->foot_count;
}

static inline tess_foot *tess_life_feet(const tess_motion_plan *plan, const tess_life *life) {
    return (tess_foot *)tess_life_soles(plan, life, 2);
}

static inline uint32_t tess_world_side(const tess_world *world) {
    return (uint32_t)((uint64_t)world->tick & 1u);
}

// Without the creature's scale.
static inline tess_bone tess_root_bone(const tess_root *root) {
    const tess_vec3 z = tess_vec3_normalise((tess_vec3){root->facing.x, root->climb, root->facing.y});
    const tess_vec3 left = {root->facing.y, root->tilt, -root->facing.x};
    const tess_vec3 y = tess_vec3_normalise(tess_vec3_cross(z, left));
    return tess_bone_from_axes(tess_vec3_cross(y, z), y, z, root->position);
}

// Puts a creature whose traits are set at a standstill, with a new history.
void tess_life_place(const tess_motion_plan *plan, const tess_world *world, tess_life *life, tess_vec3 position,
                     float heading);

void tess_life_reparent(const tess_motion_plan *plan, const tess_world *world, tess_life *life, uint32_t support);

static inline void tess_life_wake(tess_life *life) {
    life->resting = false;
    life->idle_ticks = 0;
}

// Ticks those of a page's creatures whose bits are set.
void tess_tick_page(const tess_motion_plan *plan, const tess_world *world, unsigned char *lives, uint64_t live);

#endif
