// Joins the embedded shader files into whole WGSL modules. Lines that start with # are directives:
//
//   #include <name.wgsl>      another embedded file, once; never a file on disk
//   #if NAME, #else, #endif   keeps lines when NAME is among the module's switches; `#if !NAME` when it is not
//   #resource var...;         a variable that is bound, by its name, to a buffer, texture or sampler of the host
//
// Resources are numbered as they appear, and the pipeline's layout is made from these declarations.
#ifndef TESS_GPU_SHADER_SOURCE_H
#define TESS_GPU_SHADER_SOURCE_H

#include "gpu/webgpu_api.h"

#include <tessera/base.h>

#define TESS_MAX_SHADER_RESOURCES 32

typedef struct tess_shader_file {
    const char *name;
    const char *text;
} tess_shader_file;

// Generated at build time. A NULL name ends it.
extern const tess_shader_file tess_shader_files[];

typedef struct tess_shader_resource {
    char name[32];
    bool written;
    WGPUBindGroupLayoutEntry layout; // All but its visibility.
} tess_shader_resource;

typedef struct tess_shader_source {
    char *text; // The caller releases it, also on failure.
    size_t length, capacity;
    tess_shader_resource resources[TESS_MAX_SHADER_RESOURCES];
    uint32_t resource_count;
} tess_shader_source;

// `switches` holds names separated by spaces, or is NULL.
tess_status tess_shader_assemble(const tess_allocator *allocator, const tess_shader_file *files, const char *name,
                                 const char *switches, tess_shader_source *source, tess_error *error);

#endif
