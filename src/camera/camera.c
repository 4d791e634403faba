// Camera poses, and projection.
#include "base/maths.h"
#include "base/memory.h"
#include "base/range_check.h"
#include "camera/projection.h"

#include <string.h>

#define DEFAULT_NEAR_FRACTION 1e-4f
#define FULL_TURN 6.283185307179586
#define POLE_CLEARANCE 0.01f
#define LEAST_FRAMED_SHARE 0.25f // Of the picture, however far off its centre the view axis is.
#define WIDEST_FRAMING 1.75      // The tangent of about 60 degrees.
#define SMALLEST_MEASURE 1e-18f  // Its square and its inverse's are still floats.

// Or too short to be given unit length.
static bool is_zero(tess_vec3 vector) {
    return tess_vec3_dot(vector, vector) == 0.0f;
}

static float half_height_at_unit_distance(const tess_camera *camera) {
    const float degrees = camera->fov_degrees != 0.0f ? camera->fov_degrees : TESS_DEFAULT_FOV_DEGREES;
    return tanf(degrees * (TESS_PI / 360.0f));
}

static bool is_vertical(tess_vec3 forward, tess_up_axis axis) {
    const tess_vec3 upright = tess_to_upright(axis, forward);
    return fabsf(upright.x) + fabsf(upright.z) < 1e-6f;
}

tess_vec3 tess_camera_default_up(tess_vec3 forward, tess_up_axis axis) {
    if (!is_vertical(forward, axis)) {
        return tess_from_upright(axis, TESS_UP);
    }
    // As on a map, whose north is +Y from either side.
    return axis == TESS_UP_Z ? TESS_VEC3(0.0f, 1.0f, 0.0f) : TESS_VEC3(0.0f, 0.0f, tess_to_upright(axis, forward).y);
}

tess_vec3 tess_camera_pole(const tess_camera *camera) {
    return is_zero(camera->up) ? tess_from_upright(camera->up_axis, TESS_UP) : tess_vec3_normalise(camera->up);
}

void tess_camera_orient(const tess_camera *camera, tess_vec3 forward, tess_projection *projection) {
    tess_vec3 up = tess_vec3_normalise(camera->up);
    if (is_zero(up)) {
        up = tess_camera_default_up(forward, camera->up_axis);
    }
    projection->forward = forward;
    projection->right = tess_vec3_normalise(tess_vec3_cross(forward, up));
    projection->up = tess_vec3_cross(projection->right, forward);
}

static bool has_intrinsics(const tess_camera *camera) {
    const tess_intrinsics *given = &camera->intrinsics;
    return given->fx != 0.0f || given->fy != 0.0f || given->cx != 0.0f || given->cy != 0.0f ||
           (given->width | given->height) != 0;
}

// Sets the half size and the shift of the picture that the camera would have without its lens.
static void shape_picture(const tess_camera *camera, float aspect, tess_projection *projection) {
    if (!has_intrinsics(camera)) {
        projection->half_height =
            camera->ortho_height > 0.0f ? camera->ortho_height / 2.0f : half_height_at_unit_distance(camera);
        projection->half_height *= fmaxf(camera->aspect / aspect, 1.0f);
        projection->half_width = projection->half_height * aspect;
        return;
    }
    const tess_intrinsics *given = &camera->intrinsics;
    const float own_aspect = (float)given->width / (float)given->height;
    const double width = given->width * (double)fmaxf(aspect / own_aspect, 1.0f);
    const double height = given->height * (double)fmaxf(own_aspect / aspect, 1.0f);
    projection->half_width = (float)(width / 2.0 / given->fx);
    projection->half_height = (float)(height / 2.0 / given->fy);
    projection->shift = (tess_vec2){(float)((2.0 * given->cx - given->width) / width),
                                    (float)((given->height - 2.0 * given->cy) / height)};
}

