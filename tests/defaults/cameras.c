// A camera's planes and its frame's shape, and what the tool takes from a file by choice.
#include "defaults/squares.h"

#define X (WIDTH / 2)
#define Y (HEIGHT / 2)

// The slope lies as far from the eye as 5 plus x.
#define SLOPE "'scale': [6,6,6], 'rotation': [0,0.3826834,0,0.9238795]"
#define FRONT " --eye 0,0,5 --target 0,0,0 --depth depth.pfm --ids ids.png --background transparent "

static void expect_clipped(const char *options) {
    draw("slope.gltf" FRONT "%s", options);
    const picture whole = read_pfm("depth.pfm");
    const picture colour = draw("slope.gltf" FRONT "%s --near 4.3 --far 6.1", options);
    const picture depth = read_pfm("depth.pfm");
    const picture ids = read_png("ids.png");
    uint32_t counts[3] = {0};
    for (uint32_t x = 0; x < WIDTH; x++) {
        const float distance = depth_at(whole, x, Y);
        const bool shows = distance > 4.3f && distance < 6.1f;
        counts[(distance > 4.3f) + (distance > 6.1f)] += distance > 0.0f;
        expect_near(depth_at(depth, x, Y), shows ? distance : 0.0, 1e-3);
        assert_int_equal(id_at(ids, x, Y) != 0, shows);
        assert_int_equal((colour_at(colour, x, Y) & 0xff) != 0, shows);
    }
    assert_true(counts[0] > 5 && counts[1] > 5 && counts[2] > 5);
}

static void both_planes_cut_at_the_pixel(void **state) {
    (void)state;
    static const char *const cases[] = {
        "--raster compute",           "--raster hardware",           "--pipeline forward",
        "--ortho 4 --raster compute", "--ortho 4 --raster hardware", "--ortho 4 --pipeline forward"};
    write_squares("slope.gltf", (squares){.nodes = {"'mesh': 0, " SLOPE}});
    for (size_t index = 0; index < sizeof cases / sizeof *cases; index++) {
        expect_clipped(cases[index]);
    }
    write_squares("slope.gltf", (squares){.nodes = {"'mesh': 2, " SLOPE}});
    expect_clipped("");
    expect_clipped("--pipeline forward");
}

static void small_triangles_and_culls_keep_to_them(void **state) {
    (void)state;
    draw("ring.ply --eye 0,1,3 --target 0,0,0 --far 3.2 --lod-error 0 --depth depth.pfm");
    const picture depth = read_pfm("depth.pfm");
    float farthest = 0.0f;
    for (uint32_t pixel = 0; pixel < WIDTH * HEIGHT; pixel++) {
        const float distance = depth_at(depth, pixel % WIDTH, pixel / WIDTH);
        farthest = distance > farthest ? distance : farthest;
    }
    expect_near(farthest, 3.175, 0.025);
    assert_true(number_at(read_json("stats.json"), "culled.frustum") > 0);
    run(0, "tessera verify ring.ply " SIZE_OPTION "--eye 0,1,3 --near 2.5 --far 3.2 --views 3");
}

static void picks_and_twins_know_the_far_plane(void **state) {
    (void)state;
    tess_scene *scene = load("steps.ply", NULL);
    const tess_camera camera = {.eye = {0, 0, 5}, .near_plane = 1.0f, .far_plane = 4.5f};
    draw_scene(scene, camera);
    tess_pick picked;
    OK(tess_view_pick(view, scene, X - 8, Y - 8, &picked, &error));
    assert_false(picked.hit);
    OK(tess_view_pick(view, scene, X + 8, Y + 8, &picked, &error));
    expect_near(picked.position.z, 1.0, 1e-4);
    const tess_view_camera last = tess_view_last_camera(view);
    const tess_vec4 clip = tess_project(&last, picked.position);
    expect_near(tess_linear_depth(&last, clip.z / clip.w), 4.0, 1e-4);

    tess_frame_desc frame = front_frame();
    frame.camera.near_plane = frame.camera.far_plane = 2.0f;
    expect_failure(tess_view_render(view, scene, &frame, &error), TESS_ERROR_INVALID_ARGUMENT, "far_plane");
    tess_scene_destroy(scene);
}

static void steering_does_not_lose_the_scene_to_them(void **state) {
    (void)state;
    tess_controls controls = tess_controls_make((tess_camera){.eye = {0, 0, 5}, .near_plane = 4, .far_plane = 6});
    assert_true(tess_controls_update(&controls, &(tess_gestures){.zoom = -TESS_ZOOM_NOTCHES_TO_HALVE}));
    expect_near(controls.camera.far_plane, 11.0, 1e-4);
    tess_controls_frame(&controls, (tess_box){{-50, -50, -50}, {50, 50, 50}}, 1.0f);
    assert_true(tess_controls_update(&controls, &(tess_gestures){.seconds = TESS_GLIDE_SECONDS}));
    expect_near(controls.camera.far_plane, 0.0, 0.0);
}

