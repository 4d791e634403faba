// From the file of a camera path to its keys.
#include "asset/camera_path.h"

#include "base/memory.h"
#include "base/os/os_files.h"
#include "base/suggest.h"
#include "import/common/text.h"

#include <tessera/load.h>

#include <errno.h>
#include <jansson.h>
#include <math.h>
#include <stdarg.h>
#include <string.h>

// Hours of a key for every frame. It keeps a model that was named by mistake from being read whole.
#define MOST_PATH_MIB 256u
#define FIRST_READ_BYTES 4096u

#define LARGEST_COORDINATE 1e15
#define LATEST_KEY_TIME 1e9
#define SHORTEST_LEG 1e-9

// The sine of the least angle between the line of sight and `up`.
#define LEAST_LEAN 1e-6

typedef struct parser {
    tess_camera_path *path;
    size_t key_number; // From 1; 0 outside the keys.
    tess_error *error;
} parser;

static void describe_fault(const parser *reading, const char *format, ...) {
    tess_error *error = reading->error;
    *error = (tess_error){.status = TESS_ERROR_MALFORMED};
    if (reading->key_number > 0) {
        snprintf(error->message, sizeof error->message, "key %zu of %zu: ", reading->key_number,
                 reading->path->key_count);
    }
    const size_t used = strlen(error->message);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(error->message + used, sizeof error->message - used, format, arguments);
    va_end(arguments);
    tess_text_make_printable(error->message); // It may quote the file.
}

#define REFUSE(...) (describe_fault(__VA_ARGS__), false)

// A misspelt field would otherwise pass for one that was left out. `known` ends with NULL.
static bool check_fields(const parser *reading, json_t *object, const char *const *known) {
    for (void *field = json_object_iter(object); field != NULL; field = json_object_iter_next(object, field)) {
        const char *name = json_object_iter_key(field);
        tess_suggestion nearest = tess_suggestion_begin(name, strlen(name));
        const char *const *each = known;
        for (; *each != NULL && strcmp(*each, name) != 0; each++) {
            tess_suggestion_offer(&nearest, *each);
        }
        if (*each == NULL) {
            return REFUSE(reading, "there is no field '%.40s' (there are %s)%s", name, nearest.listed, nearest.advice);
        }
    }
    return true;
}

// The readers of fields leave the value as it is where the field is absent.

static bool read_number(const parser *reading, const json_t *object, const char *name, double low, double high,
                        double *number) {
    const json_t *value = json_object_get(object, name);
    if (value == NULL) {
        return true;
    }
    *number = json_number_value(value);
    return (json_is_number(value) && *number >= low && *number <= high) ||
           REFUSE(reading, "'%s' must be a number from %g to %g", name, low, high);
}

static bool read_vector(const parser *reading, const json_t *object, const char *name, double *xyz) {
    const json_t *array = json_object_get(object, name);
    for (size_t i = 0; array != NULL && i < 3; i++) {
        const json_t *value = json_array_get(array, i);
        xyz[i] = json_number_value(value);
        if (json_array_size(array) != 3 || !json_is_number(value) || fabs(xyz[i]) > LARGEST_COORDINATE) {
            return REFUSE(reading, "'%s' must be three numbers within %g of zero, as in [0, 1.5, -4]", name,
                          LARGEST_COORDINATE);
        }
    }
    return true;
}

static bool read_interpolation(const parser *reading, const json_t *object, bool *is_linear) {
    const json_t *value = json_object_get(object, "interpolation");
    if (value == NULL) {
        return true;
    }
    const char *name = json_is_string(value) ? json_string_value(value) : "";
    *is_linear = strcmp(name, "linear") == 0;
    return *is_linear || strcmp(name, "smooth") == 0 ||
           REFUSE(reading, "'interpolation' must be \"smooth\" or \"linear\"");
}

static bool has(const json_t *object, const char *name) {
    return json_object_get(object, name) != NULL;
}

