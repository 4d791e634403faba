// A device is destroyed under a renderer: with results on their way, between calls, and in the middle of one.
#include "faults/host.h"
#include "faults/story.h"

#define LOST "the device is lost, so create a new renderer"

static tess_status create_renderer(const host *own, tess_renderer **renderer) {
    trial_begin(TRIAL_LOST_DEVICE, NULL);
    const tess_renderer_desc desc = {.device = own->device, .adapter = own->adapter, .allocator = trial_allocator()};
    return tess_renderer_create(&desc, renderer, &test_error);
}

static void close_renderer_and_host(tess_renderer *renderer, const host *own) {
    assert_int_equal(tess_renderer_device_bytes(renderer), 0);
    tess_renderer_destroy(renderer);
    close_host(own);
    assert_int_equal(trial_live_bytes(), 0);
}

static void count_image(void *user, const void *pixels, const tess_error *error) {
    assert_true(pixels != NULL || (error->status == TESS_ERROR_DEVICE && strstr(error->message, LOST) != NULL));
    ++*(int *)user;
}

static void count_pick(void *user, const tess_pick *pick, const tess_error *error) {
    count_image(user, pick, error);
}

typedef enum first_to_notice {
    NOTICED_BY_A_POLL,
    NOTICED_BY_A_FRAME,
    NOTICED_BY_DESTROYING,
    NOTICED_BY_THE_HOST,
    NOTICED_COUNT
} first_to_notice;

static void lose_with_results_on_their_way(const host *own, first_to_notice first) {
    tess_renderer *renderer = NULL;
    assert_ok(create_renderer(own, &renderer));
    stage set = open_stage(renderer, STORY_WIDTH, STORY_HEIGHT, NULL);
    const tess_instance instance = add_instance(&set, add_square(&set), tess_mat4_identity());
    assert_ok(tess_view_render(set.view, set.scene, &set.frame, &test_error));
    int images = 0;
    int picks = 0;
    assert_ok(tess_view_request_pick(set.view, set.scene, 1, 1, count_pick, &picks, &test_error));
    assert_ok(tess_view_request_output(set.view, TESS_OUTPUT_COLOUR, count_image, &images, &test_error));
    assert_ok(tess_scene_set_instance_hidden(set.scene, instance, true, &test_error));
    wgpuDeviceDestroy(tess_renderer_device(renderer));
    if (first == NOTICED_BY_THE_HOST) {
        wgpuDevicePoll(tess_renderer_device(renderer), true, NULL);
    } else if (first == NOTICED_BY_A_FRAME) {
        assert_fails(tess_view_render(set.view, set.scene, &set.frame, &test_error), TESS_ERROR_DEVICE, LOST);
    }
    for (int turn = 0; turn < 2 && first != NOTICED_BY_DESTROYING; turn++) {
        assert_fails(tess_renderer_poll(renderer, &test_error), TESS_ERROR_DEVICE, LOST);
        assert_true(images == 1 && picks == 1);
        assert_fails(tess_renderer_wait(renderer, &test_error), TESS_ERROR_DEVICE, LOST);
        assert_fails(tess_view_render(set.view, set.scene, &set.frame, &test_error), TESS_ERROR_DEVICE, LOST);
    }
    close_stage(&set);
    close_renderer_and_host(renderer, own);
    assert_true(images == 1 && picks == 1);
}

static void each_callback_runs_once(void **state) {
    (void)state;
    lose_with_results_on_their_way(&(host){0}, NOTICED_BY_A_FRAME);
    for (first_to_notice first = 0; first < NOTICED_COUNT; first++) {
        const host own = open_host(tess_instance_open());
        lose_with_results_on_their_way(&own, first);
    }
}

static void a_device_that_is_lost_already_is_refused(void **state) {
    (void)state;
    const host own = open_host(tess_instance_open());
    wgpuDeviceDestroy(own.device);
    tess_renderer *renderer = NULL;
    assert_fails(create_renderer(&own, &renderer), TESS_ERROR_DEVICE, LOST);
    close_host(&own);
    assert_int_equal(trial_live_bytes(), 0);
}

// Returns whether the story was long enough for that.
static bool lose_in_the_middle(size_t allocations) {
    const host own = open_host(tess_instance_open());
    tess_renderer *renderer = NULL;
    assert_ok(create_renderer(&own, &renderer));
    trial_lose_device_after(allocations);
    world made;
    world_begin(&made, renderer);
    world_fill(&made);
    const bool is_lost = trial_failures() > 0;
    assert_fails(tess_renderer_poll(renderer, &test_error), is_lost ? TESS_ERROR_DEVICE : TESS_OK, LOST);
    world_end(&made);
    close_renderer_and_host(renderer, &own);
    return is_lost;
}

static void any_later_call_works_or_names_the_loss(void **state) {
    (void)state;
    size_t allocations = 1;
    while (lose_in_the_middle(allocations)) {
        allocations += 3 + allocations / 4;
    }
    assert_true(allocations > 50);
}

static void a_new_renderer_draws_the_same_picture(void **state) {
    (void)state;
    picture images[2];
    for (size_t life = 0; life < 2; life++) {
        tess_renderer *renderer = NULL;
        assert_ok(create_renderer(&(host){0}, &renderer));
        world made;
        world_begin(&made, renderer);
        world_fill(&made);
        images[life] = world_picture(&made);
        assert_ok(tess_view_render(made.set.view, made.set.scene, &made.set.frame, &test_error));
        wgpuDeviceDestroy(tess_renderer_device(renderer));
        assert_fails(tess_view_render(made.set.view, made.set.scene, &made.set.frame, &test_error), TESS_ERROR_DEVICE,
                     LOST);
        world_end(&made);
        close_renderer_and_host(renderer, &(host){0});
    }
    assert_same_picture(images[0], images[1]);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_callback_runs_once),
        cmocka_unit_test(a_device_that_is_lost_already_is_refused),
        cmocka_unit_test(any_later_call_works_or_names_the_loss),
        cmocka_unit_test(a_new_renderer_draws_the_same_picture),
    };
    return cmocka_run_group_tests(tests, make_assets, release_assets);
}
