// Cameras through the tool: what --cameras writes is read back, and so is what people write themselves.
#include "tool/harness.h"

#include <tessera/camera_path.h>
#include <tessera/load.h>

#include <stdio.h>
#include <string.h>

#define STEPS "tessera render steps.ply " NO_EFFECTS
#define SURVEY "tessera render survey.ply " NO_EFFECTS
#define SMALL "--size 64x48 "
#define FIRST "-o a.png --depth a.pfm --cameras a.json "
#define SECOND "-o b.png --depth b.pfm --cameras b.json "
#define ALIKE "cmp a.png b.png && cmp a.pfm b.pfm"

#define HEAD "{\"width\": 64, \"height\": 48, \"intrinsics\": {\"fx\": 50, \"fy\": 52, \"cx\": 32, \"cy\": 24}, "
#define POSE "\"camera_to_world\": [[0, 0, 1, 7], [0, 1, 0, 2], [-1, 0, 0, 3]]"

static void write_text(const char *path, const char *text) {
    FILE *file = fopen(path, "wb");
    assert_non_null(file);
    fputs(text, file);
    assert_int_equal(fclose(file), 0);
}

static void what_is_written_gives_the_same_picture(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {STEPS, ""},
        {STEPS, "--eye 3.3,2.1,7.7 --target 0.1,0,0 --fov 33.3 --near 7.5 --far 8.9"},
        {STEPS "--up z ", "--eye 0,0,9 --target 0,0,0"},
        {STEPS, "--eye 3,2,7 --ortho 5.3 --far 8.2"},
        {STEPS, "--intrinsics 61.3,55.1,20.7,30.2"},
        {STEPS, "--intrinsics 61.3,55.1,30.7,25.2 --distortion -0.3,0.1,0.01,0.02,0,0.1,0,0 --far 40"},
        {SURVEY, "--fov 100 --fisheye 0.1,0,0.01,0"},
        {SURVEY, ""},
        {SURVEY, "--eye 500003.001,102,4000006 --ortho 7"},
        {SURVEY, "--pose 0.8,0.6,0,500000.3,0.6,-0.8,0,100.1,0,0,-1,4000006.2 --pose-axes opencv"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof cases[0]; i++) {
        expect_no_text(run(0, "%s" SMALL FIRST "%s", cases[i][0], cases[i][1]).err, "warning");
        run(0, "%s" SECOND "--camera a.json && " ALIKE, cases[i][0]);
        run(0, "cat b.json | %s -o b.png --depth b.pfm --camera-path /dev/stdin && " ALIKE, cases[i][0]);
    }
}

static void a_sequence_is_followed_frame_by_frame(void **state) {
    (void)state;
    run(0,
        SURVEY SMALL "--show motion --turntable --duration 3 --fps 7 --frames 2:5 -o a%%d.png --cameras k%%02d.json");
    run(0, SURVEY "--show motion --camera-path k%%02d.json --fps 24 --frames 4:5 -o b%%d.png");
    run(0, "cmp a4.png b4.png && cmp a5.png b5.png && ! cmp b4.png b5.png");
    expect_text(run(1, SURVEY "--camera-path k%%02d.json --frames 4:6 -o b%%d.png").err, "'k06.json'");
    expect_text(run(1, SURVEY "--camera-path k%%02d.json --frames 4:5 -o b%%d.png --cameras k%%02d.json").err,
                "would overwrite");

    const char *resume = SURVEY "--camera-path k%02d.json --skip-finished -o c%d.png --frames";
    run(0, "%s 3:5", resume);
    expect_text(run(0, "%s 4:4", resume).err, "finished already");
    run(0, "cp k02.json k04.json");
    expect_no_text(run(0, "%s 4:4", resume).err, "finished already");

    tess_camera_path *path = NULL;
    const tess_camera_frames frames = {
        .pattern = "k%02d.json", .first = 3, .last = 3, .start_time = 1, .frame_rate = 2};
    assert_int_equal(tess_camera_path_read_frames(&frames, NULL, &path, NULL), TESS_OK);
    const double origin[3] = {500000, 100, 4000000};
    const double ends[2] = {number_at(read_json("k02.json"), "eye.0"), number_at(read_json("k03.json"), "eye.0")};
    expect_near(origin[0] + tess_camera_path_at(path, 0.0, origin).eye.x, ends[0], 1e-5);
    expect_near(origin[0] + tess_camera_path_at(path, 2.25, origin).eye.x, (ends[0] + ends[1]) / 2, 1e-5);
    tess_camera_path_destroy(path);
}

