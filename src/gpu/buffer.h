// Buffers, counted in the renderer's total. Releasing zeroes one, and accepts a zeroed one.
#ifndef TESS_GPU_BUFFER_H
#define TESS_GPU_BUFFER_H

#include "gpu/device.h"

#define TESS_USAGE_STORAGE (WGPUBufferUsage_Storage | WGPUBufferUsage_CopySrc | WGPUBufferUsage_CopyDst)
// Also storage, for tess_shader_limit_uniforms.
#define TESS_USAGE_UNIFORM (WGPUBufferUsage_Uniform | WGPUBufferUsage_Storage | WGPUBufferUsage_CopyDst)

typedef struct tess_buffer {
    WGPUBuffer handle;
    uint64_t bytes;
} tess_buffer;

// TESS_ERROR_UNSUPPORTED if no buffer of this device can be so large.
tess_status tess_buffer_check_size(const tess_renderer *renderer, const char *label, uint64_t bytes, tess_error *error);

// It starts out zeroed. `label` names it in errors, as in "the view's depth".
tess_status tess_buffer_create(tess_renderer *renderer, const char *label, uint64_t bytes, WGPUBufferUsage usage,
                               tess_buffer *buffer, tess_error *error);
void tess_buffer_release(tess_renderer *renderer, tess_buffer *buffer);
void tess_buffer_write(tess_renderer *renderer, const tess_buffer *buffer, uint64_t offset, const void *data,
                       size_t bytes);

// The same, but threads share the copying of a large one. Native only.
void tess_buffer_write_shared(tess_renderer *renderer, const tess_buffer *buffer, uint64_t offset, const void *data,
                              size_t bytes);

// Submits commands that later frames rely on. An error that is waiting to be reported does not hold them back, and one
// of their own waits for the next check or poll. Returns whether they were submitted.
bool tess_submit_aside(tess_renderer *renderer, void (*encode)(const void *context, WGPUCommandEncoder encoder),
                       const void *context);

// In that way, copies a range to another buffer.
bool tess_buffer_copy_to(tess_renderer *renderer, const tess_buffer *source, uint64_t source_offset,
                         const tess_buffer *destination, uint64_t destination_offset, uint64_t bytes);

static inline bool tess_buffer_copy(tess_renderer *renderer, const tess_buffer *source, const tess_buffer *destination,
                                    uint64_t offset, uint64_t bytes) {
    return tess_buffer_copy_to(renderer, source, offset, destination, offset, bytes);
}

// Replaces a buffer, which may be zeroed, with a longer one that starts with its content. A failure changes nothing.
tess_status tess_buffer_extend(tess_renderer *renderer, const char *label, uint64_t bytes, WGPUBufferUsage usage,
                               tess_buffer *buffer, tess_error *error);

typedef struct tess_buffer_need {
    tess_buffer *buffer;
    const char *label;
    uint64_t bytes;
    WGPUBufferUsage usage;
} tess_buffer_need;

// Creates each buffer that is missing, and replaces each that is too small, losing its content. If it does either it
// sets `changed`, which may be NULL. Buffers that grow get room to spare, so that they rarely grow again.
tess_status tess_buffers_reserve(tess_renderer *renderer, const tess_buffer_need *needs, size_t count, bool *changed,
                                 tess_error *error);

#endif
