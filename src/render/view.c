// A view's life, and the frame.
#include "render/view.h"

#include "base/maths.h"
#include "base/range_check.h"

#define DEFAULT_WIDTH 1280u
#define DEFAULT_HEIGHT 720u

static tess_status create_parts(tess_view *view, tess_error *error) {
    tess_renderer *renderer = view->renderer;
    TESS_TRY(tess_visibility_create(renderer, view->desc.width, view->desc.height, &view->visibility, error));
    TESS_TRY(tess_shading_create(renderer, view->desc.width, view->desc.height, &view->shading, error));
    return tess_statistics_create(renderer, &view->visibility.state, &view->shading.bin_state, &view->statistics,
                                  error);
}

tess_status tess_view_create(tess_renderer *renderer, const tess_view_desc *desc, tess_view **view, tess_error *error) {
    *view = NULL;
    tess_view_desc chosen = desc != NULL ? *desc : (tess_view_desc){0};
    if (chosen.width == 0 && chosen.height == 0) {
        chosen.width = DEFAULT_WIDTH;
        chosen.height = DEFAULT_HEIGHT;
    }
    if (tess_min_u32(chosen.width, chosen.height) == 0 ||
        tess_max_u32(chosen.width, chosen.height) > TESS_MAX_VIEW_SIZE) {
        return TESS_FAIL(error, TESS_ERROR_INVALID_ARGUMENT, "a view cannot be %ux%u; each side runs from 1 to %d",
                         chosen.width, chosen.height, TESS_MAX_VIEW_SIZE);
    }
    tess_view *created = tess_allocate(&renderer->allocator, 1, sizeof *created);
    if (created == NULL) {
        return TESS_OUT_OF_MEMORY(error, "a view");
    }
    created->renderer = renderer;
    created->desc = chosen;
    created->plan.renderer = renderer;
    const tess_status status = create_parts(created, error);
    if (status != TESS_OK) {
        tess_view_destroy(created);
        return status;
    }
    *view = created;
    return TESS_OK;
}

void tess_view_destroy(tess_view *view) {
    if (view == NULL) {
        return;
    }
    tess_renderer *renderer = view->renderer;
    tess_statistics_release(&view->statistics);
    for (size_t index = 0; index < TESS_OUTPUTS_IN_FLIGHT; index++) {
        tess_readback_release(&view->outputs[index]);
    }
    tess_buffer_release(renderer, &view->exported);
    tess_plan_clear(&view->plan);
    tess_shading_release(&view->shading);
    tess_visibility_release(&view->visibility);
    tess_lists_release(renderer, &view->lists);
    tess_release(&renderer->allocator, view);
}

tess_frame_desc tess_frame_defaults(void) {
    return (tess_frame_desc){.lod_error = 1.0f, .culls = TESS_CULL_ALL};
}

static tess_status check_frame(const tess_frame_desc *frame, tess_error *error) {
    const tess_choice_check choices[] = {
        {"culls", frame->culls, TESS_CULL_ALL},
        {"raster", frame->raster, TESS_RASTER_HARDWARE},
        {"show", frame->show, TESS_SHOW_OVERDRAW},
        {"tonemap", frame->tonemap, TESS_TONEMAP_AGX},
        {"background", frame->background, TESS_BACKGROUND_TRANSPARENT},
    };
    TESS_TRY(tess_check_choices("frame", choices, TESS_COUNT(choices), error));
    const tess_range_check ranges[] = {
        {"lod_error", &frame->lod_error, 1, 0.0f, 1e9f},
        {"background_colour", &frame->background_colour, 3, 0.0f, 1.0f},
    };
    return tess_check_ranges("frame", ranges, TESS_COUNT(ranges), error);
}

void tess_view_bind(const tess_view *view, tess_bindings *bindings) {
    tess_lists_bind(&view->lists, bindings);
    tess_visibility_bind(&view->visibility, bindings);
    tess_shading_bind(&view->shading, bindings);
}

