#include "watch.h"

#include <pthread.h>

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t changed = PTHREAD_COND_INITIALIZER;
static uint32_t allowed = ANY_NUMBER;
static uint32_t held, running, finished;
static _Thread_local uint32_t on_this_thread;

static void announce_and_unlock(void) {
    pthread_cond_broadcast(&changed);
    pthread_mutex_unlock(&lock);
}

tess_status watched_build(const tess_geometry *geometries, uint32_t count, const tess_build_options *options,
                          tess_hierarchy **hierarchies, tess_error *error) {
    on_this_thread++;
    pthread_mutex_lock(&lock);
    held++;
    pthread_cond_broadcast(&changed);
    while (allowed == 0) {
        pthread_cond_wait(&changed, &lock);
    }
    held--;
    allowed--;
    running++;
    announce_and_unlock();
    const tess_status status = tess_hierarchy_build(geometries, count, options, hierarchies, error);
    pthread_mutex_lock(&lock);
    running--;
    finished++;
    announce_and_unlock();
    return status;
}

uint32_t builds_on_this_thread(void) {
    return on_this_thread;
}

uint32_t builds_finished(void) {
    pthread_mutex_lock(&lock);
    const uint32_t count = finished;
    pthread_mutex_unlock(&lock);
    return count;
}

void allow_builds(uint32_t count) {
    pthread_mutex_lock(&lock);
    allowed = count;
    announce_and_unlock();
}

void wait_for_held_build(void) {
    pthread_mutex_lock(&lock);
    while (allowed > 0 || running > 0 || held == 0) {
        pthread_cond_wait(&changed, &lock);
    }
    pthread_mutex_unlock(&lock);
}
