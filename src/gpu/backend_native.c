#include "gpu/backend.h"

#ifndef __EMSCRIPTEN__

#include "gpu/adapters.h"

#include <stdio.h>

// Takes over `instance`.
static tess_status choose_adapter(tess_renderer *renderer, WGPUInstance instance, tess_adapter_choice *choice,
                                  tess_error *error) {
    renderer->instance = instance;
    if (instance == NULL) {
        return TESS_FAIL(error, TESS_ERROR_NO_ADAPTER, "WebGPU could not be started");
    }
    return tess_adapter_choose(instance, choice, &renderer->adapter, error);
}

static tess_status open_adapter(tess_renderer *renderer, tess_adapter_choice choice, tess_error *error) {
    TESS_TRY(choose_adapter(renderer, tess_instance_open(), &choice, error));
    if (strcmp(tess_adapter_describe(renderer->adapter).backend, "d3d12") != 0) {
        return TESS_OK;
    }
    // HLSL has no num_workgroups. wgpu supplies an indirect dispatch's only while it checks the arguments, and
    // otherwise a host's pass would read zeros. That is the instance's choice, so D3D12 gets one of its own.
    wgpuAdapterRelease(renderer->adapter);
    renderer->adapter = NULL;
    wgpuInstanceRelease(renderer->instance);
    return choose_adapter(renderer, tess_instance_open_validating(WGPUInstanceBackend_DX12), &choice, error);
}

void tess_backend_request_adapter(tess_renderer *renderer, const char *name, uint32_t index) {
    tess_error error;
    if (open_adapter(renderer, (tess_adapter_choice){name, index}, &error) != TESS_OK) {
        tess_gpu_fail_request(renderer, &error);
    } else {
        tess_gpu_on_adapter(renderer);
    }
}

// wgpu-native reports a refused allocation as a validation error, which only its words tell from others.
static void on_error(tess_renderer *renderer, WGPUErrorType type, WGPUStringView message) {
    char text[sizeof renderer->fault.message];
    const int length = snprintf(text, sizeof text, "%.*s", TESS_STRING_ARGUMENTS(message));
    const bool lacks_memory = length > 0 && strstr(text, "  Not enough memory left.") != NULL;
    tess_gpu_on_error(renderer, lacks_memory ? WGPUErrorType_OutOfMemory : type, TESS_STRING_ARGUMENTS(message));
}

static void on_uncaptured_error(const WGPUDevice *device, WGPUErrorType type, WGPUStringView message, void *renderer,
                                void *unused) {
    (void)device;
    (void)unused;
    on_error(renderer, type, message);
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
        on_error(renderer, type, message);
    }
}

static void pop_scope(tess_renderer *renderer, WGPUPopErrorScopeCallback on_closed) {
    const WGPUPopErrorScopeCallbackInfo callback = {
        .mode = WGPUCallbackMode_AllowSpontaneous,
        .callback = on_closed,
        .userdata1 = renderer,
    };
    wgpuDevicePopErrorScope(renderer->device, callback);
}

void tess_backend_close_scope(tess_renderer *renderer) {
    pop_scope(renderer, on_scope_closed);
}

static void on_probed(WGPUPopErrorScopeStatus status, WGPUErrorType type, WGPUStringView message, void *renderer,
                      void *unused) {
    (void)unused;
    if (status == WGPUPopErrorScopeStatus_Success && type != WGPUErrorType_NoError) {
        tess_gpu_on_lost(renderer, TESS_STRING_ARGUMENTS(message));
    }
}

// wgpu-native reports the use of a lost device as a validation error, and a host's device has the host's callback
// anyway. So this asks for what no working device refuses.
void tess_backend_look_for_loss(tess_renderer *renderer) {
    if (!renderer->lost) {
        wgpuDevicePushErrorScope(renderer->device, WGPUErrorFilter_Validation);
        wgpuBindGroupLayoutRelease(
            wgpuDeviceCreateBindGroupLayout(renderer->device, &(WGPUBindGroupLayoutDescriptor){0}));
        pop_scope(renderer, on_probed);
    }
}

void tess_backend_poll(WGPUDevice device, bool wait) {
    wgpuDevicePoll(device, wait, NULL);
}

uint64_t tess_backend_mark(WGPUQueue queue) {
    return wgpuQueueSubmitForIndex(queue, 0, NULL);
}

void tess_backend_wait_for_mark(WGPUDevice device, uint64_t mark) {
    wgpuDevicePoll(device, true, &mark);
}

tess_status tess_backend_prepare_readback(tess_readback *readback, tess_error *error) {
    (void)readback;
    (void)error;
    return TESS_OK;
}

static void on_mapped(WGPUMapAsyncStatus status, WGPUStringView message, void *readback, void *unused) {
    (void)unused;
    // A lost device frees its buffers before it reports them mapped, and reading one would end the process.
    tess_renderer *renderer = ((tess_readback *)readback)->renderer;
    tess_backend_look_for_loss(renderer);
    if (renderer->lost) {
        tess_readback_on_mapped(readback, &renderer->fault);
        return;
    }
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
    tess_gpu_begin_guard(readback->renderer);
    wgpuBufferMapAsync(readback->buffer.handle, WGPUMapMode_Read, 0, (size_t)readback->buffer.bytes, info);
    tess_gpu_end_guard(readback->renderer);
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
