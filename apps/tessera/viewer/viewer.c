#include "viewer/viewer.h"

#include "common/progress.h"
#include "session/drawing.h"
#include "session/outputs.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define IDLE_SECONDS 0.1
#define NOTICE_SECONDS 2.5
#define STATS_SECONDS 0.25

// After a stall, time and flight go on from where they were.
#define LONGEST_STEP_SECONDS 0.25

void viewer_tell(viewer *app, const char *text) {
    snprintf(app->notice, sizeof app->notice, "%s", text);
    app->notice_end = 0.0;
    app->panels_are_stale = true;
}

void viewer_complain(viewer *app, const char *text) {
    snprintf(app->fault, sizeof app->fault, "%s", text);
    app->notice[0] = '\0';
    app->panels_are_stale = true;
}

static bool is_playing(const viewer *app) {
    return !app->paused && (session_moves(&app->current->session) || app->current->options.shader_path != NULL);
}

static bool wants_frame(const viewer *app) {
    return app->current != NULL && (app->scene_is_stale || is_playing(app) || app->click != CLICK_NONE ||
                                    app->controls.glide_seconds > 0.0f || !draw_has_settled(&app->current->session));
}

static bool fit_window(viewer *app) {
    tool_session *session = &app->current->session;
    const picture_size size = app->desk.size;
    if (session->options->size.width == size.width && session->options->size.height == size.height) {
        return true;
    }
    app->current->options.size = size;
    app->scene_is_stale = true;
    tess_error error;
    return succeeded(tess_view_resize(session->view, size.width, size.height, &error), &error) &&
           session_fit_inset(session);
}

// The session's own camera goes on moving while the user has another.
static bool advance_stage(viewer *app) {
    tool_session *session = &app->current->session;
    const tool_options *options = session->options;
    session->frame.camera = app->session_camera;
    session->steered = app->owner != CAMERA_OF_STAGE ? &app->controls.camera : NULL;
    // A flight starts again at its end.
    const double moment = options->fly ? fmod(app->time, options->duration) : app->time;
    if (!session_advance(session, app->time, false) ||
        !camera_move(options, &session->rig, session->scene, moment, &session->frame.camera)) {
        return false;
    }
    app->session_camera = session->frame.camera;
    if (app->owner == CAMERA_RETURNING && app->controls.glide_seconds == 0.0f) {
        app->owner = CAMERA_OF_STAGE;
    }
    if (app->owner == CAMERA_OF_STAGE) {
        app->controls = tess_controls_make(app->session_camera);
    }
    session->frame.camera = app->controls.camera;
    return true;
}

static bool draw_scene(viewer *app, double seconds) {
    tool_session *session = &app->current->session;
    if (is_playing(app)) {
        app->time += seconds;
        session->frame.frame_length = (float)seconds;
    }
    app->scene_is_stale = false;
    app->panels_are_stale = true;
    if (!advance_stage(app) || !draw_frame(session) || !actions_pick(app)) {
        return false;
    }
    if (clock_seconds() >= app->next_stats || !wants_frame(app)) {
        app->stats = session->stats;
        app->frame_seconds = session->wall_seconds;
        app->next_stats = clock_seconds() + STATS_SECONDS;
    }
    return true;
}

static bool draw_screen(viewer *app) {
    if (!screen_begin(&app->glass, &app->desk)) {
        return false;
    }
    panels_draw(app);
    tess_view *picture = app->current != NULL ? app->current->session.view : NULL;
    const tess_camera camera = picture != NULL ? app->controls.camera : (tess_camera){.eye = {0.0f, 0.0f, 1.0f}};
    bool is_presented = false;
    const bool drawn = screen_present(&app->glass, picture, camera, &is_presented);
    app->panels_are_stale = !is_presented;
    if (drawn) {
        actions_save_screenshot(app);
    }
    return drawn;
}

// A notice's time starts once the frame that it is about has been drawn, which may take long.
static void age_notice(viewer *app) {
    if (app->notice[0] != '\0' && app->notice_end == 0.0) {
        app->notice_end = clock_seconds() + NOTICE_SECONDS;
    } else if (app->notice[0] != '\0' && clock_seconds() > app->notice_end) {
        app->notice[0] = '\0';
        app->panels_are_stale = true;
    }
}

static bool take_turn(viewer *app) {
    const bool is_idle = !wants_frame(app) && !app->is_flying;
    if (!events_handle(app, is_idle ? IDLE_SECONDS : 0.0) || !loading_advance(app)) {
        return false;
    }
    const double now = clock_seconds();
    const double seconds = is_idle ? FRAME_SECONDS : fmin(now - app->last_tick, LONGEST_STEP_SECONDS);
    app->last_tick = now;
    desktop_measure(&app->desk);
    if (app->current != NULL) {
        events_fly(app, (float)seconds);
        if (!fit_window(app) || (wants_frame(app) && !draw_scene(app, seconds))) {
            return false;
        }
    }
    age_notice(app);
    return (!app->panels_are_stale && app->coming == NULL) || draw_screen(app);
}

static bool save_outputs(viewer *app) {
    if (app->current == NULL || !options_name_an_output(&app->current->options)) {
        return true;
    }
    tool_session *session = &app->current->session;
    return (draw_has_settled(session) || draw_still(session)) && outputs_save(session);
}

static bool open_viewer(viewer *app, const tool_options *options) {
    if (!desktop_open(&app->desk, options->size) || !session_open_renderer(options, &app->renderer) ||
        !screen_open(&app->glass, app->renderer, &app->desk)) {
        return false;
    }
    app->shows_statistics = true;
    app->coming = async_load_start(options);
    return app->coming != NULL;
}

bool viewer_run(const tool_options *options) {
    viewer *app = allocate(1, sizeof *app);
    if (app == NULL) {
        return false;
    }
    bool is_well = open_viewer(app, options);
    while (is_well && !app->quits) {
        is_well = take_turn(app);
    }
    is_well = is_well && save_outputs(app);
    async_load_destroy(app->current);
    screen_close(&app->glass);
    tess_renderer_destroy(app->renderer);
    desktop_close(&app->desk);
    if (app->coming != NULL) {
        // An importer cannot be stopped, and writes nothing. Exit handlers would pull its libraries from under it.
        fflush(stdout);
        _Exit(is_well ? EXIT_SUCCESS : EXIT_FAILURE);
    }
    free(app);
    return is_well;
}
