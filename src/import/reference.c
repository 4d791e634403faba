#include "import/reference.h"

#include "import/text.h"

#include <dirent.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define PATH_ROOM 4096

size_t tess_folder_length(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash != NULL ? (size_t)(slash + 1 - path) : 0;
}

// Respells the last name in `path` as its folder has it. Of several matches the least wins, so that the order in
// which the folder is listed does not matter.
static bool match_last_name(char *path) {
    char *name = path + tess_folder_length(path);
    char folder_path[PATH_ROOM + 1];
    snprintf(folder_path, sizeof folder_path, "%.*s.", (int)(name - path), path);
    DIR *folder = opendir(folder_path);
    if (folder == NULL) {
        return false;
    }
    bool found = false;
    for (const struct dirent *entry = readdir(folder); entry != NULL; entry = readdir(folder)) {
        if (tess_text_is(tess_text_of_string(name), entry->d_name) && (!found || strcmp(entry->d_name, name) < 0)) {
            memcpy(name, entry->d_name, strlen(name) + 1);
            found = true;
        }
    }
    closedir(folder);
    return found;
}

// Whether `path` exists once the names from `start` on are respelt in another letter case.
static bool match_case(char *path, size_t start) {
    if (tess_file_exists(path)) {
        return true;
    }
    for (char *end = path + start;; end++) {
        const char letter = *end;
        if ((letter != '/' && letter != '\0') || end == path) {
            continue;
        }
        *end = '\0';
        const bool found = tess_file_exists(path) || match_last_name(path);
        *end = letter;
        if (!found || letter == '\0') {
            return found;
        }
    }
}

// With every link and ".." followed.
static bool is_within(const char *folder, const char *path) {
    char real_folder[PATH_MAX];
    char real_path[PATH_MAX];
    if (realpath(folder, real_folder) == NULL || realpath(path, real_path) == NULL) {
        return false;
    }
    const size_t length = strcmp(real_folder, "/") == 0 ? 0 : strlen(real_folder);
    return strncmp(real_path, real_folder, length) == 0 && real_path[length] == '/';
}

static bool is_absolute(const char *name) {
    return name[0] == '/' || (name[0] != '\0' && name[1] == ':' && name[2] == '/');
}

static bool try_name(const tess_importer *importer, const char *name, char path[PATH_ROOM]) {
    const size_t folder_length = name[0] == '/' ? 0 : tess_folder_length(importer->path);
    const int length = snprintf(path, PATH_ROOM, "%.*s%s", (int)folder_length, importer->path, name);
    return length < PATH_ROOM && match_case(path, folder_length);
}

// Leaves in `path` where the file is, or else where it should have been.
static bool find_file(const tess_importer *importer, const char *written, char path[PATH_ROOM]) {
    char name[PATH_ROOM];
    snprintf(name, sizeof name, "%s", written);
    for (char *backslash = strchr(name, '\\'); backslash != NULL; backslash = strchr(backslash, '\\')) {
        *backslash = '/';
    }
    if (try_name(importer, name, path)) {
        return true;
    }
    // "C:/Users/me/ship/maps/hull.png" has usually become "maps/hull.png" or "hull.png" beside the model.
    for (const char *slash = strchr(name, '/'); slash != NULL && is_absolute(name); slash = strchr(slash + 1, '/')) {
        if (slash[1] != '/' && try_name(importer, slash + 1, path)) {
            return true;
        }
    }
    return false;
}

bool tess_reference_exists(const tess_importer *importer, const char *name) {
    char path[PATH_ROOM];
    return find_file(importer, name, path);
}

tess_status tess_reference_read_file(tess_importer *importer, const char *name, tess_bytes *bytes) {
    if (name[0] == '\0' || strlen(importer->path) + strlen(name) >= PATH_ROOM) {
        return TESS_FAIL(importer->error, TESS_ERROR_FILE, "the file name '%.60s' is empty or too long", name);
    }
    char path[PATH_ROOM];
    const bool exists = find_file(importer, name, path);
    // A missing file gets the same answer as one outside, so that a model cannot probe for what is there.
    if (importer->options.confine_to != NULL && !(exists && is_within(importer->options.confine_to, path))) {
        return TESS_FAIL(importer->error, TESS_ERROR_FILE,
                         "'%.200s' is not a file within '%s', to which the model is confined", name,
                         importer->options.confine_to);
    }
    const tess_allocator allocator = tess_pool_allocator(&importer->scratch);
    TESS_TRY(tess_file_read(path, &allocator, bytes, importer->error));
    importer->bytes_read += bytes->size;
    return TESS_OK;
}

