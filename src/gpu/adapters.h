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

// The first adapter whose name contains `name`, or with NULL the fastest kind. The caller releases it.
tess_status tess_adapter_choose(WGPUInstance instance, const char *name, WGPUAdapter *adapter, tess_error *error);

tess_adapter_info tess_adapter_describe(WGPUAdapter adapter);

#endif
