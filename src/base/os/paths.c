#include "os_paths.h"

#include <errno.h>
#include <stdio.h>

#ifdef _WIN32
#define ON_WINDOWS true
#else
#define ON_WINDOWS false
#endif

static bool is_divider(char letter) {
    return letter == '/' || (ON_WINDOWS && letter == '\\');
}

static bool has_drive(const char *path) {
    return ON_WINDOWS && path[0] != '\0' && path[1] == ':';
}

size_t tess_folder_length(const char *path) {
    size_t length = has_drive(path) ? 2 : 0;
    for (size_t i = 0; path[i] != '\0'; i++) {
        if (is_divider(path[i])) {
            length = i + 1;
        }
    }
    return length;
}

bool tess_path_is_remote(const char *path) {
    return ON_WINDOWS && is_divider(path[0]) && (is_divider(path[1]) || path[1] == '?');
}

bool tess_path_beside(const char *path, const char *name, char result[TESS_PATH_BYTES]) {
    const int folder_length = is_divider(name[0]) || has_drive(name) ? 0 : (int)tess_folder_length(path);
    if (snprintf(result, TESS_PATH_BYTES, "%.*s%s", folder_length, path, name) >= TESS_PATH_BYTES) {
        errno = ENAMETOOLONG;
        return false;
    }
    return true;
}

static int lower_case(char letter) {
    return letter >= 'A' && letter <= 'Z' ? letter - 'A' + 'a' : letter;
}

bool tess_names_match(const char *a, const char *b, size_t most_bytes) {
    for (size_t i = 0; i < most_bytes && (a[i] != '\0' || b[i] != '\0'); i++) {
        if (lower_case(a[i]) != lower_case(b[i])) {
            return false;
        }
    }
    return true;
}
