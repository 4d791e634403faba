// Metering, for lights of any strength and in awkward places.
#include "defaults/squares.h"

#include <stdio.h>

#define X (WIDTH / 2)
#define Y (HEIGHT / 2)
#define FRONT " --eye 0,0,3 --target 0,0,0 "

// A lamp of 1000 W in Blender.
#define BLENDER_LAMP "{'type': 'point', 'intensity': 54351}"
#define BLENDER_PLACE FIRST_LIGHT ", 'translation': [4,6,4]"

static const tess_camera front = {.eye = {0, 0, 3}};

static picture draw_squares(squares content) {
    write_squares("lit.gltf", content);
    tess_scene *scene = load("lit.gltf", NULL);
    const picture seen = draw_scene(scene, front);
    tess_scene_destroy(scene);
    return seen;
}

static void expect_red(picture image) {
    assert_int_in_range(red_at(image, X, Y), 150, 250);
    assert_int_in_range(green_at(image, X, Y), 40, 130);
}

static void any_strength_gives_one_picture_on_the_same_backdrop(void **state) {
    (void)state;
    static const char *const kinds[] = {"'point'", "'spot', 'spot': {}", "'directional'"};
    const uint32_t backdrop = colour_at(draw_squares((squares){.nodes = {"'mesh': 1"}}), 1, 1);
    for (size_t kind = 0; kind < 3; kind++) {
        picture first = {0};
        for (int power = -3; power <= 9; power += 4) {
            char light[80];
            snprintf(light, sizeof light, "{'type': %s, 'intensity': 1e%d}", kinds[kind], power);
            const picture seen = draw_squares(
                (squares){.nodes = {"'mesh': 1", FIRST_LIGHT ", 'translation': [1,1,6]"}, .lights = light});
            first = first.pixels != NULL ? first : seen;
            expect_red(seen);
            assert_int_equal(count_unlike(seen, first, 1), 0);
            assert_int_equal(colour_at(seen, 1, 1), backdrop);
        }
    }
}

static void awkward_lamps_neither_burn_nor_darken_the_subject(void **state) {
    (void)state;
    const char *const ground = "'mesh': 0, 'scale': [1000,1000,1], 'translation': [0,0,-0.5]";
    expect_red(draw_squares(
        (squares){.nodes = {"'mesh': 1", ground, FIRST_LIGHT ", 'translation': [1,1,6]"}, .lights = BLENDER_LAMP}));
    expect_red(
        draw_squares((squares){.nodes = {ground, "'mesh': 1", FIRST_LIGHT ", 'translation': [0,0,30]"},
                               .lights = "{'type': 'spot', 'intensity': 1e6, 'spot': {'outerConeAngle': 0.02}}"}));
    // One lies a millimetre from a wall that faces the subject.
    expect_red(draw_squares(
        (squares){.nodes = {"'mesh': 1, 'scale': [9,9,1]", "'mesh': 0, 'translation': [0,0,4], 'rotation': [0,1,0,0]",
                            FIRST_LIGHT ", 'translation': [0,0,3.999]"},
                  .lights = BLENDER_LAMP}));
    const picture unlit = draw_squares((squares){.nodes = {"'mesh': 1"}});
    const picture behind = draw_squares(
        (squares){.nodes = {"'mesh': 1", FIRST_LIGHT ", 'translation': [0,0,-2]"}, .lights = BLENDER_LAMP});
    assert_int_equal(count_unlike(behind, unlit, 0), 0);
}

static void copies_light_each_other(void **state) {
    (void)state;
    write_squares("lit.gltf", (squares){.nodes = {"'mesh': 1, 'rotation': [-0.7071068,0,0,0.7071068]", BLENDER_PLACE},
                                        .lights = BLENDER_LAMP});
    expect_red(draw("lit.gltf --grid 15 --eye 0,3,1 --target 0,0,0 --tonemap none"));
}

static void a_factor_is_absolute(void **state) {
    (void)state;
    write_squares("lit.gltf", (squares){.nodes = {"'mesh': 1", BLENDER_PLACE}, .lights = BLENDER_LAMP});
    assert_int_equal(green_at(draw("lit.gltf --tonemap none --exposure 1" FRONT), X, Y), 255);
    assert_false(flag_at(read_json("stats.json"), "exposure.metered"));
    const picture dim = draw("lit.gltf --tonemap none --exposure 0.005" FRONT);
    // 0.8 of 54,351 cd from 8.25 m, at a cosine of 0.485, over pi.
    expect_near(linear_of(red_at(dim, X, Y)), 0.494, 0.02);

    tess_scene *scene = load("lit.gltf", NULL);
    assert_int_equal(count_unlike(draw_scene(scene, front), draw("lit.gltf --tonemap none" FRONT), 0), 0);
    expect_near(number_at(read_json("stats.json"), "exposure.lights"), tess_scene_describe_lighting(scene).exposure,
                1e-9);
    tess_environment environment = tess_environment_preset(TESS_ENVIRONMENT_STUDIO);
    environment.exposure = 0.005f;
    OK(tess_scene_set_environment(scene, &environment, &error));
    assert_int_equal(count_unlike(draw_scene(scene, front), dim, 0), 0);
    tess_scene_destroy(scene);
}

