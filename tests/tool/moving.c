// Demos that move: --time, their cameras, their motion and their timings.
#include "harness.h"
#include "pictures.h"

#define WIDTH 96
#define HEIGHT 54
#define BIRDS 3000
#define SWARM "demo:swarm --count 3000 --size 96x54 " NO_EFFECTS
#define VOXELS "demo:voxels --count 2 --size 96x54 " NO_EFFECTS

// The dunes are the first instance.
#define DUNES_ID 1

static void the_picture_depends_on_the_time_alone(void **state) {
    (void)state;
    run(0, "tessera render " VOXELS "--time 2 -o first.png && tessera render " VOXELS "--time 2 -o second.png");
    run(0, "cmp first.png second.png");
}

// The camera flies forwards, so the ground at the bottom slides down: by half a pixel, at this size.
static void there_is_motion_from_the_start(void **state) {
    (void)state;
    run(0, "tessera render " VOXELS "--size 480x270 --show motion -o start.png");
    assert_true(green_at(read_png("start.png"), 240, 269) > 128);
}

static void a_given_camera_stands_still_while_the_demo_moves(void **state) {
    (void)state;
    run(0, "tessera render " SWARM "--time 1 --eye 0,90,1 --target 0,0,0 --show motion -o motion.png --ids ids.png");
    const picture motion = read_png("motion.png");
    const picture ids = read_png("ids.png");
    uint32_t moving_birds = 0;
    for (uint32_t i = 0; i < WIDTH * HEIGHT; i++) {
        const uint32_t x = i % WIDTH;
        const uint32_t y = i / WIDTH;
        const bool moves = red_at(motion, x, y) != 128 || green_at(motion, x, y) != 128;
        assert_int_not_equal(id_at(ids, x, y), 0);
        assert_false(moves && id_at(ids, x, y) == DUNES_ID);
        moving_birds += moves;
    }
    assert_true(moving_birds > 0);
}

static void bench_advances_the_demo_and_times_its_edits(void **state) {
    (void)state;
    json_t *bench = parse_json(run(0, "tessera bench " SWARM "--time 0.95 --samples 3 --json -o timed.png").out);
    expect_near(number_at(bench, "scene.instances"), BIRDS + 1, 0);
    assert_true(number_at(bench, "edit_ms.p50") > 0);
    assert_true(number_at(bench, "edit_ms.max") <= number_at(bench, "advance_ms.max"));
    assert_true(number_at(bench, "edit_and_cpu_ms.p95") > number_at(bench, "cpu_ms.p95"));
    assert_true(number_at(bench, "frame_upload_bytes.p50") > BIRDS * sizeof(float[3]));
    assert_true(json_is_null(value_at(bench, "streaming")));
    run(0, "tessera render " SWARM "--time 1 -o still.png && cmp timed.png still.png");
}

static void what_needs_a_still_scene_is_refused(void **state) {
    (void)state;
    expect_text(run(1, "tessera bake demo:voxels -o out.tess").err, "moves, and a .tess file holds only");
    expect_text(run(1, "tessera render " VOXELS "--grid 2 -o out.png").err, "because it moves");
    expect_text(run(1, "tessera render " VOXELS "--memory 0.1 -o out.png").err, "give --memory");
    expect_text(run(0, "tessera info demo:voxels").err, "only the part of demo:voxels that stands still");
    run(0, "test ! -e out.tess && test ! -e out.png");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_picture_depends_on_the_time_alone),
        cmocka_unit_test(there_is_motion_from_the_start),
        cmocka_unit_test(a_given_camera_stands_still_while_the_demo_moves),
        cmocka_unit_test(bench_advances_the_demo_and_times_its_edits),
        cmocka_unit_test(what_needs_a_still_scene_is_refused),
    };
    return cmocka_run_group_tests(tests, harness_enter, harness_leave);
}
