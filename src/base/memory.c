#include "base/memory.h"

#include <stdlib.h>
#include <string.h>

static bool is_custom(const tess_allocator *allocator) {
    return allocator != NULL && allocator->allocate != NULL;
}

void *tess_allocate(const tess_allocator *allocator, size_t count, size_t item_size) {
    if (item_size != 0 && count > SIZE_MAX / item_size) {
        return NULL;
    }
    const size_t size = count * item_size > 0 ? count * item_size : 1;
    if (!is_custom(allocator)) {
        return calloc(1, size);
    }
    void *memory = allocator->allocate(allocator->user, size);
    if (memory != NULL) {
        memset(memory, 0, size);
    }
    return memory;
}

void tess_release(const tess_allocator *allocator, const void *memory) {
    if (!is_custom(allocator)) {
        free((void *)memory);
    } else if (memory != NULL && allocator->release != NULL) {
        allocator->release(allocator->user, (void *)memory);
    }
}

void *tess_grow(const tess_allocator *allocator, void *items, size_t *capacity, size_t needed, size_t item_size) {
    if (items != NULL && needed <= *capacity) {
        return items;
    }
    size_t new_capacity = *capacity + *capacity / 2;
    if (new_capacity < needed) {
        new_capacity = needed;
    }
    void *grown = tess_allocate(allocator, new_capacity, item_size);
    if (grown == NULL) {
        return NULL;
    }
    if (items != NULL) {
        memcpy(grown, items, *capacity * item_size);
        tess_release(allocator, items);
    }
    *capacity = new_capacity;
    return grown;
}
