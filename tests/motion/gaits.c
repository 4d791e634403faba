// Every walker and hopper starts, runs, turns and stops on every course, watched at 144 frames a second.
#include "menagerie.h"

#define FRAMES_A_SECOND 144
#define DEEPEST 0.005f

// The worst of each, with lengths as shares of the body's.
typedef struct findings {
    float drift, residual, planted_depth, swinging_depth;
    float bone_error, roll, leg_roll, travel_used;
    uint32_t steps, knee_flips;
    uint32_t swings, grazes; // Sightings of a swinging foot, and of one that is too deep.
} findings;

typedef struct trial {
    course track;
    tess_population *population;
    const tess_motion_plan *plan;
    tess_creature creature;
    float scale, length;
    uint32_t frame;
    bool was_planted[TESS_MAX_CREATURE_FEET];
    tess_vec3 footprints[TESS_MAX_CREATURE_FEET];
    tess_bone last_bones[TESS_MAX_CREATURE_BONES];
    double last_travel;
    findings worst;
} trial;

static void note(float *worst, float value) {
    assert_true(isfinite(value));
    *worst = fmaxf(*worst, value);
}

static void watch_feet(trial *run, double time) {
    tess_creature_skeleton skeleton;
    assert_int_equal(tess_creature_inspect(run->population, run->creature, &skeleton, NULL), TESS_OK);
    const tess_mat4 back = tess_mat4_inverse(course_platform(&run->track, time));
    for (uint32_t index = 0; index < skeleton.foot_count; index++) {
        const tess_creature_foot *foot = &skeleton.feet[index];
        const tess_vec3 print =
            run->track.kind == COURSE_PLATFORM ? tess_mat4_transform_point(back, foot->position) : foot->position;
        // A foot within the allowed drift of a stair's edge is on either side of it.
        const tess_vec3 behind = tess_vec3_add(foot->position, (tess_vec3){0, 0, -1e-3f * run->length});
        const float depth = (course_height(&run->track, behind, time) - foot->position.y) / run->length;
        note(foot->planted ? &run->worst.planted_depth : &run->worst.swinging_depth, depth);
        run->worst.swings += !foot->planted;
        run->worst.grazes += !foot->planted && depth > DEEPEST;
        if (foot->planted && !run->was_planted[index]) {
            run->footprints[index] = print;
            run->worst.steps++;
        }
        if (foot->planted) {
            note(&run->worst.drift, tess_vec3_distance(print, run->footprints[index]) / run->length);
            note(&run->worst.residual, foot->residual / run->length);
        }
        run->was_planted[index] = foot->planted;
    }
}

static void watch_legs(trial *run, const tess_bone *bones) {
    const tess_rig *rig = run->plan->rig;
    for (uint32_t index = 0; index < rig->leg_count; index++) {
        const tess_leg_plan *leg = &run->plan->legs[index];
        const tess_vec3 knee = rig->bones[leg->lower].pivot;
        const tess_vec3 ankle = tess_vec3_add(leg->sole, leg->ankle_offset);
        const tess_vec3 posed_knee = tess_bone_point(&bones[leg->lower], knee);
        const tess_vec3 thigh = tess_vec3_subtract(posed_knee, tess_bone_point(&bones[leg->upper], leg->hip));
        const tess_vec3 shin =
            tess_vec3_subtract(tess_bone_point(&bones[leg->foot != 0 ? leg->foot : leg->lower], ankle), posed_knee);
        const tess_vec3 hinge = tess_bone_direction(&bones[leg->parent], leg->hinge);
        run->worst.knee_flips += tess_vec3_dot(tess_vec3_cross(thigh, shin), hinge) <= 0.0f;
        if (rig->gait.squash == 0.0f) {
            note(&run->worst.bone_error, fabsf(tess_vec3_length(thigh) / leg->upper_length - 1.0f));
            note(&run->worst.bone_error, fabsf(tess_vec3_length(shin) / leg->lower_length - 1.0f));
        }
    }
}

static void watch_bones(trial *run) {
    tess_bone bones[TESS_MAX_CREATURE_BONES];
    const uint32_t count = tess_creature_pose(run->population, run->creature, bones);
    const double travel = describe(run->population, run->creature).pose_travel;
    watch_legs(run, bones);
    for (uint32_t index = 0; index < count; index++) {
        const tess_rig_bone *bone = &run->plan->rig->bones[index];
        const tess_bone *last = &run->last_bones[index];
        if (run->frame > 1) {
            const float moved =
                tess_vec3_distance(tess_bone_point(&bones[index], bone->tip), tess_bone_point(last, bone->tip));
            note(&run->worst.travel_used, moved / ((float)(travel - run->last_travel) + 1e-5f * run->length));
            // How far the bone rolled about its own length. Taking both products leaves out the shear of a squash.
            const tess_vec3 along = tess_vec3_normalise(tess_vec3_subtract(bone->tip, bone->pivot));
            const tess_vec3 across = tess_vec3_across(along);
            const tess_vec3 third = tess_vec3_cross(along, across);
            const float roll =
                0.5f * (tess_vec3_dot(tess_bone_direction(&bones[index], across), tess_bone_direction(last, third)) -
                        tess_vec3_dot(tess_bone_direction(&bones[index], third), tess_bone_direction(last, across)));
            const bool is_leg = run->plan->joints[index].kind >= TESS_JOINT_HELPER;
            note(is_leg ? &run->worst.leg_roll : &run->worst.roll,
                 fabsf(roll) * FRAMES_A_SECOND / TESS_TICKS_PER_SECOND * 180.0f / TESS_PI);
        }
        run->last_bones[index] = bones[index];
    }
    run->last_travel = travel;
}