static bool read_lens(const parser *reading, const json_t *object, double *lens) {
    if (has(object, "fov") && has(object, "ortho")) {
        return REFUSE(reading, "'fov' and 'ortho' cannot both be given");
    }
    const bool is_orthographic = reading->path->is_orthographic;
    const char *other = is_orthographic ? "fov" : "ortho";
    if (has(object, other)) {
        return REFUSE(reading, "'%s' cannot follow a first key that is %s", other,
                      is_orthographic ? "orthographic" : "in perspective");
    }
    return is_orthographic ? read_number(reading, object, "ortho", 1e-12, 1e12, lens)
                           : read_number(reading, object, "fov", 0.01, 179.0, lens);
}

static double length_of(const double *v) {
    return hypot(hypot(v[0], v[1]), v[2]);
}

static bool read_up(const parser *reading, const json_t *object, double *up) {
    if (!has(object, "up")) {
        return true;
    }
    if (!read_vector(reading, object, "up", up)) {
        return false;
    }
    const double length = length_of(up);
    if (length == 0.0) {
        return REFUSE(reading, "'up' needs a direction, which [0, 0, 0] is not");
    }
    for (size_t i = 0; i < 3; i++) {
        up[i] /= length;
    }
    return true;
}

static bool check_aim(const parser *reading, const tess_camera_key *key) {
    const double *eye = key->values + TESS_KEY_EYE;
    const double *target = key->values + TESS_KEY_TARGET;
    const double *up = key->values + TESS_KEY_UP;
    const double sight[3] = {target[0] - eye[0], target[1] - eye[1], target[2] - eye[2]};
    if (length_of(sight) == 0.0) {
        return REFUSE(reading, "'eye' and 'target' are the same point");
    }
    const double right[3] = {sight[1] * up[2] - sight[2] * up[1], sight[2] * up[0] - sight[0] * up[2],
                             sight[0] * up[1] - sight[1] * up[0]};
    return length_of(up) == 0.0 || length_of(right) > LEAST_LEAN * length_of(sight) ||
           REFUSE(reading, "'up' lies along the line from 'eye' to 'target'");
}

// `key` comes with the values of the one before.
static bool read_key(const parser *reading, json_t *object, tess_camera_key *key) {
    static const char *const fields[] = {"time", "eye", "target", "up", "fov", "ortho", "interpolation", "note", NULL};
    if (!json_is_object(object)) {
        return REFUSE(reading, "it must be an object, with 'time', 'eye' and 'target'");
    }
    if (!check_fields(reading, object, fields)) {
        return false;
    }
    const bool is_first = reading->key_number == 1;
    for (size_t i = 0; i < (is_first ? 3 : 1); i++) {
        if (!has(object, fields[i])) {
            return REFUSE(reading, "'%s' is missing", fields[i]);
        }
    }
    const double earlier = key->time;
    if (!read_number(reading, object, "time", -LATEST_KEY_TIME, LATEST_KEY_TIME, &key->time)) {
        return false;
    }
    if (!is_first && key->time - earlier < SHORTEST_LEG) {
        return REFUSE(reading, "'time' is %g, but must be later than the %g of the key before", key->time, earlier);
    }
    return read_vector(reading, object, "eye", key->values + TESS_KEY_EYE) &&
           read_vector(reading, object, "target", key->values + TESS_KEY_TARGET) &&
           read_up(reading, object, key->values + TESS_KEY_UP) &&
           read_lens(reading, object, key->values + TESS_KEY_LENS) &&
           read_interpolation(reading, object, &key->is_linear) && check_aim(reading, key);
}

static bool read_keys(parser *reading, const json_t *keys, bool is_linear) {
    tess_camera_path *path = reading->path;
    path->key_count = json_array_size(keys);
    if (path->key_count == 0) {
        return REFUSE(reading, "'keys' must be an array of at least one key");
    }
    path->keys = tess_allocate(&path->allocator, path->key_count, sizeof *path->keys);
    if (path->keys == NULL) {
        (void)TESS_OUT_OF_MEMORY(reading->error, "a camera path's keys");
        return false;
    }
    path->is_orthographic = has(json_array_get(keys, 0), "ortho");
    tess_camera_key key = (tess_camera_key){.values[TESS_KEY_LENS] = TESS_DEFAULT_FOV_DEGREES};
    for (size_t i = 0; i < path->key_count; i++) {
        reading->key_number = i + 1;
        key.is_linear = is_linear;
        if (!read_key(reading, json_array_get(keys, i), &key)) {
            return false;
        }
        path->keys[i] = key;
    }
    return true;
}

