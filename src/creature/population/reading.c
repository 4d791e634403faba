// What a population shows: the moment between its last two ticks.
#include "creature/population/population.h"

#define HELD 0x80000000u

_Static_assert(TESS_MAX_CREATURE_BONES == TESS_RIG_MAX_BONES && TESS_MAX_CREATURE_FEET == TESS_RIG_MAX_LEGS,
               "a skeleton has room for any rig");

// Exact at the later end, so that a frame on a tick shows that tick's very numbers.
static inline float blend(float before, float after, float early) {
    return after + (before - after) * early;
}

static tess_bone shown_root(const tess_population *population, const tess_life *life) {
    const uint32_t side = tess_world_side(&population->world);
    const tess_root *before = &life->roots[side ^ 1u];
    const tess_root *after = &life->roots[side];
    const float early = 1.0f - population->share;
    const tess_root root = {
        tess_vec3_mix(after->position, before->position, early),
        {blend(before->facing.x, after->facing.x, early), blend(before->facing.y, after->facing.y, early)},
        blend(before->climb, after->climb, early),
        blend(before->tilt, after->tilt, early),
    };
    return tess_root_bone(&root);
}

static tess_mat4 scaled_matrix(const tess_bone *bone, float scale) {
    const tess_vec4 *rows = bone->rows;
    return (tess_mat4){{rows[0].x * scale, rows[1].x * scale, rows[2].x * scale, 0.0f, //
                        rows[0].y * scale, rows[1].y * scale, rows[2].y * scale, 0.0f, //
                        rows[0].z * scale, rows[1].z * scale, rows[2].z * scale, 0.0f, //
                        rows[0].w, rows[1].w, rows[2].w, 1.0f}};
}

// What moves is stamped with the moment, and what holds still with the count of its stops. All counts only grow.
static uint32_t stamp(const tess_population *population, const tess_life *life, bool is_held, uint32_t changes) {
    return is_held ? HELD | (life->history + changes) : (life->history + population->moments) % (HELD - 1) + 1;
}

static void describe(const tess_population *population, uint32_t slot, const tess_life *life,
                     tess_creature_info *state) {
    const uint32_t side = tess_world_side(&population->world);
    const tess_bone root = shown_root(population, life);
    state->creature = (tess_creature){slot, life->generation};
    state->species = population->pages[slot / TESS_CREATURES_PER_PAGE].species;
    state->root = scaled_matrix(&root, life->scale);
    state->velocity = life->velocity;
    state->tint = life->tint;
    state->history = life->history;
    state->root_stamp = stamp(population, life, life->root_is_still, life->root_changes);
    state->pose_stamp = stamp(population, life, life->resting, life->rests);
    state->pose_travel =
        life->travels[side] + (life->travels[side ^ 1u] - life->travels[side]) * (double)(1.0f - population->share);
    state->arrived = life->arrived;
    state->resting = life->resting;
    state->starved = life->starved;
}

tess_status tess_creature_describe(const tess_population *population, tess_creature creature, tess_creature_info *state,
                                   tess_error *error) {
    tess_life *life = NULL;
    TESS_TRY(tess_population_find(population, creature, &life, error));
    describe(population, creature.slot, life, state);
    return TESS_OK;
}

const tess_species *tess_population_species_at(const tess_population *population, uint32_t index) {
    return index < population->breed_count ? population->breeds[index].species : NULL;
}

tess_population_page tess_population_read_page(const tess_population *population, uint32_t page,
                                               tess_creature_info *infos) {
    if (page >= population->page_count) {
        return (tess_population_page){0};
    }
    const tess_population_page found = population->pages[page];
    for (uint32_t place = 0; place < TESS_CREATURES_PER_PAGE && infos != NULL; place++) {
        const uint32_t slot = page * TESS_CREATURES_PER_PAGE + place;
        if ((found.live >> place & 1u) != 0) {
            describe(population, slot, tess_life_in(&population->breeds[found.species], slot), &infos[place]);
        }
    }
    return found;
}

