// What keys and clicks do.
#include "viewer/viewer.h"

#include "base/maths.h"

#include <tessera/outlines.h>
#include <tessera/save.h>

#include <math.h>
#include <stdlib.h>
#include <string.h>

// Below the finest, the threshold is zero: every source triangle.
#define FINEST_ERROR 0.25f
#define COARSEST_ERROR 256.0f

#define MOST_SCREENSHOTS 9999u
#define SELECTION_COLOUR \
    { 1.0f, 0.48f, 0.08f, 1.0f }

static const tess_show shows_of_digits[] = {
    TESS_SHOW_LIT,      TESS_SHOW_ALBEDO,   TESS_SHOW_NORMAL, TESS_SHOW_DEPTH,    TESS_SHOW_CLUSTER,
    TESS_SHOW_TRIANGLE, TESS_SHOW_INSTANCE, TESS_SHOW_LOD,    TESS_SHOW_MATERIAL, TESS_SHOW_OVERDRAW,
};

static bool show(viewer *app, tess_show mode) {
    tool_session *session = &app->current->session;
    // Only a lit picture has a demo's inset.
    const bool changes_inset = (mode == TESS_SHOW_LIT) != (session->frame.show == TESS_SHOW_LIT);
    session->frame.show = mode;
    return !changes_inset || session_fit_inset(session);
}

static bool show_next(viewer *app, bool backwards) {
    const uint32_t count = TESS_SHOW_SEGMENTS + 1;
    return show(app, (tess_show)((app->current->session.frame.show + (backwards ? count - 1 : 1)) % count));
}

// The round ends with the light that the input has by itself.
static void next_preset(viewer *app) {
    const uint32_t now = app->current->options.preset;
    uint32_t next = now != NOT_GIVEN ? now + 1 : (app->current->is_demo ? 0 : TESS_ENVIRONMENT_STUDIO + 1);
    if (options_choice_name("--preset", next) == NULL) {
        next = NOT_GIVEN;
    }
    if (!async_load_set_preset(app->current, next)) {
        viewer_complain(app, report_last_error());
    }
}

static void change_detail(tess_frame_desc *frame, bool finer) {
    if (finer) {
        frame->lod_error = frame->lod_error > FINEST_ERROR ? frame->lod_error / 2.0f : 0.0f;
    } else {
        frame->lod_error = fminf(fmaxf(frame->lod_error * 2.0f, FINEST_ERROR), COARSEST_ERROR);
    }
}

// None, each kind by itself, and then all.
static void next_marks(viewer *app) {
    tool_session *session = &app->current->session;
    if (session->life == NULL || session->life->crowd == NULL) {
        viewer_tell(app, "Only a crowd has marks, such as demo:herd");
        return;
    }
    static const struct {
        uint32_t marks;
        const char *notice;
    } round[] = {{0, "No marks"},
                 {TESS_MARK_SKELETON, "Skeletons"},
                 {TESS_MARK_FEET, "Feet"},
                 {TESS_MARK_BOUNDS, "Bounds"},
                 {TESS_MARK_SKELETON | TESS_MARK_FEET | TESS_MARK_BOUNDS, "Skeletons, feet and bounds"}};
    size_t next = 0;
    for (size_t i = 0; i + 1 < TESS_COUNT(round); i++) {
        next = round[i].marks == session->marks ? i + 1 : next;
    }
    session->marks = round[next].marks;
    viewer_tell(app, round[next].notice);
}

static void frame_all(viewer *app) {
    const float aspect = (float)app->desk.size.width / (float)app->desk.size.height;
    tess_controls_frame(&app->controls, tess_scene_describe(app->current->session.scene).bounds, aspect);
    app->owner = CAMERA_OF_USER;
}

static bool select_surface(viewer *app, const tess_pick *picked) {
    const tool_session *session = &app->current->session;
    app->picked = *picked;
    app->scene_is_stale = true;
    if (session->life != NULL && session->life->pick != NULL) {
        session->life->pick(session->life->state, picked);
        return true;
    }
    const tess_outline outline = {
        .id = picked->id, .colour = SELECTION_COLOUR, .width = fminf(2.0f * app->desk.scale, TESS_MAX_OUTLINE_WIDTH)};
    const tess_outlines_desc outlines = {.outlines = &outline, .count = picked->id != 0};
    tess_error error;
    return succeeded(tess_scene_set_outlines(session->scene, &outlines, &error), &error);
}

