// What each way of moving promises, and the poses that need no population.
#include "menagerie.h"

#include <string.h>

static tess_life *life_of(const tess_population *population, tess_creature creature) {
    tess_life *life = NULL;
    assert_int_equal(tess_population_find(population, creature, &life, NULL), TESS_OK);
    return life;
}

static float dial_of(const tess_population *population, tess_creature creature, tess_dial dial) {
    return life_of(population, creature)->dials[tess_world_side(&population->world)][dial];
}

static float volume_of(const tess_bone *bone) {
    return tess_vec3_dot(tess_vec3_cross(tess_vec4_xyz(bone->rows[0]), tess_vec4_xyz(bone->rows[1])),
                         tess_vec4_xyz(bone->rows[2]));
}

static void everyone_reaches_a_target_behind_them(void **state) {
    (void)state;
    for (uint32_t species = 0; species < animal_count(); species++) {
        tess_population *population = make_population((tess_surroundings){0}, 1, 1);
        const tess_motion_plan *plan = plan_of(population, species);
        const tess_creature creature = spawn(population, species, (tess_vec3){0}, species);
        const float far = 5.0f * plan->gait.cruise_speed;
        const tess_vec3 target = {0.3f * far, plan->foot_count == 0 ? -1.0f : 0.0f, -far};
        steer(population, creature, (tess_steering){.kind = TESS_STEER_TARGET, .target = target});
        run_ticks(population, 60);
        assert_false(describe(population, creature).arrived);
        run_ticks(population, 900);
        expect_at_most(animal_at(species)->name, "lateness", (float)!describe(population, creature).arrived, 0.0f);
        const float near = plan->gait.locomotion == TESS_RIG_FLYER ? 0.5f * far : 0.35f * plan->length;
        expect_at_most(animal_at(species)->name, "the distance left",
                       tess_vec3_distance(position_of(population, creature), target), near);
        tess_population_destroy(population);
    }
}

// The share of ticks in which each of two feet is down, and in which both are in the same state.
static tess_vec2 watch_pair(tess_population *population, tess_creature creature, uint32_t first, uint32_t second) {
    run_ticks(population, 300);
    tess_vec2 shares = {0};
    for (int tick = 0; tick < 1000; tick++) {
        tess_creature_skeleton skeleton;
        run_ticks(population, 1);
        assert_int_equal(tess_creature_inspect(population, creature, &skeleton, NULL), TESS_OK);
        shares.x += skeleton.feet[first].planted ? 1e-3f : 0.0f;
        shares.y += skeleton.feet[first].planted == skeleton.feet[second].planted ? 1e-3f : 0.0f;
    }
    return shares;
}

static void a_walk_becomes_a_trot(void **state) {
    (void)state;
    const uint32_t species = animal_named("four legs");
    tess_population *population = make_population((tess_surroundings){0}, 1, 1);
    const tess_creature walker = spawn(population, species, (tess_vec3){0}, 1);
    const float pace =
        sqrtf(TESS_EARTH_GRAVITY * plan_of(population, species)->hip_height * scale_of(population, walker));
    // Feet 0 and 3 are the left hind and the right fore.
    steer(population, walker, (tess_steering){.velocity = {0, 0, sqrtf(0.15f) * pace}});
    const tess_vec2 walk = watch_pair(population, walker, 0, 3);
    assert_float_equal(walk.x, 0.7f, 0.03f);
    assert_float_equal(walk.y, 0.5f, 0.05f);
    steer(population, walker, (tess_steering){.velocity = {0, 0, sqrtf(0.7f) * pace}});
    const tess_vec2 trot = watch_pair(population, walker, 0, 3);
    assert_float_equal(trot.x, 0.45f, 0.03f);
    assert_true(trot.y > 0.97f);
    tess_population_destroy(population);
}

static void crabs_walk_sideways(void **state) {
    (void)state;
    tess_population *population = make_population((tess_surroundings){0}, 1, 1);
    const tess_creature crab = spawn(population, animal_named("crab"), (tess_vec3){0}, 1);
    steer(population, crab, (tess_steering){.velocity = {0, 0, 0.3f}});
    run_ticks(population, 300);
    const tess_creature_info now = describe(population, crab);
    assert_float_equal(now.velocity.z, 0.3f, 1e-3f);
    assert_float_equal(now.root.m[10], 0.0f, 0.01f);
    tess_population_destroy(population);
}

