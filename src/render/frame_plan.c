// Which passes a frame has, and their order.
#include "base/maths.h"
#include "render/view.h"

// As nearly square as may be, since each side of a texture has its limit.
static tess_uvec2 choose_grid(const tess_renderer *renderer, const tess_view_desc *view, uint32_t capacity) {
    const uint32_t square = (uint32_t)ceil(sqrt((double)capacity * view->height / view->width));
    const uint32_t fewest = tess_divide_up(capacity, renderer->max_texture_size / view->height);
    const uint32_t most = tess_min_u32(renderer->max_texture_size / view->width, capacity);
    const uint32_t across = tess_min_u32(tess_max_u32(square, fewest), most);
    return (tess_uvec2){across, tess_divide_up(capacity, across)};
}

tess_plan_options tess_plan_options_of_shape(const tess_renderer *renderer, const tess_view_desc *view,
                                             tess_view_shape shape) {
    return (tess_plan_options){
        .raster_rule = shape.purpose == TESS_FOR_LABELS ? TESS_RASTER_RULE_LABELS : TESS_RASTER_RULE_COLOUR,
        .is_shaded = shape.purpose != TESS_FOR_LABELS,
        .is_resolved = shape.purpose == TESS_FOR_COLOUR,
        .is_batch = shape.is_batch,
        .view_capacity = shape.capacity,
        .grid = choose_grid(renderer, view, shape.capacity),
    };
}

static bool has_sun(const tess_shots *shots) {
    bool found = false;
    for (uint32_t view = 0; view < shots->count && !found; view++) {
        found = tess_vec3_length(shots->items[view].sun.irradiance) > 0.0f;
    }
    return found;
}

static void choose_shading(const tess_scene *scene, const tess_view_desc *view, const tess_frame_desc *frame,
                           const tess_shots *shots, tess_plan_options *options) {
    const tess_material_needs *needs = &scene->materials.needs;
    const bool is_lit = frame->show == TESS_SHOW_LIT;
    const bool has_shadows = is_lit && frame->shadows.enabled && has_sun(shots);
    const bool is_temporal = is_lit && frame->antialiasing == TESS_ANTIALIASING_TEMPORAL;
    const bool reads_motion = !options->is_batch && (is_temporal || frame->show == TESS_SHOW_MOTION);
    // With room for poses the pass is there from the start, so that no creature waits for a pipeline.
    const bool may_move = scene->move_version != 0 || scene->forward.move_version != 0 || scene->heap.posed.size > 0;
    options->material_kinds = needs->kinds;
    // A batch runs long enough to repay shaders of its own, where a lone view would stall on each edit that needs more.
    if (options->is_batch) {
        const uint32_t lighting =
            (scene->lights.slots.end > 0 ? TESS_TRAIT_LAMPS : 0) | (frame->shadows.enabled ? TESS_TRAIT_SHADOWS : 0);
        options->spared_by_plain = TESS_ALL_TRAITS & ~(needs->traits[TESS_KIND_PLAIN] | lighting);
        options->spared_by_textured = TESS_ALL_TRAITS & ~(needs->traits[TESS_KIND_TEXTURED] | lighting);
    }
    options->transmission = needs->transmission;
    options->exotic = needs->exotic;
    options->keeps_unlit = is_lit && options->is_resolved && needs->unlit && frame->tonemap != TESS_TONEMAP_NONE;
    options->light_rows = tess_divide_up(scene->lights.slots.end, TESS_LIGHTS_PER_ROW);
    options->froxels =
        tess_choose_froxels((tess_uvec2){view->width, view->height}, scene->lights.slots.end, options->is_batch);
    options->cascades = has_shadows ? frame->shadows.cascades : 0;
    options->shadow_map_size = has_shadows ? frame->shadows.map_size : 0;
    options->ambient_occlusion = is_lit && frame->ambient_occlusion;
    options->temporal = is_temporal;
    options->instance_motion = reads_motion && may_move;
    options->inspect = !is_lit;
    options->overdraw = frame->show == TESS_SHOW_OVERDRAW;
}

