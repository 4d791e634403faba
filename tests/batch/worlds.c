// What worlds take from the host and from their scene, and what they refuse.
#include "batch/workshop.h"

#define COMPARED \
    (TESS_OUTPUT_BIT(TESS_OUTPUT_COLOUR) | TESS_OUTPUT_BIT(TESS_OUTPUT_DEPTH) | TESS_OUTPUT_BIT(TESS_OUTPUT_IDS))

static const tess_batch_desc quick = {.outputs = COMPARED, .samples = 1};

static bool differ(const tess_batch_images *first, const tess_batch_images *second, uint32_t index) {
    return memcmp(image_of(first, TESS_OUTPUT_COLOUR, index), image_of(second, TESS_OUTPUT_COLOUR, index),
                  WIDTH * HEIGHT * 4) != 0;
}

static void each_array_changes_its_own_world_alone(void **state) {
    workshop shop = open_workshop(*state, false);
    tess_batch *batch = open_batch(&shop, quick);
    const uint32_t world = 1;
    shop.views[world].camera = (tess_camera){.eye = {0.0f, 6.0f, 0.5f}};
    const world_state other = state_of(&shop, 3, 2);
    const tess_worlds_state changes[] = {{.transforms = other.transforms},
                                         {.hidden = (bool[PARTS]){0}},
                                         {.poses = other.poses},
                                         {.colours = &other.colour},
                                         {.textures = &other.texture},
                                         {.lights = other.lamps},
                                         {.suns = &other.sun}};
    for (size_t index = 0; index < TESS_COUNT(changes); index++) {
        const tess_batch_images *before = draw_step(batch, &shop, step_of(&shop));
        tess_worlds_state change = changes[index];
        change.worlds = &world;
        change.world_count = 1;
        assert_ok(tess_worlds_set(shop.worlds, &change, &test_error));
        const tess_batch_images *after = draw_step(batch, &shop, step_of(&shop));
        assert_true(differ(before, after, world));
        for (uint32_t view = 0; view < VIEWS; view++) {
            assert_true(view % WORLDS == world || !differ(before, after, view));
        }
        tess_batch_release(batch, before);
        tess_batch_release(batch, after);
    }
    tess_batch_destroy(batch);
    close_workshop(&shop);
}

// So many that the scene's table is replaced, and the worlds' copies move.
static void add_pebbles(workshop *shop) {
    for (uint32_t index = 0; index < 200; index++) {
        add_instance(&shop->set, shop->descs[CRATE].mesh,
                     placed(TESS_VEC3(0.02f * (float)index - 2.0f, 0.1f, 0.3f), TESS_VEC3(0.1f, 0.1f, 0.1f)));
    }
}

static void edit_scene(workshop *shop) {
    add_pebbles(shop);
    shop->descs[BLOB].mesh = shop->descs[CRATE].mesh;
    shop->paint.metalness = 1.0f;
    const uint32_t red = 0xff0000ff;
    const tess_texture_desc plain = {.image = {1, 1, (const uint8_t *)&red}};
    assert_ok(tess_scene_set_texture(shop->set.scene, shop->textures[0], &plain, &test_error));
    become_world(shop, 4, 1);
}

static void worlds_follow_the_scene_but_keep_their_own(void **state) {
    workshop shop = open_workshop(*state, false);
    tess_batch *batch = open_batch(&shop, quick);
    tess_batch_release(batch, draw_step(batch, &shop, step_of(&shop)));
    edit_scene(&shop);
    const tess_batch_images *images = draw_step(batch, &shop, step_of(&shop));

    tess_worlds *untold = NULL;
    const tess_worlds_desc desc = {2, shop.parts, PARTS, &shop.descs[CRATE].material, 1, shop.lamps, 2, NULL};
    assert_ok(tess_worlds_create(shop.set.scene, &desc, &untold, &test_error));
    for (uint32_t world = 0; world < WORLDS; world++) {
        become_world(&shop, world, 0);
        tess_batch_view view = shop.views[world];
        view.world = 1;
        const tess_batch_images *alone =
            draw_step(batch, &shop, (tess_batch_step){.views = &view, .view_count = 1, .worlds = untold});
        assert_same_view(images, world, alone, 0, COMPARED);
        tess_batch_release(batch, alone);
    }
    tess_worlds_destroy(untold);
    tess_batch_destroy(batch);
    close_workshop(&shop);
}

