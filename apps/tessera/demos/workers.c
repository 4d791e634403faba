#include "demos/workers.h"

#include "report.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define LEAST_THREADS 2
#define MOST_THREADS 64

struct workers {
    pthread_t threads[MOST_THREADS];
    uint32_t thread_count;

    pthread_mutex_t lock; // Guards the rest. It is never held during a job.
    pthread_cond_t has_work, is_done;
    worker_job *job;
    void *context;
    uint32_t count, begun, finished;
    bool stopping;
};

static void *work(void *argument) {
    workers *crew = argument;
    pthread_mutex_lock(&crew->lock);
    while (!crew->stopping) {
        if (crew->begun == crew->count) {
            pthread_cond_wait(&crew->has_work, &crew->lock);
            continue;
        }
        const uint32_t index = crew->begun++;
        pthread_mutex_unlock(&crew->lock);
        crew->job(crew->context, index);
        pthread_mutex_lock(&crew->lock);
        if (++crew->finished == crew->count) {
            pthread_cond_signal(&crew->is_done);
        }
    }
    pthread_mutex_unlock(&crew->lock);
    return NULL;
}

static uint32_t count_threads(uint32_t spare_cores) {
    const long cores = sysconf(_SC_NPROCESSORS_ONLN) - (long)spare_cores;
    if (cores < LEAST_THREADS) {
        return LEAST_THREADS;
    }
    return cores < MOST_THREADS ? (uint32_t)cores : MOST_THREADS;
}

workers *workers_create(uint32_t spare_cores) {
    workers *crew = allocate(1, sizeof *crew);
    if (crew == NULL) {
        return NULL;
    }
    *crew = (workers){
        .lock = PTHREAD_MUTEX_INITIALIZER, .has_work = PTHREAD_COND_INITIALIZER, .is_done = PTHREAD_COND_INITIALIZER};
    for (const uint32_t wanted = count_threads(spare_cores); crew->thread_count < wanted; crew->thread_count++) {
        const int failure = pthread_create(&crew->threads[crew->thread_count], NULL, work, crew);
        if (failure != 0) {
            report_error("cannot start a worker thread: %s", strerror(failure));
            workers_destroy(crew);
            return NULL;
        }
    }
    return crew;
}

void workers_start(workers *crew, worker_job *job, void *context, uint32_t count) {
    pthread_mutex_lock(&crew->lock);
    crew->job = job;
    crew->context = context;
    crew->count = count;
    crew->begun = 0;
    crew->finished = 0;
    pthread_cond_broadcast(&crew->has_work);
    pthread_mutex_unlock(&crew->lock);
}

bool workers_are_done(workers *crew) {
    pthread_mutex_lock(&crew->lock);
    const bool done = crew->finished == crew->count;
    pthread_mutex_unlock(&crew->lock);
    return done;
}

void workers_wait(workers *crew) {
    pthread_mutex_lock(&crew->lock);
    while (crew->finished < crew->count) {
        pthread_cond_wait(&crew->is_done, &crew->lock);
    }
    pthread_mutex_unlock(&crew->lock);
}

void workers_destroy(workers *crew) {
    if (crew == NULL) {
        return;
    }
    pthread_mutex_lock(&crew->lock);
    crew->stopping = true;
    pthread_cond_broadcast(&crew->has_work);
    pthread_mutex_unlock(&crew->lock);
    for (uint32_t i = 0; i < crew->thread_count; i++) {
        pthread_join(crew->threads[i], NULL);
    }
    pthread_cond_destroy(&crew->has_work);
    pthread_cond_destroy(&crew->is_done);
    pthread_mutex_destroy(&crew->lock);
    free(crew);
}
