// A model whose Z or X is up, against its twin with Y up.
#include "base/maths.h"
#include "defaults/squares.h"

#include <stdio.h>

static const char *const axis_names[] = {[TESS_UP_Y] = "y", [TESS_UP_Z] = "z", [TESS_UP_X] = "x"};

// Spelt out, so that the library's own turn is checked.
static tess_vec3 turned(tess_up_axis up, float x, float y, float z) {
    const tess_vec3 points[] = {[TESS_UP_Y] = {x, y, z}, [TESS_UP_Z] = {x, -z, y}, [TESS_UP_X] = {y, -x, z}};
    return points[up];
}

static const char *spelt(tess_up_axis up, float x, float y, float z) {
    const tess_vec3 point = turned(up, x, y, z);
    char *text = harness_allocate(64);
    snprintf(text, 64, "%g,%g,%g", point.x, point.y, point.z);
    return text;
}

// A leaning spike on a floor.
static void write_twin(tess_up_axis up) {
    static const float points[][3] = {{-2, 0, 2}, {2, 0, 2}, {2, 0, -1}, {-2, 0, -1},
                                      {0, 0, 1},  {1, 0, 0}, {-1, 0, 0}, {0.5f, 2, 0}};
    char name[8];
    snprintf(name, sizeof name, "%s.obj", axis_names[up]);
    FILE *file = fopen(name, "w");
    for (size_t index = 0; index < 8; index++) {
        const tess_vec3 point = turned(up, points[index][0], points[index][1], points[index][2]);
        fprintf(file, "v %g %g %g\n", point.x, point.y, point.z);
    }
    fputs("f 1 2 3\nf 1 3 4\nf 5 6 8\nf 6 7 8\nf 7 5 8\n", file);
    fclose(file);
}

static int enter(void **state) {
    const int status = support_enter(state);
    for (tess_up_axis up = TESS_UP_Y; up <= TESS_UP_X; up++) {
        write_twin(up);
    }
    return status;
}

// Rounding may move an edge across a pixel's centre.
static void expect_twins(picture first, picture second) {
    assert_int_in_range(count_unlike(first, second, 2), 0, 4);
}

static void twins_look_alike(void **state) {
    (void)state;
    static const char *const cases[] = {"--shadows on --shadow-size 256", "--preset dusk --fov 120",
                                        "--env sky.hdr --env-rotation 70", "--turntable --time 3", "--grid 3"};
    for (size_t index = 0; index < sizeof cases / sizeof *cases; index++) {
        const picture upright = draw("y.obj %s", cases[index]);
        expect_twins(draw("z.obj --up z %s", cases[index]), upright);
        expect_twins(draw("x.obj --up x %s", cases[index]), upright);
    }
    assert_true(count_unlike(draw("z.obj"), draw("y.obj"), 2) > 500);
}

static picture draw_placed(tess_up_axis up) {
    return draw("%s.obj --up %s --eye %s --target %s --sun %s --preset noon --cameras camera.json", axis_names[up],
                axis_names[up], spelt(up, 3, 2, 5), spelt(up, 0, 1, 0), spelt(up, 1, 1, -2));
}

static void options_and_outputs_keep_the_files_axes(void **state) {
    (void)state;
    const picture upright = draw_placed(TESS_UP_Y);
    expect_twins(draw_placed(TESS_UP_X), upright);
    expect_twins(draw_placed(TESS_UP_Z), upright);
    assert_string_equal(text_at(read_json("camera.json"), "up_axis"), "z");
    expect_near(number_at(read_json("camera.json"), "eye.1"), -5.0, 0.0);
    const picture normals = draw("z.obj --up z --eye -1.5,-1,5 --target -1.5,-1,0 --show normal");
    assert_int_equal(blue_at(normals, WIDTH / 2, HEIGHT / 2), 255);
}

static void a_plan_has_y_at_the_top(void **state) {
    (void)state;
    for (int height = -5; height <= 5; height += 10) {
        draw("z.obj --up z --eye 0,0,%d --target 0,0,0 --cameras camera.json", height);
        expect_near(number_at(read_json("camera.json"), "view.1.1"), 1.0, 1e-6);
    }
}

static picture draw_path(tess_up_axis up, double seconds) {
    FILE *file = fopen("path.json", "w");
    fprintf(
        file,
        "{\"version\": 1, \"keys\": [{\"time\": 0, \"eye\": [%s], \"target\": [0,0,0]}, {\"time\": 1, \"up\": [%s]}]}",
        spelt(up, 1, 2, 6), spelt(up, 1, 1, 0));
    fclose(file);
    return draw("%s.obj --up %s --camera-path path.json --time %g", axis_names[up], axis_names[up], seconds);
}

