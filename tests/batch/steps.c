// Steps under way, images that are held, and batches beyond the device's limits.
#include "batch/batch.h"
#include "batch/workshop.h"

#define COMPARED (TESS_OUTPUT_BIT(TESS_OUTPUT_COLOUR) | TESS_OUTPUT_BIT(TESS_OUTPUT_IDS))

static const tess_batch_desc quick = {.outputs = COMPARED, .samples = 1};

static void steps_are_collected_in_order_and_stay_as_they_are(void **state) {
    workshop shop = open_workshop(*state, false);
    tess_batch *batch = open_batch(&shop, quick);
    tess_batch *plain = open_batch(&shop, quick);
    const tess_batch_step step = step_of(&shop);
    const tess_batch_images *expected[3];
    for (uint32_t number = 0; number < 3; number++) {
        set_world(&shop, 0, number);
        assert_ok(tess_batch_submit(batch, shop.set.scene, &step, &test_error));
        expected[number] = draw_step(plain, &shop, step);
    }
    const tess_batch_images *images[4];
    assert_fails(tess_batch_render(batch, shop.set.scene, &step, images, &test_error), TESS_ERROR_INVALID_ARGUMENT,
                 "collect it first");
    for (uint32_t number = 0; number < 3; number++) {
        assert_ok(tess_batch_collect(batch, &images[number], &test_error));
    }
    assert_fails(tess_batch_collect(batch, &images[3], &test_error), TESS_ERROR_INVALID_ARGUMENT, "no step");
    tess_batch_release(batch, images[1]);
    const uint64_t bytes = tess_renderer_device_bytes(*state);
    set_world(&shop, 0, 7);
    draw_step(batch, &shop, step);
    assert_int_equal(tess_renderer_device_bytes(*state), bytes);
    assert_same_view(images[0], 0, expected[0], 0, COMPARED);
    assert_same_view(images[2], 0, expected[2], 0, COMPARED);
    assert_memory_not_equal(images[0]->pixels[TESS_OUTPUT_IDS], images[2]->pixels[TESS_OUTPUT_IDS], WIDTH * HEIGHT * 4);
    assert_ok(tess_batch_submit(batch, shop.set.scene, &step, &test_error));
    tess_batch_destroy(batch);
    tess_batch_destroy(plain);
    close_workshop(&shop);
}

static void some_worlds_are_drawn_alone(void **state) {
    workshop shop = open_workshop(*state, false);
    tess_batch *batch = open_batch(&shop, quick);
    const tess_batch_images *all = draw_step(batch, &shop, step_of(&shop));
    tess_batch_step step = step_of(&shop);
    step.only_worlds = (uint32_t[]){4, 1};
    step.only_world_count = 2;
    const tess_batch_images *some = draw_step(batch, &shop, step);
    assert_int_equal(some->count, 4);
    assert_memory_equal(some->views, ((uint32_t[]){1, 4, 6, 9}), 4 * sizeof(uint32_t));
    assert_true(some->drawn_triangles < all->drawn_triangles * 2 / 3);
    for (uint32_t index = 0; index < some->count; index++) {
        assert_same_view(some, index, all, some->views[index], COMPARED);
    }
    step.only_world_count = 0;
    assert_int_equal(draw_step(batch, &shop, step)->count, 0);
    assert_int_equal(draw_step(batch, &shop, (tess_batch_step){0})->count, 0);
    tess_batch_destroy(batch);
    close_workshop(&shop);
}

static void more_than_the_device_holds_is_split(void **state) {
    enum {
        COUNT = 9000
    };
    workshop shop = {.set = open_stage(*state, 8, 8, NULL)};
    add_instance(&shop.set, add_square(&shop.set), placed(TESS_VEC3(0, 0, 0), TESS_VEC3(100, 100, 1)));
    tess_batch_view *views = calloc(COUNT, sizeof *views);
    for (uint32_t index = 0; index < COUNT; index++) {
        views[index].camera.eye.z = 1.0f + 0.01f * (float)index;
    }
    // With the second size, the images do not fit one buffer either.
    for (uint32_t side = 3; side <= 62; side += 59) {
        tess_batch *batch =
            open_batch(&shop, (tess_batch_desc){side, side, TESS_OUTPUT_BIT(TESS_OUTPUT_DEPTH), .samples = 1});
        const tess_batch_images *images =
            draw_step(batch, &shop, (tess_batch_step){.views = views, .view_count = COUNT});
        assert_int_equal(images->parts, 2);
        for (uint32_t index = 0; index < COUNT; index++) {
            const float *depth = image_of(images, TESS_OUTPUT_DEPTH, index);
            assert_float_equal(depth[0], views[index].camera.eye.z, 1e-3f);
            assert_float_equal(depth[side * side - 1], views[index].camera.eye.z, 1e-3f);
        }
        tess_batch_destroy(batch);
    }
    free(views);
    close_stage(&shop.set);
}

