#include "creature/motion/world.h"

#include <string.h>

#define FARTHEST 1e9f
#define FASTEST 1e4f

// False for a NaN too.
static bool is_within(tess_vec3 vector, float limit) {
    return fabsf(vector.x) + fabsf(vector.y) + fabsf(vector.z) <= limit;
}

static bool is_rigid(const tess_mat4 *transform) {
    const tess_vec3 x = tess_mat4_column(transform, 0);
    const tess_vec3 y = tess_mat4_column(transform, 1);
    const float skew =
        fabsf(tess_vec3_dot(x, x) - 1.0f) + fabsf(tess_vec3_dot(y, y) - 1.0f) + fabsf(tess_vec3_dot(x, y));
    return skew < 0.01f &&
           is_within(tess_vec3_subtract(tess_vec3_cross(x, y), tess_mat4_column(transform, 2)), 0.01f) &&
           is_within(tess_mat4_column(transform, 3), FARTHEST);
}

static bool are_equal(const tess_bone *first, const tess_bone *second) {
    bool equal = true;
    for (size_t row = 0; row < 3; row++) {
        const tess_vec4 a = first->rows[row];
        const tess_vec4 b = second->rows[row];
        equal = equal && a.x == b.x && a.y == b.y && a.z == b.z && a.w == b.w;
    }
    return equal;
}

// Riders take a step each tick, so any error in the axes' lengths would add up.
static tess_bone squared_up(const tess_mat4 *transform) {
    const tess_vec3 y = tess_vec3_normalise(tess_mat4_column(transform, 1));
    const tess_vec3 z = tess_vec3_normalise(tess_vec3_cross(tess_mat4_column(transform, 0), y));
    return tess_bone_from_axes(tess_vec3_cross(y, z), y, z, tess_mat4_column(transform, 3));
}

static void follow_support(tess_carrier *carrier, const tess_support *report) {
    carrier->moved = false;
    carrier->jumped = false;
    if (!report->valid || !is_rigid(&report->transform)) {
        carrier->missing = tess_min_u32(carrier->missing + 1, TESS_HOLD_TICKS + 1);
        return;
    }
    const tess_bone place = squared_up(&report->transform);
    if (carrier->is_known && !are_equal(&place, &carrier->place)) {
        const tess_bone back = tess_bone_inverse(&carrier->place);
        carrier->step = tess_bone_multiply(&place, &back);
        carrier->moved = true;
        carrier->jumped = report->history != carrier->history || carrier->missing > TESS_HOLD_TICKS;
    }
    carrier->place = place;
    carrier->history = report->history;
    carrier->missing = 0;
    carrier->is_known = true;
}

void tess_world_begin_tick(tess_world *world, int64_t tick, double time) {
    const tess_surroundings *surroundings = &world->surroundings;
    world->tick = tick;
    world->time = time;
    world->carriers[0] = (tess_carrier){.place = tess_bone_identity(), .is_known = true};
    if (surroundings->begin_tick == NULL) {
        return;
    }
    memset(world->reports, 0, surroundings->support_count * sizeof *world->reports);
    const uint64_t version = surroundings->begin_tick(surroundings->user, time, world->reports);
    world->ground_changed = version != world->version;
    world->version = version;
    for (uint32_t index = 0; index < surroundings->support_count; index++) {
        follow_support(&world->carriers[index + 1], &world->reports[index]);
    }
}

static uint32_t unless_stale(const tess_world *world, const tess_question *question) {
    return (world->time - question->time) * TESS_TICKS_PER_SECOND <= TESS_HOLD_TICKS + 1e-3 ? UINT32_MAX : 0;
}

void tess_world_ask_ground(const tess_world *world, const tess_vec3 *positions, uint32_t count,
                           tess_ground_answer *answers) {
    const tess_surroundings *surroundings = &world->surroundings;
    if (surroundings->ground == NULL || count == 0) {
        for (uint32_t index = 0; index < count; index++) {
            answers[index] = (tess_ground_answer){
                TESS_ANSWER_GROUND, 0, {positions[index].x, 0.0f, positions[index].z}, {0.0f, 1.0f, 0.0f}};
        }
        return;
    }
    tess_question question = {positions, count, world->time};
    memset(answers, 0, count * sizeof *answers);
    surroundings->ground(surroundings->user, &question, answers);
    const uint32_t fresh = unless_stale(world, &question);
    for (tess_ground_answer *answer = answers; answer < answers + count; answer++) {
        const bool is_sound = is_within(answer->point, FARTHEST) && is_within(answer->normal, FARTHEST) &&
                              answer->normal.y > 1e-6f && answer->support <= surroundings->support_count &&
                              world->carriers[answer->support].is_known;
        answer->valid &= is_sound ? fresh & TESS_ANSWER_GROUND : 0;
        answer->normal = tess_vec3_normalise(answer->normal);
    }
}

void tess_world_ask_water(const tess_world *world, const tess_vec3 *positions, uint32_t count,
                          tess_water_answer *answers) {
    const tess_surroundings *surroundings = &world->surroundings;
    if (surroundings->water == NULL || count == 0) {
        for (uint32_t index = 0; index < count; index++) {
            answers[index] = (tess_water_answer){.valid = TESS_ANSWER_SURFACE | TESS_ANSWER_CURRENT};
        }
        return;
    }
    tess_question question = {positions, count, world->time};
    memset(answers, 0, count * sizeof *answers);
    surroundings->water(surroundings->user, &question, answers);
    const uint32_t fresh = unless_stale(world, &question);
    for (tess_water_answer *answer = answers; answer < answers + count; answer++) {
        answer->valid &= fresh & ((fabsf(answer->surface) <= FARTHEST ? TESS_ANSWER_SURFACE : 0u) |
                                  (fabsf(answer->bed) <= FARTHEST ? TESS_ANSWER_BED : 0u) |
                                  (is_within(answer->current, FASTEST) ? TESS_ANSWER_CURRENT : 0u));
    }
}

void tess_world_ask_air(const tess_world *world, const tess_vec3 *positions, uint32_t count, tess_air_answer *answers) {
    const tess_surroundings *surroundings = &world->surroundings;
    if (surroundings->air == NULL || count == 0) {
        for (uint32_t index = 0; index < count; index++) {
            answers[index] =
                (tess_air_answer){.valid = TESS_ANSWER_WIND | TESS_ANSWER_GRAVITY, .gravity = TESS_EARTH_GRAVITY};
        }
        return;
    }
    tess_question question = {positions, count, world->time};
    memset(answers, 0, count * sizeof *answers);
    surroundings->air(surroundings->user, &question, answers);
    const uint32_t fresh = unless_stale(world, &question);
    for (tess_air_answer *answer = answers; answer < answers + count; answer++) {
        answer->valid &= fresh & ((is_within(answer->wind, FASTEST) ? TESS_ANSWER_WIND : 0u) |
                                  (answer->gravity > 1e-3f && answer->gravity <= FASTEST ? TESS_ANSWER_GRAVITY : 0u));
    }
}
