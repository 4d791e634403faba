// From nothing to a scene on the device.
#include "viewer.h"

#include <tessera/still.h>

// With the pinned levels this fits the one buffer of 128 MiB that every device can bind.
#define MOST_PAGING_BYTES (UINT64_C(112) << 20)

viewer_state viewer;

static void on_renderer(void *user, tess_renderer *renderer, const tess_error *error) {
    (void)user;
    if (renderer == NULL) {
        host_check(error->status, error);
        return;
    }
    viewer.renderer = renderer;
    const tess_adapter_info adapter = tess_renderer_describe_adapter(renderer);
    host_started(tess_renderer_device(renderer), adapter.name, adapter.software);
}

WEB_EXPORT void web_start(void) {
    tess_renderer_request(NULL, on_renderer, NULL);
}

static bool on_progress(void *user, float fraction) {
    (void)user;
    host_progress(fraction);
    return true;
}

bool viewer_build_and_show(tess_asset *asset, const content *shown) {
    const tess_build_options options = {.thread_count = 1, .progress = on_progress};
    tess_error error;
    return host_check(tess_asset_build(asset, &options, &error), &error) && viewer_show(asset, shown);
}

static bool create_scene(tess_asset *asset) {
    const tess_asset_info info = tess_asset_describe(asset);
    const tess_scene_desc desc = {.geometry_budget = info.archive != NULL ? info.pinned_bytes + MOST_PAGING_BYTES : 0,
                                  .paging_threads = 1};
    const tess_actor_desc actor = {.plays = true, .clip = TESS_ALL_CLIPS};
    tess_error error;
    return host_check(tess_scene_create(viewer.renderer, &desc, &viewer.scene, &error), &error) &&
           host_check(tess_scene_add_actor(viewer.scene, asset, &actor, NULL, &error), &error) &&
           host_check(tess_scene_set_environment(viewer.scene, &viewer.shown.environment, &error), &error);
}

bool viewer_show(tess_asset *asset, const content *shown) {
    const content plain = {.environment = tess_environment_preset(TESS_ENVIRONMENT_STUDIO),
                           .frame = tess_frame_defaults()};
    viewer.shown = shown != NULL ? *shown : plain;
    const bool has_clips = tess_asset_describe(asset).model->clip_count > 0;
    const bool is_created = create_scene(asset);
    tess_asset_close(asset);
    if (!is_created) {
        return false;
    }
    tess_camera *camera = &viewer.shown.frame.camera;
    if (shown == NULL) {
        *camera = tess_scene_frame(viewer.scene, *camera, viewer_aspect());
    }
    viewer.frame = viewer.shown.frame;
    viewer.controls = tess_controls_make(*camera);
    if (viewer.shown.advance != NULL && !viewer.shown.advance(0.0, camera)) {
        return false;
    }
    const tess_scene_info info = tess_scene_describe(viewer.scene);
    host_opened((double)info.triangles, info.instances, viewer.shown.advance != NULL || has_clips);
    return true;
}
