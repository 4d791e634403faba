#include "asset/files/write_queue.h"

#include "asset/files/frame_records.h"
#include "base/memory.h"

tess_status tess_write_queue_start(tess_write_queue *queue, uint32_t worker_count, tess_error *error) {
    queue->pool = tess_thread_pool_create(queue->allocator, worker_count + 1);
    queue->encoders = tess_allocate(queue->allocator, worker_count, sizeof *queue->encoders);
    if (queue->pool == NULL || queue->encoders == NULL) {
        return TESS_OUT_OF_MEMORY(error, "a sequence's writers");
    }
    for (; queue->worker_count < worker_count; queue->worker_count++) {
        queue->encoders[queue->worker_count].allocator = queue->allocator;
    }
    return TESS_OK;
}

// Two patterns can meet at a single number, so each frame's names are checked.
static bool write_frame(tess_background_job *job, uint32_t worker) {
    tess_frame_job *frame = (tess_frame_job *)job;
    if (tess_capture_check_names(&frame->capture, &frame->error) == TESS_OK &&
        tess_capture_write(&frame->capture, &frame->queue->encoders[worker], &frame->error) == TESS_OK) {
        tess_frame_record(&frame->capture, frame->queue->recipe);
    }
    tess_capture_release(&frame->capture);
    return true;
}

void tess_write_queue_drop(const tess_write_queue *queue, tess_frame_group *group) {
    for (uint32_t index = 0; index < group->count; index++) {
        tess_capture_release(&group->frames[index].capture);
    }
    if (group->images != NULL) {
        tess_batch_release(queue->batch, group->images);
    }
    tess_release(queue->allocator, group);
}

// Until no more than `most` are waiting to be written.
static void collect_written(tess_write_queue *queue, uint32_t most) {
    do {
        tess_background_job *job = tess_thread_pool_collect(queue->pool, queue->waiting > most);
        for (; job != NULL; queue->waiting--) {
            const tess_frame_job *frame = (tess_frame_job *)job;
            job = job->next;
            const bool is_earliest = queue->failure.status == TESS_OK || frame->capture.number < queue->failed_number;
            if (frame->error.status != TESS_OK && is_earliest) {
                queue->failure = frame->error;
                queue->failed_number = frame->capture.number;
            }
            if (--frame->group->unwritten == 0) {
                tess_write_queue_drop(queue, frame->group);
            }
        }
    } while (queue->waiting > most);
}

void tess_write_queue_push(tess_write_queue *queue, tess_frame_group *group) {
    if (group->count == 0) {
        tess_write_queue_drop(queue, group);
        return;
    }
    for (uint32_t index = 0; index < group->count; index++) {
        tess_frame_job *frame = &group->frames[index];
        frame->job = (tess_background_job){index + 1 < group->count ? &frame[1].job : NULL, write_frame};
        frame->queue = queue;
        frame->group = group;
    }
    group->unwritten = group->count;
    queue->waiting += group->count;
    tess_thread_pool_push(queue->pool, &group->frames[0].job);
    collect_written(queue, queue->most_waiting);
}

void tess_write_queue_finish(tess_write_queue *queue) {
    if (queue->waiting > 0) {
        collect_written(queue, 0);
    }
    tess_thread_pool_destroy(queue->pool);
    for (uint32_t worker = 0; worker < queue->worker_count; worker++) {
        tess_image_encoder_release(&queue->encoders[worker]);
    }
    tess_release(queue->allocator, queue->encoders);
    *queue = (tess_write_queue){.failure = queue->failure};
}
