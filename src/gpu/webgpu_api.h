// The one place that includes webgpu.h. Variants of that header differ in strings, callbacks and waiting, so code
// outside this folder touches none of those, and uses designated initialisers and enumerators by name.
#ifndef TESS_GPU_WEBGPU_API_H
#define TESS_GPU_WEBGPU_API_H

#include <string.h>

#ifdef __EMSCRIPTEN__

// Emscripten's own header is older than wgpu-native's. These are the newer names for what it has.
#include <webgpu/webgpu.h>

#define TESS_STRING(text) (text)
#define TESS_OPTIONAL_BOOL(value) (value)

// This binding cannot leave out one of a pass's two timestamps, so that goes to a slot which nobody reads.
#define TESS_NO_TIMESTAMP(spare_slot) (spare_slot)

typedef WGPUImageCopyBuffer WGPUTexelCopyBufferInfo;
typedef WGPUImageCopyTexture WGPUTexelCopyTextureInfo;
typedef WGPUTextureDataLayout WGPUTexelCopyBufferLayout;
typedef WGPUShaderModuleWGSLDescriptor WGPUShaderSourceWGSL;
#define WGPUSType_ShaderSourceWGSL WGPUSType_ShaderModuleWGSLDescriptor

#define wgpuBufferAddRef wgpuBufferReference
#define wgpuDeviceAddRef wgpuDeviceReference
#define wgpuSamplerAddRef wgpuSamplerReference
#define wgpuTextureViewAddRef wgpuTextureViewReference

#else

#include <webgpu.h>
#include <wgpu.h>

#define TESS_STRING(text) ((WGPUStringView){.data = (text), .length = WGPU_STRLEN})

#define TESS_OPTIONAL_BOOL(value) ((value) ? WGPUOptionalBool_True : WGPUOptionalBool_False)

#define TESS_NO_TIMESTAMP(spare_slot) WGPU_QUERY_SET_INDEX_UNDEFINED

// The two arguments that "%.*s" takes.
#define TESS_STRING_ARGUMENTS(view) tess_string_length(view), ((view).data != NULL ? (view).data : "")

static inline int tess_string_length(WGPUStringView view) {
    if (view.data == NULL) {
        return 0;
    }
    return (int)(view.length == WGPU_STRLEN ? strlen(view.data) : view.length);
}

#endif

#endif
