#include "faults/driver_cache.h"

#include "gpu/webgpu_api.h"
#include "render/fixture.h"

#include <tessera/shapes.h>
#include <tessera/webgpu.h>

#define ENCODERS 64
#define MOST_PASSES 8
#define DISPATCHES 8
#define SUBMISSIONS 64

static const char shader[] = "@compute @workgroup_size(1) fn compute() {}\n"
                             "@vertex fn vertex() -> @builtin(position) vec4f { return vec4f(); }\n"
                             "@fragment fn fragment() -> @location(0) vec4f { return vec4f(); }\n";

typedef struct idle_work {
    WGPUComputePipeline compute;
    WGPURenderPipeline render;
    WGPUBuffer zeros;
    WGPUTextureView target;
} idle_work;

static idle_work make_idle_work(WGPUDevice device) {
    const WGPUShaderSourceWGSL source = {.chain = {.sType = WGPUSType_ShaderSourceWGSL}, .code = TESS_STRING(shader)};
    WGPUShaderModule module =
        wgpuDeviceCreateShaderModule(device, &(WGPUShaderModuleDescriptor){.nextInChain = &source.chain});
    const WGPUComputePipelineDescriptor compute = {.compute = {.module = module, .entryPoint = TESS_STRING("compute")}};
    const WGPUColorTargetState colour = {.format = WGPUTextureFormat_RGBA8Unorm, .writeMask = WGPUColorWriteMask_All};
    const WGPUFragmentState fragment = {
        .module = module, .entryPoint = TESS_STRING("fragment"), .targetCount = 1, .targets = &colour};
    const WGPURenderPipelineDescriptor render = {.vertex = {.module = module, .entryPoint = TESS_STRING("vertex")},
                                                 .primitive = {.topology = WGPUPrimitiveTopology_TriangleList},
                                                 .multisample = {.count = 1, .mask = UINT32_MAX},
                                                 .fragment = &fragment};
    const WGPUBufferDescriptor zeros = {.usage = WGPUBufferUsage_Indirect | WGPUBufferUsage_CopyDst,
                                        .size = 4 * sizeof(uint32_t)};
    const WGPUTextureDescriptor texel = {.usage = WGPUTextureUsage_RenderAttachment,
                                         .dimension = WGPUTextureDimension_2D,
                                         .size = {1, 1, 1},
                                         .format = colour.format,
                                         .mipLevelCount = 1,
                                         .sampleCount = 1};
    WGPUTexture texture = wgpuDeviceCreateTexture(device, &texel);
    const idle_work work = {.compute = wgpuDeviceCreateComputePipeline(device, &compute),
                            .render = wgpuDeviceCreateRenderPipeline(device, &render),
                            .zeros = wgpuDeviceCreateBuffer(device, &zeros),
                            .target = wgpuTextureCreateView(texture, NULL)};
    wgpuTextureRelease(texture);
    wgpuShaderModuleRelease(module);
    return work;
}

static void dispatch_nothing(WGPUCommandEncoder encoder, const idle_work *work) {
    WGPUComputePassEncoder pass = wgpuCommandEncoderBeginComputePass(encoder, NULL);
    wgpuComputePassEncoderSetPipeline(pass, work->compute);
    for (int dispatch = 0; dispatch < DISPATCHES; dispatch++) {
        wgpuComputePassEncoderDispatchWorkgroupsIndirect(pass, work->zeros, 0);
    }
    wgpuComputePassEncoderEnd(pass);
    wgpuComputePassEncoderRelease(pass);
}

static void draw_nothing(WGPUCommandEncoder encoder, const idle_work *work) {
    const WGPURenderPassColorAttachment attachment = {.view = work->target,
                                                      .depthSlice = WGPU_DEPTH_SLICE_UNDEFINED,
                                                      .loadOp = WGPULoadOp_Clear,
                                                      .storeOp = WGPUStoreOp_Store};
    WGPURenderPassEncoder pass = wgpuCommandEncoderBeginRenderPass(
        encoder, &(WGPURenderPassDescriptor){.colorAttachmentCount = 1, .colorAttachments = &attachment});
    wgpuRenderPassEncoderSetPipeline(pass, work->render);
    wgpuRenderPassEncoderDrawIndirect(pass, work->zeros, 0);
    wgpuRenderPassEncoderEnd(pass);
    wgpuRenderPassEncoderRelease(pass);
}

// A pass takes two command buffers and a clear takes one, so a random mix gives each a turn at both kinds of pass.
static WGPUCommandBuffer record_some_passes(WGPUDevice device, const idle_work *work, uint32_t *seed) {
    WGPUCommandEncoder encoder = wgpuDeviceCreateCommandEncoder(device, NULL);
    const int passes = 1 + (int)(tess_random(seed) * MOST_PASSES);
    for (int pass = 0; pass < passes; pass++) {
        if (tess_random(seed) < 0.5f) {
            wgpuCommandEncoderClearBuffer(encoder, work->zeros, 0, WGPU_WHOLE_SIZE);
        }
        if (tess_random(seed) < 0.5f) {
            dispatch_nothing(encoder, work);
        } else {
            draw_nothing(encoder, work);
        }
    }
    WGPUCommandBuffer commands = wgpuCommandEncoderFinish(encoder, NULL);
    wgpuCommandEncoderRelease(encoder);
    return commands;
}

void fill_driver_cache(tess_renderer *renderer) {
    WGPUDevice device = tess_renderer_device(renderer);
    WGPUQueue queue = wgpuDeviceGetQueue(device);
    const idle_work work = make_idle_work(device);
    uint32_t seed = 1;
    for (int submission = 0; submission < SUBMISSIONS; submission++) {
        WGPUCommandBuffer commands[ENCODERS];
        for (int index = 0; index < ENCODERS; index++) {
            commands[index] = record_some_passes(device, &work, &seed);
        }
        wgpuQueueSubmit(queue, ENCODERS, commands);
        for (int index = 0; index < ENCODERS; index++) {
            wgpuCommandBufferRelease(commands[index]);
        }
        assert_ok(tess_renderer_wait(renderer, &test_error));
    }
    wgpuTextureViewRelease(work.target);
    wgpuBufferRelease(work.zeros);
    wgpuRenderPipelineRelease(work.render);
    wgpuComputePipelineRelease(work.compute);
    wgpuQueueRelease(queue);
}
