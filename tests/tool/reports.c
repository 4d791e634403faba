// What the tool says about frames: --stats, overflow, bench, verify and adapters.
#include "harness.h"
#include "pictures.h"

#include <stdio.h>
#include <string.h>

// Low among the rings, so that every cull has something to remove.
#define RINGS "ring.ply --grid 4 --size 97x55 --eye 0,0.1,2.6 --target 0.8,0,0 " NO_EFFECTS

static json_t *stats_of(const char *arguments) {
    return parse_json(run(0, "tessera render %s --stats -", arguments).out);
}

static bool takes_path(json_t *stats, const char *path) {
    json_t *passes = value_at(stats, "passes");
    bool found = false;
    for (size_t i = 0; i < json_array_size(passes); i++) {
        found = found || strcmp(text_at(json_array_get(passes, i), "path"), path) == 0;
    }
    return found;
}

// An empty `stage` gives the total.
static double culled(json_t *stats, const char *stage, const char *cull) {
    char path[64];
    snprintf(path, sizeof path, "culled.%s.%s", stage, cull);
    return number_at(stats, path);
}

static void culls_are_counted_and_change_no_pixel(void **state) {
    (void)state;
    json_t *all = stats_of(RINGS "--lod-error 0 --raster compute -o all.png");
    json_t *some = stats_of(RINGS "--lod-error 0 --raster compute -o some.png --cull cone,occlusion");
    json_t *none = stats_of(RINGS "--lod-error 0 --raster compute -o none.png --cull none");
    run(0, "cmp all.png none.png && cmp some.png none.png");
    static const char *const culls[] = {"frustum", "cone", "occlusion"};
    for (size_t i = 0; i < 3; i++) {
        const double sum =
            culled(all, "instances", culls[i]) + culled(all, "groups", culls[i]) + culled(all, "clusters", culls[i]);
        assert_true(sum > 0);
        expect_near(culled(all, "", culls[i]), sum, 0);
        expect_near(culled(none, "", culls[i]), 0, 0);
        assert_int_equal(culled(some, "", culls[i]) > 0, i > 0);
    }
    expect_near(number_at(none, "drawn.triangles"), 16 * 16384, 0);
    assert_true(number_at(all, "drawn.clusters") < number_at(none, "drawn.clusters"));
    assert_false(takes_path(all, "hardware"));
}

static void stats_describe_the_frame(void **state) {
    (void)state;
    json_t *stats = stats_of(RINGS "-o out.png --raster hardware --limits baseline");
    assert_true(takes_path(stats, "hardware"));
    assert_true(number_at(stats, "drawn.triangles") < 16 * 16384 / 8.0);
    assert_true(number_at(stats, "resident_bytes") > 16384);
    assert_true(number_at(stats, "upload_bytes") < number_at(stats, "resident_bytes"));
    assert_false(flag_at(stats, "overflow"));
    assert_string_equal(text_at(stats, "passes.0.phase"), "visibility");
    assert_true(strlen(text_at(stats, "passes.0.name")) > 0 && strlen(text_at(stats, "passes.0.depth")) > 0);

    // A timer is an optional feature.
    assert_true(json_is_null(value_at(stats, "gpu_ms")));
    assert_true(json_is_null(value_at(stats, "passes.0.gpu_ms")));
}

static void overflow_is_outgrown_unless_a_limit_was_set(void **state) {
    (void)state;
    const outcome limited = run(0, "tessera render " RINGS "--lod-error 0.1 --max-clusters 8 -o out.png --stats -");
    expect_text(limited.err, "more than --max-clusters allows");
    assert_true(flag_at(parse_json(limited.out), "overflow"));

    const outcome grown = run(0, "RIG=cramped tessera_rigged render " RINGS "--lod-error 0.1 -o grown.png --stats -");
    expect_no_text(grown.err, "warning");
    assert_false(flag_at(parse_json(grown.out), "overflow"));
    run(0, "tessera render " RINGS "--lod-error 0.1 -o roomy.png && cmp grown.png roomy.png");
}

static void expect_percentiles(json_t *times) {
    assert_true(number_at(times, "p50") > 0);
    assert_true(number_at(times, "p95") >= number_at(times, "p50"));
    assert_true(number_at(times, "mean") > 0 && number_at(times, "mean") <= number_at(times, "max"));
}

