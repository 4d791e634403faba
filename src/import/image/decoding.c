#include "import/image/decoding.h"

#include "base/maths.h"

#include <string.h>

#define LONGEST_SIDE 65536u
#define MOST_PIXELS ((uint64_t)TESS_MAX_TEXTURE_SIZE * TESS_MAX_TEXTURE_SIZE)

// ETC1S and WebP shrink a map of one colour to almost nothing, so images up to this size are allowed at any ratio.
#define FREE_PIXELS (8192u * 8192u)

// Decoding so many takes several times as long as starting a thread.
#define BYTES_A_THREAD 32768u
#define MOST_THREADS 32u

bool tess_could_hold_pixels(size_t bytes, uint64_t pixels) {
    return pixels <= FREE_PIXELS || pixels / TESS_MOST_PIXELS_A_BYTE <= bytes;
}

static tess_status allocate_pixels(tess_decoding *decoding, size_t size) {
    tess_importer *importer = decoding->importer;
    const tess_status status = tess_import_unfold(importer, TESS_UNFOLDED_IMAGES, size);
    if (status != TESS_OK) {
        *decoding->error = *importer->error;
        return status;
    }
    return TESS_NEW(&importer->kept, decoding->pixels, size);
}

// The pool starts its turns in order, so all that are waited for are running.
static void wait_for_turn(const tess_decoding *decoding) {
    tess_decoding_queue *queue = decoding->queue;
    tess_mutex_lock(&queue->lock);
    while (queue->next_turn < decoding->turn) {
        tess_condition_wait(&queue->has_moved, &queue->lock);
    }
}

static void end_turn(const tess_decoding *decoding) {
    tess_decoding_queue *queue = decoding->queue;
    queue->next_turn += queue->next_turn == decoding->turn ? 1 : 0;
    tess_condition_wake_all(&queue->has_moved);
    tess_mutex_unlock(&queue->lock);
}

void tess_decoding_pass_turn(const tess_decoding *decoding) {
    wait_for_turn(decoding);
    end_turn(decoding);
}

tess_status tess_decoding_make_pixels(tess_decoding *decoding, uint32_t width, uint32_t height) {
    const uint64_t count = (uint64_t)width * height;
    if (count == 0 || count > MOST_PIXELS || tess_max_u32(width, height) > LONGEST_SIDE) {
        return TESS_UNSUPPORTED(decoding,
                                "it is %u by %u pixels; a side may be from 1 to %u, and the area that of %d by %d",
                                width, height, LONGEST_SIDE, TESS_MAX_TEXTURE_SIZE, TESS_MAX_TEXTURE_SIZE);
    }
    if (!tess_could_hold_pixels(decoding->bytes.size, count)) {
        return TESS_MALFORMED(decoding, "it claims %u by %u pixels in %zu bytes", width, height, decoding->bytes.size);
    }
    decoding->width = width;
    decoding->height = height;
    wait_for_turn(decoding);
    const tess_status status = allocate_pixels(decoding, 4 * (size_t)count);
    end_turn(decoding);
    return status;
}

tess_thread_pool *tess_decoding_pool_create(const tess_importer *importer, uint64_t bytes) {
    const uint32_t useful = (uint32_t)tess_min_u64(bytes / BYTES_A_THREAD + 1, MOST_THREADS);
    const uint32_t asked = importer->options.thread_count;
    const uint32_t count = useful > 1 ? tess_min_u32(useful, asked > 0 ? asked : tess_core_count()) : 1;
    return tess_thread_pool_create(&importer->options.allocator, count);
}

static void swap_pixels(uint8_t *first, uint8_t *second) {
    uint8_t held[4];
    memcpy(held, first, 4);
    memcpy(first, second, 4);
    memcpy(second, held, 4);
}

void tess_decoding_mirror(const tess_decoding *decoding, bool is_right_to_left, bool is_bottom_up) {
    const size_t width = decoding->width;
    for (size_t y = 0; is_right_to_left && y < decoding->height; y++) {
        uint8_t *row = tess_decoding_row(decoding, y);
        for (size_t x = 0; x < width / 2; x++) {
            swap_pixels(row + 4 * x, row + 4 * (width - 1 - x));
        }
    }
    for (size_t y = 0; is_bottom_up && y < decoding->height / 2; y++) {
        uint8_t *upper = tess_decoding_row(decoding, y);
        uint8_t *lower = tess_decoding_row(decoding, decoding->height - 1 - y);
        for (size_t x = 0; x < width; x++) {
            swap_pixels(upper + 4 * x, lower + 4 * x);
        }
    }
}

tess_status tess_decoding_transpose(tess_decoding *decoding) {
    const size_t width = decoding->width;
    const size_t height = decoding->height;
    const uint8_t *before = tess_arena_copy(&decoding->scratch, decoding->pixels, width * height, 4);
    if (before == NULL) {
        return TESS_ERROR_OUT_OF_MEMORY;
    }
    for (size_t x = 0; x < width; x++) {
        for (size_t y = 0; y < height; y++) {
            memcpy(decoding->pixels + 4 * (x * height + y), before + 4 * (y * width + x), 4);
        }
    }
    decoding->width = (uint32_t)height;
    decoding->height = (uint32_t)width;
    return TESS_OK;
}

static bool has_any_alpha(const uint8_t *pixels, size_t count) {
    for (size_t i = 0; i < count; i++) {
        if (pixels[4 * i + 3] != 0) {
            return true;
        }
    }
    return false;
}

static void divide_by_alpha(uint8_t *pixel) {
    const uint32_t alpha = pixel[3];
    for (size_t channel = 0; channel < 3 && alpha != 0 && alpha != UINT8_MAX; channel++) {
        pixel[channel] = tess_widen_channel(tess_min_u32(pixel[channel], alpha), alpha);
    }
}

void tess_decoding_straighten_alpha(const tess_decoding *decoding, tess_stored_alpha alpha) {
    uint8_t *pixels = decoding->pixels;
    const size_t count = (size_t)decoding->width * decoding->height;
    if (alpha == TESS_STORED_ALPHA_PREMULTIPLIED) {
        for (size_t i = 0; i < count; i++) {
            divide_by_alpha(pixels + 4 * i);
        }
    } else if (alpha == TESS_STORED_ALPHA_UNUSED ||
               (alpha == TESS_STORED_ALPHA_DOUBTFUL && !has_any_alpha(pixels, count))) {
        for (size_t i = 0; i < count; i++) {
            pixels[4 * i + 3] = UINT8_MAX;
        }
    }
}
