// The limits of a device that Tessera's shaders are written for.
#ifndef TESS_GPU_DEVICE_LIMITS_H
#define TESS_GPU_DEVICE_LIMITS_H

#include "base/error.h"
#include "gpu/webgpu_api.h"

// WebGPU's defaults, each by name.
WGPULimits tess_default_limits(void);

// TESS_ERROR_UNSUPPORTED, with its name, if a limit is worse than the default.
tess_status tess_check_limits(const WGPULimits *limits, tess_error *error);

#endif
