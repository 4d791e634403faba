// Building a plan.
#include "gpu/plan.h"

#include "base/maths.h"
#include "gpu/dummy_resources.h"

#include <stdio.h>

static void add_pass(tess_plan *plan, tess_planned_pass pass) {
    if (plan->error.status != TESS_OK) {
        return;
    }
    if (plan->pass_count == TESS_MAX_FRAME_PASSES) {
        tess_error_set(&plan->error, TESS_ERROR_CAPACITY, "a frame has at most %d passes", TESS_MAX_FRAME_PASSES);
        return;
    }
    tess_planned_pass *passes =
        tess_grow(&plan->renderer->allocator, plan->passes, &plan->pass_capacity, plan->pass_count + 1, sizeof pass);
    if (passes == NULL) {
        (void)TESS_OUT_OF_MEMORY(&plan->error, "a frame's plan");
        return;
    }
    pass.first_step = plan->step_count;
    pass.condition = plan->condition;
    plan->passes = passes;
    plan->passes[plan->pass_count++] = pass;
}

void tess_plan_render_pass(tess_plan *plan, const char *name, tess_phase phase, tess_targets targets) {
    add_pass(plan, (tess_planned_pass){.name = name, .phase = phase, .is_render = true, .targets = targets});
}

void tess_plan_compute_pass(tess_plan *plan, const char *name, tess_phase phase) {
    add_pass(plan, (tess_planned_pass){.name = name, .phase = phase});
}

void tess_plan_declare_depth(tess_plan *plan, tess_depth_access access) {
    if (plan->error.status == TESS_OK) {
        plan->passes[plan->pass_count - 1].depth = access;
    }
}

static tess_status find_entry(tess_renderer *renderer, const tess_pipeline *pipeline,
                              const tess_shader_resource *resource, const tess_bindings *bindings,
                              WGPUBindGroupEntry *entry, tess_error *error) {
    const WGPUBindGroupEntry *found = bindings != NULL ? tess_bindings_find(bindings, resource->name) : NULL;
    if (found != NULL) {
        *entry = *found;
    } else if (resource->optional) {
        TESS_TRY(tess_dummy_resource_for(renderer, resource, entry, error));
    } else {
        return TESS_FAIL(error, TESS_ERROR_INVALID_ARGUMENT, "%s uses `%s`, which nothing provides", pipeline->name,
                         resource->name);
    }
    entry->binding = resource->layout.binding;
    return TESS_OK;
}

static tess_status create_bind_group(tess_renderer *renderer, const tess_bindings *bindings, const tess_bindings *hosts,
                                     tess_step *step, tess_error *error) {
    const tess_pipeline *pipeline = step->pipeline;
    WGPUBindGroupEntry entries[TESS_MAX_SHADER_RESOURCES];
    for (uint32_t index = 0; index < pipeline->resource_count; index++) {
        const tess_shader_resource *resource = &pipeline->resources[index];
        TESS_TRY(
            find_entry(renderer, pipeline, resource, resource->is_hosts ? hosts : bindings, &entries[index], error));
    }
    const WGPUBindGroupDescriptor descriptor = {
        .label = TESS_STRING(pipeline->name),
        .layout = pipeline->layout,
        .entryCount = pipeline->resource_count,
        .entries = entries,
    };
    tess_gpu_begin_checks(renderer);
    step->bind_group = wgpuDeviceCreateBindGroup(renderer->device, &descriptor);
    const tess_status status = tess_gpu_end_checks(renderer, error);
    if (status != TESS_OK) {
        wgpuBindGroupRelease(step->bind_group);
    }
    return status;
}

void tess_plan_step(tess_plan *plan, tess_step step, const tess_bindings *bindings, const tess_bindings *hosts) {
    if (plan->error.status != TESS_OK) {
        return;
    }
    tess_step *steps =
        tess_grow(&plan->renderer->allocator, plan->steps, &plan->step_capacity, plan->step_count + 1, sizeof *steps);
    if (steps == NULL) {
        (void)TESS_OUT_OF_MEMORY(&plan->error, "a frame's plan");
        return;
    }
    plan->steps = steps;
    if (create_bind_group(plan->renderer, bindings, hosts, &step, &plan->error) != TESS_OK) {
        return;
    }
    plan->steps[plan->step_count++] = step;
    tess_planned_pass *pass = &plan->passes[plan->pass_count - 1];
    pass->step_count++;
    const tess_shader_resource *depth = tess_pipeline_find(step.pipeline, "depth");
    if (depth != NULL) {
        pass->depth = (tess_depth_access)(pass->depth | (depth->written ? TESS_DEPTH_READ_WRITE : TESS_DEPTH_READ));
    }
}

