#include "render/views/visibility.h"

#include "base/maths.h"
#include "render/common/kernels.h"
#include "render/forward/forward.h"

#define LAYER_BINS (1u << TESS_RASTER_BIN_LAYER)

// How many fragments the pool of tails holds: so many in all, within these bounds for each pixel.
#define TAIL_FRAGMENTS (1u << 22)
#define FEWEST_TAIL_FRAGMENTS_A_PIXEL 2u
#define MOST_TAIL_FRAGMENTS_A_PIXEL 256u

// The buffer of the layers' ids, in words.
typedef struct layer_layout {
    uint64_t cleared; // The ids and the header, in whole rows.
    uint32_t tail_capacity, tail_stride;
} layer_layout;

static layer_layout lay_out_layers(const tess_visibility *visibility, const tess_plan_options *options) {
    if (options->layer_count == 0) {
        return (layer_layout){0};
    }
    const uint64_t pixels = tess_pixel_capacity(options, visibility->size);
    const uint64_t cleared = (pixels * options->layer_count + TESS_TAIL_HEADER_WORDS + 3) / 4 * 4;
    const bool has_draws = (options->draw_classes & TESS_DRAW_BLENDED) != 0;
    const uint32_t stride = has_draws ? TESS_TAIL_FORWARD_WORDS : TESS_TAIL_CLUSTER_WORDS;
    const uint64_t fragments = tess_min_u64(tess_max_u64(TAIL_FRAGMENTS, pixels * FEWEST_TAIL_FRAGMENTS_A_PIXEL),
                                            pixels * MOST_TAIL_FRAGMENTS_A_PIXEL);
    const uint64_t room = tess_max_u64(visibility->renderer->max_buffer_bytes / sizeof(uint32_t), cleared) - cleared;
    const uint64_t most = tess_min_u64(room, (1u << TESS_TAIL_ADDRESS_BITS) - 1);
    return (layer_layout){cleared, (uint32_t)tess_min_u64(fragments * stride, most), stride};
}

tess_status tess_visibility_reserve(tess_visibility *visibility, const tess_plan_options *options, tess_error *error) {
    tess_uvec4 levels[TESS_HZB_LEVELS];
    tess_renderer *renderer = visibility->renderer;
    if (visibility->histories == NULL) {
        visibility->histories =
            tess_allocate(&renderer->allocator, visibility->history_count, sizeof(tess_hzb_history));
        visibility->epoch = 1;
    }
    if (visibility->histories == NULL) {
        return TESS_OUT_OF_MEMORY(error, "a view");
    }
    TESS_TRY(tess_cameras_reserve(renderer, options, sizeof(tess_view_line), &visibility->cameras, error));
    if (options->has_culling_camera) {
        TESS_TRY(tess_cameras_reserve(renderer, options, sizeof(tess_camera_record), &visibility->culling, error));
    }
    const uint64_t hzb_bytes = tess_hzb_lay_out(visibility->size, levels) * sizeof(float) * visibility->history_count;
    const uint64_t picture_bytes = tess_pixel_capacity(options, visibility->size) * sizeof(uint32_t);
    const uint64_t layer_bytes = picture_bytes * options->layer_count;
    const layer_layout layers = lay_out_layers(visibility, options);
    const tess_buffer_need needs[] = {
        {&visibility->state, "the view's counters", sizeof(tess_visibility_state), TESS_USAGE_STORAGE},
        {&visibility->depth, "the view's depth", picture_bytes, TESS_USAGE_STORAGE},
        {&visibility->ids, "the view's ids", picture_bytes, TESS_USAGE_STORAGE},
        {&visibility->hzb, "the view's depth pyramid", hzb_bytes, TESS_USAGE_STORAGE},
        {&visibility->layer_depth, "the depth of the view's blend_layers", layer_bytes, TESS_USAGE_STORAGE},
        {&visibility->layer_ids, "the ids of the view's blend_layers",
         (layers.cleared + layers.tail_capacity) * sizeof(uint32_t), TESS_USAGE_STORAGE},
        {&visibility->overdraw, "the view's overdraw counts", options->overdraw ? picture_bytes : 0,
         TESS_USAGE_STORAGE},
    };
    TESS_TRY(tess_buffers_reserve(visibility->renderer, needs, TESS_COUNT(needs), NULL, error));
    if (options->has_lens) {
        tess_gpu_texture_desc rays = tess_grid_texture(options, "the rays of the view's lens", visibility->size);
        rays.format = WGPUTextureFormat_RG32Uint;
        TESS_TRY(tess_gpu_texture_reserve(renderer, &rays, &visibility->lens_rays, error));
    }
    if (options->hardware || (options->draw_classes & TESS_DRAW_BLENDED) != 0) {
        TESS_TRY(tess_raster_target_reserve(visibility->renderer, visibility->size, &visibility->raster_target, error));
    }
    return TESS_OK;
}

