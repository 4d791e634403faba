#include "session/session.h"

#include "common/report.h"
#include "demos/hosting.h"
#include "session/crowd_display.h"
#include "session/grid.h"
#include "session/user_shader.h"

#include <tessera/actor.h>
#include <tessera/animation.h>
#include <tessera/load.h>

#include <math.h>
#include <stdlib.h>
#include <string.h>

bool session_open_renderer(const tool_options *options, tess_renderer **renderer) {
    const tess_renderer_desc desc = {.adapter_name = options->adapter.name,
                                     .adapter_index = options->adapter.index != NOT_GIVEN ? options->adapter.index : 0,
                                     .baseline_limits = options->baseline_limits != 0};
    tess_error error;
    if (!succeeded(tess_renderer_create(&desc, renderer, &error), &error)) {
        return false;
    }
    const tess_adapter_info adapter = tess_renderer_describe_adapter(*renderer);
    if (adapter.software) {
        report_note("drawing in software, on %s: the picture is right, but timings are void", adapter.name);
    }
    return true;
}

bool session_make_view(tool_session *session) {
    const tool_options *options = session->options;
    const tess_view_desc desc = {.width = options->size.width,
                                 .height = options->size.height,
                                 .max_clusters = options->max_clusters,
                                 .resolution_scale = options->scale,
                                 .blend_layers = options->blend_layers};
    tess_error error;
    return succeeded(tess_view_create(session->renderer, &desc, &session->view, &error), &error);
}

bool session_fit_inset(tool_session *session) {
    tess_error error;
    return succeeded(
        demo_fit_inset(session->life, session->view, session->scene, &session->frame, &session->inset, &error), &error);
}

// What the options leave out is the frame's own, unless a grid has shrunk the demo that this was made for.
static tess_shadow_options choose_shadows(const tool_options *options, tess_shadow_options own) {
    const tess_shadow_options *given = &options->shadow;
    own = options->grid == 0 ? own : (tess_shadow_options){0};
    return (tess_shadow_options){.enabled = options->shadows != 0,
                                 .map_size = given->map_size != 0 ? given->map_size : own.map_size,
                                 .cascades = given->cascades != 0 ? given->cascades : own.cascades,
                                 .distance = given->distance != 0.0f ? given->distance : own.distance,
                                 .slope_bias = given->slope_bias != 0.0f ? given->slope_bias : own.slope_bias,
                                 .taps = given->taps != 0 ? given->taps : own.taps};
}

static tess_frame_desc make_frame(const tool_options *options, const demo_scene *demo) {
    tess_frame_desc frame = demo != NULL ? demo_frame(demo) : tess_frame_defaults();
    frame.time_passes = true;
    frame.lod_error = options->lod_error;
    frame.culls = options->culls;
    frame.raster = (tess_raster)options->raster;
    frame.show = (tess_show)options->show;
    frame.tonemap = options->tonemap != NOT_GIVEN ? (tess_tonemap)options->tonemap : frame.tonemap;
    frame.background = options->background.kind;
    frame.background_colour = options->background.colour;
    frame.shadows = choose_shadows(options, frame.shadows);
    frame.ambient_occlusion = options->ambient_occlusion != 0;
    frame.antialiasing = (tess_antialiasing)options->antialiasing;
    frame.frame_length = (float)FRAME_SECONDS;
    return frame;
}

static bool choose_clip(tool_session *session) {
    const tool_options *options = session->options;
    const tess_model *model = input_model(&session->input);
    session->plays = options->plays && model->clip_count > 0;
    session->clip = TESS_ALL_CLIPS;
    tess_error error;
    return options->clip == NULL || tess_model_find_clip(model, options->clip, &session->clip, &error) == TESS_OK ||
           FAIL("--clip for %s: %s", options->input, error.message);
}

// Adding the actor would refuse it too, but only after the long build.
static bool check_variant(const tool_options *options, const tess_model *model) {
    uint32_t variant = 0;
    tess_error error;
    return options->variant == NULL || tess_model_find_variant(model, options->variant, &variant, &error) == TESS_OK ||
           FAIL("--variant for %s: %s", options->input, error.message);
}

