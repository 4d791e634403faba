// Union-find: disjoint sets of numbers, each named by its lowest member. `parents[i]` starts as i.
#ifndef TESS_MESH_UNION_FIND_H
#define TESS_MESH_UNION_FIND_H

#include <stdint.h>

static inline uint32_t tess_union_find_root(uint32_t *parents, uint32_t member) {
    while (parents[member] != member) {
        parents[member] = parents[parents[member]];
        member = parents[member];
    }
    return member;
}

static inline void tess_union_find_join(uint32_t *parents, uint32_t first, uint32_t second) {
    const uint32_t a = tess_union_find_root(parents, first);
    const uint32_t b = tess_union_find_root(parents, second);
    parents[a < b ? b : a] = a < b ? a : b;
}

// Replaces each member's parent with the number of its set, counted from zero, and returns how many sets there are.
static inline uint32_t tess_union_find_number(uint32_t *parents, uint32_t count) {
    uint32_t sets = 0;
    // A parent comes before its children, so it has its number by then.
    for (uint32_t member = 0; member < count; member++) {
        parents[member] = parents[member] == member ? sets++ : parents[parents[member]];
    }
    return sets;
}

#endif
