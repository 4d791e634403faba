// A browser runs callbacks from its event loop, and nothing can wait for them. So whatever they are given outlives its
// owner until they have come.
#include "gpu/backend.h"

#ifdef __EMSCRIPTEN__

#include "gpu/adapters.h"

#include <stdio.h>

#define MESSAGE_ARGUMENTS(text) ((text) != NULL ? (int)strlen(text) : 0), ((text) != NULL ? (text) : "")

typedef struct tess_mapping {
    tess_allocator allocator;
    tess_readback *readback; // NULL once that has ended.
} tess_mapping;

static void free_if_unused(tess_renderer *renderer) {
    if (renderer->is_destroyed && renderer->awaited_callbacks == 0) {
        const tess_allocator allocator = renderer->allocator;
        tess_release(&allocator, renderer);
    }
}

tess_adapter_info tess_adapter_describe(WGPUAdapter adapter) {
    WGPUAdapterInfo source = {0};
    wgpuAdapterGetInfo(adapter, &source);
    tess_adapter_info info = {
        .backend = "webgpu",
        // The binding asks for the type in a way that browsers have dropped.
        .software = source.adapterType == WGPUAdapterType_CPU || strcmp(source.architecture, "swiftshader") == 0,
        .timer = wgpuAdapterHasFeature(adapter, WGPUFeatureName_TimestampQuery) != 0,
        .compressed_textures = wgpuAdapterHasFeature(adapter, WGPUFeatureName_TextureCompressionBC) != 0,
    };
    // Most browsers keep the model to themselves, and some the maker too.
    if (source.description[0] != '\0') {
        snprintf(info.name, sizeof info.name, "%s", source.description);
    } else if (source.vendor[0] != '\0') {
        snprintf(info.name, sizeof info.name, "%s %s", source.vendor, source.architecture);
    } else {
        snprintf(info.name, sizeof info.name, "an unnamed adapter");
    }
    wgpuAdapterInfoFreeMembers(source);
    return info;
}

static void on_adapter(WGPURequestAdapterStatus status, WGPUAdapter adapter, const char *message, void *user) {
    tess_renderer *renderer = user;
    if (status != WGPURequestAdapterStatus_Success) {
        tess_error error;
        tess_error_set(&error, TESS_ERROR_NO_ADAPTER, "the browser gives no WebGPU adapter: %.*s",
                       MESSAGE_ARGUMENTS(message));
        tess_gpu_fail_request(renderer, &error);
        return;
    }
    renderer->adapter = adapter;
    tess_gpu_on_adapter(renderer);
}

void tess_backend_request_adapter(tess_renderer *renderer, const char *name, uint32_t index) {
    if (name != NULL || index != 0) {
        tess_error error;
        tess_error_set(&error, TESS_ERROR_UNSUPPORTED,
                       "a browser chooses the adapter, so leave adapter_name and adapter_index out");
        tess_gpu_fail_request(renderer, &error);
        return;
    }
    renderer->instance = wgpuCreateInstance(NULL);
    // With no power preference, since Chromium on Windows answers one with a warning.
    wgpuInstanceRequestAdapter(renderer->instance, NULL, on_adapter, renderer);
}

static void on_uncaptured_error(WGPUErrorType type, const char *message, void *renderer) {
    tess_gpu_on_error(renderer, type, MESSAGE_ARGUMENTS(message));
}

static void ignore_error(WGPUErrorType type, const char *message, void *user) {
    (void)type;
    (void)message;
    (void)user;
}

static void on_device_lost(WGPUDeviceLostReason reason, const char *message, void *user) {
    (void)reason;
    tess_renderer *renderer = user;
    tess_gpu_on_lost(renderer, MESSAGE_ARGUMENTS(message));
    renderer->awaited_callbacks--;
    free_if_unused(renderer);
}

static void on_device(WGPURequestDeviceStatus status, WGPUDevice device, const char *message, void *user) {
    tess_renderer *renderer = user;
    if (status != WGPURequestDeviceStatus_Success) {
        tess_gpu_on_device(renderer, NULL, MESSAGE_ARGUMENTS(message));
        return;
    }
    // Every device is lost in the end, if only by being destroyed.
    renderer->awaited_callbacks++;
    wgpuDeviceSetUncapturedErrorCallback(device, on_uncaptured_error, renderer);
    tess_gpu_on_device(renderer, device, 0, "");
}

