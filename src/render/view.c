// A view's life and its resources.
#include "render/view.h"

#include "base/maths.h"
#include "base/range_check.h"

#define DEFAULT_WIDTH 1280u
#define DEFAULT_HEIGHT 720u
#define DEFAULT_BLEND_LAYERS 4u
#define FIRST_CLUSTERS (1u << 20)
#define FEWEST_BLOCKS (1u << 16)
#define USUAL_BLOCKS (1u << 19)
#define MOST_BLOCKS (1u << 21)
#define SMALLEST_RESOLUTION_SCALE 0.25f

// The targets are the parts that depend on the view's size.
static tess_status reserve_targets(tess_view *view, const tess_plan_options *options, tess_error *error) {
    TESS_TRY(tess_visibility_reserve(&view->visibility, options, error));
    TESS_TRY(tess_forward_view_reserve(&view->forward, options, error));
    TESS_TRY(tess_phases_reserve(&view->phases, options, error));
    TESS_TRY(tess_motion_reserve(&view->motion, options, error));
    TESS_TRY(tess_illumination_reserve(&view->illumination, options, error));
    TESS_TRY(tess_shading_reserve(&view->shading, options, error));
    return tess_resolve_reserve(&view->resolve, options, error);
}

// Enough for dense foliage, and in a small view for its shadow maps. More blocks than this are only slower.
uint32_t tess_block_capacity(uint64_t pixels) {
    const uint64_t for_shadows = tess_min_u64(tess_max_u64(4 * pixels, FEWEST_BLOCKS), USUAL_BLOCKS);
    return (uint32_t)tess_min_u64(tess_max_u64(pixels, for_shadows), MOST_BLOCKS);
}

static tess_status create_targets(tess_view *view, tess_error *error) {
    tess_renderer *renderer = view->renderer;
    const tess_uvec2 size = {view->desc.width, view->desc.height};
    const tess_uvec2 scene_size = {(uint32_t)ceilf((float)size.x * view->desc.resolution_scale),
                                   (uint32_t)ceilf((float)size.y * view->desc.resolution_scale)};
    const tess_plan_options options = tess_plan_options_of_shape(renderer, &view->desc, view->shape);
    view->lists.block_capacity = tess_block_capacity(tess_pixel_capacity(&options, scene_size));
    view->visibility = (tess_visibility){
        .renderer = renderer, .size = scene_size, .output_size = size, .history_count = view->shape.histories};
    view->static_world = (tess_static_world){.renderer = renderer, .size = scene_size};
    view->forward = (tess_forward_view){.renderer = renderer, .size = scene_size};
    view->phases = (tess_phases){.renderer = renderer, .scene_size = scene_size, .output_size = size};
    view->motion = (tess_motion){.renderer = renderer, .size = scene_size};
    view->illumination = (tess_illumination){.renderer = renderer, .size = scene_size};
    view->shading = (tess_shading){.renderer = renderer, .size = scene_size};
    view->resolve =
        (tess_resolve){.renderer = renderer, .size = size, .scene_size = scene_size, .samples = view->shape.samples};
    return reserve_targets(view, &options, error);
}

static void release_targets(tess_view *view) {
    tess_visibility_release(&view->visibility);
    tess_static_world_release(&view->static_world);
    tess_forward_view_release(&view->forward);
    tess_phases_release(&view->phases);
    tess_motion_release(&view->motion);
    tess_illumination_release(&view->illumination);
    tess_shading_release(&view->shading);
    tess_resolve_release(&view->resolve);
    tess_buffer_release(view->renderer, &view->exported);
}

static void take_targets(tess_view *view, const tess_view *from) {
    release_targets(view);
    view->desc = from->desc;
    view->lists.block_capacity = from->lists.block_capacity;
    view->visibility = from->visibility;
    view->static_world = from->static_world;
    view->forward = from->forward;
    view->phases = from->phases;
    view->motion = from->motion;
    view->illumination = from->illumination;
    view->shading = from->shading;
    view->resolve = from->resolve;
}

tess_status tess_view_reserve(tess_view *view, const tess_plan_options *options, tess_error *error) {
    const tess_buffer_need record = {&view->frame_record, "the frame's options", sizeof(tess_frame_record),
                                     TESS_USAGE_UNIFORM};
    TESS_TRY(tess_buffers_reserve(view->renderer, &record, 1, NULL, error));
    TESS_TRY(tess_shadows_reserve(&view->shadows, options, error));
    return reserve_targets(view, options, error);
}