static void obey(trial *run, tess_steering steering, float seconds) {
    steer(run->population, run->creature, steering);
    for (uint32_t frame = 0; frame < (uint32_t)(seconds * FRAMES_A_SECOND); frame++) {
        const double time = (double)++run->frame / FRAMES_A_SECOND;
        assert_int_equal(tess_population_advance(run->population, time, NULL), TESS_OK);
        watch_feet(run, time);
        watch_bones(run);
    }
}

static void go(trial *run, float x, float z, float speed, float seconds) {
    obey(run, (tess_steering){.velocity = {x * speed * run->scale, 0, z * speed * run->scale}}, seconds);
}

static findings cross_course(uint32_t species, course_kind kind, uint32_t seed) {
    trial run = {.track = {.kind = kind}};
    tess_motion_plan plan;
    tess_motion_plan_make(&animal_at(species)->rig, &plan);
    run.plan = &plan;
    run.track.size = 0.2f * plan.hip_height;
    run.population = make_population(course_surroundings(&run.track), 1, 1);
    run.creature = spawn(run.population, species, (tess_vec3){plan.length, 0, 0}, seed);
    run.scale = scale_of(run.population, run.creature);
    run.length = plan.length * run.scale;
    go(&run, 0, 0, 0, 0.3f);
    go(&run, 0, 1, plan.gait.cruise_speed, 3.0f);
    go(&run, 0, 1, plan.gait.top_speed, 2.0f);
    go(&run, 1, 0, plan.gait.top_speed, 2.0f);
    go(&run, 0, -1, plan.gait.cruise_speed, 3.0f);
    go(&run, 0, 0, 0, 2.0f);
    obey(&run, (tess_steering){.kind = TESS_STEER_FACE, .target = {-1e3f, 0, 1e4f}}, 3.0f);
    go(&run, 0, 1, 0.2f * plan.gait.cruise_speed, 2.0f);
    tess_population_destroy(run.population);
    return run.worst;
}

static void check_course(course_kind kind) {
    for (uint32_t species = 0; species < animal_count(); species++) {
        const char *name = animal_at(species)->name;
        const tess_rig *rig = &animal_at(species)->rig;
        for (uint32_t seed = 1; seed <= 2 && rig->gait.locomotion <= TESS_RIG_HOPPER; seed++) {
            const findings worst = cross_course(species, kind, seed);
            print_message("%-10s drift %.1e residual %.1e depth %.1e, swinging %.1e bones %.1e roll %4.1f, legs %4.1f "
                          "travel %.2f "
                          "steps %u flips %u grazes %u of %u\n",
                          name, (double)worst.drift, (double)worst.residual, (double)worst.planted_depth,
                          (double)worst.swinging_depth, (double)worst.bone_error, (double)worst.roll,
                          (double)worst.leg_roll, (double)worst.travel_used, worst.steps, worst.knee_flips,
                          worst.grazes, worst.swings);

            assert_true(worst.steps >= 8 * rig->leg_count);
            assert_int_equal(worst.knee_flips, 0);
            expect_at_most(name, "the drift of a planted foot", worst.drift, 1e-3f);
            expect_at_most(name, "a planted foot's residual", worst.residual, 1e-3f);
            expect_at_most(name, "a planted foot's depth", worst.planted_depth, DEEPEST);
            // The ground is known only where feet land, so a swinging foot may brush the edge of a stair.
            expect_at_most(name, "the share of swinging feet in the ground",
                           (float)worst.grazes / (float)(worst.swings + 1), kind == COURSE_STAIRS ? 0.005f : 0.0f);
            expect_at_most(name, "the error in a bone's length", worst.bone_error, 1e-4f);
            expect_at_most(name, "a bone's roll in a tick", worst.roll, 15.0f);
            // The quickest swing lasts three ticks, and turns a sprawling leg through most of its range.
            expect_at_most(name, "a leg's roll in a tick", worst.leg_roll, 45.0f);
            expect_at_most(name, "the share of pose_travel used", worst.travel_used, 1.0f);
        }
    }
}

static void feet_hold_on_level_ground(void **state) {
    (void)state;
    check_course(COURSE_LEVEL);
}

static void feet_hold_on_a_slope(void **state) {
    (void)state;
    check_course(COURSE_SLOPE);
}

static void feet_hold_on_stairs(void **state) {
    (void)state;
    check_course(COURSE_STAIRS);
}

static void feet_hold_on_a_turning_platform(void **state) {
    (void)state;
    check_course(COURSE_PLATFORM);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(feet_hold_on_level_ground),
        cmocka_unit_test(feet_hold_on_a_slope),
        cmocka_unit_test(feet_hold_on_stairs),
        cmocka_unit_test(feet_hold_on_a_turning_platform),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
