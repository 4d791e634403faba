// Replaying a plan.
#include "gpu/plan.h"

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
            wgpuComputePassEncoderDispatchWorkgroups(commands, counts[0], counts[1], counts[2]);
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