void tess_backend_request_device(tess_renderer *renderer, const WGPULimits *limits, const WGPUFeatureName *features,
                                 size_t feature_count) {
    WGPURequiredLimits required = {.limits = *limits};
    // Browsers no longer know this one, and refuse any value for it.
    required.limits.maxInterStageShaderComponents = WGPU_LIMIT_U32_UNDEFINED;
    const WGPUDeviceDescriptor descriptor = {
        .label = "tessera",
        .requiredFeatureCount = feature_count,
        .requiredFeatures = features,
        .requiredLimits = &required,
        .deviceLostCallback = on_device_lost,
        .deviceLostUserdata = renderer,
    };
    wgpuAdapterRequestDevice(renderer->adapter, &descriptor, on_device, renderer);
}

WGPULimits tess_backend_adapter_limits(WGPUAdapter adapter) {
    WGPUSupportedLimits supported = {0};
    wgpuAdapterGetLimits(adapter, &supported);
    return supported.limits;
}

WGPULimits tess_backend_device_limits(WGPUDevice device) {
    WGPUSupportedLimits supported = {0};
    wgpuDeviceGetLimits(device, &supported);
    return supported.limits;
}

double tess_backend_tick_nanoseconds(WGPUQueue queue) {
    (void)queue;
    return 1.0;
}

static void on_scope_closed(WGPUErrorType type, const char *message, void *user) {
    tess_renderer *renderer = user;
    if (type != WGPUErrorType_NoError) {
        tess_gpu_on_error(renderer, type, MESSAGE_ARGUMENTS(message));
    }
    renderer->awaited_callbacks--;
    free_if_unused(renderer);
}

void tess_backend_close_scope(tess_renderer *renderer) {
    renderer->awaited_callbacks++;
    wgpuDevicePopErrorScope(renderer->device, on_scope_closed, renderer);
}

void tess_backend_look_for_loss(tess_renderer *renderer) {
    (void)renderer;
}

void tess_backend_poll(WGPUDevice device, bool wait) {
    (void)device;
    (void)wait;
}

uint64_t tess_backend_mark(WGPUQueue queue) {
    (void)queue;
    return 0;
}

void tess_backend_wait_for_mark(WGPUDevice device, uint64_t mark) {
    (void)device;
    (void)mark;
}

tess_status tess_backend_prepare_readback(tess_readback *readback, tess_error *error) {
    readback->mapping = tess_allocate(&readback->renderer->allocator, 1, sizeof *readback->mapping);
    if (readback->mapping == NULL) {
        return TESS_OUT_OF_MEMORY(error, "a readback");
    }
    readback->mapping->allocator = readback->renderer->allocator;
    return TESS_OK;
}

static void free_mapping(tess_mapping *mapping) {
    const tess_allocator allocator = mapping->allocator;
    tess_release(&allocator, mapping);
}

static void on_mapped(WGPUBufferMapAsyncStatus status, void *user) {
    tess_mapping *mapping = user;
    if (mapping->readback == NULL) {
        free_mapping(mapping);
    } else if (status == WGPUBufferMapAsyncStatus_Success) {
        tess_readback_on_mapped(mapping->readback, NULL);
    } else {
        tess_readback_on_mapped(mapping->readback,
                                &(const tess_error){TESS_ERROR_DEVICE, "the device did not return a result"});
    }
}

void tess_backend_map(tess_readback *readback) {
    readback->mapping->readback = readback;
    wgpuBufferMapAsync(readback->buffer.handle, WGPUMapMode_Read, 0, (size_t)readback->buffer.bytes, on_mapped,
                       readback->mapping);
}

void tess_backend_end_readback(tess_readback *readback) {
    if (readback->busy) {
        readback->mapping->readback = NULL;
        tess_readback_on_mapped(readback,
                                &(const tess_error){TESS_ERROR_CANCELLED, "the view went before the result came"});
    } else if (readback->mapping != NULL) {
        free_mapping(readback->mapping);
    }
    readback->mapping = NULL;
}

void tess_backend_release_device(tess_renderer *renderer) {
    const bool is_own = renderer->adapter != NULL;
    if (is_own) {
        wgpuDeviceSetUncapturedErrorCallback(renderer->device, ignore_error, NULL);
        wgpuDeviceDestroy(renderer->device);
    }
    wgpuDeviceRelease(renderer->device);
}

void tess_backend_free_renderer(tess_renderer *renderer) {
    renderer->is_destroyed = true;
    free_if_unused(renderer);
}

#endif
