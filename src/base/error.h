// Reporting failures to the caller.
#ifndef TESS_BASE_ERROR_H
#define TESS_BASE_ERROR_H

#include <tessera/base.h>

#if defined(__MINGW32__) && !defined(__clang__)
// There, plain "printf" means that of Windows' oldest C library, which MinGW replaces.
#define TESS_PRINTF(format_index) __attribute__((format(gnu_printf, format_index, (format_index) + 1)))
#elif defined(__GNUC__)
#define TESS_PRINTF(format_index) __attribute__((format(printf, format_index, (format_index) + 1)))
#else
#define TESS_PRINTF(format_index)
#endif

// Fills `error`, which may be NULL.
void tess_error_set(tess_error *error, tess_status status, const char *format, ...) TESS_PRINTF(3);

// Puts context, such as a file's name, in front of the message that `error` already holds.
void tess_error_prefix(tess_error *error, const char *format, ...) TESS_PRINTF(2);

// Fills `error` and yields `status`. A macro, so that compilers and analysers see which status comes back.
#define TESS_FAIL(error, status, ...) (tess_error_set((error), (status), __VA_ARGS__), (tess_status)(status))

// Returns from the calling function if `call` fails.
#define TESS_TRY(call)                    \
    do {                                  \
        const tess_status tried = (call); \
        if (tried != TESS_OK) {           \
            return tried;                 \
        }                                 \
    } while (0)

#endif
