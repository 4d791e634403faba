// Frames, and what they report.
#include "viewer.h"

#include <math.h>

#define OWN_PRESET (-1)

WEB_EXPORT void web_resize(uint32_t width, uint32_t height) {
    viewer.width = width;
    viewer.height = height;
}

float viewer_aspect(void) {
    return (float)viewer.width / (float)viewer.height;
}

static tess_environment choose_environment(int32_t preset) {
    const tess_environment *own = &viewer.shown.environment;
    return preset == OWN_PRESET ? *own : tess_environment_relight(own, (tess_environment_kind)preset);
}

WEB_EXPORT void web_set_looks(tess_show show, tess_raster raster, float lod_error, int32_t preset, bool is_frozen,
                              bool times_passes) {
    static int32_t last_preset = OWN_PRESET;
    viewer.frame.show = show;
    viewer.frame.raster = raster;
    viewer.frame.time_passes = times_passes;
    viewer.frame.lod_error = lod_error;
    if (!viewer.frame.has_culling_camera) {
        viewer.frame.culling_camera = viewer.controls.camera;
    }
    viewer.frame.has_culling_camera = is_frozen;
    if (preset != last_preset) {
        last_preset = preset;
        const tess_environment environment = choose_environment(preset);
        tess_error error;
        host_check(tess_scene_set_environment(viewer.scene, &environment, &error), &error);
    }
}

static bool prepare_view(void) {
    const tess_view_info size = viewer.view != NULL ? tess_view_describe(viewer.view) : (tess_view_info){0};
    if (size.width == viewer.width && size.height == viewer.height) {
        return true;
    }
    const tess_view_desc desc = {.width = viewer.width, .height = viewer.height};
    tess_error error;
    const tess_status status = viewer.view != NULL ? tess_view_resize(viewer.view, desc.width, desc.height, &error)
                                                   : tess_view_create(viewer.renderer, &desc, &viewer.view, &error);
    return host_check(status, &error) && (viewer.shown.fit == NULL || viewer.shown.fit());
}

static bool advance(double seconds) {
    content *shown = &viewer.shown;
    const bool is_new = seconds != viewer.frame.time;
    if (is_new) {
        viewer.frame.frame_length = (float)fabs(seconds - viewer.frame.time);
        viewer.frame.time = seconds;
    }
    // A frame that repeats can settle only if the scene is left alone.
    if (shown->advance != NULL && (is_new || viewer.is_stale)) {
        viewer.is_stale = false;
        return shown->advance(seconds, &shown->frame.camera);
    }
    tess_error error;
    return host_check(tess_scene_set_time(viewer.scene, seconds, &error), &error);
}

static bool present(void) {
    struct WGPUTextureImpl *texture = host_take_texture();
    tess_error error;
    const tess_status status = tess_view_copy_to_texture(viewer.view, texture, &error);
    host_release_texture(texture);
    return host_check(status, &error);
}

WEB_EXPORT bool web_draw(double seconds) {
    if (!prepare_view() || !advance(seconds)) {
        return false;
    }
    if (!viewer.is_steered) {
        viewer.controls = tess_controls_make(viewer.shown.frame.camera);
    }
    viewer.frame.camera = viewer.controls.camera;
    tess_error error;
    const bool is_drawn = (viewer.shown.prepare_frame == NULL || viewer.shown.prepare_frame(&viewer.frame)) &&
                          host_check(tess_view_render(viewer.view, viewer.scene, &viewer.frame, &error), &error);
    viewer.frame.cut = false;
    return is_drawn && present();
}

static void report_paging(void) {
    static uint64_t reported_failures;
    const tess_paging_info paging = tess_scene_describe_paging(viewer.scene);
    host_number("pages", paging.pages);
    host_number("residentPages", paging.resident_pages);
    host_number("missingPages", paging.missing_pages);
    if (paging.failures > reported_failures) {
        reported_failures = paging.failures;
        host_warn(paging.last_failure.message);
    }
}

// Whether drawing on would change nothing.
WEB_EXPORT bool web_is_settled(void) {
    return tess_view_settled(viewer.view) && !viewer.is_stale;
}

// Hands over the statistics of the newest frame that has finished, and returns web_is_settled.
WEB_EXPORT bool web_report(void) {
    tess_error error;
    tess_frame_stats stats;
    if (!host_check(tess_renderer_poll(viewer.renderer, &error), &error) || viewer.view == NULL ||
        tess_view_stats(viewer.view, &stats, NULL) != TESS_OK) {
        return false;
    }
    host_number("triangles", (double)stats.drawn_triangles);
    host_number("clusters", stats.drawn_clusters);
    host_number("hardwareClusters", stats.hardware_clusters);
    host_number("lodError", stats.lod_error);
    host_number("deviceBytes", (double)tess_renderer_device_bytes(viewer.renderer));
    report_paging();
    if (stats.timed) {
        host_number("milliseconds", stats.gpu_ms);
    }
    for (uint32_t index = 0; stats.passes_timed && index < stats.pass_count; index++) {
        host_pass(stats.passes[index].name, stats.passes[index].gpu_ms);
    }
    return web_is_settled();
}
