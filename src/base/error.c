#include "base/error.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

const char *tess_status_name(tess_status status) {
#define TESS_ERROR_CASE(name) \
    case TESS_ERROR_##name:   \
        return "TESS_ERROR_" #name;
    switch (status) {
    case TESS_OK:
        return "TESS_OK";
        TESS_ERRORS(TESS_ERROR_CASE)
    }
    return "not a tess_status";
}

void tess_error_set(tess_error *error, tess_status status, const char *format, ...) {
    if (error == NULL) {
        return;
    }
    error->status = status;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(error->message, sizeof error->message, format, arguments);
    va_end(arguments);
}

void tess_error_prefix(tess_error *error, const char *format, ...) {
    if (error == NULL) {
        return;
    }
    const tess_error cause = *error;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(error->message, sizeof error->message, format, arguments);
    va_end(arguments);
    const size_t used = strlen(error->message);
    const int room = (int)(sizeof error->message - 1 - used);
    snprintf(error->message + used, sizeof error->message - used, "%.*s", room, cause.message);
}
