// tessera info.
#include "harness.h"

static json_t *info(const char *arguments) {
    const outcome result = run(0, "tessera info --json %s", arguments);
    assert_string_equal(result.err, "");
    return parse_json(result.out);
}

static void expect_corner(json_t *corner, double x, double y, double z) {
    assert_int_equal(json_array_size(corner), 3);
    expect_near(number_at(corner, "0"), x, 1e-6);
    expect_near(number_at(corner, "1"), y, 1e-6);
    expect_near(number_at(corner, "2"), z, 1e-6);
}

static void describes_a_model_and_its_hierarchy(void **state) {
    (void)state;
    json_t *ring = info("ring.ply");
    expect_near(number_at(ring, "triangles"), 16384, 0);
    expect_near(number_at(ring, "meshes"), 1, 0);
    expect_near(number_at(ring, "instances"), 1, 0);
    expect_near(number_at(ring, "materials"), 1, 0);
    expect_corner(value_at(ring, "bounds.min"), -1.4, -0.4, -1.4);
    expect_corner(value_at(ring, "bounds.max"), 1.4, 0.4, 1.4);

    // Each level has about half the triangles of the one below, so all of them have about twice the source's.
    const double mean = number_at(ring, "hierarchy.mean_cluster_triangles");
    assert_true(mean > 64 && mean <= 128);
    expect_near(number_at(ring, "hierarchy.clusters") * mean, 2 * 16384, 4000);
    assert_true(number_at(ring, "hierarchy.levels") >= 7);
    assert_true(number_at(ring, "hierarchy.root_triangles") <= 128);
    assert_true(number_at(ring, "hierarchy.device_bytes") > 16384);

    const outcome text = run(0, "tessera info ring.ply");
    expect_text(text.out, "16,384");
    expect_text(text.out, "-1.4,-0.4,-1.4 to 1.4,0.4,1.4");
}

static void counts_instances(void **state) {
    (void)state;
    json_t *squares = info("\"$TESSERA_CASES/mirrored_instances.gltf\"");
    expect_near(number_at(squares, "triangles"), 20, 0);
    expect_near(number_at(squares, "instances"), 5, 0);
    expect_corner(value_at(squares, "bounds.max"), 8.5, 0.5, 0.0);
}

static void counts_images_lights_and_cameras(void **state) {
    (void)state;
    json_t *panes = info("panes.gltf");
    expect_near(number_at(panes, "lights"), 1, 0);
    expect_near(number_at(panes, "cameras"), 2, 0);
    expect_near(number_at(panes, "images"), 0, 0);
    expect_near(number_at(info("\"$TESSERA_CASES/windows_paths/tile.obj\""), "images"), 1, 0);
}

static void bounds_are_in_the_files_own_coordinates(void **state) {
    (void)state;
    json_t *survey = info("survey.ply");
    expect_corner(value_at(survey, "bounds.min"), 499998.25, 98.0, 4000000.125);
    expect_corner(value_at(survey, "bounds.max"), 500002.25, 102.0, 4000001.125);
}

static void json_is_valid_for_any_name(void **state) {
    (void)state;
    run(0, "cp steps.ply './-a\"b\\c\n\xE2\x9D\xA4\xFF\xC3.ply'");
    assert_string_equal(text_at(info("-- -a*.ply"), "input"), "-a\"b\\c\n\xE2\x9D\xA4\xEF\xBF\xBD\xEF\xBF\xBD.ply");
}

static void a_demo_follows_its_count_and_seed(void **state) {
    (void)state;
    json_t *few = info("demo:rocks --count 20 --threads 1");
    expect_near(number_at(few, "meshes"), 21, 0);
    expect_near(number_at(few, "instances"), 21, 0);
    expect_near(number_at(few, "bounds.max.0") - number_at(few, "bounds.min.0"), 150.0, 1e-3);
    expect_near(number_at(few, "bounds.max.2") - number_at(few, "bounds.min.2"), 150.0, 1e-3);
    assert_true(json_equal(few, info("demo:rocks --count=20 --threads=3")));
    assert_false(json_equal(few, info("demo:rocks --count 20 --seed 1")));
    expect_near(number_at(info("demo:rocks --count 1"), "meshes"), 2, 0);
}

static void the_large_demos_have_a_billion_triangles_in_little_memory(void **state) {
    (void)state;
    json_t *demos[] = {info("demo:city"), info("demo:forest")};
    for (size_t i = 0; i < 2; i++) {
        assert_true(number_at(demos[i], "triangles") >= 1e9);
        assert_true(number_at(demos[i], "hierarchy.device_bytes") < 100 * 1024 * 1024);
        assert_true(number_at(demos[i], "images") >= 8);
    }
    assert_true(number_at(demos[0], "lights") >= 1024);
}

static void a_demo_that_supplies_its_meshes_is_baked_to_memory(void **state) {
    (void)state;
    json_t *canyon = info("demo:canyon --count 1");
    expect_near(number_at(canyon, "triangles"), 1e6, 5e4);
    assert_true(number_at(canyon, "bounds.max.1") > number_at(canyon, "bounds.min.1"));
    assert_true(json_is_null(value_at(canyon, "file")));
}

static void lists_bones_and_clips(void **state) {
    (void)state;
    json_t *puppet = info("\"$TESSERA_CASES/skinned.tess\"");
    expect_near(number_at(puppet, "bones"), 4, 0);
    assert_string_equal(text_at(puppet, "clips.0.name"), "bow");
    expect_near(number_at(puppet, "clips.0.duration"), 2, 0);
    expect_text(run(0, "tessera info \"$TESSERA_CASES/skinned.tess\"").out, "bow, 2 s");
    expect_text(run(1, "tessera render \"$TESSERA_CASES/skinned.tess\" -o a.png --clip 1").err,
                "has no clip '1'; its clips are 0 (bow)");
    expect_text(run(1, "tessera render ring.ply -o a.png --clip bow").err, "has no clips");
}

static void losing_the_results_is_a_failure(void **state) {
    (void)state;
    expect_text(run(1, "tessera info steps.ply >/dev/full").err, "standard output");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(counts_images_lights_and_cameras),
        cmocka_unit_test(the_large_demos_have_a_billion_triangles_in_little_memory),
        cmocka_unit_test(describes_a_model_and_its_hierarchy),
        cmocka_unit_test(counts_instances),
        cmocka_unit_test(lists_bones_and_clips),
        cmocka_unit_test(bounds_are_in_the_files_own_coordinates),
        cmocka_unit_test(json_is_valid_for_any_name),
        cmocka_unit_test(a_demo_follows_its_count_and_seed),
        cmocka_unit_test(a_demo_that_supplies_its_meshes_is_baked_to_memory),
        cmocka_unit_test(losing_the_results_is_a_failure),
    };
    return cmocka_run_group_tests(tests, harness_enter, harness_leave);
}
