// From files to a camera path: one of keys, or a camera's for each frame.
#include "asset/camera_path.h"

#include "asset/files/camera_json.h"
#include "base/checksum.h"
#include "base/memory.h"
#include "base/os/os_files.h"
#include "base/output_names.h"
#include "import/common/text.h"

#include <tessera/load.h>
#include <tessera/save.h>

#include <errno.h>
#include <math.h>
#include <string.h>

// Hours of a key for every frame. It keeps a model that was named by mistake from being read whole.
#define MOST_PATH_MIB 256u
#define FIRST_READ_BYTES 4096u

#define LATEST_KEY_TIME 1e9
#define SHORTEST_LEG 1e-9

// The sine of the least angle between the line of sight and `up`.
#define LEAST_LEAN 1e-6

#define REFUSE TESS_JSON_REFUSE

static bool read_interpolation(const tess_json_reader *reading, const json_t *object, bool *is_linear) {
    return tess_json_read_choice(reading, object, "interpolation", "smooth", "linear", is_linear);
}

static bool read_lens(const tess_json_reader *reading, const json_t *object, bool is_orthographic, double *lens) {
    if (tess_json_has(object, "fov") && tess_json_has(object, "ortho")) {
        return REFUSE(reading, "'fov' and 'ortho' cannot both be given");
    }
    const char *other = is_orthographic ? "fov" : "ortho";
    if (tess_json_has(object, other)) {
        return REFUSE(reading, "'%s' cannot follow a first key that is %s", other,
                      is_orthographic ? "orthographic" : "in perspective");
    }
    return is_orthographic ? tess_json_read_number(reading, object, "ortho", 1e-12, 1e12, lens)
                           : tess_json_read_number(reading, object, "fov", 0.01, 179.0, lens);
}

static double length_of(const double *v) {
    return hypot(hypot(v[0], v[1]), v[2]);
}

