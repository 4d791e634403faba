// Finding and describing adapters. A browser has only the last of these, in backend_browser.c.
#ifndef TESS_GPU_ADAPTERS_H
#define TESS_GPU_ADAPTERS_H

#include "gpu/webgpu_api.h"

#include <tessera/renderer.h>

// NULL on failure.
WGPUInstance tess_instance_open(void);

#ifndef __EMSCRIPTEN__
// The same, but wgpu checks the arguments of each indirect call, which takes a dispatch of its own.
WGPUInstance tess_instance_open_validating(WGPUInstanceBackend backends);
#endif

// As in tess_renderer_desc.
typedef struct tess_adapter_choice {
    const char *name;
    uint32_t index;
} tess_adapter_choice;

// Finds the place of the chosen one among `adapters`, and rewrites the choice so that it names the same one among those
// of its own backend.
tess_status tess_adapter_find(const tess_adapter_info *adapters, uint32_t count, tess_adapter_choice *choice,
                              uint32_t *place, tess_error *error);

// The same among an instance's adapters. With NULL, it is the fastest kind. The caller releases it.
tess_status tess_adapter_choose(WGPUInstance instance, tess_adapter_choice *choice, WGPUAdapter *adapter,
                                tess_error *error);

tess_adapter_info tess_adapter_describe(WGPUAdapter adapter);

#endif
