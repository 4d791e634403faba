// Smooth legs are cubics with the slopes of Fritsch and Butland (1984), which never overshoot: a camera does not dip
// below its keys, a lens stays in range, and two equal keys hold still.
#include "asset/camera_path.h"

#include "base/maths.h"
#include "camera/projection.h"

#include <tessera/actor.h>
#include <tessera/still.h>

// A moment this close to a recorded frame, in frames, is that frame.
#define FRAME_ROUNDING 1e-3

// A file's numbers have 15 digits.
#define ORIGIN_ROUNDING 1e-14

// One of the numbers that keys hold.
typedef struct curve {
    size_t channel;
    double before_up; // What stands for it in the keys before the first that has an `up`, if it is part of that.
} curve;

static bool has_up(const tess_camera_key *key) {
    const double *up = key->values + TESS_KEY_UP;
    return up[0] != 0.0 || up[1] != 0.0 || up[2] != 0.0;
}

static double value_at(const tess_camera_key *key, curve line) {
    return key->values[line.channel] + (has_up(key) ? 0.0 : line.before_up);
}

static double leg_slope(const tess_camera_key *from, curve line) {
    return (value_at(from + 1, line) - value_at(from, line)) / (from[1].time - from->time);
}

static double key_slope(const tess_camera_path *path, size_t index, curve line) {
    const tess_camera_key *key = &path->keys[index];
    if (index == 0 || index + 1 == path->key_count) {
        return leg_slope(index == 0 ? key : key - 1, line);
    }
    const double arriving = leg_slope(key - 1, line);
    const double leaving = leg_slope(key, line);
    if (arriving * leaving <= 0.0) {
        return 0.0;
    }
    const double before = key->time - key[-1].time;
    const double after = key[1].time - key->time;
    return 3.0 * (before + after) / ((before + 2.0 * after) / arriving + (2.0 * before + after) / leaving);
}

static double interpolate(const tess_camera_path *path, size_t index, curve line, double seconds) {
    const tess_camera_key *from = &path->keys[index];
    if (seconds <= from->time || index + 1 == path->key_count) {
        return value_at(from, line);
    }
    const double span = from[1].time - from->time;
    const double t = (seconds - from->time) / span;
    const double change = value_at(from + 1, line) - value_at(from, line);
    if (from->is_linear) {
        return value_at(from, line) + change * t;
    }
    const double bend = key_slope(path, index, line) * (1.0 - t) - key_slope(path, index + 1, line) * t;
    return value_at(from, line) + change * t * t * (3.0 - 2.0 * t) + span * t * (1.0 - t) * bend;
}

// The last key that is not later, or the first.
static size_t key_before(const tess_camera_path *path, double seconds) {
    size_t low = 0;
    size_t high = path->key_count;
    while (high - low > 1) {
        const size_t middle = (low + high) / 2;
        if (path->keys[middle].time <= seconds) {
            low = middle;
        } else {
            high = middle;
        }
    }
    return low;
}

static tess_camera recalled(const tess_recorded_camera *recorded, const double *origin) {
    double offset[3];
    for (size_t axis = 0; axis < 3; axis++) {
        offset[axis] = recorded->origin[axis] - origin[axis];
        offset[axis] = fabs(offset[axis]) > ORIGIN_ROUNDING * fabs(origin[axis]) ? offset[axis] : 0.0;
    }
    return tess_camera_moved(recorded->camera, offset);
}

// Between two frames it moves evenly, with the first one's lens and planes.
static tess_camera recorded_camera_at(const tess_recording *recording, double seconds, const double *origin) {
    const double frame = (seconds - recording->start_time) * recording->frame_rate - recording->first_frame;
    const double place = fmin(fmax(frame, 0.0), (double)(recording->count - 1));
    const size_t index = (size_t)(place + FRAME_ROUNDING);
    tess_camera camera = recalled(&recording->frames[index], origin);
    const double share = place - (double)index;
    if (share > FRAME_ROUNDING) {
        const tess_camera next = recalled(&recording->frames[index + 1], origin);
        const tess_vec3 sight = tess_vec3_subtract(camera.target, camera.eye);
        const tess_vec3 next_sight =
            tess_vec3_scale(tess_vec3_normalise(tess_vec3_subtract(next.target, next.eye)), tess_vec3_length(sight));
        camera.eye = tess_vec3_mix(camera.eye, next.eye, (float)share);
        camera.target = tess_vec3_add(camera.eye, tess_vec3_mix(sight, next_sight, (float)share));
        camera.up = tess_vec3_mix(camera.up, next.up, (float)share);
    }
    return camera;
}

static tess_camera camera_at(const tess_camera_path *path, double seconds, const double *origin, tess_up_axis axis) {
    static const double zero[3] = {0};
    origin = origin != NULL ? origin : zero;
    if (path->recording.count > 0) {
        return recorded_camera_at(&path->recording, seconds, origin);
    }
    if (path->keys == NULL) {
        return tess_flight_camera(&path->flight, seconds);
    }
    const size_t index = key_before(path, seconds);
    // The default `up` cannot be mixed with a given one, so where any key has one, those before it have the vertical.
    float before_up[TESS_KEY_CHANNELS] = {0};
    if (has_up(&path->keys[path->key_count - 1])) {
        tess_vec3_store(before_up + TESS_KEY_UP, tess_from_upright(axis, TESS_UP));
    }
    double values[TESS_KEY_CHANNELS];
    for (size_t channel = 0; channel < TESS_KEY_CHANNELS; channel++) {
        values[channel] = interpolate(path, index, (curve){channel, before_up[channel]}, seconds);
    }
    const float lens = (float)values[TESS_KEY_LENS];
    return (tess_camera){.eye = tess_vec3_relative_to(origin, values + TESS_KEY_EYE),
                         .target = tess_vec3_relative_to(origin, values + TESS_KEY_TARGET),
                         .up = tess_vec3_relative_to(zero, values + TESS_KEY_UP),
                         .fov_degrees = path->is_orthographic ? 0.0f : lens,
                         .ortho_height = path->is_orthographic ? lens : 0.0f};
}

tess_camera tess_camera_path_at(const tess_camera_path *path, double seconds, const double *origin) {
    return camera_at(path, seconds, origin, TESS_UP_Y);
}

tess_camera tess_scene_camera_on_path(const tess_scene *scene, const tess_camera_path *path, double seconds) {
    double origin[3];
    tess_scene_origin(scene, origin);
    tess_camera camera = camera_at(path, seconds, origin, tess_scene_up_axis(scene));
    camera.up_axis = tess_scene_up_axis(scene);
    return camera;
}

bool tess_camera_path_picture_size(const tess_camera_path *path, uint32_t *width, uint32_t *height) {
    if (path->recording.count > 0) {
        *width = path->recording.frames[0].width;
        *height = path->recording.frames[0].height;
    }
    return path->recording.count > 0;
}

void tess_camera_path_destroy(tess_camera_path *path) {
    if (path != NULL) {
        const tess_allocator allocator = path->allocator;
        tess_release(&allocator, path->keys);
        tess_release(&allocator, path->flight.cameras);
        tess_release(&allocator, path->flight.distances);
        tess_release(&allocator, path->recording.frames);
        tess_release(&allocator, path);
    }
}
