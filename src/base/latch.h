// Lets one thread wait until another has finished something.
#ifndef TESS_BASE_LATCH_H
#define TESS_BASE_LATCH_H

#include "base/os/os_threads.h"

typedef struct tess_latch {
    tess_mutex mutex;
    tess_condition opened;
    bool is_open;
} tess_latch;

void tess_latch_begin(tess_latch *latch);

// The latch may be gone as soon as this returns.
void tess_latch_open(tess_latch *latch);

// Returns once the latch is open, and is its end.
void tess_latch_wait(tess_latch *latch);

#endif
