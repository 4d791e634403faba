// Populations in a scene: what shows, what is sent, history, and what is left afterwards.
#include "gpu/pipeline.h"
#include "render/ledger.h"
#include "render/pass_fixture.h"

#define SIDE 121
#define PIXELS_PER_UNIT 12.0f
#define TICK (1.0 / TESS_TICKS_PER_SECOND)

typedef struct pasture {
    stage set;
    tess_population *population;
    tess_crowd *crowd;
    double time;
} pasture;

static tess_species *grazer;

// The one species is listed twice, as two equal compilations would be.
static pasture open_pasture(tess_renderer *renderer, uint32_t capacity) {
    const tess_population_species species[] = {{grazer, capacity}, {grazer, 1}};
    const tess_population_desc desc = {.species = species, .species_count = 2, .thread_count = 3};
    pasture made = {0};
    assert_ok(tess_population_create(&desc, &made.population, &test_error));
    tess_scene_desc capacities = {0};
    tess_scene_make_room_for_crowd(&capacities, made.population);
    made.set = open_stage(renderer, SIDE, SIDE, &capacities);
    made.set.frame.camera =
        (tess_camera){.eye = {0, 0.8f, 40}, .target = {0, 0.8f, 0}, .ortho_height = SIDE / PIXELS_PER_UNIT};
    assert_ok(tess_scene_add_crowd(made.set.scene, made.population, &made.crowd, &test_error));
    return made;
}

static void close_pasture(pasture *made) {
    close_stage(&made->set);
    tess_population_destroy(made->population);
}

static tess_creature spawn(pasture *made, float x, float z, float speed) {
    const tess_creature_desc desc = {
        .position = {x, 0, z}, .heading = TESS_PI / 2, .seed = (uint32_t)(900 + 7 * x + z)};
    tess_creature creature;
    assert_ok(tess_creature_spawn(made->population, &desc, &creature, &test_error));
    assert_ok(tess_creature_steer(made->population, creature, &(tess_steering){.velocity.x = speed}, &test_error));
    return creature;
}

static tess_crowd_info pass_time(pasture *made, double seconds, const tess_crowd_audience *audience) {
    made->time += seconds;
    assert_ok(tess_population_seek(made->population, made->time, &test_error));
    assert_ok(tess_crowd_update(made->crowd, audience, &test_error));
    return tess_crowd_describe(made->crowd);
}

static tess_vec3 trunk_of(const pasture *made, tess_creature creature) {
    tess_creature_skeleton skeleton;
    assert_ok(tess_creature_inspect(made->population, creature, &skeleton, &test_error));
    return skeleton.joints[0];
}

// In pixels to the right.
static float next_motion(pasture *made, tess_creature creature, double seconds) {
    pass_time(made, seconds, NULL);
    picture image = draw_once(&made->set);
    const size_t pixel = pixel_of(&made->set, trunk_of(made, creature));
    assert_int_equal(image.ids[pixel], tess_crowd_instance(made->crowd, creature).slot + 1);
    const float moved = ((float)image.colour[pixel][0] - 128) / 4;
    release_picture(&image);
    return moved;
}

static void spawning_teleporting_and_reuse_reset_history(void **state) {
    pasture made = open_pasture(*state, 10);
    made.set.frame.show = TESS_SHOW_MOTION;
    const tess_creature walker = spawn(&made, -4, 0, 1);
    assert_float_equal(next_motion(&made, walker, 0), 0, 0);
    next_motion(&made, walker, 2);
    const float before = trunk_of(&made, walker).x;
    const float moved = next_motion(&made, walker, 0.25);
    assert_true(moved > 2);
    assert_float_equal(moved, (trunk_of(&made, walker).x - before) * PIXELS_PER_UNIT, 0.5f);

    assert_ok(tess_creature_teleport(made.population, walker, (tess_vec3){2, 0, 0}, 1, &test_error));
    assert_float_equal(next_motion(&made, walker, TICK), 0, 0);

    const tess_instance instance = tess_crowd_instance(made.crowd, walker);
    assert_int_equal(tess_crowd_creature(made.crowd, instance).generation, walker.generation);
    assert_ok(tess_creature_remove(made.population, walker, &test_error));
    const tess_creature successor = spawn(&made, -2, 0, 0);
    assert_int_equal(successor.slot, walker.slot);
    assert_float_equal(next_motion(&made, successor, TICK), 0, 0);
    assert_int_equal(tess_crowd_instance(made.crowd, walker).generation, 0);

    assert_ok(tess_creature_remove(made.population, successor, &test_error));
    assert_int_equal(pass_time(&made, TICK, NULL).shown, 0);
    picture image = draw_once(&made.set);
    assert_int_equal(image.stats.covered_pixels, 0);
    release_picture(&image);
    close_pasture(&made);
}

