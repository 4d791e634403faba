// The ink, and the outlines of chosen ids.
#include "render/effect_stage.h"

static const tess_ink black_ink = {.colour = {0, 0, 0, 1}};

// Of white surfaces.
static uint32_t count_inked(stage *set, tess_ink ink, uint32_t first_row) {
    assert_ok(try_outlines(set, (tess_outlines_desc){.ink = ink}));
    picture image = draw_once(set);
    uint32_t count = 0;
    for (size_t pixel = (size_t)first_row * image.width; pixel < (size_t)image.width * image.height; pixel++) {
        count += image.ids[pixel] != 0 && image.colour[pixel][0] < 128;
    }
    release_picture(&image);
    return count;
}

// In the orthographic view it is 21 pixels square.
static tess_instance add_card(stage *set, tess_vec3 position) {
    const tess_material_desc white = unlit(1, 1, 1);
    return add_instance_of(set, add_square(set), placed(position, (tess_vec3){1.05f, 1.05f, 1}), &white);
}

static void ink_follows_silhouettes_and_creases(void **state) {
    stage set = open_effect_stage(*state);
    set.frame.camera.ortho_height = EFFECT_ORTHO_HEIGHT;
    const tess_material_desc white = unlit(1, 1, 1);
    add_wall(&set, -4, white);
    const tess_instance card = add_card(&set, (tess_vec3){0, 0, 0});
    assert_int_equal(count_inked(&set, black_ink, 0), 21 * 21 - 19 * 19);
    assert_int_equal(count_inked(&set, (tess_ink){.colour = black_ink.colour, .width = 3}, 0), 21 * 21 - 15 * 15);
    assert_ok(tess_scene_remove_instance(set.scene, card, &test_error));

    // A box with one upright edge towards the eye.
    const tess_mat4 turn = tess_mat4_rotation((tess_vec3){0, 1, 0}, 0.6f);
    add_instance_of(&set, add_box(&set, 1), tess_mat4_multiply(turn, tess_mat4_scaling((tess_vec3){2, 20, 2})), &white);
    assert_int_equal(count_inked(&set, black_ink, 0), 3 * EFFECT_HEIGHT);
    assert_int_equal(count_inked(&set, (tess_ink){.colour = black_ink.colour, .crease_degrees = 100}, 0),
                     2 * EFFECT_HEIGHT);
    close_stage(&set);
}

static void tiles_of_flat_ground_have_no_ink_at_a_grazing_angle(void **state) {
    stage set = open_effect_stage(*state);
    const tess_material_desc white = unlit(1, 1, 1);
    const tess_mesh box = add_box(&set, 1);
    for (int tile = 0; tile < 2; tile++) {
        const tess_vec3 centre = {tile == 0 ? -500 : 500, -0.5f, 0};
        add_instance_of(&set, box, placed(centre, (tess_vec3){1000, 1, 1000}), &white);
    }
    set.frame.camera = (tess_camera){.eye = {0.02f, 0.1f, 8}, .target = {0.02f, 0.1f, 0}};
    const uint32_t below_horizon = EFFECT_HEIGHT / 2 + 2;
    assert_int_equal(count_inked(&set, black_ink, 0), EFFECT_WIDTH);
    assert_int_equal(count_inked(&set, black_ink, below_horizon), 0);
    assert_uint_in_range(count_inked(&set, (tess_ink){.colour = black_ink.colour, .between_ids = true}, below_horizon),
                         EFFECT_HEIGHT - below_horizon, EFFECT_HEIGHT);
    close_stage(&set);
}

static void an_outline_has_its_width_around_what_shows(void **state) {
    stage set = open_effect_stage(*state);
    set.frame.camera.ortho_height = EFFECT_ORTHO_HEIGHT;
    add_wall(&set, -4, unlit(0, 0, 0));
    const tess_instance card = add_card(&set, (tess_vec3){0, 0, 0});
    tess_outline outlines[] = {{.id = card.slot + 1, .colour = {1, 0, 0, 1}}, {.id = 9, .colour = {0, 1, 0, 1}}};
    for (uint32_t width = 1; width <= TESS_MAX_OUTLINE_WIDTH; width++) {
        outlines[0].width = (float)width;
        assert_ok(try_outlines(&set, (tess_outlines_desc){.outlines = outlines, .count = 2}));
        const float last = 1 + 0.1f * (float)width;
        assert_near(colour_at(&set, (tess_vec3){1, 0, 0}), 1, 1, 1, 0);
        assert_near(colour_at(&set, (tess_vec3){-last, 0, 0}), 1, 0, 0, 0);
        assert_near(colour_at(&set, (tess_vec3){0, -last, 0}), 1, 0, 0, 0);
        assert_near(colour_at(&set, (tess_vec3){last + 0.1f, 0, 0}), 0, 0, 0, 0);
    }

    // A pass's surface covers the picture's right third, in front of the card.
    const tess_pass_desc pass = {.name = "third",
                                 .source = "#include <tessera.wgsl>\n@compute @workgroup_size(8, 8)\n"
                                           "fn main(@builtin(global_invocation_id) id: vec3u) { if id.x >= 45u {\n"
                                           "_ = tess_store_depth(id.xy, tess_depth_of(vec3f(0.0, 0.0, 1.0))); } }",
                                 .phase = TESS_PHASE_OPAQUE,
                                 .depth = TESS_DEPTH_WRITE,
                                 .id = outlines[1].id,
                                 .work = {.per_pixel = true}};
    assert_ok(tess_scene_add_pass(set.scene, &pass, NULL, &test_error));
    assert_near(colour_at(&set, (tess_vec3){0.7f, 0, 0}), 0, 1, 0, 0);
    assert_near(colour_at(&set, (tess_vec3){0.8f, 0, 0}), 1, 1, 1, 0);
    outlines[1].colour = outlines[0].colour;
    assert_ok(try_outlines(&set, (tess_outlines_desc){.outlines = outlines, .count = 2}));
    assert_near(colour_at(&set, (tess_vec3){0.7f, 0, 0}), 1, 1, 1, 0);

    const tess_status invalid = TESS_ERROR_INVALID_ARGUMENT;
    const picture before = draw_once(&set);
    outlines[1].id = outlines[0].id;
    assert_fails(try_outlines(&set, (tess_outlines_desc){.outlines = outlines, .count = 2}), invalid, "two outlines");
    outlines[1].id = 0;
    assert_fails(try_outlines(&set, (tess_outlines_desc){.outlines = outlines, .count = 2}), invalid, "outlines[1]");
    assert_fails(try_outlines(&set, (tess_outlines_desc){.count = 1}), invalid, "NULL");
    assert_fails(try_outlines(&set, (tess_outlines_desc){.ink = {.width = TESS_MAX_OUTLINE_WIDTH + 1}}), invalid,
                 "width");
    assert_fails(try_outlines(&set, (tess_outlines_desc){.outlines = outlines, .count = TESS_MAX_OUTLINES + 1}),
                 TESS_ERROR_CAPACITY, "outlines");
    assert_same_picture(before, draw_once(&set));
    close_stage(&set);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(ink_follows_silhouettes_and_creases),
        cmocka_unit_test(tiles_of_flat_ground_have_no_ink_at_a_grazing_angle),
        cmocka_unit_test(an_outline_has_its_width_around_what_shows),
    };
    return cmocka_run_group_tests(tests, open_baseline_renderer, close_renderer);
}
