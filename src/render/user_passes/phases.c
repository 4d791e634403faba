#include "render/user_passes/phases.h"

#include "render/common/kernels.h"
#include "scene/user_passes/pass_rules.h"

static uint32_t needs_of(const tess_scene_pass *pass) {
    const tess_pass_desc *desc = &pass->desc;
    const uint32_t copy = desc->phase == TESS_PHASE_OVERLAY ? TESS_NEEDS_OUTPUT_COPY : TESS_NEEDS_SCENE_COPY;
    const bool follows_layers = desc->phase == TESS_PHASE_TRANSPARENT || desc->phase == TESS_PHASE_RESOLVE;
    return (tess_pass_uses_hardware_depth(desc) ? TESS_NEEDS_HARDWARE_DEPTH : 0) |
           (tess_pass_reaches(pass, "colour_so_far") ? copy : 0) |
           (tess_pass_reaches(pass, "surface_data") ? TESS_NEEDS_SURFACE_DATA : 0) |
           (tess_pass_reaches(pass, "static_depth") ? TESS_NEEDS_STATIC_DEPTH : 0) |
           (tess_pass_reaches(pass, "world_triangles") ? TESS_NEEDS_WORLD_TRIANGLES : 0) |
           (tess_pass_reaches(pass, "layer_veils") && follows_layers ? TESS_NEEDS_VEILS : 0) |
           (follows_layers ? TESS_NEEDS_COPY_BEFORE_PASSES : 0) |
           ((desc->depth & TESS_DEPTH_WRITE) != 0 ? TESS_NEEDS_SETTLED_DEPTH : 0);
}

uint32_t tess_passes_need(const tess_passes *passes, uint64_t active, float *world_error) {
    uint32_t needs = 0;
    *world_error = 0.0f;
    for (uint32_t slot = 0; slot < TESS_MAX_SCENE_PASSES && active >> slot != 0; slot++) {
        if ((active >> slot & 1u) != 0) {
            const float error = passes->by_slot[slot]->desc.world_error;
            needs |= needs_of(passes->by_slot[slot]);
            *world_error = error > 0.0f && (*world_error == 0.0f || error < *world_error) ? error : *world_error;
        }
    }
    return needs;
}

static tess_status reserve_if(tess_phases *phases, bool is_needed, tess_gpu_texture_desc desc, tess_uvec2 size,
                              tess_gpu_texture *surface, tess_error *error) {
    desc.width = size.x;
    desc.height = size.y;
    return is_needed ? tess_gpu_texture_reserve(phases->renderer, &desc, surface, error) : TESS_OK;
}

tess_status tess_phases_reserve(tess_phases *phases, const tess_plan_options *options, tess_error *error) {
    const uint32_t needs = options->pass_needs;
    const tess_gpu_texture_desc depth = {
        .label = "the view's hardware depth",
        .format = TESS_DEPTH_FORMAT,
        .usage = WGPUTextureUsage_RenderAttachment | WGPUTextureUsage_TextureBinding,
    };
    const tess_gpu_texture_desc data = {.label = "the view's surface data", .format = WGPUTextureFormat_RGBA32Uint};
    const tess_gpu_texture_desc copy = {.label = "a copy of the view's picture"};
    const tess_uvec2 size = phases->scene_size;
    TESS_TRY(reserve_if(phases, (needs & TESS_NEEDS_HARDWARE_DEPTH) != 0 || options->draw_classes != 0, depth, size,
                        &phases->hardware_depth, error));
    TESS_TRY(reserve_if(phases, needs & TESS_NEEDS_SURFACE_DATA, data, size, &phases->surface_data, error));
    TESS_TRY(reserve_if(phases, needs & TESS_NEEDS_SCENE_COPY, copy, size, &phases->scene_copy, error));
    TESS_TRY(
        reserve_if(phases, needs & TESS_NEEDS_OUTPUT_COPY, copy, phases->output_size, &phases->output_copy, error));
    const tess_buffer_need cameras[] = {
        {&phases->scene_camera, "the prelude's camera", sizeof(tess_view_camera), TESS_USAGE_UNIFORM},
        {&phases->output_camera, "the prelude's camera", sizeof(tess_view_camera), TESS_USAGE_UNIFORM},
    };
    if (options->active_passes != 0) {
        TESS_TRY(tess_cameras_reserve(phases->renderer, options, sizeof(tess_camera_record), &phases->overlay_camera,
                                      error));
    }
    return tess_buffers_reserve(phases->renderer, cameras, TESS_COUNT(cameras), NULL, error);
}

