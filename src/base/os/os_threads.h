// Threads, what they wait on, and the clock.
#ifndef TESS_OS_THREADS_H
#define TESS_OS_THREADS_H

#include <stdbool.h>
#include <stdint.h>

#ifdef _WIN32
typedef void *tess_native_mutex;
typedef void *tess_native_condition;
typedef void *tess_native_thread;
typedef unsigned long tess_thread_id;
#else
#include <pthread.h>
typedef pthread_mutex_t tess_native_mutex;
typedef pthread_cond_t tess_native_condition;
typedef pthread_t tess_native_thread;
typedef pthread_t tess_thread_id;
#endif

// Some systems give a new thread as little as 128 KiB.
#define TESS_STACK_BYTES (2u << 20)

typedef struct tess_mutex {
    tess_native_mutex native;
} tess_mutex;

typedef struct tess_condition {
    tess_native_condition native;
} tess_condition;

typedef struct tess_thread {
    tess_native_thread native;
    void (*run)(void *argument);
    void *argument;
} tess_thread;

// How many cores are online; at least 1.
uint32_t tess_core_count(void);

// Since some fixed moment. It never goes back.
double tess_os_seconds(void);

void tess_mutex_begin(tess_mutex *mutex);
void tess_mutex_end(tess_mutex *mutex);
void tess_mutex_lock(tess_mutex *mutex);
void tess_mutex_unlock(tess_mutex *mutex);

void tess_condition_begin(tess_condition *condition);
void tess_condition_end(tess_condition *condition);
void tess_condition_wake_one(tess_condition *condition);
void tess_condition_wake_all(tess_condition *condition);

// Lets go of `mutex` meanwhile. It may return without having been woken.
void tess_condition_wait(tess_condition *condition, tess_mutex *mutex);

// `thread` must stay where it is until it is joined. False, with the cause in errno, if the system grants none.
bool tess_thread_start(tess_thread *thread, void (*run)(void *argument), void *argument);
void tess_thread_join(tess_thread *thread);

tess_thread_id tess_thread_current(void);
bool tess_thread_is_current(tess_thread_id id);

#endif
