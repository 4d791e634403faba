// Hopping: rest, crouch, flight and landing. It moves and turns only in the air.
#include "creature/motion/feet.h"

#define WIDEST_TURN 1.0f // Radians in one hop.
#define LEAST_PAUSE_TICKS 3.0f

// Slow progress takes lower, shorter hops, and then longer pauses.
static void plan_hop(const tess_tick *tick, const tess_wish *wish, float angle) {
    const tess_life *life = tick->life;
    const tess_rig_gait *gait = &tick->plan->gait;
    tess_hop_state *hop = &tick->life->hop;
    const float apex = gait->hop_height * life->scale;
    const float grounded = TESS_CROUCH_TICKS + TESS_LANDING_TICKS;
    const float seconds =
        (grounded + LEAST_PAUSE_TICKS + (float)tess_flight_ticks(apex, life->gravity)) * TESS_TICK_SECONDS;
    const float usual = 0.8f * gait->cruise_speed * life->scale * seconds;
    const bool goes = wish->speed > 0.0f && fabsf(angle) <= WIDEST_TURN;
    hop->distance = goes ? tess_lesser(tess_greater(wish->speed * seconds, 0.5f * usual), wish->distance) : 0.0f;
    hop->angle = tess_within(angle, -WIDEST_TURN, WIDEST_TURN);
    hop->vigour = tess_within(hop->distance / usual, 0.4f, 1.0f);
    hop->apex = apex * hop->vigour;
    hop->flight_ticks = tess_flight_ticks(hop->apex, life->gravity);
    const float allowed = goes ? hop->distance / wish->speed * TESS_TICKS_PER_SECOND : 0.0f;
    hop->pause_ticks = (uint32_t)tess_within(allowed + 0.5f - grounded - (float)hop->flight_ticks, 1.0f, 600.0f);
    hop->tick = 1;
}

static void take_off(const tess_tick *tick) {
    tess_life *life = tick->life;
    const tess_hop_state *hop = &life->hop;
    const tess_vec2 facing = tess_facing_turn(tick->root->facing, hop->angle);
    const tess_vec3 way = {facing.x, 0.0f, facing.y};
    const float seconds = (float)hop->flight_ticks * TESS_TICK_SECONDS;
    life->velocity = tess_vec3_scale(way, hop->distance / seconds);
    life->turn = hop->angle / seconds;
    const tess_vec3 landing = tess_vec3_add_scaled(tick->root->position, way, hop->distance);
    for (uint32_t index = 0; index < tick->plan->foot_count; index++) {
        tick->feet[index].swing = TESS_LEAST_SWING;
        tick->feet[index].rise = 0.0f;
        tess_foot_aim(tick, index, tess_home_at(tick, index, landing, facing));
    }
}

// Before a ledge the feet go up first.
static float share_after(float wait, float share) {
    return tess_within((share - wait) / (1.0f - wait), 0.0f, 1.0f);
}

