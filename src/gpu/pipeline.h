// Pipelines, compiled when they are first needed and kept for the renderer's life.
#ifndef TESS_GPU_PIPELINE_H
#define TESS_GPU_PIPELINE_H

#include "gpu/renderer.h"

// The attachment of a render pipeline. Fragments go to storage buffers, so it only gives the pass its size.
#define TESS_RASTER_TARGET_FORMAT WGPUTextureFormat_R8Unorm

// One variant of a shader file. Kernels are static, and their address is their identity.
typedef struct tess_kernel {
    const char *file;
    const char *switches;
    bool is_render; // Its entry points are vertex_main and fragment_main, rather than main.
} tess_kernel;

typedef struct tess_pipeline {
    const tess_kernel *kernel;
    const char *more_switches;
    WGPUComputePipeline compute;
    WGPURenderPipeline render;
    WGPUBindGroupLayout layout;
    tess_shader_resource resources[TESS_MAX_SHADER_RESOURCES];
    uint32_t resource_count;
    struct tess_pipeline *next;
} tess_pipeline;

// `more_switches` add to the kernel's own. They are NULL or static, and their address is their identity too.
tess_status tess_kernel_assemble(const tess_allocator *allocator, const tess_shader_file *files,
                                 const tess_kernel *kernel, const char *more_switches, tess_shader_source *source,
                                 tess_error *error);
tess_status tess_pipeline_get(tess_renderer *renderer, const tess_kernel *kernel, const char *more_switches,
                              const tess_pipeline **pipeline, tess_error *error);
void tess_pipelines_release(tess_renderer *renderer);

#endif
