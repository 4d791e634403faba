// A directional light in the sun's place.
#include "defaults/squares.h"

// Eight pixels to a unit. A square at (2,0,2) shades the wall's middle from a sun at 45 degrees.
#define FRONT "sun.gltf --eye 0,0,9 --target 0,0,0 --ortho 8 --tonemap none --shadows on --ao off --shadow-size 256 "
#define MIDDLE (WIDTH / 2)
#define ROW (HEIGHT / 2)
#define OPEN 24
#define RIGHT 80

static int enter(void **state) {
    const int status = support_enter(state);
    write_squares("sun.gltf", (squares){.nodes = {"'mesh': 0, 'scale': [6,6,6]", "'mesh': 1, 'translation': [2,0,2]",
                                                  FIRST_LIGHT ", 'rotation': [0,0.3826834,0,0.9238795]"},
                                        .lights = "{'type': 'directional', 'intensity': 2}"});
    return status;
}

static double light_at(picture image, uint32_t x) {
    return linear_of(green_at(image, x, ROW));
}

static void it_casts_the_shadow_and_counts_once(void **state) {
    (void)state;
    const picture lit = draw(FRONT "--exposure 1");
    // 0.8 of 2 lux at 45 degrees, over pi.
    expect_near(light_at(lit, OPEN) - light_at(lit, MIDDLE), 0.36, 0.02);
    const picture metered = draw(FRONT);
    assert_true(light_at(metered, MIDDLE) < 0.3 * light_at(metered, OPEN));
    const picture surrounded = draw(FRONT "--env sky.hdr");
    assert_true(light_at(surrounded, MIDDLE) < 0.3 * light_at(surrounded, OPEN));
    assert_true(flag_at(read_json("stats.json"), "effects.shadows"));
}

static void the_option_turns_it(void **state) {
    (void)state;
    const picture own = draw(FRONT);
    const picture turned = draw(FRONT "--sun -1,0,1");
    expect_near(light_at(turned, MIDDLE), light_at(own, OPEN), 0.01);
    expect_near(light_at(turned, RIGHT), light_at(own, MIDDLE), 0.01);
}

static void it_follows_its_light_and_goes_with_it(void **state) {
    (void)state;
    tess_scene *scene = load("steps.ply", NULL);
    const picture before = draw_scene(scene, (tess_camera){0});
    tess_light_desc desc = {
        .kind = TESS_LIGHT_DIRECTIONAL, .direction = {0, 0, -3}, .intensity = {2, 2, 2}, .is_sun = true};
    tess_light strong;
    tess_light weak;
    OK(tess_scene_add_light(scene, &desc, &strong, &error));
    desc.direction = (tess_vec3){-1, 0, 0};
    OK(tess_scene_set_light(scene, strong, &desc, &error));
    desc = (tess_light_desc){.kind = TESS_LIGHT_DIRECTIONAL, .intensity = {1, 1, 1}, .is_sun = true};
    OK(tess_scene_add_light(scene, &desc, &weak, &error));
    expect_near(tess_scene_describe_lighting(scene).sun_direction.x, 1.0, 1e-6);
    OK(tess_scene_remove_light(scene, strong, &error));
    expect_near(tess_scene_describe_lighting(scene).sun_direction.y, 1.0, 1e-6);
    OK(tess_scene_remove_light(scene, weak, &error));
    assert_int_equal(count_unlike(draw_scene(scene, (tess_camera){0}), before, 0), 0);
    tess_scene_destroy(scene);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(it_casts_the_shadow_and_counts_once),
        cmocka_unit_test(the_option_turns_it),
        cmocka_unit_test(it_follows_its_light_and_goes_with_it),
    };
    return cmocka_run_group_tests(tests, enter, support_leave);
}
