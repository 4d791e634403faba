#include "gpu/backend.h"

#ifndef __EMSCRIPTEN__

#include "gpu/adapters.h"

void tess_backend_request_adapter(tess_renderer *renderer, const char *name) {
    tess_error error;
    renderer->instance = tess_instance_open();
    if (renderer->instance == NULL) {
        tess_error_set(&error, TESS_ERROR_NO_ADAPTER, "WebGPU could not be started");
        tess_gpu_fail_request(renderer, &error);
    } else if (tess_adapter_choose(renderer->instance, name, &renderer->adapter, &error) != TESS_OK) {
        tess_gpu_fail_request(renderer, &error);
    } else {
        tess_gpu_on_adapter(renderer);
    }
}

static void on_uncaptured_error(const WGPUDevice *device, WGPUErrorType type, WGPUStringView message, void *renderer,
                                void *unused) {
    (void)device;
    (void)unused;
    tess_gpu_on_error(renderer, type, TESS_STRING_ARGUMENTS(message));
}

static void on_device_lost(const WGPUDevice *device, WGPUDeviceLostReason reason, WGPUStringView message,
                           void *renderer, void *unused) {
    (void)device;
    (void)unused;
    if (reason != WGPUDeviceLostReason_Destroyed && reason != WGPUDeviceLostReason_InstanceDropped) {
        tess_gpu_on_lost(renderer, TESS_STRING_ARGUMENTS(message));
    }
}

static void on_device(WGPURequestDeviceStatus status, WGPUDevice device, WGPUStringView message, void *renderer,
                      void *unused) {
    (void)unused;
    tess_gpu_on_device(renderer, status == WGPURequestDeviceStatus_Success ? device : NULL,
                       TESS_STRING_ARGUMENTS(message));
}

void tess_backend_request_device(tess_renderer *renderer, const WGPULimits *limits, const WGPUFeatureName *features,
                                 size_t feature_count) {
    const WGPUDeviceDescriptor descriptor = {
        .label = TESS_STRING("tessera"),
        .requiredFeatureCount = feature_count,
        .requiredFeatures = features,
        .requiredLimits = limits,
        .deviceLostCallbackInfo = {.mode = WGPUCallbackMode_AllowSpontaneous,
                                   .callback = on_device_lost,
                                   .userdata1 = renderer},
        .uncapturedErrorCallbackInfo = {.callback = on_uncaptured_error, .userdata1 = renderer},
    };
    const WGPURequestDeviceCallbackInfo callback = {
        .mode = WGPUCallbackMode_AllowSpontaneous,
        .callback = on_device,
        .userdata1 = renderer,
    };
    wgpuAdapterRequestDevice(renderer->adapter, &descriptor, callback);
}

WGPULimits tess_backend_adapter_limits(WGPUAdapter adapter) {
    WGPULimits limits = {0};
    wgpuAdapterGetLimits(adapter, &limits);
    return limits;
}

WGPULimits tess_backend_device_limits(WGPUDevice device) {
    WGPULimits limits = {0};
    wgpuDeviceGetLimits(device, &limits);
    return limits;
}

double tess_backend_tick_nanoseconds(WGPUQueue queue) {
    return wgpuQueueGetTimestampPeriod(queue);
}

static void on_scope_closed(WGPUPopErrorScopeStatus status, WGPUErrorType type, WGPUStringView message, void *renderer,
                            void *unused) {
    (void)unused;
    if (status == WGPUPopErrorScopeStatus_Success && type != WGPUErrorType_NoError) {
        tess_gpu_on_error(renderer, type, TESS_STRING_ARGUMENTS(message));
    }
}

void tess_backend_close_scope(tess_renderer *renderer) {
    const WGPUPopErrorScopeCallbackInfo callback = {
        .mode = WGPUCallbackMode_AllowSpontaneous,
        .callback = on_scope_closed,
        .userdata1 = renderer,
    };
    wgpuDevicePopErrorScope(renderer->device, callback);
}

void tess_backend_poll(WGPUDevice device, bool wait) {
    wgpuDevicePoll(device, wait, NULL);
}

tess_status tess_backend_prepare_readback(tess_readback *readback, tess_error *error) {
    (void)readback;
    (void)error;
    return TESS_OK;
}

static void on_mapped(WGPUMapAsyncStatus status, WGPUStringView message, void *readback, void *unused) {
    (void)unused;
    if (status == WGPUMapAsyncStatus_Success) {
        tess_readback_on_mapped(readback, NULL);
        return;
    }
    tess_error error;
    tess_error_set(&error, TESS_ERROR_DEVICE, "the device did not return a result: %.*s",
                   TESS_STRING_ARGUMENTS(message));
    tess_readback_on_mapped(readback, &error);
}

void tess_backend_map(tess_readback *readback) {
    const WGPUBufferMapCallbackInfo info = {
        .mode = WGPUCallbackMode_AllowSpontaneous,
        .callback = on_mapped,
        .userdata1 = readback,
    };
    wgpuBufferMapAsync(readback->buffer.handle, WGPUMapMode_Read, 0, (size_t)readback->buffer.bytes, info);
}

void tess_backend_end_readback(tess_readback *readback) {
    if (readback->busy) {
        tess_gpu_drain(readback->renderer);
    }
}

void tess_backend_release_device(tess_renderer *renderer) {
    wgpuDeviceRelease(renderer->device);
}

void tess_backend_free_renderer(tess_renderer *renderer) {
    const tess_allocator allocator = renderer->allocator;
    tess_release(&allocator, renderer);
}

#endif
