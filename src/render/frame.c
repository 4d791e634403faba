// Drawing a frame: the little that the host works out and sends for each. frame_plan.c has the order of its passes.
#include "base/maths.h"
#include "render/view.h"

// A loop that never yields to a browser hears nothing, and must still end. Natively no result is this late.
#define MOST_FRAMES_UNHEARD 64u

// All that is known of a frame before it is submitted.
typedef struct frame_work {
    tess_scene *scene;
    tess_frame_desc frame;
    const tess_shots *shots;
    tess_projection culling;
    bool cut, times_passes;
    tess_preparation preparation;
    tess_plan_options options;
    tess_frame_context context;
} frame_work;

static tess_status fit_to_scene(tess_view *view, frame_work *work, bool *changed, tess_error *error) {
    const uint32_t needed = view->statistics.most_needed_clusters;
    if (tess_lists_are_short(&view->lists, needed)) {
        // Anti-aliasing and shadow maps hold frames that were too coarse.
        tess_view_forget_pictures(view);
    }
    TESS_TRY(tess_lists_fit(&view->lists, &work->context, view->desc.max_clusters, needed, changed, error));
    TESS_TRY(tess_page_requests_address(&view->requests, &work->scene->paging, changed, error));
    return tess_static_world_fit(&view->static_world, &work->context, changed, error);
}

static tess_status update_plan(tess_view *view, frame_work *work, tess_error *error) {
    const uint64_t worlds_version = work->shots->worlds != NULL ? work->shots->worlds->binding_version : 0;
    // NOLINTNEXTLINE(bugprone-suspicious-memory-comparison): it has no padding, and its one float is never NaN or -0.
    bool changed = memcmp(&work->options, &view->options, sizeof view->options) != 0 ||
                   work->scene->binding_version != view->binding_version ||
                   worlds_version != view->worlds_binding_version;
    const tess_status status = fit_to_scene(view, work, &changed, error);
    if (changed) {
        tess_plan_clear(&view->plan);
        view->repeats = 0;
        view->lists.measured_version = 0;
    }
    if (status != TESS_OK || view->plan.pass_count > 0) {
        return status;
    }
    TESS_TRY(tess_view_reserve(view, &work->options, error));
    view->options = work->options;
    view->binding_version = work->scene->binding_version;
    view->worlds_binding_version = worlds_version;
    tess_view_plan_frame(view, work->scene, &work->context);
    return tess_plan_finish(&view->plan, error);
}

static tess_space_record describe_space(const tess_space *space) {
    return (tess_space_record){
        .x_axis = tess_direction_to_scene(space, TESS_VEC3(1.0f, 0.0f, 0.0f)),
        .y_axis = tess_direction_to_scene(space, TESS_VEC3(0.0f, 1.0f, 0.0f)),
        .z_axis = tess_direction_to_scene(space, TESS_VEC3(0.0f, 0.0f, 1.0f)),
        .origin = space->origin,
        .unit = space->unit != 0.0f ? space->unit : 1.0f,
    };
}

static tess_frame_record describe_frame(const tess_view *view, const frame_work *work, const tess_sampling *sampling) {
    const tess_scene *scene = work->scene;
    const tess_frame_desc *frame = &work->frame;
    const tess_vec3 background = frame->background_colour;
    const tess_view_line *first = tess_line_at(&view->visibility.cameras, 0);
    const bool follows = work->shots->last_edit_version != 0;
    const uint64_t since = follows ? work->shots->last_edit_version : UINT64_MAX;
    const bool has_moved_instances = scene->move_version > since || (follows && work->shots->worlds != NULL);
    const bool has_moved_others = scene->forward.move_version > since || scene->poses.move_version > since;
    tess_frame_record record = {
        .environment = scene->environment,
        .shadows = {frame->shadows.map_size, frame->shadows.taps, frame->shadows.slope_bias, frame->shadows.distance},
        .space = describe_space(&scene->space),
        .motion = first->motion,
        .background_colour = {tess_srgb_to_linear(background.x), tess_srgb_to_linear(background.y),
                              tess_srgb_to_linear(background.z)},
        .background = frame->background,
        .show = frame->show,
        .tonemap = frame->tonemap,
        .sample_count = work->options.temporal ? tess_resolve_sample_count(&view->resolve) : 1,
        .view_capacity = work->options.view_capacity,
        .light_count = work->options.light_rows > 0 ? scene->lights.slots.end : 0,
        .has_ambient_occlusion = work->options.ambient_occlusion,
        .ambient_occlusion_radius = frame->ambient_occlusion_radius,
        .sample_number = sampling->sample_number,
        .history_use = sampling->history_use,
        .texture_sharpness = sampling->texture_sharpness,
        .has_own_motion = work->options.instance_motion && (has_moved_instances || has_moved_others),
        .has_moved_instances = has_moved_instances,
        .used_cascades = view->shadows.used_cascades,
        .froxels = work->options.froxels,
        .last_round = (uint32_t)(follows ? work->shots->last_round : scene->round),
    };
    memcpy(record.cascades, first->cascades, sizeof record.cascades);
    return record;
}

