// A camera's pose as a matrix, and the way between that and an eye, a target and an up.
#include "camera/projection.h"

// How far the axes may be from square and from one length. Matrices are often printed with three or four decimals.
#define POSE_TOLERANCE 0.01f

// Nearer to the origin than this, the eye has no distance worth keeping.
#define LEAST_DISTANCE 1e-6f

// In distances to the target. Within this of the origin, a carried camera's direction is as good as exact.
#define FARTHEST_EYE 16.0f

#define REFUSE(error, ...) TESS_FAIL((error), TESS_ERROR_INVALID_ARGUMENT, __VA_ARGS__)

static tess_vec3 column_of(const tess_mat4 *matrix, size_t column) {
    return TESS_VEC3(matrix->m[4 * column], matrix->m[4 * column + 1], matrix->m[4 * column + 2]);
}

static tess_status check_pose(const tess_mat4 *pose, tess_error *error) {
    for (size_t index = 0; index < 16; index++) {
        if (!(fabsf(pose->m[index]) <= 1e14f)) {
            return REFUSE(error, "the pose holds %g, but must be within 1e+14 of zero", (double)pose->m[index]);
        }
    }
    if (fabsf(pose->m[3]) + fabsf(pose->m[7]) + fabsf(pose->m[11]) + fabsf(pose->m[15] - 1.0f) > 1e-5f) {
        return REFUSE(error, "the pose's last row must be 0, 0, 0, 1: are its rows and columns swapped?");
    }
    const float square = tess_vec3_dot(column_of(pose, 0), column_of(pose, 0));
    for (size_t axis = 0; axis < 3; axis++) {
        const tess_vec3 own = column_of(pose, axis);
        const float fault = fmaxf(fabsf(tess_vec3_dot(own, own) - square) / 2.0f,
                                  fabsf(tess_vec3_dot(own, column_of(pose, (axis + 1) % 3))));
        if (!(fault < POSE_TOLERANCE * square)) {
            return REFUSE(error, "the pose is no rotation: its axes must be at right angles and of one length");
        }
    }
    const tess_vec3 third = tess_vec3_cross(tess_vec3_normalise(column_of(pose, 0)), column_of(pose, 1));
    if (tess_vec3_dot(third, column_of(pose, 2)) < 0.0f) {
        return REFUSE(error, "the pose is mirrored: from OpenGL's axes to OpenCV's, both y and z are negated");
    }
    return TESS_OK;
}

static float sign_of(tess_camera_axes axes) {
    return axes == TESS_AXES_OPENCV ? -1.0f : 1.0f;
}

// A target that is much nearer than the origin would lose the direction to rounding.
static void aim(tess_camera *camera, tess_vec3 forward, float distance) {
    const bool has_default_near = camera->near_plane == 0.0f && camera->ortho_height == 0.0f;
    const float reach = fmaxf(distance, tess_vec3_length(camera->eye));
    if (reach > distance && has_default_near) {
        camera->near_plane = tess_default_near_plane(distance, camera->far_plane);
    }
    camera->target = tess_vec3_add_scaled(camera->eye, forward, reach);
}

tess_status tess_camera_set_pose(tess_camera *camera, tess_mat4 pose, tess_camera_axes axes, tess_error *error) {
    if (axes != TESS_AXES_OPENGL && axes != TESS_AXES_OPENCV) {
        return REFUSE(error, "the pose's axes are %d, which names no choice", (int)axes);
    }
    TESS_TRY(check_pose(&pose, error));
    camera->eye = column_of(&pose, 3);
    camera->up = tess_vec3_normalise(tess_vec3_scale(column_of(&pose, 1), sign_of(axes)));
    const float distance = tess_vec3_length(camera->eye);
    aim(camera, tess_vec3_normalise(tess_vec3_scale(column_of(&pose, 2), -sign_of(axes))),
        distance > LEAST_DISTANCE ? fminf(distance, 1.0f) : 1.0f);
    return TESS_OK;
}

tess_camera tess_camera_moved(tess_camera camera, const double offset[3]) {
    if (offset[0] != 0.0 || offset[1] != 0.0 || offset[2] != 0.0) {
        const tess_vec3 sight = tess_vec3_subtract(camera.target, camera.eye);
        camera.eye = TESS_VEC3((float)(camera.eye.x + offset[0]), (float)(camera.eye.y + offset[1]),
                               (float)(camera.eye.z + offset[2]));
        aim(&camera, tess_vec3_normalise(sight), tess_vec3_length(sight));
    }
    return camera;
}

tess_camera tess_camera_carry(tess_camera camera, const tess_mat4 *transform) {
    const tess_vec3 x = tess_vec3_normalise(tess_vec3_load(&transform->m[0]));
    const tess_vec3 z = tess_vec3_normalise(tess_vec3_cross(x, tess_vec3_load(&transform->m[4])));
    const tess_vec3 y = tess_vec3_cross(z, x);
    const tess_mat4 turn = {{x.x, x.y, x.z, 0, y.x, y.y, y.z, 0, z.x, z.y, z.z, 0, 0, 0, 0, 1}};
    const tess_vec3 sight = tess_vec3_subtract(camera.target, camera.eye);
    if (tess_vec3_length(camera.up) == 0.0f) {
        camera.up = tess_camera_default_up(tess_vec3_normalise(sight), camera.up_axis);
    }
    camera.eye = tess_vec3_add(tess_mat4_transform_point(turn, camera.eye), tess_vec3_load(&transform->m[12]));
    const tess_vec3 turned = tess_mat4_transform_point(turn, sight);
    camera.target = tess_vec3_add(camera.eye, turned);
    const float square = tess_vec3_dot(sight, sight);
    if (square > 0.0f && tess_vec3_dot(camera.eye, camera.eye) > FARTHEST_EYE * FARTHEST_EYE * square) {
        aim(&camera, tess_vec3_normalise(turned), sqrtf(square));
    }
    camera.up = tess_mat4_transform_point(turn, camera.up);
    return camera;
}

tess_mat4 tess_camera_pose(const tess_camera *camera, tess_camera_axes axes) {
    tess_projection placed;
    tess_camera_orient(camera, tess_vec3_normalise(tess_vec3_subtract(camera->target, camera->eye)), &placed);
    const tess_vec3 x = placed.right;
    const tess_vec3 y = tess_vec3_scale(placed.up, sign_of(axes));
    const tess_vec3 z = tess_vec3_scale(placed.forward, -sign_of(axes));
    const tess_vec3 eye = camera->eye;
    return (tess_mat4){{x.x, x.y, x.z, 0.0f, y.x, y.y, y.z, 0.0f, z.x, z.y, z.z, 0.0f, eye.x, eye.y, eye.z, 1.0f}};
}
