// A flight through cameras at an even speed.
//
// The curve is a centripetal Catmull-Rom spline, which makes no loops however unevenly the cameras stand.
#include "asset/camera_path.h"

#include "base/maths.h"
#include "base/memory.h"
#include "camera/projection.h"

#define STEPS_PER_LEG 256

static float distance_between(tess_vec3 a, tess_vec3 b) {
    return tess_vec3_hypot(tess_vec3_subtract(b, a));
}

static bool turns_on_the_spot(const tess_camera *from, const tess_camera *to) {
    return distance_between(from->eye, to->eye) == 0.0f;
}

static float straight_length(const tess_camera *from, const tess_camera *to) {
    return turns_on_the_spot(from, to) ? distance_between(from->target, to->target)
                                       : distance_between(from->eye, to->eye);
}

// The slope at `middle` of the parabola through three points that are `before` and `after` apart on the curve.
static tess_vec3 slope(tess_vec3 first, tess_vec3 middle, tess_vec3 last, float before, float after) {
    if (before == 0.0f || after == 0.0f) {
        return tess_vec3_scale(tess_vec3_subtract(last, first), 1.0f / (before + after));
    }
    const tess_vec3 arriving = tess_vec3_scale(tess_vec3_subtract(middle, first), 1.0f / before);
    const tess_vec3 leaving = tess_vec3_scale(tess_vec3_subtract(last, middle), 1.0f / after);
    return tess_vec3_mix(arriving, leaving, before / (before + after));
}

// Between the middle two of four points, which are `spans` apart on the curve.
static tess_vec3 spline(const tess_vec3 points[4], const float spans[3], float t) {
    const tess_vec3 start = slope(points[0], points[1], points[2], spans[0], spans[1]);
    const tess_vec3 end = slope(points[1], points[2], points[3], spans[1], spans[2]);
    const float rest = 1.0f - t;
    tess_vec3 point = tess_vec3_mix(points[1], points[2], tess_smoothstep(0.0f, 1.0f, t));
    point = tess_vec3_add_scaled(point, start, spans[1] * t * rest * rest);
    return tess_vec3_add_scaled(point, end, -spans[1] * t * t * rest);
}

// Zero stands for a default or for another kind of lens, so it cannot be mixed.
static float mix_setting(float from, float to, float t) {
    if (from > 0.0f && to > 0.0f) {
        return tess_mix(from, to, t);
    }
    return t < 0.5f ? from : to;
}

static tess_camera camera_on_leg(const tess_flight *planned, uint32_t leg, float t) {
    const tess_camera *from = &planned->cameras[leg];
    const tess_camera *to = from + 1;
    const tess_camera *before = leg > 0 ? from - 1 : from;
    const tess_camera *after = leg + 1 < planned->leg_count ? to + 1 : to;
    const float spans[3] = {sqrtf(straight_length(before, from)), sqrtf(straight_length(from, to)),
                            sqrtf(straight_length(to, after))};
    const tess_vec3 eyes[4] = {before->eye, from->eye, to->eye, after->eye};
    const tess_vec3 targets[4] = {before->target, from->target, to->target, after->target};
    return (tess_camera){.eye = turns_on_the_spot(from, to) ? from->eye : spline(eyes, spans, t),
                         .target = spline(targets, spans, t),
                         .up = tess_vec3_mix(from->up, to->up, t),
                         .fov_degrees = mix_setting(from->fov_degrees, to->fov_degrees, t),
                         .ortho_height = mix_setting(from->ortho_height, to->ortho_height, t),
                         .near_plane = mix_setting(from->near_plane, to->near_plane, t),
                         .far_plane = mix_setting(from->far_plane, to->far_plane, t),
                         .aspect = mix_setting(from->aspect, to->aspect, t),
                         .up_axis = from->up_axis,
                         .intrinsics = t < 0.5f ? from->intrinsics : to->intrinsics,
                         .lens = t < 0.5f ? from->lens : to->lens};
}

static void measure_legs(tess_flight *planned) {
    double *distance = planned->distances;
    for (uint32_t leg = 0; leg < planned->leg_count; leg++) {
        tess_camera last = planned->cameras[leg];
        const bool turns = turns_on_the_spot(&last, &planned->cameras[leg + 1]);
        for (uint32_t step = 1; step <= STEPS_PER_LEG; step++) {
            const tess_camera next = camera_on_leg(planned, leg, (float)step / STEPS_PER_LEG);
            const float length =
                turns ? distance_between(last.target, next.target) : distance_between(last.eye, next.eye);
            distance[1] = distance[0] + length;
            distance++;
            last = next;
        }
    }
}