static void what_is_cut_away_still_casts_its_shadow(void **state) {
    (void)state;
    const picture plan = draw("table.ply --ortho 8 --eye 0,10,0 --target 0,0,0 --near 9.5 --sun 0,1,0 --shadows on "
                              "--shadow-size 256 --depth depth.pfm");
    expect_near(depth_at(read_pfm("depth.pfm"), X, Y), 10.0, 1e-3);
    assert_true(green_at(plan, X, Y) < green_at(plan, X + 24, Y) - 30);
}

static void the_whole_frame_stays_in_the_picture(void **state) {
    (void)state;
    write_squares(
        "wide.gltf",
        (squares){.nodes = {"'mesh': 0", "'camera': 0, 'translation': [0,0,3]", "'camera': 1, 'translation': [0,0,3]"},
                  .cameras =
                      "{'type': 'perspective', 'perspective': {'yfov': 0.9272952, 'znear': 0.1, 'aspectRatio': 3}},"
                      "{'type': 'orthographic', 'orthographic': {'xmag': 6, 'ymag': 1, 'znear': 0, 'zfar': 9}}"});
    // The first frame's sides are 3 and 1 at a distance of 1.
    static const struct {
        const char *options;
        double focal_length;
    } cases[] = {{"--camera 0", WIDTH / 3.0},
                 {"--camera 0 --size 96x16", 16.0},
                 {"--camera 1", WIDTH / 12.0},
                 {"--camera 0 --fov 90", HEIGHT / 2.0}};
    for (size_t index = 0; index < sizeof cases / sizeof *cases; index++) {
        draw("wide.gltf %s --cameras camera.json", cases[index].options);
        expect_near(number_at(read_json("camera.json"), "intrinsics.fx"), cases[index].focal_length, 1e-3);
        expect_near(number_at(read_json("camera.json"), "intrinsics.fy"), cases[index].focal_length, 1e-3);
    }
    json_t *info = parse_json(run(0, "tessera info wide.gltf --json").out);
    expect_near(number_at(info, "camera_list.0.aspect"), 3.0, 0.0);
    expect_near(number_at(info, "camera_list.1.far"), 9.0, 0.0);
}

static void a_files_camera_follows_its_clip(void **state) {
    (void)state;
    write_squares("dolly.gltf",
                  (squares){.nodes = {"'mesh': 0", "'camera': 0, 'translation': [0,0,3]"},
                            .cameras = "{'type': 'perspective', 'perspective': {'yfov': 1, 'znear': 0.1}}",
                            .approaches = true});
    run(0, "tessera render dolly.gltf --camera 0 " SIZE_OPTION NO_EFFECTS
           "--frames 0:1 --fps 2 -o f%%d.png --cameras f%%d.json");
    expect_near(number_at(read_json("f0.json"), "eye.2"), 40.0, 1e-4);
    expect_near(number_at(read_json("f1.json"), "eye.2"), 21.0, 1e-4);
    run(0, "tessera bench dolly.gltf --camera 0 " SIZE_OPTION NO_EFFECTS "--samples 6 --cameras last.json");
    expect_near(number_at(read_json("last.json"), "eye.2"), 36.2, 1e-3);
}

static void a_variant_is_chosen_by_name_or_index(void **state) {
    (void)state;
    write_squares("two.gltf", (squares){.nodes = {"'mesh': 0"}});
    assert_string_equal(text_at(parse_json(run(0, "tessera info two.gltf --json").out), "variants.0.name"), "swapped");
    assert_int_equal(green_at(draw("two.gltf --show albedo"), X, Y), 231);
    assert_int_equal(green_at(draw("two.gltf --show albedo --variant swapped"), X, Y), 89);
    assert_int_equal(green_at(draw("two.gltf --show albedo --variant 0"), X, Y), 89);
    expect_text(run(1, "tessera render two.gltf --variant other -o out.png").err, "swapped");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(both_planes_cut_at_the_pixel),
        cmocka_unit_test(small_triangles_and_culls_keep_to_them),
        cmocka_unit_test(picks_and_twins_know_the_far_plane),
        cmocka_unit_test(steering_does_not_lose_the_scene_to_them),
        cmocka_unit_test(what_is_cut_away_still_casts_its_shadow),
        cmocka_unit_test(the_whole_frame_stays_in_the_picture),
        cmocka_unit_test(a_files_camera_follows_its_clip),
        cmocka_unit_test(a_variant_is_chosen_by_name_or_index),
    };
    return cmocka_run_group_tests(tests, support_enter, support_leave);
}
