#include "creature/motion/feet.h"

#define STEEPEST 1.2f

static tess_vec3 turn_from_support(const tess_world *world, uint32_t support, tess_vec3 direction) {
    return support == 0 ? direction : tess_bone_direction(&world->carriers[support].place, direction);
}

static tess_vec3 to_support(const tess_world *world, uint32_t support, tess_vec3 point) {
    return support == 0 ? point : tess_bone_point_back(&world->carriers[support].place, point);
}

static tess_vec3 turn_to_support(const tess_world *world, uint32_t support, tess_vec3 direction) {
    return support == 0 ? direction : tess_bone_direction_back(&world->carriers[support].place, direction);
}

static void lean_on_slope(const tess_tick *tick, tess_root *root) {
    const tess_vec2 slope = tick->life->slope;
    root->climb = tick->plan->tilt.y * (slope.x * root->facing.x + slope.y * root->facing.y);
    root->tilt = tick->plan->tilt.x * (slope.x * root->facing.y - slope.y * root->facing.x);
}

tess_vec3 tess_home_at(const tess_tick *tick, uint32_t foot, tess_vec3 position, tess_vec2 facing) {
    tess_root root = {.position = position, .facing = facing};
    lean_on_slope(tick, &root);
    const tess_bone there = tess_root_bone(&root);
    tess_vec3 home = tess_bone_point(&there, tess_vec3_scale(tick->plan->legs[foot].home, tick->life->scale));
    const tess_vec3 here = tick->root->position;
    home.y = here.y + tick->life->slope.x * (home.x - here.x) + tick->life->slope.y * (home.z - here.z);
    return home;
}

void tess_foot_aim(const tess_tick *tick, uint32_t foot, tess_vec3 guess) {
    tick->feet[foot].aim = to_support(tick->world, tick->feet[foot].support, guess);
    tess_ask(tick, TESS_ERRAND_AIM, foot, guess);
}

// It rides what most of its feet are on.
static void choose_carrier(const tess_tick *tick, uint32_t support) {
    uint32_t votes = 0;
    for (uint32_t index = 0; index < tick->plan->foot_count; index++) {
        votes += tick->feet[index].support == support;
    }
    if (2 * votes > tick->plan->foot_count) {
        tick->life->carrier = support;
    }
}

void tess_foot_move(const tess_tick *tick, uint32_t index, float from, float to) {
    tess_foot *foot = &tick->feet[index];
    if (to < 1.0f) {
        // By a share of what is left, so that the aim may change on the way.
        const float share = (to - from) / (1.0f - from);
        foot->point = tess_vec3_mix(foot->point, foot->aim, share);
        foot->normal = tess_vec3_mix(foot->normal, foot->aim_normal, share);
        return;
    }
    foot->point = foot->aim;
    foot->normal = foot->aim_normal;
    if (foot->support != tick->life->carrier) {
        choose_carrier(tick, foot->support);
    }
}

void tess_foot_transfer(const tess_world *world, tess_foot *foot, uint32_t support) {
    const uint32_t old = foot->support;
    if (old != support) {
        foot->point = to_support(world, support, tess_from_support(world, old, foot->point));
        foot->aim = to_support(world, support, tess_from_support(world, old, foot->aim));
        foot->normal = turn_to_support(world, support, turn_from_support(world, old, foot->normal));
        foot->aim_normal = turn_to_support(world, support, turn_from_support(world, old, foot->aim_normal));
        foot->support = support;
    }
}

void tess_feet_gather(const tess_tick *tick) {
    const uint32_t support = tick->life->carrier;
    const tess_vec3 up = turn_to_support(tick->world, support, (tess_vec3){0.0f, 1.0f, 0.0f});
    for (uint32_t index = 0; index < tick->plan->foot_count; index++) {
        const tess_vec3 home = tess_home_at(tick, index, tick->root->position, tick->root->facing);
        const tess_vec3 point = to_support(tick->world, support, home);
        tick->feet[index] = (tess_foot){point, up, point, up, .support = support};
        tess_ask(tick, TESS_ERRAND_STAND, index, home);
    }
}

// A support that jumps, or leaves, may take a foot with it.
static bool is_torn_apart(const tess_tick *tick) {
    const float limit = tick->life->scale * (tick->plan->foot_radius + 4.0f * tick->plan->leg_span);
    bool is_torn = false;
    for (const tess_foot *foot = tick->feet; foot < tick->feet + tick->plan->foot_count; foot++) {
        if (foot->support != tick->life->carrier) {
            const tess_vec3 point = tess_from_support(tick->world, foot->support, foot->point);
            is_torn = is_torn || tess_vec3_distance(point, tick->root->position) > limit ||
                      tick->world->carriers[foot->support].jumped || tick->world->carriers[tick->life->carrier].jumped;
        }
    }
    return is_torn;
}

void tess_feet_check_ground(const tess_tick *tick, tess_vec2 way) {
    tess_life *life = tick->life;
    const tess_motion_plan *plan = tick->plan;
    if (tick->world->surroundings.support_count > 0 && is_torn_apart(tick)) {
        tess_feet_gather(tick);
        life->jumped = true;
    } else if (life->needs_ground || tick->world->ground_changed) {
        for (uint32_t index = 0; index < plan->foot_count; index++) {
            const tess_foot *foot = &tick->feet[index];
            tess_ask(tick, TESS_ERRAND_STAND, index, tess_from_support(tick->world, foot->support, foot->aim));
        }
    } else if (life->missing > 0) {
        // Far enough ahead that a creature which has run past the ground's edge can be called back.
        const float ahead = life->scale * (plan->foot_radius + 3.0f * plan->leg_span);
        const tess_vec3 probe = tess_vec3_add_scaled(tick->root->position, (tess_vec3){way.x, 0.0f, way.y}, ahead);
        tess_ask(tick, TESS_ERRAND_PROBE, 0, probe);
    }
    life->needs_ground = false;
}

