// Changes that often leave an input well formed, and so reach further into a parser than flipped bits do.
#include "target.h"

#include "base/memory.h"

#include <tessera/shapes.h>

#include <string.h>

typedef struct mutation {
    uint8_t *data;
    size_t size;
    uint32_t *random;
} mutation;

static size_t below(const mutation *work, size_t limit) {
    return (size_t)((double)tess_random(work->random) * (double)limit);
}

static void replace(mutation *work, size_t start, size_t end, const void *bytes, size_t size) {
    if (work->size - (end - start) + size <= MOST_INPUT_BYTES) {
        memmove(work->data + start + size, work->data + end, work->size - end);
        memcpy(work->data + start, bytes, size);
        work->size = work->size - (end - start) + size;
    }
}

static bool is_among(uint8_t byte, const char *set) {
    return byte != 0 && strchr(set, byte) != NULL;
}

static size_t find(const uint8_t *data, size_t size, size_t place, const char *set) {
    while (place < size && !is_among(data[place], set)) {
        place++;
    }
    return place;
}

static void change_written_number(mutation *work) {
    static const char *const numbers[] = {
        "0",          "1",          "2",     "3",     "4",     "5",      "7",       "12",       "-1",
        "255",        "256",        "0.5",   "1e-9",  "1e-40", "1e-320", "1e19",    "3e38",     "-3e38",
        "1e39",       "1e308",      "65535", "65536", "32767", "5121",   "5123",    "5125",     "5126",
        "2147483647", "4294967295", "1e10",  "0.001", "-0.0",  "-1e308", "1000000", "16777217", "9007199254740993"};
    size_t start = find(work->data, work->size, below(work, work->size), "0123456789");
    size_t end = start;
    while (start > 0 && is_among(work->data[start - 1], "0123456789.-")) {
        start--;
    }
    while (end < work->size && is_among(work->data[end], "0123456789.e-")) {
        end++;
    }
    const char *number = numbers[below(work, TESS_COUNT(numbers))];
    replace(work, start, end, number, strlen(number));
}

// Among them are the bits of 1, the largest and the least float, infinity and NaN.
static void change_stored_number(mutation *work) {
    static const uint32_t words[] = {0,          1,          255,        65536,      0x7fffffff, 0x80000000, 0xffffffff,
                                     0x3f800000, 0x7f7fffff, 0xff7fffff, 0x7f800000, 0x7fc00000, 0x00800000};
    if (work->size >= sizeof words[0]) {
        const size_t place = below(work, work->size - sizeof words[0] + 1);
        memcpy(work->data + place, &words[below(work, TESS_COUNT(words))], sizeof words[0]);
    }
}

static void change_byte(mutation *work) {
    if (work->size > 0) {
        const size_t place = below(work, work->size);
        const size_t ceiling = below(work, 2) == 0 ? 8 : 256;
        work->data[place] = (uint8_t)below(work, ceiling);
    }
}

// Removes what lies between two like separators, or puts such a piece of a seed in its place or before it.
static void change_piece(mutation *work) {
    static const char *const separators[] = {",", "\n", "\"", " ", ";", "{"};
    const char *set = separators[below(work, TESS_COUNT(separators))];
    const size_t start = find(work->data, work->size, below(work, work->size), set);
    const size_t end = start < work->size ? find(work->data, work->size, start + 1, set) : start;
    size_t seed_count = 0;
    while (seed_at(seed_count) != NULL) {
        seed_count++;
    }
    const input *seed = seed_at(below(work, seed_count));
    const size_t from = find(seed->data, seed->size, below(work, seed->size), set);
    const size_t to = from < seed->size ? find(seed->data, seed->size, from + 1, set) : from;
    const size_t way = below(work, 3);
    replace(work, start, way == 0 ? start : end, seed->data + from, way == 1 ? 0 : to - from);
}

static void cut_short(mutation *work) {
    work->size = below(work, work->size);
}

size_t mutate(uint8_t *data, size_t size, uint32_t *random) {
    static void (*const changes[])(mutation *) = {change_written_number, change_written_number, change_written_number,
                                                  change_written_number, change_stored_number,  change_stored_number,
                                                  change_byte,           change_byte,           change_piece,
                                                  change_piece,          change_piece,          cut_short};
    mutation work = {.size = size, .random = random};
    work.data = data;
    do {
        changes[below(&work, TESS_COUNT(changes))](&work);
    } while (below(&work, 3) == 0);
    return work.size;
}
