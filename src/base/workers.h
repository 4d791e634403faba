// Threads that work through a queue in the background, and hand the finished jobs back to their owner.
#ifndef TESS_BASE_WORKERS_H
#define TESS_BASE_WORKERS_H

#include <tessera/base.h>

typedef struct tess_workers tess_workers;

// The start of a struct of the owner's.
typedef struct tess_background_job {
    struct tess_background_job *next;

    // `worker` is below the count of threads, and no two jobs run with the same one at once. Returning false leaves the
    // job unfinished, for someone to push again.
    bool (*run)(struct tess_background_job *job, uint32_t worker);
} tess_background_job;

// Where the system grants no thread at all, as a browser may not, each job runs as it is pushed. NULL if there is no
// memory.
tess_workers *tess_workers_create(const tess_allocator *allocator, uint32_t thread_count);

// Every job must have been collected. Accepts NULL.
void tess_workers_destroy(tess_workers *workers);

// Takes a list of jobs, since waking threads costs microseconds. Any thread may push.
void tess_workers_push(tess_workers *workers, tess_background_job *jobs);

// The jobs that have finished since the last call, as a list in that order. With `wait` it is never empty.
tess_background_job *tess_workers_collect(tess_workers *workers, bool wait);

#endif
