// The frame: the order of its passes, and the little that the host sends for each.
#include "base/maths.h"
#include "render/view.h"

static void plan_frame(tess_view *view, const tess_frame_context *context) {
    const tess_plan_options *options = context->options;
    tess_plan *plan = &view->plan;
    tess_bindings bindings = {0};
    tess_scene_bind(context->scene, &bindings);
    tess_view_bind(view, &bindings);
    plan->switches = tess_heap_switches(&context->scene->heap);

    tess_shadows_plan(&view->shadows, context, &bindings, plan);
    tess_visibility_plan(&view->visibility, context, &bindings, plan);
    tess_page_requests_plan(&view->requests, &bindings, plan);
    tess_motion_plan(&view->motion, options, &bindings, plan);
    tess_shading_plan_bins(&view->shading, &bindings, plan);
    if (!options->inspect) {
        tess_illumination_plan(&view->illumination, options, &bindings, plan);
    }
    WGPUTextureView picture = tess_shading_plan(&view->shading, options, &bindings, plan);
    tess_resolve_plan(&view->resolve, options, picture, &bindings, plan);
}

static tess_status update_plan(tess_view *view, tess_scene *scene, const tess_frame_context *context,
                               tess_error *error) {
    bool changed = memcmp(context->options, &view->options, sizeof view->options) != 0 ||
                   scene->binding_stamp != view->binding_stamp;
    tess_status status = tess_lists_fit(&view->lists, scene, view->desc.max_clusters, &changed, error);
    if (status == TESS_OK) {
        status = tess_page_requests_address(&view->requests, &scene->paging, &changed, error);
    }
    if (changed) {
        tess_plan_clear(&view->plan);
        view->repeats = 0;
    }
    if (status != TESS_OK || view->plan.pass_count > 0) {
        return status;
    }
    TESS_TRY(tess_view_reserve(view, context->options, error));
    view->options = *context->options;
    view->binding_stamp = scene->binding_stamp;
    plan_frame(view, context);
    return tess_plan_finish(&view->plan, error);
}

static tess_frame_record describe_frame(const tess_frame_context *context, const tess_projection *projection,
                                        const tess_projection *previous, const tess_sampling *sampling) {
    const tess_frame_desc *frame = context->frame;
    const tess_vec3 background = frame->background_colour;
    const tess_vec2 distances = tess_projection_distances(projection, tess_scene_describe(context->scene).bounds);
    return (tess_frame_record){
        .environment = context->scene->environment,
        .to_previous_frame = tess_projection_matrix(previous, projection->eye),
        .background_colour = {tess_srgb_to_linear(background.x), tess_srgb_to_linear(background.y),
                              tess_srgb_to_linear(background.z)},
        .background = frame->background,
        .show = frame->show,
        .tonemap = frame->tonemap,
        .distance_range = {fmaxf(distances.x, 0.0f), distances.y},
        .light_count = context->scene->light_slots.end,
        .has_ambient_occlusion = context->options->ambient_occlusion,
        .ambient_occlusion_radius = frame->ambient_occlusion_radius,
        .sample_number = sampling->sample_number,
        .history_use = sampling->history_use,
        .texture_sharpness = sampling->texture_sharpness,
    };
}

static tess_status submit_frame(tess_view *view, tess_scene *scene, const tess_frame_context *context,
                                const tess_projection *projection, bool cut, tess_error *error) {
    const tess_sampling sampling = tess_resolve_advance(&view->resolve, context->options, view->repeats, cut);
    const bool follows = view->frame_count > 0 && !cut;
    tess_frame_record record = describe_frame(context, projection, follows ? &view->projection : projection, &sampling);
    record.has_instance_motion = follows && context->options->instance_motion && scene->move_stamp > view->edit_stamp;
    tess_projection jittered = *projection;
    jittered.jitter = sampling.jitter;

    tess_submission submission = {.frame = view->frame_count + 1, .upload_bytes = sizeof record};
    if (!context->options->inspect) {
        submission.conditions = tess_illumination_conditions(&view->illumination, scene);
    }
    submission.conditions |= record.has_instance_motion ? TESS_WHEN_INSTANCES_HAVE_MOVED : 0;
    submission.upload_bytes += tess_scene_upload(scene);
    submission.upload_bytes +=
        tess_shadows_aim(&view->shadows, context, projection, &record.shadows, &submission.conditions);
    submission.upload_bytes += tess_visibility_aim(&view->visibility, context, &jittered);
    submission.cascade_count = record.shadows.cascade_count;
    tess_buffer_write(view->renderer, &view->frame_record, 0, &record, sizeof record);
    TESS_TRY(tess_statistics_submit_frame(&view->statistics, &view->plan, &submission, error));
    tess_page_requests_send(&view->requests, submission.frame);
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

// Call it when the pager has had its turn, before the frame is counted.
static bool has_its_pages(const tess_view *view, const tess_paging *paging) {
    const uint64_t last_frame_to_hear = view->frame_count - view->repeats + frames_to_settle(view);
    return tess_paging_is_complete(paging) ||
           (tess_paging_is_idle(paging) && view->requests.reported_frame >= last_frame_to_hear);
}

// After a frame that did not reach the device, nothing that it was to have drawn can be relied on.
static void forget_history(tess_view *view) {
    tess_plan_clear(&view->plan);
    view->repeats = 0;
    view->illumination.probe_stamp = 0;
    view->resolve.has_history = false;
}

tess_status tess_view_render(tess_view *view, tess_scene *scene, const tess_frame_desc *frame, tess_error *error) {
    if (scene->renderer != view->renderer) {
        return TESS_FAIL(error, TESS_ERROR_INVALID_ARGUMENT, "the scene and the view belong to different renderers");
    }
    tess_frame_desc complete;
    TESS_TRY(tess_frame_complete(frame, &complete, error));
    tess_projection projection;
    const float aspect = (float)view->desc.width / (float)view->desc.height;
    TESS_TRY(
        tess_projection_from_camera(&frame->camera, aspect, tess_scene_describe(scene).bounds, &projection, error));
    const tess_plan_options options = tess_plan_options_choose(scene, &view->desc, &complete);
    const tess_frame_context context = {scene, &view->lists, &view->requests, &complete, &options};
    TESS_TRY(update_plan(view, scene, &context, error));
    tess_scene_turn_pages(scene);

    // NOLINTNEXTLINE(bugprone-suspicious-memory-comparison): tess_frame_complete has zeroed the padding.
    if (memcmp(&complete, &view->frame, sizeof complete) != 0 || scene->edit_stamp != view->edit_stamp) {
        view->repeats = 0;
    }
    view->has_its_pages = has_its_pages(view, &scene->paging);
    const tess_status status = submit_frame(view, scene, &context, &projection, frame->cut, error);
    if (status != TESS_OK) {
        forget_history(view);
        return status;
    }
    memcpy(&view->frame, &complete, sizeof complete);
    view->projection = projection;
    view->edit_stamp = scene->edit_stamp;
    view->repeats += view->repeats < UINT32_MAX ? 1 : 0;
    view->frame_count++;
    return TESS_OK;
}

bool tess_view_settled(const tess_view *view) {
    return view->repeats >= frames_to_settle(view) && view->has_its_pages;
}
