#include "base/workers.h"

#include "base/memory.h"

#include <pthread.h>

// Some systems give a new thread as little as 128 KiB.
#define STACK_BYTES ((size_t)2 << 20)

typedef struct job_list {
    tess_background_job *first, *last;
} job_list;

struct tess_workers {
    tess_allocator allocator;
    pthread_t *threads;
    uint32_t thread_count;
    pthread_mutex_t mutex; // Guards what follows.
    pthread_cond_t has_work, has_results;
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
        pthread_cond_signal(&workers->has_work);
    }
    pthread_mutex_unlock(&workers->mutex);
    const bool is_finished = job->run(job, worker);
    pthread_mutex_lock(&workers->mutex);
    if (is_finished) {
        append(&workers->finished, job);
        pthread_cond_signal(&workers->has_results);
    }
}

static void *run_thread(void *argument) {
    tess_workers *workers = argument;
    pthread_mutex_lock(&workers->mutex);
    const uint32_t worker = workers->numbered_threads++;
    while (!workers->closing) {
        if (workers->waiting.first != NULL) {
            run_next(workers, worker);
        } else {
            pthread_cond_wait(&workers->has_work, &workers->mutex);
        }
    }
    pthread_mutex_unlock(&workers->mutex);
    return NULL;
}

tess_workers *tess_workers_create(const tess_allocator *allocator, uint32_t thread_count) {
    tess_workers *workers = tess_allocate(allocator, 1, sizeof *workers);
    pthread_t *threads = tess_allocate(allocator, thread_count, sizeof *threads);
    if (workers == NULL || threads == NULL) {
        tess_release(allocator, workers);
        tess_release(allocator, threads);
        return NULL;
    }
    workers->allocator = allocator != NULL ? *allocator : (tess_allocator){0};
    workers->threads = threads;
    pthread_mutex_init(&workers->mutex, NULL);
    pthread_cond_init(&workers->has_work, NULL);
    pthread_cond_init(&workers->has_results, NULL);
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, STACK_BYTES);
    while (workers->thread_count < thread_count &&
           pthread_create(&threads[workers->thread_count], &attributes, run_thread, workers) == 0) {
        workers->thread_count++;
    }
    pthread_attr_destroy(&attributes);
    return workers;
}

void tess_workers_destroy(tess_workers *workers) {
    if (workers == NULL) {
        return;
    }
    pthread_mutex_lock(&workers->mutex);
    workers->closing = true;
    pthread_cond_broadcast(&workers->has_work);
    pthread_mutex_unlock(&workers->mutex);
    for (uint32_t index = 0; index < workers->thread_count; index++) {
        pthread_join(workers->threads[index], NULL);
    }
    pthread_cond_destroy(&workers->has_work);
    pthread_cond_destroy(&workers->has_results);
    pthread_mutex_destroy(&workers->mutex);
    const tess_allocator allocator = workers->allocator;
    tess_release(&allocator, workers->threads);
    tess_release(&allocator, workers);
}

void tess_workers_push(tess_workers *workers, tess_background_job *jobs) {
    pthread_mutex_lock(&workers->mutex);
    while (jobs != NULL) {
        tess_background_job *job = jobs;
        jobs = job->next;
        append(&workers->waiting, job);
    }
    while (workers->thread_count == 0 && workers->waiting.first != NULL) {
        run_next(workers, 0);
    }
    pthread_cond_signal(&workers->has_work);
    pthread_mutex_unlock(&workers->mutex);
}

tess_background_job *tess_workers_collect(tess_workers *workers, bool wait) {
    pthread_mutex_lock(&workers->mutex);
    while (wait && workers->finished.first == NULL) {
        pthread_cond_wait(&workers->has_results, &workers->mutex);
    }
    tess_background_job *finished = workers->finished.first;
    workers->finished.first = NULL;
    pthread_mutex_unlock(&workers->mutex);
    return finished;
}
