// Camera poses, and projection.
#include "base/maths.h"
#include "base/memory.h"
#include "base/range_check.h"
#include "camera/projection.h"

#define DEFAULT_NEAR_FRACTION 1e-4f
#define FULL_TURN 6.283185307179586
#define POLE_CLEARANCE 0.01f
#define SMALLEST_MEASURE 1e-18f // Its square and its inverse's are still floats.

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

// `right` and `up` are zero if the camera's own up lies along `forward`.
static void orient(const tess_camera *camera, tess_vec3 forward, tess_projection *projection) {
    tess_vec3 up = tess_vec3_normalise(camera->up);
    if (is_zero(up)) {
        up = tess_camera_default_up(forward, camera->up_axis);
    }
    projection->forward = forward;
    projection->right = tess_vec3_normalise(tess_vec3_cross(forward, up));
    projection->up = tess_vec3_cross(projection->right, forward);
}

tess_framing tess_framing_begin(tess_camera camera, tess_box bounds, float aspect) {
    tess_vec3 forward = tess_vec3_subtract(camera.target, camera.eye);
    if (is_zero(forward)) {
        forward = tess_from_upright(camera.up_axis, TESS_VEC3(-0.45f, -0.35f, -1.0f));
    }
    tess_framing state = {.camera = camera};
    orient(&camera, tess_vec3_normalise(forward), &state.axes);
    state.axes.half_height = half_height_at_unit_distance(&camera) / TESS_FRAMING_MARGIN;
    state.axes.half_width = state.axes.half_height * aspect;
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
    orient(&camera, tess_vec3_normalise(tess_vec3_scale(offset, -1.0f)), &axes);
    const float elevation = asinf(tess_clamp(-tess_vec3_dot(axes.forward, up), -1.0f, 1.0f));
    const float limit = TESS_PI / 2.0f - POLE_CLEARANCE;
    const float raise = tess_clamp(elevation + pitch, -limit, limit) - elevation;
    const tess_mat4 swing = tess_mat4_multiply(tess_mat4_rotation(up, yaw), tess_mat4_rotation(axes.right, -raise));
    camera.eye = tess_vec3_add(camera.target, tess_mat4_transform_point(swing, offset));
    return camera;
}

tess_vec2 tess_projection_distances(const tess_projection *projection, tess_box box) {
    tess_vec2 range = {FLT_MAX, -FLT_MAX};
    for (uint32_t corner = 0; corner < 8; corner++) {
        const tess_vec3 offset = tess_vec3_subtract(tess_box_corner(box, corner), projection->eye);
        const float distance = tess_vec3_dot(offset, projection->forward);
        range = (tess_vec2){fminf(range.x, distance), fmaxf(range.y, distance)};
    }
    return range;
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
    return TESS_OK;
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
        projection->near_plane = fminf(distance, farthest) * DEFAULT_NEAR_FRACTION;
    }
    projection->far_plane = fminf(fmaxf(range.y, projection->near_plane) + slack, farthest);
    projection->far_clip = camera->far_plane;
}

tess_status tess_projection_from_camera(const tess_camera *camera, float aspect, tess_box bounds,
                                        tess_projection *projection, tess_error *error) {
    TESS_TRY(check_camera(camera, error));
    const tess_vec3 sight = tess_vec3_subtract(camera->target, camera->eye);
    const float distance = tess_vec3_length(sight);
    if (distance == 0.0f) {
        return TESS_FAIL(error, TESS_ERROR_INVALID_ARGUMENT, "the camera's eye and target are the same point");
    }
    *projection =
        (tess_projection){.eye = camera->eye, .orthographic = camera->ortho_height > 0.0f, .up_axis = camera->up_axis};
    orient(camera, tess_vec3_normalise(sight), projection);
    if (is_zero(projection->right)) {
        return TESS_FAIL(error, TESS_ERROR_INVALID_ARGUMENT, "the camera's up lies along its line of sight");
    }
    projection->half_height =
        projection->orthographic ? camera->ortho_height / 2.0f : half_height_at_unit_distance(camera);
    projection->half_height *= fmaxf(camera->aspect / aspect, 1.0f);
    projection->half_width = projection->half_height * aspect;
    if (projection->half_height < SMALLEST_MEASURE ||
        (camera->near_plane > 0.0f && camera->near_plane < SMALLEST_MEASURE)) {
        return TESS_FAIL(error, TESS_ERROR_INVALID_ARGUMENT,
                         "the camera's fov_degrees, ortho_height or near_plane is too close to zero to divide by");
    }
    fit_planes(camera, distance, bounds, projection);
    return TESS_OK;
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
    const tess_vec4 x = tess_vec4_add_scaled(
        distance_along(projection->right, offset, 1.0f / projection->half_width, 0.0f), w, projection->jitter.x);
    const tess_vec4 y = tess_vec4_add_scaled(
        distance_along(projection->up, offset, 1.0f / projection->half_height, 0.0f), w, projection->jitter.y);
    return (tess_mat4){{x.x, y.x, z.x, w.x, x.y, y.y, z.y, w.y, x.z, y.z, z.z, w.z, x.w, y.w, z.w, w.w}};
}