static void shown_posture(const tess_population *population, const tess_motion_plan *plan, const tess_life *life,
                          tess_posture *posture) {
    const uint32_t side = tess_world_side(&population->world);
    const float early = 1.0f - population->share;
    for (size_t dial = 0; dial < TESS_DIAL_COUNT; dial++) {
        posture->dials[dial] = blend(life->dials[side ^ 1u][dial], life->dials[side][dial], early);
    }
    const tess_sole *before = tess_life_soles(plan, life, side ^ 1u);
    const tess_sole *after = tess_life_soles(plan, life, side);
    for (uint32_t index = 0; index < plan->foot_count; index++) {
        posture->soles[index] = (tess_sole){
            tess_vec3_mix(after[index].position, before[index].position, early),
            blend(before[index].raised, after[index].raised, early),
            tess_vec3_mix(after[index].normal, before[index].normal, early),
            blend(before[index].twist, after[index].twist, early),
        };
    }
    posture->strains = NULL;
}

uint32_t tess_creature_pose(const tess_population *population, tess_creature creature, tess_bone *bones) {
    tess_life *life = NULL;
    if (tess_population_find(population, creature, &life, NULL) != TESS_OK) {
        return 0;
    }
    const tess_motion_plan *plan = &tess_breed_of(population, creature.slot)->plan;
    tess_posture posture;
    shown_posture(population, plan, life, &posture);
    tess_find_bones(plan, &posture, bones);
    return plan->bone_count;
}

tess_status tess_creature_inspect(const tess_population *population, tess_creature creature,
                                  tess_creature_skeleton *skeleton, tess_error *error) {
    tess_life *life = NULL;
    TESS_TRY(tess_population_find(population, creature, &life, error));
    const tess_motion_plan *plan = &tess_breed_of(population, creature.slot)->plan;
    const tess_bone root = shown_root(population, life);
    const tess_mat4 to_scene = scaled_matrix(&root, life->scale);
    tess_posture posture;
    tess_bone bones[TESS_RIG_MAX_BONES];
    shown_posture(population, plan, life, &posture);
    tess_find_bones(plan, &posture, bones);
    skeleton->bone_count = plan->bone_count;
    for (uint32_t index = 0; index < plan->bone_count; index++) {
        const tess_rig_bone *bone = &plan->rig->bones[index];
        skeleton->joints[index] = tess_mat4_transform_point(to_scene, tess_bone_point(&bones[index], bone->pivot));
        skeleton->tips[index] = tess_mat4_transform_point(to_scene, tess_bone_point(&bones[index], bone->tip));
        skeleton->parents[index] = bone->parent;
    }
    skeleton->foot_count = tess_min_u32(plan->foot_count, plan->leg_count);
    for (uint32_t index = 0; index < skeleton->foot_count; index++) {
        const tess_leg_plan *leg = &plan->legs[index];
        const tess_sole *sole = &posture.soles[index];
        const tess_vec3 achieved = tess_bone_point(&bones[leg->foot != 0 ? leg->foot : leg->lower], leg->sole);
        skeleton->feet[index] = (tess_creature_foot){
            .position = tess_mat4_transform_point(to_scene, achieved),
            .normal = tess_vec3_normalise(tess_bone_direction(&root, sole->normal)),
            .residual = tess_vec3_distance(achieved, sole->position) * life->scale,
            .support = tess_life_feet(plan, life)[index].support,
            .planted = sole->raised == 0.0f,
        };
    }
    return TESS_OK;
}

tess_population_info tess_population_describe(const tess_population *population) {
    tess_population_info statistics = {
        .pages = population->page_count,
        .ticks = (uint64_t)population->world.tick,
        .ticks_behind = (uint64_t)(population->tick_due - population->world.tick),
        .peak_bytes = population->bytes,
        .tick_seconds = population->tick_seconds,
    };
    for (uint32_t page = 0; page < population->page_count; page++) {
        statistics.pages_in_use += population->pages[page].live != 0;
    }
    for (uint32_t slot = 0; slot < population->page_count * TESS_CREATURES_PER_PAGE; slot++) {
        if (tess_slot_is_live(population, slot)) {
            const tess_life *life = tess_life_in(tess_breed_of(population, slot), slot);
            statistics.creatures++;
            statistics.resting += life->resting;
            statistics.starved += life->starved;
        }
    }
    return statistics;
}