static bool dismiss(viewer *app) {
    if (app->shows_help) {
        app->shows_help = false;
    } else if (app->fault[0] != '\0') {
        app->fault[0] = '\0';
    } else if (app->picked.hit) {
        return select_surface(app, &(tess_pick){0});
    }
    return true;
}

static void print_result(const char *line) {
    puts(line);
    fflush(stdout);
}

static bool name_screenshot(char *path, size_t size) {
    for (uint32_t number = 1; number <= MOST_SCREENSHOTS; number++) {
        snprintf(path, size, "tessera-%04u.png", number);
        tess_file_facts facts;
        if (!tess_os_examine(path, &facts)) {
            return true;
        }
    }
    return FAIL("this folder has %u screenshots already", MOST_SCREENSHOTS);
}

static void save_screenshot(viewer *app, bool with_panels) {
    tess_view *view = with_panels ? app->glass.view : app->current->session.view;
    char path[32];
    tess_error error;
    const bool saved =
        name_screenshot(path, sizeof path) && succeeded(tess_view_save(view, TESS_OUTPUT_COLOUR, path, &error), &error);
    if (!saved) {
        viewer_complain(app, report_last_error());
        return;
    }
    char line[64];
    snprintf(line, sizeof line, "Saved %s", path);
    print_result(line);
    viewer_tell(app, line);
}

typedef struct point_text {
    char text[96];
} point_text;

static point_text in_file(const tool_session *session, tess_vec3 point) {
    point_text result;
    snprintf(result.text, sizeof result.text, "%.9g,%.9g,%.9g", session->rig.origin[0] + point.x,
             session->rig.origin[1] + point.y, session->rig.origin[2] + point.z);
    return result;
}

typedef struct lens_text {
    char text[320];
} lens_text;

static void add_option(lens_text *lens, const char *name, float value) {
    const size_t length = strlen(lens->text);
    if (value > 0.0f) {
        snprintf(lens->text + length, sizeof lens->text - length, " %s %.9g", name, value);
    }
}

static void add_list(lens_text *lens, const char *name, const float *values, size_t count) {
    for (size_t i = 0; i < count; i++) {
        const size_t length = strlen(lens->text);
        snprintf(lens->text + length, sizeof lens->text - length, i == 0 ? " %s %.9g" : "%s%.9g", i == 0 ? name : ",",
                 values[i]);
    }
}

static lens_text describe_lens(const tess_camera *camera, const tess_view *view) {
    // A camera that holds a frame of its own shape may have widened.
    const tess_view_camera drawn = tess_view_last_camera(view);
    const float *m = drawn.projection.m;
    const float half_height = 1.0f / m[5];
    const bool has_frame = camera->aspect > 0.0f;
    lens_text lens = {""};
    if (camera->ortho_height > 0.0f) {
        add_option(&lens, "--ortho", has_frame ? 2.0f * half_height : camera->ortho_height);
    } else if (camera->intrinsics.width > 0) {
        const tess_vec2 half = {drawn.size.x / 2.0f, drawn.size.y / 2.0f};
        add_list(&lens, "--intrinsics",
                 (float[]){m[0] * half.x, m[5] * half.y, (1.0f - m[8]) * half.x, (1.0f + m[9]) * half.y}, 4);
    } else {
        add_option(&lens, "--fov", has_frame ? atanf(half_height) * 360.0f / TESS_PI : camera->fov_degrees);
    }
    if (camera->lens.model != TESS_LENS_PINHOLE) {
        const bool is_fisheye = camera->lens.model == TESS_LENS_FISHEYE;
        add_list(&lens, is_fisheye ? "--fisheye" : "--distortion", camera->lens.coefficients,
                 is_fisheye ? 4 : TESS_LENS_COEFFICIENTS);
    }
    add_option(&lens, "--near", camera->near_plane);
    add_option(&lens, "--far", camera->far_plane);
    return lens;
}