// The half size of a pinhole picture about the view axis that the camera's own holds, with a margin.
static tess_vec2 room_to_frame(const tess_camera *camera, float aspect) {
    if (!has_intrinsics(camera) && !tess_lens_bends(&camera->lens)) {
        const float half_height = half_height_at_unit_distance(camera) / TESS_FRAMING_MARGIN;
        return (tess_vec2){half_height * aspect, half_height};
    }
    tess_projection own = {0};
    shape_picture(camera, aspect, &own);
    const tess_vec2 room = {own.half_width * fmaxf(1.0f - fabsf(own.shift.x), LEAST_FRAMED_SHARE) / TESS_FRAMING_MARGIN,
                            own.half_height * fmaxf(1.0f - fabsf(own.shift.y), LEAST_FRAMED_SHARE) /
                                TESS_FRAMING_MARGIN};
    if (!tess_lens_bends(&camera->lens) || tess_lens_check(&camera->lens, NULL) != TESS_OK) {
        return room;
    }
    // A barrel reaches the picture's sides first, and a pincushion its corners.
    const tess_lens_terms terms = tess_lens_terms_of(&camera->lens);
    const double limit = tess_lens_fit_picture(&camera->lens, room, (tess_vec2){0}).limit;
    double side[2], top[2], corner[2];
    tess_lens_undistort(&terms, limit, (double[]){room.x, 0.0}, side);
    tess_lens_undistort(&terms, limit, (double[]){0.0, room.y}, top);
    tess_lens_undistort(&terms, limit, (double[]){room.x, room.y}, corner);
    return (tess_vec2){(float)fmin(fmin(side[0], corner[0]), WIDEST_FRAMING),
                       (float)fmin(fmin(top[1], corner[1]), WIDEST_FRAMING)};
}

tess_framing tess_framing_begin(tess_camera camera, tess_box bounds, float aspect) {
    tess_vec3 forward = tess_vec3_subtract(camera.target, camera.eye);
    if (is_zero(forward)) {
        forward = tess_from_upright(camera.up_axis, TESS_VEC3(-0.45f, -0.35f, -1.0f));
    }
    tess_framing state = {.camera = camera};
    tess_camera_orient(&camera, tess_vec3_normalise(forward), &state.axes);
    const tess_vec2 room = room_to_frame(&camera, aspect);
    state.axes.half_width = room.x;
    state.axes.half_height = room.y;
    state.camera.target = tess_box_centre(bounds);
    return state;
}

void tess_framing_keep(tess_framing *state, tess_vec3 point) {
    const tess_vec3 offset = tess_vec3_subtract(point, state->camera.target);
    const float sideways = fabsf(tess_vec3_dot(offset, state->axes.right)) / state->axes.half_width;
    const float upwards = fabsf(tess_vec3_dot(offset, state->axes.up)) / state->axes.half_height;
    const float towards = -tess_vec3_dot(offset, state->axes.forward);
    state->distance = fmaxf(state->distance, fmaxf(fmaxf(sideways, upwards) + towards, towards * TESS_FRAMING_MARGIN));
}

void tess_framing_keep_box(tess_framing *state, tess_box box) {
    for (uint32_t corner = 0; corner < 8; corner++) {
        tess_framing_keep(state, tess_box_corner(box, corner));
    }
}

tess_camera tess_framing_end(tess_framing state) {
    const float distance = state.distance > 0.0f ? state.distance : 1.0f;
    state.camera.eye = tess_vec3_subtract(state.camera.target, tess_vec3_scale(state.axes.forward, distance));
    return state.camera;
}

tess_camera tess_camera_frame(tess_camera camera, tess_box bounds, float aspect) {
    tess_framing framing = tess_framing_begin(camera, bounds, aspect);
    tess_framing_keep_box(&framing, bounds);
    return tess_framing_end(framing);
}