// A projection as hosts and their shaders see it.

tess_view_camera tess_projection_describe(const tess_projection *projection, const tess_projection *previous,
                                          tess_uvec2 size) {
    const tess_vec3 origin = {0.0f, 0.0f, 0.0f};
    const tess_vec3 x = projection->right;
    const tess_vec3 y = projection->up;
    const tess_vec3 z = tess_vec3_scale(projection->forward, -1.0f);
    const tess_vec3 eye = projection->eye;
    tess_projection from_eye = *projection;
    from_eye.eye = origin;
    from_eye.right = TESS_VEC3(1.0f, 0.0f, 0.0f);
    from_eye.up = TESS_VEC3(0.0f, 1.0f, 0.0f);
    from_eye.forward = TESS_VEC3(0.0f, 0.0f, -1.0f);
    const tess_mat4 about_eye = tess_projection_matrix(projection, eye);
    const tess_vec2 pixels = {(float)size.x, (float)size.y};
    return (tess_view_camera){
        .view = {{x.x, y.x, z.x, 0.0f, x.y, y.y, z.y, 0.0f, x.z, y.z, z.z, 0.0f, -tess_vec3_dot(x, eye),
                  -tess_vec3_dot(y, eye), -tess_vec3_dot(z, eye), 1.0f}},
        .projection = tess_projection_matrix(&from_eye, origin),
        .view_projection = tess_projection_matrix(projection, origin),
        .inverse_view_projection = tess_mat4_multiply(tess_mat4_translation(eye), tess_mat4_inverse(about_eye)),
        .previous_view_projection = tess_projection_matrix(previous, origin),
        .eye = eye,
        .near_plane = projection->near_plane,
        .forward = projection->forward,
        .far_plane = projection->far_plane,
        .right = x,
        .up = y,
        .size = pixels,
        .inverse_size = {1.0f / pixels.x, 1.0f / pixels.y},
        .jitter = {projection->jitter.x * pixels.x / 2.0f, -projection->jitter.y * pixels.y / 2.0f},
        .is_orthographic = projection->orthographic,
    };
}

// From the eye, so that it is as exact far from the origin as near it.
tess_vec4 tess_project(const tess_view_camera *camera, tess_vec3 position) {
    const tess_vec3 offset = tess_vec3_subtract(position, camera->eye);
    const float in_view[4] = {tess_vec3_dot(offset, camera->right), tess_vec3_dot(offset, camera->up),
                              -tess_vec3_dot(offset, camera->forward), 1.0f};
    tess_vec4 clip = {0};
    for (size_t column = 0; column < 4; column++) {
        const float *m = &camera->projection.m[4 * column];
        clip = tess_vec4_add_scaled(clip, (tess_vec4){m[0], m[1], m[2], m[3]}, in_view[column]);
    }
    return clip;
}

tess_vec2 tess_screen_uv(const tess_view_camera *camera, tess_vec3 position) {
    const tess_vec4 clip = tess_project(camera, position);
    return (tess_vec2){0.5f + 0.5f * clip.x / clip.w, 0.5f - 0.5f * clip.y / clip.w};
}

float tess_linear_depth(const tess_view_camera *camera, float depth) {
    if (camera->is_orthographic) {
        return camera->far_plane + (camera->near_plane - camera->far_plane) * depth;
    }
    return camera->projection.m[14] / (depth + camera->projection.m[10]);
}

tess_vec3 tess_position_at(const tess_view_camera *camera, tess_vec2 pixel, float depth) {
    const float distance = tess_linear_depth(camera, depth);
    const float spread = camera->is_orthographic ? 1.0f : distance;
    const float x = (2.0f * (pixel.x - camera->jitter.x) * camera->inverse_size.x - 1.0f) / camera->projection.m[0];
    const float y = (1.0f - 2.0f * (pixel.y - camera->jitter.y) * camera->inverse_size.y) / camera->projection.m[5];
    tess_vec3 offset = tess_vec3_scale(camera->forward, distance);
    offset = tess_vec3_add(offset, tess_vec3_scale(camera->right, x * spread));
    offset = tess_vec3_add(offset, tess_vec3_scale(camera->up, y * spread));
    return tess_vec3_add(camera->eye, offset);
}