tess_plan_options tess_plan_options_choose(const tess_scene *scene, const tess_view_desc *view, tess_view_shape shape,
                                           const tess_frame_desc *frame, const tess_shots *shots,
                                           uint64_t active_passes) {
    const tess_material_needs *needs = &scene->materials.needs;
    const bool splits = frame->raster == TESS_RASTER_AUTO && !scene->renderer->has_weak_raster_hardware;
    tess_plan_options options = tess_plan_options_of_shape(scene->renderer, view, shape);
    options.active_passes = active_passes;
    options.pass_needs = tess_passes_need(&scene->passes, active_passes, &options.world_error);
    options.draw_classes = tess_draw_classes(scene, frame->show == TESS_SHOW_LIT, options.raster_rule);
    options.has_culling_camera = frame->has_culling_camera;
    options.has_lens = shots->has_lens || (frame->has_culling_camera && tess_lens_bends(&frame->culling_camera.lens));
    options.compute = options.has_lens || frame->raster != TESS_RASTER_HARDWARE;
    options.hardware = !options.has_lens && (frame->raster == TESS_RASTER_HARDWARE || splits);
    options.occlusion = (frame->culls & TESS_CULL_OCCLUSION) != 0;
    options.raster_bins = needs->raster_bins[options.raster_rule];
    options.shadow_raster_bins = needs->raster_bins[TESS_RASTER_RULE_SHADOW];
    if ((options.raster_bins & (1u << TESS_RASTER_BIN_LAYER)) != 0) {
        // The first layer names the nearest surface, and so cannot be the last, which may name a tail.
        options.layer_count = tess_max_u32(view->blend_layers, 2);
    }
    options.is_shaded |= active_passes != 0;
    if (options.is_shaded) {
        choose_shading(scene, view, frame, shots, &options);
    }
    return options;
}

static void plan_visibility(tess_view *view, const tess_drawing *drawing) {
    tess_lists_plan_chunks(&view->lists, &drawing->bindings, drawing->plan);
    tess_shadows_plan(&view->shadows, drawing->context, &drawing->bindings, drawing->plan);
    tess_visibility_plan_rays(&view->visibility, drawing);
    tess_static_world_plan(&view->static_world, drawing);
    tess_visibility_plan(&view->visibility, drawing, view->phases.hardware_depth.view);
    tess_page_requests_plan(&view->requests, &drawing->bindings, drawing->plan);
}

static void plan_opaque(tess_view *view, const tess_colour_target *target) {
    tess_shading_plan_opaque(&view->shading, target->drawing);
    tess_forward_plan_colour(target->drawing, target->colour, view->phases.hardware_depth.view);
}

static void plan_motion(tess_view *view, const tess_drawing *drawing) {
    tess_motion_plan(&view->motion, drawing->context->options, &drawing->bindings, drawing->plan);
}

static void plan_lit(tess_view *view, tess_colour_target *target) {
    const tess_drawing *drawing = target->drawing;
    tess_illumination_plan(&view->illumination, drawing->context->options, &drawing->bindings, drawing->plan);
    tess_shading_plan_background(&view->shading, drawing);
    tess_plan_phase(target, TESS_PHASE_BACKGROUND);

    plan_opaque(view, target);
    tess_plan_phase(target, TESS_PHASE_OPAQUE);
    tess_shading_plan_settling(&view->shading, drawing);

    tess_plan_phase(target, TESS_PHASE_DECALS);

    tess_shading_plan_unlit(&view->shading, drawing);
    tess_forward_plan_layer_colour(drawing);
    target->colour = tess_shading_plan_layers(&view->shading, drawing);
    tess_plan_phase(target, TESS_PHASE_TRANSPARENT);

    tess_plan_phase(target, TESS_PHASE_RESOLVE);
    target->colour = tess_shading_plan_tone_curve(&view->shading, drawing);
    plan_motion(view, drawing);
}

void tess_view_begin_plan(tess_view *view, tess_scene *scene, tess_plan *plan) {
    plan->permutation = scene != NULL ? &scene->shaders.permutation : NULL;
    plan->defines = tess_plan_defines(view->shape.is_batch, view->options.has_lens);
    plan->layers = &view->shot_count;
}

void tess_view_plan_frame(tess_view *view, tess_scene *scene, const tess_frame_context *context) {
    tess_drawing drawing = {
        .plan = &view->plan, .context = context, .raster_target = view->visibility.raster_target.view};
    tess_scene_bind(scene, &drawing.bindings);
    if (context->shots->worlds != NULL) {
        tess_worlds_bind(context->shots->worlds, &drawing.bindings);
    }
    tess_view_bind(view, &drawing.bindings);
    tess_view_begin_plan(view, scene, &view->plan);
    tess_colour_target target = {
        .phases = &view->phases, .drawing = &drawing, .colour = view->shading.radiance.opaque_top};

    plan_visibility(view, &drawing);
    if (!context->options->is_shaded) {
        return;
    }
    tess_shading_plan_bins(&view->shading, &drawing);
    if (context->options->inspect) {
        plan_motion(view, &drawing);
        plan_opaque(view, &target);
    } else {
        plan_lit(view, &target);
    }
    if (!context->options->is_resolved) {
        return;
    }
    tess_resolve_plan(&view->resolve, context->options, target.colour, &drawing.bindings, &view->plan);

    target.colour = view->resolve.colour.view;
    tess_plan_phase(&target, TESS_PHASE_OVERLAY);
}
