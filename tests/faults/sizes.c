// Views of no size, and of the largest.
#include "render/pass_fixture.h"

#define WIDTH_OF_8K 7680u
#define HEIGHT_OF_8K 4320u

static void a_side_of_zero_or_too_many_is_named(void **state) {
    const tess_view_desc descs[] = {{.width = 0, .height = 9},
                                    {.width = 9, .height = 0},
                                    {.width = TESS_MAX_VIEW_SIZE + 1, .height = 1},
                                    {.width = UINT32_MAX, .height = UINT32_MAX}};
    for (size_t index = 0; index < TESS_COUNT(descs); index++) {
        tess_view *view = NULL;
        assert_fails(tess_view_create(*state, &descs[index], &view, &test_error), TESS_ERROR_INVALID_ARGUMENT,
                     "each side runs from 1");
        assert_null(view);
    }
}

// One unit is a pixel, and a square covers the four at the bottom right corner, or as many as there are.
static void assert_last_corner_is_drawn(tess_renderer *renderer, uint32_t width, uint32_t height, bool with_effects) {
    stage set = open_stage(renderer, width, height, NULL);
    const tess_camera camera = {.eye = {0, 0, 5}, .ortho_height = (float)height};
    if (with_effects) {
        set.frame = tess_frame_defaults();
        set.frame.shadows.map_size = 64;
        set.frame.background = TESS_BACKGROUND_TRANSPARENT;
    }
    set.frame.camera = camera;
    const tess_vec3 corner = {(float)width / 2 - 1, 1 - (float)height / 2, 0};
    add_square_of(&set, false, tess_mat4_translation(corner), unlit(1, 0, 0));
    assert_ok(tess_view_render(set.view, set.scene, &set.frame, &test_error));
    const size_t last = (size_t)width * height - 1;
    uint32_t *pixels = malloc((last + 1) * sizeof *pixels);
    assert_ok(tess_view_read_output(set.view, TESS_OUTPUT_COLOUR, pixels, &test_error));
    const tess_vec4 colour = tess_unpack_colour(pixels[last]);
    assert_true(colour.x > 0.9f && colour.y < 0.3f && colour.w > 0.9f);
    assert_true(last == 0 || tess_unpack_colour(pixels[0]).w == 0);
    free(pixels);
    tess_frame_stats stats;
    assert_ok(tess_view_stats(set.view, &stats, &test_error));
    assert_int_equal(stats.covered_pixels, tess_min_u32(width, 2) * tess_min_u32(height, 2));
    close_stage(&set);
}

static void the_shortest_and_longest_sides_are_drawn(void **state) {
    assert_last_corner_is_drawn(*state, 1, 1, true);
    assert_last_corner_is_drawn(*state, TESS_MAX_VIEW_SIZE, 1, true);
    assert_last_corner_is_drawn(*state, 1, TESS_MAX_VIEW_SIZE, true);
}

static void a_frame_of_8k_is_drawn_at_baseline_limits(void **state) {
    assert_last_corner_is_drawn(*state, WIDTH_OF_8K, HEIGHT_OF_8K, !tess_renderer_describe_adapter(*state).software);
}

static void what_the_device_cannot_bind_is_named(void **state) {
    const uint64_t before = tess_renderer_device_bytes(*state);
    const tess_view_desc desc = {.width = TESS_MAX_VIEW_SIZE, .height = TESS_MAX_VIEW_SIZE};
    tess_view *view = NULL;
    assert_fails(tess_view_create(*state, &desc, &view, &test_error), TESS_ERROR_UNSUPPORTED, "at most 128.0 MiB");
    assert_int_equal(tess_renderer_device_bytes(*state), before);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_side_of_zero_or_too_many_is_named),
        cmocka_unit_test(the_shortest_and_longest_sides_are_drawn),
        cmocka_unit_test(a_frame_of_8k_is_drawn_at_baseline_limits),
        cmocka_unit_test(what_the_device_cannot_bind_is_named),
    };
    return cmocka_run_group_tests(tests, open_baseline_renderer, close_renderer);
}
