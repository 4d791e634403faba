// Exact depth, files and sequences.
#include "support.h"
#include "tool/arrays.h"

static void depth_is_exact_whatever_the_last_frame_was(void **state) {
    (void)state;
    static float expected[HEIGHT * WIDTH], depth[HEIGHT * WIDTH];
    static uint32_t before[HEIGHT * WIDTH], after[HEIGHT * WIDTH];
    tess_scene *scene = load("ring.ply", NULL);
    tess_frame_desc frame = front_frame();
    frame.camera = tess_scene_frame(scene, (tess_camera){0}, 1.5f);
    OK(tess_view_render_still(view, scene, &frame, &error));
    OK(tess_view_read_output(view, TESS_OUTPUT_DEPTH, expected, &error));

    frame.antialiasing = TESS_ANTIALIASING_TEMPORAL;
    for (int halved = 0; halved < 2; halved++) {
        tess_view *rough = NULL;
        const tess_view_desc desc = {.width = WIDTH, .height = HEIGHT, .resolution_scale = halved ? 0.5f : 1.0f};
        OK(tess_view_create(renderer, &desc, &rough, &error));
        for (int count = 0; count < 3; count++) {
            OK(tess_view_render(rough, scene, &frame, &error));
        }
        OK(tess_view_read_output(rough, TESS_OUTPUT_COLOUR, before, &error));
        OK(tess_view_read_output(rough, TESS_OUTPUT_DEPTH, depth, &error));
        assert_memory_not_equal(depth, expected, sizeof depth);
        OK(tess_view_read_exact(rough, scene, depth, NULL, &error));
        assert_memory_equal(depth, expected, sizeof depth);
        OK(tess_view_read_output(rough, TESS_OUTPUT_COLOUR, after, &error));
        assert_memory_equal(after, before, sizeof after);
        tess_view_destroy(rough);
    }
    tess_scene_destroy(scene);
}

static void a_view_knows_its_last_frame_while_the_scene_stays(void **state) {
    (void)state;
    tess_scene *scene = load("robot.gltf", &(tess_load_options){.actor.plays = true});
    tess_scene *other = load("robot.gltf", NULL);
    tess_frame_desc frame = front_frame();
    OK(tess_view_render_still(view, scene, &frame, &error));
    assert_true(tess_view_last_scene(view) == scene && tess_view_last_frame(view).cut);
    OK(tess_scene_set_time(scene, 0.5, &error));
    assert_null(tess_view_last_scene(view));
    frame.lod_error = 3.0f;
    OK(tess_view_render(view, scene, &frame, &error));
    assert_true(tess_view_last_scene(view) == scene && !tess_view_last_frame(view).cut);
    assert_true(tess_view_last_frame(view).lod_error == 3.0f);
    tess_scene_destroy(scene);
    assert_null(tess_view_last_scene(view));
    tess_scene_destroy(other);
}

// The panes are made 2% and 60% opaque, so the labels are those of the far one.
static void each_output_is_saved_as_ground_truth(void **state) {
    (void)state;
    run(0, "sed 's/1,0,0,0.5/1,0,0,0.02/; s/0,0,1,0.5/0,0,1,0.6/' panes.gltf >faint.gltf");
    tess_scene *scene = load("faint.gltf", NULL);
    tess_frame_desc frame = front_frame();
    OK(tess_view_render_still(view, scene, &frame, &error));
    const uint32_t x = WIDTH / 2 + 24;
    const uint32_t y = HEIGHT / 2;
    const struct {
        tess_output output;
        uint32_t channels;
        double last; // Of those.
    } cases[] = {{TESS_OUTPUT_DEPTH, 1, 10}, {TESS_OUTPUT_NORMALS, 3, 1}, {TESS_OUTPUT_ALBEDO, 3, 1},
                 {TESS_OUTPUT_FLOW, 2, 0},   {TESS_OUTPUT_CLASSES, 1, 0}, {TESS_OUTPUT_LINEAR, 4, 1},
                 {TESS_OUTPUT_COLOUR, 4, 1}};
    for (size_t i = 0; i < sizeof cases / sizeof cases[0]; i++) {
        OK(tess_view_save(view, cases[i].output, "saved.npy", &error));
        const array saved = read_npy("saved.npy");
        assert_int_equal(saved.channels, cases[i].channels);
        expect_near(element_at(saved, x, y, saved.channels - 1), cases[i].last, 1e-3);
    }
    OK(tess_view_save(view, TESS_OUTPUT_COLOUR, "four.png", &error));
    OK(tess_view_save(view, TESS_OUTPUT_RGB, "three.png", &error));
    OK(tess_view_save(view, TESS_OUTPUT_RGB, "three.npy", &error));
    assert_memory_equal(read_png("three.png").pixels, read_png("four.png").pixels, (size_t)WIDTH * HEIGHT * 4);
    expect_near(element_at(read_npy("three.npy"), x, y, 2), blue_at(read_png("four.png"), x, y), 0);
    expect_failure(tess_view_save(view, TESS_OUTPUT_LINEAR, "a.png", &error), TESS_ERROR_INVALID_ARGUMENT, "only .exr");

    frame.camera.eye.x = 1.0f;
    OK(tess_view_render(view, scene, &frame, &error));
    expect_failure(tess_view_save(view, TESS_OUTPUT_FLOW, "a.pfm", &error), TESS_ERROR_UNSUPPORTED, "has moved");
    tess_scene_destroy(scene);
    expect_failure(tess_view_save(view, TESS_OUTPUT_NORMALS, "a.pfm", &error), TESS_ERROR_NOT_READY, "has changed");
    OK(tess_view_save(view, TESS_OUTPUT_DEPTH, "a.pfm", &error));
}