// Sends the edits and every camera.
static tess_submission send_frame(tess_view *view, frame_work *work) {
    const tess_frame_context *context = &work->context;
    const tess_shots *shots = work->shots;
    const tess_cameras *cameras = &view->visibility.cameras;
    const tess_sampling sampling = tess_resolve_advance(&view->resolve, &work->options, view->repeats, work->cut);
    view->shot_count = shots->count;
    view->forward.scene = work->scene;
    view->forward.is_lit = !work->options.inspect;
    view->forward.raster_rule = work->options.raster_rule;
    view->forward.last_edit_version = shots->last_edit_version != 0 ? shots->last_edit_version : UINT64_MAX;
    view->forward.cameras[0] = shots->items->projection;
    view->forward.cameras[0].jitter = sampling.jitter;

    tess_submission submission = {
        .frame = view->frame_count + 1,
        .times_passes = work->times_passes,
        .conditions = tess_lists_conditions(&view->lists, work->scene),
        .forward_triangles = tess_forward_count_triangles(&view->forward),
        .labels = work->preparation.labels,
    };
    if (work->options.is_shaded && !work->options.inspect) {
        submission.conditions |= tess_illumination_conditions(&view->illumination, work->scene);
    }
    uint64_t sent =
        tess_shadows_update_uniforms(&view->shadows, context, view->repeats > 0, cameras, &submission.conditions);
    sent += tess_visibility_update_uniforms(&view->visibility, context, sampling.jitter, &work->culling);
    sent += tess_static_world_update_uniforms(&view->static_world, context, cameras, &submission.conditions);
    sent +=
        tess_phases_update_uniforms(&view->phases, context, tess_line_at(cameras, 0), &work->preparation.output_camera);
    const tess_frame_record record = describe_frame(view, work, &sampling);
    tess_buffer_write(view->renderer, &view->frame_record, 0, &record, sizeof record);
    sent += sizeof record + tess_scene_upload(work->scene);
    sent += shots->worlds != NULL ? tess_worlds_upload(shots->worlds) : 0;
    submission.conditions |= record.has_own_motion ? TESS_WHEN_INSTANCES_HAVE_MOVED : 0;
    submission.upload_bytes = sent;
    submission.cascade_count = view->shadows.used_cascades;
    return submission;
}

static tess_status submit_frame(tess_view *view, frame_work *work, tess_error *error) {
    const tess_submission submission = send_frame(view, work);
    WGPUCommandEncoder encoder = tess_gpu_begin_commands(view->renderer);
    const tess_timing timing = {view->statistics.timestamps, submission.times_passes};
    tess_page_requests_begin_frame(&view->requests, encoder);
    tess_plan_encode(&view->plan, submission.conditions, encoder, timing);
    if (work->shots->counters != NULL) {
        tess_counters_copy(view->statistics.counters, encoder, work->shots->counters, work->shots->counters_offset);
    }
    tess_page_request *request = tess_page_requests_encode(&view->requests, encoder);
    TESS_TRY(tess_statistics_submit_frame(&view->statistics, &view->plan, &submission, encoder, error));
    tess_page_request_start(request, submission.frame);
    return TESS_OK;
}

// How many frames in a row must be alike before the last can get no better.
static uint32_t frames_to_settle(const tess_view *view) {
    if (view->options.temporal) {
        return tess_resolve_sample_count(&view->resolve) + 1;
    }
    // Occlusion culling starts to work once a frame has its own history.
    return view->options.occlusion ? 2 : 1;
}