void tess_view_bind(const tess_view *view, tess_bindings *bindings) {
    tess_bind_buffer(bindings, "frame", &view->frame_record);
    tess_lists_bind(&view->lists, bindings);
    tess_visibility_bind(&view->visibility, bindings);
    tess_static_world_bind(&view->static_world, bindings);
    tess_forward_view_bind(&view->forward, bindings);
    tess_phases_bind(&view->phases, bindings);
    tess_shading_bind(&view->shading, bindings);
    tess_motion_bind(&view->motion, bindings);
    tess_shadows_bind(&view->shadows, bindings);
    tess_illumination_bind(&view->illumination, bindings);
    tess_insets_bind(&view->insets, bindings);
    tess_bind_texture(bindings, "colour", view->resolve.colour.view);
}

static tess_status check_size(uint32_t width, uint32_t height, tess_error *error) {
    if (tess_min_u32(width, height) == 0 || tess_max_u32(width, height) > TESS_MAX_VIEW_SIZE) {
        return TESS_FAIL(error, TESS_ERROR_INVALID_ARGUMENT, "a view cannot be %ux%u; each side runs from 1 to %d",
                         width, height, TESS_MAX_VIEW_SIZE);
    }
    return TESS_OK;
}

tess_status tess_view_desc_complete(tess_view_desc *desc, tess_error *error) {
    if (desc->width == 0 && desc->height == 0) {
        desc->width = DEFAULT_WIDTH;
        desc->height = DEFAULT_HEIGHT;
    }
    TESS_TRY(check_size(desc->width, desc->height, error));
    desc->resolution_scale = desc->resolution_scale != 0.0f ? desc->resolution_scale : 1.0f;
    desc->blend_layers = desc->blend_layers != 0 ? desc->blend_layers : DEFAULT_BLEND_LAYERS;
    const float layers = (float)desc->blend_layers;
    const tess_range_check checks[] = {
        {"resolution_scale", &desc->resolution_scale, 1, SMALLEST_RESOLUTION_SCALE, 1.0f},
        {"blend_layers", &layers, 1, 1.0f, TESS_MAX_BLEND_LAYERS},
    };
    return tess_check_ranges("view", checks, TESS_COUNT(checks), error);
}

static tess_status create_parts(tess_view *view, tess_error *error) {
    tess_renderer *renderer = view->renderer;
    view->plan.renderer = renderer;
    view->shadows.renderer = renderer;
    view->requests.renderer = renderer;
    view->lists.first_capacity = FIRST_CLUSTERS;
    TESS_TRY(create_targets(view, error));
    view->options = tess_plan_options_of_shape(renderer, &view->desc, view->shape);
    TESS_TRY(tess_view_reserve(view, &view->options, error));
    const tess_counter_buffers counters = {&view->visibility.state, &view->shadows.states, &view->shading.bin_state};
    return tess_statistics_create(renderer, counters, &view->statistics, error);
}

tess_status tess_view_create_shaped(tess_renderer *renderer, const tess_view_desc *desc, tess_view_shape shape,
                                    tess_view **view, tess_error *error) {
    *view = NULL;
    tess_view_desc chosen = desc != NULL ? *desc : (tess_view_desc){0};
    TESS_TRY(tess_view_desc_complete(&chosen, error));
    tess_view *created = tess_allocate(&renderer->allocator, 1, sizeof *created);
    if (created == NULL) {
        return TESS_OUT_OF_MEMORY(error, "a view");
    }
    created->renderer = renderer;
    created->desc = chosen;
    created->shape = shape;
    created->next = renderer->views;
    renderer->views = created;
    const tess_status status = create_parts(created, error);
    if (status != TESS_OK) {
        tess_view_destroy(created);
        return status;
    }
    *view = created;
    return TESS_OK;
}

tess_status tess_view_create(tess_renderer *renderer, const tess_view_desc *desc, tess_view **view, tess_error *error) {
    const tess_view_shape lone = {.capacity = 1, .histories = 1, .samples = TESS_STILL_SAMPLES};
    return tess_view_create_shaped(renderer, desc, lone, view, error);
}

static void leave_list(tess_view *view) {
    tess_view **link = &view->renderer->views;
    while (*link != view) {
        link = &(*link)->next;
    }
    *link = view->next;
}