tess_camera tess_camera_turn(tess_camera camera, double turns) {
    const tess_vec3 vertical = tess_from_upright(camera.up_axis, TESS_UP);
    const tess_mat4 rotation = tess_mat4_rotation(vertical, (float)(FULL_TURN * fmod(turns, 1.0)));
    const tess_vec3 forward = tess_vec3_normalise(tess_vec3_subtract(camera.target, camera.eye));
    const tess_vec3 offset = tess_mat4_transform_point(rotation, tess_vec3_subtract(camera.eye, camera.target));
    // From straight above or below, the default `up` would stay as it is, and so would the picture.
    if (is_zero(camera.up) && is_vertical(forward, camera.up_axis)) {
        camera.up = tess_camera_default_up(forward, camera.up_axis);
    }
    camera.eye = tess_vec3_add_scaled(camera.target, offset, 1.0f);
    camera.up = tess_mat4_transform_point(rotation, camera.up);
    return camera;
}

tess_camera tess_camera_orbit(tess_camera camera, float yaw, float pitch) {
    const tess_vec3 up = tess_camera_pole(&camera);
    const tess_vec3 offset = tess_vec3_subtract(camera.eye, camera.target);
    tess_projection axes;
    tess_camera_orient(&camera, tess_vec3_normalise(tess_vec3_scale(offset, -1.0f)), &axes);
    const float elevation = asinf(tess_clamp(-tess_vec3_dot(axes.forward, up), -1.0f, 1.0f));
    const float limit = TESS_PI / 2.0f - POLE_CLEARANCE;
    const float raise = tess_clamp(elevation + pitch, -limit, limit) - elevation;
    const tess_mat4 swing = tess_mat4_multiply(tess_mat4_rotation(up, yaw), tess_mat4_rotation(axes.right, -raise));
    camera.eye = tess_vec3_add(camera.target, tess_mat4_transform_point(swing, offset));
    return camera;
}

tess_vec2 tess_projection_distances(const tess_projection *projection, tess_box box) {
    const tess_vec3 low = tess_vec3_subtract(box.min, projection->eye);
    const tess_vec3 high = tess_vec3_subtract(box.max, projection->eye);
    const tess_vec3 forward = projection->forward;
    const float ends[3][2] = {{low.x * forward.x, high.x * forward.x},
                              {low.y * forward.y, high.y * forward.y},
                              {low.z * forward.z, high.z * forward.z}};
    tess_vec2 range = {0.0f, 0.0f};
    for (size_t axis = 0; axis < 3; axis++) {
        const float *end = ends[axis];
        range.x += end[0] < end[1] ? end[0] : end[1];
        range.y += end[0] > end[1] ? end[0] : end[1];
    }
    return range;
}

static tess_status check_intrinsics(const tess_intrinsics *given, tess_error *error) {
    const float size[] = {(float)given->width, (float)given->height};
    const tess_range_check checks[] = {
        {"intrinsics.fx", &given->fx, 1, 1e-3f, 1e12f}, {"intrinsics.fy", &given->fy, 1, 1e-3f, 1e12f},
        {"intrinsics.cx", &given->cx, 1, -1e7f, 1e7f},  {"intrinsics.cy", &given->cy, 1, -1e7f, 1e7f},
        {"intrinsics.width", &size[0], 1, 1.0f, 1e6f},  {"intrinsics.height", &size[1], 1, 1.0f, 1e6f},
    };
    return tess_check_ranges("camera", checks, TESS_COUNT(checks), error);
}

static tess_status check_calibration(const tess_camera *camera, tess_error *error) {
    const bool is_calibrated = has_intrinsics(camera);
    const bool has_lens = camera->lens.model != TESS_LENS_PINHOLE || tess_lens_bends(&camera->lens);
    if (camera->ortho_height > 0.0f && (is_calibrated || has_lens)) {
        return TESS_FAIL(error, TESS_ERROR_INVALID_ARGUMENT,
                         "an orthographic camera has neither intrinsics nor a lens");
    }
    TESS_TRY(is_calibrated ? check_intrinsics(&camera->intrinsics, error) : TESS_OK);
    return has_lens ? tess_lens_check(&camera->lens, error) : TESS_OK;
}

