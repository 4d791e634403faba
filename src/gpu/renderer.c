// A renderer's life: getting a device, polling it, and giving it up.
#include "base/maths.h"
#include "gpu/adapters.h"
#include "gpu/backend.h"
#include "gpu/device_limits.h"
#include "gpu/dummy_resources.h"
#include "gpu/pipeline.h"

#include <tessera/webgpu.h>

#include <ctype.h>

// Shaders address buffers with signed 32-bit byte offsets on some drivers.
#define LARGEST_BUFFER_BYTES ((UINT64_C(1) << 31) - 256)

// Data-centre GPUs rasterise tens of times faster in compute than in hardware. WebGPU has no query for that, so they
// are known by name.
static bool is_data_centre_gpu(const char *name) {
    static const char *const models[] = {"A100", "A800", "A30",  "H100", "H200",    "H800",
                                         "H20",  "B100", "B200", "B300", "Instinct"};
    for (size_t index = 0; index < TESS_COUNT(models); index++) {
        const char *found = strstr(name, models[index]);
        // An RTX A1000 is no A100.
        if (found != NULL && !isdigit((unsigned char)found[strlen(models[index])])) {
            return true;
        }
    }
    return false;
}

void tess_gpu_fail_request(tess_renderer *renderer, const tess_error *error) {
    const tess_renderer_callback callback = renderer->on_ready;
    void *user = renderer->on_ready_user;
    tess_renderer_destroy(renderer);
    callback(user, NULL, error);
}

static WGPUSampler create_sampler(WGPUDevice device, WGPUAddressMode sideways) {
    const WGPUSamplerDescriptor descriptor = {
        .addressModeU = sideways,
        .addressModeV = WGPUAddressMode_ClampToEdge,
        .addressModeW = WGPUAddressMode_ClampToEdge,
        .magFilter = WGPUFilterMode_Linear,
        .minFilter = WGPUFilterMode_Linear,
        .mipmapFilter = WGPUMipmapFilterMode_Linear,
        .lodMaxClamp = 32.0f,
        .maxAnisotropy = 1,
    };
    return wgpuDeviceCreateSampler(device, &descriptor);
}

// Takes over a reference to the device.
static void start_on_device(tess_renderer *renderer, WGPUDevice device) {
    renderer->device = device;
    renderer->queue = wgpuDeviceGetQueue(device);
    renderer->nanoseconds_per_tick = tess_backend_tick_nanoseconds(renderer->queue);
    tess_gpu_begin_guard(renderer);
    renderer->clamping_sampler = create_sampler(device, WGPUAddressMode_ClampToEdge);
    renderer->panorama_sampler = create_sampler(device, WGPUAddressMode_Repeat);
    tess_gpu_end_guard(renderer);
    tess_error error;
    if (tess_gpu_take_fault(renderer, &error) != TESS_OK) {
        tess_gpu_fail_request(renderer, &error);
        return;
    }
    const WGPULimits limits = tess_backend_device_limits(device);
    const uint64_t largest_binding = tess_min_u64(limits.maxStorageBufferBindingSize, limits.maxBufferSize);
    // A limit need only be whole words, but a buffer's size is rounded up to 16 bytes and must still be within it.
    renderer->max_buffer_bytes = tess_min_u64(largest_binding, LARGEST_BUFFER_BYTES) / 16 * 16;
    renderer->max_texture_size = limits.maxTextureDimension2D;
    renderer->max_texture_layers = limits.maxTextureArrayLayers;
    renderer->on_ready(renderer->on_ready_user, renderer, NULL);
}

void tess_gpu_on_device(tess_renderer *renderer, WGPUDevice device, int length, const char *message) {
    if (device == NULL) {
        tess_error error;
        tess_error_set(&error, TESS_ERROR_NO_ADAPTER, "\"%s\" cannot give a device with WebGPU's default limits: %.*s",
                       renderer->info.name, length, message);
        tess_gpu_fail_request(renderer, &error);
        return;
    }
    start_on_device(renderer, device);
}

// These lavapipes, Debian 12's among them, write past an array as they compile a branch on a fourth uniform buffer
// (lvp_inline_uniforms.c), which corrupts the heap.
static uint32_t most_uniform_buffers(const tess_adapter_info *adapter) {
    const bool is_faulty = strstr(adapter->driver, "Mesa 22.") != NULL || strstr(adapter->driver, "Mesa 23.0.") != NULL;
    return adapter->software && is_faulty ? 3 : 0;
}

static void request_device(tess_renderer *renderer) {
    WGPULimits limits = tess_default_limits();
    if (renderer->wants_baseline_limits) {
        renderer->info.timer = false;
        renderer->info.compressed_textures = false;
    } else {
        const WGPULimits offered = tess_backend_adapter_limits(renderer->adapter);
        limits.maxStorageBufferBindingSize = tess_min_u64(offered.maxStorageBufferBindingSize, LARGEST_BUFFER_BYTES);
        limits.maxBufferSize = tess_min_u64(offered.maxBufferSize, LARGEST_BUFFER_BYTES);
    }
    renderer->most_uniform_buffers = most_uniform_buffers(&renderer->info);
    if (renderer->most_uniform_buffers > 0) {
        const WGPULimits offered = tess_backend_adapter_limits(renderer->adapter);
        limits.maxStorageBuffersPerShaderStage = offered.maxStorageBuffersPerShaderStage;
    }
    WGPUFeatureName features[2] = {0};
    size_t feature_count = 0;
    if (renderer->info.timer) {
        features[feature_count++] = WGPUFeatureName_TimestampQuery;
    }
    if (renderer->info.compressed_textures) {
        features[feature_count++] = WGPUFeatureName_TextureCompressionBC;
    }
    tess_backend_request_device(renderer, &limits, features, feature_count);
}

