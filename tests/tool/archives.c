// Drawing .tess files: as their sources, within a budget, in flight, and damaged.
#include "harness.h"
#include "models.h"
#include "pictures.h"
#include "skip.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define WIDTH 96
#define HEIGHT 48
#define SMALL "--size 96x48 " NO_EFFECTS
#define MEBIBYTE (1024.0 * 1024.0)

// Straight down on most of the hills, which fill the picture.
#define OVERVIEW SMALL "--eye 0,5,0 --target 0,0,0 --ortho 7.5 --lod-error 0.1 "

static double pinned_bytes, all_bytes, file_bytes;

static int enter(void **state) {
    if (harness_enter(state) != 0) {
        return -1;
    }
    write_hills();
    json_t *baked = parse_json(run(0, "tessera bake hills.gltf -o hills.tess --json").out);
    pinned_bytes = number_at(baked, "pinned_bytes");
    all_bytes = number_at(baked, "device_bytes");
    file_bytes = number_at(baked, "file_bytes");
    return 0;
}

// In MiB: what is pinned, and this share of the rest.
static double budget_for(double share) {
    return (pinned_bytes + share * (all_bytes - pinned_bytes)) / MEBIBYTE;
}

static void expect_same_frames(const char *source, const char *options) {
    run(0, "tessera bake \"%s\" -o stored.tess", source);
    run(0, "tessera render \"%s\" %s -o source.png --depth source.pfm", source, options);
    run(0, "tessera render stored.tess %s -o stored.png --depth stored.pfm", options);
    run(0, "cmp source.png stored.png && cmp source.pfm stored.pfm # %s", source);
}

static void a_file_draws_the_bytes_of_its_source(void **state) {
    (void)state;
    expect_same_frames("ring.ply", "--size 96x48 --shadow-size 128 --shadow-cascades 1 --grid 2 --lod-error 0.1");
    expect_same_frames("panes.gltf", SMALL "--camera 1");
    expect_same_frames("survey.ply", SMALL "--two-sided --eye 500000,100,3999994 --target 500000,100,4000000");
    expect_same_frames("$TESSERA_CASES/mirrored_instances.gltf", SMALL);
    expect_same_frames("$TESSERA_CASES/windows_paths/tile.obj", SMALL);
}

static void real_models_draw_the_bytes_of_their_sources(void **state) {
    (void)state;
    const char *data = getenv("TESSERA_DATA");
    if (data == NULL || access(data, R_OK) != 0) {
        skip_without_data();
    }
    expect_same_frames("$TESSERA_DATA/gltf/SheenChair/SheenChair.gltf", SMALL "--lod-error 0.1");
    expect_same_frames("$TESSERA_DATA/gltf/LightsPunctualLamp-512.glb", SMALL);
}

static void two_sided_can_be_baked_in(void **state) {
    (void)state;
    run(0, "tessera bake panes.gltf -o both.tess --two-sided");
    json_t *stats =
        parse_json(run(0, "tessera render both.tess " SMALL "--eye 0,0,-6 --target 0,0,0 -o back.png --stats -").out);
    assert_true(number_at(stats, "covered_pixels") > 200);
    run(0, "tessera bake panes.gltf -o one.tess");
    stats =
        parse_json(run(0, "tessera render one.tess " SMALL "--eye 0,0,-6 --target 0,0,0 -o back.png --stats -").out);
    expect_near(number_at(stats, "covered_pixels"), 0.0, 0.0);
}

static void compressed_textures_look_like_plain_ones(void **state) {
    (void)state;
    run(0, "for format in plain bc7; do "
           "tessera bake \"$TESSERA_CASES/windows_paths/tile.obj\" -o $format.tess --textures $format && "
           "tessera render $format.tess " SMALL "--show albedo -o $format.png || exit; done");
    run(1, "cmp plain.tess bc7.tess");
    const picture plain = read_png("plain.png");
    const picture compressed = read_png("bc7.png");
    for (uint32_t i = 0; i < WIDTH * HEIGHT; i++) {
        expect_near(red_at(compressed, i % WIDTH, i / WIDTH), red_at(plain, i % WIDTH, i / WIDTH), 4);
    }
}

