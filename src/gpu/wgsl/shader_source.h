// Joins the embedded shader files, and the host's, into whole WGSL modules. Lines that start with # are directives:
//
//   #include <name.wgsl>      an embedded file, once; never a file on disk. The host's files get only tessera.wgsl.
//   #if NAME, #else, #endif   keeps lines when NAME is among the module's defines; `#if !NAME` when it is not
//   #resource var...;         a variable that is bound, by its name, to a buffer, texture or sampler of the host
//   #optional var...;         the same, but it reads as zeros where nothing has that name
//
// Resources are numbered as they appear, and the pipeline's layout is made from those that an entry point reaches.
#ifndef TESS_GPU_WGSL_SHADER_SOURCE_H
#define TESS_GPU_WGSL_SHADER_SOURCE_H

#include "gpu/webgpu_api.h"

#include <tessera/base.h>

#define TESS_MAX_SHADER_RESOURCES 64
#define TESS_RESOURCE_NAME_BYTES 48

typedef struct tess_shader_file {
    const char *name;
    const char *text;
} tess_shader_file;

// Generated at build time. A NULL name ends it.
extern const tess_shader_file tess_shader_files[];

// What a module is made of: an embedded file, which may be NULL, and then the host's.
typedef struct tess_program {
    const char *file;
    const char *defines; // Names separated by spaces, or NULL.
    const tess_shader_file *host_files;
    uint32_t host_file_count;

    // Each of the host's files defines `surface`, and the module gets tess_host_surface, which calls one by its number.
    // A file without a text is left out.
    bool has_surfaces;

    // What the host's resources will be bound to, so that one that does not fit is refused at once. May be NULL.
    const struct tess_bindings *hosts;
} tess_program;

typedef struct tess_shader_resource {
    char name[TESS_RESOURCE_NAME_BYTES];
    bool written;
    bool optional;
    bool is_hosts;
    WGPUBindGroupLayoutEntry layout; // Its visibility is that of the entry points that reach it.
} tess_shader_resource;

typedef struct tess_line_origin {
    const tess_shader_file *file;
    uint32_t number;
    uint32_t unit; // 0 for embedded files; else which of the host's it is, from 1.
} tess_line_origin;

typedef struct tess_shader_source {
    char *text;
    size_t length, capacity;
    tess_line_origin *lines;
    size_t line_count, line_capacity;
    tess_shader_resource resources[TESS_MAX_SHADER_RESOURCES];
    uint32_t resource_count;
    WGPUShaderStage stages; // For which it has an entry point with the expected name.
} tess_shader_source;

// How many of its first bytes, up to `most`, are whole UTF-8 characters and no controls but tabs. wgpu takes that on
// trust, and can end the process over anything else.
size_t tess_plain_text_length(const char *text, size_t most);

// Follows the directives. Release the source on failure too.
tess_status tess_shader_assemble(const tess_allocator *allocator, const tess_shader_file *files,
                                 const tess_program *program, tess_shader_source *source, tess_error *error);
// Leaves at most `most` uniform buffers, by declaring the library's later ones as read-only storage. The host's stay.
void tess_shader_limit_uniforms(tess_shader_source *source, uint32_t most);

void tess_shader_source_release(const tess_allocator *allocator, tess_shader_source *source);

#endif
