// A view of a batch is the same view drawn alone, however the batch is split and whatever it drew before.
#include "batch/workshop.h"
#include "gpu/device.h"
#include "render/baking.h"

#define STILL_OUTPUTS (ALL_OUTPUTS & ~TESS_OUTPUT_BIT(TESS_OUTPUT_FLOW))

// With every effect.
static tess_frame_desc full_frame(const tess_batch *batch) {
    tess_frame_desc frame = tess_batch_frame(batch);
    frame.ambient_occlusion = true;
    return frame;
}

static void expect_each_alone(workshop *shop, tess_batch_desc desc, tess_raster raster, const char *name) {
    tess_batch *batch = open_batch(shop, desc);
    tess_frame_desc frame = full_frame(batch);
    frame.raster = raster;
    tess_batch_step step = step_of(shop);
    step.frame = &frame;
    const tess_batch_images *all = draw_step(batch, shop, step);
    keep_images(all, name);
    assert_int_equal(all->parts, 1);
    for (uint32_t index = 0; index < VIEWS; index++) {
        tess_batch_view view = shop->views[index];
        become_world(shop, view.world, 0);
        view.world = 0;
        tess_batch *lone = open_batch(shop, desc);
        const tess_batch_step one = {.views = &view, .view_count = 1, .frame = &frame};
        assert_same_view(all, index, draw_step(lone, shop, one), 0, desc.outputs);
        tess_batch_destroy(lone);
    }
    tess_batch_destroy(batch);
}

static void each_view_is_its_world_drawn_alone(void **state) {
    workshop shop = open_workshop(*state, true);
    expect_each_alone(&shop, (tess_batch_desc){.outputs = ALL_OUTPUTS}, TESS_RASTER_COMPUTE, "batch");
    close_workshop(&shop);
}

static void so_it_is_with_the_hardware_rasteriser_and_one_sample(void **state) {
    workshop shop = open_workshop(*state, false);
    const uint32_t outputs =
        TESS_OUTPUT_BIT(TESS_OUTPUT_COLOUR) | TESS_OUTPUT_BIT(TESS_OUTPUT_DEPTH) | TESS_OUTPUT_BIT(TESS_OUTPUT_IDS);
    expect_each_alone(&shop, (tess_batch_desc){.outputs = outputs, .samples = 1}, TESS_RASTER_HARDWARE,
                      "batch_hardware");
    close_workshop(&shop);
}

// A lone view's kernels are compiled apart, and its glass is filtered by a sampler, so they may round differently.
static void expect_still(workshop *shop, const tess_batch_images *images, uint32_t index, tess_frame_desc frame) {
    static uint8_t colour[WIDTH * HEIGHT * 4];
    static float depth[WIDTH * HEIGHT];
    static uint32_t ids[WIDTH * HEIGHT];
    const stage *set = &shop->set;
    become_world(shop, shop->views[index].world, 0);
    frame.camera = shop->views[index].camera;
    frame.time = shop->views[index].time;
    assert_ok(tess_view_render_still(set->view, set->scene, &frame, &test_error));
    assert_ok(tess_view_read_output(set->view, TESS_OUTPUT_COLOUR, colour, &test_error));
    assert_ok(tess_view_read_exact(set->view, set->scene, depth, ids, &test_error));
    assert_memory_equal(ids, image_of(images, TESS_OUTPUT_IDS, index), sizeof ids);
    const uint8_t *batch_colour = image_of(images, TESS_OUTPUT_COLOUR, index);
    const float *batch_depth = image_of(images, TESS_OUTPUT_DEPTH, index);
    for (size_t byte = 0; byte < sizeof colour; byte++) {
        assert_int_in_range(batch_colour[byte] + 1, colour[byte], colour[byte] + 2);
        assert_float_equal(batch_depth[byte / 4], depth[byte / 4], 1e-5f * depth[byte / 4]);
    }
}

static const tess_batch_desc as_a_still = {.outputs = TESS_OUTPUT_BIT(TESS_OUTPUT_COLOUR) |
                                                      TESS_OUTPUT_BIT(TESS_OUTPUT_DEPTH) |
                                                      TESS_OUTPUT_BIT(TESS_OUTPUT_IDS),
                                           .samples = 16};

static void sixteen_samples_make_a_still(void **state) {
    workshop shop = open_workshop(*state, true);
    tess_batch *batch = open_batch(&shop, as_a_still);
    const tess_frame_desc frame = tess_frame_defaults();
    tess_batch_step step = step_of(&shop);
    step.frame = &frame;
    step.view_count = 4;
    const tess_batch_images *images = draw_step(batch, &shop, step);
    for (uint32_t index = 1; index < step.view_count; index++) {
        expect_still(&shop, images, index, frame);
    }
    tess_batch_destroy(batch);
    close_workshop(&shop);
}

static void draws_and_passes_are_drawn_a_view_at_a_time(void **state) {
    workshop shop = open_workshop(*state, false);
    add_square_of(&shop.set, true, placed(TESS_VEC3(-1.0f, 1.0f, 0.0f), TESS_VEC3(1, 1, 1)), tess_material_defaults());
    add_pass(&shop.set,
             square_pass(SQUARE("0.3", "vec4f(1.0, 0.0, 1.0, 1.0)"), TESS_PHASE_OPAQUE, TESS_DEPTH_READ_WRITE));
    tess_batch *batch = open_batch(&shop, as_a_still);
    const tess_frame_desc frame = tess_frame_defaults();
    tess_batch_step step = step_of(&shop);
    step.frame = &frame;
    step.view_count = 2;
    const tess_batch_images *images = draw_step(batch, &shop, step);
    keep_images(images, "batch_passes");
    assert_int_equal(images->parts, 2);
    for (uint32_t index = 0; index < step.view_count; index++) {
        expect_still(&shop, images, index, frame);
    }
    tess_batch_destroy(batch);
    close_workshop(&shop);
}