static void hoppers_reach_their_apex_and_keep_their_volume(void **state) {
    (void)state;
    const uint32_t species = animal_named("blob");
    tess_population *population = make_population((tess_surroundings){0}, 1, 1);
    const tess_rig_gait *gait = &plan_of(population, species)->gait;
    const tess_creature blob = spawn(population, species, (tess_vec3){0}, 1);
    steer(population, blob, (tess_steering){.velocity = {0, 0, gait->cruise_speed}});
    float apex = 0.0f;
    tess_vec2 heights = {1.0f, 1.0f};
    for (int tick = 0; tick < 1200; tick++) {
        tess_bone bone;
        run_ticks(population, 1);
        assert_int_equal(tess_creature_pose(population, blob, &bone), 1);
        apex = fmaxf(apex, position_of(population, blob).y);
        const float height = 1.0f + dial_of(population, blob, TESS_DIAL_SQUASH);
        heights = (tess_vec2){fminf(heights.x, height), fmaxf(heights.y, height)};
        // Breathing takes up the whole allowance, so it is left out.
        const float swell = 1.0f + TESS_MOST_BREATH * dial_of(population, blob, TESS_DIAL_BREATH);
        assert_float_equal(volume_of(&bone) / (swell * swell), 1.0f, 1e-4f);
    }
    assert_float_equal(apex / gait->hop_height, 1.0f, 0.02f);
    assert_true(heights.x >= 0.7199f && heights.x < 0.75f && heights.y <= 1.2801f && heights.y > 1.15f);
    assert_float_equal(position_of(population, blob).z / (20.0f * gait->cruise_speed), 1.0f, 0.06f);
    tess_population_destroy(population);
}

static void flyers_bank_into_turns_and_drift_with_the_wind(void **state) {
    (void)state;
    course track = {.wind = {2, 0, 0}};
    tess_population *population = make_population(course_surroundings(&track), 1, 1);
    const tess_creature bird = spawn(population, animal_named("bird"), (tess_vec3){0}, 1);
    steer(population, bird, (tess_steering){.velocity = {0, 0, 5}});
    run_ticks(population, TESS_TICKS_PER_SECOND);
    assert_float_equal(position_of(population, bird).x, 2.0f, 1e-3f);
    const float radii[] = {20.0f, 1.0f};
    for (size_t index = 0; index < 2; index++) {
        const float radius = radii[index];
        steer(population, bird, (tess_steering){.kind = TESS_STEER_PATH, .speed = 5, .path.radii = {radius, radius}});
        run_ticks(population, 50);
        const tess_mat4 root = describe(population, bird).root;
        const tess_vec3 up = tess_vec3_normalise(tess_mat4_column(&root, 1));
        const float inwards = -tess_vec3_dot(up, position_of(population, bird)) / radius;
        assert_float_equal(inwards / up.y, fminf(25.0f / radius / TESS_EARTH_GRAVITY, 1.0f), 1e-3f);
    }
    tess_population_destroy(population);
}

static void tails_lag_and_settle_and_eyes_blink(void **state) {
    (void)state;
    tess_population *population = make_population((tess_surroundings){0}, 1, 1);
    const tess_creature runner = spawn(population, animal_named("runner"), (tess_vec3){0}, 1);
    steer(population, runner, (tess_steering){.kind = TESS_STEER_FACE, .target = {10, 0, 0}, .stays_awake = true});
    run_ticks(population, 30);
    assert_true(dial_of(population, runner, TESS_DIAL_TIP_YAW) > 0.2f);
    while (life_of(population, runner)->turn != 0.0f) {
        run_ticks(population, 1);
    }
    run_ticks(population, 2 * TESS_TICKS_PER_SECOND);
    assert_float_equal(dial_of(population, runner, TESS_DIAL_TIP_YAW), 0.0f, 1e-3f);
    int last_blink = -1;
    for (int tick = 0; tick < 6000; tick++) {
        const bool was_shut = dial_of(population, runner, TESS_DIAL_BLINK) > 0.9f;
        run_ticks(population, 1);
        if (!was_shut && dial_of(population, runner, TESS_DIAL_BLINK) > 0.9f) {
            assert_true(last_blink < 0 || (tick - last_blink >= 119 && tick - last_blink <= 361));
            last_blink = tick;
        }
    }
    assert_true(last_blink > 5600);
    tess_population_destroy(population);
}

// The bone's turn from its parent, as axis times angle, about the joint's three axes.
static tess_vec3 joint_angles(const tess_joint *joint, const tess_bone *parent, const tess_bone *bone) {
    const tess_bone back = tess_bone_inverse(parent);
    const tess_bone local = tess_bone_multiply(&back, bone);
    const tess_vec4 *rows = local.rows;
    const tess_vec3 axis = {rows[2].y - rows[1].z, rows[0].z - rows[2].x, rows[1].x - rows[0].y};
    const float angle = atan2f(tess_vec3_length(axis), rows[0].x + rows[1].y + rows[2].z - 1.0f);
    const tess_vec3 turn = tess_vec3_scale(tess_vec3_normalise(axis), angle);
    return (tess_vec3){tess_vec3_dot(turn, joint->axes[0]), tess_vec3_dot(turn, joint->axes[1]),
                       tess_vec3_dot(turn, joint->axes[2])};
}

