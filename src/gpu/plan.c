#include "gpu/plan.h"

#include "base/maths.h"

void tess_plan_render_pass(tess_plan *plan, const char *name, tess_phase phase, WGPUTextureView target) {
    if (plan->error.status != TESS_OK) {
        return;
    }
    if (plan->pass_count == TESS_MAX_PASSES) {
        tess_error_set(&plan->error, TESS_ERROR_CAPACITY, "a frame has at most %d passes", TESS_MAX_PASSES);
        return;
    }
    plan->passes[plan->pass_count++] = (tess_pass){
        .name = name, .phase = phase, .target = target, .first_step = plan->step_count, .condition = plan->condition};
}

void tess_plan_compute_pass(tess_plan *plan, const char *name, tess_phase phase) {
    tess_plan_render_pass(plan, name, phase, NULL);
}

static tess_status create_bind_group(tess_renderer *renderer, const tess_bindings *bindings, tess_step *step,
                                     tess_error *error) {
    const tess_pipeline *pipeline = step->pipeline;
    WGPUBindGroupEntry entries[TESS_MAX_SHADER_RESOURCES];
    for (uint32_t index = 0; index < pipeline->resource_count; index++) {
        const char *name = pipeline->resources[index].name;
        const WGPUBindGroupEntry *entry = tess_bindings_find(bindings, name);
        if (entry == NULL) {
            return TESS_FAIL(error, TESS_ERROR_INVALID_ARGUMENT, "%s uses `%s`, which nothing provides",
                             pipeline->kernel->file, name);
        }
        entries[index] = *entry;
        entries[index].binding = index;
    }
    const WGPUBindGroupDescriptor descriptor = {
        .label = TESS_STRING(pipeline->kernel->file),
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

static tess_depth_access depth_access(const tess_pipeline *pipeline) {
    for (uint32_t index = 0; index < pipeline->resource_count; index++) {
        if (strcmp(pipeline->resources[index].name, "depth") == 0) {
            return pipeline->resources[index].written ? TESS_DEPTH_READ_WRITE : TESS_DEPTH_READ;
        }
    }
    return TESS_DEPTH_NONE;
}

static void add_step(tess_plan *plan, const tess_kernel *kernel, const tess_bindings *bindings, tess_step step) {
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
    if (tess_pipeline_get(plan->renderer, kernel, plan->switches, &step.pipeline, &plan->error) != TESS_OK ||
        create_bind_group(plan->renderer, bindings, &step, &plan->error) != TESS_OK) {
        return;
    }
    plan->steps[plan->step_count++] = step;
    tess_pass *pass = &plan->passes[plan->pass_count - 1];
    pass->step_count++;
    pass->depth = (tess_depth_access)(pass->depth | depth_access(step.pipeline));
}

void tess_plan_dispatch(tess_plan *plan, const tess_kernel *kernel, const tess_bindings *bindings, uint32_t x,
                        uint32_t y) {
    add_step(plan, kernel, bindings, (tess_step){.workgroups = {x, y}});
}

void tess_plan_dispatch_over(tess_plan *plan, const tess_kernel *kernel, const tess_bindings *bindings, uint32_t width,
                             uint32_t height, uint32_t workgroup) {
    tess_plan_dispatch(plan, kernel, bindings, tess_divide_up(width, workgroup), tess_divide_up(height, workgroup));
}

void tess_plan_indirect(tess_plan *plan, const tess_kernel *kernel, const tess_bindings *bindings,
                        const tess_buffer *arguments, uint64_t offset) {
    add_step(plan, kernel, bindings, (tess_step){.arguments = arguments->handle, .arguments_offset = offset});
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

static void encode_compute_pass(const tess_plan *plan, const tess_pass *pass, uint32_t index,
                                WGPUCommandEncoder encoder, WGPUQuerySet timestamps) {
    const WGPUComputePassTimestampWrites writes = {
        .querySet = timestamps,
        .beginningOfPassWriteIndex = 2 * index,
        .endOfPassWriteIndex = 2 * index + 1,
    };
    const WGPUComputePassDescriptor descriptor = {
        .label = TESS_STRING(pass->name),
        .timestampWrites = timestamps != NULL ? &writes : NULL,
    };
    WGPUComputePassEncoder commands = wgpuCommandEncoderBeginComputePass(encoder, &descriptor);
    for (size_t offset = 0; offset < pass->step_count; offset++) {
        const tess_step *step = &plan->steps[pass->first_step + offset];
        wgpuComputePassEncoderSetPipeline(commands, step->pipeline->compute);
        wgpuComputePassEncoderSetBindGroup(commands, 0, step->bind_group, 0, NULL);
        if (step->arguments != NULL) {
            wgpuComputePassEncoderDispatchWorkgroupsIndirect(commands, step->arguments, step->arguments_offset);
        } else {
            wgpuComputePassEncoderDispatchWorkgroups(commands, step->workgroups[0], step->workgroups[1], 1);
        }
    }
    wgpuComputePassEncoderEnd(commands);
    wgpuComputePassEncoderRelease(commands);
}

static void encode_render_pass(const tess_plan *plan, const tess_pass *pass, uint32_t index, WGPUCommandEncoder encoder,
                               WGPUQuerySet timestamps) {
    const WGPURenderPassTimestampWrites writes = {
        .querySet = timestamps,
        .beginningOfPassWriteIndex = 2 * index,
        .endOfPassWriteIndex = 2 * index + 1,
    };
    const WGPURenderPassColorAttachment attachment = {
        .view = pass->target,
        .depthSlice = WGPU_DEPTH_SLICE_UNDEFINED,
        .loadOp = WGPULoadOp_Clear,
        .storeOp = WGPUStoreOp_Discard,
    };
    const WGPURenderPassDescriptor descriptor = {
        .label = TESS_STRING(pass->name),
        .colorAttachmentCount = 1,
        .colorAttachments = &attachment,
        .timestampWrites = timestamps != NULL ? &writes : NULL,
    };
    WGPURenderPassEncoder commands = wgpuCommandEncoderBeginRenderPass(encoder, &descriptor);
    for (size_t offset = 0; offset < pass->step_count; offset++) {
        const tess_step *step = &plan->steps[pass->first_step + offset];
        wgpuRenderPassEncoderSetPipeline(commands, step->pipeline->render);
        wgpuRenderPassEncoderSetBindGroup(commands, 0, step->bind_group, 0, NULL);
        wgpuRenderPassEncoderDrawIndirect(commands, step->arguments, step->arguments_offset);
    }
    wgpuRenderPassEncoderEnd(commands);
    wgpuRenderPassEncoderRelease(commands);
}

void tess_plan_encode(const tess_plan *plan, uint32_t met_conditions, WGPUCommandEncoder encoder,
                      WGPUQuerySet timestamps) {
    uint32_t index = 0;
    for (const tess_pass *pass = plan->passes; pass < plan->passes + plan->pass_count; pass++) {
        if (!tess_pass_runs(pass, met_conditions)) {
            continue;
        }
        if (pass->target != NULL) {
            encode_render_pass(plan, pass, index++, encoder, timestamps);
        } else {
            encode_compute_pass(plan, pass, index++, encoder, timestamps);
        }
    }
}

tess_pass_stats tess_pass_describe(const tess_pass *pass) {
    static const char *const phases[] = {"visibility", "background", "opaque", "transparent", "resolve"};
    static const char *const accesses[] = {"none", "read", "write", "read-write"};
    return (tess_pass_stats){
        .name = pass->name,
        .phase = phases[pass->phase],
        .depth = accesses[pass->depth],
        .path = pass->target != NULL ? "hardware" : "compute",
    };
}

void tess_plan_clear(tess_plan *plan) {
    for (size_t index = 0; index < plan->step_count; index++) {
        wgpuBindGroupRelease(plan->steps[index].bind_group);
    }
    tess_release(&plan->renderer->allocator, plan->steps);
    *plan = (tess_plan){.renderer = plan->renderer};
}