// Returns the height above the ground.
static float fly(const tess_tick *tick, uint32_t ticks_flown) {
    const tess_motion_plan *plan = tick->plan;
    tess_life *life = tick->life;
    const tess_hop_state *hop = &life->hop;
    const float before = (float)(ticks_flown - 1) / (float)hop->flight_ticks;
    const float flown = (float)ticks_flown / (float)hop->flight_ticks;
    const bool lands = ticks_flown == hop->flight_ticks;
    tick->root->position.x += life->velocity.x * TESS_TICK_SECONDS;
    tick->root->position.z += life->velocity.z * TESS_TICK_SECONDS;
    tick->root->facing = tess_facing_turn(tick->root->facing, life->turn * TESS_TICK_SECONDS);
    life->velocity.y = 4.0f * hop->apex * (1.0f - 2.0f * flown) * TESS_TICKS_PER_SECOND / (float)hop->flight_ticks;
    const float height = hop->apex * tess_arch(flown);
    const float hang = tess_hop_foot_height(plan, flown, hop->apex / life->scale) * life->scale;
    const float from = tess_hop_foot_share(plan, before, hop->distance / life->scale);
    const float to = tess_hop_foot_share(plan, flown, hop->distance / life->scale);
    for (uint32_t index = 0; index < plan->foot_count; index++) {
        const float wait = tess_lesser(tick->feet[index].rise / (plan->leg_span * life->scale), 0.06f);
        tess_foot_move(tick, index, share_after(wait, from), lands ? 1.0f : share_after(wait, to));
        tick->feet[index].swing = lands ? 0.0f : flown;
        tick->soles[index].raised = tess_arch(flown);
        const float clear = tick->feet[index].rise * tess_lesser(3.0f * tess_arch(flown), 1.0f);
        tick->soles[index].position.y = tess_greater(height + hang, clear);
    }
    if (lands) {
        life->velocity = (tess_vec3){0};
        life->turn = 0.0f;
    }
    return height;
}

static void wait_or_start(const tess_tick *tick, const tess_wish *wish) {
    tess_hop_state *hop = &tick->life->hop;
    if (hop->pause_ticks > 0) {
        hop->pause_ticks--;
        return;
    }
    const tess_vec2 facing = tick->root->facing;
    if (!tick->life->starved && (wish->speed > 0.0f || tess_bearing(facing, wish->way) != 0.0f)) {
        const float sine = facing.y * wish->way.x - facing.x * wish->way.y;
        plan_hop(tick, wish, atan2f(sine, facing.x * wish->way.x + facing.y * wish->way.y));
    }
}

// On stairs some legs are already folded, so it crouches less.
static void spare_legs(const tess_tick *tick) {
    float ledge = 0.0f;
    for (uint32_t index = 0; index < tick->plan->leg_count; index++) {
        ledge = tess_greater(ledge, tick->feet[index].rise);
    }
    const float roughness =
        tess_greater(ledge / (tick->plan->leg_span * tick->life->scale), 0.6f * fabsf(tick->root->climb));
    const float share = tess_greater(1.0f - 3.0f * roughness, 0.0f);
    float *dials = tick->dials;
    dials[TESS_DIAL_LIFT] = tess_greater(dials[TESS_DIAL_LIFT], share * dials[TESS_DIAL_LIFT]);
    dials[TESS_DIAL_PITCH] = tess_lesser(dials[TESS_DIAL_PITCH], share * dials[TESS_DIAL_PITCH]);
}

void tess_tick_hopper(tess_tick *tick) {
    tess_hop_state *hop = &tick->life->hop;
    const tess_wish wish = tess_wish_of(tick, FLT_MAX * 1e-12f);
    tess_feet_check_ground(tick, wish.way);
    if (hop->tick == 0) {
        wait_or_start(tick, &wish);
    } else {
        hop->tick++;
    }
    for (uint32_t index = 0; index < tick->plan->foot_count; index++) {
        tick->soles[index] = (tess_sole){0};
    }
    float height = 0.0f;
    if (hop->tick == TESS_CROUCH_TICKS) {
        take_off(tick);
    } else if (hop->tick > TESS_CROUCH_TICKS && hop->tick <= TESS_CROUCH_TICKS + hop->flight_ticks) {
        height = fly(tick, hop->tick - TESS_CROUCH_TICKS);
    } else if (hop->tick >= TESS_CROUCH_TICKS + hop->flight_ticks + TESS_LANDING_TICKS) {
        hop->tick = 0;
    }
    if (hop->tick > 0) {
        tess_hop_dials(tick->plan, (float)hop->tick, (float)hop->flight_ticks, hop->vigour, tick->dials);
        spare_legs(tick);
    }
    tick->is_busy = hop->tick > 0 || (wish.speed > 0.0f && !tick->life->starved);
    tess_feet_carry(tick, 0.3f, height);
}