static void bench_reports_times_and_saves_its_last_frame(void **state) {
    (void)state;
    const outcome result = run(0, "tessera bench " RINGS "--samples 3 --json -o timed.png");
    json_t *bench = parse_json(result.out);
    expect_near(number_at(bench, "samples"), 3, 0);
    expect_percentiles(value_at(bench, "cpu_ms"));
    expect_percentiles(value_at(bench, "wall_ms"));
    assert_true(number_at(bench, "wall_ms.p50") >= number_at(bench, "cpu_ms.p50"));
    if (flag_at(bench, "adapter.timer")) {
        expect_percentiles(value_at(bench, "gpu_ms"));
        assert_true(number_at(bench, "passes.0.gpu_ms.p95") <= number_at(bench, "gpu_ms.p95"));
    }
    assert_true(number_at(bench, "device_bytes") > number_at(bench, "resident_bytes"));
    run(0, "tessera render " RINGS "-o still.png && cmp timed.png still.png");

    const bool software = flag_at(bench, "adapter.software");
    assert_int_equal(flag_at(bench, "timings_void"), software);
    assert_int_equal(strstr(result.err, "software") != NULL, software);
    const outcome text = run(0, "tessera bench " RINGS "--samples 1 --limits baseline");
    assert_int_equal(strstr(text.out, "void") != NULL, software);
    expect_text(text.out, "no timer");
    expect_text(text.out, "262,144 triangles in 16 instances");
}

static void verify_passes_and_exercises_every_cull(void **state) {
    (void)state;
    json_t *verdict = parse_json(run(0, "tessera verify " RINGS "--lod-error 0.1 --views 5 --json").out);
    assert_true(flag_at(verdict, "passed"));
    expect_near(number_at(verdict, "views"), 5, 0);
    expect_near(number_at(verdict, "frames"), 10, 0);
    assert_true(number_at(verdict, "skipped.frustum") > 0);
    assert_true(number_at(verdict, "skipped.cone") > 0);
    assert_true(number_at(verdict, "skipped.occlusion") > 0);
    assert_true(number_at(verdict, "triangles_checked") > 0);
    assert_true(json_is_null(value_at(verdict, "fault")));
}

static void verify_stops_at_a_fault_and_says_how_to_see_it(void **state) {
    (void)state;
    const outcome result = run(1, "RIG=fault tessera_rigged verify ring.ply --size 61x45 -o fault.png");
    expect_text(result.out, "1 wrongly");
    expect_text(result.out, "FAILED");
    expect_text(result.err, "view 2 has a fault: a planted fault");
    expect_text(result.err, "--eye ");
    run(0, "tessera render ring.ply --size 61x45 " NO_EFFECTS "-o again.png %s", strstr(result.err, "--eye "));
    run(0, "cmp fault.png again.png");
}

static void a_listed_adapter_can_be_chosen(void **state) {
    (void)state;
    json_t *adapters = parse_json(run(0, "tessera adapters --json").out);
    const char *name = text_at(adapters, "0.name");
    expect_text(run(0, "tessera adapters").out, name);
    const outcome result =
        run(0, "tessera render steps.ply --size 1x1 " NO_EFFECTS "-o dot.png --stats - --adapter '%s'", name);
    assert_string_equal(text_at(parse_json(result.out), "adapter.name"), name);

    const char *command = "tessera render steps.ply --size 1x1 " NO_EFFECTS "-o dot.png --stats - --adapter";
    expect_near(number_at(adapters, "0.index"), 0, 0);
    assert_string_equal(text_at(parse_json(run(0, "%s 0", command).out), "adapter.name"), name);
    expect_text(run(1, "%s 99", command).err, "there is no adapter 99; this machine has 0 ");
    expect_text(run(1, "%s 1234567", command).err, "no adapter's name contains \"1234567\"");
    assert_int_equal(read_png("dot.png").width, 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(culls_are_counted_and_change_no_pixel),
        cmocka_unit_test(stats_describe_the_frame),
        cmocka_unit_test(overflow_is_outgrown_unless_a_limit_was_set),
        cmocka_unit_test(bench_reports_times_and_saves_its_last_frame),
        cmocka_unit_test(verify_passes_and_exercises_every_cull),
        cmocka_unit_test(verify_stops_at_a_fault_and_says_how_to_see_it),
        cmocka_unit_test(a_listed_adapter_can_be_chosen),
    };
    return cmocka_run_group_tests(tests, harness_enter, harness_leave);
}