void tess_visibility_release(tess_visibility *visibility) {
    tess_cameras_release(visibility->renderer, &visibility->cameras);
    tess_cameras_release(visibility->renderer, &visibility->culling);
    tess_release(&visibility->renderer->allocator, visibility->histories);
    visibility->histories = NULL;
    tess_buffer *const buffers[] = {&visibility->state,   &visibility->depth,       &visibility->ids,
                                    &visibility->hzb,     &visibility->layer_depth, &visibility->layer_ids,
                                    &visibility->overdraw};
    for (size_t index = 0; index < TESS_COUNT(buffers); index++) {
        tess_buffer_release(visibility->renderer, buffers[index]);
    }
    tess_gpu_texture_release(visibility->renderer, &visibility->raster_target);
    tess_gpu_texture_release(visibility->renderer, &visibility->lens_rays);
}

void tess_visibility_bind(const tess_visibility *visibility, tess_bindings *bindings) {
    tess_cameras_bind(&visibility->cameras, bindings);
    tess_bind_buffer(bindings, "state", &visibility->state);
    tess_bind_buffer(bindings, "depth", &visibility->depth);
    tess_bind_buffer(bindings, "ids", &visibility->ids);
    tess_bind_buffer(bindings, "hzb", &visibility->hzb);
    tess_bind_buffer(bindings, "layer_depth", &visibility->layer_depth);
    tess_bind_buffer(bindings, "layer_ids", &visibility->layer_ids);
    tess_bind_buffer(bindings, "won_ids", &visibility->ids);
    tess_bind_buffer(bindings, "won_layer_ids", &visibility->layer_ids);
    tess_bind_buffer(bindings, "overdraw", &visibility->overdraw);
    tess_bind_texture(bindings, "lens_rays", visibility->lens_rays.view);
    tess_bind_texture(bindings, "lens_rays_out", visibility->lens_rays.view);
}

void tess_visibility_plan_rays(const tess_visibility *visibility, const tess_drawing *drawing) {
    if (drawing->context->options->has_lens) {
        tess_plan_compute_pass(drawing->plan, "lens rays", TESS_PHASE_VISIBILITY);
        tess_plan_dispatch_over(drawing->plan, &tess_kernels.lens_rays, &drawing->bindings, visibility->size.x,
                                visibility->size.y, TESS_PIXEL_WORKGROUP);
    }
}

// So many words for each pixel of the frame's views, and so many more.
static void clear(const tess_visibility *visibility, tess_plan *plan, const tess_buffer *buffer, uint32_t words,
                  uint32_t more) {
    const uint64_t view_words = (uint64_t)visibility->size.x * visibility->size.y * words + more;
    tess_plan_clear_views(plan, buffer, 0, buffer->bytes, view_words * sizeof(uint32_t));
}

static void plan_hzb(const tess_visibility *visibility, const tess_drawing *drawing) {
    tess_uvec4 levels[TESS_HZB_LEVELS];
    tess_hzb_lay_out(visibility->size, levels);
    tess_plan_compute_pass(drawing->plan, "depth pyramid", TESS_PHASE_VISIBILITY);
    for (size_t step = 0; step < TESS_COUNT(tess_kernels.hzb); step++) {
        // A workgroup ends in one texel of its step's last level.
        const tess_uvec4 last = levels[(step + 1) * TESS_HZB_LEVELS_PER_STEP - 1];
        tess_plan_dispatch_layers(drawing->plan, &tess_kernels.hzb[step], &drawing->bindings, last.x, last.y);
    }
}

// Keeps the clusters that the culling camera has queued, and draws their depth again from the frame's own.
static void plan_change_of_camera(const tess_visibility *visibility, tess_drawing *drawing, uint32_t raster_bins) {
    tess_cameras_bind(&visibility->cameras, &drawing->bindings);
    tess_visibility_plan_rays(visibility, drawing);
    tess_plan_compute_pass(drawing->plan, "change camera", TESS_PHASE_VISIBILITY);
    clear(visibility, drawing->plan, &visibility->depth, 1, 0);
    tess_plan_dispatch(drawing->plan, &tess_kernels.requeue, &drawing->bindings, 1, 1);
    tess_plan_dispatch(drawing->plan, &tess_kernels.schedule_raster, &drawing->bindings, 1, 1);
    tess_plan_raster(drawing, "raster depth again", TESS_STAGE_DEPTH, raster_bins);
}