static tess_status check_camera(const tess_camera *camera, tess_error *error) {
    const tess_range_check checks[] = {
        {"eye", &camera->eye, 3, -1e15f, 1e15f},
        {"target", &camera->target, 3, -1e15f, 1e15f},
        {"up", &camera->up, 3, -1e15f, 1e15f},
        {"fov_degrees", &camera->fov_degrees, 1, 0.0f, 179.0f},
        {"ortho_height", &camera->ortho_height, 1, 0.0f, 1e15f},
        {"near_plane", &camera->near_plane, 1, 0.0f, 1e15f},
        {"far_plane", &camera->far_plane, 1, 0.0f, FLT_MAX},
        {"aspect", &camera->aspect, 1, 0.0f, 1e6f},
    };
    TESS_TRY(tess_check_ranges("camera", checks, TESS_COUNT(checks), error));
    if (camera->far_plane > 0.0f && camera->far_plane <= fmaxf(camera->near_plane, SMALLEST_MEASURE)) {
        return TESS_FAIL(error, TESS_ERROR_INVALID_ARGUMENT,
                         "the camera's far_plane of %g is not beyond its near_plane", camera->far_plane);
    }
    return check_calibration(camera, error);
}

float tess_default_near_plane(float distance, float far_plane) {
    return fminf(distance, far_plane > 0.0f ? far_plane : FLT_MAX) * DEFAULT_NEAR_FRACTION;
}

// `distance` is that of the target.
static void fit_planes(const tess_camera *camera, float distance, tess_box bounds, tess_projection *projection) {
    const float farthest = camera->far_plane > 0.0f ? camera->far_plane : FLT_MAX;
    // The slack keeps the scene clear of both planes, even if it is flat and rounding moves it.
    const tess_vec2 range = tess_projection_distances(projection, bounds);
    const float slack =
        0.01f * fmaxf(fmaxf(range.y, tess_vec3_distance(bounds.max, bounds.min)), distance * DEFAULT_NEAR_FRACTION);
    projection->near_plane = camera->near_plane;
    if (projection->orthographic && range.x < farthest) {
        projection->near_plane = fmaxf(range.x - slack, camera->near_plane);
    } else if (!projection->orthographic && camera->near_plane == 0.0f) {
        projection->near_plane = tess_default_near_plane(distance, camera->far_plane);
    }
    projection->far_plane = fminf(fmaxf(range.y, projection->near_plane) + slack, farthest);
    projection->far_clip = camera->far_plane;
}

static bool has_same_lens(const tess_projection *other, const tess_projection *pinhole) {
    if (other == NULL || !tess_projection_has_lens(other)) {
        return false;
    }
    const tess_lens_fit *fit = &other->lens;
    // NOLINTNEXTLINE(bugprone-suspicious-memory-comparison): it has no padding, and a miss only costs time.
    return memcmp(&other->source.lens, &pinhole->source.lens, sizeof(tess_lens)) == 0 &&
           fit->half_size.x == pinhole->half_width && fit->half_size.y == pinhole->half_height &&
           fit->shift.x == pinhole->shift.x && fit->shift.y == pinhole->shift.y;
}

static void fit_lens(const tess_projection *const others[2], tess_projection *projection) {
    const tess_projection *known = has_same_lens(others[0], projection) ? others[0] : others[1];
    const tess_vec2 half_size = {projection->half_width, projection->half_height};
    projection->lens = has_same_lens(known, projection)
                           ? known->lens
                           : tess_lens_fit_picture(&projection->source.lens, half_size, projection->shift);
    projection->half_width = projection->lens.bounds.x;
    projection->half_height = projection->lens.bounds.y;
    projection->shift = (tess_vec2){0};
}

