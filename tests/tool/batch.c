// Sequences: their cameras, their files, and what happens when a run goes wrong.
#include "arrays.h"
#include "harness.h"
#include "pictures.h"
#include "skip.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

#define WIDTH 64
#define HEIGHT 48
#define SMALL "--size 64x48 " NO_EFFECTS
#define TURNING "tessera render steps.ply " SMALL "--turntable "

typedef struct point {
    double v[4];
} point;

static point times(json_t *camera, const char *matrix, point given) {
    point result = {{0}};
    for (int i = 0; i < 16; i++) {
        char path[40];
        snprintf(path, sizeof path, "%s.%d.%d", matrix, i / 4, i % 4);
        result.v[i / 4] += number_at(camera, path) * given.v[i % 4];
    }
    return result;
}

static point unproject(json_t *camera, double u, double v, double depth) {
    const double spread = strcmp(text_at(camera, "type"), "orthographic") == 0 ? 1.0 : depth;
    const double x = (u - number_at(camera, "intrinsics.cx")) / number_at(camera, "intrinsics.fx");
    const double y = (number_at(camera, "intrinsics.cy") - v) / number_at(camera, "intrinsics.fy");
    return times(camera, "camera_to_world", (point){{spread * x, spread * y, -depth, 1.0}});
}

// Every pixel of survey.ply must land on one of its two squares, and come back to where it was.
static void expect_the_survey(const char *depth_path, const char *camera_path) {
    json_t *camera = read_json(camera_path);
    const picture depths = read_pfm(depth_path);
    uint32_t counts[2] = {0};
    for (uint32_t i = 0; i < WIDTH * HEIGHT; i++) {
        const uint32_t column = i % WIDTH;
        const uint32_t row = i / WIDTH;
        const double depth = depth_at(depths, column, row);
        if (depth == 0.0) {
            continue;
        }
        const point world = unproject(camera, column + 0.5, row + 0.5, depth);
        const bool is_green = world.v[2] > 4000000.625;
        counts[is_green]++;
        expect_near(world.v[0], 500000.25 + (is_green ? 1 : -1), 1.002);
        expect_near(world.v[1], 100 + (is_green ? -1 : 1), 1.002);
        expect_near(world.v[2], 4000000.125 + is_green, 0.002);

        const point clip = times(camera, "projection", times(camera, "view", world));
        expect_near((1 + clip.v[0] / clip.v[3]) * WIDTH / 2, column + 0.5, 1e-3);
        expect_near((1 - clip.v[1] / clip.v[3]) * HEIGHT / 2, row + 0.5, 1e-3);
    }
    assert_true(counts[0] > 30 && counts[1] > 30);
}

static void depth_unprojects_onto_the_model(void **state) {
    (void)state;
    run(0, "tessera render survey.ply --size 64x48 --shadows off --scale 0.75 --turntable --duration 16 --fps 1 "
           "--frames 14:15 -o c%%d.png --depth d%%d.pfm --cameras k%%d.json");
    expect_the_survey("d14.pfm", "k14.json");
    expect_the_survey("d15.pfm", "k15.json");
    expect_near(number_at(read_json("k15.json"), "frame"), 15, 0);

    run(0, "echo '{\"version\": 1, \"keys\": [{\"time\": 0, \"eye\": [500003, 102, 4000006], \"up\": [1, 2, 0],"
           "\"target\": [500000, 100, 4000000], \"ortho\": 7}]}' >flat.json");
    run(0, "tessera render survey.ply " SMALL "--camera-path flat.json -o c.png --depth d.pfm --cameras k.json");
    expect_the_survey("d.pfm", "k.json");
    expect_near(number_at(read_json("k.json"), "intrinsics.fy"), HEIGHT / 7.0, 1e-5);
    expect_near(number_at(read_json("k.json"), "eye.2"), 4000006, 1e-5);
}