static void shorten_lists(tess_batch *batch) {
    batch->colour_view->lists.first_capacity = 0;
    batch->colour_view->statistics.most_needed_clusters = 0;
}

static void an_overflow_is_drawn_again_or_told(void **state) {
    workshop shop = open_workshop(*state, false);
    tess_batch *batch = open_batch(&shop, quick);
    tess_frame_desc frame = tess_batch_frame(batch);
    frame.lod_error = 0.0f;
    tess_batch_step step = step_of(&shop);
    step.frame = &frame;
    const tess_batch_images *expected = draw_step(batch, &shop, step);
    const tess_batch_images *images = NULL;

    shorten_lists(batch);
    assert_ok(tess_batch_submit(batch, shop.set.scene, &step, &test_error));
    set_world(&shop, 0, 0);
    assert_fails(tess_batch_collect(batch, &images, &test_error), TESS_ERROR_NOT_READY, "submit it again");

    draw_step(batch, &shop, step);
    shorten_lists(batch);
    images = draw_step(batch, &shop, step);
    assert_false(images->overflow);
    for (uint32_t index = 0; index < VIEWS; index++) {
        assert_same_view(images, index, expected, index, COMPARED);
    }
    tess_batch_destroy(batch);
    close_workshop(&shop);
}

static void bad_batches_and_steps_are_refused(void **state) {
    workshop shop = open_workshop(*state, false);
    tess_batch *batch = NULL;
    const struct {
        tess_batch_desc desc;
        const char *words;
    } descs[] = {{{0}, "a width and a height"},
                 {{.width = 9000, .height = 1}, "9000x1"},
                 {{.width = 1, .height = 1, .samples = 3}, "not 3"},
                 {{.width = 1, .height = 1, .outputs = 1u << 20}, "outputs"}};
    for (size_t index = 0; index < TESS_COUNT(descs); index++) {
        assert_fails(tess_batch_create(*state, &descs[index].desc, &batch, &test_error), TESS_ERROR_INVALID_ARGUMENT,
                     descs[index].words);
    }
    batch = open_batch(&shop, quick);
    const tess_camera camera = shop.views[0].camera;
    const struct {
        tess_batch_view view;
        tess_status status;
        const char *words;
    } views[] = {{{.camera = camera, .world = WORLDS}, TESS_ERROR_INVALID_ARGUMENT, "view 7: there is no world 5"},
                 {{.camera.eye.x = NAN}, TESS_ERROR_INVALID_ARGUMENT, "view 7: the camera's eye"},
                 {{.camera = camera, .time = NAN}, TESS_ERROR_INVALID_ARGUMENT, "view 7: its time"},
                 {{.camera = camera, .mount = {99, 1}}, TESS_ERROR_STALE_HANDLE, "view 7"}};
    tess_batch_step step = step_of(&shop);
    for (size_t index = 0; index < TESS_COUNT(views); index++) {
        shop.views[7] = views[index].view;
        assert_fails(tess_batch_submit(batch, shop.set.scene, &step, &test_error), views[index].status,
                     views[index].words);
    }
    step.view_count = 7;
    step.only_worlds = (uint32_t[]){9};
    step.only_world_count = 1;
    assert_fails(tess_batch_submit(batch, shop.set.scene, &step, &test_error), TESS_ERROR_INVALID_ARGUMENT, "world 9");
    step = (tess_batch_step){.views = shop.views, .view_count = 2};
    assert_fails(tess_batch_submit(batch, shop.set.scene, &step, &test_error), TESS_ERROR_INVALID_ARGUMENT,
                 "no worlds");
    step.view_count = 1;
    assert_int_equal(draw_step(batch, &shop, step)->count, 1);
    tess_batch_destroy(batch);
    close_workshop(&shop);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(steps_are_collected_in_order_and_stay_as_they_are),
        cmocka_unit_test(some_worlds_are_drawn_alone),
        cmocka_unit_test(more_than_the_device_holds_is_split),
        cmocka_unit_test(an_overflow_is_drawn_again_or_told),
        cmocka_unit_test(bad_batches_and_steps_are_refused),
    };
    return cmocka_run_group_tests(tests, open_baseline_renderer, close_renderer);
}
