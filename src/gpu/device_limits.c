#include "gpu/device_limits.h"

#include "base/memory.h"

#include <inttypes.h>

// Every limit is named, because wgpu-native takes the adapter's best for any that is left undefined.
WGPULimits tess_default_limits(void) {
    return (WGPULimits){
        .maxTextureDimension1D = 8192,
        .maxTextureDimension2D = 8192,
        .maxTextureDimension3D = 2048,
        .maxTextureArrayLayers = 256,
        .maxBindGroups = 4,
        .maxBindGroupsPlusVertexBuffers = 24,
        .maxBindingsPerBindGroup = 1000,
        .maxDynamicUniformBuffersPerPipelineLayout = 8,
        .maxDynamicStorageBuffersPerPipelineLayout = 4,
        .maxSampledTexturesPerShaderStage = 16,
        .maxSamplersPerShaderStage = 16,
        .maxStorageBuffersPerShaderStage = 8,
        .maxStorageTexturesPerShaderStage = 4,
        .maxUniformBuffersPerShaderStage = 12,
        .maxUniformBufferBindingSize = 64 << 10,
        .maxStorageBufferBindingSize = 128 << 20,
        .minUniformBufferOffsetAlignment = 256,
        .minStorageBufferOffsetAlignment = 256,
        .maxVertexBuffers = 8,
        .maxBufferSize = 256 << 20,
        .maxVertexAttributes = 16,
        .maxVertexBufferArrayStride = 2048,
        .maxInterStageShaderVariables = 16,
        .maxColorAttachments = 8,
        .maxColorAttachmentBytesPerSample = 32,
        .maxComputeWorkgroupStorageSize = 16384,
        .maxComputeInvocationsPerWorkgroup = 256,
        .maxComputeWorkgroupSizeX = 256,
        .maxComputeWorkgroupSizeY = 256,
        .maxComputeWorkgroupSizeZ = 64,
        .maxComputeWorkgroupsPerDimension = 65535,
    };
}

#define AT_LEAST(name) \
    { #name, limits->name, defaults.name, limits->name >= defaults.name }
#define AT_MOST(name) \
    { #name, limits->name, defaults.name, limits->name <= defaults.name }

tess_status tess_check_limits(const WGPULimits *limits, tess_error *error) {
    const WGPULimits defaults = tess_default_limits();
    // Left out: those that nothing here comes near, and those that wgpu-native does not report.
    const struct {
        const char *name;
        uint64_t value, needed;
        bool is_enough;
    } checks[] = {
        AT_LEAST(maxTextureDimension2D),
        AT_LEAST(maxTextureDimension3D),
        AT_LEAST(maxTextureArrayLayers),
        AT_LEAST(maxSampledTexturesPerShaderStage),
        AT_LEAST(maxSamplersPerShaderStage),
        AT_LEAST(maxStorageBuffersPerShaderStage),
        AT_LEAST(maxStorageTexturesPerShaderStage),
        AT_LEAST(maxUniformBuffersPerShaderStage),
        AT_LEAST(maxUniformBufferBindingSize),
        AT_LEAST(maxStorageBufferBindingSize),
        AT_MOST(minUniformBufferOffsetAlignment),
        AT_MOST(minStorageBufferOffsetAlignment),
        AT_LEAST(maxVertexBuffers),
        AT_LEAST(maxBufferSize),
        AT_LEAST(maxVertexAttributes),
        AT_LEAST(maxVertexBufferArrayStride),
        AT_LEAST(maxColorAttachmentBytesPerSample),
        AT_LEAST(maxComputeWorkgroupStorageSize),
        AT_LEAST(maxComputeInvocationsPerWorkgroup),
        AT_LEAST(maxComputeWorkgroupSizeX),
        AT_LEAST(maxComputeWorkgroupSizeY),
        AT_LEAST(maxComputeWorkgroupSizeZ),
        AT_LEAST(maxComputeWorkgroupsPerDimension),
    };
    for (size_t index = 0; index < TESS_COUNT(checks); index++) {
        if (!checks[index].is_enough) {
            return TESS_FAIL(error, TESS_ERROR_UNSUPPORTED,
                             "the device's %s is %" PRIu64 ", but Tessera needs WebGPU's default of %" PRIu64,
                             checks[index].name, checks[index].value, checks[index].needed);
        }
    }
    return TESS_OK;
}
