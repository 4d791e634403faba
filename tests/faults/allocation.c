// Each allocation of each call fails in turn. The call names that, works when it is repeated, and leaves no trace.
#include "faults/host.h"
#include "faults/story.h"

static void open_renderer(tess_renderer **renderer) {
    STEP(tess_renderer_create(&(tess_renderer_desc){.allocator = trial_allocator()}, renderer, &test_error));
}

static picture tell_story(tess_renderer *renderer) {
    world made;
    world_begin(&made, renderer);
    world_fill(&made);
    print_message("%zu calls failed\n", trial_failures());
    trial_begin(TRIAL_NONE, renderer);
    const picture image = world_picture(&made);
    world_end(&made);
    assert_int_equal(tess_renderer_device_bytes(renderer), 0);
    return image;
}

static void try_story(trial_kind kind, tess_renderer *renderer) {
    trial_begin(kind, renderer);
    const picture troubled = tell_story(renderer);
    keep_picture(&troubled, "story");
    assert_same_picture(troubled, tell_story(renderer));
    tess_renderer_destroy(renderer);
    assert_int_equal(trial_live_bytes(), 0);
}

static void any_allocation_on_the_host_may_fail(void **state) {
    (void)state;
    trial_begin(TRIAL_HOST_MEMORY, NULL);
    tess_renderer *renderer = NULL;
    open_renderer(&renderer);
    assert_true(trial_failures() > 0);
    try_story(TRIAL_HOST_MEMORY, renderer);
}

static void any_buffer_or_texture_may_be_refused(void **state) {
    (void)state;
    trial_begin(TRIAL_NONE, NULL);
    tess_renderer *renderer = NULL;
    open_renderer(&renderer);
    trial_begin(TRIAL_DEVICE_MEMORY, renderer);
    tess_scene *scene = NULL;
    STEP(tess_scene_create(renderer, &(tess_scene_desc){.geometry_bytes = 1 << 20}, &scene, &test_error));
    assert_true(trial_failures() > 0);
    tess_scene_destroy(scene);
    try_story(TRIAL_DEVICE_MEMORY, renderer);
}

// wgpu can be given a budget, as a share of the device's memory, beyond which it refuses in its own words.
static host open_host_on_the_least_budget(void) {
    host own = {0};
    for (uint8_t percent = 1; own.device == NULL; percent++) {
        assert_true(percent <= 100);
        close_host(&own);
        const WGPUInstanceExtras extras = {.chain = {.sType = (WGPUSType)WGPUSType_InstanceExtras},
                                           .backends = WGPUInstanceBackend_Primary,
                                           .budgetForDeviceCreation = &percent};
        own = open_host(wgpuCreateInstance(&(WGPUInstanceDescriptor){.nextInChain = &extras.chain}));
    }
    return own;
}

static void a_real_refusal_is_named(void **state) {
    (void)state;
    trial_begin(TRIAL_NONE, NULL);
    const host own = open_host_on_the_least_budget();
    tess_renderer *renderer = NULL;
    assert_ok(tess_renderer_create(&(tess_renderer_desc){.device = own.device, .adapter = own.adapter}, &renderer,
                                   &test_error));
    tess_scene *scene = NULL;
    const tess_scene_desc huge = {.geometry_bytes = UINT64_C(4) << 30};
    assert_fails(tess_scene_create(renderer, &huge, &scene, &test_error), TESS_ERROR_OUT_OF_MEMORY,
                 "the device is out of memory");
    assert_ok(tess_renderer_wait(renderer, &test_error));
    assert_int_equal(tess_renderer_device_bytes(renderer), 0);
    tess_renderer_destroy(renderer);
    close_host(&own);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_real_refusal_is_named),
        cmocka_unit_test(any_allocation_on_the_host_may_fail),
        cmocka_unit_test(any_buffer_or_texture_may_be_refused),
    };
    return cmocka_run_group_tests(tests, make_assets, release_assets);
}