void tess_phases_release(tess_phases *phases) {
    tess_renderer *renderer = phases->renderer;
    tess_gpu_texture_release(renderer, &phases->hardware_depth);
    tess_gpu_texture_release(renderer, &phases->surface_data);
    tess_gpu_texture_release(renderer, &phases->scene_copy);
    tess_gpu_texture_release(renderer, &phases->output_copy);
    tess_buffer_release(renderer, &phases->scene_camera);
    tess_buffer_release(renderer, &phases->output_camera);
    tess_cameras_release(renderer, &phases->overlay_camera);
}

void tess_phases_bind(const tess_phases *phases, tess_bindings *bindings) {
    tess_bind_buffer(bindings, "tess_camera", &phases->scene_camera);
    tess_bind_texture(bindings, "hardware_depth", phases->hardware_depth.view);
    tess_bind_texture(bindings, "surface_data", phases->surface_data.view);
}

static void add_over(const tess_colour_target *target, const char *name, tess_phase phase, const tess_kernel *kernel,
                     const tess_bindings *bindings) {
    const tess_uvec2 size = phase == TESS_PHASE_OVERLAY ? target->phases->output_size : target->phases->scene_size;
    tess_plan_compute_pass(target->drawing->plan, name, phase);
    tess_plan_dispatch_over(target->drawing->plan, kernel, bindings, size.x, size.y, TESS_PIXEL_WORKGROUP);
}

static void make_ready(tess_colour_target *target, const tess_scene_pass *pass, tess_bindings *bindings) {
    const tess_phases *phases = target->phases;
    tess_plan *plan = target->drawing->plan;
    const tess_phase phase = pass->desc.phase;
    const uint32_t needs = needs_of(pass);
    if ((needs & TESS_NEEDS_SURFACE_DATA) != 0 && !target->has_surface_data) {
        target->has_surface_data = true;
        tess_bind_texture(bindings, "surface_data_out", phases->surface_data.view);
        add_over(target, "ids, normals and motion", phase, &tess_kernels.gather_surfaces, bindings);
    }
    if ((needs & (TESS_NEEDS_SCENE_COPY | TESS_NEEDS_OUTPUT_COPY)) != 0) {
        const tess_gpu_texture *copy = phase == TESS_PHASE_OVERLAY ? &phases->output_copy : &phases->scene_copy;
        tess_bind_texture(bindings, "colour_source", target->colour);
        tess_bind_texture(bindings, "colour_copy", copy->view);
        tess_bind_texture(bindings, "colour_so_far", copy->view);
        add_over(target, "copy colour", phase, &tess_kernels.copy_colour, bindings);
    }
    if ((needs & TESS_NEEDS_HARDWARE_DEPTH) != 0 && !target->has_hardware_depth) {
        target->has_hardware_depth = true;
        tess_plan_render_pass(plan, "depth to hardware", phase,
                              (tess_targets){.depth = phases->hardware_depth.view, .clears = true});
        tess_plan_kernel(plan, &tess_kernels.depth_export, bindings, (tess_step){.counts = {3, 1}});
    }
    if (pass->desc.indirect.generation != 0) {
        const tess_storages *storages = &target->drawing->context->scene->storages;
        const uint32_t slot = pass->desc.indirect.slot;
        tess_bind_range(bindings, "given_work", &storages->buffers[slot], 0, storages->sizes[slot]);
        tess_bind_buffer(bindings, "pass_words", &pass->record);
        tess_bind_buffer(bindings, "arguments", &pass->arguments);
        tess_plan_compute_pass(plan, "take arguments", phase);
        tess_plan_dispatch(plan, &tess_kernels.take_arguments[pass->desc.kind], bindings, 1, 1);
    }
}