static bool is_same_key(const tess_plan_key *a, const tess_plan_key *b) {
    return a->scene_identity == b->scene_identity && a->visibility.occlusion == b->visibility.occlusion &&
           a->visibility.compute == b->visibility.compute && a->visibility.hardware == b->visibility.hardware &&
           a->visibility.overdraw == b->visibility.overdraw && a->shading.inspect == b->shading.inspect &&
           a->shading.material_kinds == b->shading.material_kinds;
}

static tess_status update_plan(tess_view *view, const tess_scene *scene, const tess_frame_desc *frame,
                               tess_error *error) {
    const tess_plan_key key = {
        .scene_identity = scene->identity,
        .visibility = tess_visibility_choose(view->renderer, frame),
        .shading = {.material_kinds = scene->totals.material_kinds, .inspect = frame->show != TESS_SHOW_LIT},
    };
    bool changed = !is_same_key(&key, &view->plan_key);
    const tess_status status = tess_lists_fit(&view->lists, scene, view->desc.max_clusters, &changed, error);
    if (changed) {
        tess_plan_clear(&view->plan);
        view->repeats = 0;
    }
    if (status != TESS_OK || view->plan.pass_count > 0) {
        return status;
    }
    TESS_TRY(tess_visibility_reserve(&view->visibility, key.visibility, error));
    tess_bindings bindings = {0};
    tess_scene_bind(scene, &bindings);
    tess_view_bind(view, &bindings);
    tess_visibility_plan(&view->visibility, &view->lists, key.visibility, &bindings, &view->plan);
    tess_shading_plan(&view->shading, key.shading, &bindings, &view->plan);
    view->plan_key = key;
    return tess_plan_finish(&view->plan, error);
}

static void remember_frame(tess_view *view, const tess_scene *scene, const tess_frame_desc *frame) {
    // NOLINTNEXTLINE(bugprone-suspicious-memory-comparison): a false difference only delays settling by a frame.
    const bool is_repeat = memcmp(frame, &view->frame, sizeof *frame) == 0 && scene->revision == view->scene_revision;
    view->repeats = is_repeat ? tess_min_u32(view->repeats, UINT32_MAX - 1) + 1 : 1;
    view->frame = *frame;
    view->scene_revision = scene->revision;
    view->frame_count++;
}

tess_status tess_view_render(tess_view *view, tess_scene *scene, const tess_frame_desc *frame, tess_error *error) {
    if (scene->renderer != view->renderer) {
        return TESS_FAIL(error, TESS_ERROR_INVALID_ARGUMENT, "the scene and the view belong to different renderers");
    }
    TESS_TRY(check_frame(frame, error));
    tess_projection projection;
    const float aspect = (float)view->desc.width / (float)view->desc.height;
    TESS_TRY(
        tess_projection_from_camera(&frame->camera, aspect, tess_scene_describe(scene).bounds, &projection, error));
    TESS_TRY(update_plan(view, scene, frame, error));

    uint64_t upload_bytes = tess_scene_upload(scene);
    upload_bytes += tess_visibility_aim(&view->visibility, &projection, frame, scene, &view->lists);
    upload_bytes += tess_shading_prepare(&view->shading, &projection, frame, scene);
    TESS_TRY(tess_statistics_submit_frame(&view->statistics, &view->plan, view->frame_count + 1, upload_bytes, error));
    remember_frame(view, scene, frame);
    return TESS_OK;
}

bool tess_view_settled(const tess_view *view) {
    // Occlusion culling starts to work once a frame has its own history.
    return view->repeats >= (view->plan_key.visibility.occlusion ? 2u : 1u);
}

tess_status tess_view_stats(const tess_view *view, tess_frame_stats *stats, tess_error *error) {
    if (view->statistics.newest.frame == 0) {
        return TESS_FAIL(error, TESS_ERROR_NOT_READY, "no frame has finished yet; render one, then poll or wait");
    }
    *stats = view->statistics.newest;
    return TESS_OK;
}
