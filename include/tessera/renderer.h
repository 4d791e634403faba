/// The renderer: one WebGPU device and the pipelines compiled for it.
///
/// A renderer, with its scenes and its views, belongs to one thread at a time. Those on other devices are independent.
///
/// Once its device is lost, each frame, poll and wait is TESS_ERROR_DEVICE. Destroy it all, and create another.
#ifndef TESSERA_RENDERER_H
#define TESSERA_RENDERER_H

#include <tessera/base.h>

typedef struct tess_renderer tess_renderer;

typedef struct tess_adapter_info {
    char name[128];
    char backend[16]; ///< "vulkan", "metal", "d3d12", ...
    char driver[128];
    bool software; ///< It runs on the CPU: the picture is right, but timings mean nothing.
    bool timer;    ///< It can time its own work. From a renderer: and that does so.

    /// It can sample block-compressed textures. From a renderer: and that keeps them compressed.
    bool compressed_textures;
} tess_adapter_info;

typedef struct tess_renderer_desc {
    /// Take the first adapter whose name contains this, in any letter case. Default: the fastest kind. Native only.
    const char *adapter_name;

    /// Ask for only WebGPU's default limits and no optional feature. Default: the adapter's largest buffers,
    /// timers and compressed textures.
    bool baseline_limits;

    tess_allocator allocator;

    /// The host's own WGPUDevice and the WGPUAdapter that it came from, in place of choosing one. The device
    /// needs WebGPU's default limits, and whatever more it has is used. The renderer keeps a reference to it and leaves
    /// its callbacks alone, so in a browser only the host is told if it is lost. Polling it may deliver the
    /// renderer's results.
    struct WGPUDeviceImpl *device;
    struct WGPUAdapterImpl *adapter;

    /// Take the adapter at this place in tess_list_adapters, or with `adapter_name` at this place among those that
    /// match: so each of several identical GPUs can be had. Native only.
    uint32_t adapter_index;
} tess_renderer_desc;

/// Receives the renderer, or NULL and the reason.
typedef void (*tess_renderer_callback)(void *user, tess_renderer *renderer, const tess_error *error);

/// Opens a device without blocking. `callback` runs exactly once, possibly before this returns. `desc` may be NULL.
TESS_API void tess_renderer_request(const tess_renderer_desc *desc, tess_renderer_callback callback, void *user);

/// The same, but waits. Native only.
TESS_API tess_status tess_renderer_create(const tess_renderer_desc *desc, tess_renderer **renderer, tess_error *error);

/// Destroy its views and scenes first. Accepts NULL.
TESS_API void tess_renderer_destroy(tess_renderer *renderer);

TESS_API tess_adapter_info tess_renderer_describe_adapter(const tess_renderer *renderer);

/// Bytes of buffers and textures that the renderer, its scenes and its views hold on the device.
TESS_API uint64_t tess_renderer_device_bytes(const tess_renderer *renderer);

/// Delivers the results that have arrived, without waiting, and reports any error that the device has raised.
TESS_API tess_status tess_renderer_poll(tess_renderer *renderer, tess_error *error);

/// Waits until the device has finished all submitted work, and then polls. Native only.
TESS_API tess_status tess_renderer_wait(tess_renderer *renderer, tess_error *error);

/// Describes up to `capacity` adapters, the default one first, and returns how many there are. Native only.
TESS_API uint32_t tess_list_adapters(tess_adapter_info *adapters, uint32_t capacity);

#endif
