#include "os_process.h"

#ifndef _WIN32

#include <dlfcn.h>
#include <signal.h>
#include <sys/resource.h>
#include <time.h>
#include <unistd.h>

#ifdef __GLIBC__
#include <malloc.h>
#endif

static const int signals[] = {SIGINT, SIGTERM, SIGHUP, SIGXFSZ};
#define SIGNAL_COUNT (sizeof signals / sizeof signals[0])

char **tess_os_begin_program(char **arguments) {
    return arguments;
}

void tess_os_sleep(double seconds) {
    const time_t whole = (time_t)seconds;
    const struct timespec span = {.tv_sec = whole, .tv_nsec = (long)((seconds - (double)whole) * 1e9)};
    nanosleep(&span, NULL);
}

bool tess_os_is_terminal(FILE *stream) {
    return isatty(fileno(stream)) == 1;
}

void *tess_os_load_library(const char *name, const char **cause) {
    void *library = dlopen(name, RTLD_NOW | RTLD_LOCAL);
    *cause = dlerror();
    return library;
}

tess_os_function tess_os_find_function(void *library, const char *name) {
    // ISO C has no cast between the two kinds of pointer.
    const union {
        void *data;
        tess_os_function function;
    } found = {dlsym(library, name)};
    return found.function;
}

uint64_t tess_os_peak_resident_bytes(void) {
    struct rusage usage = {0};
    getrusage(RUSAGE_SELF, &usage);
#ifdef __APPLE__
    return (uint64_t)usage.ru_maxrss;
#else
    return (uint64_t)usage.ru_maxrss * 1024;
#endif
}

// glibc otherwise raises this threshold as large blocks are freed, and then keeps them, in a heap for each thread.
void tess_os_return_large_blocks(void) {
#ifdef __GLIBC__
    mallopt(M_MMAP_THRESHOLD, 1 << 20);
#endif
}

uint32_t tess_os_catch_signals(void (*handler)(int signal)) {
    uint32_t caught = 0;
    for (size_t i = 0; i < SIGNAL_COUNT; i++) {
        const int once = signals[i] == SIGINT ? (int)SA_RESETHAND : 0;
        const struct sigaction action = {.sa_handler = handler, .sa_flags = SA_RESTART | once};
        struct sigaction earlier;
        if (sigaction(signals[i], NULL, &earlier) == 0 && earlier.sa_handler == SIG_DFL &&
            sigaction(signals[i], &action, NULL) == 0) {
            caught |= 1u << i;
        }
    }
    return caught;
}

void tess_os_release_signals(uint32_t caught) {
    for (size_t i = 0; i < SIGNAL_COUNT; i++) {
        if ((caught >> i & 1) != 0) {
            signal(signals[i], SIG_DFL);
        }
    }
}

#endif
