// A reader of memory that can be told to stall, fail or lie.
#ifndef TESTS_RENDER_MOODY_READER_H
#define TESTS_RENDER_MOODY_READER_H

#include "render/fixture.h"

#include <pthread.h>
#include <stdatomic.h>

typedef enum mood {
    MOOD_HONEST,
    MOOD_STALLING, // It returns with the read unfinished.
    MOOD_FAILING,
    MOOD_DAMAGING // It flips a bit.
} mood;

#define MOST_STALLED_READS 1024

typedef struct moody_reader {
    const uint8_t *bytes;
    size_t size;
    _Atomic mood mood;
    atomic_uint percentage, seed; // Which of the pages the mood is for.

    pthread_t opener;
    atomic_uint reads, reads_on_opener, closings;

    pthread_mutex_t mutex;
    tess_read_request *stalled[MOST_STALLED_READS];
    size_t stalled_count;
} moody_reader;

// Opens the archive honestly, and then starts to count.
tess_archive *open_moody_archive(moody_reader *reader, const void *bytes, size_t size);

void set_mood(moody_reader *reader, mood wanted, uint32_t percentage, uint32_t seed);

// Turns honest, and finishes the stalled reads, last first.
void stop_stalling(moody_reader *reader);

// Returns once a read has stalled.
void await_stall(moody_reader *reader);

#endif