tess_status tess_projection_like(const tess_camera *camera, float aspect, tess_box bounds,
                                 const tess_projection *const others[2], tess_projection *projection,
                                 tess_error *error) {
    TESS_TRY(check_camera(camera, error));
    const tess_vec3 sight = tess_vec3_subtract(camera->target, camera->eye);
    const float distance = tess_vec3_length(sight);
    if (distance == 0.0f) {
        return TESS_FAIL(error, TESS_ERROR_INVALID_ARGUMENT, "the camera's eye and target are the same point");
    }
    *projection = (tess_projection){
        .eye = camera->eye, .orthographic = camera->ortho_height > 0.0f, .up_axis = camera->up_axis, .source = *camera};
    tess_camera_orient(camera, tess_vec3_normalise(sight), projection);
    if (is_zero(projection->right)) {
        return TESS_FAIL(error, TESS_ERROR_INVALID_ARGUMENT, "the camera's up lies along its line of sight");
    }
    shape_picture(camera, aspect, projection);
    if (projection->half_height < SMALLEST_MEASURE ||
        (camera->near_plane > 0.0f && camera->near_plane < SMALLEST_MEASURE)) {
        return TESS_FAIL(error, TESS_ERROR_INVALID_ARGUMENT,
                         "the camera's fov_degrees, ortho_height or near_plane is too close to zero to divide by");
    }
    if (tess_lens_bends(&camera->lens)) {
        fit_lens(others, projection);
    }
    fit_planes(camera, distance, bounds, projection);
    return TESS_OK;
}

tess_status tess_projection_from_camera(const tess_camera *camera, float aspect, tess_box bounds,
                                        tess_projection *projection, tess_error *error) {
    return tess_projection_like(camera, aspect, bounds, (const tess_projection *[2]){NULL, NULL}, projection, error);
}

tess_detail_scale tess_projection_detail_scale(const tess_projection *projection, tess_uvec2 size) {
    const tess_lens_fit *lens = &projection->lens;
    if (tess_projection_has_lens(projection)) {
        const float focal_length = fmaxf((float)size.x / lens->half_size.x, (float)size.y / lens->half_size.y) / 2.0f;
        return (tess_detail_scale){focal_length * lens->magnification, lens->cosine};
    }
    // Without intrinsics pixels are square, but for the rounding of a scaled picture's size.
    const float across = has_intrinsics(&projection->source) ? (float)size.x / projection->half_width : 0.0f;
    const tess_vec2 extent = tess_projection_extent(projection);
    return (tess_detail_scale){fmaxf(across, (float)size.y / projection->half_height) / 2.0f,
                               1.0f / tess_vec3_length(TESS_VEC3(extent.x, extent.y, 1.0f))};
}

// The plane whose value is `scale` times a point's distance from the eye along `axis`, plus `bias`.
static tess_vec4 distance_along(tess_vec3 axis, tess_vec3 eye_to_origin, float scale, float bias) {
    return tess_vec4_make(tess_vec3_scale(axis, scale), tess_vec3_dot(axis, eye_to_origin) * scale + bias);
}

tess_mat4 tess_projection_matrix(const tess_projection *projection, tess_vec3 origin) {
    const tess_vec3 offset = tess_vec3_subtract(origin, projection->eye);
    tess_vec4 z = {.w = projection->near_plane};
    tess_vec4 w = distance_along(projection->forward, offset, 1.0f, 0.0f);
    if (projection->orthographic) {
        const float range = projection->far_plane - projection->near_plane;
        z = distance_along(projection->forward, offset, -1.0f / range, projection->far_plane / range);
        w = (tess_vec4){.w = 1.0f};
    } else if (projection->far_clip > 0.0f) {
        const float excess = projection->near_plane / (projection->far_clip - projection->near_plane);
        z = distance_along(projection->forward, offset, -excess, projection->near_plane * (1.0f + excess));
    }
    const tess_vec2 shift = tess_projection_clip_shift(projection);
    const tess_vec4 x = tess_vec4_add_scaled(
        distance_along(projection->right, offset, 1.0f / projection->half_width, 0.0f), w, shift.x);
    const tess_vec4 y =
        tess_vec4_add_scaled(distance_along(projection->up, offset, 1.0f / projection->half_height, 0.0f), w, shift.y);
    return (tess_mat4){{x.x, y.x, z.x, w.x, x.y, y.y, z.y, w.y, x.z, y.z, z.z, w.z, x.w, y.w, z.w, w.w}};
}
