#include "base/error.h"

#include "base/utf8.h"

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

// A message may quote any bytes, and may have been cut in the middle of a character.
static void mend_utf8(char *text) {
    while (*text != '\0') {
        uint32_t code_point = 0;
        const size_t length = tess_utf8_decode(text, &code_point);
        if (length == 0) {
            *text++ = '?';
        }
        text += length;
    }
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
    mend_utf8(error->message);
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
    mend_utf8(error->message);
}
