// Numbers distinct keys of one size in the order in which they are first seen: a hash set with linear probing.
#ifndef TESS_IMPORT_COMMON_KEY_SET_H
#define TESS_IMPORT_COMMON_KEY_SET_H

#include "base/arena.h"

// Start with all but `arena` and `key_size` zeroed.
typedef struct tess_key_set {
    tess_arena *arena;
    size_t key_size; // A multiple of eight bytes, with no padding.
    uint32_t count;
    TESS_LIST(uint64_t) keys; // In the order of their numbers.
    uint32_t *buckets;        // One more than a key's number, or zero.
    size_t bucket_count;
} tess_key_set;

// Makes room for so many keys in all.
tess_status tess_key_set_reserve(tess_key_set *set, size_t count);

// A new key gets the number that `count` was.
tess_status tess_key_set_add(tess_key_set *set, const void *key, uint32_t *number);

// UINT32_MAX if the key is not there.
uint32_t tess_key_set_find(const tess_key_set *set, const void *key);

void tess_key_set_release(tess_key_set *set);

// Makes every bit of the result depend on every bit of `value` (SplitMix64's finaliser).
static inline uint64_t tess_mix_bits(uint64_t value) {
    value = (value ^ value >> 30) * 0xBF58476D1CE4E5B9u;
    value = (value ^ value >> 27) * 0x94D049BB133111EBu;
    return value ^ value >> 31;
}

#endif