static bool read_up(const tess_json_reader *reading, const json_t *object, double *up) {
    if (!tess_json_has(object, "up")) {
        return true;
    }
    if (!tess_json_read_vector(reading, object, "up", up)) {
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

static bool check_aim(const tess_json_reader *reading, const tess_camera_key *key) {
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
static bool read_key(const tess_json_reader *reading, json_t *object, bool is_first, bool is_orthographic,
                     tess_camera_key *key) {
    static const char *const fields[] = {"time", "eye", "target", "up", "fov", "ortho", "interpolation", "note", NULL};
    if (!json_is_object(object)) {
        return REFUSE(reading, "it must be an object, with 'time', 'eye' and 'target'");
    }
    if (!tess_json_check_fields(reading, object, fields, is_first ? 3 : 1)) {
        return false;
    }
    const double earlier = key->time;
    if (!tess_json_read_number(reading, object, "time", -LATEST_KEY_TIME, LATEST_KEY_TIME, &key->time)) {
        return false;
    }
    if (!is_first && key->time - earlier < SHORTEST_LEG) {
        return REFUSE(reading, "'time' is %g, but must be later than the %g of the key before", key->time, earlier);
    }
    return tess_json_read_vector(reading, object, "eye", key->values + TESS_KEY_EYE) &&
           tess_json_read_vector(reading, object, "target", key->values + TESS_KEY_TARGET) &&
           read_up(reading, object, key->values + TESS_KEY_UP) &&
           read_lens(reading, object, is_orthographic, key->values + TESS_KEY_LENS) &&
           read_interpolation(reading, object, &key->is_linear) && check_aim(reading, key);
}

static bool read_keys(tess_json_reader *reading, const json_t *keys, bool is_linear, tess_camera_path *path) {
    path->key_count = json_array_size(keys);
    if (path->key_count == 0) {
        return REFUSE(reading, "'keys' must be an array of at least one key");
    }
    path->keys = tess_allocate(&path->allocator, path->key_count, sizeof *path->keys);
    if (path->keys == NULL) {
        (void)TESS_OUT_OF_MEMORY(reading->error, "a camera path's keys");
        return false;
    }
    path->is_orthographic = tess_json_has(json_array_get(keys, 0), "ortho");
    tess_camera_key key = (tess_camera_key){.values[TESS_KEY_LENS] = TESS_DEFAULT_FOV_DEGREES};
    for (size_t i = 0; i < path->key_count; i++) {
        snprintf(reading->place, sizeof reading->place, "key %zu of %zu: ", i + 1, path->key_count);
        key.is_linear = is_linear;
        if (!read_key(reading, json_array_get(keys, i), i == 0, path->is_orthographic, &key)) {
            return false;
        }
        path->keys[i] = key;
    }
    return true;
}

static bool read_path(tess_json_reader *reading, json_t *root, tess_camera_path *path) {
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
    return tess_json_check_fields(reading, root, fields, 0) && read_interpolation(reading, root, &is_linear) &&
           read_keys(reading, json_object_get(root, "keys"), is_linear, path);
}

static bool read_next_frame(tess_json_reader *reading, json_t *root, tess_camera_path *path) {
    tess_recording *recording = &path->recording;
    if (tess_json_has(root, "keys")) {
        return REFUSE(reading, "it is a path of keys, and not one camera");
    }
    tess_recorded_camera *frames =
        tess_grow(&path->allocator, recording->frames, &recording->capacity, recording->count + 1, sizeof *frames);
    if (frames == NULL) {
        (void)TESS_OUT_OF_MEMORY(reading->error, "a camera path's frames");
        return false;
    }
    recording->frames = frames;
    return tess_camera_json_read(reading, root, &frames[recording->count++]);
}

static bool read_path_or_camera(tess_json_reader *reading, json_t *root, tess_camera_path *path) {
    const bool is_camera =
        !tess_json_has(root, "keys") && (tess_json_has(root, "intrinsics") || tess_json_has(root, "camera_to_world"));
    return is_camera ? read_next_frame(reading, root, path) : read_path(reading, root, path);
}

// What a file may be, and what messages call it.
typedef struct file_kind {
    const char *name;
    bool (*read)(tess_json_reader *reading, json_t *root, tess_camera_path *path);
} file_kind;

static const file_kind any_path = {"camera path", read_path_or_camera};
static const file_kind one_camera = {"camera", read_next_frame};

static bool read_text(const file_kind *kind, tess_text text, tess_camera_path *path, tess_error *error) {
    tess_json_reader reading = {.error = error};
    if (tess_text_length(text) == 0) {
        return REFUSE(&reading, "it is empty");
    }
    json_error_t fault;
    json_t *root =
        json_loadb(text.at, tess_text_length(text), JSON_REJECT_DUPLICATES | JSON_DECODE_INT_AS_REAL, &fault);
    if (root == NULL) {
        return REFUSE(&reading, "line %d, column %d is not JSON: %s", fault.line, fault.column, fault.text);
    }
    const bool parsed = kind->read(&reading, root, path);
    json_decref(root);
    return parsed;
}

// `bytes` lie in `arena`.
static tess_status read_bytes(const file_kind *kind, tess_arena *arena, tess_bytes bytes, tess_camera_path *path,
                              tess_error *error) {
    if (tess_text_from_utf16(arena, &bytes) != TESS_OK) {
        return TESS_OUT_OF_MEMORY(error, "its text");
    }
    tess_error fault;
    return read_text(kind, tess_text_of_bytes(bytes), path, &fault)
               ? TESS_OK
               : TESS_FAIL(error, fault.status, "%s", fault.message);
}

static tess_status begin_path(const tess_allocator *allocator, tess_camera_path **path, tess_error *error) {
    *path = tess_camera_path_allocate(allocator);
    return *path != NULL ? TESS_OK : TESS_OUT_OF_MEMORY(error, "a camera path");
}

static tess_status keep_path_if(tess_status status, tess_camera_path **path) {
    if (status != TESS_OK) {
        tess_camera_path_destroy(*path);
        *path = NULL;
    }
    return status;
}

tess_status tess_camera_path_parse(tess_bytes bytes, const tess_allocator *allocator, tess_camera_path **path,
                                   tess_error *error) {
    TESS_TRY(begin_path(allocator, path, error));
    tess_arena arena = tess_arena_make(allocator);
    bytes.data = tess_arena_copy(&arena, bytes.data, bytes.size, 1);
    const tess_status status = bytes.data != NULL ? read_bytes(&any_path, &arena, bytes, *path, error)
                                                  : TESS_OUT_OF_MEMORY(error, "a camera path");
    tess_arena_release(&arena);
    return keep_path_if(status, path);
}

static tess_status cannot_read(const file_kind *kind, const char *file, tess_error *error) {
    return TESS_FAIL(error, TESS_ERROR_FILE, "cannot read the %s '%s': %s", kind->name, file, strerror(errno));
}

// Pipes have no size to ask for.
static tess_status read_to_end(const file_kind *kind, const char *file, FILE *stream, tess_arena *arena,
                               tess_bytes *bytes, tess_error *error) {
    size_t capacity = 0;
    for (size_t room = FIRST_READ_BYTES; room <= (size_t)MOST_PATH_MIB << 20; room *= 2) {
        uint8_t *larger = tess_arena_grow(arena, (void *)bytes->data, &capacity, room, 1);
        if (larger == NULL) {
            return TESS_OUT_OF_MEMORY(error, file);
        }
        bytes->data = larger;
        bytes->size += fread(larger + bytes->size, 1, room - bytes->size, stream);
        if (bytes->size < room) {
            return ferror(stream) ? cannot_read(kind, file, error) : TESS_OK;
        }
    }
    return TESS_FAIL(error, TESS_ERROR_UNSUPPORTED, "'%s' is too large for a %s, which has less than %u MiB", file,
                     kind->name, MOST_PATH_MIB);
}

static tess_status read_file(const file_kind *kind, const char *file, tess_camera_path *path, tess_error *error) {
    FILE *stream = tess_os_open_stream(file, "rb");
    if (stream == NULL) {
        return cannot_read(kind, file, error);
    }
    tess_arena arena = tess_arena_make(&path->allocator);
    tess_bytes bytes = {0};
    tess_status status = read_to_end(kind, file, stream, &arena, &bytes, error);
    fclose(stream);
    if (status == TESS_OK) {
        status = read_bytes(kind, &arena, bytes, path, error);
        if (status != TESS_OK) {
            tess_error_prefix(error, "the %s '%s': ", kind->name, file);
        }
    }
    tess_arena_release(&arena);
    return status;
}

tess_status tess_camera_path_read(const char *file, const tess_allocator *allocator, tess_camera_path **path,
                                  tess_error *error) {
    TESS_TRY(begin_path(allocator, path, error));
    return keep_path_if(read_file(&any_path, file, *path, error), path);
}

tess_status tess_camera_read(const char *file, const double *origin, tess_camera *camera, uint32_t size[2],
                             tess_error *error) {
    tess_camera_path *path;
    TESS_TRY(begin_path(NULL, &path, error));
    TESS_TRY(keep_path_if(read_file(&one_camera, file, path, error), &path));
    *camera = tess_camera_path_at(path, 0.0, origin);
    if (size != NULL) {
        tess_camera_path_picture_size(path, &size[0], &size[1]);
    }
    tess_camera_path_destroy(path);
    return TESS_OK;
}

static bool has_file(const char *pattern, uint32_t number) {
    char name[TESS_PATH_BYTES];
    tess_file_facts facts;
    return tess_expand_pattern("a camera path", pattern, number, name, NULL) == TESS_OK &&
           tess_os_examine(name, &facts);
}

static tess_status read_frames(const tess_camera_frames *frames, tess_camera_path *path, tess_error *error) {
    uint32_t first = frames->first;
    while (first > 0 && has_file(frames->pattern, first - 1)) {
        first--;
    }
    path->recording = (tess_recording){
        .first_frame = first,
        .start_time = frames->start_time,
        .frame_rate = frames->frame_rate != 0.0 ? frames->frame_rate : TESS_DEFAULT_FRAME_RATE,
    };
    for (uint32_t number = first;; number++) {
        char name[TESS_PATH_BYTES];
        TESS_TRY(tess_expand_pattern("a camera path", frames->pattern, number, name, error));
        TESS_TRY(read_file(&one_camera, name, path, error));
        if (number == UINT32_MAX || (number >= frames->last && !has_file(frames->pattern, number + 1))) {
            return TESS_OK;
        }
    }
}

tess_status tess_camera_path_read_frames(const tess_camera_frames *frames, const tess_allocator *allocator,
                                         tess_camera_path **path, tess_error *error) {
    *path = NULL;
    if (frames->pattern == NULL || frames->first > frames->last ||
        !(frames->frame_rate >= 0.0 && isfinite(frames->frame_rate + frames->start_time))) {
        return TESS_FAIL(error, TESS_ERROR_INVALID_ARGUMENT,
                         "a camera's frames need a pattern, a range that does not end before it starts, a finite "
                         "start_time and a frame_rate that is not negative");
    }
    TESS_TRY(begin_path(allocator, path, error));
    return keep_path_if(read_frames(frames, *path, error), path);
}

#define MIX(sum, value) tess_checksum_add(&(sum), &(value), sizeof(value))

uint64_t tess_camera_path_checksum(const tess_camera_path *path) {
    uint64_t sum = path->is_orthographic;
    for (size_t key = 0; key < path->key_count; key++) {
        MIX(sum, path->keys[key].time);
        MIX(sum, path->keys[key].values);
        MIX(sum, path->keys[key].is_linear);
    }
    for (uint32_t camera = 0; path->flight.cameras != NULL && camera <= path->flight.leg_count; camera++) {
        MIX(sum, path->flight.cameras[camera]);
    }
    const tess_recording *recording = &path->recording;
    for (size_t frame = 0; frame < recording->count; frame++) {
        MIX(sum, recording->frames[frame]);
    }
    const double times[] = {path->flight.seconds, recording->first_frame, recording->start_time, recording->frame_rate};
    MIX(sum, times);
    return sum;
}