static void warn_of_idle_options(const tool_session *session) {
    const tool_options *options = session->options;
    if (options->marks != 0 && (session->life == NULL || session->life->population == NULL)) {
        report_warning("--marks has no effect, because %s has no crowd", options->input);
    }
    if (session->life != NULL && options->two_sided) {
        report_warning("--two-sided has no effect on the parts of %s that move", options->input);
    }
    if (!session_moves(session) && options->time > 0.0) {
        report_warning("--time has no effect without --fly, because %s stands still", options->input);
    }
}

bool session_load(const tool_options *options, tool_session *session) {
    *session = (tool_session){.options = options, .marks = options->marks};
    tool_input *input = &session->input;
    if (!input_open(options, input) || !choose_clip(session) || !check_variant(options, input_model(input)) ||
        !grid_check(options, input) || !camera_prepare(options, input, &session->rig)) {
        return false;
    }
    session->life = input_life(input);
    session->frame = make_frame(options, input->demo);
    warn_of_idle_options(session);
    return surroundings_load(options, input->demo, input_model(input)->up, &session->around);
}

// Zero leaves it to the library.
static uint64_t stated_budget(const tool_options *options) {
    return (uint64_t)(options->memory * MEBIBYTE);
}

uint64_t session_budget(const tool_options *options) {
    return options->memory > 0.0 ? stated_budget(options) : TESS_DEFAULT_GEOMETRY_BUDGET;
}

// The library would refuse it too, but cannot name the option.
static bool check_budget(const tool_session *session) {
    const tool_options *options = session->options;
    const tess_asset_info sum = tess_asset_describe(session->input.asset);
    // Pages need some room, however little.
    const uint64_t least = sum.pinned_bytes + (sum.device_bytes > sum.pinned_bytes ? 1 : 0);
    // Rounded up, so that the figure works when it is copied.
    return options->memory == 0.0 || least <= stated_budget(options) ||
           FAIL("%s always has %s of geometry on the device, but the budget is %s; give --memory %.3f or more",
                options->input, sized(sum.pinned_bytes).text, sized(stated_budget(options)).text,
                ceil(mebibytes(least) * 1e3) / 1e3);
}

bool session_build(tool_session *session) {
    const tool_options *options = session->options;
    if (options->forward && options->memory > 0.0) {
        return FAIL("--pipeline forward keeps every triangle on the device, so it cannot follow --memory");
    }
    return input_fit(options, &session->input, stated_budget(options)) && check_budget(session);
}

static bool add_actor(tool_session *session) {
    const tool_options *options = session->options;
    const tess_model *model = input_model(&session->input);
    if (options->shader_path != NULL && model->material_count == 0) {
        report_warning("--shader has no effect, because %s has no materials of its own", options->input);
    }
    tess_mat4 *copies = options->grid > 0 ? grid_place(model, options->grid) : NULL;
    const tess_actor_desc desc = {.copies = copies,
                                  .copy_count = options->grid * options->grid,
                                  .plays = session->plays,
                                  .clip = session->clip,
                                  .forward = options->forward != 0,
                                  // A demo that moves adds instances, which take the ids from 1.
                                  .first_id = session->life != NULL ? TESS_FIRST_HOST_ID : 1,
                                  .shader = session->shader,
                                  .variant = options->variant};
    tess_error error;
    const bool added =
        (options->grid == 0 || copies != NULL) &&
        succeeded(tess_scene_add_actor(session->scene, session->input.asset, &desc, NULL, &error), &error);
    free(copies);
    return added;
}