void tess_plan_kernel(tess_plan *plan, const tess_kernel *kernel, const tess_bindings *bindings, tess_step step) {
    if (plan->error.status == TESS_OK && tess_pipeline_get(plan->renderer, kernel, plan->permutation, plan->defines,
                                                           &step.pipeline, &plan->error) == TESS_OK) {
        tess_plan_step(plan, step, bindings, NULL);
    }
}

void tess_plan_dispatch(tess_plan *plan, const tess_kernel *kernel, const tess_bindings *bindings, uint32_t x,
                        uint32_t y) {
    tess_plan_kernel(plan, kernel, bindings, (tess_step){.counts = {x, y, 1}});
}

void tess_plan_dispatch_layers(tess_plan *plan, const tess_kernel *kernel, const tess_bindings *bindings, uint32_t x,
                               uint32_t y) {
    tess_plan_kernel(plan, kernel, bindings, (tess_step){.counts = {x, y, 1}, .layers = plan->layers});
}

void tess_plan_dispatch_over(tess_plan *plan, const tess_kernel *kernel, const tess_bindings *bindings, uint32_t width,
                             uint32_t height, uint32_t workgroup) {
    tess_plan_dispatch_layers(plan, kernel, bindings, tess_divide_up(width, workgroup),
                              tess_divide_up(height, workgroup));
}

void tess_plan_indirect(tess_plan *plan, const tess_kernel *kernel, const tess_bindings *bindings,
                        const tess_buffer *arguments, uint64_t offset) {
    tess_plan_kernel(plan, kernel, bindings, (tess_step){.arguments = arguments->handle, .arguments_offset = offset});
}

tess_status tess_plan_finish(tess_plan *plan, tess_error *error) {
    const tess_status status = plan->error.status;
    if (status != TESS_OK) {
        if (error != NULL) {
            *error = plan->error;
        }
        tess_plan_clear(plan);
    }
    return status;
}

tess_pass_stats tess_pass_describe(const tess_planned_pass *pass) {
    static const char *const phases[] = {"visibility",  "background", "opaque", "decals",
                                         "transparent", "resolve",    "overlay"};
    static const char *const accesses[] = {"none", "read", "write", "read-write"};
    tess_pass_stats stats = {
        .phase = phases[pass->phase],
        .depth = accesses[pass->depth],
        .path = pass->is_render ? "hardware" : "compute",
    };
    snprintf(stats.name, sizeof stats.name, "%s", pass->name);
    return stats;
}

void tess_plan_clear(tess_plan *plan) {
    for (size_t index = 0; index < plan->step_count; index++) {
        wgpuBindGroupRelease(plan->steps[index].bind_group);
    }
    plan->pass_count = 0;
    plan->step_count = 0;
    plan->condition = 0;
    plan->permutation = NULL;
    plan->defines = NULL;
    plan->layers = NULL;
    plan->error.status = TESS_OK;
}

void tess_plan_release(tess_plan *plan) {
    if (plan->renderer != NULL) {
        tess_plan_clear(plan);
        tess_release(&plan->renderer->allocator, plan->passes);
        tess_release(&plan->renderer->allocator, plan->steps);
    }
    *plan = (tess_plan){0};
}

// Replaying a plan.

static const uint32_t *counts_of(const tess_step *step) {
    return step->changing_counts != NULL ? step->changing_counts : step->counts;
}

// Where one of WebGPU's passes writes its start and its end.
typedef struct time_slots {
    WGPUQuerySet timestamps; // NULL if it writes neither.
    uint32_t start, end;
} time_slots;

static void encode_dispatches(const tess_plan *plan, const tess_planned_pass *pass, WGPUComputePassEncoder commands) {
    for (size_t offset = 0; offset < pass->step_count; offset++) {
        const tess_step *step = &plan->steps[pass->first_step + offset];
        const uint32_t *counts = counts_of(step);
        wgpuComputePassEncoderSetPipeline(commands, step->pipeline->compute);
        wgpuComputePassEncoderSetBindGroup(commands, 0, step->bind_group, 0, NULL);
        if (step->arguments != NULL) {
            wgpuComputePassEncoderDispatchWorkgroupsIndirect(commands, step->arguments, step->arguments_offset);
        } else {
            wgpuComputePassEncoderDispatchWorkgroups(commands, counts[0], counts[1],
                                                     step->layers != NULL ? *step->layers : counts[2]);
        }
    }
}

