#include "import/common/reference.h"

#include "base/os/os_files.h"
#include "import/common/text.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

typedef struct name_search {
    char *name;
    bool found;
} name_search;

// Of several matches the least wins, so that the order in which the folder is listed does not matter.
static void offer_name(void *user, const char *name) {
    name_search *search = user;
    if (tess_text_is(tess_text_of_string(search->name), name) && (!search->found || strcmp(name, search->name) < 0)) {
        memcpy(search->name, name, strlen(name) + 1);
        search->found = true;
    }
}

// Respells the last name in `path` as its folder has it.
static bool match_last_name(char *path) {
    name_search search = {.name = path + tess_folder_length(path)};
    char folder[TESS_PATH_BYTES];
    return tess_path_beside(path, ".", folder) && tess_os_list(folder, offer_name, &search) && search.found;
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

// Where exporters put textures and materials, in a model's folder or beside it.
static const char *const usual_folders[] = {"textures",     "texture",   "tex",      "maps", "images",
                                            "sourceimages", "materials", "material", "mtl"};

// What follows `folder` in `path`, or NULL if it lies elsewhere. Both have been resolved.
static const char *path_below(const char *folder, const char *path) {
    // Only a root ends in a slash.
    size_t length = strlen(folder);
    length -= folder[length - 1] == '/' ? 1 : 0;
    return strncmp(path, folder, length) == 0 && path[length] == '/' ? path + length + 1 : NULL;
}

static const char *path_below_model(const tess_importer *importer, const char *way, const char *path) {
    char folder[TESS_PATH_BYTES];
    char resolved[TESS_PATH_BYTES];
    return tess_path_beside(importer->path, way, folder) && tess_os_resolve(folder, resolved)
               ? path_below(resolved, path)
               : NULL;
}

static bool starts_in_usual_folder(const char *path) {
    const tess_text first = {path, path + strcspn(path, "/")};
    bool is_usual = false;
    for (size_t i = 0; i < TESS_COUNT(usual_folders); i++) {
        is_usual = is_usual || tess_text_is(first, usual_folders[i]);
    }
    return is_usual && *first.end == '/';
}

// Judged with every link and ".." followed.
static bool may_read(const tess_importer *importer, const char *path) {
    const char *confinement = importer->options.confine_to;
    char resolved[TESS_PATH_BYTES];
    char folder[TESS_PATH_BYTES];
    if (!tess_os_resolve(path, resolved)) {
        return false;
    }
    if (confinement != NULL) {
        return strcmp(confinement, "/") == 0 ||
               (tess_os_resolve(confinement, folder) && path_below(folder, resolved) != NULL);
    }
    const char *rest = path_below_model(importer, ".", resolved);
    if (rest == NULL) {
        rest = path_below_model(importer, "..", resolved);
        rest = rest != NULL && starts_in_usual_folder(rest) ? rest : NULL;
    }
    // A model may have been saved in a home folder, whose hidden folders hold keys.
    return rest != NULL && rest[0] != '.' && strstr(rest, "/.") == NULL;
}

typedef struct file_search {
    const tess_importer *importer;
    char path[TESS_PATH_BYTES];
    bool is_found;
} file_search;

static void try_name(file_search *search, const char *name) {
    search->is_found =
        search->is_found ||
        (!tess_path_is_remote(name) && tess_path_beside(search->importer->path, name, search->path) &&
         match_case(search->path, strlen(search->path) - strlen(name)) && may_read(search->importer, search->path));
}

static void try_in_usual_folders(file_search *search, const char *way, const char *name) {
    for (size_t i = 0; i < TESS_COUNT(usual_folders); i++) {
        char inside[TESS_PATH_BYTES];
        if (snprintf(inside, sizeof inside, "%s%s/%s", way, usual_folders[i], name) < (int)sizeof inside) {
            try_name(search, inside);
        }
    }
}

static void with_forward_slashes(const char *written, char name[TESS_PATH_BYTES]) {
    snprintf(name, TESS_PATH_BYTES, "%s", written);
    for (char *backslash = strchr(name, '\\'); backslash != NULL; backslash = strchr(backslash, '\\')) {
        *backslash = '/';
    }
}

static void try_every_place(file_search *search, const char *name) {
    try_name(search, name);
    // "C:/Users/me/ship/maps/hull.png" or "../../ship/maps/hull.png" has usually become "maps/hull.png" or "hull.png"
    // beside the model, or has been packed into "textures".
    const char *last = name;
    for (const char *slash = strchr(name, '/'); slash != NULL; slash = strchr(slash + 1, '/')) {
        last = slash + 1;
        if (*last != '/' && *last != '\0') {
            try_name(search, last);
        }
    }
    if (*last != '\0') {
        try_in_usual_folders(search, "", last);
        try_in_usual_folders(search, "../", last);
    }
}

// Leaves in `path` where the file is, or else where it should have been.
static file_search find_file(const tess_importer *importer, const char *written) {
    char name[TESS_PATH_BYTES];
    char respelt[TESS_PATH_BYTES];
    with_forward_slashes(written, name);
    file_search search = {.importer = importer};
    try_every_place(&search, name);
    if (!search.is_found && tess_text_from_latin1(name, respelt, sizeof respelt)) {
        try_every_place(&search, respelt);
    }
    const size_t length = tess_text_decode_percents(name, respelt);
    if (!search.is_found && length == strlen(respelt) && length < strlen(name)) {
        try_every_place(&search, respelt);
    }
    if (!search.is_found && (tess_path_is_remote(name) || !tess_path_beside(importer->path, name, search.path))) {
        search.path[0] = '\0';
    }
    return search;
}

bool tess_reference_exists(const tess_importer *importer, const char *name) {
    return find_file(importer, name).is_found;
}

static tess_status note_search(tess_importer *importer, const file_search *search, tess_bytes content) {
    return search->path[0] != '\0' ? tess_import_note_file(importer, search->path, content) : TESS_OK;
}

tess_status tess_reference_note_file(tess_importer *importer, const char *name) {
    const file_search search = find_file(importer, name);
    return note_search(importer, &search, (tess_bytes){0});
}

static bool leads_out_of_folder(const char *name) {
    return name[0] == '/' || name[0] == '\\' || name[1] == ':' || strstr(name, "..") != NULL;
}

// Outside the model's folder a missing file gets the same answer as a forbidden one, so that nothing can be probed for.
static tess_status refuse_file(tess_importer *importer, const char *name, const char *path) {
    if (importer->options.confine_to != NULL) {
        return TESS_FAIL(importer->error, TESS_ERROR_FILE,
                         "'%.150s' is not a file within '%.100s', to which the model is confined", name,
                         importer->options.confine_to);
    }
    if (!leads_out_of_folder(name) && !tess_file_exists(path)) {
        return TESS_FAIL(importer->error, TESS_ERROR_FILE, "cannot read '%.200s': %s", path, strerror(ENOENT));
    }
    return TESS_FAIL(
        importer->error, TESS_ERROR_FILE,
        "'%.100s' is not in or beside the model's folder, to which it is confined; if you trust the model, "
        "widen that with --confine DIR (confine_to)",
        name);
}

tess_status tess_reference_read_file(tess_importer *importer, const char *name, tess_bytes *bytes) {
    if (name[0] == '\0' || strlen(importer->path) + strlen(name) >= TESS_PATH_BYTES) {
        return TESS_FAIL(importer->error, TESS_ERROR_FILE, "the file name '%.60s' is empty or too long", name);
    }
    const file_search search = find_file(importer, name);
    const tess_allocator allocator = tess_arena_allocator(&importer->scratch);
    const tess_status status = search.is_found ? tess_file_read(search.path, &allocator, bytes, importer->error)
                                               : refuse_file(importer, name, search.path);
    const tess_bytes content = status == TESS_OK ? *bytes : (tess_bytes){0};
    importer->bytes_read += content.size;
    TESS_TRY(note_search(importer, &search, content));
    return status;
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

static tess_status decode_percents(tess_importer *importer, const char *text, char **decoded, size_t *size) {
    TESS_TRY(TESS_NEW(&importer->scratch, *decoded, strlen(text) + 1));
    *size = tess_text_decode_percents(text, *decoded);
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

tess_status tess_reference_note_uri(tess_importer *importer, const char *uri) {
    const tess_text text = tess_text_of_string(uri);
    if (tess_text_starts_with(text, "data:")) {
        return TESS_OK;
    }
    char *name = NULL;
    size_t length = 0;
    TESS_TRY(decode_percents(importer, uri + (tess_text_starts_with(text, "file:///") ? strlen("file://") : 0), &name,
                             &length));
    return tess_reference_note_file(importer, name);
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