static void culled_pages_and_creatures_change_no_pixel(void **state) {
    pasture made = open_pasture(*state, 320);
    stage *set = &made.set;
    set->frame.camera = (tess_camera){.eye = {0, 0.9f, 3}, .target = {0, 0.9f, 0}, .fov_degrees = 50};
    set->frame.show = TESS_SHOW_TRIANGLE;
    for (uint32_t index = 0; index < 320; index++) {
        const uint32_t column = index / 16;
        spawn(&made, 2.5f * (float)column - 25, -1.2f * (float)(index % 16), 1.2f);
    }
    pass_time(&made, 1, NULL);
    assert_ok(tess_view_render(set->view, set->scene, &set->frame, &test_error));
    pass_time(&made, 0.1, NULL);
    const picture image = draw_once(set);
    keep_picture(&image, "crowd");
    assert_true(image.stats.covered_pixels > SIDE * SIDE / 10);
    assert_true(image.stats.culled_instance_pages >= 1);
    assert_true(image.stats.culled_instances.frustum > TESS_CREATURES_PER_PAGE * image.stats.culled_instance_pages);
    assert_true(verify_stage(set).passed);
    set->frame.culls = 0;
    assert_same_picture(image, draw_once(set));
    close_pasture(&made);
}

static void only_those_that_move_are_posed_and_sent(void **state) {
    pasture made = open_pasture(*state, 200);
    assert_int_equal(tess_scene_describe(made.set.scene).meshes, 1);
    tess_creature last = {0};
    for (uint32_t index = 0; index < 200; index++) {
        last = spawn(&made, (float)index, 0, 0);
    }
    assert_int_equal(pass_time(&made, 0, NULL).posed, 200);
    pass_time(&made, 60, NULL);
    assert_int_equal(tess_population_describe(made.population).resting, 200);
    next_upload(&made.set);
    const uint64_t idle = next_upload(&made.set);
    assert_int_equal(pass_time(&made, TICK, NULL).dirty_bytes, 0);
    assert_int_equal(next_upload(&made.set), idle);

    assert_ok(tess_creature_steer(made.population, last, &(tess_steering){.velocity.x = 1}, &test_error));
    const tess_crowd_info one = pass_time(&made, 0.5, NULL);
    assert_true(one.moved == 1 && one.posed == 1 && one.dirty_pages == 1 && one.shown == 200);
    const uint64_t sent = next_upload(&made.set) - idle;
    assert_true(sent >= one.dirty_bytes && sent <= one.dirty_bytes + 128);
    close_pasture(&made);
}