static void only_an_actors_lights_are_metered(void **state) {
    (void)state;
    write_squares("lit.gltf", (squares){.nodes = {"'mesh': 1", BLENDER_PLACE}, .lights = BLENDER_LAMP});
    tess_scene *scene = load("steps.ply", NULL);
    OK(tess_scene_add_light(scene, &(tess_light_desc){.intensity = {1e4f, 1e4f, 1e4f}}, NULL, &error));
    assert_false(tess_scene_describe_lighting(scene).is_metered);
    tess_actor actor;
    OK(tess_scene_load_actor(scene, "lit.gltf", NULL, &actor, &error));
    assert_true(tess_scene_describe_lighting(scene).exposure < 0.01f);
    OK(tess_scene_remove_actor(scene, actor, &error));
    expect_near(tess_scene_describe_lighting(scene).exposure, 1.0, 0.0);
    tess_scene_destroy(scene);
}

static void every_frame_and_an_archive_have_one_exposure(void **state) {
    (void)state;
    write_squares("near.gltf", (squares){.nodes = {"'mesh': 1", FIRST_LIGHT ", 'translation': [0,0,40]"},
                                         .lights = BLENDER_LAMP,
                                         .approaches = true});
    run(0,
        "tessera render near.gltf " SIZE_OPTION NO_EFFECTS FRONT "--frames 0:2 --fps 2 -o f%%d.png --stats f%%d.json");
    const double exposure = number_at(read_json("f0.json"), "exposure.lights");
    expect_near(number_at(read_json("f2.json"), "exposure.lights"), exposure, 0.0);
    assert_true(red_at(read_png("f2.png"), X, Y) > red_at(read_png("f0.png"), X, Y) + 50);
    // At rest the lamp gives a quarter of what it does half way.
    assert_int_in_range(red_at(read_png("f1.png"), X, Y), 100, 220);
    run(0, "tessera bake near.gltf -o near.tess");
    assert_int_equal(count_unlike(draw("near.tess --time 0.5" FRONT), read_png("f1.png"), 0), 0);
    draw("near.gltf --eye 9,9,9");
    expect_near(number_at(read_json("stats.json"), "exposure.lights"), exposure, 0.0);
}

static picture draw_under_even_sky(squares content, float radiance, tess_metering metering) {
    write_squares("lit.gltf", content);
    tess_scene *scene = load("lit.gltf", NULL);
    const tess_environment environment = {
        .sun_direction = {0, 1, 0}, .probe_gain = 1, .exposure = 1, .emissive_gain = 1, .metering = metering};
    OK(tess_scene_set_environment(scene, &environment, &error));
    OK(tess_scene_set_probe(scene, &(tess_hdr_image){1, 1, (const float[]){radiance, radiance, radiance}}, &error));
    const picture seen = draw_scene(scene, front);
    tess_scene_destroy(scene);
    return seen;
}

static void panoramas_are_metered_when_asked(void **state) {
    (void)state;
    const squares plain = {.nodes = {"'mesh': 1"}};
    const picture usual = draw_under_even_sky(plain, 0.5f, TESS_METERING_DEFAULT);
    expect_red(usual);
    assert_int_equal(count_unlike(draw_under_even_sky(plain, 1e-7f, TESS_METERING_ON), usual, 1), 0);
    assert_int_equal(count_unlike(draw_under_even_sky(plain, 1e7f, TESS_METERING_ON), usual, 1), 0);

    const squares lit = {.nodes = {"'mesh': 1", BLENDER_PLACE}, .lights = BLENDER_LAMP};
    const picture both = draw_under_even_sky(lit, 0.25f, TESS_METERING_DEFAULT);
    expect_red(both);
    expect_near(linear_of(red_at(both, 1, 1)), 0.25, 0.01);
    const picture dark = draw_under_even_sky(lit, 1e-6f, TESS_METERING_DEFAULT);
    expect_red(dark);
    assert_int_equal(red_at(dark, 1, 1), 0);
}

static void emission_keeps_its_colour_and_its_glow(void **state) {
    (void)state;
    const squares alone = {.nodes = {"'mesh': 3"}};
    assert_int_equal(red_at(draw_under_even_sky(alone, 0.0f, TESS_METERING_DEFAULT), X, Y), 255);
    const picture metered = draw_under_even_sky(alone, 0.0f, TESS_METERING_ON);
    expect_near(linear_of(red_at(metered, X, Y)), 0.1, 0.01);
    const picture beside_lamp = draw_squares((squares){.nodes = {"'mesh': 3", BLENDER_PLACE}, .lights = BLENDER_LAMP});
    assert_int_equal(green_at(beside_lamp, X, Y), 255);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_strength_gives_one_picture_on_the_same_backdrop),
        cmocka_unit_test(awkward_lamps_neither_burn_nor_darken_the_subject),
        cmocka_unit_test(copies_light_each_other),
        cmocka_unit_test(a_factor_is_absolute),
        cmocka_unit_test(only_an_actors_lights_are_metered),
        cmocka_unit_test(every_frame_and_an_archive_have_one_exposure),
        cmocka_unit_test(panoramas_are_metered_when_asked),
        cmocka_unit_test(emission_keeps_its_colour_and_its_glow),
    };
    return cmocka_run_group_tests(tests, support_enter, support_leave);
}