static void a_frame_is_the_picture_at_its_time(void **state) {
    (void)state;
    const char *command = "tessera render steps.ply " SMALL "--camera-path $TESSERA_CASES/camera_path_1.json";
    run(0, "%s --time 0.125 --fps 8 --frames 1 -o '100%%%%_%%03d.png' --cameras k%%d.json", command);
    run(0, "%s --time 0.25 -o still.png && cmp still.png 100%%_001.png", command);
    json_t *camera = read_json("k1.json");
    expect_near(number_at(camera, "time"), 0.25, 0);
    expect_near(number_at(camera, "eye.0"), 0.5, 1e-6);

    run(0, "tessera bench steps.ply " SMALL "--camera-path $TESSERA_CASES/camera_path_1.json --time 0.2 --samples 3 "
           "--cameras timed.json");
    expect_near(number_at(read_json("timed.json"), "eye.0"), 0.5, 1e-6);
}

static void a_turntable_goes_round_and_keeps_the_model_in_view(void **state) {
    (void)state;
    run(0, "tessera render table.ply " SMALL "--turntable --duration 1 --fps 8 --frames 0:8 -o t%%d.png "
           "--depth t%%d.pfm --cameras t%%d.json && cmp t0.png t8.png");
    json_t *start = read_json("t0.json");
    expect_near(number_at(read_json("t2.json"), "eye.0"), number_at(start, "eye.2"), 1e-4);
    expect_near(number_at(read_json("t2.json"), "eye.2"), -number_at(start, "eye.0"), 1e-4);
    for (int frame = 0; frame < 8; frame++) {
        char name[32];
        snprintf(name, sizeof name, "t%d.pfm", frame);
        const picture depths = read_pfm(name);
        assert_true(depth_at(depths, WIDTH / 2, HEIGHT / 2) > 0.0f);
        for (uint32_t y = 0; y < HEIGHT; y++) {
            assert_true(depth_at(depths, 0, y) == 0.0f && depth_at(depths, WIDTH - 1, y) == 0.0f);
        }
    }
}

// A pixel is an eighth of a unit, and the camera slides right by a unit a second.
static void motion_is_from_the_frame_before(void **state) {
    (void)state;
    run(0, "echo '{\"version\": 1, \"keys\": [{\"time\": 0, \"eye\": [0, 0, 5], \"target\": [0, 0, 0], \"ortho\": 6},"
           "{\"time\": 1, \"eye\": [1, 0, 5], \"target\": [1, 0, 0]}]}' >slide.json");
    const char *command = "tessera render steps.ply " SMALL "--camera-path slide.json --show motion --fps 4";
    run(0, "%s --frames 0 -o m%%d.png && %s --frames 2 -o m%%d.png --flow m%%d.pfm", command, command);
    expect_near(element_at(read_any_pfm("m2.pfm"), 20, 16, 0), -2, 1e-3);
    assert_int_equal(red_at(read_png("m0.png"), 20, 16), 128);
    expect_near(red_at(read_png("m2.png"), 20, 16), 128 - 4 * 2, 1);
}

static void a_rerun_draws_only_what_is_not_finished(void **state) {
    (void)state;
    const char *command = TURNING "--frames 0:3 -o rerun/c%d.png --ids rerun/i%d.png --skip-finished";
    run(0, "mkdir rerun && %s && cp -r rerun whole", command);
    run(0, "cd rerun && touch -t 200001010000 c0.png && echo stale >c2.png && rm i1.png && : >c3.png");
    run(0, "%s && diff -r rerun whole && test rerun/c0.png -ot steps.ply", command);
    expect_text(run(0, "%s --threads 1", command).err, "finished already");
    run(0, "%s --exposure 0.5 && ! cmp -s rerun/c0.png whole/c0.png", command);
    run(0, "%s --size 20x20", command);
    assert_int_equal(read_png("rerun/c3.png").width, 20);
}

static void a_file_of_another_output_is_not_finished(void **state) {
    (void)state;
    run(0, TURNING "--frames 0 --skip-finished -o same%%d.png && cp same0.png picture.png");
    run(0, TURNING "--frames 0 --skip-finished --albedo same%%d.png && ! cmp -s same0.png picture.png");
}