static void splitting_and_earlier_steps_change_nothing(void **state) {
    workshop shop = open_workshop(*state, true);
    tess_batch *whole = open_batch(&shop, (tess_batch_desc){.outputs = STILL_OUTPUTS});
    tess_batch *split = open_batch(&shop, (tess_batch_desc){.outputs = STILL_OUTPUTS, .working_bytes = 2000000});
    tess_batch_release(split, draw_step(split, &shop, step_of(&shop)));
    for (uint32_t world = 0; world < WORLDS; world++) {
        set_world(&shop, world, 3);
        shop.views[world].camera.eye.y = 0.5f;
    }
    const tess_batch_images *expected = draw_step(whole, &shop, step_of(&shop));
    const tess_batch_images *images = draw_step(split, &shop, step_of(&shop));
    assert_int_in_range(images->parts, 2, VIEWS - 1);
    assert_int_equal(images->drawn_triangles > 0, true);
    for (uint32_t index = 0; index < VIEWS; index++) {
        assert_same_view(images, index, expected, index, STILL_OUTPUTS);
    }
    tess_batch_destroy(whole);
    tess_batch_destroy(split);
    close_workshop(&shop);
}

static void no_cull_changes_a_pixel_and_each_is_verified(void **state) {
    workshop shop = open_workshop(*state, true);
    tess_batch *batch = open_batch(&shop, (tess_batch_desc){.outputs = STILL_OUTPUTS, .working_bytes = 3000000});
    for (uint32_t index = 0; index < VIEWS; index++) {
        shop.views[index].camera.fov_degrees = 25.0f;
    }
    tess_batch_step step = step_of(&shop);
    tess_verify_report report;
    assert_ok(tess_verify_batch(batch, shop.set.scene, &step, &report, &test_error));
    assert_string_equal(report.first_fault, "");
    assert_true(report.passed && report.skipped_frustum > 0 && report.skipped_cone > 0 && report.skipped_occlusion > 0);

    const tess_batch_images *culled = draw_step(batch, &shop, step);
    tess_frame_desc frame = tess_batch_frame(batch);
    frame.culls = 0;
    step.frame = &frame;
    const tess_batch_images *all = draw_step(batch, &shop, step);
    assert_true(culled->drawn_triangles < all->drawn_triangles * 3 / 4);
    for (uint32_t index = 0; index < VIEWS; index++) {
        assert_same_view(culled, index, all, index, STILL_OUTPUTS);
    }
    tess_batch_destroy(batch);
    close_workshop(&shop);
}

static void many_lamps_are_sorted_for_each_view(void **state) {
    workshop shop = open_workshop(*state, false);
    for (uint32_t index = 0; index < 150; index++) {
        const tess_light_desc lamp = {
            .position = {0.5f * (float)(index % 12) - 3.0f, 0.2f, 0.04f * (float)index - 3.0f},
            .intensity = {0.1f * (float)(index % 2), 0.05f, 0.0f},
            .range = 0.8f};
        assert_ok(tess_scene_add_light(shop.set.scene, &lamp, NULL, &test_error));
    }
    expect_each_alone(&shop, (tess_batch_desc){.outputs = TESS_OUTPUT_BIT(TESS_OUTPUT_COLOUR), .samples = 1},
                      TESS_RASTER_COMPUTE, "batch_lamps");
    close_workshop(&shop);
}

static void pages_are_waited_for(void **state) {
    size_t size = 0;
    uint8_t *bytes = bake_rock(120, 5, &size);
    tess_archive *archive = open_baked(bytes, size);
    workshop shop = {.set = open_stage(*state, WIDTH, HEIGHT, NULL)};
    const tess_model_desc model = model_of(archive);
    assert_ok(tess_scene_add_model(shop.set.scene, &model, &test_error));
    const tess_batch_view views[] = {{.camera = {.eye = {0, 0, 2}, .fov_degrees = 10}},
                                     {.camera = {.eye = {0, 0, -2}, .fov_degrees = 10}}};
    const tess_batch_step step = {.views = views, .view_count = 2};
    tess_batch *batch = open_batch(&shop, (tess_batch_desc){.outputs = STILL_OUTPUTS});
    const tess_batch_images *first = draw_step(batch, &shop, step);
    const uint64_t loads = tess_scene_describe_paging(shop.set.scene).loads;
    const tess_batch_images *second = draw_step(batch, &shop, step);
    assert_true(loads > 0 && tess_scene_describe_paging(shop.set.scene).loads == loads);
    assert_same_view(first, 0, second, 0, STILL_OUTPUTS);
    assert_same_view(first, 1, second, 1, STILL_OUTPUTS);
    tess_batch_destroy(batch);
    close_stage(&shop.set);
    tess_archive_close(archive);
    free(bytes);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_view_is_its_world_drawn_alone),
        cmocka_unit_test(so_it_is_with_the_hardware_rasteriser_and_one_sample),
        cmocka_unit_test(sixteen_samples_make_a_still),
        cmocka_unit_test(draws_and_passes_are_drawn_a_view_at_a_time),
        cmocka_unit_test(splitting_and_earlier_steps_change_nothing),
        cmocka_unit_test(no_cull_changes_a_pixel_and_each_is_verified),
        cmocka_unit_test(many_lamps_are_sorted_for_each_view),
        cmocka_unit_test(pages_are_waited_for),
    };
    return cmocka_run_group_tests(tests, open_baseline_renderer, close_renderer);
}