// Either alphabet of RFC 4648. Negative for any other letter.
static int base64_value(char letter) {
    if (letter >= 'A' && letter <= 'Z') {
        return letter - 'A';
    }
    if (letter >= 'a' && letter <= 'z') {
        return letter - 'a' + 26;
    }
    if (letter >= '0' && letter <= '9') {
        return letter - '0' + 52;
    }
    return letter == '+' || letter == '-' ? 62 : letter == '/' || letter == '_' ? 63 : -1;
}

static tess_status decode_base64(tess_importer *importer, char *data, size_t *size) {
    uint32_t bits = 0;
    unsigned bit_count = 0;
    size_t written = 0;
    for (size_t i = 0; i < *size; i++) {
        const int value = base64_value(data[i]);
        if (value >= 0) {
            bits = bits << 6 | (uint32_t)value;
            bit_count += 6;
        } else if (data[i] != '=' && !tess_is_blank(data[i]) && !tess_is_line_end(data[i])) {
            return TESS_MALFORMED(importer, "a data URI is not base64 at letter %zu", i + 1);
        }
        if (bit_count >= 8) {
            bit_count -= 8;
            data[written++] = (char)(bits >> bit_count);
        }
    }
    *size = written;
    return TESS_OK;
}

static int hex_value(char letter) {
    const char *digits = "0123456789abcdef0123456789ABCDEF";
    const char *found = letter != '\0' ? strchr(digits, letter) : NULL;
    return found != NULL ? (int)(found - digits) % 16 : -1;
}

// A percent sign without two digits after it stands for itself.
static tess_status decode_percents(tess_importer *importer, const char *text, char **decoded, size_t *size) {
    TESS_TRY(TESS_NEW(&importer->scratch, *decoded, strlen(text) + 1));
    for (*size = 0; *text != '\0'; (*size)++) {
        const bool is_escape = text[0] == '%' && hex_value(text[1]) >= 0 && hex_value(text[2]) >= 0;
        (*decoded)[*size] = (char)(is_escape ? 16 * hex_value(text[1]) + hex_value(text[2]) : text[0]);
        text += is_escape ? 3 : 1;
    }
    return TESS_OK;
}

static tess_status read_data_uri(tess_importer *importer, const char *uri, tess_bytes *bytes) {
    const char *comma = strchr(uri, ',');
    if (comma == NULL) {
        return TESS_MALFORMED(importer, "a data URI has no comma before its data");
    }
    char *data = NULL;
    TESS_TRY(decode_percents(importer, comma + 1, &data, &bytes->size));
    bytes->data = (const uint8_t *)data;
    const bool is_base64 = tess_text_ends_with((tess_text){uri, comma}, ";base64");
    return is_base64 ? decode_base64(importer, data, &bytes->size) : TESS_OK;
}

tess_status tess_reference_read_uri(tess_importer *importer, const char *uri, tess_bytes *bytes) {
    const tess_text text = tess_text_of_string(uri);
    if (tess_text_starts_with(text, "data:")) {
        return read_data_uri(importer, uri, bytes);
    }
    if (tess_text_starts_with(text, "file:///")) {
        uri += strlen("file://");
    } else if (strstr(uri, "://") != NULL || tess_text_starts_with(text, "//")) {
        return TESS_UNSUPPORTED(importer, "'%.200s' is not fetched; put it beside the model and name it by its path",
                                uri);
    }
    char *name = NULL;
    size_t length = 0;
    TESS_TRY(decode_percents(importer, uri, &name, &length));
    if (length != strlen(name)) {
        return TESS_MALFORMED(importer, "the URI '%.200s' holds a zero byte", uri);
    }
    const tess_status status = tess_reference_read_file(importer, name, bytes);
    if (status != TESS_ERROR_FILE || strcmp(name, uri) == 0) {
        return status;
    }
    // Some exporters do not encode at all, so the percent sign may belong to the name.
    const tess_error first_failure = *importer->error;
    const tess_status second = tess_reference_read_file(importer, uri, bytes);
    *importer->error = first_failure;
    return second;
}
