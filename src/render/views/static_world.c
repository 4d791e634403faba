#include "render/views/static_world.h"

#include "base/maths.h"
#include "mesh/hierarchy_shared.h"
#include "render/common/indirect_args.h"
#include "render/common/kernels.h"

// Clusters for the list of triangles, beyond the instances' roots. A cut that needs more is made evenly coarser.
#define CLUSTERS_BEYOND_ROOTS 8192u
#define DEFAULT_ERRORS_ACROSS_SCENE 500.0f

static bool is_needed(const tess_frame_context *context, tess_pass_need need) {
    return (context->options->pass_needs & (uint32_t)need) != 0;
}

static uint32_t cluster_capacity(const tess_frame_context *context) {
    return (uint32_t)tess_min_u64(tess_view_totals(context->scene, context->shots->worlds).root_clusters +
                                      CLUSTERS_BEYOND_ROOTS,
                                  context->lists->capacity);
}

tess_status tess_static_world_fit(tess_static_world *world, const tess_frame_context *context, bool *changed,
                                  tess_error *error) {
    const tess_buffer_need state = {&world->state, "the static world's counters", sizeof(tess_visibility_state),
                                    TESS_USAGE_STORAGE};
    const size_t camera_bytes = sizeof(tess_camera_record);
    if (is_needed(context, TESS_NEEDS_STATIC_DEPTH)) {
        TESS_TRY(tess_cameras_reserve(world->renderer, context->options, camera_bytes, &world->depth_camera, error));
        const tess_buffer_need needs[] = {
            state,
            {&world->depth, "the static world's depth", (uint64_t)world->size.x * world->size.y * sizeof(float),
             TESS_USAGE_STORAGE},
        };
        TESS_TRY(tess_buffers_reserve(world->renderer, needs, TESS_COUNT(needs), changed, error));
    }
    if (is_needed(context, TESS_NEEDS_WORLD_TRIANGLES)) {
        TESS_TRY(tess_cameras_reserve(world->renderer, context->options, camera_bytes, &world->triangle_camera, error));
        const uint64_t entries = 1 + (uint64_t)cluster_capacity(context) * TESS_CLUSTER_TRIANGLES;
        const tess_buffer_need needs[] = {
            state,
            {&world->triangles, "the world's triangles", entries * sizeof(tess_uvec2), TESS_USAGE_STORAGE},
        };
        TESS_TRY(tess_buffers_reserve(world->renderer, needs, TESS_COUNT(needs), changed, error));
    }
    return TESS_OK;
}

void tess_static_world_release(tess_static_world *world) {
    tess_cameras_release(world->renderer, &world->depth_camera);
    tess_cameras_release(world->renderer, &world->triangle_camera);
    tess_buffer *const buffers[] = {&world->state, &world->depth, &world->triangles};
    for (size_t index = 0; index < TESS_COUNT(buffers); index++) {
        tess_buffer_release(world->renderer, buffers[index]);
    }
}

void tess_static_world_bind(const tess_static_world *world, tess_bindings *bindings) {
    tess_bind_buffer(bindings, "static_depth", &world->depth);
    tess_bind_buffer(bindings, "world_triangles", &world->triangles);
}

static tess_drawing begin_camera(const tess_static_world *world, const tess_drawing *view, const tess_cameras *camera,
                                 const char *name) {
    tess_drawing drawing = *view;
    tess_cameras_bind(camera, &drawing.bindings);
    tess_bind_buffer(&drawing.bindings, "state", &world->state);
    tess_bind_buffer(&drawing.bindings, "depth", &world->depth);
    tess_plan_compute_pass(drawing.plan, name, TESS_PHASE_VISIBILITY);
    tess_page_requests_plan_list(drawing.context->requests, TESS_IGNORED_PAGE_LIST, &drawing.bindings, drawing.plan);
    tess_plan_culling(&drawing, TESS_EARLY);
    return drawing;
}

void tess_static_world_plan(tess_static_world *world, const tess_drawing *drawing) {
    const tess_frame_context *context = drawing->context;
    tess_plan *plan = drawing->plan;
    if (is_needed(context, TESS_NEEDS_STATIC_DEPTH)) {
        const tess_drawing own = begin_camera(world, drawing, &world->depth_camera, "cull static world");
        tess_plan_clear_range(plan, &world->depth, 0, world->depth.bytes);
        tess_plan_raster(&own, "static depth", TESS_STAGE_DEPTH,
                         context->options->raster_bins & ~(1u << TESS_RASTER_BIN_LAYER));
    }
    if (is_needed(context, TESS_NEEDS_WORLD_TRIANGLES)) {
        world->listed_edit_version = 0;
        plan->condition = TESS_WHEN_WORLD_IS_STALE;
        const tess_drawing own = begin_camera(world, drawing, &world->triangle_camera, "world triangles");
        tess_plan_clear_range(plan, &world->triangles, 0, sizeof(tess_uvec4));
        tess_plan_indirect_step(plan, &tess_kernels.world_triangles, &own.bindings, &context->lists->indirect_args,
                                TESS_ARGS_CULL_CLUSTERS);
        plan->condition = 0;
    }
}

// The view's own, without what is dynamic.
static tess_camera_record *copy_camera(const tess_cameras *view, tess_cameras *copy) {
    copy->views = view->views;
    copy->views.skipped_flags |= TESS_INSTANCE_DYNAMIC;
    tess_camera_record *camera = tess_camera_at(copy, 0);
    *camera = *tess_camera_at(view, 0);
    camera->flags = 0;
    return camera;
}

uint64_t tess_static_world_update_uniforms(tess_static_world *world, const tess_frame_context *context,
                                           const tess_cameras *view, uint32_t *conditions) {
    uint64_t sent = 0;
    if (is_needed(context, TESS_NEEDS_STATIC_DEPTH)) {
        copy_camera(view, &world->depth_camera);
        sent +=
            tess_cameras_send_lens(world->renderer, &world->depth_camera, context, &context->shots->items->projection);
        sent += tess_cameras_send(world->renderer, &world->depth_camera, sizeof(tess_camera_record));
    }
    const tess_shot *shot = context->shots->items;
    const bool is_stale = world->listed_edit_version != context->edit_version || world->listed_world != shot->world;
    if (is_needed(context, TESS_NEEDS_WORLD_TRIANGLES) && is_stale) {
        world->listed_edit_version = context->edit_version;
        world->listed_world = shot->world;
        *conditions |= TESS_WHEN_WORLD_IS_STALE;
        // It sees everything, and its pixels are as large as the error.
        const float usual = tess_vec3_distance(shot->bounds.max, shot->bounds.min) / DEFAULT_ERRORS_ACROSS_SCENE;
        const float error =
            context->options->world_error > 0.0f ? context->options->world_error : fmaxf(usual, FLT_MIN);
        tess_camera_record *camera = copy_camera(view, &world->triangle_camera);
        tess_views_record *views = &world->triangle_camera.views;
        camera->is_orthographic = 1;
        camera->pixels_per_unit = 1.0f / error;
        views->lod_error = 1.0f;
        views->least_step = 0;
        views->culls = 0;
        views->capacity = cluster_capacity(context);
        sent += tess_cameras_send(world->renderer, &world->triangle_camera, sizeof *camera);
    }
    return sent;
}
