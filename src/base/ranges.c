#include "base/ranges.h"

#include "base/maths.h"
#include "base/memory.h"

#include <assert.h>

// Each doubling of size has this many classes.
#define CLASS_BITS 3u
#define CLASSES_PER_OCTAVE (1u << CLASS_BITS)

typedef struct tess_range_node {
    uint32_t first, count;
    uint32_t before, after;  // Its neighbours in the span.
    uint32_t previous, next; // In its free list. `next` also chains the spare nodes.
    bool is_free;
} node;

static uint32_t class_of(uint32_t count) {
    uint32_t octave = 0;
    while (count >> octave >= 2 * CLASSES_PER_OCTAVE) {
        octave++;
    }
    return octave * CLASSES_PER_OCTAVE + (count >> octave);
}

static void list_as_free(tess_ranges *ranges, uint32_t index) {
    node *run = &ranges->nodes[index];
    uint32_t *head = &ranges->free_lists[class_of(run->count)];
    run->is_free = true;
    run->previous = 0;
    run->next = *head;
    ranges->nodes[*head].previous = index;
    *head = index;
}

static void unlist(tess_ranges *ranges, uint32_t index) {
    node *run = &ranges->nodes[index];
    if (run->previous != 0) {
        ranges->nodes[run->previous].next = run->next;
    } else {
        ranges->free_lists[class_of(run->count)] = run->next;
    }
    ranges->nodes[run->next].previous = run->previous;
    run->is_free = false;
}

static uint32_t new_node(tess_ranges *ranges) {
    const uint32_t spare = ranges->spare_node;
    if (spare == 0) {
        return ranges->used_nodes++;
    }
    ranges->spare_node = ranges->nodes[spare].next;
    return spare;
}

bool tess_ranges_create(const tess_allocator *allocator, uint32_t first, uint32_t size, uint32_t most_ranges,
                        tess_ranges *ranges) {
    // Free runs never touch, so there is at most one more of them than of the others.
    const uint64_t capacity = 2 * (uint64_t)tess_min_u32(most_ranges, size) + 2;
    *ranges = (tess_ranges){.node_capacity = (uint32_t)capacity, .used_nodes = 1, .size = size};
    ranges->nodes = capacity <= UINT32_MAX ? tess_allocate(allocator, (size_t)capacity, sizeof(node)) : NULL;
    if (ranges->nodes != NULL && size > 0) {
        const uint32_t index = new_node(ranges);
        ranges->nodes[index] = (node){.first = first, .count = size};
        list_as_free(ranges, index);
    }
    return ranges->nodes != NULL;
}

void tess_ranges_release(const tess_allocator *allocator, tess_ranges *ranges) {
    tess_release(allocator, ranges->nodes);
    *ranges = (tess_ranges){0};
}

// A free run of at least `count` units, from the smallest class that has one at hand; 0 if there is none.
static uint32_t find_free(const tess_ranges *ranges, uint32_t count) {
    const uint32_t own_class = class_of(count);
    for (uint32_t size_class = own_class; size_class < TESS_RANGE_CLASSES; size_class++) {
        const uint32_t head = ranges->free_lists[size_class];
        if (head != 0 && ranges->nodes[head].count >= count) {
            return head;
        }
    }
    // Only a span that is all but full comes to this search.
    uint32_t index = ranges->free_lists[own_class];
    while (index != 0 && ranges->nodes[index].count < count) {
        index = ranges->nodes[index].next;
    }
    return index;
}

static uint32_t free_count(const tess_ranges *ranges, uint32_t index) {
    return ranges->nodes[index].is_free ? ranges->nodes[index].count : 0;
}

bool tess_ranges_have_room(const tess_ranges *ranges, tess_range old, uint32_t count) {
    uint32_t freed = 0;
    if (old.node != 0) {
        const node *run = &ranges->nodes[old.node];
        freed = free_count(ranges, run->before) + run->count + free_count(ranges, run->after);
    }
    return count <= freed || find_free(ranges, count) != 0;
}

// Makes one run of `index` and the one after it. Neither is listed.
static void join_next(tess_ranges *ranges, uint32_t index) {
    node *run = &ranges->nodes[index];
    const uint32_t swallowed = run->after;
    run->count += ranges->nodes[swallowed].count;
    run->after = ranges->nodes[swallowed].after;
    ranges->nodes[run->after].before = index;
    ranges->nodes[swallowed].next = ranges->spare_node;
    ranges->spare_node = swallowed;
}

static void give_back(tess_ranges *ranges, uint32_t index) {
    ranges->taken -= ranges->nodes[index].count;
    const uint32_t before = ranges->nodes[index].before;
    const uint32_t after = ranges->nodes[index].after;
    if (ranges->nodes[after].is_free) {
        unlist(ranges, after);
        join_next(ranges, index);
    }
    if (ranges->nodes[before].is_free) {
        unlist(ranges, before);
        join_next(ranges, before);
        index = before;
    }
    list_as_free(ranges, index);
}

static tess_range take(tess_ranges *ranges, uint32_t count) {
    const uint32_t index = find_free(ranges, count);
    unlist(ranges, index);
    node *run = &ranges->nodes[index];
    if (run->count > count) {
        const uint32_t rest = new_node(ranges);
        assert(rest < ranges->node_capacity);
        ranges->nodes[rest] =
            (node){.first = run->first + count, .count = run->count - count, .before = index, .after = run->after};
        ranges->nodes[run->after].before = rest;
        run->after = rest;
        run->count = count;
        list_as_free(ranges, rest);
    }
    ranges->taken += count;
    return (tess_range){.first = run->first, .count = count, .node = index};
}

bool tess_ranges_replace(tess_ranges *ranges, tess_range *range, uint32_t count) {
    if (!tess_ranges_have_room(ranges, *range, count)) {
        return false;
    }
    if (range->node != 0) {
        give_back(ranges, range->node);
    }
    *range = count > 0 ? take(ranges, count) : (tess_range){0};
    return true;
}

uint32_t tess_ranges_longest_free(const tess_ranges *ranges) {
    uint32_t longest = 0;
    for (uint32_t size_class = TESS_RANGE_CLASSES; size_class-- > 0 && longest == 0;) {
        for (uint32_t index = ranges->free_lists[size_class]; index != 0; index = ranges->nodes[index].next) {
            longest = tess_max_u32(longest, ranges->nodes[index].count);
        }
    }
    return longest;
}
