#include "os_threads.h"

#ifdef _WIN32

#include "windows_support.h"

#include <process.h>

_Static_assert(sizeof(SRWLOCK) == sizeof(tess_mutex) && sizeof(CONDITION_VARIABLE) == sizeof(tess_condition),
               "os_threads.h stands in for these, so that its users need not include windows.h");

uint32_t tess_core_count(void) {
    const DWORD count = GetActiveProcessorCount(ALL_PROCESSOR_GROUPS);
    return count > 1 ? count : 1;
}

double tess_os_seconds(void) {
    LARGE_INTEGER ticks;
    LARGE_INTEGER ticks_a_second;
    QueryPerformanceCounter(&ticks);
    QueryPerformanceFrequency(&ticks_a_second);
    return (double)ticks.QuadPart / (double)ticks_a_second.QuadPart;
}

void tess_mutex_begin(tess_mutex *mutex) {
    InitializeSRWLock((SRWLOCK *)mutex);
}

void tess_mutex_end(tess_mutex *mutex) {
    (void)mutex;
}

void tess_mutex_lock(tess_mutex *mutex) {
    AcquireSRWLockExclusive((SRWLOCK *)mutex);
}

void tess_mutex_unlock(tess_mutex *mutex) {
    ReleaseSRWLockExclusive((SRWLOCK *)mutex);
}

void tess_condition_begin(tess_condition *condition) {
    InitializeConditionVariable((CONDITION_VARIABLE *)condition);
}

void tess_condition_end(tess_condition *condition) {
    (void)condition;
}

void tess_condition_wake_one(tess_condition *condition) {
    WakeConditionVariable((CONDITION_VARIABLE *)condition);
}

void tess_condition_wake_all(tess_condition *condition) {
    WakeAllConditionVariable((CONDITION_VARIABLE *)condition);
}

void tess_condition_wait(tess_condition *condition, tess_mutex *mutex) {
    SleepConditionVariableSRW((CONDITION_VARIABLE *)condition, (SRWLOCK *)mutex, INFINITE, 0);
}

static unsigned __stdcall run_thread(void *argument) {
    const tess_thread *thread = argument;
    thread->run(thread->argument);
    return 0;
}

bool tess_thread_start(tess_thread *thread, void (*run)(void *argument), void *argument) {
    *thread = (tess_thread){.run = run, .argument = argument};
    thread->native =
        (HANDLE)_beginthreadex(NULL, TESS_STACK_BYTES, run_thread, thread, STACK_SIZE_PARAM_IS_A_RESERVATION, NULL);
    return thread->native != NULL;
}

void tess_thread_join(tess_thread *thread) {
    WaitForSingleObject(thread->native, INFINITE);
    CloseHandle(thread->native);
}

tess_thread_id tess_thread_current(void) {
    return GetCurrentThreadId();
}

bool tess_thread_is_current(tess_thread_id id) {
    return id == GetCurrentThreadId();
}

#endif
