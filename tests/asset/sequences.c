// How a sequence uses its batch. This program has its own copy of sequence.c, whose calls come through here.
#include "support.h"
#include "tool/models.h"

#include <stdio.h>

static struct {
    uint32_t under_way, most_under_way, most_views, collected;
    uint32_t outgrown; // A bit for each collection that is to fail, as it does when the lists were too short.
} watch;

tess_status watched_submit(tess_batch *batch, tess_scene *scene, const tess_batch_step *step, tess_error *failure);
tess_status watched_collect(tess_batch *batch, const tess_batch_images **images, tess_error *failure);

tess_status watched_submit(tess_batch *batch, tess_scene *scene, const tess_batch_step *step, tess_error *failure) {
    const tess_status status = tess_batch_submit(batch, scene, step, failure);
    watch.under_way += status == TESS_OK ? 1 : 0;
    watch.most_under_way = watch.under_way > watch.most_under_way ? watch.under_way : watch.most_under_way;
    watch.most_views = step->view_count > watch.most_views ? step->view_count : watch.most_views;
    return status;
}

tess_status watched_collect(tess_batch *batch, const tess_batch_images **images, tess_error *failure) {
    const tess_status status = tess_batch_collect(batch, images, failure);
    watch.under_way--;
    if (watch.collected < 32 && (watch.outgrown >> watch.collected++ & 1) != 0) {
        tess_batch_release(batch, *images);
        *images = NULL;
        return TESS_ERROR_NOT_READY;
    }
    return status;
}

static tess_status draw_into(const char *folder, tess_scene *scene, tess_sequence_desc desc, uint32_t outgrown) {
    char colour[32];
    char flow[32];
    snprintf(colour, sizeof colour, "%s/c%%d.png", folder);
    snprintf(flow, sizeof flow, "%s/f%%d.npy", folder);
    const tess_frame_desc frame = front_frame();
    desc.frame = &frame;
    desc.frame_rate = 8;
    desc.files = (tess_frame_files){.colour = colour, .flow = flow};
    watch.most_under_way = watch.most_views = watch.collected = 0;
    watch.outgrown = outgrown;
    const tess_status status = tess_view_render_sequence(view, scene, &desc, &error);
    assert_int_equal(watch.under_way, 0);
    return status;
}

static void frames_share_steps_only_where_the_scene_is_the_same(void **state) {
    (void)state;
    const tess_sequence_desc desc = {.last = 11, .turn_seconds = 30};
    tess_scene *scene = load("robot.gltf", NULL);
    OK(draw_into("still", scene, desc, 0));
    assert_true(watch.most_views >= 5);
    // A clip that moves nothing that is seen makes it go a frame at a time, to the same files.
    tess_node rim;
    OK(tess_scene_find_node(scene, (tess_actor){0}, "wheel/rim", &rim, &error));
    OK(tess_scene_move_node(scene, rim, tess_mat4_translation((tess_vec3){2, 0, 0}), &error));
    OK(tess_scene_play_clip(scene, rim.actor, 0, &error));
    OK(draw_into("singly", scene, desc, 0));
    assert_true(watch.most_views == 1 && watch.most_under_way == 2);
    run(0,
        "for n in 0 4 5 11; do cmp still/c$n.png singly/c$n.png || exit 1; done; ! cmp -s still/c4.png still/c5.png");
    tess_scene_destroy(scene);
}

static void a_paged_model_and_a_flying_camera_share_steps_too(void **state) {
    (void)state;
    const tess_sequence_desc desc = {.last = 9, .turn_seconds = 30};
    write_hills();
    run(0, "tessera bake hills.gltf -o hills.tess");
    tess_scene *scene = load("hills.tess", NULL);
    assert_true(tess_scene_describe_paging(scene).pages > 0);
    OK(draw_into("paged", scene, desc, 0));
    assert_true(watch.collected <= 2);
    tess_scene_destroy(scene);

    run(0, "sed 's/\"wheel.rim\", \"mesh\": 0/\"dolly\"/' robot.gltf >dolly.gltf");
    scene = load("dolly.gltf", &(tess_load_options){.actor.plays = true});
    OK(draw_into("dolly", scene, desc, 0));
    assert_true(watch.collected <= 2);
    tess_scene_destroy(scene);

    run(0, "sed 's/\"node\": 5/\"node\": 6/' robot.gltf >lamp.gltf");
    scene = load("lamp.gltf", &(tess_load_options){.actor.plays = true});
    OK(draw_into("lamp", scene, desc, 0));
    assert_int_equal(watch.most_views, 1);
    tess_scene_destroy(scene);
}

static void a_step_that_outgrows_its_lists_is_drawn_again(void **state) {
    (void)state;
    tess_scene *scene = load("robot.gltf", &(tess_load_options){.actor.plays = true});
    const tess_sequence_desc desc = {.last = 6};
    OK(draw_into("once", scene, desc, 0));
    OK(draw_into("again", scene, desc, 1u << 2 | 1u << 7));
    assert_true(watch.collected > 9);
    run(0, "diff -r once again && test -s again/c6.png && ! cmp -s once/f0.npy once/f3.npy");
    expect_failure(draw_into("never", scene, desc, ~3u), TESS_ERROR_NOT_READY, "frame 2 was not drawn");
    assert_string_equal(run(0, "ls never").out, "c0.png\nc1.png\nf0.npy\nf1.npy\n");
    tess_scene_destroy(scene);
}

static tess_status spoil_a_camera(void *user, uint32_t number, tess_frame_desc *frame, tess_error *failure) {
    (void)failure;
    frame->camera.near_plane = number == 3 ? -1.0f : 0.0f;
    return number == *(const uint32_t *)user ? TESS_ERROR_FILE : TESS_OK;
}

static void the_frames_before_a_bad_one_are_written(void **state) {
    (void)state;
    tess_scene *scene = load("robot.gltf", NULL);
    uint32_t refused = 4;
    const tess_sequence_desc desc = {.last = 9, .prepare = spoil_a_camera, .prepare_only_aims = true, .user = &refused};
    expect_failure(draw_into("bad", scene, desc, 0), TESS_ERROR_INVALID_ARGUMENT, "frame 3 was not drawn");
    assert_string_equal(run(0, "cd bad && echo c*").out, "c0.png c1.png c2.png\n");
    refused = 2;
    expect_failure(draw_into("refused", scene, desc, 0), TESS_ERROR_FILE, "frame 2 was not drawn");
    assert_string_equal(run(0, "cd refused && echo c*").out, "c0.png c1.png\n");
    tess_scene_destroy(scene);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(frames_share_steps_only_where_the_scene_is_the_same),
        cmocka_unit_test(a_paged_model_and_a_flying_camera_share_steps_too),
        cmocka_unit_test(a_step_that_outgrows_its_lists_is_drawn_again),
        cmocka_unit_test(the_frames_before_a_bad_one_are_written),
    };
    return cmocka_run_group_tests(tests, support_enter, support_leave);
}
