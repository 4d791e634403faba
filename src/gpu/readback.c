#include "gpu/readback.h"

#include "gpu/backend.h"

tess_status tess_readback_create(tess_renderer *renderer, uint64_t bytes, tess_readback *readback, tess_error *error) {
    *readback = (tess_readback){.renderer = renderer};
    TESS_TRY(tess_backend_prepare_readback(readback, error));
    const tess_status status =
        tess_buffer_create(renderer, "a readback buffer", bytes, WGPUBufferUsage_MapRead | WGPUBufferUsage_CopyDst,
                           &readback->buffer, error);
    if (status != TESS_OK) {
        tess_backend_end_readback(readback);
    }
    return status;
}

tess_status tess_readback_reserve(tess_renderer *renderer, uint64_t bytes, tess_readback *readback, tess_error *error) {
    if (readback->buffer.bytes >= bytes) {
        return TESS_OK;
    }
    tess_readback_release(readback);
    return tess_readback_create(renderer, bytes, readback, error);
}

void tess_readback_let_go(tess_readback *readback) {
    if (readback->held != NULL) {
        tess_gpu_begin_guard(readback->renderer);
        wgpuBufferUnmap(readback->buffer.handle);
        tess_gpu_end_guard(readback->renderer);
        readback->held = NULL;
    }
}

void tess_readback_on_mapped(tess_readback *readback, const tess_error *error) {
    if (error == NULL) {
        readback->held = wgpuBufferGetConstMappedRange(readback->buffer.handle, 0, (size_t)readback->buffer.bytes);
    }
    if (readback->callback != NULL) {
        readback->callback(readback->user, readback->held, error);
        tess_readback_let_go(readback);
    } else if (error != NULL) {
        tess_gpu_raise(readback->renderer, error);
    }
    readback->busy = false;
    readback->renderer->busy_readbacks--;
}

void tess_readback_start(tess_readback *readback, tess_readback_callback callback, void *user) {
    readback->busy = true;
    readback->renderer->busy_readbacks++;
    readback->callback = callback;
    readback->user = user;
    tess_backend_map(readback);
}

void tess_readback_hold(tess_readback *readback) {
    tess_readback_start(readback, NULL, NULL);
}

void tess_readback_release(tess_readback *readback) {
    tess_backend_end_readback(readback);
    tess_readback_let_go(readback);
    tess_buffer_release(readback->renderer, &readback->buffer);
}

typedef struct blocking_read {
    tess_renderer *renderer;
    void *destination;
    size_t bytes;
} blocking_read;

static void copy_out(void *user, const void *bytes, const tess_error *error) {
    const blocking_read *read = user;
    if (bytes != NULL) {
        memcpy(read->destination, bytes, read->bytes);
    } else {
        tess_gpu_raise(read->renderer, error);
    }
}

tess_status tess_buffer_read(tess_renderer *renderer, const tess_buffer *buffer, size_t bytes, void *destination,
                             tess_error *error) {
    tess_readback readback;
    const uint64_t whole_words = ((uint64_t)bytes + 3) / 4 * 4;
    TESS_TRY(tess_readback_create(renderer, whole_words, &readback, error));
    WGPUCommandEncoder encoder = tess_gpu_begin_commands(renderer);
    wgpuCommandEncoderCopyBufferToBuffer(encoder, buffer->handle, 0, readback.buffer.handle, 0, whole_words);
    tess_status status = tess_gpu_submit(renderer, encoder, error);
    blocking_read read = {.renderer = renderer, .destination = destination, .bytes = bytes};
    if (status == TESS_OK) {
        tess_readback_start(&readback, copy_out, &read);
        status = tess_renderer_wait(renderer, error);
    }
    tess_readback_release(&readback);
    return status;
}
