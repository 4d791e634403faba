// Allocation through the host's allocator. A NULL or zeroed allocator means the C library's.
#ifndef TESS_BASE_MEMORY_H
#define TESS_BASE_MEMORY_H

#include "base/error.h"

#define TESS_COUNT(array) (sizeof(array) / sizeof((array)[0]))

// Zeroed room for `count` items. NULL if there is none or the size overflows, but not for a count of zero.
void *tess_allocate(const tess_allocator *allocator, size_t count, size_t item_size);

// Accepts NULL.
void tess_release(const tess_allocator *allocator, const void *memory);

// Returns an array with room for `needed` items and the content of `items`, and updates `capacity`. New room is zeroed.
// On failure it returns NULL and leaves `items` as it was.
void *tess_grow(const tess_allocator *allocator, void *items, size_t *capacity, size_t needed, size_t item_size);

#define TESS_OUT_OF_MEMORY(error, what) TESS_FAIL((error), TESS_ERROR_OUT_OF_MEMORY, "out of memory for %s", (what))

#if defined(__GNUC__)
#define TESS_PREFETCH(address) __builtin_prefetch(address)
#else
#define TESS_PREFETCH(address) ((void)0)
#endif

#endif