// A default cannot be mixed with a given value, so where any camera has one the others spell theirs out.
static void spell_out_defaults(tess_camera *cameras, uint32_t count) {
    bool has_up = false;
    bool has_fov = false;
    for (uint32_t i = 0; i < count; i++) {
        has_up = has_up || tess_vec3_hypot(cameras[i].up) > 0.0f;
        has_fov = has_fov || cameras[i].fov_degrees > 0.0f;
    }
    for (tess_camera *camera = cameras; camera < cameras + count; camera++) {
        if (has_up && tess_vec3_hypot(camera->up) == 0.0f) {
            camera->up = tess_camera_default_up(tess_vec3_normalise(tess_vec3_subtract(camera->target, camera->eye)),
                                                camera->up_axis);
        }
        if (has_fov && camera->fov_degrees == 0.0f) {
            camera->fov_degrees = TESS_DEFAULT_FOV_DEGREES;
        }
    }
}

static bool is_finite(const tess_camera *camera) {
    return tess_vec3_is_finite(camera->eye) && tess_vec3_is_finite(camera->target) && tess_vec3_is_finite(camera->up) &&
           isfinite(camera->fov_degrees + camera->ortho_height + camera->near_plane + camera->aspect) &&
           isfinite(camera->far_plane);
}

static tess_status plan_flight(tess_camera_path *path, const tess_camera *cameras, uint32_t count, tess_error *error) {
    tess_flight *planned = &path->flight;
    planned->cameras = tess_allocate(&path->allocator, count, sizeof *cameras);
    planned->distances = tess_allocate(&path->allocator, (size_t)count * STEPS_PER_LEG, sizeof(double));
    if (planned->cameras == NULL || planned->distances == NULL) {
        return TESS_OUT_OF_MEMORY(error, "a flight");
    }
    uint32_t different = 0;
    for (uint32_t i = 0; i < count; i++) {
        if (!is_finite(&cameras[i])) {
            return TESS_FAIL(error, TESS_ERROR_INVALID_ARGUMENT, "a flight's camera %u is not finite", i);
        }
        if (different == 0 || straight_length(&planned->cameras[different - 1], &cameras[i]) > 0.0f) {
            planned->cameras[different++] = cameras[i];
        }
    }
    if (different < 2) {
        return TESS_FAIL(error, TESS_ERROR_INVALID_ARGUMENT,
                         "a flight needs at least two different cameras, and has %u", different);
    }
    planned->leg_count = different - 1;
    spell_out_defaults(planned->cameras, different);
    measure_legs(planned);
    return TESS_OK;
}

tess_status tess_camera_path_create_flight(const tess_camera *cameras, uint32_t count, double seconds,
                                           const tess_allocator *allocator, tess_camera_path **path,
                                           tess_error *error) {
    *path = NULL;
    if (!(seconds > 0.0 && isfinite(seconds))) {
        return TESS_FAIL(error, TESS_ERROR_INVALID_ARGUMENT, "a flight cannot take %g seconds", seconds);
    }
    tess_camera_path *made = tess_camera_path_allocate(allocator);
    const tess_status status =
        made != NULL ? plan_flight(made, cameras, count, error) : TESS_OUT_OF_MEMORY(error, "a flight");
    if (status != TESS_OK) {
        tess_camera_path_destroy(made);
        return status;
    }
    made->flight.seconds = seconds;
    *path = made;
    return TESS_OK;
}

tess_camera tess_flight_camera(const tess_flight *planned, double seconds) {
    const double *distances = planned->distances;
    size_t low = 0;
    size_t high = (size_t)planned->leg_count * STEPS_PER_LEG;
    const double distance = seconds / planned->seconds * distances[high];
    if (distance <= 0.0 || distance >= distances[high]) {
        return planned->cameras[distance <= 0.0 ? 0 : planned->leg_count];
    }
    while (high - low > 1) {
        const size_t middle = (low + high) / 2;
        if (distances[middle] <= distance) {
            low = middle;
        } else {
            high = middle;
        }
    }
    const double steps =
        (double)(low % STEPS_PER_LEG) + (distance - distances[low]) / (distances[high] - distances[low]);
    return camera_on_leg(planned, (uint32_t)(low / STEPS_PER_LEG), (float)(steps / STEPS_PER_LEG));
}