static void encode_compute_passes(const tess_plan *plan, const tess_planned_pass *const *passes, uint32_t count,
                                  WGPUCommandEncoder encoder, time_slots slots) {
    const WGPUComputePassTimestampWrites writes = {
        .querySet = slots.timestamps,
        .beginningOfPassWriteIndex = slots.start,
        .endOfPassWriteIndex = slots.end,
    };
    const WGPUComputePassDescriptor descriptor = {
        .label = TESS_STRING(passes[0]->name),
        .timestampWrites = slots.timestamps != NULL ? &writes : NULL,
    };
    WGPUComputePassEncoder commands = wgpuCommandEncoderBeginComputePass(encoder, &descriptor);
    for (uint32_t index = 0; index < count; index++) {
        encode_dispatches(plan, passes[index], commands);
    }
    wgpuComputePassEncoderEnd(commands);
    wgpuComputePassEncoderRelease(commands);
}

static void encode_draws(const tess_step *step, WGPURenderPassEncoder commands) {
    wgpuRenderPassEncoderSetPipeline(commands, step->pipeline->render);
    wgpuRenderPassEncoderSetBindGroup(commands, 0, step->bind_group, 0, NULL);
    if (step->draw != NULL) {
        step->draw(step->draw_context, step->draw_number, commands);
    } else if (step->arguments != NULL) {
        wgpuRenderPassEncoderDrawIndirect(commands, step->arguments, step->arguments_offset);
    } else {
        wgpuRenderPassEncoderDraw(commands, counts_of(step)[0], counts_of(step)[1], 0, 0);
    }
}

static void encode_render_pass(const tess_plan *plan, const tess_planned_pass *pass, WGPUCommandEncoder encoder,
                               time_slots slots) {
    const tess_targets *targets = &pass->targets;
    const WGPULoadOp load = targets->clears ? WGPULoadOp_Clear : WGPULoadOp_Load;
    const WGPUStoreOp store = targets->discards ? WGPUStoreOp_Discard : WGPUStoreOp_Store;
    const WGPURenderPassTimestampWrites writes = {
        .querySet = slots.timestamps,
        .beginningOfPassWriteIndex = slots.start,
        .endOfPassWriteIndex = slots.end,
    };
    WGPURenderPassColorAttachment colours[TESS_MAX_TARGETS];
    size_t colour_count = 0;
    for (; colour_count < TESS_MAX_TARGETS && targets->colours[colour_count] != NULL; colour_count++) {
        colours[colour_count] = (WGPURenderPassColorAttachment){
            .view = targets->colours[colour_count],
            .depthSlice = WGPU_DEPTH_SLICE_UNDEFINED,
            .loadOp = load,
            .storeOp = store,
        };
    }
    const WGPURenderPassDepthStencilAttachment depth = {
        .view = targets->depth, .depthLoadOp = load, .depthStoreOp = store};
    const WGPURenderPassDescriptor descriptor = {
        .label = TESS_STRING(pass->name),
        .colorAttachmentCount = colour_count,
        .colorAttachments = colours,
        .depthStencilAttachment = targets->depth != NULL ? &depth : NULL,
        .timestampWrites = slots.timestamps != NULL ? &writes : NULL,
    };
    WGPURenderPassEncoder commands = wgpuCommandEncoderBeginRenderPass(encoder, &descriptor);
    for (size_t offset = 0; offset < pass->step_count; offset++) {
        encode_draws(&plan->steps[pass->first_step + offset], commands);
    }
    wgpuRenderPassEncoderEnd(commands);
    wgpuRenderPassEncoderRelease(commands);
}

// For the passes from `first` up to `end`, of `count` in all.
static time_slots choose_slots(tess_timing timing, uint32_t first, uint32_t end, uint32_t count) {
    if (timing.each_pass) {
        return (time_slots){timing.timestamps, 2 * first, 2 * first + 1};
    }
    return (time_slots){first == 0 || end == count ? timing.timestamps : NULL, first == 0 ? 0 : TESS_NO_TIMESTAMP(2),
                        end == count ? 1 : TESS_NO_TIMESTAMP(3)};
}

void tess_plan_encode(const tess_plan *plan, uint32_t met_conditions, WGPUCommandEncoder encoder, tess_timing timing) {
    const tess_planned_pass *running[TESS_MAX_FRAME_PASSES];
    uint32_t count = 0;
    for (size_t index = 0; index < plan->pass_count; index++) {
        if (tess_pass_runs(&plan->passes[index], met_conditions)) {
            running[count++] = &plan->passes[index];
        }
    }
    for (uint32_t first = 0, end = 0; first < count; first = end) {
        const bool takes_more = !timing.each_pass && !running[first]->is_render;
        for (end = first + 1; takes_more && end < count && !running[end]->is_render;) {
            end++;
        }
        const time_slots slots = choose_slots(timing, first, end, count);
        if (running[first]->is_render) {
            encode_render_pass(plan, running[first], encoder, slots);
        } else {
            encode_compute_passes(plan, running + first, end - first, encoder, slots);
        }
    }
}