static bool read_root(parser *reading, json_t *root) {
    static const char *const fields[] = {"version", "interpolation", "keys", "note", NULL};
    const json_t *version = json_object_get(root, "version");
    if (!json_is_number(version)) {
        return REFUSE(reading, "'version' is missing or no number; a path starts with {\"version\": %d,",
                      TESS_CAMERA_PATH_VERSION);
    }
    if (json_number_value(version) != TESS_CAMERA_PATH_VERSION) {
        return REFUSE(reading, "'version' is %g, but this release reads version %d", json_number_value(version),
                      TESS_CAMERA_PATH_VERSION);
    }
    bool is_linear = false;
    return check_fields(reading, root, fields) && read_interpolation(reading, root, &is_linear) &&
           read_keys(reading, json_object_get(root, "keys"), is_linear);
}

static bool read_bytes(parser *reading, tess_bytes bytes) {
    if (tess_bytes_match(bytes, 0, "\xFF\xFE") || tess_bytes_match(bytes, 0, "\xFE\xFF")) {
        return REFUSE(reading, "it is in UTF-16; save it as UTF-8");
    }
    const size_t start = tess_bytes_match(bytes, 0, "\xEF\xBB\xBF") ? 3 : 0;
    if (bytes.size == start) {
        return REFUSE(reading, "it is empty");
    }
    json_error_t fault;
    json_t *root = json_loadb((const char *)bytes.data + start, bytes.size - start,
                              JSON_REJECT_DUPLICATES | JSON_DECODE_INT_AS_REAL, &fault);
    if (root == NULL) {
        return REFUSE(reading, "line %d, column %d is not JSON: %s", fault.line, fault.column, fault.text);
    }
    const bool parsed = read_root(reading, root);
    json_decref(root);
    return parsed;
}

tess_status tess_camera_path_parse(tess_bytes bytes, const tess_allocator *allocator, tess_camera_path **path,
                                   tess_error *error) {
    *path = tess_camera_path_allocate(allocator);
    if (*path == NULL) {
        return TESS_OUT_OF_MEMORY(error, "a camera path");
    }
    tess_error fault;
    if (read_bytes(&(parser){.path = *path, .error = &fault}, bytes)) {
        return TESS_OK;
    }
    tess_camera_path_destroy(*path);
    *path = NULL;
    return TESS_FAIL(error, fault.status, "%s", fault.message);
}

static tess_status cannot_read(const char *file, tess_error *error) {
    return TESS_FAIL(error, TESS_ERROR_FILE, "cannot read the camera path '%s': %s", file, strerror(errno));
}

// Pipes have no size to ask for.
static tess_status read_to_end(const char *file, FILE *stream, const tess_allocator *allocator, tess_bytes *bytes,
                               tess_error *error) {
    size_t capacity = 0;
    for (size_t room = FIRST_READ_BYTES; room <= (size_t)MOST_PATH_MIB << 20; room *= 2) {
        uint8_t *larger = tess_grow(allocator, (void *)bytes->data, &capacity, room, 1);
        if (larger == NULL) {
            return TESS_OUT_OF_MEMORY(error, file);
        }
        bytes->data = larger;
        bytes->size += fread(larger + bytes->size, 1, room - bytes->size, stream);
        if (bytes->size < room) {
            return ferror(stream) ? cannot_read(file, error) : TESS_OK;
        }
    }
    return TESS_FAIL(error, TESS_ERROR_UNSUPPORTED, "'%s' is too large for a camera path, which has less than %u MiB",
                     file, MOST_PATH_MIB);
}

tess_status tess_camera_path_read(const char *file, const tess_allocator *allocator, tess_camera_path **path,
                                  tess_error *error) {
    *path = NULL;
    FILE *stream = tess_os_open_stream(file, "rb");
    if (stream == NULL) {
        return cannot_read(file, error);
    }
    tess_bytes bytes = {0};
    tess_status status = read_to_end(file, stream, allocator, &bytes, error);
    fclose(stream);
    if (status == TESS_OK) {
        status = tess_camera_path_parse(bytes, allocator, path, error);
        if (status != TESS_OK) {
            tess_error_prefix(error, "the camera path '%s': ", file);
        }
    }
    tess_release(allocator, bytes.data);
    return status;
}
