// A camera that moves through keys in time, as docs/batch.md describes. Nothing here reads files or prints.
#ifndef TOOL_BATCH_CAMERA_PATH_H
#define TOOL_BATCH_CAMERA_PATH_H

#include <tessera/camera.h>

#define CAMERA_PATH_VERSION 1

// What a key holds, as places in one array, since all are interpolated alike.
typedef enum camera_channel {
    CAMERA_EYE = 0,
    CAMERA_TARGET = 3,
    CAMERA_UP = 6, // Of length 1, or zero in every key for the default.
    CAMERA_LENS = 9,
    CAMERA_CHANNELS
} camera_channel;

typedef struct camera_key {
    double time;
    double values[CAMERA_CHANNELS];
    bool is_linear; // On the way to the next key.
} camera_key;

typedef struct camera_path {
    camera_key *keys; // By rising time. NULL if there is no path.
    size_t key_count;
    bool is_orthographic; // Whether the lens is a height, and not a field of view.
} camera_path;

// On failure `path` is zeroed, and `error` names the key and the field, or the line.
bool camera_path_parse(const void *bytes, size_t size, camera_path *path, tess_error *error);

// `origin` is that of the scene, in the path's coordinates. Before the first key and after the last, the camera waits.
tess_camera camera_path_at(const camera_path *path, double seconds, const double *origin);

void camera_path_release(camera_path *path);

#endif