static bool create_scene(tool_session *session) {
    const tool_options *options = session->options;
    const surroundings *around = &session->around;
    const tess_scene_desc desc = {.geometry_budget = stated_budget(options)};
    tess_error error;
    return succeeded(tess_scene_create(session->renderer, &desc, &session->scene, &error), &error) &&
           succeeded(tess_scene_set_time(session->scene, options->time, &error), &error) &&
           user_shader_add(options, session->scene, &session->shader) && add_actor(session) &&
           (options->labels_path == NULL ||
            succeeded(tess_scene_load_labels(session->scene, options->labels_path, NULL, &error), &error)) &&
           succeeded(tess_scene_set_environment(session->scene, &around->environment, &error), &error) &&
           (around->probe == NULL || succeeded(tess_scene_set_probe(session->scene, around->probe, &error), &error));
}

bool session_upload(tool_session *session) {
    if (!create_scene(session) || !session_fit_inset(session) ||
        !camera_place(session->options, &session->input, session->scene, &session->rig)) {
        return false;
    }
    session->frame.camera = session->rig.start;
    if (session->life == NULL && tess_asset_describe(session->input.asset).archive == NULL) {
        input_close(&session->input);
    }
    return session_seek(session, session->options->time);
}

void session_release(tool_session *session) {
    session_clear(session);
    camera_release(&session->rig);
    surroundings_release(&session->around);
    input_close(&session->input);
}

// The scene comes last: whatever else can fail does so before the long build of its hierarchies.
bool session_open(const tool_options *options, tool_session *session) {
    if (!session_load(options, session) || !session_open_renderer(options, &session->renderer)) {
        return false;
    }
    session->adapter = tess_renderer_describe_adapter(session->renderer);
    return session_make_view(session) && session_build(session) && session_upload(session);
}

void session_close(tool_session *session) {
    session_release(session);
    tess_renderer_destroy(session->renderer);
}

bool session_run(const tool_options *options, bool (*perform)(tool_session *session)) {
    tool_session session;
    const bool performed = session_open(options, &session) && perform(&session);
    session_close(&session);
    return performed;
}

void session_clear(tool_session *session) {
    tess_view_destroy(session->view);
    tess_view_destroy(session->inset.place.view);
    tess_scene_destroy(session->scene);
    session->view = session->inset.place.view = NULL;
    session->scene = NULL;
}

bool session_reopen(tool_session *session) {
    if (input_file(&session->input) != NULL) {
        input_close(&session->input);
        if (!input_open(session->options, &session->input)) {
            return false;
        }
    }
    return create_scene(session) && session_make_view(session);
}

bool session_advance(tool_session *session, double seconds, bool wait) {
    session->frame.time = seconds;
    tess_error error;
    if (!succeeded(tess_scene_set_time(session->scene, seconds, &error), &error)) {
        return false;
    }
    if (session->life == NULL) {
        return true;
    }
    tess_camera camera = session->frame.camera;
    if (!session->life->advance(session->life->state, session->scene, seconds, wait, &camera)) {
        // Such a demo adds its meshes as it goes, so only now does the budget prove too small.
        if (strstr(report_last_error(), "geometry_budget") != NULL) {
            report_note("give --memory more than %g", session->options->memory);
        }
        return false;
    }
    if (session->options->camera.index == NOT_GIVEN && session->options->camera.name == NULL) {
        session->frame.camera = camera;
    }
    return camera_adjust(session->options, &session->rig, &session->frame.camera) &&
           crowd_display_update(session, wait);
}

bool session_seek(tool_session *session, double seconds) {
    return session_advance(session, seconds, true) &&
           camera_move(session->options, &session->rig, session->scene, seconds, &session->frame.camera);
}

bool session_moves(const tool_session *session) {
    return session->life != NULL || session->plays || session->options->turntable || session->rig.path != NULL;
}

session_effects session_effects_in_use(const tool_session *session) {
    const tess_frame_desc *frame = &session->frame;
    if (frame->show != TESS_SHOW_LIT) {
        return (session_effects){0};
    }
    return (session_effects){.shadows = frame->shadows.enabled && tess_scene_describe_lighting(session->scene).has_sun,
                             .ambient_occlusion = frame->ambient_occlusion,
                             .antialiasing = frame->antialiasing != TESS_ANTIALIASING_NONE};
}
