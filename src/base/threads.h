// Parallel loops on a pool of threads that lives for one job.
#ifndef TESS_BASE_THREADS_H
#define TESS_BASE_THREADS_H

#include "base/os/os_threads.h"

#include <tessera/base.h>

// For one build, one bake or one scene's pages, however many the host asks for.
#define TESS_MOST_THREADS 256u

typedef struct tess_thread_pool tess_thread_pool;

// One turn of a loop. Any status but TESS_OK ends the loop early.
typedef tess_status (*tess_task)(void *context, size_t index);

// `thread_count` includes the calling thread, and is an upper limit: where the system grants fewer threads, as a
// browser may, those that there are do the same work. NULL if there is no memory.
tess_thread_pool *tess_thread_pool_create(const tess_allocator *allocator, uint32_t thread_count);

// Accepts NULL.
void tess_thread_pool_destroy(tess_thread_pool *pool);

// Whether this is the thread that created the pool.
bool tess_thread_pool_is_owner(const tess_thread_pool *pool);

// Runs `task` for each index below `count`, and returns when no turn is running. Turns start in order, and the status
// is that of the lowest index that failed. A task may start a loop of its own, which idle threads then join.
tess_status tess_thread_pool_for(tess_thread_pool *pool, size_t count, tess_task task, void *context);

// As tess_thread_pool_for, for work too light to hand out an item at a time: each call gets the items from `begin` to
// `end`.
typedef tess_status (*tess_range_task)(void *context, size_t begin, size_t end);
tess_status tess_thread_pool_for_ranges(tess_thread_pool *pool, size_t count, size_t range_size, tess_range_task task,
                                        void *context);

#endif
