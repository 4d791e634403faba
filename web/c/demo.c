// The tool's built-in scenes. What they report reaches the host as the module's standard error.
#include "viewer.h"

#include "demos/demos.h"

// The tool's default.
#define SEED 0

static demo_scene *demo;
static demo_inset inset;

static bool advance(double seconds, tess_camera *camera) {
    // With no thread to go on in the background, there is nothing to gain by not waiting.
    return demo->life.advance(demo->life.state, viewer.scene, seconds, true, camera);
}

static bool show_crowd(const tess_camera *camera) {
    const tess_crowd_audience audience = {
        .camera = *camera, .width = viewer.view_desc.width, .height = viewer.view_desc.height};
    tess_error error;
    return host_check(tess_crowd_update(demo->life.crowd, &audience, &error), &error);
}

static bool fit(void) {
    tess_view_destroy(inset.place.view);
    inset = demo->life.fit(demo->life.state, viewer.view_desc.width, viewer.view_desc.height);
    inset.frame.tonemap = demo->tonemap;
    viewer.is_stale = true;
    const tess_view_desc desc = {.width = inset.place.width, .height = inset.place.height};
    tess_error error;
    return host_check(tess_view_create(viewer.renderer, &desc, &inset.place.view, &error), &error) &&
           host_check(tess_view_set_insets(viewer.view, viewer.scene, &inset.place, 1, &error), &error);
}

static bool draw_inset(const tess_frame_desc *frame) {
    inset.frame.raster = frame->raster;
    inset.frame.time = frame->time;
    inset.frame.frame_length = frame->frame_length;
    tess_error error;
    return frame->show != TESS_SHOW_LIT ||
           host_check(tess_view_render(inset.place.view, viewer.scene, &inset.frame, &error), &error);
}

static bool prepare_frame(const tess_frame_desc *frame) {
    return (demo->life.crowd == NULL || show_crowd(&frame->camera)) && (demo->life.fit == NULL || draw_inset(frame));
}

static void pick(const tess_pick *picked) {
    demo->life.pick(demo->life.state, picked);
}

// `input` is demo:NAME. A `count` of zero takes the demo's own.
WEB_EXPORT void web_open_demo(const char *input, uint32_t count) {
    demo = demo_create(input, SEED, count);
    if (demo == NULL) {
        return;
    }
    const demo_life *life = &demo->life;
    content shown = viewer_plain_content(&demo->model, NULL);
    shown.capacities = life->capacities;
    shown.environment = demo->environment;
    shown.frame.tonemap = demo->tonemap;
    shown.frame.shadows = demo->shadows;
    shown.frame.shadows.enabled = true;
    shown.frame.hidden_groups = life->hidden_groups;
    shown.has_camera = demo->model.camera_count > 0;
    if (shown.has_camera) {
        shown.frame.camera = demo->model.cameras[0];
    }
    shown.advance = life->advance != NULL ? advance : NULL;
    shown.fit = life->fit != NULL ? fit : NULL;
    shown.prepare_frame = prepare_frame;
    shown.pick = life->pick != NULL ? pick : NULL;
    viewer_build_and_show(&shown);
}