static void describe_adapter(tess_renderer *renderer, WGPUAdapter adapter) {
    renderer->info = tess_adapter_describe(adapter);
    renderer->has_weak_raster_hardware = renderer->info.software || is_data_centre_gpu(renderer->info.name);
}

void tess_gpu_on_adapter(tess_renderer *renderer) {
    describe_adapter(renderer, renderer->adapter);
    request_device(renderer);
}

static tess_status check_hosts_device(const tess_renderer_desc *desc, tess_error *error) {
    if (desc->device == NULL || desc->adapter == NULL) {
        return TESS_FAIL(error, TESS_ERROR_INVALID_ARGUMENT, "the host's `device` and its `adapter` go together");
    }
    if (desc->adapter_name != NULL || desc->adapter_index != 0 || desc->baseline_limits) {
        return TESS_FAIL(error, TESS_ERROR_INVALID_ARGUMENT,
                         "adapter_name, adapter_index and baseline_limits choose a device, so they do not go with the "
                         "host's own");
    }
    const WGPULimits limits = tess_backend_device_limits(desc->device);
    return tess_check_limits(&limits, error);
}

static void adopt_device(tess_renderer *renderer, const tess_renderer_desc *desc) {
    tess_error error;
    if (check_hosts_device(desc, &error) != TESS_OK) {
        tess_gpu_fail_request(renderer, &error);
        return;
    }
    describe_adapter(renderer, desc->adapter);
    renderer->info.timer = wgpuDeviceHasFeature(desc->device, WGPUFeatureName_TimestampQuery) != 0;
    renderer->info.compressed_textures = wgpuDeviceHasFeature(desc->device, WGPUFeatureName_TextureCompressionBC) != 0;
    wgpuDeviceAddRef(desc->device);
    start_on_device(renderer, desc->device);
}

void tess_renderer_request(const tess_renderer_desc *desc, tess_renderer_callback callback, void *user) {
    const tess_renderer_desc options = desc != NULL ? *desc : (tess_renderer_desc){0};
    tess_error error;
    tess_renderer *renderer = tess_allocate(&options.allocator, 1, sizeof *renderer);
    if (renderer == NULL) {
        (void)TESS_OUT_OF_MEMORY(&error, "the renderer");
        callback(user, NULL, &error);
        return;
    }
    renderer->allocator = options.allocator;
    renderer->shader_files = tess_shader_files;
    renderer->on_ready = callback;
    renderer->on_ready_user = user;
    if (options.device != NULL || options.adapter != NULL) {
        adopt_device(renderer, &options);
        return;
    }
    renderer->wants_baseline_limits = options.baseline_limits;
    tess_backend_request_adapter(renderer, options.adapter_name, options.adapter_index);
}

typedef struct request_result {
    tess_renderer *renderer;
    tess_error error;
} request_result;

static void keep_result(void *user, tess_renderer *renderer, const tess_error *error) {
    request_result *result = user;
    result->renderer = renderer;
    result->error = error != NULL ? *error : (tess_error){.status = TESS_OK};
}

tess_status tess_renderer_create(const tess_renderer_desc *desc, tess_renderer **renderer, tess_error *error) {
    request_result result = {.error = {TESS_ERROR_UNSUPPORTED, "a browser cannot wait; use tess_renderer_request"}};
    if (TESS_BACKEND_CAN_WAIT) {
        // wgpu-native answers a request before it returns.
        tess_renderer_request(desc, keep_result, &result);
    }
    *renderer = result.renderer;
    if (result.error.status != TESS_OK && error != NULL) {
        *error = result.error;
    }
    return result.error.status;
}

void tess_renderer_destroy(tess_renderer *renderer) {
    if (renderer == NULL) {
        return;
    }
    tess_thread_pool_destroy(renderer->threads);
    if (renderer->device != NULL) {
        tess_gpu_drain(renderer);
        tess_pipelines_release(renderer, renderer->pipelines);
        tess_dummy_resources_release(renderer);
        wgpuSamplerRelease(renderer->clamping_sampler);
        wgpuSamplerRelease(renderer->panorama_sampler);
        wgpuQueueRelease(renderer->queue);
        tess_backend_release_device(renderer);
    }
    if (renderer->adapter != NULL) {
        wgpuAdapterRelease(renderer->adapter);
    }
    if (renderer->instance != NULL) {
        wgpuInstanceRelease(renderer->instance);
    }
    tess_backend_free_renderer(renderer);
}

tess_adapter_info tess_renderer_describe_adapter(const tess_renderer *renderer) {
    return renderer->info;
}

WGPUDevice tess_renderer_device(const tess_renderer *renderer) {
    return renderer->device;
}

uint64_t tess_renderer_device_bytes(const tess_renderer *renderer) {
    return renderer->device_bytes;
}

tess_status tess_renderer_poll(tess_renderer *renderer, tess_error *error) {
    tess_backend_look_for_loss(renderer);
    if (renderer->lost) {
        tess_gpu_drain(renderer);
    } else {
        tess_backend_poll(renderer->device, false);
    }
    return tess_gpu_take_fault(renderer, error);
}

tess_status tess_renderer_wait(tess_renderer *renderer, tess_error *error) {
    if (!TESS_BACKEND_CAN_WAIT) {
        return TESS_FAIL(error, TESS_ERROR_UNSUPPORTED, "a browser cannot wait; use the call that takes a callback");
    }
    tess_gpu_drain(renderer);
    return tess_gpu_take_fault(renderer, error);
}
