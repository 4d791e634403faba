// Resources by the names that shaders give them. A table is a plain value: copy it to override a name for a few steps.
#ifndef TESS_GPU_BINDINGS_H
#define TESS_GPU_BINDINGS_H

#include "gpu/buffer.h"

#define TESS_MAX_BINDINGS 160

typedef struct tess_bindings {
    const char *names[TESS_MAX_BINDINGS];
    WGPUBindGroupEntry entries[TESS_MAX_BINDINGS];
    uint32_t count;
} tess_bindings;

void tess_bind_buffer(tess_bindings *bindings, const char *name, const tess_buffer *buffer);
void tess_bind_range(tess_bindings *bindings, const char *name, const tess_buffer *buffer, uint64_t offset,
                     uint64_t bytes);
void tess_bind_texture(tess_bindings *bindings, const char *name, WGPUTextureView view);
void tess_bind_sampler(tess_bindings *bindings, const char *name, WGPUSampler sampler);

// NULL if the name is not bound.
const WGPUBindGroupEntry *tess_bindings_find(const tess_bindings *bindings, const char *name);

#endif
