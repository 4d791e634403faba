#include "gpu/buffer.h"

#include "base/maths.h"

#define MEBIBYTE (1024.0 * 1024.0)

// No binding is smaller than the struct that a shader expects in it, even where an array is empty.
#define SMALLEST_BUFFER_BYTES 64u

#define PIECE_BYTES 4096u

tess_status tess_buffer_check_size(const tess_renderer *renderer, const char *label, uint64_t bytes,
                                   tess_error *error) {
    if (bytes > renderer->max_buffer_bytes) {
        return TESS_FAIL(error, TESS_ERROR_UNSUPPORTED,
                         "%s would take %.1f MiB, but this device binds at most %.1f MiB in one buffer", label,
                         (double)bytes / MEBIBYTE, (double)renderer->max_buffer_bytes / MEBIBYTE);
    }
    return TESS_OK;
}

tess_status tess_buffer_create(tess_renderer *renderer, const char *label, uint64_t bytes, WGPUBufferUsage usage,
                               tess_buffer *buffer, tess_error *error) {
    TESS_TRY(tess_buffer_check_size(renderer, label, bytes, error));
    const WGPUBufferDescriptor descriptor = {
        .label = TESS_STRING(label),
        .usage = usage,
        .size = (tess_max_u64(bytes, SMALLEST_BUFFER_BYTES) + 15) / 16 * 16,
    };
    tess_gpu_begin_checks(renderer);
    WGPUBuffer handle = wgpuDeviceCreateBuffer(renderer->device, &descriptor);
    const tess_status status = tess_gpu_end_checks(renderer, error);
    if (status != TESS_OK) {
        wgpuBufferRelease(handle);
        tess_error_prefix(error, "%s: ", label);
        return status;
    }
    *buffer = (tess_buffer){.handle = handle, .bytes = descriptor.size};
    renderer->device_bytes += buffer->bytes;
    return TESS_OK;
}

void tess_buffer_release(tess_renderer *renderer, tess_buffer *buffer) {
    if (buffer->handle != NULL) {
        wgpuBufferRelease(buffer->handle);
        renderer->device_bytes -= buffer->bytes;
    }
    *buffer = (tess_buffer){0};
}

void tess_buffer_write(tess_renderer *renderer, const tess_buffer *buffer, uint64_t offset, const void *data,
                       size_t bytes) {
    tess_gpu_begin_guard(renderer);
    wgpuQueueWriteBuffer(renderer->queue, buffer->handle, offset, data, bytes);
    tess_gpu_end_guard(renderer);
}

typedef struct shared_write {
    WGPUQueue queue;
    WGPUBuffer buffer;
    uint64_t offset;
    const uint8_t *data;
    size_t bytes;
} shared_write;

static tess_status write_pieces(void *user, size_t begin, size_t end) {
    const shared_write *write = user;
    const size_t first = begin * PIECE_BYTES;
    wgpuQueueWriteBuffer(write->queue, write->buffer, write->offset + first, write->data + first,
                         (size_t)tess_min_u64(end * PIECE_BYTES, write->bytes) - first);
    return TESS_OK;
}

void tess_buffer_write_shared(tess_renderer *renderer, const tess_buffer *buffer, uint64_t offset, const void *data,
                              size_t bytes) {
    shared_write write = {renderer->queue, buffer->handle, offset, data, bytes};
    tess_gpu_begin_guard(renderer);
    tess_gpu_for_each(renderer, (bytes + PIECE_BYTES - 1) / PIECE_BYTES, write_pieces, &write);
    tess_gpu_end_guard(renderer);
}

bool tess_submit_aside(tess_renderer *renderer, void (*encode)(const void *context, WGPUCommandEncoder encoder),
                       const void *context) {
    const tess_error earlier = tess_gpu_set_fault_aside(renderer);
    WGPUCommandEncoder encoder = tess_gpu_begin_commands(renderer);
    encode(context, encoder);
    tess_error own;
    const bool is_submitted = tess_gpu_submit(renderer, encoder, &own) == TESS_OK;
    tess_gpu_raise(renderer, &earlier);
    if (!is_submitted) {
        tess_gpu_raise(renderer, &own);
    }
    return is_submitted;
}

typedef struct range_copy {
    WGPUBuffer source, destination;
    uint64_t source_offset, destination_offset, bytes;
} range_copy;

static void encode_copy(const void *context, WGPUCommandEncoder encoder) {
    const range_copy *copy = context;
    wgpuCommandEncoderCopyBufferToBuffer(encoder, copy->source, copy->source_offset, copy->destination,
                                         copy->destination_offset, copy->bytes);
}

bool tess_buffer_copy_to(tess_renderer *renderer, const tess_buffer *source, uint64_t source_offset,
                         const tess_buffer *destination, uint64_t destination_offset, uint64_t bytes) {
    const range_copy copy = {source->handle, destination->handle, source_offset, destination_offset, bytes};
    return tess_submit_aside(renderer, encode_copy, &copy);
}

tess_status tess_buffer_extend(tess_renderer *renderer, const char *label, uint64_t bytes, WGPUBufferUsage usage,
                               tess_buffer *buffer, tess_error *error) {
    tess_buffer extended;
    TESS_TRY(tess_buffer_create(renderer, label, bytes, usage, &extended, error));
    if (buffer->handle != NULL) {
        tess_buffer_copy(renderer, buffer, &extended, 0, buffer->bytes);
    }
    tess_buffer_release(renderer, buffer);
    *buffer = extended;
    return TESS_OK;
}

tess_status tess_buffers_reserve(tess_renderer *renderer, const tess_buffer_need *needs, size_t count, bool *changed,
                                 tess_error *error) {
    for (const tess_buffer_need *need = needs; need < needs + count; need++) {
        if (need->buffer->handle != NULL && need->buffer->bytes >= need->bytes) {
            continue;
        }
        if (changed != NULL) {
            *changed = true;
        }
        const uint64_t generous = tess_min_u64(need->buffer->bytes * 3 / 2, renderer->max_buffer_bytes);
        tess_buffer_release(renderer, need->buffer);
        TESS_TRY(tess_buffer_create(renderer, need->label, tess_max_u64(need->bytes, generous), need->usage,
                                    need->buffer, error));
    }
    return TESS_OK;
}
