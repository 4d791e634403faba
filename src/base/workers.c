#include "base/workers.h"

#include "base/memory.h"
#include "base/os/os_threads.h"

typedef struct job_list {
    tess_background_job *first, *last;
} job_list;

struct tess_workers {
    tess_allocator allocator;
    tess_thread *threads;
    uint32_t thread_count;
    tess_mutex mutex; // Guards what follows.
    tess_condition has_work, has_results;
    uint32_t numbered_threads;
    job_list waiting, finished;
    bool closing;
};

static void append(job_list *list, tess_background_job *job) {
    job->next = NULL;
    if (list->first == NULL) {
        list->first = job;
    } else {
        list->last->next = job;
    }
    list->last = job;
}

// Called with the mutex held, and with a job waiting.
static void run_next(tess_workers *workers, uint32_t worker) {
    tess_background_job *job = workers->waiting.first;
    workers->waiting.first = job->next;
    if (job->next != NULL) {
        // Each wakes the next, so that the thread which pushed has to wake only one.
        tess_condition_wake_one(&workers->has_work);
    }
    tess_mutex_unlock(&workers->mutex);
    const bool is_finished = job->run(job, worker);
    tess_mutex_lock(&workers->mutex);
    if (is_finished) {
        append(&workers->finished, job);
        tess_condition_wake_one(&workers->has_results);
    }
}

static void run_thread(void *argument) {
    tess_workers *workers = argument;
    tess_mutex_lock(&workers->mutex);
    const uint32_t worker = workers->numbered_threads++;
    while (!workers->closing) {
        if (workers->waiting.first != NULL) {
            run_next(workers, worker);
        } else {
            tess_condition_wait(&workers->has_work, &workers->mutex);
        }
    }
    tess_mutex_unlock(&workers->mutex);
}

tess_workers *tess_workers_create(const tess_allocator *allocator, uint32_t thread_count) {
    tess_workers *workers = tess_allocate(allocator, 1, sizeof *workers);
    tess_thread *threads = tess_allocate(allocator, thread_count, sizeof *threads);
    if (workers == NULL || threads == NULL) {
        tess_release(allocator, workers);
        tess_release(allocator, threads);
        return NULL;
    }
    workers->allocator = allocator != NULL ? *allocator : (tess_allocator){0};
    workers->threads = threads;
    tess_mutex_begin(&workers->mutex);
    tess_condition_begin(&workers->has_work);
    tess_condition_begin(&workers->has_results);
    while (workers->thread_count < thread_count &&
           tess_thread_start(&threads[workers->thread_count], run_thread, workers)) {
        workers->thread_count++;
    }
    return workers;
}

void tess_workers_destroy(tess_workers *workers) {
    if (workers == NULL) {
        return;
    }
    tess_mutex_lock(&workers->mutex);
    workers->closing = true;
    tess_condition_wake_all(&workers->has_work);
    tess_mutex_unlock(&workers->mutex);
    for (uint32_t index = 0; index < workers->thread_count; index++) {
        tess_thread_join(&workers->threads[index]);
    }
    tess_condition_end(&workers->has_work);
    tess_condition_end(&workers->has_results);
    tess_mutex_end(&workers->mutex);
    const tess_allocator allocator = workers->allocator;
    tess_release(&allocator, workers->threads);
    tess_release(&allocator, workers);
}

void tess_workers_push(tess_workers *workers, tess_background_job *jobs) {
    tess_mutex_lock(&workers->mutex);
    while (jobs != NULL) {
        tess_background_job *job = jobs;
        jobs = job->next;
        append(&workers->waiting, job);
    }
    while (workers->thread_count == 0 && workers->waiting.first != NULL) {
        run_next(workers, 0);
    }
    tess_condition_wake_one(&workers->has_work);
    tess_mutex_unlock(&workers->mutex);
}

tess_background_job *tess_workers_collect(tess_workers *workers, bool wait) {
    tess_mutex_lock(&workers->mutex);
    while (wait && workers->finished.first == NULL) {
        tess_condition_wait(&workers->has_results, &workers->mutex);
    }
    tess_background_job *finished = workers->finished.first;
    workers->finished.first = NULL;
    tess_mutex_unlock(&workers->mutex);
    return finished;
}