// The largest difference in depth within each quarter of the picture's width.
static void compare_quarters(picture exact, picture coarse, double errors[4]) {
    memset(errors, 0, 4 * sizeof *errors);
    for (uint32_t i = 0; i < WIDTH * HEIGHT; i++) {
        const uint32_t x = i % WIDTH;
        const double error = fabsf(depth_at(coarse, x, i / WIDTH) - depth_at(exact, x, i / WIDTH));
        errors[x * 4 / WIDTH] = fmax(errors[x * 4 / WIDTH], error);
    }
}

static void a_tight_budget_coarsens_evenly_and_loses_nothing(void **state) {
    (void)state;
    const outcome roomy = run(0, "tessera render hills.tess " OVERVIEW "-o roomy.png --depth roomy.pfm --stats -");
    expect_no_text(roomy.err, "warning");
    expect_near(number_at(parse_json(roomy.out), "paging.coarsening"), 1, 0);

    const double budget = budget_for(0.15);
    const outcome tight =
        run(0, "tessera render hills.tess " OVERVIEW "--memory %f -o tight.png --depth tight.pfm --stats -", budget);
    json_t *stats = parse_json(tight.out);
    expect_text(tight.err, "that --memory allows");
    expect_no_text(strstr(tight.err, "warning") + 1, "warning");
    assert_true(number_at(stats, "resident_bytes") <= budget * MEBIBYTE);
    assert_true(number_at(stats, "paging.coarsening") > 1 && number_at(stats, "paging.resident_pages") > 0);
    assert_true(number_at(stats, "drawn.triangles") < number_at(parse_json(roomy.out), "drawn.triangles"));
    expect_near(number_at(stats, "paging.missing_pages"), 0, 0);
    expect_near(number_at(stats, "covered_pixels"), WIDTH * HEIGHT, 0);

    double errors[4];
    compare_quarters(read_pfm("roomy.pfm"), read_pfm("tight.pfm"), errors);
    for (int i = 0; i < 4; i++) {
        assert_true(errors[i] > 0 && errors[i] < 3 * errors[(i + 1) % 4]);
    }

    // A source that does not fit is paged in the same way.
    run(0, "tessera render hills.gltf " OVERVIEW "--memory %f -o source.png && cmp source.png tight.png", budget);
}

static void a_source_that_fits_is_not_paged(void **state) {
    (void)state;
    json_t *stats = parse_json(run(0, "tessera render steps.ply " SMALL "--memory 0.5 -o out.png --stats -").out);
    assert_true(json_is_null(value_at(stats, "paging")));
}

static void too_small_a_budget_says_what_would_do(void **state) {
    (void)state;
    const outcome refused = run(1, "tessera render hills.tess " OVERVIEW "--memory 0.001 -o none.png");
    expect_text(refused.err, "give --memory ");
    const double needed = strtod(strstr(refused.err, "give --memory ") + strlen("give --memory "), NULL);
    expect_near(needed, pinned_bytes / MEBIBYTE, 0.001);
    const outcome least = run(0, "tessera render hills.tess " OVERVIEW "--memory %f -o least.png --stats -", needed);
    expect_text(least.err, "that --memory allows");
    expect_near(number_at(parse_json(least.out), "covered_pixels"), WIDTH * HEIGHT, 0);
}

static void a_damaged_page_fails_whatever_needs_it(void **state) {
    (void)state;
    copy_damaged("hills.tess", "damaged.tess", (size_t)file_bytes / 2, 1);
    static const char *const commands[] = {"render --lod-error 0", "verify --lod-error 1000",
                                           "bench --lod-error 0 --samples 1"};
    for (size_t i = 0; i < 3; i++) {
        const outcome result = run(1, "tessera %s damaged.tess " SMALL "-o damaged.png", commands[i]);
        expect_text(result.err, "damaged.tess");
        expect_text(result.err, "page");
        expect_text(result.err, "TESS_ERROR_MALFORMED");
        run(0, "test ! -e damaged.png");
    }
    run(0, "tessera render damaged.tess " SMALL "--lod-error 1000 -o coarse.png");
}

