#include "gpu/bindings.h"

#include <assert.h>

// The table's count if the name is new.
static uint32_t index_of(const tess_bindings *bindings, const char *name) {
    uint32_t index = 0;
    while (index < bindings->count && strcmp(bindings->names[index], name) != 0) {
        index++;
    }
    return index;
}

static void bind_entry(tess_bindings *bindings, const char *name, WGPUBindGroupEntry entry) {
    const uint32_t index = index_of(bindings, name);
    assert(index < TESS_MAX_BINDINGS);
    bindings->names[index] = name;
    bindings->entries[index] = entry;
    if (index == bindings->count) {
        bindings->count++;
    }
}

void tess_bind_buffer(tess_bindings *bindings, const char *name, const tess_buffer *buffer) {
    tess_bind_range(bindings, name, buffer, 0, buffer->bytes);
}

void tess_bind_range(tess_bindings *bindings, const char *name, const tess_buffer *buffer, uint64_t offset,
                     uint64_t bytes) {
    bind_entry(bindings, name, (WGPUBindGroupEntry){.buffer = buffer->handle, .offset = offset, .size = bytes});
}

void tess_bind_texture(tess_bindings *bindings, const char *name, WGPUTextureView view) {
    bind_entry(bindings, name, (WGPUBindGroupEntry){.textureView = view});
}

void tess_bind_sampler(tess_bindings *bindings, const char *name, WGPUSampler sampler) {
    bind_entry(bindings, name, (WGPUBindGroupEntry){.sampler = sampler});
}

const WGPUBindGroupEntry *tess_bindings_find(const tess_bindings *bindings, const char *name) {
    const uint32_t index = index_of(bindings, name);
    if (index == bindings->count) {
        return NULL;
    }
    const WGPUBindGroupEntry *entry = &bindings->entries[index];
    return entry->buffer != NULL || entry->textureView != NULL || entry->sampler != NULL ? entry : NULL;
}
