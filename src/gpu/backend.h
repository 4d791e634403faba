// What differs between wgpu-native and a browser's WebGPU: callbacks, limits and waiting. backend_native.c and
// backend_browser.c each define the first group of functions, and call the second.
#ifndef TESS_GPU_BACKEND_H
#define TESS_GPU_BACKEND_H

#include "gpu/readback.h"

#ifdef __EMSCRIPTEN__
#define TESS_BACKEND_CAN_WAIT false
#else
#define TESS_BACKEND_CAN_WAIT true
#endif

// Sets the renderer's instance and adapter and calls tess_gpu_on_adapter, or fails the request.
void tess_backend_request_adapter(tess_renderer *renderer, const char *name, uint32_t index);

// Ends in tess_gpu_on_device.
void tess_backend_request_device(tess_renderer *renderer, const WGPULimits *limits, const WGPUFeatureName *features,
                                 size_t feature_count);

WGPULimits tess_backend_adapter_limits(WGPUAdapter adapter);
WGPULimits tess_backend_device_limits(WGPUDevice device);
double tess_backend_tick_nanoseconds(WGPUQueue queue);

// Pops an error scope. What it caught goes to tess_gpu_on_error.
void tess_backend_close_scope(tess_renderer *renderer);

// Calls tess_gpu_on_lost if the device is lost and has not said so. A browser's always does.
void tess_backend_look_for_loss(tess_renderer *renderer);

// Runs the callbacks that are due. A browser runs them by itself.
void tess_backend_poll(WGPUDevice device, bool wait);

// A mark stands for the work that has been submitted so far. Waiting for it runs its callbacks. Native only.
uint64_t tess_backend_mark(WGPUQueue queue);
void tess_backend_wait_for_mark(WGPUDevice device, uint64_t mark);

// Each map ends in tess_readback_on_mapped, at the latest when the readback is ended. A zeroed one may be ended.
tess_status tess_backend_prepare_readback(tess_readback *readback, tess_error *error);
void tess_backend_map(tess_readback *readback);
void tess_backend_end_readback(tess_readback *readback);

void tess_backend_release_device(tess_renderer *renderer);
void tess_backend_free_renderer(tess_renderer *renderer);

// Messages come as the two arguments that "%.*s" takes. `device` is NULL if there is none, and `error` if all is well.
void tess_gpu_fail_request(tess_renderer *renderer, const tess_error *error);
void tess_gpu_on_adapter(tess_renderer *renderer);
void tess_gpu_on_device(tess_renderer *renderer, WGPUDevice device, int length, const char *message);
void tess_gpu_on_error(tess_renderer *renderer, WGPUErrorType type, int length, const char *message);
void tess_gpu_on_lost(tess_renderer *renderer, int length, const char *message);
void tess_readback_on_mapped(tess_readback *readback, const tess_error *error);

#endif
