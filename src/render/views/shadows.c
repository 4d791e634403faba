#include "render/views/shadows.h"

#include "base/maths.h"
#include "render/common/kernels.h"
#include "render/forward/forward.h"
#include "render/views/cascades.h"

_Static_assert(sizeof(tess_visibility_state) <= TESS_CASCADE_STATE_STRIDE, "a cascade's counters must fit their slot");

static uint64_t map_bytes(const tess_plan_options *options) {
    return (uint64_t)options->shadow_map_size * options->shadow_map_size * sizeof(float);
}

static uint64_t cascade_bytes(const tess_plan_options *options) {
    return map_bytes(options) * options->view_capacity;
}

tess_status tess_shadows_reserve(tess_shadows *shadows, const tess_plan_options *options, tess_error *error) {
    tess_renderer *renderer = shadows->renderer;
    memset(shadows->drawn_edit_version, 0, sizeof shadows->drawn_edit_version);
    const tess_buffer_need needs[] = {
        {&shadows->maps, "the shadow maps, at this map_size and count of cascades,",
         cascade_bytes(options) * options->cascades, TESS_USAGE_STORAGE},
        {&shadows->states, "the cascades' counters", (uint64_t)TESS_MAX_CASCADES * TESS_CASCADE_STATE_STRIDE,
         TESS_USAGE_STORAGE},
    };
    TESS_TRY(tess_buffers_reserve(renderer, needs, TESS_COUNT(needs), NULL, error));
    for (uint32_t cascade = 0; cascade < options->cascades; cascade++) {
        TESS_TRY(
            tess_cameras_reserve(renderer, options, sizeof(tess_camera_record), &shadows->cameras[cascade], error));
    }
    if (shadows->raster_target.width != options->shadow_map_size) {
        tess_gpu_texture_release(renderer, &shadows->raster_target);
    }
    if ((options->hardware || options->draw_classes != 0) && options->cascades > 0) {
        const tess_uvec2 size = {options->shadow_map_size, options->shadow_map_size};
        TESS_TRY(tess_raster_target_reserve(renderer, size, &shadows->raster_target, error));
    }
    return TESS_OK;
}

void tess_shadows_release(tess_shadows *shadows) {
    tess_buffer_release(shadows->renderer, &shadows->maps);
    tess_buffer_release(shadows->renderer, &shadows->states);
    for (size_t cascade = 0; cascade < TESS_MAX_CASCADES; cascade++) {
        tess_cameras_release(shadows->renderer, &shadows->cameras[cascade]);
    }
    tess_gpu_texture_release(shadows->renderer, &shadows->raster_target);
}

void tess_shadows_bind(const tess_shadows *shadows, tess_bindings *bindings) {
    tess_bind_buffer(bindings, "shadow_maps", &shadows->maps);
}

void tess_shadows_plan(const tess_shadows *shadows, const tess_frame_context *context, const tess_bindings *bindings,
                       tess_plan *plan) {
    static const char *const names[TESS_MAX_CASCADES][2] = {{"shadow 0 cull", "shadow 0 raster"},
                                                            {"shadow 1 cull", "shadow 1 raster"},
                                                            {"shadow 2 cull", "shadow 2 raster"},
                                                            {"shadow 3 cull", "shadow 3 raster"}};
    const uint64_t bytes = cascade_bytes(context->options);
    const char *const views_defines = plan->defines;
    plan->defines = tess_plan_defines(context->options->is_batch, false);
    tess_drawing drawing = {plan, context, *bindings, shadows->raster_target.view};
    for (uint32_t cascade = 0; cascade < context->options->cascades; cascade++) {
        tess_cameras_bind(&shadows->cameras[cascade], &drawing.bindings);
        tess_bind_range(&drawing.bindings, "depth", &shadows->maps, cascade * bytes, bytes);
        tess_bind_range(&drawing.bindings, "state", &shadows->states, (uint64_t)cascade * TESS_CASCADE_STATE_STRIDE,
                        sizeof(tess_visibility_state));
        plan->condition = TESS_WHEN_CASCADE_IS_STALE(cascade);
        tess_plan_compute_pass(plan, names[cascade][0], TESS_PHASE_VISIBILITY);
        tess_plan_clear_views(plan, &shadows->maps, cascade * bytes, bytes, map_bytes(context->options));
        tess_page_requests_plan_list(context->requests, cascade + 1, &drawing.bindings, plan);
        tess_plan_culling(&drawing, TESS_EARLY);
        tess_plan_raster(&drawing, names[cascade][1], TESS_STAGE_DEPTH, context->options->shadow_raster_bins);
        tess_forward_plan_shadow(&drawing, cascade, names[cascade][1]);
    }
    plan->condition = 0;
    plan->defines = views_defines;
}

