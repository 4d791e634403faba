// Allocators that count what goes through them, from any thread, and fail where a test asks.
#ifndef TESTS_METER_H
#define TESTS_METER_H

#include <tessera/base.h>

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

typedef struct meter {
    size_t failing;     // The number of the allocation that fails, from 1. Zero for none.
    bool keeps_failing; // So do all after it, or all of them if that is zero.

    atomic_size_t allocations; // With those that failed.
    atomic_size_t live;
    atomic_size_t largest;                // In bytes, whether or not it failed.
    atomic_size_t live_bytes, peak_bytes; // Only from the weighing allocator.
} meter;

static inline void meter_raise(atomic_size_t *record, size_t value) {
    for (size_t old = *record; value > old && !atomic_compare_exchange_weak(record, &old, value);) {
    }
}

static inline void *meter_allocate(void *user, size_t size) {
    meter *books = user;
    meter_raise(&books->largest, size);
    const size_t number = ++books->allocations;
    if (number == books->failing || (books->keeps_failing && number > books->failing)) {
        return NULL;
    }
    books->live++;
    return malloc(size);
}

static inline void meter_release(void *user, void *memory) {
    ((meter *)user)->live--;
    free(memory);
}

static inline tess_allocator counting_allocator(meter *books) {
    return (tess_allocator){meter_allocate, meter_release, books};
}

static inline void *meter_allocate_weighed(void *user, size_t size) {
    meter *books = user;
    max_align_t *block = meter_allocate(books, sizeof(max_align_t) + size);
    if (block == NULL) {
        return NULL;
    }
    memcpy(block, &size, sizeof size);
    meter_raise(&books->peak_bytes, atomic_fetch_add(&books->live_bytes, size) + size);
    return block + 1;
}

static inline void meter_release_weighed(void *user, void *memory) {
    max_align_t *block = (max_align_t *)memory - 1;
    size_t size;
    memcpy(&size, block, sizeof size);
    ((meter *)user)->live_bytes -= size;
    meter_release(user, block);
}

// Keeps each block's size in front of it, where a sanitiser then misses a stray access: prefer the one that counts.
static inline tess_allocator weighing_allocator(meter *books) {
    return (tess_allocator){meter_allocate_weighed, meter_release_weighed, books};
}

#endif