static void a_sequence_with_a_lens_has_the_frames_of_stills(void **state) {
    (void)state;
    run(0, STEPS SMALL "--fov 90 --fisheye 0.1,0,0,0 --turntable --fps 2 --frames 0:2 -o f%%d.png --depth f%%d.pfm "
                       "--flow m%%d.pfm --cameras f%%d.json");
    run(0, STEPS
        "--camera-path f%%d.json --frames 2:2 -o g%%d.png --flow n%%d.pfm && cmp f2.png g2.png && cmp m2.pfm n2.pfm");
    run(0, STEPS "--camera f2.json -o b.png --depth b.pfm && cmp f2.pfm b.pfm");
}

static void an_edit_of_the_pose_or_the_intrinsics_counts(void **state) {
    (void)state;
    run(0, SURVEY SMALL FIRST);
    json_t *camera = read_json("a.json");
    const double moved = number_at(camera, "camera_to_world.0.3") + 0.001;
    json_real_set(value_at(camera, "camera_to_world.0.3"), moved);
    json_real_set(value_at(camera, "intrinsics.fx"), 70.0);
    assert_int_equal(json_dump_file(camera, "edited.json", 0), 0);
    run(0, SURVEY SECOND "--camera edited.json");
    json_t *drawn = read_json("b.json");
    expect_near(number_at(drawn, "eye.0"), moved, 1e-6);
    expect_near(number_at(drawn, "camera_to_world.1.2"), number_at(camera, "camera_to_world.1.2"), 1e-6);
    expect_near(number_at(drawn, "intrinsics.fx"), 70.0, 0.0);

    run(0, SURVEY SECOND "--camera edited.json --size 128x128");
    expect_near(number_at(read_json("b.json"), "intrinsics.fx"), 140.0, 1e-4);
    expect_near(number_at(read_json("b.json"), "intrinsics.cy"), 64.0, 1e-4);
}

static void every_way_to_write_a_pose_gives_one_camera(void **state) {
    (void)state;
    static const char *const texts[] = {
        HEAD POSE "}",
        "\xEF\xBB\xBF" HEAD "\r\n\t\"camera_to_world\": [[0, 0, 2, 7], [0, 2, 0, 2], [-2, 0, 0, 3], [0, 0, 0, 1]]}\r\n",
        HEAD "\"axes\": \"opencv\", \"camera_to_world\": [[0, 0, -1, 7], [0, -1, 0, 2], [-1, 0, 0, 3]]}",
        HEAD "\"axes\": \"opencv\", \"view\": [[0, 0, -1, 3], [0, -1, 0, 2], [-1, 0, 0, 7]]}",
    };
    for (size_t i = 0; i < 2 * sizeof texts / sizeof texts[0]; i++) {
        write_text("own.json", texts[i / 2]);
        run(0, i % 2 && i / 2 != 1 ? "iconv -t UTF-16 own.json >saved.json" : "cp own.json saved.json");
        tess_camera camera;
        uint32_t size[2];
        assert_int_equal(tess_camera_read("saved.json", (double[]){1, 1, 1}, &camera, size, NULL), TESS_OK);
        const tess_mat4 expected = {{0, 0, -1, 0, 0, 1, 0, 0, 1, 0, 0, 0, 6, 1, 2, 1}};
        const tess_mat4 pose = tess_camera_pose(&camera, TESS_AXES_OPENGL);
        for (size_t k = 0; k < 16; k++) {
            expect_near(pose.m[k], expected.m[k], 1e-7);
        }
        assert_true(size[0] == 64 && size[1] == 48 && camera.intrinsics.fy == 52.0f);
    }
}

