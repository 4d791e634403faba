// Replaying a plan.
#include "gpu/plan.h"

static const uint32_t *counts_of(const tess_step *step) {
    return step->changing_counts != NULL ? step->changing_counts : step->counts;
}

static void encode_compute_pass(const tess_plan *plan, const tess_planned_pass *pass, uint32_t index,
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
        const uint32_t *counts = counts_of(step);
        wgpuComputePassEncoderSetPipeline(commands, step->pipeline->compute);
        wgpuComputePassEncoderSetBindGroup(commands, 0, step->bind_group, 0, NULL);
        if (step->arguments != NULL) {
            wgpuComputePassEncoderDispatchWorkgroupsIndirect(commands, step->arguments, step->arguments_offset);
        } else {
            wgpuComputePassEncoderDispatchWorkgroups(commands, counts[0], counts[1], counts[2]);
        }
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

static void encode_render_pass(const tess_plan *plan, const tess_planned_pass *pass, uint32_t index,
                               WGPUCommandEncoder encoder, WGPUQuerySet timestamps) {
    const tess_targets *targets = &pass->targets;
    const WGPULoadOp load = targets->clears ? WGPULoadOp_Clear : WGPULoadOp_Load;
    const WGPUStoreOp store = targets->discards ? WGPUStoreOp_Discard : WGPUStoreOp_Store;
    const WGPURenderPassTimestampWrites writes = {
        .querySet = timestamps,
        .beginningOfPassWriteIndex = 2 * index,
        .endOfPassWriteIndex = 2 * index + 1,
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
        .timestampWrites = timestamps != NULL ? &writes : NULL,
    };
    WGPURenderPassEncoder commands = wgpuCommandEncoderBeginRenderPass(encoder, &descriptor);
    for (size_t offset = 0; offset < pass->step_count; offset++) {
        encode_draws(&plan->steps[pass->first_step + offset], commands);
    }
    wgpuRenderPassEncoderEnd(commands);
    wgpuRenderPassEncoderRelease(commands);
}

void tess_plan_encode(const tess_plan *plan, uint32_t met_conditions, WGPUCommandEncoder encoder,
                      WGPUQuerySet timestamps) {
    uint32_t index = 0;
    for (const tess_planned_pass *pass = plan->passes; pass < plan->passes + plan->pass_count; pass++) {
        if (!tess_pass_runs(pass, met_conditions)) {
            continue;
        }
        if (pass->is_render) {
            encode_render_pass(plan, pass, index++, encoder, timestamps);
        } else {
            encode_compute_pass(plan, pass, index++, encoder, timestamps);
        }
    }
}
