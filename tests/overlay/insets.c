// One view's picture inside another's.
#include "overlay/probes.h"

#define WIDTH 75
#define HEIGHT 53
#define SIDE 20

// A second view of the same scene, with a green background.
static stage open_map(const stage *main_stage) {
    stage map = *main_stage;
    map.width = SIDE;
    map.height = SIDE;
    map.view = NULL;
    renew_view(&map, 0);
    map.frame.background = TESS_BACKGROUND_COLOUR;
    map.frame.background_colour = (tess_vec3){0, 1, 0};
    assert_ok(tess_view_render(map.view, map.scene, &map.frame, &test_error));
    return map;
}

static picture draw_insets(stage *set, const tess_inset *insets, uint32_t count) {
    assert_ok(tess_view_set_insets(set->view, set->scene, insets, count, &test_error));
    return draw_once(set);
}

static void an_inset_has_its_shape_border_and_order(void **state) {
    stage set = open_stage(*state, WIDTH, HEIGHT, NULL);
    const stage map = open_map(&set);
    picture image = draw_insets(&set, &(tess_inset){.view = map.view, .x = -5, .y = 40, .width = 33}, 1);
    assert_patch(&image, GREEN, 0, 40, 28, HEIGHT - 40);
    release_picture(&image);

    const tess_inset disc = {
        .view = map.view, .x = 9, .y = 7, .corner_radius = SIDE, .border = 3, .border_colour = RED};
    image = draw_insets(&set, &disc, 1);
    assert_int_equal(packed_at(&image, 9, 7), 0);
    assert_int_equal(packed_at(&image, 10, 17), RED);
    assert_int_equal(packed_at(&image, 19, 17), GREEN);
    assert_float_equal((float)find_patch(&image, GREEN).count, 3.14f * 6.5f * 6.5f, 12.0f);
    release_picture(&image);

    const tess_inset pair[] = {{.view = map.view, .border = SIDE, .border_colour = RED},
                               {.view = map.view, .x = SIDE / 2, .fade = 0.5f}};
    image = draw_insets(&set, pair, 2);
    assert_patch(&image, RED, 0, 0, SIDE / 2, SIDE);
    assert_float_equal(image.colour[SIDE - 1][0], 255 * tess_linear_to_srgb(0.5f), 1.0f);
    assert_int_equal(packed_at(&image, SIDE, 0) & ~BLACK, GREEN & ~BLACK);
    release_picture(&image);

    image = draw_insets(&set, NULL, 0);
    assert_false(has_pass(&image, "insets"));
    release_picture(&image);
    tess_view_destroy(map.view);
    close_stage(&set);
}

static void the_view_settles_on_the_insets_last_picture(void **state) {
    stage set = open_stage(*state, WIDTH, HEIGHT, NULL);
    const tess_material_desc red = unlit(1, 0, 0);
    add_instance_of(&set, add_square(&set), tess_mat4_rotation((tess_vec3){0, 0, 1}, 0.3f), &red);
    stage map = open_map(&set);
    map.frame.antialiasing = TESS_ANTIALIASING_TEMPORAL;
    const tess_inset inset = {.view = map.view, .x = 3, .y = 2};
    uint32_t frames = 0;
    do {
        assert_true(frames++ < 50);
        assert_ok(tess_view_render(map.view, map.scene, &map.frame, &test_error));
        assert_ok(tess_view_set_insets(set.view, set.scene, &inset, 1, &test_error));
        assert_ok(tess_view_render(set.view, set.scene, &set.frame, &test_error));
    } while (!tess_view_settled(set.view));
    assert_true(tess_view_settled(map.view));
    picture whole = draw_once(&set);
    picture part = draw_once(&map);
    assert_false(has_pass(&part, "insets"));
    assert_true(find_patch(&part, RED).count > 0);
    for (uint32_t y = 0; y < SIDE; y++) {
        assert_memory_equal(whole.colour[(y + 2) * WIDTH + 3], part.colour[(size_t)y * SIDE], sizeof(uint32_t) * SIDE);
    }
    release_picture(&whole);
    release_picture(&part);
    tess_view_destroy(map.view);
    close_stage(&set);
}

static void either_view_may_go_first_and_none_shows_itself(void **state) {
    stage set = open_stage(*state, WIDTH, HEIGHT, NULL);
    stage map = open_map(&set);
    stage twin = open_map(&set);
    const tess_inset of_map = {.view = map.view};
    const tess_inset of_main = {.view = set.view};
    assert_ok(tess_view_set_insets(set.view, set.scene, &of_map, 1, &test_error));
    assert_fails(tess_view_set_insets(set.view, set.scene, &of_main, 1, &test_error), TESS_ERROR_INVALID_ARGUMENT,
                 "itself");
    assert_fails(tess_view_set_insets(map.view, set.scene, &of_main, 1, &test_error), TESS_ERROR_INVALID_ARGUMENT,
                 "itself");
    assert_fails(tess_view_set_insets(map.view, set.scene, &(tess_inset){0}, 1, &test_error),
                 TESS_ERROR_INVALID_ARGUMENT, "needs a view");

    // A view of the same size and age does not get the other's inset.
    assert_ok(tess_view_set_insets(twin.view, set.scene, &(tess_inset){.view = map.view, .border = 2}, 1, &test_error));
    picture image = draw_once(&map);
    assert_patch(&image, GREEN, 0, 0, SIDE, SIDE);
    release_picture(&image);
    tess_view_destroy(twin.view);

    image = draw_once(&set);
    assert_patch(&image, GREEN, 0, 0, SIDE, SIDE);
    release_picture(&image);
    tess_view_destroy(map.view);
    image = draw_once(&set);
    assert_patch(&image, 0, 0, 0, WIDTH, HEIGHT);
    release_picture(&image);
    close_stage(&set);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_inset_has_its_shape_border_and_order),
        cmocka_unit_test(the_view_settles_on_the_insets_last_picture),
        cmocka_unit_test(either_view_may_go_first_and_none_shows_itself),
    };
    return cmocka_run_group_tests(tests, open_baseline_renderer, close_renderer);
}
