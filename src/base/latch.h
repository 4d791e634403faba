// Lets one thread wait until another has finished something.
#ifndef TESS_BASE_LATCH_H
#define TESS_BASE_LATCH_H

#include <pthread.h>
#include <stdbool.h>

typedef struct tess_latch {
    pthread_mutex_t mutex;
    pthread_cond_t opened;
    bool is_open;
} tess_latch;

void tess_latch_begin(tess_latch *latch);

// The latch may be gone as soon as this returns.
void tess_latch_open(tess_latch *latch);

// Returns once the latch is open, and is its end.
void tess_latch_wait(tess_latch *latch);

#endif