static void a_world_shows_what_the_scene_hides(void **state) {
    workshop shop = open_workshop(*state, false);
    tess_batch *batch = open_batch(&shop, quick);
    const tess_batch_images *before = draw_step(batch, &shop, step_of(&shop));
    for (size_t part = 0; part < PARTS; part++) {
        assert_ok(tess_scene_set_instance_hidden(shop.set.scene, shop.parts[part], true, &test_error));
    }
    const tess_batch_images *after = draw_step(batch, &shop, step_of(&shop));
    for (uint32_t view = 0; view < VIEWS; view++) {
        assert_same_view(before, view, after, view, COMPARED);
    }
    tess_batch_destroy(batch);
    close_workshop(&shop);
}

static void a_camera_rides_on_its_worlds_instance(void **state) {
    workshop shop = open_workshop(*state, false);
    tess_batch *batch = open_batch(&shop, quick);
    for (uint32_t view = 0; view < VIEWS; view++) {
        shop.views[view].mount = shop.parts[SIGN];
        shop.views[view].camera = (tess_camera){.eye = {0.0f, 0.0f, 0.05f}};
    }
    const tess_batch_images *images = draw_step(batch, &shop, step_of(&shop));
    for (uint32_t world = 0; world < WORLDS; world++) {
        tess_mat4 transform;
        assert_ok(tess_worlds_transform(shop.worlds, world, shop.parts[SIGN], &transform, &test_error));
        assert_memory_equal(&transform, &state_of(&shop, world, 0).transforms[SIGN], sizeof transform);
        // The sign is scaled by 0.6, and the camera's distance is not.
        const tess_vec3 expected = tess_mat4_transform_point(transform, TESS_VEC3(0.0f, 0.0f, 0.05f / 0.6f));
        assert_float_equal(tess_vec3_distance(tess_batch_camera(images, world).eye, expected), 0.0f, 1e-5f);
        const size_t centre = HEIGHT / 2 * WIDTH + WIDTH / 2;
        assert_int_equal(((const uint32_t *)image_of(images, TESS_OUTPUT_IDS, world))[centre],
                         tess_instance_id(shop.parts[SIGN]));
        assert_float_equal(((const float *)image_of(images, TESS_OUTPUT_DEPTH, world))[centre], 0.05f, 1e-5f);
    }
    tess_batch_destroy(batch);
    close_workshop(&shop);
}

static void assert_near_transform(tess_mat4 found, tess_mat4 expected) {
    for (size_t index = 0; index < TESS_COUNT(found.m); index++) {
        assert_float_equal(found.m[index], expected.m[index], 1e-5f);
    }
}

static void bodies_carry_instances_from_the_hosts_arrays(void **state) {
    workshop shop = open_workshop(*state, false);
    tess_worlds *worlds = NULL;
    const tess_worlds_desc desc = {
        .count = 2, .instances = shop.parts, .instance_count = 2, .carriers = (uint32_t[]){1, 1}};
    assert_ok(tess_worlds_create(shop.set.scene, &desc, &worlds, &test_error));
    const tess_mat4 offsets[2][2] = {[1][1] = tess_mat4_translation(TESS_VEC3(1.0f, 0.0f, 0.0f))};
    assert_ok(tess_worlds_set(worlds, &(tess_worlds_state){.offsets = offsets[0]}, &test_error));
    double positions[2][2][3] = {[1][1] = {1, 2, 3}};
    const float quarter_turn[3][3] = {{0, -1, 0}, {1, 0, 0}, {0, 0, 1}}, as_quaternion[] = {2, 0, 0, 2};
    const tess_numbers places = {positions, true, {sizeof positions[0], sizeof positions[0][0], sizeof(double)}};
    const tess_pose_arrays forms[] = {{places, .rotations = {quarter_turn, false, {0, 0, 12, 4}}},
                                      {places, .quaternions = {as_quaternion, false, {0, 0, 4}}}};
    const tess_mat4 body = tess_mat4_multiply(tess_mat4_translation(TESS_VEC3(1.0f, 2.0f, 3.0f)),
                                              tess_mat4_rotation(TESS_VEC3(0.0f, 0.0f, 1.0f), TESS_PI / 2));
    for (size_t form = 0; form < TESS_COUNT(forms); form++) {
        assert_ok(tess_worlds_set(worlds, &(tess_worlds_state){.bodies = forms[form]}, &test_error));
        for (uint32_t item = 0; item < 2; item++) {
            tess_mat4 transform;
            assert_ok(tess_worlds_transform(worlds, 1, shop.parts[item], &transform, &test_error));
            assert_near_transform(transform, item == 1 ? tess_mat4_multiply(body, offsets[1][1]) : body);
        }
    }
    positions[1][1][2] = 1e300;
    assert_fails(tess_worlds_set(worlds, &(tess_worlds_state){.bodies = forms[0]}, &test_error),
                 TESS_ERROR_INVALID_ARGUMENT, "world 1: body 1");
    tess_worlds_destroy(worlds);
    close_workshop(&shop);
}