static void a_file_that_will_not_do_is_named_with_its_fault(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {"[]", "it must be an object"},
        {"{\"keys\": []}", "a path of keys"},
        {"{\"width\": 64}", "'height' is missing"},
        {HEAD "\"version\": 2}", "reads version 1"},
        {HEAD "\"near\": 1}", "'camera_to_world' must be there"},
        {HEAD POSE ", \"distorsion\": []}", "did you mean 'distortion'"},
        {HEAD POSE ", \"distortion\": [1, 2, 3]}", "k1, k2, p1, p2"},
        {HEAD POSE ", \"distortion\": [0, 0, 0, 0, 0, 0, 0, 0, 0.1, 0, 0, 0]}", "thin prism"},
        {HEAD POSE ", \"distortion\": [0, 0, 0, 0], \"fisheye\": [0, 0, 0, 0]}", "cannot both"},
        {HEAD POSE ", \"type\": \"orthographic\"}", "fx and fy alike"},
        {HEAD POSE ", \"near\": 2, \"far\": 1}", "not beyond"},
        {HEAD POSE ", \"axes\": \"ros\"}", "\"opengl\" or \"opencv\""},
        {HEAD "\"camera_to_world\": [[1, 0, 0, 0], [0, -1, 0, 0], [0, 0, 1, 0]]}", "mirrored"},
        {HEAD "\"camera_to_world\": [[1, 0, 0, 0], [0, 1, 0, 0], [0, 0, 1, 0], [1, 2, 3, 1]]}", "swapped"},
        {HEAD "\"view\": [[0, 0, 0, 0], [0, 1, 0, 0], [0, 0, 1, 0]]}", "no rotation"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof cases[0]; i++) {
        write_text("bad.json", cases[i][0]);
        tess_camera camera;
        tess_error error;
        assert_int_equal(tess_camera_read("bad.json", NULL, &camera, NULL, &error), TESS_ERROR_MALFORMED);
        expect_text(error.message, "the camera 'bad.json': ");
        expect_text(error.message, cases[i][1]);
    }
}

static void options_that_contradict_each_other_are_refused(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {"--intrinsics 1,2,3", "needs fx,fy,cx,cy"},
        {"--intrinsics 0,2,3,4", "above zero"},
        {"--intrinsics 1,2,3,4 --fov 40", "cannot be combined"},
        {"--distortion 0,0,0,nan", "finite"},
        {"--distortion 0,0,0,0 --fisheye 0,0,0,0", "only one of"},
        {"--fisheye 0,0,0,0 --ortho 3", "parallel"},
        {"--pose-axes opencv", "needs --pose"},
        {"--pose 1,0,0,0,0,1,0,0,0,0,1,5 --eye 1,2,3", "cannot be combined"},
        {"--camera a.json --cameras a.json", "would overwrite"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof cases[0]; i++) {
        expect_text(run(2, STEPS "-o a.png %s", cases[i][0]).err, cases[i][1]);
    }
    expect_text(run(1, STEPS "-o a.png --pose 1,1,0,0,0,1,0,0,0,0,1,5").err, "--pose: the pose is no rotation");
    expect_text(run(1, STEPS "-o a.png --camera $TESSERA_CASES/camera_path_1.json").err, "give it to --camera-path");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(what_is_written_gives_the_same_picture),
        cmocka_unit_test(a_sequence_is_followed_frame_by_frame),
        cmocka_unit_test(a_sequence_with_a_lens_has_the_frames_of_stills),
        cmocka_unit_test(an_edit_of_the_pose_or_the_intrinsics_counts),
        cmocka_unit_test(every_way_to_write_a_pose_gives_one_camera),
        cmocka_unit_test(a_file_that_will_not_do_is_named_with_its_fault),
        cmocka_unit_test(options_that_contradict_each_other_are_refused),
    };
    return cmocka_run_group_tests(tests, harness_enter, harness_leave);
}
