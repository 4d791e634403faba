// Camera paths: reading them from bytes, and where they put the camera.
#include "asset/camera_path.h"
#include "skip.h"
#include "tool/harness.h"

#include <locale.h>
#include <stdio.h>
#include <string.h>

#define STORED PROJECT_FOLDER "/tests/cases/camera_path_1.json"
#define FIRST "{\"version\": 1, \"keys\": [{\"time\": 0, \"eye\": [0, 0, 5], \"target\": [0, 0, 0]"
#define SECOND FIRST "}, {\"time\": 1"

static const double origin[3] = {0};

static bool parses(const void *bytes, size_t size, tess_camera_path **path, tess_error *error) {
    return tess_camera_path_parse((tess_bytes){bytes, size}, NULL, path, error) == TESS_OK;
}

static tess_camera_path *parse(const char *text) {
    tess_camera_path *path;
    tess_error error;
    if (!parses(text, strlen(text), &path, &error)) {
        fail_msg("%s", error.message);
    }
    return path;
}

static void expect_point(tess_vec3 point, double x, double y, double z) {
    expect_near(point.x, x, 1e-5);
    expect_near(point.y, y, 1e-5);
    expect_near(point.z, z, 1e-5);
}

static void expect_stored_path(const char *text) {
    tess_camera_path *path = parse(text);
    assert_int_equal(path->key_count, 5);
    expect_point(tess_camera_path_at(path, -1.0, origin).eye, 0, 0, 8);
    expect_point(tess_camera_path_at(path, 0.25, origin).eye, 0.5, 0.25, 7.75);
    expect_near(tess_camera_path_at(path, 0.25, origin).fov_degrees, 42.5, 1e-5);

    // Half way, a cubic is at the mean of its ends plus an eighth of its span times the fall in its slope. At the
    // second key x has the slope 7.5 / (4 / 2 + 3.5 / (4 / 3)), y turns back, and z has -7.5 / (4 + 3.5 / (4 / 3)).
    expect_point(tess_camera_path_at(path, 1.75, origin).eye, 3 + 1.5 / 8 * 7.5 / 4.625, 0.75,
                 6 - 1.5 / 8 * 7.5 / 6.625);

    const tess_camera held = tess_camera_path_at(path, 2.7, origin);
    expect_point(held.eye, 4, 0.5, 5);
    expect_point(held.target, 0.5, 0, 0);
    expect_point(held.up, 0.6, 0.8, 0);
    expect_near(held.fov_degrees, 50, 0);
    expect_point(tess_camera_path_at(path, 9.0, origin).eye, -3, 2, 6);
    expect_near(tess_camera_path_at(path, 9.0, origin).fov_degrees, 35.5, 0);
    tess_camera_path_destroy(path);
}

static void version_1_still_opens(void **state) {
    (void)state;
    expect_stored_path(read_file(STORED, NULL));
}

static void the_way_it_was_saved_makes_no_difference(void **state) {
    (void)state;
    run(0,
        "(printf '\\357\\273\\277\\r\\n'; awk '{gsub(/  /, \"\\t\"); printf \"%%s\\r\\n\\r\\n\", $0}' '%s') "
        ">saved.json",
        STORED);
    expect_text(read_file("saved.json", NULL), "\r\n\r\n\t");
    expect_stored_path(read_file("saved.json", NULL));
}

static void a_decimal_comma_makes_no_difference(void **state) {
    (void)state;
    if (setlocale(LC_ALL, "de_DE.UTF-8") == NULL) {
        skip_because("this machine has no German locale");
    }
    assert_string_equal(localeconv()->decimal_point, ",");
    expect_stored_path(read_file(STORED, NULL));
    setlocale(LC_ALL, "C");
}

static void far_coordinates_keep_their_precision(void **state) {
    (void)state;
    tess_camera_path *path = parse("{\"version\": 1, \"keys\": [{\"time\": 0, \"eye\": [4000000.001, 0, 5], "
                                   "\"target\": [4000000, 0, 0], \"ortho\": 3}]}");
    const tess_camera camera = tess_camera_path_at(path, 1.0, (const double[]){4000000, 0, 0});
    expect_point(camera.eye, 0.001, 0, 5);
    expect_near(camera.ortho_height, 3, 0);
    tess_camera_path_destroy(path);
}

