// What a program needs of its process, and a library leaves alone.
#ifndef TESS_OS_PROCESS_H
#define TESS_OS_PROCESS_H

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

// Makes standard output carry bytes unchanged, and gives main's arguments in UTF-8. NULL if there is no memory.
char **tess_os_begin_program(char **arguments);

// May return early.
void tess_os_sleep(double seconds);

bool tess_os_is_terminal(FILE *stream);

// Loads a shared library for good, from where the program's own libraries are sought. If it cannot, it gives NULL and
// a `cause` that lasts until the next call.
void *tess_os_load_library(const char *name, const char **cause);

// NULL if the library has none of that name.
typedef void (*tess_os_function)(void);
tess_os_function tess_os_find_function(void *library, const char *name);

// The most memory that the process has had resident so far.
uint64_t tess_os_peak_resident_bytes(void);

// Has the C library hand large blocks back to the system as soon as they are freed, where it would not.
void tess_os_return_large_blocks(void);

// Has `handler` called, on any thread, in place of the signals that would end the process. A second Ctrl-C ends it all
// the same, and what nohup or a shell has set to be ignored stays so. The result is for tess_os_release_signals.
uint32_t tess_os_catch_signals(void (*handler)(int signal));
void tess_os_release_signals(uint32_t caught);

// Until tess_os_end_crash_handler, a crash or an abort on this thread writes `words` and its cause as a line of
// standard error, and ends the process with `status`. One thread at a time, and `words` must last until then.
void tess_os_begin_crash_handler(const char *words, int status);
void tess_os_end_crash_handler(void);

#endif
