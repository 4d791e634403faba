#include "render/moody_reader.h"

#include <sched.h>

static mood mood_for(moody_reader *reader, const tess_read_request *read) {
    uint32_t random = (uint32_t)read->offset * 2654435761u + reader->seed;
    tess_random(&random);
    return 100 * tess_random(&random) < (float)reader->percentage ? reader->mood : MOOD_HONEST;
}

static void moody_read(void *user, tess_read_request *read) {
    moody_reader *reader = user;
    reader->reads++;
    reader->reads_on_opener += pthread_equal(pthread_self(), reader->opener) != 0;
    memcpy(read->destination, reader->bytes + read->offset, read->size);
    pthread_mutex_lock(&reader->mutex);
    const mood chosen = mood_for(reader, read);
    if (chosen == MOOD_STALLING) {
        reader->stalled[reader->stalled_count++] = read;
    }
    pthread_mutex_unlock(&reader->mutex);
    if (chosen == MOOD_DAMAGING) {
        ((uint8_t *)read->destination)[(read->offset + reader->seed) % read->size] ^= 4;
    }
    if (chosen != MOOD_STALLING) {
        const tess_error failure = {TESS_ERROR_FILE, "the line is down"};
        read->finish(read, chosen == MOOD_FAILING ? &failure : NULL);
    }
}

static void moody_close(void *user) {
    moody_reader *reader = user;
    reader->closings++;
    pthread_mutex_destroy(&reader->mutex);
}

tess_archive *open_moody_archive(moody_reader *reader, const void *bytes, size_t size) {
    *reader = (moody_reader){.bytes = bytes, .size = size, .opener = pthread_self()};
    pthread_mutex_init(&reader->mutex, NULL);
    const tess_reader face = {.name = "moody", .size = size, .read = moody_read, .close = moody_close, .user = reader};
    tess_archive *archive = NULL;
    assert_ok(tess_archive_open(&face, NULL, &archive, &test_error));
    reader->reads = 0;
    reader->reads_on_opener = 0;
    return archive;
}

void set_mood(moody_reader *reader, mood wanted, uint32_t percentage, uint32_t seed) {
    pthread_mutex_lock(&reader->mutex);
    reader->mood = wanted;
    reader->percentage = percentage;
    reader->seed = seed;
    pthread_mutex_unlock(&reader->mutex);
}

void stop_stalling(moody_reader *reader) {
    set_mood(reader, MOOD_HONEST, 0, 0);
    while (reader->stalled_count > 0) {
        tess_read_request *read = reader->stalled[--reader->stalled_count];
        read->finish(read, NULL);
    }
}

void await_stall(moody_reader *reader) {
    for (size_t count = 0; count == 0; sched_yield()) {
        pthread_mutex_lock(&reader->mutex);
        count = reader->stalled_count;
        pthread_mutex_unlock(&reader->mutex);
    }
}