static void arrays_place_the_cameras(void **state) {
    workshop shop = open_workshop(*state, false);
    tess_batch *batch = open_batch(&shop, quick);
    float eyes[VIEWS][3];
    for (uint32_t view = 0; view < VIEWS; view++) {
        memcpy(eyes[view], &TESS_VEC3(0.1f * (float)view, 1.0f, -4.0f), sizeof eyes[view]);
    }
    tess_batch_step step = step_of(&shop);
    step.camera_poses.positions = (tess_numbers){eyes, false, {sizeof eyes[0], 0, sizeof(float)}};
    step.camera_axes = TESS_AXES_OPENCV;
    const tess_batch_images *images = draw_step(batch, &shop, step);
    for (uint32_t view = 0; view < VIEWS; view++) {
        const tess_view_camera camera = tess_batch_camera(images, view);
        assert_memory_equal(&camera.eye, eyes[view], sizeof eyes[view]);
        assert_float_equal(camera.forward.z, 1.0f, 1e-6f);
    }
    eyes[7][0] = NAN;
    assert_fails(tess_batch_render(batch, shop.set.scene, &step, &images, &test_error), TESS_ERROR_INVALID_ARGUMENT,
                 "view 7");
    tess_batch_destroy(batch);
    close_workshop(&shop);
}

static void bad_descriptions_are_refused(void **state) {
    workshop shop = open_workshop(*state, false);
    tess_scene *scene = shop.set.scene;
    tess_worlds *worlds = NULL;
    const tess_instance twice[] = {shop.parts[0], shop.parts[2], shop.parts[0]};
    const tess_light stale = {7, 1};
    assert_fails(tess_worlds_create(scene, &(tess_worlds_desc){0}, &worlds, &test_error), TESS_ERROR_INVALID_ARGUMENT,
                 "0 worlds");
    assert_fails(tess_worlds_create(scene, &(tess_worlds_desc){.count = 1, .instance_count = 1}, &worlds, &test_error),
                 TESS_ERROR_INVALID_ARGUMENT, "without its array");
    assert_fails(tess_worlds_create(scene, &(tess_worlds_desc){.count = 1, .instances = twice, .instance_count = 3},
                                    &worlds, &test_error),
                 TESS_ERROR_INVALID_ARGUMENT, "instance 2 is listed twice");
    assert_fails(tess_worlds_create(scene, &(tess_worlds_desc){.count = 1, .lights = &stale, .light_count = 1}, &worlds,
                                    &test_error),
                 TESS_ERROR_STALE_HANDLE, "light 0");
    assert_fails(tess_worlds_create(
                     scene,
                     &(tess_worlds_desc){.count = TESS_MAX_WORLDS, .instances = shop.parts, .instance_count = PARTS},
                     &worlds, &test_error),
                 TESS_ERROR_UNSUPPORTED, "MiB");
    assert_null(worlds);
    close_workshop(&shop);
}

