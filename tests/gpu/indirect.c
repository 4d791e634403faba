// Indirect calls with wgpu's validation of them, as D3D12 has it, and without, as the other backends do.
#include "gpu/adapters.h"
#include "gpu/device_limits.h"
#include "gpu/readback.h"
#include "render/fixture.h"

#define SIDE 33

static const uint32_t counts[3] = {5, 3, 2};

static void keep_device(WGPURequestDeviceStatus status, WGPUDevice device, WGPUStringView message, void *kept,
                        void *unused) {
    (void)message;
    (void)unused;
    *(WGPUDevice *)kept = status == WGPURequestDeviceStatus_Success ? device : NULL;
}

static tess_renderer *open_validating_renderer(WGPUInstance instance) {
    tess_renderer_desc desc = {0};
    assert_ok(tess_adapter_choose(instance, NULL, &desc.adapter, &test_error));
    const WGPULimits limits = tess_default_limits();
    wgpuAdapterRequestDevice(desc.adapter, &(WGPUDeviceDescriptor){.requiredLimits = &limits},
                             (WGPURequestDeviceCallbackInfo){.callback = keep_device, .userdata1 = &desc.device});
    tess_renderer *renderer = NULL;
    assert_ok(tess_renderer_create(&desc, &renderer, &test_error));
    wgpuDeviceRelease(desc.device);
    wgpuAdapterRelease(desc.adapter);
    return renderer;
}

static picture draw_with_indirect_pass(tess_renderer *renderer) {
    stage set = open_stage(renderer, SIDE, SIDE, NULL);
    add_instance(&set, add_sphere(&set, 12), tess_mat4_identity());
    tess_pass_resource resource = {.name = "seen"};
    assert_ok(tess_scene_add_storage(set.scene, NULL, sizeof counts, &resource.storage, &test_error));
    tess_pass_desc desc = {.name = "count",
                           .phase = TESS_PHASE_BACKGROUND,
                           .attachment = TESS_ATTACHMENT_NONE,
                           .resources = &resource,
                           .resource_count = 1,
                           .source = "#resource var<storage, read_write> seen: array<atomic<u32>, 3>;\n"
                                     "@compute @workgroup_size(3)\n"
                                     "fn main(@builtin(num_workgroups) size: vec3u,\n"
                                     "        @builtin(local_invocation_index) axis: u32) {\n"
                                     "    atomicMax(&seen[axis], size[axis]);\n"
                                     "}"};
    assert_ok(tess_scene_add_storage(set.scene, counts, sizeof counts, &desc.indirect, &test_error));
    tess_pass pass;
    assert_ok(tess_scene_add_pass(set.scene, &desc, &pass, &test_error));
    const picture image = draw_once(&set);
    assert_true(image.stats.covered_pixels > 50);
    uint32_t seen[3] = {0};
    assert_ok(tess_scene_read_storage(set.scene, resource.storage, seen, sizeof seen, &test_error));
    assert_memory_equal(seen, counts, sizeof counts);
    close_stage(&set);
    return image;
}

static void an_indirect_pass_knows_its_size_and_the_picture_is_the_same(void **state) {
    WGPUInstance instance = tess_instance_open_validating(WGPUInstanceBackend_Primary);
    tess_renderer *validating = open_validating_renderer(instance);
    assert_same_picture(draw_with_indirect_pass(*state), draw_with_indirect_pass(validating));
    tess_renderer_destroy(validating);
    wgpuInstanceRelease(instance);
}

// How many workgroups of a row of `count` run, when nothing of the renderer's stands in between.
static uint32_t run_bare_dispatch(tess_renderer *renderer, uint32_t count) {
    WGPUShaderSourceWGSL source = {.chain = {.sType = WGPUSType_ShaderSourceWGSL},
                                   .code =
                                       TESS_STRING("@group(0) @binding(0) var<storage, read_write> runs: atomic<u32>;\n"
                                                   "@compute @workgroup_size(1) fn main() { atomicAdd(&runs, 1u); }")};
    WGPUDevice device = renderer->device;
    WGPUShaderModule module =
        wgpuDeviceCreateShaderModule(device, &(WGPUShaderModuleDescriptor){.nextInChain = &source.chain});
    WGPUComputePipeline pipeline = wgpuDeviceCreateComputePipeline(
        device, &(WGPUComputePipelineDescriptor){.compute = {.module = module, .entryPoint = TESS_STRING("main")}});
    tess_buffer runs;
    tess_buffer arguments;
    const uint32_t size[4] = {count, 1, 1};
    assert_ok(tess_buffer_create(renderer, "runs", sizeof count, TESS_USAGE_STORAGE, &runs, &test_error));
    assert_ok(tess_buffer_create(renderer, "arguments", sizeof size, TESS_USAGE_STORAGE | WGPUBufferUsage_Indirect,
                                 &arguments, &test_error));
    wgpuQueueWriteBuffer(renderer->queue, arguments.handle, 0, size, sizeof size);
    WGPUBindGroupLayout layout = wgpuComputePipelineGetBindGroupLayout(pipeline, 0);
    const WGPUBindGroupEntry entry = {.buffer = runs.handle, .size = sizeof count};
    WGPUBindGroup group = wgpuDeviceCreateBindGroup(
        device, &(WGPUBindGroupDescriptor){.layout = layout, .entryCount = 1, .entries = &entry});

    WGPUCommandEncoder encoder = tess_gpu_begin_commands(renderer);
    WGPUComputePassEncoder pass = wgpuCommandEncoderBeginComputePass(encoder, NULL);
    wgpuComputePassEncoderSetPipeline(pass, pipeline);
    wgpuComputePassEncoderSetBindGroup(pass, 0, group, 0, NULL);
    wgpuComputePassEncoderDispatchWorkgroupsIndirect(pass, arguments.handle, 0);
    wgpuComputePassEncoderEnd(pass);
    wgpuComputePassEncoderRelease(pass);
    assert_ok(tess_gpu_submit(renderer, encoder, &test_error));
    assert_ok(tess_buffer_read(renderer, &runs, sizeof count, &count, &test_error));

    wgpuBindGroupRelease(group);
    wgpuBindGroupLayoutRelease(layout);
    tess_buffer_release(renderer, &arguments);
    tess_buffer_release(renderer, &runs);
    wgpuComputePipelineRelease(pipeline);
    wgpuShaderModuleRelease(module);
    return count;
}

// The validation shows only in what it stops. This fails if another wgpu leaves it out of its defaults.
static void the_validating_instance_validates(void **state) {
    (void)state;
    WGPUInstance instance = tess_instance_open_validating(WGPUInstanceBackend_Primary);
    tess_renderer *renderer = open_validating_renderer(instance);
    const uint32_t most = tess_default_limits().maxComputeWorkgroupsPerDimension;
    assert_int_equal(run_bare_dispatch(renderer, most), most);
    assert_int_equal(run_bare_dispatch(renderer, most + 1), 0);
    tess_renderer_destroy(renderer);
    wgpuInstanceRelease(instance);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_indirect_pass_knows_its_size_and_the_picture_is_the_same),
        cmocka_unit_test(the_validating_instance_validates),
    };
    return cmocka_run_group_tests(tests, open_baseline_renderer, close_renderer);
}