static void verify_checks_pages_and_paged_frames(void **state) {
    (void)state;
    json_t *verdict = parse_json(
        run(0, "tessera verify hills.tess " SMALL "--lod-error 0.1 --views 3 --memory %f --json", budget_for(0.2)).out);
    assert_true(flag_at(verdict, "passed"));
    json_t *info = parse_json(run(0, "tessera info hills.tess --json").out);
    expect_near(number_at(verdict, "pages_checked"), number_at(info, "file.pages"), 0);
}

// The cameras stand unevenly along a line, so only an even speed is at its middle after half the time.
static void a_flight_keeps_an_even_speed(void **state) {
    (void)state;
    run(0, "tessera render hills.tess " SMALL "--fly --duration 4 --time 2 -o out.png --depth flown.pfm");
    run(0, "tessera render hills.tess " SMALL "--camera 0 --eye 0,4,0 --target 0,0,0 -o out.png --depth placed.pfm");
    double errors[4];
    compare_quarters(read_pfm("placed.pfm"), read_pfm("flown.pfm"), errors);
    for (int i = 0; i < 4; i++) {
        expect_near(errors[i], 0, 0.01);
    }

    // At 6 units a second, the ground slides left by 0.1 a frame.
    run(0, "tessera render hills.tess " SMALL "--fly --duration 4 --time 2 --show motion -o motion.png");
    const picture motion = read_png("motion.png");
    const double pixels_a_unit = HEIGHT / (2 * tan(0.4) * depth_at(read_pfm("flown.pfm"), WIDTH / 2, HEIGHT / 2));
    expect_near(red_at(motion, WIDTH / 2, HEIGHT / 2), 128 - 4 * 0.1 * pixels_a_unit, 1);
    expect_near(green_at(motion, WIDTH / 2, HEIGHT / 2), 128, 1);
}

static void bench_flies_from_cold_within_the_budget(void **state) {
    (void)state;
    const double budget = budget_for(0.3);
    json_t *bench = parse_json(run(0,
                                   "tessera bench hills.tess " SMALL "--lod-error 0.1 --fly --samples 24 --fps 60 "
                                   "--memory %f --json -o last.png",
                                   budget)
                                   .out);
    assert_true(number_at(bench, "streaming.open_ms") < number_at(bench, "streaming.first_frame_ms"));
    assert_true(number_at(bench, "streaming.first_frame_ms") < number_at(bench, "streaming.settled_frame_ms"));
    assert_true(number_at(bench, "streaming.warm_up_ms") > 0);
    assert_true(number_at(bench, "streaming.peak_resident_bytes") > pinned_bytes);
    assert_true(number_at(bench, "streaming.peak_resident_bytes") <= budget * MEBIBYTE);
    assert_true(number_at(bench, "streaming.loads") > 0 && number_at(bench, "streaming.read_bytes") > 0);
    assert_true(number_at(bench, "streaming.missing_pages.max") > 0);
    assert_true(number_at(bench, "streaming.lod_error.p50") >= 0.1);
    assert_true(json_is_null(value_at(bench, "edit_ms")));
    expect_near(number_at(bench, "covered_pixels"), WIDTH * HEIGHT, 0);
    assert_int_equal(read_png("last.png").width, WIDTH);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_file_draws_the_bytes_of_its_source),
        cmocka_unit_test(real_models_draw_the_bytes_of_their_sources),
        cmocka_unit_test(two_sided_can_be_baked_in),
        cmocka_unit_test(compressed_textures_look_like_plain_ones),
        cmocka_unit_test(a_tight_budget_coarsens_evenly_and_loses_nothing),
        cmocka_unit_test(a_source_that_fits_is_not_paged),
        cmocka_unit_test(too_small_a_budget_says_what_would_do),
        cmocka_unit_test(a_damaged_page_fails_whatever_needs_it),
        cmocka_unit_test(verify_checks_pages_and_paged_frames),
        cmocka_unit_test(a_flight_keeps_an_even_speed),
        cmocka_unit_test(bench_flies_from_cold_within_the_budget),
    };
    return cmocka_run_group_tests(tests, enter, harness_leave);
}
