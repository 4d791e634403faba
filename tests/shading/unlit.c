// Unlit surfaces show their colours as they are, while the tone curve still bends all else.
#include "render/pass_fixture.h"

static const tess_vec3 origin = {0, 0, 0};
static const uint8_t texels[4][4] = {{255, 255, 255, 255}, {255, 0, 3, 255}, {128, 50, 30, 255}, {1, 12, 200, 255}};

static stage open_lit_stage(tess_renderer *renderer, float light, float exposure) {
    stage set = open_stage(renderer, 32, 32, NULL);
    tess_environment environment = even_light(light);
    environment.exposure = exposure;
    set_environment(&set, environment);
    set.frame.tonemap = TESS_TONEMAP_AGX;
    set.frame.background = TESS_BACKGROUND_SKY;
    set.frame.camera.ortho_height = 2;
    return set;
}

static void add_chart(stage *set, bool forward, tess_alpha_mode mode) {
    tess_material_desc chart = unlit(1, 1, 1);
    chart.alpha_mode = mode;
    chart.maps[TESS_MAP_BASE_COLOUR].nearest = true;
    chart.maps[TESS_MAP_BASE_COLOUR].texture =
        add_texture(set, (tess_texture_desc){.image = {.width = 2, .height = 2, .pixels = texels[0]}});
    add_square_of(set, forward, tess_mat4_identity(), chart);
}

static void assert_shows_texels(stage *set) {
    picture image = draw_settled(set);
    for (size_t texel = 0; texel < 4; texel++) {
        assert_memory_equal(image.colour[(8 + 16 * (texel / 2)) * 32 + 8 + 16 * (texel % 2)], texels[texel], 4);
    }
    release_picture(&image);
}

static void texels_show_exactly_under_every_curve_and_exposure(void **state) {
    for (uint32_t index = 0; index < 4; index++) {
        stage set = open_lit_stage(*state, 1, index / 2 == 0 ? 1e-4f : 30.0f);
        add_chart(&set, index % 2 == 1, index / 2 == 0 ? TESS_ALPHA_OPAQUE : TESS_ALPHA_BLEND);
        for (set.frame.tonemap = 0; set.frame.tonemap <= TESS_TONEMAP_AGX; set.frame.tonemap++) {
            assert_shows_texels(&set);
        }
        close_stage(&set);
    }
}

static void and_with_anti_aliasing_at_any_scale(void **state) {
    stage set = open_lit_stage(*state, 1, 1);
    add_chart(&set, false, TESS_ALPHA_OPAQUE);
    set.frame.antialiasing = TESS_ANTIALIASING_TEMPORAL;
    assert_shows_texels(&set);
    tess_view_destroy(set.view);
    const tess_view_desc half = {.width = 32, .height = 32, .resolution_scale = 0.5f};
    assert_ok(tess_view_create(*state, &half, &set.view, &test_error));
    assert_shows_texels(&set);
    set.frame.antialiasing = TESS_ANTIALIASING_NONE;
    assert_shows_texels(&set);
    close_stage(&set);
}

static void and_through_clear_glass(void **state) {
    for (uint32_t forward = 0; forward < 2; forward++) {
        stage set = open_lit_stage(*state, 1, 1);
        add_chart(&set, forward, TESS_ALPHA_OPAQUE);
        tess_material_desc glass = matte(1, 1, 1);
        glass.transmission = 1;
        glass.roughness = 0;
        add_square_of(&set, forward, tess_mat4_translation(TESS_VEC3(0, 0, 1)), glass);
        assert_shows_texels(&set);
        close_stage(&set);
    }
}

static void lit_surfaces_look_the_same_beside_unlit_ones(void **state) {
    stage set = open_lit_stage(*state, 3, 1);
    add_square_of(&set, false, tess_mat4_identity(), matte(0.9f, 0.3f, 0.05f));
    const tess_vec3 alone = colour_at(&set, origin);
    add_square_of(&set, false, tess_mat4_translation(TESS_VEC3(1.5f, 0, 1)), unlit(1, 1, 1));
    assert_near(colour_at(&set, origin), alone.x, alone.y, alone.z, 0);

    // A film mixes its own colour with what was displayed.
    for (uint32_t forward = 0; forward < 2; forward++) {
        add_square_of(&set, forward, tess_mat4_translation(TESS_VEC3(0, 0, 0.1f + 0.1f * (float)forward)),
                      film(0, 0, 1));
        const float through = forward ? 0.25f : 0.5f;
        assert_near(colour_at(&set, origin), alone.x * through, alone.y * through, 1 - (1 - alone.z) * through, 0.003f);
    }
    close_stage(&set);
}

// The edge runs through the middle of a column of pixels, before a sky far brighter than white.
static void an_edge_mixes_what_is_displayed_on_its_sides(void **state) {
    stage set = open_lit_stage(*state, 50, 1);
    add_square_of(&set, false, tess_mat4_translation(TESS_VEC3(-1 + 1.0f / 32, 0, 0)), unlit(0, 0.2f, 1));
    set.frame.antialiasing = TESS_ANTIALIASING_TEMPORAL;
    picture image = draw_settled(&set);
    const tess_vec3 sky = linear_colour(&image, 16 * 32 + 20);
    assert_near(linear_colour(&image, 16 * 32 + 14), 0, 0.2f, 1, 0.001f);
    assert_near(linear_colour(&image, 16 * 32 + 16), sky.x / 2, (sky.y + 0.2f) / 2, (sky.z + 1) / 2, 0.06f);
    release_picture(&image);
    close_stage(&set);
}

static void what_a_pass_draws_over_them_takes_the_curve(void **state) {
    stage set = open_lit_stage(*state, 1, 1);
    add_pass(&set, square_pass(SQUARE("1.0", "vec4f(4.0, 0.5, 0.1, 1.0)"), TESS_PHASE_TRANSPARENT, TESS_DEPTH_READ));
    const tess_vec3 alone = colour_at(&set, origin);
    add_square_of(&set, false, tess_mat4_identity(), unlit(0.1f, 0.5f, 1));
    assert_near(colour_at(&set, origin), alone.x, alone.y, alone.z, 0);
    close_stage(&set);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(texels_show_exactly_under_every_curve_and_exposure),
        cmocka_unit_test(and_with_anti_aliasing_at_any_scale),
        cmocka_unit_test(and_through_clear_glass),
        cmocka_unit_test(lit_surfaces_look_the_same_beside_unlit_ones),
        cmocka_unit_test(an_edge_mixes_what_is_displayed_on_its_sides),
        cmocka_unit_test(what_a_pass_draws_over_them_takes_the_curve),
    };
    return cmocka_run_group_tests(tests, open_baseline_renderer, close_renderer);
}