// The first of the repeats that is as good as any later one, unless its results ask for pages or longer lists.
static uint64_t last_frame_to_hear(const tess_view *view) {
    return view->frame_count - view->repeats + frames_to_settle(view);
}

// Call it when the pager has had its turn, before the frame is counted.
static bool has_its_pages(const tess_view *view, const tess_paging *paging) {
    return tess_paging_is_complete(paging) ||
           (tess_paging_is_idle(paging) && view->requests.reported_frame >= last_frame_to_hear(view));
}

static bool has_its_lists(const tess_view *view) {
    const tess_statistics *statistics = &view->statistics;
    const uint64_t frame = last_frame_to_hear(view);
    const bool has_heard = statistics->newest.frame >= frame || view->frame_count >= frame + MOST_FRAMES_UNHEARD;
    return !view->lists.may_lengthen ||
           (has_heard && !tess_lists_are_short(&view->lists, statistics->most_needed_clusters));
}

static bool is_repeat(const tess_view *view, const frame_work *work) {
    // NOLINTNEXTLINE(bugprone-suspicious-memory-comparison): tess_frame_complete has zeroed the padding.
    return memcmp(&work->frame, &view->frame, sizeof work->frame) == 0 &&
           tess_edit_version(work->scene, work->shots->worlds) == view->edit_version;
}

// The host submits frames far faster than the device draws them. A loop that repeats one until it has settled would
// otherwise queue ever more of them in front of each result that it needs.
static void let_device_catch_up(const tess_view *view, const frame_work *work) {
    const bool needs_results = work->shots->counters == NULL && (!view->has_its_pages || !has_its_lists(view));
    if (needs_results && tess_statistics_are_behind(&view->statistics) && is_repeat(view, work)) {
        tess_gpu_finish_queue(view->renderer);
    }
}

// What the clip planes and the lights' froxels are fitted to. Passes may draw anywhere, so with them it reaches as far
// past the target as the eye is in front of it.
static tess_box bounds_to_see(const tess_scene *scene, tess_box bounds, const tess_camera *camera) {
    if (scene->passes.slots.count == 0) {
        return bounds;
    }
    const tess_vec3 beyond = tess_vec3_add(camera->target, tess_vec3_subtract(camera->target, camera->eye));
    return tess_box_include(tess_box_include(bounds, camera->eye), beyond);
}

tess_status tess_shot_aim(const tess_scene *scene, tess_camera camera, tess_uvec2 size, const tess_projection *like,
                          tess_shot *shot, tess_error *error) {
    const tess_box bounds = bounds_to_see(scene, shot->bounds, &camera);
    const tess_projection *const others[2] = {like, NULL};
    camera.up_axis = scene->lighting.up;
    TESS_TRY(tess_projection_like(&camera, (float)size.x / (float)size.y, bounds, others, &shot->projection, error));
    shot->distances = tess_projection_distances(&shot->projection, bounds);
    shot->distances.x = fmaxf(shot->distances.x, 0.0f);
    shot->previous = NULL;
    return TESS_OK;
}

// The hardware rasteriser draws only straight edges.
static tess_status check_lens(const frame_work *work, tess_error *error) {
    const char *obstacle = NULL;
    if (work->frame.raster == TESS_RASTER_HARDWARE) {
        obstacle = "the hardware rasteriser";
    } else if (work->options.draw_classes != 0) {
        obstacle = "the scene's forward draws, which use the hardware rasteriser,";
    } else if ((work->options.pass_needs & TESS_NEEDS_HARDWARE_DEPTH) != 0) {
        obstacle = "a render pass that is tested against depth, or writes it,";
    }
    bool has_lens = tess_projection_has_lens(&work->culling);
    for (uint32_t view = 0; obstacle != NULL && view < work->shots->count; view++) {
        has_lens |= tess_projection_has_lens(&work->shots->items[view].projection);
    }
    return obstacle == NULL || !has_lens
               ? TESS_OK
               : TESS_FAIL(error, TESS_ERROR_UNSUPPORTED,
                           "%s cannot follow a camera's lens, which bends straight edges", obstacle);
}