static void a_refused_file_leaves_the_others_alone(void **state) {
    (void)state;
    tess_scene *scene = load("robot.gltf", NULL);
    tess_view_reset(view);
    assert_int_not_equal(tess_view_save(view, TESS_OUTPUT_COLOUR, "early.png", &error), TESS_OK);
    id_seen_at(scene, 0, 0);
    expect_failure(tess_view_save(view, TESS_OUTPUT_COLOUR, "a.jpg", &error), TESS_ERROR_INVALID_ARGUMENT, "only .png");
    expect_failure(tess_view_save(view, TESS_OUTPUT_DEPTH, "a.png", &error), TESS_ERROR_INVALID_ARGUMENT, "only .pfm");
    expect_failure(tess_view_save(view, TESS_OUTPUT_COLOUR, "ring.ply/a.png", &error), TESS_ERROR_FILE, "a.png");

    run(0, "echo old >kept.png");
    tess_frame_files files = {.colour = "kept.png", .ids = "./kept.png"};
    expect_failure(tess_view_save_files(view, scene, &files, NULL, &error), TESS_ERROR_INVALID_ARGUMENT, "both write");
    files = (tess_frame_files){.colour = "kept.png", .notes = "/dev/full"};
    expect_failure(tess_view_save_files(view, scene, &files, "text", &error), TESS_ERROR_FILE, "/dev/full");
    assert_string_equal(read_file("kept.png", NULL), "old\n");
    run(0, "test ! -e early.png && test ! -e a.jpg");
    tess_scene_destroy(scene);
}

static void a_sequence_is_that_of_the_tool(void **state) {
    (void)state;
    tess_scene *scene = load("robot.gltf", &(tess_load_options){.actor.plays = true});
    tess_frame_desc frame = front_frame();
    frame.camera = (tess_camera){0};
    tess_sequence_desc desc = {.first = 1,
                               .last = 3,
                               .start_time = 0.1,
                               .frame_rate = 8,
                               .files = {.colour = "c%02d.png", .depth = "d%d.pfm", .camera = "c%d.json"},
                               .frame = &frame,
                               .turn_seconds = 5};
    const char *const tool = "mkdir -p t && tessera render robot.gltf " SIZE_OPTION NO_EFFECTS
                             "--frames 1:3 --fps 8 --time 0.1 -o t/c%02d.png --depth t/d%d.pfm --cameras t/c%d.json";
    const char *const compare = "for file in t/*; do cmp $file ${file#t/} || exit 1; done && ! cmp c01.png c02.png";
    OK(tess_view_render_sequence(view, scene, &desc, &error));
    run(0, "%s --turntable --duration 5 && %s", tool, compare);

    tess_camera_path *path = NULL;
    OK(tess_camera_path_read(PROJECT_FOLDER "/tests/cases/camera_path_1.json", NULL, &path, &error));
    desc.camera_path = path;
    expect_failure(tess_view_render_sequence(view, scene, &desc, &error), TESS_ERROR_INVALID_ARGUMENT, "not both");
    desc.turn_seconds = 0;
    OK(tess_view_render_sequence(view, scene, &desc, &error));
    run(0, "%s --camera-path '%s/tests/cases/camera_path_1.json' && %s", tool, PROJECT_FOLDER, compare);
    tess_camera_path_destroy(path);
    tess_scene_destroy(scene);
}

static void a_part_of_a_range_has_the_camera_of_the_whole(void **state) {
    (void)state;
    tess_scene *scene = load("robot.gltf", &(tess_load_options){.actor.plays = true});
    tess_node node;
    OK(tess_scene_find_node(scene, (tess_actor){0}, "left", &node, &error));
    OK(tess_scene_set_node_hidden(scene, node, true, &error));
    tess_frame_desc frame = front_frame();
    frame.camera = (tess_camera){0};
    tess_sequence_desc desc = {.last = 2, .frame_rate = 2, .files.camera = "whole%d.json", .frame = &frame};
    OK(tess_view_render_sequence(view, scene, &desc, &error));
    desc.first = 2;
    desc.files.camera = "part%d.json";
    OK(tess_view_render_sequence(view, scene, &desc, &error));
    run(0, "cmp whole2.json part2.json");
    tess_scene_destroy(scene);
}

