// Encodes and writes a sequence's frames on other threads, straight from a batch's images.
#ifndef TESS_ASSET_FILES_WRITE_QUEUE_H
#define TESS_ASSET_FILES_WRITE_QUEUE_H

#include "asset/files/capture.h"
#include "base/thread_pool.h"

typedef struct tess_frame_job {
    tess_background_job job;
    struct tess_write_queue *queue;
    struct tess_frame_group *group;
    tess_error error; // Its status is TESS_OK unless the writing has failed.
    tess_capture capture;
    char names[TESS_CAPTURE_PARTS][TESS_PATH_BYTES];
} tess_frame_job;

// The frames of one step of the batch.
typedef struct tess_frame_group {
    const tess_batch_images *images; // May be NULL.
    uint32_t count, unwritten;
    tess_frame_job frames[];
} tess_frame_group;

// Set the first four, and zero the rest.
typedef struct tess_write_queue {
    const tess_allocator *allocator;
    tess_batch *batch;
    uint64_t recipe;
    uint32_t most_waiting; // Frames.

    tess_thread_pool *pool;
    tess_image_encoder *encoders; // One for each worker.
    uint32_t worker_count, waiting;
    tess_error failure; // That of the earliest frame, whichever thread came to its own first.
    uint32_t failed_number;
} tess_write_queue;

// tess_write_queue_finish is due after a failure too.
tess_status tess_write_queue_start(tess_write_queue *queue, uint32_t worker_count, tess_error *error);

// Takes the group over, and waits while too many frames are unwritten.
void tess_write_queue_push(tess_write_queue *queue, tess_frame_group *group);

// For a group that is not to be written.
void tess_write_queue_drop(const tess_write_queue *queue, tess_frame_group *group);

// Waits until all is written, and leaves only `failure`.
void tess_write_queue_finish(tess_write_queue *queue);

#endif
