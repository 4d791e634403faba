// A camera path's insides: keys in time, a flight through cameras, or a recorded camera for each frame.
#ifndef TESS_ASSET_CAMERA_PATH_H
#define TESS_ASSET_CAMERA_PATH_H

#include "base/file.h"
#include "base/memory.h"

#include <tessera/camera_path.h>

#define TESS_CAMERA_PATH_VERSION 1

// What a key holds, as places in one array, since all are interpolated alike.
typedef enum tess_key_channel {
    TESS_KEY_EYE = 0,
    TESS_KEY_TARGET = 3,
    TESS_KEY_UP = 6, // Of length 1, or zero until a key gives one.
    TESS_KEY_LENS = 9,
    TESS_KEY_CHANNELS
} tess_key_channel;

typedef struct tess_camera_key {
    double time;
    double values[TESS_KEY_CHANNELS];
    bool is_linear; // On the way to the next key.
} tess_camera_key;

typedef struct tess_flight {
    tess_camera *cameras;
    uint32_t leg_count; // One fewer than there are cameras.
    double *distances;  // From the start, at even steps of each leg's curve.
    double seconds;
} tess_flight;

typedef struct tess_recorded_camera {
    double origin[3]; // What the camera is relative to, in the model's coordinates.
    tess_camera camera;
    uint32_t width, height;
} tess_recorded_camera;

// Frame F is at start_time + F / frame_rate.
typedef struct tess_recording {
    tess_recorded_camera *frames;
    size_t count, capacity;
    double first_frame, start_time, frame_rate;
} tess_recording;

// It has just one of the three.
struct tess_camera_path {
    tess_allocator allocator;
    tess_camera_key *keys; // By rising time.
    size_t key_count;
    bool is_orthographic; // Whether the keys' lens is a height, and not a field of view.
    tess_flight flight;
    tess_recording recording;
};

// An empty one, or NULL. `allocator` may be NULL.
static inline tess_camera_path *tess_camera_path_allocate(const tess_allocator *allocator) {
    tess_camera_path *path = tess_allocate(allocator, 1, sizeof *path);
    if (path != NULL && allocator != NULL) {
        path->allocator = *allocator;
    }
    return path;
}

tess_camera tess_flight_camera(const tess_flight *planned, double seconds);

// These two are part of tessera_import.

// Of all that decides its cameras.
uint64_t tess_camera_path_checksum(const tess_camera_path *path);

// Takes keys or a recorded camera. The error names the key and the field, or the line.
tess_status tess_camera_path_parse(tess_bytes bytes, const tess_allocator *allocator, tess_camera_path **path,
                                   tess_error *error);

#endif