static void an_audience_spares_poses_that_it_could_not_tell_apart(void **state) {
    pasture made = open_pasture(*state, 2);
    const tess_creature near = spawn(&made, 0, 0, 1);
    spawn(&made, 0, -800, 1);
    const tess_crowd_audience audience = {
        .camera = {.eye = {2, 1, 4}, .target = {2, 1, 0}, .fov_degrees = 45}, .width = 800, .height = 600};
    pass_time(&made, 1, &audience);
    uint32_t posed = 0;
    for (uint32_t tick = 0; tick < 120; tick++) {
        const tess_crowd_info statistics = pass_time(&made, TICK, &audience);
        assert_true(statistics.moved == 2 && statistics.posed >= 1);
        posed += statistics.posed - 1;
    }
    assert_true(posed > 0 && posed < 60);

    // Out of view, the two are only moved now and then. As soon as one is in view again it is up to date.
    tess_crowd_audience averted = audience;
    averted.camera = (tess_camera){.eye = {0, 1, 50}, .target = {0, 1, 60}};
    uint32_t moved = 0;
    for (uint32_t tick = 0; tick < 32; tick++) {
        const tess_crowd_info statistics = pass_time(&made, TICK, &averted);
        assert_int_equal(statistics.posed, 0);
        moved += statistics.moved;
    }
    assert_int_equal(moved, 4);
    made.set.frame.camera = audience.camera;
    made.set.frame.camera.target = trunk_of(&made, near);
    pass_time(&made, TICK, &(tess_crowd_audience){.camera = made.set.frame.camera, .width = SIDE, .height = SIDE});
    const picture returned = draw_settled(&made.set);
    pass_time(&made, 0, NULL);
    assert_true(returned.stats.covered_pixels > 100);
    assert_same_picture(returned, draw_settled(&made.set));

    // Without one, the picture is that of a crowd which never had one.
    made.set.frame.camera = (tess_camera){.eye = {3, 1, -796}, .target = {3, 1, -800}};
    pass_time(&made, 0, NULL);
    const picture image = draw_settled(&made.set);
    assert_true(image.stats.covered_pixels > 0);
    tess_crowd_remove(made.crowd);
    assert_ok(tess_scene_add_crowd(made.set.scene, made.population, &made.crowd, &test_error));
    pass_time(&made, 0, NULL);
    assert_same_picture(image, draw_settled(&made.set));
    assert_fails(tess_crowd_update(made.crowd, &(tess_crowd_audience){.camera = audience.camera}, &test_error),
                 TESS_ERROR_INVALID_ARGUMENT, "width");
    close_pasture(&made);
}

static void a_creature_out_of_view_is_posed_while_its_shadow_may_show(void **state) {
    pasture made = open_pasture(*state, 1);
    spawn(&made, 0, 0, 0.5f);
    const tess_crowd_audience audience = {
        .camera = {.eye = {0, 9, -8}, .target = {0, 0, -8}, .ortho_height = 4}, .width = 900, .height = 900};
    tess_environment environment = even_light(1);
    environment.sun_irradiance = (tess_vec3){1, 1, 1};
    for (int side = -1; side <= 1; side += 2) {
        environment.sun_direction = (tess_vec3){0, 0.2f, (float)side};
        set_environment(&made.set, environment);
        pass_time(&made, 0.5, NULL);
        assert_int_equal(pass_time(&made, 0.1, &audience).posed, side > 0 ? 1 : 0);
    }
    close_pasture(&made);
}

// Far more than the workspace holds at once.
static void a_large_crowd_is_posed_in_rounds(void **state) {
    pasture made = open_pasture(*state, 30000);
    for (uint32_t index = 0; index < 30000; index++) {
        spawn(&made, (float)index, 0, 1);
    }
    pass_time(&made, 0, NULL);
    const tess_crowd_info statistics = pass_time(&made, 3 * TICK, NULL);
    assert_true(statistics.dirty_bytes > statistics.host_bytes);
    assert_true(statistics.posed == 30000 && statistics.shown == 30000);
    assert_int_equal(pass_time(&made, 0, NULL).dirty_bytes, 0);
    close_pasture(&made);
}

static void marks_follow_the_skeleton_and_the_feet(void **state) {
    pasture made = open_pasture(*state, 2);
    const tess_creature creature = spawn(&made, 0, 0, 1);
    spawn(&made, 100, 0, 1);
    pass_time(&made, 1.3, NULL);
    tess_creature_skeleton skeleton;
    assert_ok(tess_creature_inspect(made.population, creature, &skeleton, &test_error));
    tess_line lines[12];
    assert_int_equal(tess_crowd_mark(made.crowd, TESS_MARK_SKELETON, (tess_vec3){0}, 10, lines, 1),
                     2 * skeleton.bone_count - 1);
    assert_int_equal(tess_crowd_mark(made.crowd, TESS_MARK_FEET, (tess_vec3){0}, 10, lines, 12), 2 * 4);
    for (size_t foot = 0; foot < 4; foot++) {
        assert_int_equal(lines[2 * foot].colour.y > lines[2 * foot].colour.x, skeleton.feet[foot].planted);
        assert_float_equal(lines[2 * foot].start.x + lines[2 * foot].end.x, 2 * skeleton.feet[foot].position.x, 1e-5f);
    }
    assert_int_equal(tess_crowd_mark(made.crowd, TESS_MARK_BOUNDS, (tess_vec3){0}, 10, lines, 12), 12);
    tess_box box = tess_box_empty();
    for (size_t line = 0; line < 12; line++) {
        box = tess_box_include(tess_box_include(box, lines[line].start), lines[line].end);
    }
    for (size_t bone = 0; bone < skeleton.bone_count; bone++) {
        const tess_box grown = tess_box_include(box, skeleton.joints[bone]);
        assert_memory_equal(&grown, &box, sizeof box);
    }
    close_pasture(&made);
}

