// Which passes a frame has, and their order.
#include "base/maths.h"
#include "render/view.h"

tess_plan_options tess_plan_options_choose(const tess_scene *scene, const tess_view_desc *view,
                                           const tess_frame_desc *frame, uint64_t active_passes) {
    const tess_material_needs *needs = &scene->materials.needs;
    const bool splits = frame->raster == TESS_RASTER_AUTO && !scene->renderer->has_weak_raster_hardware;
    const bool is_lit = frame->show == TESS_SHOW_LIT;
    const bool has_shadows =
        is_lit && frame->shadows.enabled && tess_vec3_length(scene->environment.sun_irradiance) > 0;
    const bool is_temporal = is_lit && frame->antialiasing == TESS_ANTIALIASING_TEMPORAL;
    const bool reads_motion = is_temporal || frame->show == TESS_SHOW_MOTION;
    // With room for poses the pass is there from the start, so that no creature waits for a pipeline.
    const bool may_move = scene->move_version != 0 || scene->forward.move_version != 0 || scene->heap.posed.size > 0;
    const bool has_layers = (needs->raster_bins[0] & (1u << TESS_RASTER_BIN_LAYER)) != 0;
    float world_error = 0.0f;
    const uint32_t pass_needs = tess_passes_need(&scene->passes, active_passes, &world_error);
    return (tess_plan_options){
        .active_passes = active_passes,
        .pass_needs = pass_needs,
        .world_error = world_error,
        .draw_classes = tess_draw_classes(scene, is_lit),
        .has_culling_camera = frame->has_culling_camera,
        .compute = frame->raster != TESS_RASTER_HARDWARE,
        .hardware = frame->raster == TESS_RASTER_HARDWARE || splits,
        .occlusion = (frame->culls & TESS_CULL_OCCLUSION) != 0,
        .raster_bins = {needs->raster_bins[0], needs->raster_bins[1]},
        .material_kinds = needs->kinds,
        // The first layer names the nearest surface, and so cannot be the last, which may name a tail.
        .layer_count = has_layers ? tess_max_u32(view->blend_layers, 2) : 0,
        .transmission = needs->transmission,
        .exotic = needs->exotic,
        .keeps_unlit = is_lit && needs->unlit && frame->tonemap != TESS_TONEMAP_NONE,
        .light_rows = tess_divide_up(scene->lights.slots.end, TESS_LIGHTS_PER_ROW),
        .cascades = has_shadows ? frame->shadows.cascades : 0,
        .shadow_map_size = has_shadows ? frame->shadows.map_size : 0,
        .ambient_occlusion = is_lit && frame->ambient_occlusion,
        .temporal = is_temporal,
        .instance_motion = reads_motion && may_move,
        .inspect = !is_lit,
        .overdraw = frame->show == TESS_SHOW_OVERDRAW,
    };
}

static void plan_visibility(tess_view *view, const tess_drawing *drawing) {
    tess_lists_plan_chunks(&view->lists, &drawing->bindings, drawing->plan);
    tess_shadows_plan(&view->shadows, drawing->context, &drawing->bindings, drawing->plan);
    tess_static_world_plan(&view->static_world, drawing);
    tess_visibility_plan(&view->visibility, drawing, view->phases.hardware_depth.view);
    tess_page_requests_plan(&view->requests, &drawing->bindings, drawing->plan);
    tess_shading_plan_bins(&view->shading, drawing);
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

void tess_view_plan_frame(tess_view *view, tess_scene *scene, const tess_frame_context *context) {
    tess_drawing drawing = {
        .plan = &view->plan, .context = context, .raster_target = view->visibility.raster_target.view};
    tess_scene_bind(scene, &drawing.bindings);
    tess_view_bind(view, &drawing.bindings);
    view->plan.permutation = &scene->shaders.permutation;
    tess_colour_target target = {
        .phases = &view->phases, .drawing = &drawing, .colour = view->shading.radiance.opaque_top};

    plan_visibility(view, &drawing);
    if (context->options->inspect) {
        plan_motion(view, &drawing);
        plan_opaque(view, &target);
    } else {
        plan_lit(view, &target);
    }
    tess_resolve_plan(&view->resolve, context->options, target.colour, &drawing.bindings, &view->plan);

    target.colour = view->resolve.colour.view;
    tess_plan_phase(&target, TESS_PHASE_OVERLAY);
}