static bool stop_half_way(void *user, float fraction) {
    (void)user;
    return fraction < 0.5f;
}

static tess_status note_number(void *user, uint32_t number, const char **notes, tess_error *failure) {
    (void)failure;
    uint32_t *drawn = user;
    *drawn |= 1u << number;
    *notes = number % 2 == 0 ? "even" : "odd";
    return TESS_OK;
}

static void a_stopped_sequence_goes_on_where_it_was(void **state) {
    (void)state;
    tess_scene *scene = load("steps.ply", NULL);
    const tess_frame_desc frame = front_frame();
    uint32_t drawn = 0;
    tess_sequence_desc desc = {.last = 3,
                               .files = {.colour = "s.png", .notes = "s%d.txt"},
                               .skip_finished = true,
                               .frame = &frame,
                               .drawn = note_number,
                               .progress = stop_half_way,
                               .user = &drawn};
    expect_failure(tess_view_render_sequence(view, scene, &desc, &error), TESS_ERROR_INVALID_ARGUMENT, "%04d");
    desc.files.colour = "s%d.png";
    expect_failure(tess_view_render_sequence(view, scene, &desc, &error), TESS_ERROR_CANCELLED, "frame 2");
    drawn = 0;
    desc.progress = NULL;
    OK(tess_view_render_sequence(view, scene, &desc, &error));
    assert_int_equal(drawn, 1u << 2 | 1u << 3);
    assert_string_equal(run(0, "cat s?.txt").out, "evenoddevenodd");
    tess_scene_destroy(scene);
}

// A bit for each frame that was drawn.
static uint32_t frames_drawn(tess_scene *scene, tess_sequence_desc desc) {
    uint32_t drawn = 0;
    desc.drawn = note_number;
    desc.user = &drawn;
    OK(tess_view_render_sequence(view, scene, &desc, &error));
    return drawn;
}

static void only_the_same_frame_counts_as_finished(void **state) {
    (void)state;
    tess_scene *scene = load("steps.ply", NULL);
    tess_frame_desc frame = front_frame();
    tess_sequence_desc desc = {.last = 1, .files = {.colour = "k%d.png", .depth = "k%d.pfm"}, .frame = &frame};
    assert_int_equal(frames_drawn(scene, desc), 3);
    desc.skip_finished = true;
    assert_int_equal(frames_drawn(scene, desc), 0);
    run(0, "truncate -s 100 k1.pfm");
    assert_int_equal(frames_drawn(scene, desc), 2);
    frame.camera.fov_degrees = 30.0f;
    assert_int_equal(frames_drawn(scene, desc), 3);
    desc.recipe = 1;
    assert_int_equal(frames_drawn(scene, desc), 3);
    tess_scene_destroy(scene);

    run(0, "cp steps.ply same.ply && sed '2a comment edited' steps.ply > edited.ply");
    scene = load("same.ply", NULL);
    assert_int_equal(frames_drawn(scene, desc), 0);
    tess_scene_destroy(scene);
    scene = load("edited.ply", NULL);
    assert_int_equal(frames_drawn(scene, desc), 3);
    tess_scene_destroy(scene);
}

static void a_file_of_an_actor_is_not_written_over(void **state) {
    (void)state;
    run(0, "cp steps.ply steps.png && ln -s steps.png other0.png");
    tess_scene *scene = load("steps.png", NULL);
    const tess_frame_desc frame = front_frame();
    OK(tess_view_render_still(view, scene, &frame, &error));
    expect_failure(tess_view_save(view, TESS_OUTPUT_COLOUR, "./steps.png", &error), TESS_ERROR_INVALID_ARGUMENT,
                   "uses");
    const tess_sequence_desc desc = {.files = {.ids = "other%d.png"}, .frame = &frame};
    expect_failure(tess_view_render_sequence(view, scene, &desc, &error), TESS_ERROR_INVALID_ARGUMENT, "uses");
    run(0, "cmp steps.ply steps.png");
    tess_scene_destroy(scene);
    OK(tess_view_save(view, TESS_OUTPUT_COLOUR, "steps.png", &error));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(depth_is_exact_whatever_the_last_frame_was),
        cmocka_unit_test(a_view_knows_its_last_frame_while_the_scene_stays),
        cmocka_unit_test(each_output_is_saved_as_ground_truth),
        cmocka_unit_test(a_refused_file_leaves_the_others_alone),
        cmocka_unit_test(a_sequence_is_that_of_the_tool),
        cmocka_unit_test(a_part_of_a_range_has_the_camera_of_the_whole),
        cmocka_unit_test(a_stopped_sequence_goes_on_where_it_was),
        cmocka_unit_test(only_the_same_frame_counts_as_finished),
        cmocka_unit_test(a_file_of_an_actor_is_not_written_over),
    };
    return cmocka_run_group_tests(tests, support_enter, support_leave);
}
