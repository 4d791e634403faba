#include "os_threads.h"

#ifndef _WIN32

#include <errno.h>
#include <time.h>
#include <unistd.h>

uint32_t tess_core_count(void) {
    const long count = sysconf(_SC_NPROCESSORS_ONLN);
    return count > 1 ? (uint32_t)count : 1;
}

double tess_os_seconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

void tess_mutex_begin(tess_mutex *mutex) {
    pthread_mutex_init(&mutex->native, NULL);
}

void tess_mutex_end(tess_mutex *mutex) {
    pthread_mutex_destroy(&mutex->native);
}

void tess_mutex_lock(tess_mutex *mutex) {
    pthread_mutex_lock(&mutex->native);
}

void tess_mutex_unlock(tess_mutex *mutex) {
    pthread_mutex_unlock(&mutex->native);
}

void tess_condition_begin(tess_condition *condition) {
    pthread_cond_init(&condition->native, NULL);
}

void tess_condition_end(tess_condition *condition) {
    pthread_cond_destroy(&condition->native);
}

void tess_condition_wake_one(tess_condition *condition) {
    pthread_cond_signal(&condition->native);
}

void tess_condition_wake_all(tess_condition *condition) {
    pthread_cond_broadcast(&condition->native);
}

void tess_condition_wait(tess_condition *condition, tess_mutex *mutex) {
    pthread_cond_wait(&condition->native, &mutex->native);
}

static void *run_thread(void *argument) {
    const tess_thread *thread = argument;
    thread->run(thread->argument);
    return NULL;
}

bool tess_thread_start(tess_thread *thread, void (*run)(void *argument), void *argument) {
    *thread = (tess_thread){.run = run, .argument = argument};
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, TESS_STACK_BYTES);
    const int failure = pthread_create(&thread->native, &attributes, run_thread, thread);
    pthread_attr_destroy(&attributes);
    errno = failure;
    return failure == 0;
}

void tess_thread_join(tess_thread *thread) {
    pthread_join(thread->native, NULL);
}

tess_thread_id tess_thread_current(void) {
    return pthread_self();
}

bool tess_thread_is_current(tess_thread_id id) {
    return pthread_equal(id, pthread_self()) != 0;
}

#endif