static void plan_layers(const tess_visibility *visibility, const tess_drawing *drawing) {
    tess_plan_raster(drawing, "raster layer depth", TESS_STAGE_DEPTH, LAYER_BINS);
    tess_forward_plan_layer_depth(drawing);
    tess_plan_compute_pass(drawing->plan, "allocate layer tails", TESS_PHASE_VISIBILITY);
    const tess_kernel *const steps[] = {&tess_kernels.measure_tails, &tess_kernels.allocate_tails};
    for (size_t step = 0; step < TESS_COUNT(steps); step++) {
        tess_plan_dispatch_over(drawing->plan, steps[step], &drawing->bindings, visibility->size.x, visibility->size.y,
                                TESS_TAIL_TILE_SIZE * TESS_TAIL_WORKGROUP);
    }
    tess_plan_raster(drawing, "raster layer ids", TESS_STAGE_IDS, LAYER_BINS);
}

void tess_visibility_plan(const tess_visibility *visibility, const tess_drawing *view, WGPUTextureView hardware_depth) {
    tess_drawing drawing = *view;
    tess_plan *plan = drawing.plan;
    const tess_frame_context *context = drawing.context;
    const tess_plan_options *options = context->options;
    const uint32_t opaque = options->raster_bins & ~LAYER_BINS;

    tess_plan_compute_pass(plan, "clear", TESS_PHASE_VISIBILITY);
    clear(visibility, plan, &visibility->depth, 1, 0);
    clear(visibility, plan, &visibility->ids, 1, 0);
    tess_page_requests_plan_list(context->requests, TESS_VIEW_PAGE_LIST, &drawing.bindings, plan);
    if (options->layer_count > 0) {
        clear(visibility, plan, &visibility->layer_depth, options->layer_count, 0);
        clear(visibility, plan, &visibility->layer_ids, options->layer_count, TESS_TAIL_HEADER_WORDS);
    }
    if (options->overdraw) {
        clear(visibility, plan, &visibility->overdraw, 1, 0);
    }

    if (options->has_culling_camera) {
        tess_cameras_bind(&visibility->culling, &drawing.bindings);
        tess_visibility_plan_rays(visibility, &drawing);
    }
    tess_plan_compute_pass(plan, "cull", TESS_PHASE_VISIBILITY);
    tess_plan_culling(&drawing, TESS_EARLY);
    tess_plan_raster(&drawing, "raster depth", TESS_STAGE_DEPTH, opaque);
    if (options->occlusion) {
        plan_hzb(visibility, &drawing);
        tess_plan_compute_pass(plan, "cull late", TESS_PHASE_VISIBILITY);
        tess_plan_culling(&drawing, TESS_LATE);
        tess_plan_raster(&drawing, "raster depth late", TESS_STAGE_DEPTH, opaque);
    }
    if (options->has_culling_camera) {
        plan_change_of_camera(visibility, &drawing, opaque);
    }
    tess_plan_opaque_ids(&drawing, opaque, visibility->size.y);
    tess_forward_plan_surfaces(&drawing, hardware_depth);
    if (options->layer_count > 0) {
        plan_layers(visibility, &drawing);
    }
    if (options->overdraw) {
        tess_bind_buffer(&drawing.bindings, "ids", &visibility->overdraw);
        tess_bind_buffer(&drawing.bindings, "layer_ids", &visibility->overdraw);
        tess_plan_raster(&drawing, "raster overdraw", TESS_STAGE_OVERDRAW, opaque);
        if (options->layer_count > 0) {
            tess_plan_raster(&drawing, "raster layer overdraw", TESS_STAGE_OVERDRAW, LAYER_BINS);
        }
    }
}

static tess_views_record describe_views(const tess_visibility *visibility, const tess_frame_context *context) {
    tess_views_record record = tess_views_describe(context, visibility->size);
    const layer_layout layers = lay_out_layers(visibility, context->options);
    record.output_size = visibility->output_size;
    record.layer_count = context->options->layer_count;
    record.tail_capacity = layers.tail_capacity;
    record.tail_stride = layers.tail_stride;
    record.keeps_unlit = context->options->keeps_unlit;
    return record;
}

