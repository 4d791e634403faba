// Hands out runs of some unit, such as rows of a buffer, from a fixed span. It keeps its books apart from what it
// shares out, allocates nothing once created, and takes constant time: free runs are listed by size class, and join
// their neighbours (Masmano et al., "TLSF: a New Dynamic Memory Allocator for Real-Time Systems", 2004).
#ifndef TESS_BASE_RANGES_H
#define TESS_BASE_RANGES_H

#include "base/error.h"

#define TESS_RANGE_CLASSES 240

// A run that has been taken. Zeroed, it is none.
typedef struct tess_range {
    uint32_t first, count;
    uint32_t node;
} tess_range;

typedef struct tess_ranges {
    struct tess_range_node *nodes; // Node 0 stands for none.
    uint32_t node_capacity, used_nodes, spare_node;
    uint32_t free_lists[TESS_RANGE_CLASSES];
    uint32_t size, taken; // In units.
} tess_ranges;

// The span runs from `first` for `size` units. At most `most_ranges` may be out at a time. False if there is no memory.
bool tess_ranges_create(const tess_allocator *allocator, uint32_t first, uint32_t size, uint32_t most_ranges,
                        tess_ranges *ranges);
void tess_ranges_release(const tess_allocator *allocator, tess_ranges *ranges);

// Whether tess_ranges_replace would succeed.
bool tess_ranges_have_room(const tess_ranges *ranges, tess_range old, uint32_t count);

// Gives `range` back, if it is one, and takes `count` units in its place; none for a count of zero. If no free run is
// that long, even with the old one's room, it returns false and changes nothing.
bool tess_ranges_replace(tess_ranges *ranges, tess_range *range, uint32_t count);

static inline void tess_ranges_give_back(tess_ranges *ranges, tess_range *range) {
    tess_ranges_replace(ranges, range, 0);
}

uint32_t tess_ranges_longest_free(const tess_ranges *ranges);

#endif