static void check_limits(const char *name, const tess_motion_plan *plan, const tess_bone *pose) {
    for (uint32_t index = 1; index < plan->bone_count; index++) {
        const tess_joint *joint = &plan->joints[index];
        expect_at_most(name, "the change in a bone's volume", fabsf(volume_of(&pose[index]) - 1.0f), 1e-5f);
        const tess_vec3 angles = joint_angles(joint, &pose[joint->parent], &pose[index]);
        if (joint->kind == TESS_JOINT_DRIVEN) {
            const float beyond = fmaxf(fmaxf(joint->low - angles.x, angles.x - joint->high),
                                       fmaxf(fabsf(angles.y), fabsf(angles.z)) - joint->swing);
            expect_at_most(name, "the angle beyond a limit", beyond, 1e-4f);
        } else if (joint->kind == TESS_JOINT_HELPER) {
            const tess_vec3 whole = joint_angles(joint, &pose[joint->parent], &pose[joint->halves]);
            expect_at_most(name, "a helper's error", tess_vec3_distance(tess_vec3_scale(whole, 0.5f), angles), 1e-4f);
        }
    }
    for (const tess_leg_plan *leg = plan->legs; leg < plan->legs + plan->leg_count; leg++) {
        const tess_rig_bone *knee = &plan->rig->bones[leg->lower];
        const tess_joint hinge = {.axes = {leg->hinge}};
        const float flexion = joint_angles(&hinge, &pose[leg->upper], &pose[leg->lower]).x;
        expect_at_most(name, "the flexion beyond a limit", fmaxf(knee->low - flexion, flexion - knee->high), 0.01f);
        const float thigh = tess_vec3_dot(tess_bone_direction(&pose[plan->joints[leg->upper].parent], leg->thigh),
                                          tess_bone_direction(&pose[leg->upper], leg->thigh));
        expect_at_most(name, "the thigh's stray from its cone", leg->hip_cosine - thigh, 1e-4f);
    }
}

static void the_sweep_keeps_every_limit_and_the_cycle_loops(void **state) {
    (void)state;
    static tess_bone poses[TESS_RIG_SWEEP_POSES * TESS_RIG_MAX_BONES];
    static tess_motion_plan plan;
    for (uint32_t species = 0; species < animal_count(); species++) {
        const char *name = animal_at(species)->name;
        // Without breath or squash, every bone is a pure turn.
        tess_rig rig = animal_at(species)->rig;
        rig.gait.rigid = true;
        tess_motion_plan_make(&rig, &plan);
        tess_rig_sweep(&rig, poses);
        for (size_t pose = 0; pose < TESS_RIG_SWEEP_POSES; pose++) {
            check_limits(name, &plan, &poses[pose * rig.bone_count]);
        }
        tess_bone *last = &poses[TESS_RIG_MAX_BONES];
        tess_rig_cycle(&rig, 0.0f, poses);
        tess_rig_cycle(&rig, 0.9999f, last);
        for (uint32_t bone = 0; bone < rig.bone_count; bone++) {
            const tess_vec3 tip = rig.bones[bone].tip;
            const float gap = tess_vec3_distance(tess_bone_point(&poses[bone], tip), tess_bone_point(&last[bone], tip));
            expect_at_most(name, "the gap in the loop", gap / rig.length, 2e-3f);
        }
        tess_rig_stand(&rig, poses);
        for (uint32_t index = 0; index < plan.leg_count && plan.foot_count > 0; index++) {
            const tess_leg_plan *leg = &plan.legs[index];
            const tess_vec3 sole = tess_bone_point(&poses[leg->foot != 0 ? leg->foot : leg->lower], leg->sole);
            expect_at_most(name, "a standing sole's error", tess_vec3_distance(sole, leg->home) / rig.length, 1e-4f);
        }
    }
}

static void a_broken_rig_is_refused(void **state) {
    (void)state;
    tess_error error;
    tess_rig rig = animal_at(0)->rig;
    rig.bones[2].parent = 5;
    assert_int_equal(tess_rig_check(&rig, &error), TESS_ERROR_INVALID_ARGUMENT);
    assert_non_null(strstr(error.message, "bone 2"));
    rig = animal_at(0)->rig;
    rig.legs[1].bend = (tess_vec3){0};
    assert_int_equal(tess_rig_check(&rig, &error), TESS_ERROR_INVALID_ARGUMENT);
    assert_non_null(strstr(error.message, "leg 1"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(everyone_reaches_a_target_behind_them),
        cmocka_unit_test(a_walk_becomes_a_trot),
        cmocka_unit_test(crabs_walk_sideways),
        cmocka_unit_test(hoppers_reach_their_apex_and_keep_their_volume),
        cmocka_unit_test(flyers_bank_into_turns_and_drift_with_the_wind),
        cmocka_unit_test(tails_lag_and_settle_and_eyes_blink),
        cmocka_unit_test(the_sweep_keeps_every_limit_and_the_cycle_loops),
        cmocka_unit_test(a_broken_rig_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