void tess_view_destroy(tess_view *view) {
    if (view == NULL) {
        return;
    }
    tess_renderer *renderer = view->renderer;
    leave_list(view);
    tess_insets_release(view);
    tess_statistics_release(&view->statistics);
    for (size_t index = 0; index < TESS_OUTPUTS_IN_FLIGHT; index++) {
        tess_readback_release(&view->outputs[index]);
    }
    tess_picks_release(renderer, &view->picks);
    tess_plan_release(&view->presenting);
    tess_plan_release(&view->plan);
    release_targets(view);
    tess_page_requests_release(&view->requests);
    tess_shadows_release(&view->shadows);
    tess_lists_release(renderer, &view->lists);
    tess_buffer_release(renderer, &view->frame_record);
    tess_release(&renderer->allocator, view);
}

tess_renderer *tess_view_renderer(const tess_view *view) {
    return view->renderer;
}

tess_view_info tess_view_describe(const tess_view *view) {
    uint32_t inset_count = 0;
    for (size_t index = 0; index < TESS_MAX_INSETS; index++) {
        inset_count += view->insets.sources[index].view != NULL ? 1 : 0;
    }
    return (tess_view_info){
        .width = view->desc.width,
        .height = view->desc.height,
        .resolution_scale = view->desc.resolution_scale,
        .blend_layers = view->desc.blend_layers,
        .max_clusters = view->lists.capacity,
        .cluster_limit = view->desc.max_clusters,
        .inset_count = inset_count,
    };
}

tess_frame_desc tess_view_last_frame(const tess_view *view) {
    tess_frame_desc frame = view->frame;
    frame.cut = !view->follows || view->repeats > 1;
    return frame;
}

// No two scenes ever have the same version.
tess_scene *tess_view_last_scene(const tess_view *view) {
    tess_scene *scene = view->frame_count > 0 ? view->renderer->scenes : NULL;
    while (scene != NULL && scene->edit_version != view->edit_version) {
        scene = scene->next;
    }
    return scene;
}

void tess_view_forget_pictures(tess_view *view) {
    view->repeats = 0;
    view->lists.measured_version = 0;
    memset(view->shadows.drawn_edit_version, 0, sizeof view->shadows.drawn_edit_version);
    view->visibility.epoch++;
    view->static_world.listed_edit_version = 0;
    view->illumination.probe_version = 0;
    view->resolve.has_history = false;
}

void tess_view_reset(tess_view *view) {
    tess_view_forget_pictures(view);
    tess_page_requests_forget(&view->requests);
    tess_statistics_forget(&view->statistics);
    tess_insets_forget(view);
    view->lists.capacity = 0;
    view->lists.may_lengthen = false;
    view->frame_count = 0;
    view->camera = (tess_view_camera){0};
}

// The new targets are made beside the old, so that a failure changes nothing.
static tess_status replace_targets(tess_view *view, const tess_view_desc *desc, tess_error *error) {
    tess_view *holder = tess_allocate(&view->renderer->allocator, 1, sizeof *holder);
    if (holder == NULL) {
        return TESS_OUT_OF_MEMORY(error, "a view");
    }
    holder->renderer = view->renderer;
    holder->desc = *desc;
    holder->shape = view->shape;
    const tess_status status = create_targets(holder, error);
    if (status == TESS_OK) {
        take_targets(view, holder);
    } else {
        release_targets(holder);
    }
    tess_release(&view->renderer->allocator, holder);
    return status;
}

tess_status tess_view_resize(tess_view *view, uint32_t width, uint32_t height, tess_error *error) {
    TESS_TRY(check_size(width, height, error));
    if (width == view->desc.width && height == view->desc.height) {
        return TESS_OK;
    }
    tess_view_desc chosen = view->desc;
    chosen.width = width;
    chosen.height = height;
    TESS_TRY(replace_targets(view, &chosen, error));
    tess_plan_clear(&view->plan);
    tess_insets_note_new_picture(view);
    for (size_t index = 0; index < TESS_OUTPUTS_IN_FLIGHT; index++) {
        if (!view->outputs[index].busy) {
            tess_readback_release(&view->outputs[index]);
        }
    }
    // A window that is being dragged to another size should not overflow at each step.
    const uint32_t most_needed_clusters = view->statistics.most_needed_clusters;
    tess_view_reset(view);
    view->statistics.most_needed_clusters = most_needed_clusters;
    return TESS_OK;
}

tess_status tess_view_stats(const tess_view *view, tess_frame_stats *stats, tess_error *error) {
    if (view->statistics.newest.frame == 0) {
        return TESS_FAIL(error, TESS_ERROR_NOT_READY, "no frame has finished yet; render one, then poll or wait");
    }
    *stats = view->statistics.newest;
    return TESS_OK;
}

tess_view_camera tess_view_last_camera(const tess_view *view) {
    return view->camera;
}
