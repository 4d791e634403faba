// The device as all of the library sees it, and catching its errors. renderer.c makes and destroys it.
#ifndef TESS_GPU_DEVICE_H
#define TESS_GPU_DEVICE_H

#include "base/memory.h"
#include "base/thread_pool.h"
#include "gpu/webgpu_api.h"
#include "gpu/wgsl/shader_source.h"

#include <tessera/renderer.h>

struct tess_renderer {
    tess_allocator allocator;
    WGPUInstance instance; // This and the adapter are NULL if the device is the host's.
    WGPUAdapter adapter;
    WGPUDevice device;
    WGPUQueue queue;
    WGPUSampler clamping_sampler, panorama_sampler; // Both trilinear. The second repeats sideways.
    tess_adapter_info info;
    bool has_weak_raster_hardware;
    uint32_t most_uniform_buffers; // That the driver can take in one pipeline; 0 if it has no such fault.
    double nanoseconds_per_tick;
    uint64_t max_buffer_bytes; // Of one storage binding.
    uint32_t max_texture_size;
    uint32_t max_texture_layers;
    uint64_t device_bytes;
    uint64_t last_version;
    uint32_t busy_readbacks;
    struct tess_view *views;          // As a list.
    struct tess_scene *scenes;        // The same.
    struct tess_actor_record *actors; // The same, for all of its scenes.

    const tess_shader_file *shader_files; // Tests plant bugs by pointing this at an edited table.
    struct tess_pipeline *pipelines;      // Those compiled so far, as a list.
    struct tess_dummy_resources *dummies; // Made when they are first needed.

    tess_thread_pool *threads; // Made for the first large batch.

    tess_error fault; // The first error that the device has raised and nobody has been told of.
    bool lost;

    tess_renderer_callback on_ready;
    void *on_ready_user;
    bool wants_baseline_limits;

    // A browser cannot wait for its callbacks, so there the last of them frees a renderer that has been destroyed.
    uint32_t awaited_callbacks;
    bool is_destroyed;
};

// A number that this renderer has never given before, to tell one state of a thing from any other.
static inline uint64_t tess_gpu_next_version(tess_renderer *renderer) {
    return ++renderer->last_version;
}

// For the host's light work on each of many views or worlds. A few are done on this thread, as are all if no other can
// be had.
tess_status tess_gpu_for_each(tess_renderer *renderer, size_t count, tess_range_task task, void *context);

// Device errors between these two calls become the second one's result. A browser raises them later, so there they
// come from a following call or poll.
void tess_gpu_begin_checks(tess_renderer *renderer);
tess_status tess_gpu_end_checks(tess_renderer *renderer, tess_error *error);

// Device errors between these two wait for the next check or poll. Any call that can raise one needs checks or a guard:
// wgpu-native would otherwise hand it to the host's device, whose default is to end the process.
void tess_gpu_begin_guard(tess_renderer *renderer);
void tess_gpu_end_guard(tess_renderer *renderer);

// Keeps an error for the next check or poll to report, unless an earlier one is waiting.
void tess_gpu_raise(tess_renderer *renderer, const tess_error *fault);

// Reports the error that is waiting, if any. A lost device's stays, so that every later call fails too.
tess_status tess_gpu_take_fault(tess_renderer *renderer, tess_error *error);

// Takes the error that is waiting, if any, so that the next check has only its own. Raise it again afterwards.
tess_error tess_gpu_set_fault_aside(tess_renderer *renderer);

// Opens an encoder, and checks. tess_gpu_submit closes both, and submits only if all was valid.
WGPUCommandEncoder tess_gpu_begin_commands(tess_renderer *renderer);
tess_status tess_gpu_submit(tess_renderer *renderer, WGPUCommandEncoder encoder, tess_error *error);

// Waits for the work that has been submitted so far, and runs its callbacks. A callback may call it. In a browser it
// does nothing.
void tess_gpu_finish_queue(tess_renderer *renderer);

// The same for the work that had been submitted when the mark was taken.
uint64_t tess_gpu_mark_queue(tess_renderer *renderer);
void tess_gpu_finish_to_mark(tess_renderer *renderer, uint64_t mark);

// As tess_gpu_finish_queue, until no readback is left. It leaves any error to be reported later.
void tess_gpu_drain(tess_renderer *renderer);

#endif