static void a_bad_state_changes_nothing(void **state) {
    workshop shop = open_workshop(*state, false);
    tess_batch *batch = open_batch(&shop, quick);
    const tess_batch_images *before = draw_step(batch, &shop, step_of(&shop));
    static tess_mat4 transforms[2][PARTS];
    transforms[1][3].m[12] = NAN;
    const uint32_t rows[] = {0, 4, WORLDS};
    static const tess_light_desc lamps[2] = {[1].range = -1};
    static const tess_sun dark;
    const tess_pose poses[PARTS] = {[CRATE] = shop.poses[0]};
    const struct {
        tess_worlds_state state;
        tess_status status;
        const char *words;
    } cases[] = {
        {{.worlds = rows, .world_count = 2, .transforms = transforms[0]},
         TESS_ERROR_INVALID_ARGUMENT,
         "world 4: instance 3"},
        {{.worlds = rows + 2, .world_count = 1}, TESS_ERROR_INVALID_ARGUMENT, "no world 5"},
        {{.world_count = 2}, TESS_ERROR_INVALID_ARGUMENT, "2 rows for 5 worlds"},
        {{.worlds = rows, .world_count = 1, .poses = poses}, TESS_ERROR_INVALID_ARGUMENT, "another mesh"},
        {{.worlds = rows, .world_count = 1, .colours = &(tess_vec4){-1, 0, 0, 1}},
         TESS_ERROR_INVALID_ARGUMENT,
         "base_colour"},
        {{.worlds = rows, .world_count = 1, .textures = &(tess_texture){9, 1}}, TESS_ERROR_STALE_HANDLE, "material 0"},
        {{.worlds = rows, .world_count = 1, .lights = lamps}, TESS_ERROR_INVALID_ARGUMENT, "light 1"},
        {{.worlds = rows, .world_count = 1, .suns = &dark}, TESS_ERROR_INVALID_ARGUMENT, "no direction"},
    };
    for (size_t index = 0; index < TESS_COUNT(cases); index++) {
        assert_fails(tess_worlds_set(shop.worlds, &cases[index].state, &test_error), cases[index].status,
                     cases[index].words);
    }
    const tess_batch_images *after = draw_step(batch, &shop, step_of(&shop));
    for (uint32_t view = 0; view < VIEWS; view++) {
        assert_same_view(before, view, after, view, COMPARED);
    }
    tess_batch_destroy(batch);
    close_workshop(&shop);
}

static void what_the_scene_removes_is_never_drawn(void **state) {
    workshop shop = open_workshop(*state, false);
    tess_scene *scene = shop.set.scene;
    tess_batch *batch = open_batch(&shop, quick);
    const tess_batch_step step = step_of(&shop);
    const tess_batch_images *images = NULL;
    assert_ok(tess_scene_remove_pose(scene, shop.poses[3], &test_error));
    assert_fails(tess_batch_render(batch, scene, &step, &images, &test_error), TESS_ERROR_STALE_HANDLE,
                 "world 3: instance 2");
    shop.poses[3] = shop.poses[0];
    set_world(&shop, 3, 0);
    draw_step(batch, &shop, step);
    assert_ok(tess_scene_remove_instance(scene, shop.parts[SIGN], &test_error));
    assert_fails(tess_batch_render(batch, scene, &step, &images, &test_error), TESS_ERROR_STALE_HANDLE, "instance 6");
    tess_batch_destroy(batch);
    close_workshop(&shop);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_array_changes_its_own_world_alone),
        cmocka_unit_test(worlds_follow_the_scene_but_keep_their_own),
        cmocka_unit_test(a_world_shows_what_the_scene_hides),
        cmocka_unit_test(a_camera_rides_on_its_worlds_instance),
        cmocka_unit_test(bodies_carry_instances_from_the_hosts_arrays),
        cmocka_unit_test(arrays_place_the_cameras),
        cmocka_unit_test(bad_descriptions_are_refused),
        cmocka_unit_test(a_bad_state_changes_nothing),
        cmocka_unit_test(what_the_scene_removes_is_never_drawn),
    };
    return cmocka_run_group_tests(tests, open_baseline_renderer, close_renderer);
}
