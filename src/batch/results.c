// The buffers in which a step's images reach the host. They stay mapped, so nothing is copied there.
#include "base/maths.h"
#include "batch/batch.h"

static void release_store(const tess_allocator *allocator, tess_output_store *store) {
    for (uint32_t segment = 0; segment < store->segment_count; segment++) {
        tess_readback_release(&store->segments[segment]);
    }
    tess_release(allocator, store->segments);
    tess_release(allocator, store->joined);
    *store = (tess_output_store){0};
}

static tess_status reserve_store(tess_renderer *renderer, uint64_t stride, uint32_t count, tess_output_store *store,
                                 tess_error *error) {
    TESS_TRY(tess_buffer_check_size(renderer, "one view's image", stride, error));
    const uint32_t most = (uint32_t)tess_min_u64(renderer->max_buffer_bytes / stride, UINT32_MAX / 2);
    const uint32_t segment_count = tess_divide_up(count, most);
    if (segment_count != store->segment_count) {
        release_store(&renderer->allocator, store);
        store->segments = tess_allocate(&renderer->allocator, segment_count, sizeof *store->segments);
        if (store->segments == NULL) {
            return TESS_OUT_OF_MEMORY(error, "a batch's images");
        }
        store->segment_count = segment_count;
        store->views_per_segment = most;
    }
    for (uint32_t segment = 0; segment < segment_count; segment++) {
        const uint32_t views = tess_min_u32(count - segment * most, most);
        TESS_TRY(tess_readback_reserve(renderer, views * stride, &store->segments[segment], error));
    }
    if (segment_count > 1 && store->joined_bytes < count * stride) {
        tess_release(&renderer->allocator, store->joined);
        store->joined = tess_allocate(&renderer->allocator, count, (size_t)stride);
        store->joined_bytes = store->joined != NULL ? count * (size_t)stride : 0;
    }
    return segment_count <= 1 || store->joined != NULL ? TESS_OK : TESS_OUT_OF_MEMORY(error, "a batch's images");
}

tess_status tess_result_reserve(const tess_batch *batch, tess_result *result, size_t frame_count, tess_error *error) {
    tess_renderer *renderer = batch->renderer;
    tess_batch_images *images = &result->images;
    for (tess_output output = 0; output < TESS_OUTPUT_COUNT; output++) {
        if (tess_batch_wants(batch, output)) {
            images->strides[output] = (size_t)tess_output_stride(output, images->width, images->height);
            TESS_TRY(reserve_store(renderer, images->strides[output], images->count, &result->stores[output], error));
        }
    }
    tess_counted_frame *frames =
        tess_grow(&renderer->allocator, result->frames, &result->frame_capacity, frame_count + 1, sizeof *frames);
    if (frames == NULL) {
        return TESS_OUT_OF_MEMORY(error, "a batch's counters");
    }
    result->frames = frames;
    result->frame_count = 0;
    return tess_readback_reserve(renderer, (frame_count + 1) * sizeof(tess_frame_counters), &result->counters, error);
}

void tess_result_store(const tess_batch *batch, tess_result *result, tess_output output, const tess_buffer *source,
                       uint32_t first, uint32_t count) {
    const tess_output_store *store = &result->stores[output];
    const uint64_t stride = result->images.strides[output];
    for (uint32_t done = 0, run = 0; done < count; done += run) {
        const uint32_t place = (first + done) % store->views_per_segment;
        const tess_readback *segment = &store->segments[(first + done) / store->views_per_segment];
        run = tess_min_u32(count - done, store->views_per_segment - place);
        tess_buffer_copy_to(batch->renderer, source, done * stride, &segment->buffer, place * stride, run * stride);
    }
}

static void visit_readbacks(tess_result *result, void (*visit)(tess_readback *readback)) {
    for (tess_output output = 0; output < TESS_OUTPUT_COUNT; output++) {
        for (uint32_t segment = 0; segment < result->stores[output].segment_count; segment++) {
            visit(&result->stores[output].segments[segment]);
        }
    }
    visit(&result->counters);
}

void tess_result_fetch(const tess_batch *batch, tess_result *result) {
    visit_readbacks(result, tess_readback_hold);
    result->mark = tess_gpu_mark_queue(batch->renderer);
}

// NULL if a buffer could not be mapped.
static const void *join_segments(const tess_output_store *store, size_t stride, uint32_t count) {
    if (store->segment_count == 1) {
        return store->segments[0].held;
    }
    for (uint32_t segment = 0; segment < store->segment_count; segment++) {
        const uint32_t first = segment * store->views_per_segment;
        if (store->segments[segment].held == NULL) {
            return NULL;
        }
        memcpy(store->joined + first * stride, store->segments[segment].held,
               tess_min_u32(count - first, store->views_per_segment) * stride);
    }
    return store->joined;
}

tess_status tess_result_await(const tess_batch *batch, tess_result *result, tess_error *error) {
    tess_batch_images *images = &result->images;
    tess_gpu_finish_to_mark(batch->renderer, result->mark);
    TESS_TRY(tess_gpu_take_fault(batch->renderer, error));
    bool has_arrived = result->counters.held != NULL;
    for (tess_output output = 0; output < TESS_OUTPUT_COUNT; output++) {
        if (result->stores[output].segment_count > 0) {
            images->pixels[output] = join_segments(&result->stores[output], images->strides[output], images->count);
            has_arrived &= images->pixels[output] != NULL;
        }
    }
    return has_arrived ? TESS_OK : TESS_FAIL(error, TESS_ERROR_DEVICE, "a batch's images did not reach the host");
}

void tess_result_let_go(const tess_batch *batch, tess_result *result) {
    if (result->counters.busy) {
        tess_gpu_drain(batch->renderer);
    }
    visit_readbacks(result, tess_readback_let_go);
    memset((void *)result->images.pixels, 0, sizeof result->images.pixels);
}

void tess_result_destroy(const tess_batch *batch, tess_result *result) {
    const tess_allocator *allocator = &batch->renderer->allocator;
    for (tess_output output = 0; output < TESS_OUTPUT_COUNT; output++) {
        release_store(allocator, &result->stores[output]);
    }
    tess_readback_release(&result->counters);
    tess_release(allocator, result->frames);
    tess_release(allocator, result->items);
    tess_release(allocator, result->views);
    tess_release(allocator, result->previous);
    tess_release(allocator, result);
}
