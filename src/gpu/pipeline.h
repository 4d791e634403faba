// Pipelines. Those of kernels are compiled when they are first needed, and kept.
#ifndef TESS_GPU_PIPELINE_H
#define TESS_GPU_PIPELINE_H

#include "gpu/device.h"

#define TESS_DEFINES_BYTES 200
#define TESS_MAX_TARGETS 2
#define TESS_DEPTH_FORMAT WGPUTextureFormat_Depth32Float

// All of a render pipeline but its shaders, whose entry points are vertex_main and fragment_main.
typedef struct tess_render_state {
    WGPUColorTargetState targets[TESS_MAX_TARGETS];
    uint32_t target_count;
    WGPUCompareFunction depth_test; // Undefined if it has no depth attachment.
    bool writes_depth;
    WGPUPrimitiveTopology topology;
    WGPUCullMode cull;
    const WGPUVertexBufferLayout *buffers;
    uint32_t buffer_count;
} tess_render_state;

// One variant of a shader file. Kernels are static, and their address is their identity.
typedef struct tess_kernel {
    const char *file;
    const char *defines;
    const tess_render_state *render; // NULL for a compute kernel, whose entry point is main.
    bool takes_surfaces;             // It shades, and so is compiled with the host's surface functions, if any.
} tess_kernel;

// What a scene adds to the kernels that draw it.
typedef struct tess_shader_permutation {
    const char *defines; // NULL or static.
    const tess_shader_file *surfaces;
    uint32_t surface_count;
    struct tess_pipeline *pipelines; // Those compiled with the surfaces. Other pipelines are the renderer's.
} tess_shader_permutation;

typedef struct tess_pipeline {
    const char *name;
    WGPUComputePipeline compute;
    WGPURenderPipeline render;
    WGPUBindGroupLayout layout;
    tess_shader_resource *resources;
    uint32_t resource_count;

    // In a list of those that are kept.
    const tess_kernel *kernel;
    char defines[TESS_DEFINES_BYTES];
    struct tess_pipeline *next;
} tess_pipeline;

// `name` must outlive the pipeline. A fault in a host's file is TESS_ERROR_MALFORMED, and has no effect on the device.
tess_status tess_pipeline_create(tess_renderer *renderer, const char *name, const tess_program *program,
                                 const tess_render_state *render, tess_pipeline **pipeline, tess_error *error);

// Releases a pipeline and those that follow it. Accepts NULL.
void tess_pipelines_release(tess_renderer *renderer, tess_pipeline *first);

// Whether the device would bind `entry` to the resource. A refusal has no effect on it.
tess_status tess_resource_try(tess_renderer *renderer, const tess_shader_resource *resource, WGPUBindGroupEntry entry,
                              tess_error *error);

// NULL unless an entry point reaches an embedded resource of this name.
const tess_shader_resource *tess_pipeline_find(const tess_pipeline *pipeline, const char *name);

// `permutation` and `plan_defines` may be NULL. The program points to `defines`, which this fills.
tess_program tess_kernel_program(const tess_kernel *kernel, const tess_shader_permutation *permutation,
                                 const char *plan_defines, char defines[TESS_DEFINES_BYTES]);
tess_status tess_pipeline_get(tess_renderer *renderer, const tess_kernel *kernel, tess_shader_permutation *permutation,
                              const char *plan_defines, const tess_pipeline **pipeline, tess_error *error);

#endif
