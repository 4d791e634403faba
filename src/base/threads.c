#include "base/threads.h"

#include "base/memory.h"

#include <tessera/base.h>

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// Lives on the stack of the thread that started it.
typedef struct loop {
    struct loop *older;
    tess_task task;
    void *context;
    size_t count;
    size_t started;
    size_t running;
    size_t failed_index;
    tess_status status;
} loop;

struct tess_thread_pool {
    tess_allocator allocator;
    tess_thread_id owner;
    tess_thread *workers;
    uint32_t worker_count;
    tess_mutex mutex; // Guards what follows, and every loop.
    tess_condition changed;
    loop *newest;
    bool closing;
};

static bool has_turns(const loop *candidate) {
    return candidate->status == TESS_OK && candidate->started < candidate->count;
}

// The newest loop with a turn to give, among those newer than `limit`.
static loop *find_work(const tess_thread_pool *pool, const loop *limit) {
    for (loop *candidate = pool->newest; candidate != limit; candidate = candidate->older) {
        if (has_turns(candidate)) {
            return candidate;
        }
    }
    return NULL;
}

// Called with the mutex held. Runs a turn of `work` or, if that is NULL, sleeps until something changes.
static void work_or_wait(tess_thread_pool *pool, loop *work) {
    if (work == NULL) {
        tess_condition_wait(&pool->changed, &pool->mutex);
        return;
    }
    const size_t index = work->started++;
    work->running++;
    tess_mutex_unlock(&pool->mutex);
    const tess_status status = work->task(work->context, index);
    tess_mutex_lock(&pool->mutex);
    work->running--;
    if (status != TESS_OK && index < work->failed_index) {
        work->failed_index = index;
        work->status = status;
    }
    if (work->running == 0 && !has_turns(work)) {
        tess_condition_wake_all(&pool->changed);
    }
}

static void run_worker(void *argument) {
    tess_thread_pool *pool = argument;
    tess_mutex_lock(&pool->mutex);
    while (!pool->closing) {
        work_or_wait(pool, find_work(pool, NULL));
    }
    tess_mutex_unlock(&pool->mutex);
}

static void start_workers(tess_thread_pool *pool, uint32_t thread_count) {
    while (pool->worker_count + 1 < thread_count &&
           tess_thread_start(&pool->workers[pool->worker_count], run_worker, pool)) {
        pool->worker_count++;
    }
}

tess_thread_pool *tess_thread_pool_create(const tess_allocator *allocator, uint32_t thread_count) {
    tess_thread_pool *pool = tess_allocate(allocator, 1, sizeof(tess_thread_pool));
    tess_thread *workers = tess_allocate(allocator, thread_count, sizeof(tess_thread));
    if (pool == NULL || workers == NULL) {
        tess_release(allocator, pool);
        tess_release(allocator, workers);
        return NULL;
    }
    if (allocator != NULL) {
        pool->allocator = *allocator;
    }
    pool->owner = tess_thread_current();
    pool->workers = workers;
    tess_mutex_begin(&pool->mutex);
    tess_condition_begin(&pool->changed);
    start_workers(pool, thread_count);
    return pool;
}

void tess_thread_pool_destroy(tess_thread_pool *pool) {
    if (pool == NULL) {
        return;
    }
    tess_mutex_lock(&pool->mutex);
    pool->closing = true;
    tess_condition_wake_all(&pool->changed);
    tess_mutex_unlock(&pool->mutex);
    for (uint32_t worker = 0; worker < pool->worker_count; worker++) {
        tess_thread_join(&pool->workers[worker]);
    }
    tess_condition_end(&pool->changed);
    tess_mutex_end(&pool->mutex);
    const tess_allocator allocator = pool->allocator;
    tess_release(&allocator, pool->workers);
    tess_release(&allocator, pool);
}

bool tess_thread_pool_is_owner(const tess_thread_pool *pool) {
    return tess_thread_is_current(pool->owner);
}

tess_status tess_thread_pool_for(tess_thread_pool *pool, size_t count, tess_task task, void *context) {
    if (count <= 1) {
        return count == 1 ? task(context, 0) : TESS_OK;
    }
    tess_mutex_lock(&pool->mutex);
    loop own = {.older = pool->newest, .task = task, .context = context, .count = count, .failed_index = SIZE_MAX};
    pool->newest = &own;
    tess_condition_wake_all(&pool->changed);
    while (has_turns(&own) || own.running > 0) {
        // An older loop is left alone: one of its turns could outlast this whole loop many times over.
        work_or_wait(pool, has_turns(&own) ? &own : find_work(pool, &own));
    }
    loop **link = &pool->newest;
    while (*link != &own) {
        link = &(*link)->older;
    }
    *link = own.older;
    tess_mutex_unlock(&pool->mutex);
    return own.status;
}

typedef struct ranges {
    tess_range_task task;
    void *context;
    size_t count;
    size_t size;
} ranges;

static tess_status run_range(void *context, size_t index) {
    const ranges *all = context;
    const size_t begin = index * all->size;
    return all->task(all->context, begin, all->count - begin < all->size ? all->count : begin + all->size);
}

tess_status tess_thread_pool_for_ranges(tess_thread_pool *pool, size_t count, size_t range_size, tess_range_task task,
                                        void *context) {
    ranges all = {.task = task, .context = context, .count = count, .size = range_size};
    return tess_thread_pool_for(pool, (count + range_size - 1) / range_size, run_range, &all);
}