// How much of the climb to the aim the ground's slopes at the two ends do not explain.
static float ledge_height(const tess_world *world, const tess_foot *foot) {
    const tess_vec3 way = tess_vec3_subtract(foot->aim, foot->point);
    const tess_vec3 normal = tess_vec3_mix(foot->normal, foot->aim_normal, 0.5f);
    const float up = turn_from_support(world, foot->support, normal).y;
    return fabsf(tess_vec3_dot(way, normal)) / tess_greater(up, 0.5f);
}

void tess_feet_hear(const tess_motion_plan *plan, const tess_world *world, const tess_errand *errand,
                    const tess_ground_answer *answer) {
    tess_life *life = errand->life;
    if (answer->valid == 0) {
        life->lacks = true;
        return;
    }
    if (errand->kind == TESS_ERRAND_PROBE) {
        life->needs_ground = true;
        return;
    }
    tess_foot *foot = &tess_life_feet(plan, life)[errand->foot];
    const float span = plan->leg_span * life->scale;
    tess_foot_transfer(world, foot, life->parent != 0 ? life->parent : answer->support);
    const tess_vec3 aim = to_support(world, foot->support, answer->point);
    const tess_vec3 shift = tess_vec3_subtract(aim, foot->aim);
    foot->aim = aim;
    foot->aim_normal = turn_to_support(world, foot->support, answer->normal);
    if (errand->kind == TESS_ERRAND_AIM) {
        foot->rise = tess_within(ledge_height(world, foot), foot->rise, 0.35f * span);
        return;
    }
    foot->point = tess_vec3_add(foot->point, shift);
    foot->normal = foot->aim_normal;
    life->jumped = life->jumped || tess_vec3_length(shift) > 0.5f * span;
    life->carrier = errand->foot == 0 ? foot->support : life->carrier;
}

static float height_under_root(const tess_tick *tick, tess_vec3 point) {
    const tess_vec3 root = tick->root->position;
    return point.y - tick->life->slope.x * (point.x - root.x) - tick->life->slope.y * (point.z - root.z);
}

// Three feet or more span a plane. Fewer have only their normals to go by.
static tess_vec2 slope_error(const tess_tick *tick, const tess_vec3 *points, const tess_vec3 *normals, float height) {
    const tess_motion_plan *plan = tick->plan;
    if (plan->foot_count <= 2) {
        const tess_vec3 normal = tess_vec3_add(normals[0], normals[plan->foot_count - 1]);
        const float inverse = -1.0f / tess_greater(normal.y, 0.1f);
        return (tess_vec2){normal.x * inverse - tick->life->slope.x, normal.z * inverse - tick->life->slope.y};
    }
    tess_vec2 own = {0};
    for (uint32_t index = 0; index < plan->foot_count; index++) {
        const float above = height_under_root(tick, points[index]) - height;
        own.x += plan->legs[index].slope_weights.x * above;
        own.y += plan->legs[index].slope_weights.y * above;
    }
    const float inverse = 1.0f / tick->life->scale;
    const tess_vec2 facing = {tick->root->facing.x * inverse, tick->root->facing.y * inverse};
    return (tess_vec2){own.x * facing.y + own.y * facing.x, own.y * facing.y - own.x * facing.x};
}

static void rest_root(const tess_tick *tick, const tess_vec3 *points, const tess_vec3 *normals, float gain) {
    tess_root *root = tick->root;
    tess_vec2 *slope = &tick->life->slope;
    float height = 0.0f;
    for (uint32_t index = 0; index < tick->plan->foot_count; index++) {
        height += height_under_root(tick, points[index]);
    }
    height /= (float)tick->plan->foot_count;
    const tess_vec2 error = slope_error(tick, points, normals, height);
    // The dead band lets a standing creature's root come to rest exactly.
    if (fabsf(error.x) + fabsf(error.y) > 1e-3f) {
        slope->x = tess_within(slope->x + gain * error.x, -STEEPEST, STEEPEST);
        slope->y = tess_within(slope->y + gain * error.y, -STEEPEST, STEEPEST);
    }
    root->position.y = height;
    lean_on_slope(tick, root);
}

void tess_feet_carry(const tess_tick *tick, float gain, float height) {
    tess_vec3 points[TESS_RIG_MAX_LEGS];
    tess_vec3 normals[TESS_RIG_MAX_LEGS];
    const uint32_t count = tick->plan->foot_count;
    if (count == 0) {
        return;
    }
    for (uint32_t index = 0; index < count; index++) {
        const tess_foot *foot = &tick->feet[index];
        points[index] = tess_from_support(tick->world, foot->support, foot->point);
        normals[index] = turn_from_support(tick->world, foot->support, foot->normal);
    }
    rest_root(tick, points, normals, gain);
    tick->root->position.y += height;
    const tess_bone root = tess_root_bone(tick->root);
    const float inverse = 1.0f / tick->life->scale;
    for (uint32_t index = 0; index < count; index++) {
        tess_sole *sole = &tick->soles[index];
        points[index].y += sole->position.y;
        sole->position = tess_vec3_scale(tess_bone_point_back(&root, points[index]), inverse);
        sole->normal = tess_bone_direction_back(&root, normals[index]);
    }
}
