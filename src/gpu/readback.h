// Bringing a buffer's content back to the host.
#ifndef TESS_GPU_READBACK_H
#define TESS_GPU_READBACK_H

#include "gpu/buffer.h"

// Receives bytes that are valid until it returns, or NULL and the reason.
typedef void (*tess_readback_callback)(void *user, const void *bytes, const tess_error *error);

// A buffer that the host can map. It must stay where it is while it is busy.
typedef struct tess_readback {
    tess_renderer *renderer;
    tess_buffer buffer;
    bool busy;
    const void *held; // What tess_readback_hold has brought.
    tess_readback_callback callback;
    void *user;
    struct tess_mapping *mapping; // What a browser calls back with, which may outlive this.
} tess_readback;

tess_status tess_readback_create(tess_renderer *renderer, uint64_t bytes, tess_readback *readback, tess_error *error);

// Creates one that is missing, and replaces one that is too small. It must not be busy.
tess_status tess_readback_reserve(tess_renderer *renderer, uint64_t bytes, tess_readback *readback, tess_error *error);

// Call it after submitting the copy into `readback->buffer`. The callback runs from a later poll or wait.
void tess_readback_start(tess_readback *readback, tess_readback_callback callback, void *user);

// The same, but the bytes stay in `held`, mapped, until they are let go. An error waits for the next poll. Native only.
void tess_readback_hold(tess_readback *readback);
void tess_readback_let_go(tess_readback *readback);

// If it is busy this waits for it, or in a browser tells the callback that it was cancelled. Accepts a zeroed one.
void tess_readback_release(tess_readback *readback);

// Copies the start of a buffer to `destination`, and waits. Native only.
tess_status tess_buffer_read(tess_renderer *renderer, const tess_buffer *buffer, size_t bytes, void *destination,
                             tess_error *error);

#endif