static void copy_options(viewer *app) {
    const tool_session *session = &app->current->session;
    const tess_camera *camera = &app->controls.camera;
    char time[32] = "";
    if (app->time > 0.0 || session_moves(session)) {
        snprintf(time, sizeof time, " --time %.9g", app->time);
    }
    const char *preset = options_choice_name("--preset", session->options->preset);
    char line[768];
    snprintf(line, sizeof line, "--size %ux%u --eye %s --target %s%s --show %s --lod-error %g%s%s%s",
             app->desk.size.width, app->desk.size.height, in_file(session, camera->eye).text,
             in_file(session, camera->target).text, describe_lens(camera, session->view).text,
             options_choice_name("--show", session->frame.show), session->frame.lod_error, time,
             preset != NULL ? " --preset " : "", preset != NULL ? preset : "");
    print_result(line);
    viewer_tell(app, sdl.SetClipboardText(line) ? "Copied this picture's options" : "Printed this picture's options");
}

// Those that change the frame.
static bool take_scene_key(viewer *app, const SDL_KeyboardEvent *key) {
    tess_frame_desc *frame = &app->current->session.frame;
    if (key->scancode >= SDL_SCANCODE_1 && key->scancode <= SDL_SCANCODE_0) {
        app->scene_is_stale = true;
        app->next_stats = 0.0;
        return show(app, shows_of_digits[key->scancode - SDL_SCANCODE_1]);
    }
    bool is_done = true;
    switch (key->key) {
    case SDLK_V:
        is_done = show_next(app, (key->mod & SDL_KMOD_SHIFT) != 0);
        break;
    case SDLK_P:
        next_preset(app);
        break;
    case SDLK_M:
        next_marks(app);
        break;
    case SDLK_MINUS:
    case SDLK_KP_MINUS:
        change_detail(frame, false);
        break;
    case SDLK_EQUALS:
    case SDLK_PLUS:
    case SDLK_KP_PLUS:
        change_detail(frame, true);
        break;
    case SDLK_C:
        frame->has_culling_camera = !frame->has_culling_camera;
        frame->culling_camera = app->controls.camera;
        break;
    case SDLK_F:
        frame_all(app);
        break;
    case SDLK_HOME:
        tess_controls_glide(&app->controls, app->session_camera);
        app->owner = CAMERA_RETURNING;
        break;
    default:
        return true;
    }
    app->scene_is_stale = true;
    app->next_stats = 0.0;
    return is_done;
}

bool actions_take_key(viewer *app, const SDL_KeyboardEvent *key) {
    app->panels_are_stale = true;
    if ((key->mod & (SDL_KMOD_CTRL | SDL_KMOD_GUI)) != 0) {
        app->quits |= key->key == SDLK_Q;
        return true;
    }
    if (app->current == NULL) {
        return true;
    }
    switch (key->key) {
    case SDLK_ESCAPE:
        return dismiss(app);
    case SDLK_H:
    case SDLK_F1:
        app->shows_help = !app->shows_help;
        return true;
    case SDLK_I:
        app->shows_statistics = !app->shows_statistics;
        return true;
    case SDLK_SPACE:
        app->paused = !app->paused;
        return true;
    case SDLK_O:
        copy_options(app);
        return true;
    case SDLK_F12:
        app->screenshot = (key->mod & SDL_KMOD_SHIFT) != 0 ? SCREENSHOT_OF_WINDOW : SCREENSHOT_OF_SCENE;
        return true;
    default:
        return take_scene_key(app, key);
    }
}

void actions_save_screenshot(viewer *app) {
    if (app->screenshot != SCREENSHOT_NONE) {
        save_screenshot(app, app->screenshot == SCREENSHOT_OF_WINDOW);
        app->screenshot = SCREENSHOT_NONE;
    }
}

bool actions_pick(viewer *app) {
    const click_kind click = app->click;
    const tess_vec2 pixel = app->click_pixel;
    const tool_session *session = &app->current->session;
    app->click = CLICK_NONE;
    if (click == CLICK_NONE || pixel.x < 0.0f || pixel.y < 0.0f || pixel.x >= (float)app->desk.size.width ||
        pixel.y >= (float)app->desk.size.height) {
        return true;
    }
    tess_pick picked;
    tess_error error;
    if (!succeeded(tess_view_pick(session->view, session->scene, (uint32_t)pixel.x, (uint32_t)pixel.y, &picked, &error),
                   &error)) {
        return false;
    }
    if (picked.hit) {
        char line[160];
        snprintf(line, sizeof line, "Picked id %u at %s", picked.id, in_file(session, picked.position).text);
        print_result(line);
    }
    if (picked.hit && click == CLICK_FOCUSES) {
        tess_controls_focus(&app->controls, picked.position);
        app->owner = CAMERA_OF_USER;
    }
    return select_surface(app, &picked);
}
