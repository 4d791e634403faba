// Catching the device's errors, and keeping the first until a call can report it.
#include "gpu/device.h"

#include "base/maths.h"
#include "base/os/os_threads.h"
#include "gpu/backend.h"

// More only wait for memory, and for each other.
#define MOST_THREADS 8u
#define ITEMS_PER_TURN 64u
#define FEWEST_SHARED_ITEMS 256u

tess_status tess_gpu_for_each(tess_renderer *renderer, size_t count, tess_range_task task, void *context) {
    if (count >= FEWEST_SHARED_ITEMS && renderer->threads == NULL) {
        renderer->threads =
            tess_thread_pool_create(&renderer->allocator, tess_min_u32(tess_core_count(), MOST_THREADS));
    }
    return count >= FEWEST_SHARED_ITEMS && renderer->threads != NULL
               ? tess_thread_pool_for_ranges(renderer->threads, count, ITEMS_PER_TURN, task, context)
               : task(context, 0, count);
}

void tess_gpu_raise(tess_renderer *renderer, const tess_error *fault) {
    if (renderer->fault.status == TESS_OK) {
        renderer->fault = *fault;
    }
}

tess_status tess_gpu_take_fault(tess_renderer *renderer, tess_error *error) {
    const tess_status status = renderer->fault.status;
    if (status != TESS_OK && error != NULL) {
        *error = renderer->fault;
    }
    if (!renderer->lost) {
        renderer->fault.status = TESS_OK;
    }
    return status;
}

tess_error tess_gpu_set_fault_aside(tess_renderer *renderer) {
    tess_error fault = {.status = TESS_OK};
    tess_gpu_take_fault(renderer, &fault);
    return fault;
}

void tess_gpu_on_error(tess_renderer *renderer, WGPUErrorType type, int length, const char *message) {
    tess_error fault;
    if (type == WGPUErrorType_OutOfMemory) {
        tess_error_set(&fault, TESS_ERROR_OUT_OF_MEMORY, "the device is out of memory: %.*s", length, message);
    } else {
        tess_error_set(&fault, TESS_ERROR_DEVICE, "WebGPU reported: %.*s", length, message);
    }
    tess_gpu_raise(renderer, &fault);
}

void tess_gpu_on_lost(tess_renderer *renderer, int length, const char *message) {
    renderer->lost = true;
    tess_error_set(&renderer->fault, TESS_ERROR_DEVICE, "the device is lost, so create a new renderer: %.*s", length,
                   message);
}

void tess_gpu_begin_checks(tess_renderer *renderer) {
    wgpuDevicePushErrorScope(renderer->device, WGPUErrorFilter_Validation);
    // Closed first, because a failed allocation is the cause of the validation errors that follow it.
    wgpuDevicePushErrorScope(renderer->device, WGPUErrorFilter_OutOfMemory);
}

static void close_scopes(tess_renderer *renderer) {
    tess_backend_close_scope(renderer);
    tess_backend_close_scope(renderer);
    if (renderer->fault.status != TESS_OK) {
        tess_backend_look_for_loss(renderer);
    }
}

tess_status tess_gpu_end_checks(tess_renderer *renderer, tess_error *error) {
    close_scopes(renderer);
    return tess_gpu_take_fault(renderer, error);
}

// In a browser a scope costs a promise, and an error outside one does no harm.
void tess_gpu_begin_guard(tess_renderer *renderer) {
    if (TESS_BACKEND_CAN_WAIT) {
        tess_gpu_begin_checks(renderer);
    }
}

void tess_gpu_end_guard(tess_renderer *renderer) {
    if (TESS_BACKEND_CAN_WAIT) {
        close_scopes(renderer);
    }
}

WGPUCommandEncoder tess_gpu_begin_commands(tess_renderer *renderer) {
    tess_gpu_begin_checks(renderer);
    return wgpuDeviceCreateCommandEncoder(renderer->device, NULL);
}

tess_status tess_gpu_submit(tess_renderer *renderer, WGPUCommandEncoder encoder, tess_error *error) {
    WGPUCommandBuffer commands = wgpuCommandEncoderFinish(encoder, NULL);
    wgpuCommandEncoderRelease(encoder);
    // wgpu-native aborts the process when it is given invalid commands.
    const tess_status status = tess_gpu_end_checks(renderer, error);
    if (status == TESS_OK) {
        wgpuQueueSubmit(renderer->queue, 1, &commands);
    }
    wgpuCommandBufferRelease(commands);
    return status;
}

void tess_gpu_finish_queue(tess_renderer *renderer) {
    tess_backend_look_for_loss(renderer);
    if (!renderer->lost) {
        tess_backend_poll(renderer->device, true);
    }
}

uint64_t tess_gpu_mark_queue(tess_renderer *renderer) {
    tess_backend_look_for_loss(renderer);
    return renderer->lost ? 0 : tess_backend_mark(renderer->queue);
}

void tess_gpu_finish_to_mark(tess_renderer *renderer, uint64_t mark) {
    tess_backend_look_for_loss(renderer);
    if (renderer->lost) {
        tess_gpu_drain(renderer);
    } else {
        tess_backend_wait_for_mark(renderer->device, mark);
    }
}

void tess_gpu_drain(tess_renderer *renderer) {
    tess_backend_look_for_loss(renderer);
    // A lost device is polled only for the callbacks that it owes. A callback may start another readback.
    bool again = TESS_BACKEND_CAN_WAIT && (!renderer->lost || renderer->busy_readbacks > 0);
    for (; again; again = renderer->busy_readbacks > 0) {
        tess_backend_poll(renderer->device, true);
    }
}