static tess_status work_out_frame(tess_view *view, const tess_frame_desc *frame, frame_work *work, tess_error *error) {
    tess_scene *scene = work->scene;
    const tess_shot *first = work->shots->items;
    const tess_uvec2 size = view->resolve.size;
    TESS_TRY(tess_frame_complete(scene, size, frame, &work->frame, error));
    if (frame->has_culling_camera) {
        tess_shot culling = {.bounds = first->bounds};
        if (tess_shot_aim(scene, frame->culling_camera, size, NULL, &culling, error) != TESS_OK) {
            tess_error_prefix(error, "the frame's culling_camera: ");
            return TESS_ERROR_INVALID_ARGUMENT;
        }
        work->culling = culling.projection;
    }
    work->cut = frame->cut;
    work->times_passes = frame->time_passes && view->statistics.timestamps != NULL;
    work->preparation = (tess_preparation){
        .frame = &work->frame,
        .scene_camera = tess_shot_describe(first, &work->frame, &first->projection, view->resolve.scene_size),
        .output_camera = tess_shot_describe(first, &work->frame, &first->projection, size),
    };
    uint64_t active_passes = 0;
    TESS_TRY(tess_passes_prepare(scene, &work->preparation, &active_passes, error));
    work->options = tess_plan_options_choose(scene, &view->desc, view->shape, &work->frame, work->shots, active_passes);
    if (work->options.has_lens) {
        TESS_TRY(check_lens(work, error));
        TESS_TRY(tess_passes_compile_for_lens(scene, active_passes, error));
    }
    work->context = (tess_frame_context){
        .scene = scene,
        .shots = work->shots,
        .lists = &view->lists,
        .requests = &view->requests,
        .forward = &view->forward,
        .frame = &work->frame,
        .options = &work->options,
    };
    return work->shots->worlds != NULL ? tess_worlds_prepare(work->shots->worlds, error) : TESS_OK;
}

tess_status tess_view_draw(tess_view *view, tess_scene *scene, const tess_frame_desc *frame, const tess_shots *shots,
                           tess_error *error) {
    frame_work work = {.scene = scene, .shots = shots};
    TESS_TRY(work_out_frame(view, frame, &work, error));
    let_device_catch_up(view, &work);
    TESS_TRY(update_plan(view, &work, error));
    tess_scene_update_streaming(scene);

    work.context.edit_version = tess_edit_version(scene, shots->worlds);
    if (!is_repeat(view, &work)) {
        view->repeats = 0;
    }
    view->has_its_pages = has_its_pages(view, &scene->paging);
    const tess_status status = submit_frame(view, &work, error);
    if (status != TESS_OK) {
        // Nothing that it was to have drawn can be relied on.
        tess_plan_clear(&view->plan);
        tess_view_forget_pictures(view);
        return status;
    }
    memcpy(&view->frame, &work.frame, sizeof work.frame);
    view->projection = shots->items->projection;
    view->camera = work.preparation.output_camera;
    view->camera.time = (float)frame->time;
    view->camera.frame_length = frame->frame_length;
    view->edit_version = work.context.edit_version;
    view->round = scene->round - 1;
    view->follows = shots->items->previous != NULL;
    view->repeats += view->repeats < UINT32_MAX ? 1 : 0;
    view->frame_count++;
    return TESS_OK;
}

tess_status tess_view_render(tess_view *view, tess_scene *scene, const tess_frame_desc *frame, tess_error *error) {
    if (scene->renderer != view->renderer) {
        return TESS_FAIL(error, TESS_ERROR_INVALID_ARGUMENT, "the scene and the view belong to different renderers");
    }
    tess_shot shot = {
        .bounds = tess_scene_describe(scene).bounds,
        .sun = {scene->environment.sun_direction, scene->environment.sun_irradiance},
        .time = tess_scene_is_animated(scene) ? frame->time : 0.0,
        .frame_index = (uint32_t)view->frame_count,
    };
    TESS_TRY(tess_shot_aim(scene, frame->camera, view->resolve.size, &view->projection, &shot, error));
    tess_shots shots = {.items = &shot, .count = 1};
    if (view->frame_count > 0 && !frame->cut) {
        shot.previous = &view->projection;
        shots.last_edit_version = view->edit_version;
        shots.last_round = view->round;
    }
    shots.has_lens = tess_shot_has_lens(&shot);
    return tess_view_draw(view, scene, frame, &shots, error);
}

bool tess_view_settled(const tess_view *view) {
    const tess_paging *paging = view->requests.demand.paging;
    return view->repeats >= frames_to_settle(view) && view->has_its_pages && has_its_lists(view) &&
           (paging == NULL || !tess_paging_is_retry_due(paging));
}