static tess_bindings bindings_for(const tess_colour_target *target, const tess_scene_pass *pass) {
    tess_bindings bindings = target->drawing->bindings;
    tess_bind_buffer(&bindings, "this_pass", &pass->record);
    tess_bind_texture(&bindings, "colour_target", target->colour);
    if (pass->desc.mesh.generation != 0) {
        const tess_plain_mesh *mesh = &target->drawing->context->scene->forward.meshes[pass->desc.mesh.slot];
        tess_bind_buffer(&bindings, "mesh_vertices", &mesh->vertices.now);
        tess_bind_buffer(&bindings, "mesh_indices", &mesh->indices.now);
    }
    if (pass->desc.phase == TESS_PHASE_OVERLAY) {
        tess_cameras_bind(&target->phases->overlay_camera, &bindings);
        tess_bind_buffer(&bindings, "tess_camera", &target->phases->output_camera);
    }
    if ((needs_of(pass) & TESS_NEEDS_VEILS) == 0) {
        // The layers are yet to be laid over what it draws.
        tess_bind_texture(&bindings, "layer_veils", NULL);
    }
    return bindings;
}

static void plan_pass(tess_colour_target *target, const tess_scene_pass *pass) {
    tess_plan *plan = target->drawing->plan;
    const tess_pass_desc *desc = &pass->desc;
    tess_bindings bindings = bindings_for(target, pass);
    make_ready(target, pass, &bindings);
    if (desc->kind == TESS_PASS_RENDER) {
        const tess_targets targets = {
            .colours = {desc->attachment != TESS_ATTACHMENT_NONE ? target->colour : NULL},
            .depth = tess_pass_uses_hardware_depth(desc) ? target->phases->hardware_depth.view : NULL,
        };
        tess_plan_render_pass(plan, pass->name, desc->phase, targets);
    } else {
        tess_plan_compute_pass(plan, pass->name, desc->phase);
    }
    tess_bindings own = {0};
    tess_pass_bind_resources(target->drawing->context->scene, pass, &own);
    const tess_step step = {
        .pipeline = target->drawing->context->options->has_lens ? pass->lens_pipeline : pass->pipeline,
        .changing_counts = pass->counts,
        .arguments = desc->indirect.generation != 0 ? pass->arguments.handle : NULL,
    };
    tess_plan_step(plan, step, &bindings, &own);
    tess_plan_declare_depth(plan, desc->depth);

    if ((desc->depth & TESS_DEPTH_WRITE) != 0) {
        target->has_surface_data = false;
        target->has_hardware_depth = desc->kind == TESS_PASS_RENDER;
        if (desc->kind == TESS_PASS_RENDER) {
            add_over(target, "depth from hardware", desc->phase, &tess_kernels.depth_import, &bindings);
        }
    }
}

void tess_plan_phase(tess_colour_target *target, tess_phase phase) {
    const tess_frame_context *context = target->drawing->context;
    const tess_passes *passes = &context->scene->passes;
    for (uint32_t place = 0; place < passes->slots.count; place++) {
        const uint32_t slot = passes->in_order[place];
        if ((context->options->active_passes >> slot & 1u) != 0 && passes->by_slot[slot]->desc.phase == phase) {
            plan_pass(target, passes->by_slot[slot]);
        }
    }
}

uint64_t tess_phases_update_uniforms(tess_phases *phases, const tess_frame_context *context, const tess_view_line *view,
                                     const tess_view_camera *output_camera) {
    if (!tess_scene_is_animated(context->scene)) {
        return 0;
    }
    tess_buffer_write(phases->renderer, &phases->scene_camera, 0, view->hosts_camera, sizeof view->hosts_camera);
    tess_buffer_write(phases->renderer, &phases->output_camera, 0, output_camera, sizeof *output_camera);
    if (context->options->active_passes == 0) {
        return 2 * sizeof *output_camera;
    }
    const tess_shot *shot = context->shots->items;
    tess_camera_record *overlay = tess_camera_at(&phases->overlay_camera, 0);
    phases->overlay_camera.views = tess_views_describe(context, phases->output_size);
    *overlay = tess_camera_describe(shot, &shot->projection, phases->output_size);
    overlay->cascade_count = view->camera.cascade_count;
    const uint64_t lens_bytes =
        tess_cameras_send_lens(phases->renderer, &phases->overlay_camera, context, &shot->projection);
    return 2 * sizeof *output_camera + lens_bytes +
           tess_cameras_send(phases->renderer, &phases->overlay_camera, sizeof *overlay);
}