static uint32_t hzb_texels(const tess_views_record *views) {
    const tess_uvec4 last = views->hzb_levels[TESS_HZB_LEVELS - 1];
    return last.z + last.x * last.y;
}

// For the camera that culls, whose frame builds the next HZB.
static void follow_history(tess_visibility *visibility, const tess_plan_options *options, const tess_shot *shot,
                           tess_camera_record *camera) {
    tess_hzb_history *history = &visibility->histories[shot->history];
    camera->first_hzb_texel = shot->history * hzb_texels(&visibility->cameras.views);
    if (options->occlusion && history->epoch == visibility->epoch) {
        camera->flags |= TESS_CAMERA_HAS_HISTORY;
        const tess_vec3 step = tess_vec3_subtract(camera->eye, history->eye);
        const float *m = history->to_clip.m;
        camera->to_previous_clip = history->to_clip;
        for (size_t row = 0; row < 4; row++) {
            camera->to_previous_clip.m[12 + row] += m[row] * step.x + m[4 + row] * step.y + m[8 + row] * step.z;
        }
    }
    *history = (tess_hzb_history){camera->to_clip, camera->eye, options->occlusion ? visibility->epoch : 0};
}

static size_t used_line_bytes(const tess_frame_context *context) {
    if (tess_scene_is_animated(context->scene)) {
        return offsetof(tess_view_line, lens);
    }
    if (context->options->cascades > 0) {
        return offsetof(tess_view_line, cascades) + context->options->cascades * sizeof(tess_cascade_record);
    }
    return context->shots->has_flow ? offsetof(tess_view_line, cascades) : sizeof(tess_camera_record);
}

typedef struct line_work {
    tess_visibility *visibility;
    const tess_frame_context *context;
    tess_vec2 jitter;
} line_work;

static tess_status fill_lines(void *user, size_t begin, size_t end) {
    const line_work *work = user;
    tess_visibility *visibility = work->visibility;
    const tess_frame_context *context = work->context;
    const tess_plan_options *options = context->options;
    const size_t used_bytes = used_line_bytes(context);
    for (uint32_t view = (uint32_t)begin; view < end; view++) {
        const tess_shot *shot = &context->shots->items[view];
        tess_view_line *line = tess_line_at(&visibility->cameras, view);
        tess_projection jittered = shot->projection;
        jittered.jitter = work->jitter;
        const uint32_t cascade_count = options->cascades > 0 ? line->camera.cascade_count : 0;
        line->camera = tess_camera_describe(shot, &jittered, visibility->size);
        line->camera.cascade_count = cascade_count;
        line->camera.flags = shot->previous == NULL ? TESS_CAMERA_IS_CUT : 0;
        if (!options->has_culling_camera) {
            follow_history(visibility, options, shot, &line->camera);
        }
        if (view == 0 || used_bytes > offsetof(tess_view_line, motion)) {
            line->motion.to_previous_frame = tess_projection_matrix(tess_shot_previous(shot), jittered.eye);
        }
        if (used_bytes > offsetof(tess_view_line, hosts_camera)) {
            const tess_view_camera described = tess_shot_describe(shot, context->frame, &jittered, visibility->size);
            memcpy(line->hosts_camera, &described, sizeof line->hosts_camera);
        }
    }
    return TESS_OK;
}

uint64_t tess_visibility_update_uniforms(tess_visibility *visibility, const tess_frame_context *context,
                                         tess_vec2 jitter, const tess_projection *culling) {
    const tess_plan_options *options = context->options;
    visibility->cameras.views = describe_views(visibility, context);
    visibility->cameras.views.jitter = jitter;
    tess_gpu_for_each(visibility->renderer, context->shots->count, fill_lines,
                      &(line_work){visibility, context, jitter});
    uint64_t sent = tess_cameras_send(visibility->renderer, &visibility->cameras, used_line_bytes(context));
    sent += tess_cameras_send_lenses(visibility->renderer, &visibility->cameras, context);
    if (options->has_culling_camera) {
        tess_camera_record *camera = tess_camera_at(&visibility->culling, 0);
        visibility->culling.views = describe_views(visibility, context);
        *camera = tess_camera_describe(context->shots->items, culling, visibility->size);
        follow_history(visibility, options, context->shots->items, camera);
        sent += tess_cameras_send(visibility->renderer, &visibility->culling, sizeof *camera);
        sent += tess_cameras_send_lens(visibility->renderer, &visibility->culling, context, culling);
    }
    return sent;
}