static size_t count_pipelines(const tess_renderer *renderer) {
    size_t count = 0;
    for (const tess_pipeline *each = renderer->pipelines; each != NULL; each = each->next) {
        count++;
    }
    return count;
}

static void first_sight_builds_nothing_and_nothing_survives(void **state) {
    (void)state;
    meter counts = {0};
    tess_renderer *renderer = open_counted_renderer(&counts);
    pasture made = open_pasture(renderer, 100);
    stage *set = &made.set;
    set->frame.antialiasing = TESS_ANTIALIASING_TEMPORAL;
    set->frame.shadows = (tess_shadow_options){.enabled = true, .map_size = 64};
    assert_ok(tess_view_render(set->view, set->scene, &set->frame, &test_error));
    const size_t allocations = counts.allocations;
    const size_t pipelines = count_pipelines(renderer);
    const uint64_t device_bytes = tess_renderer_device_bytes(renderer);
    for (uint32_t frame = 0; frame < 3; frame++) {
        for (uint32_t index = 0; index < 30; index++) {
            spawn(&made, (float)index, (float)frame, 1);
        }
        pass_time(&made, TICK, NULL);
        assert_ok(tess_view_render(set->view, set->scene, &set->frame, &test_error));
        assert_ok(tess_renderer_wait(renderer, &test_error));
    }
    assert_int_equal(counts.allocations, allocations);
    assert_int_equal(count_pipelines(renderer), pipelines);
    assert_int_equal(tess_renderer_device_bytes(renderer), device_bytes);

    // A second does not fit, and takes nothing with it.
    tess_crowd *second = NULL;
    assert_fails(tess_scene_add_crowd(set->scene, made.population, &second, &test_error), TESS_ERROR_CAPACITY, "crowd");
    assert_int_equal(pass_time(&made, TICK, NULL).shown, 90);
    tess_crowd_remove(made.crowd);
    const tess_scene_info left = tess_scene_describe(set->scene);
    assert_int_equal(left.instances + left.meshes + left.materials + left.poses + left.resident_bytes, 0);

    // One that is still there goes with its scene.
    assert_ok(tess_scene_add_crowd(set->scene, made.population, &made.crowd, &test_error));
    close_pasture(&made);
    close_counted_renderer(renderer, &counts);
}

int main(void) {
    if (tess_species_compile(tess_creature_preset("grazer"), NULL, &grazer, &test_error) != TESS_OK) {
        fprintf(stderr, "%s\n", test_error.message);
        return 1;
    }
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(spawning_teleporting_and_reuse_reset_history),
        cmocka_unit_test(culled_pages_and_creatures_change_no_pixel),
        cmocka_unit_test(only_those_that_move_are_posed_and_sent),
        cmocka_unit_test(an_audience_spares_poses_that_it_could_not_tell_apart),
        cmocka_unit_test(a_creature_out_of_view_is_posed_while_its_shadow_may_show),
        cmocka_unit_test(a_large_crowd_is_posed_in_rounds),
        cmocka_unit_test(marks_follow_the_skeleton_and_the_feet),
        cmocka_unit_test(first_sight_builds_nothing_and_nothing_survives),
    };
    const int failures = cmocka_run_group_tests(tests, open_baseline_renderer, close_renderer);
    tess_species_destroy(grazer);
    return failures;
}