static void a_path_starts_from_the_vertical(void **state) {
    (void)state;
    expect_twins(draw_path(TESS_UP_Z, 0.0), draw("y.obj --eye 1,2,6 --target 0,0,0"));
    expect_twins(draw_path(TESS_UP_Z, 0.4), draw_path(TESS_UP_Y, 0.4));
}

static void an_archive_keeps_its_axis_and_takes_another(void **state) {
    (void)state;
    run(0, "tessera bake z.obj --up z -o kept.tess && tessera bake z.obj -o plain.tess");
    assert_string_equal(text_at(parse_json(run(0, "tessera info kept.tess --json").out), "up_axis"), "z");
    assert_string_equal(text_at(parse_json(run(0, "tessera info kept.tess --up x --json").out), "up_axis"), "x");
    const picture source = draw("z.obj --up z");
    assert_int_equal(count_unlike(draw("kept.tess"), source, 0), 0);
    assert_int_equal(count_unlike(draw("plain.tess --up z"), source, 0), 0);

    tess_scene *scene = load("kept.tess", NULL);
    assert_int_equal(count_unlike(draw_scene(scene, (tess_camera){0}), draw("kept.tess --tonemap none"), 0), 0);
    tess_scene_destroy(scene);
}

static tess_scene *load_twin(tess_up_axis up) {
    char name[8];
    snprintf(name, sizeof name, "%s.obj", axis_names[up]);
    return load(name, &(tess_load_options){.import = {.has_up = true, .up = up}});
}

static void the_first_actor_decides_unless_the_host_has(void **state) {
    (void)state;
    tess_scene *scene = load_twin(TESS_UP_Z);
    OK(tess_scene_load_actor(scene, "y.obj", NULL, NULL, &error));
    assert_int_equal(tess_scene_up_axis(scene), TESS_UP_Z);
    tess_scene_destroy(scene);

    OK(tess_scene_create(renderer, NULL, &scene, &error));
    expect_failure(tess_scene_set_up_axis(scene, (tess_up_axis)3, &error), TESS_ERROR_INVALID_ARGUMENT, "up axis");
    OK(tess_scene_set_up_axis(scene, TESS_UP_X, &error));
    OK(tess_scene_load_actor(scene, "y.obj", NULL, NULL, &error));
    assert_int_equal(tess_scene_up_axis(scene), TESS_UP_X);
    tess_scene_destroy(scene);
}

static picture steer_through_fog(tess_up_axis up) {
    tess_scene *scene = load_twin(up);
    tess_environment misty = tess_environment_preset(TESS_ENVIRONMENT_DUSK);
    misty.fog.height_density = 1.0f;
    misty.fog.thickness = 0.4f;
    OK(tess_scene_set_environment(scene, &misty, &error));
    tess_controls controls = tess_controls_make(tess_scene_frame(scene, (tess_camera){0}, 1.5f));
    const tess_gestures gestures = {.orbit = {0.2f, 0.05f}, .fly = {0.0f, 1.0f, 0.0f}, .seconds = 0.2f};
    assert_true(tess_controls_update(&controls, &gestures));
    const picture seen = draw_scene(scene, controls.camera);
    tess_scene_destroy(scene);
    return seen;
}

static void controls_and_height_fog_follow(void **state) {
    (void)state;
    expect_twins(steer_through_fog(TESS_UP_Z), steer_through_fog(TESS_UP_Y));
}

static void a_space_may_have_x_up(void **state) {
    (void)state;
    const tess_space space = {.up = TESS_UP_X};
    assert_true(tess_vec3_equal(tess_to_scene(&space, turned(TESS_UP_X, 1, 2, 3)), TESS_VEC3(1, 2, 3)));
    assert_true(tess_vec3_equal(tess_from_scene(&space, TESS_VEC3(1, 2, 3)), turned(TESS_UP_X, 1, 2, 3)));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(twins_look_alike),
        cmocka_unit_test(options_and_outputs_keep_the_files_axes),
        cmocka_unit_test(a_plan_has_y_at_the_top),
        cmocka_unit_test(a_path_starts_from_the_vertical),
        cmocka_unit_test(an_archive_keeps_its_axis_and_takes_another),
        cmocka_unit_test(the_first_actor_decides_unless_the_host_has),
        cmocka_unit_test(controls_and_height_fog_follow),
        cmocka_unit_test(a_space_may_have_x_up),
    };
    return cmocka_run_group_tests(tests, enter, support_leave);
}