// Returns whether that has changed it.
static bool replace(void *record, const void *with, size_t bytes) {
    const bool differs = memcmp(record, with, bytes) != 0;
    memcpy(record, with, bytes);
    return differs;
}

typedef struct fitting {
    tess_shadows *shadows;
    const tess_frame_context *context;
    const tess_cameras *views;
    uint32_t changed; // A bit for each cascade. Only a lone view's are compared, and so only one thread writes here.
} fitting;

static void fit_to_view(fitting *work, uint32_t view) {
    const tess_frame_context *context = work->context;
    const tess_shadow_options *options = &context->frame->shadows;
    const tess_shot *shot = &context->shots->items[view];
    tess_view_line *line = tess_line_at(work->views, view);
    // Where the view stands is no concern of a cascade's, which would otherwise change with every move.
    const tess_shot world = {.world = shot->world};
    tess_projection cascades[TESS_MAX_CASCADES];
    const bool has_sun = tess_vec3_length(shot->sun.irradiance) > 0.0f;
    const uint32_t count =
        has_sun ? tess_fit_cascades(&shot->projection, shot->bounds, shot->sun.direction, options, cascades) : 0;
    line->camera.cascade_count = count;
    for (uint32_t index = 0; index < options->cascades; index++) {
        tess_camera_record camera = {.flags = TESS_CAMERA_IS_IDLE};
        if (index < count) {
            line->cascades[index].to_clip = tess_projection_matrix(&cascades[index], shot->projection.eye);
            line->cascades[index].texel_size = 2.0f * cascades[index].half_width / (float)options->map_size;
            camera = tess_camera_describe(&world, &cascades[index], (tess_uvec2){options->map_size, options->map_size});
        }
        const bool differs = replace(tess_camera_at(&work->shadows->cameras[index], view), &camera, sizeof camera);
        if (context->shots->count == 1) {
            work->changed |= (uint32_t)differs << index;
            context->forward->cameras[1 + index] = index < count ? cascades[index] : (tess_projection){0};
        }
    }
}

static tess_status fit_to_views(void *work, size_t begin, size_t end) {
    for (size_t view = begin; view < end; view++) {
        fit_to_view(work, (uint32_t)view);
    }
    return TESS_OK;
}

// Returns a bit for each cascade whose cameras may have changed.
static uint32_t fit(tess_shadows *shadows, const tess_frame_context *context, const tess_cameras *views) {
    fitting work = {shadows, context, views, context->shots->count == 1 ? 0 : UINT32_MAX};
    tess_gpu_for_each(shadows->renderer, context->shots->count, fit_to_views, &work);
    for (uint32_t view = 0; view < context->shots->count; view++) {
        shadows->used_cascades = tess_max_u32(shadows->used_cascades, tess_camera_at(views, view)->cascade_count);
    }
    return work.changed;
}

uint64_t tess_shadows_update_uniforms(tess_shadows *shadows, const tess_frame_context *context, bool is_repeat,
                                      const tess_cameras *views, uint32_t *conditions) {
    shadows->used_cascades = is_repeat ? shadows->used_cascades : 0;
    if (context->options->cascades == 0) {
        return 0;
    }
    const uint32_t changed = is_repeat ? 0 : fit(shadows, context, views);
    const uint32_t size = context->options->shadow_map_size;
    tess_views_record record = tess_views_describe(context, (tess_uvec2){size, size});
    record.raster_rule = TESS_RASTER_RULE_SHADOW;
    record.lod_error *= TESS_SHADOW_ERROR_FACTOR;
    record.culls &= TESS_CULL_FRUSTUM;
    uint64_t sent = 0;
    for (uint32_t index = 0; index < TESS_MAX_CASCADES; index++) {
        tess_cameras *cameras = &shadows->cameras[index];
        if (replace(&cameras->views, &record, sizeof record) || (changed >> index & 1u) != 0) {
            shadows->drawn_edit_version[index] = 0;
        }
        if (index < shadows->used_cascades && shadows->drawn_edit_version[index] != context->edit_version) {
            shadows->drawn_edit_version[index] = context->edit_version;
            sent += tess_cameras_send(shadows->renderer, cameras, sizeof(tess_camera_record));
            *conditions |= TESS_WHEN_CASCADE_IS_STALE(index);
        }
    }
    return sent;
}