static void errors_name_the_key_and_the_field(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {"", "it is empty"},
        {"\xFF\xFE", "it is empty"},
        {"{\n\"version\": 1,,", "line 2"},
        {"{\"\\\xCF\xAD\"", "near '\"\\?'"},
        {SECOND ", \"\\u001b[2J\": 1}]}", "there is no field '?[2J'"},
        {"[]", "'version' is missing"},
        {"{\"version\": 2, \"shutter\": 1}", "'version' is 2, but this release reads version 1"},
        {"{\"version\": 1, \"keys\": []}", "'keys' must be an array of at least one"},
        {"{\"version\": 1, \"keys\": [3]}", "key 1 of 1: it must be an object"},
        {"{\"version\": 1, \"keys\": [{\"time\": 0, \"eye\": [0, 0, 1]}]}", "key 1 of 1: 'target' is missing"},
        {FIRST ", \"time\": 1}]}", "duplicate"},
        {FIRST "}, {\"time\": 0}]}", "key 2 of 2: 'time' is 0, but must be later"},
        {FIRST "}, {\"fov\": 30}]}", "key 2 of 2: 'time' is missing"},
        {FIRST ", \"fov\": 30, \"ortho\": 2}]}", "key 1 of 1: 'fov' and 'ortho'"},
        {SECOND ", \"traget\": 1}]}", "did you mean 'target'?"},
        {SECOND ", \"eye\": [1,5, 0, 2]}]}", "key 2 of 2: 'eye' must be three numbers"},
        {SECOND ", \"eye\": [1e16, 0, 2]}]}", "key 2 of 2: 'eye' must be three numbers"},
        {SECOND ", \"eye\": [0, 0, 0]}]}", "key 2 of 2: 'eye' and 'target' are the same"},
        {SECOND ", \"fov\": \"45,5\"}]}", "key 2 of 2: 'fov' must be a number"},
        {SECOND ", \"fov\": 180}]}", "key 2 of 2: 'fov' must be a number"},
        {SECOND ", \"ortho\": 2}]}", "key 2 of 2: 'ortho' cannot follow"},
        {SECOND ", \"up\": [0, 0, 0]}]}", "key 2 of 2: 'up' needs a direction"},
        {SECOND ", \"up\": [0, 0, 2]}]}", "key 2 of 2: 'up' lies along"},
        {SECOND ", \"interpolation\": \"cubic\"}]}", "key 2 of 2: 'interpolation' must be"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof cases[0]; i++) {
        tess_camera_path *path;
        tess_error error;
        assert_false(parses(cases[i][0], strlen(cases[i][0]), &path, &error));
        expect_text(error.message, cases[i][1]);
        assert_null(path);
    }
}

static void a_file_that_was_cut_short_is_refused(void **state) {
    (void)state;
    size_t size = 0;
    const char *bytes = read_file(STORED, &size);
    for (size_t length = 0; length < size - 1; length++) {
        tess_camera_path *path;
        tess_error error;
        assert_false(parses(bytes, length, &path, &error));
    }
}

static void a_flight_is_even_and_waits_at_its_ends(void **state) {
    (void)state;
    const tess_camera cameras[] = {{.eye = {0, 0, 0}, .target = {0, 0, -1}},
                                   {.eye = {0, 0, 0}, .target = {0, 0, -1}},
                                   {.eye = {1, 0, 0}, .target = {1, 0, -1}},
                                   {.eye = {8, 0, 0}, .target = {8, 0, -1}}};
    tess_camera_path *path = NULL;
    tess_error error;
    assert_int_equal(tess_camera_path_create_flight(cameras, 2, 4.0, NULL, &path, &error), TESS_ERROR_INVALID_ARGUMENT);
    expect_text(error.message, "two different cameras");
    assert_int_equal(tess_camera_path_create_flight(cameras, 4, 0.0, NULL, &path, &error), TESS_ERROR_INVALID_ARGUMENT);
    assert_int_equal(tess_camera_path_create_flight(cameras, 4, 4.0, NULL, &path, &error), TESS_OK);
    for (int second = -1; second <= 5; second++) {
        expect_near(tess_camera_path_at(path, second, NULL).eye.x, second < 0 ? 0 : second > 4 ? 8 : 2 * second, 1e-3);
    }
    tess_camera_path_destroy(path);
}

static void a_flight_mixes_defaults_with_given_values(void **state) {
    (void)state;
    const tess_camera cameras[] = {{.eye = {0, 0, 5}}, {.eye = {0, 0, 9}, .up = {1, 1, 0}, .fov_degrees = 25}};
    tess_camera_path *path = NULL;
    assert_int_equal(tess_camera_path_create_flight(cameras, 2, 4.0, NULL, &path, NULL), TESS_OK);
    const tess_camera early = tess_camera_path_at(path, 1.0, NULL);
    expect_near(early.fov_degrees, 40, 1e-2);
    expect_near(early.up.x / early.up.y, 0.25, 1e-3);
    tess_camera_path_destroy(path);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(version_1_still_opens),
        cmocka_unit_test(the_way_it_was_saved_makes_no_difference),
        cmocka_unit_test(a_decimal_comma_makes_no_difference),
        cmocka_unit_test(far_coordinates_keep_their_precision),
        cmocka_unit_test(errors_name_the_key_and_the_field),
        cmocka_unit_test(a_file_that_was_cut_short_is_refused),
        cmocka_unit_test(a_flight_mixes_defaults_with_given_values),
        cmocka_unit_test(a_flight_is_even_and_waits_at_its_ends),
    };
    return cmocka_run_group_tests(tests, harness_enter, harness_leave);
}