static void an_interrupted_run_leaves_whole_frames(void **state) {
    (void)state;
    run(143, "mkdir cut; " TURNING "--frames 0:99999 -o cut/c%%05d.png --depth cut/d%%05d.pfm & "
             "while kill -0 $! && test ! -e cut/c00002.png; do sleep 0.05; done; kill $!; wait $!");
    run(0, "test $(ls -A cut | wc -l) = $((2 * $(ls cut/*.png | wc -l)))");
    run(0, "for c in cut/c*.png; do n=${c#cut/c}; test -s cut/d${n%%png}pfm || exit 1; done");
    run(0, "cp $(ls cut/*.png | tail -n 1) last.png");
    assert_int_equal(read_png("last.png").width, WIDTH);
}

static void a_file_that_cannot_be_written_is_named(void **state) {
    (void)state;
    expect_text(run(1, TURNING "--frames 0:1 -o ring.ply/c%%d.png").err, "'ring.ply/c0.png': Not a directory");
    expect_text(run(1, "touch f1 && " TURNING "--frames 0:1 -o f%%d/c.png").err, "'f1/c.png': Not a directory");
    run(0, "test -s f0/c.png");
    if (strcmp(run(0, "test -c /dev/full && echo yes || :").out, "yes\n") != 0) {
        skip_because("this machine has no /dev/full");
    }
    run(0, "mkdir full && ln -s /dev/full full/d1.pfm");
    expect_text(run(1, TURNING "--frames 0:99999 -o full/c%%d.png --depth full/d%%d.pfm").err,
                "cannot write 'full/d1.pfm': No space left");
    run(0, "test -s full/c0.png && test ! -e full/c1.png && ! ls -A full | grep tmp");
}

static void wrong_usage_is_refused(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {"--frames 0:1 -o %s.png", "has a % that is none of"},
        {"--frames 0:1 -o a%d%n.png", "has a % that is none of"},
        {"--frames 0:1 -o a%0999d.png", "has a % that is none of"},
        {"--frames 0:1 -o a%", "has a % that is none of"},
        {"--frames 0:1 -o a%d.png --stats -", "--stats needs a place for the frame's number"},
        {"--frames 10:11 -o a%d.png --ids a%02d.png", "both write to 'a10.png'"},
        {"--frames 0:1 -o a%d.png --cameras p%d.json --camera-path p0.json", "would overwrite the camera path"},
        {"--frames 5:4 -o a%d.png", "ends before it starts"},
        {"--frames 0-4 -o a%d.png", "as in 0:239"},
        {"--frames 0:301 --fly -o a%d.png", "frame 301, at 10.0333 s, is past the end"},
        {"--turntable --fly -o a.png", "only one of"},
        {"--skip-finished -o a.png", "needs --frames"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof cases[0]; i++) {
        expect_text(run(2, "tessera render steps.ply %s", cases[i][0]).err, cases[i][1]);
    }
    expect_text(run(1, "tessera render steps.ply --camera-path ring.ply -o a.png").err, "'ring.ply': line 1");
    expect_text(run(1, "tessera render steps.ply --camera-path none.json -o a.png").err, "cannot read the camera path");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(depth_unprojects_onto_the_model),
        cmocka_unit_test(a_frame_is_the_picture_at_its_time),
        cmocka_unit_test(a_turntable_goes_round_and_keeps_the_model_in_view),
        cmocka_unit_test(motion_is_from_the_frame_before),
        cmocka_unit_test(a_rerun_draws_only_what_is_not_finished),
        cmocka_unit_test(a_file_of_another_output_is_not_finished),
        cmocka_unit_test(an_interrupted_run_leaves_whole_frames),
        cmocka_unit_test(a_file_that_cannot_be_written_is_named),
        cmocka_unit_test(wrong_usage_is_refused),
    };
    return cmocka_run_group_tests(tests, harness_enter, harness_leave);
}
