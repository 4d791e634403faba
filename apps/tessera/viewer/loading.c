// Changing what the viewer shows, for a file that was dropped on it or saved anew.
#include "viewer/viewer.h"

#include "common/progress.h"
#include "session/user_shader.h"

#include <string.h>

#define WATCH_SECONDS 0.15
#define PUMP_SECONDS 0.01

static bool has_extension(const char *path, const char *extension) {
    const char *dot = strrchr(path, '.');
    return dot != NULL && tess_names_match(dot, extension, SIZE_MAX);
}

static void start(viewer *app, const tool_options *options, bool is_reload) {
    app->coming = async_load_start(options);
    if (app->coming == NULL) {
        viewer_complain(app, report_last_error());
        return;
    }
    app->coming->is_reload = is_reload;
}

// The options that name a part of one input, or a place in it, mean nothing for another.
static void forget_input(tool_options *options) {
    options->eye = options->target = (point_value){0};
    options->ortho = options->near_plane = options->far_plane = 0.0f;
    options->up = NOT_GIVEN;
    options->camera = (index_or_name){.index = NOT_GIVEN};
    options->pose = (number_list){0};
    options->camera_path = options->clip = options->variant = options->labels_path = NULL;
    options->read_cameras = NULL;
    options->fly = false;
    options->count = 0;
    options->time = 0.0;
}

static void load_dropped(viewer *app) {
    tool_options options = app->current->options;
    const bool is_shader = has_extension(app->dropped, ".wgsl");
    const bool is_panorama = has_extension(app->dropped, ".hdr") || has_extension(app->dropped, ".exr");
    if (is_shader) {
        options.shader_path = app->dropped;
    } else if (is_panorama) {
        options.probe_path = app->dropped;
    } else {
        options.input = app->dropped;
        forget_input(&options);
    }
    start(app, &options, is_shader || is_panorama);
    app->dropped[0] = '\0';
}

static void reload_shader(viewer *app) {
    async_load *item = app->current;
    if (!user_shader_reload(&item->options, item->session.scene, item->session.shader)) {
        viewer_complain(app, report_last_error());
        return;
    }
    app->fault[0] = '\0';
    app->scene_is_stale = true;
    report_note("reloaded %s", item->shader_path);
    viewer_tell(app, "Reloaded the shader");
}

static void watch_files(viewer *app) {
    async_load *item = app->current;
    if (clock_seconds() < app->next_watch) {
        return;
    }
    app->next_watch = clock_seconds() + WATCH_SECONDS;
    if (watch_has_news(&item->shader_file, item->options.shader_path)) {
        reload_shader(app);
    }
    if (watch_has_news(&item->input_file, item->options.input)) {
        start(app, &item->options, true);
    }
}

// Nothing can be drawn meanwhile, but the desktop sees that the window is alive, and events queue up.
static bool upload(viewer *app, async_load *item) {
    if (app->current != NULL) {
        item->session.frame.show = app->current->session.frame.show;
        item->session.frame.lod_error = app->current->session.frame.lod_error;
    }
    async_load_upload(item, app->renderer, app->desk.size);
    while (item->is_busy) {
        sdl.PumpEvents();
        tess_os_sleep(PUMP_SECONDS);
    }
    return async_load_finish_step(item);
}

static void take_on(viewer *app, async_load *item) {
    app->session_camera = item->session.frame.camera;
    if (item->is_reload) {
        item->session.frame.has_culling_camera = app->current->session.frame.has_culling_camera;
        item->session.frame.culling_camera = app->current->session.frame.culling_camera;
        viewer_tell(app, "Reloaded");
    } else {
        app->controls = tess_controls_make(app->session_camera);
        app->owner = CAMERA_OF_STAGE;
        app->time = item->options.time;
    }
    if (app->current != NULL) {
        report_note("%s %s", item->is_reload ? "reloaded" : "loaded", item->input_path);
    }
    async_load_destroy(app->current);
    app->current = item;
    app->picked = (tess_pick){0};
    app->fault[0] = '\0';
    app->scene_is_stale = true;
    app->next_stats = 0.0;

    char title[TESS_PATH_BYTES + 16];
    snprintf(title, sizeof title, "%s - Tessera", async_load_name(item));
    sdl.SetWindowTitle(app->desk.window, title);
}

// One turn passes between the load and the upload, so that the screen says which it is waiting for.
static void advance_coming(viewer *app) {
    async_load *item = app->coming;
    if (item->is_busy) {
        return;
    }
    const bool has_loaded = async_load_finish_step(item);
    if (has_loaded && !item->awaits_upload) {
        item->awaits_upload = true;
        return;
    }
    app->coming = NULL;
    if (has_loaded && upload(app, item)) {
        take_on(app, item);
        return;
    }
    viewer_complain(app, item->failure);
    async_load_destroy(item);
}

bool loading_advance(viewer *app) {
    if (app->coming != NULL) {
        advance_coming(app);
    } else if (app->dropped[0] != '\0') {
        load_dropped(app);
    } else {
        watch_files(app);
    }
    return app->current != NULL || app->coming != NULL;
}
