#include "import/common/key_set.h"

#include <string.h>

static uint64_t word_of(const void *key, size_t index) {
    uint64_t word = 0;
    memcpy(&word, (const uint8_t *)key + index * sizeof word, sizeof word);
    return word;
}

static bool is_key(const uint64_t *known, const void *key, size_t words) {
    uint64_t difference = 0;
    for (size_t i = 0; i < words; i++) {
        difference |= known[i] ^ word_of(key, i);
    }
    return difference == 0;
}

// The key's bucket, or the empty one where it would go.
static uint32_t *find_bucket(const tess_key_set *set, const void *key) {
    const size_t words = set->key_size / sizeof(uint64_t);
    uint64_t hash = 0;
    for (size_t i = 0; i < words; i++) {
        hash = tess_mix_bits(hash + word_of(key, i) + 1);
    }
    for (;; hash++) {
        uint32_t *bucket = &set->buckets[hash & (set->bucket_count - 1)];
        if (*bucket == 0 || is_key(set->keys.items + (*bucket - 1) * words, key, words)) {
            return bucket;
        }
    }
}

tess_status tess_key_set_reserve(tess_key_set *set, size_t count) {
    if (count <= set->bucket_count / 2) {
        return TESS_OK;
    }
    TESS_TRY(TESS_RESERVE(set->arena, set->keys, (count - set->count) * (set->key_size / sizeof(uint64_t))));
    tess_arena_free(set->arena, set->buckets);
    for (set->bucket_count = 16; count > set->bucket_count / 2;) {
        set->bucket_count *= 2;
    }
    TESS_TRY(TESS_NEW(set->arena, set->buckets, set->bucket_count));
    for (uint32_t number = 0; number < set->count; number++) {
        *find_bucket(set, set->keys.items + number * (set->key_size / sizeof(uint64_t))) = number + 1;
    }
    return TESS_OK;
}

tess_status tess_key_set_add(tess_key_set *set, const void *key, uint32_t *number) {
    if (set->count >= set->bucket_count / 2) {
        TESS_TRY(tess_key_set_reserve(set, (size_t)set->count + 1));
    }
    uint32_t *bucket = find_bucket(set, key);
    if (*bucket == 0) {
        const size_t words = set->key_size / sizeof(uint64_t);
        TESS_TRY(TESS_RESERVE(set->arena, set->keys, words));
        memcpy(set->keys.items + set->keys.count, key, set->key_size);
        set->keys.count += words;
        *bucket = ++set->count;
    }
    *number = *bucket - 1;
    return TESS_OK;
}

uint32_t tess_key_set_find(const tess_key_set *set, const void *key) {
    return set->count > 0 ? *find_bucket(set, key) - 1 : UINT32_MAX;
}

void tess_key_set_release(tess_key_set *set) {
    tess_arena_free(set->arena, set->keys.items);
    tess_arena_free(set->arena, set->buckets);
    *set = (tess_key_set){.arena = set->arena, .key_size = set->key_size};
}
