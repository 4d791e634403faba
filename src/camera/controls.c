#include <tessera/controls.h>

#include "base/maths.h"
#include "camera/projection.h"

#define ORBIT_RADIANS_PER_HEIGHT (1.25f * TESS_PI)
#define LOOK_RADIANS_PER_HEIGHT (0.5f * TESS_PI)
#define FAST_FACTOR 4.0f

// In units of `reach`.
#define NEAREST 1e-3f
#define FARTHEST 1e3f
#define SLOWEST_FLIGHT 0.02f

// In distances to the target.
#define FLIGHT_PER_SECOND 0.6f
#define LARGEST_NEAR_PLANE 0.1f

static float distance_to_target(const tess_camera *camera) {
    return tess_vec3_distance(camera->target, camera->eye);
}

// False for a camera that no frame would accept.
static bool find_axes(const tess_camera *camera, tess_projection *axes) {
    const tess_box point = {camera->target, camera->target};
    const tess_intrinsics *given = &camera->intrinsics;
    const float aspect = given->height > 0 ? (float)given->width / (float)given->height : fmaxf(camera->aspect, 1.0f);
    return tess_projection_from_camera(camera, aspect, point, axes, NULL) == TESS_OK;
}

static tess_camera slide(tess_camera camera, tess_vec3 offset) {
    camera.eye = tess_vec3_add(camera.eye, offset);
    camera.target = tess_vec3_add(camera.target, offset);
    return camera;
}

static tess_camera look(tess_camera camera, tess_vec2 drag) {
    const tess_camera swung =
        tess_camera_orbit(camera, -drag.x * LOOK_RADIANS_PER_HEIGHT, drag.y * LOOK_RADIANS_PER_HEIGHT);
    camera.target = tess_vec3_add(camera.eye, tess_vec3_subtract(swung.target, swung.eye));
    return camera;
}

static tess_camera pan(tess_camera camera, const tess_projection *axes, tess_vec2 drag) {
    const float half_height = tess_projection_has_lens(axes) ? axes->lens.half_size.y : axes->half_height;
    const float height = 2.0f * half_height * (axes->orthographic ? 1.0f : distance_to_target(&camera));
    return slide(camera,
                 tess_vec3_add_scaled(tess_vec3_scale(axes->right, -drag.x * height), axes->up, drag.y * height));
}

static tess_camera zoom(tess_camera camera, const tess_projection *axes, float notches, float reach) {
    const float factor = exp2f(-notches / TESS_ZOOM_NOTCHES_TO_HALVE);
    if (axes->orthographic) {
        camera.ortho_height = tess_clamp(camera.ortho_height * factor, NEAREST * reach, FARTHEST * reach);
        return camera;
    }
    const float distance = tess_clamp(distance_to_target(&camera) * factor, NEAREST * reach, FARTHEST * reach);
    // Backing away must not take what was in view past the far plane.
    camera.far_plane += camera.far_plane > 0.0f ? fmaxf(distance - distance_to_target(&camera), 0.0f) : 0.0f;
    camera.eye = tess_vec3_add_scaled(camera.target, axes->forward, -distance);
    camera.near_plane = fminf(camera.near_plane, distance * LARGEST_NEAR_PLANE);
    return camera;
}

static tess_camera fly(tess_camera camera, const tess_projection *axes, const tess_gestures *gestures, float reach) {
    const float scale = fmaxf(distance_to_target(&camera), SLOWEST_FLIGHT * reach);
    const float step = scale * FLIGHT_PER_SECOND * (gestures->fast ? FAST_FACTOR : 1.0f) * gestures->seconds;
    const tess_vec3 up = tess_camera_pole(&camera);
    tess_vec3 way = tess_vec3_scale(axes->right, gestures->fly.x);
    way = tess_vec3_add_scaled(tess_vec3_add_scaled(way, up, gestures->fly.y), axes->forward, gestures->fly.z);
    return slide(camera, tess_vec3_scale(way, step / fmaxf(tess_vec3_length(way), 1.0f)));
}

static bool is_drag(tess_vec2 drag) {
    return drag.x != 0.0f || drag.y != 0.0f;
}

// Returns whether there was any gesture.
static bool steer(tess_camera *camera, const tess_gestures *gestures, float reach) {
    tess_projection axes;
    if (!find_axes(camera, &axes)) {
        return false;
    }
    const bool flies = gestures->seconds > 0.0f && tess_vec3_length(gestures->fly) > 0.0f;
    if (gestures->zoom != 0.0f && isfinite(gestures->zoom)) {
        *camera = zoom(*camera, &axes, gestures->zoom, reach);
    }
    if (is_drag(gestures->pan)) {
        *camera = pan(*camera, &axes, gestures->pan);
    }
    if (flies) {
        *camera = fly(*camera, &axes, gestures, reach);
    }
    if (is_drag(gestures->look)) {
        *camera = look(*camera, gestures->look);
    }
    if (is_drag(gestures->orbit)) {
        *camera = tess_camera_orbit(*camera, -gestures->orbit.x * ORBIT_RADIANS_PER_HEIGHT,
                                    gestures->orbit.y * ORBIT_RADIANS_PER_HEIGHT);
    }
    return gestures->zoom != 0.0f || flies || is_drag(gestures->pan) || is_drag(gestures->look) ||
           is_drag(gestures->orbit);
}

// The part of the way that is still to go, which falls slowly at both ends.
static float way_left(float seconds_left) {
    const float time = seconds_left / TESS_GLIDE_SECONDS;
    return time * time * (3.0f - 2.0f * time);
}

static tess_camera glide(tess_controls *controls, float seconds) {
    const float before = way_left(controls->glide_seconds);
    controls->glide_seconds = fmaxf(controls->glide_seconds - seconds, 0.0f);
    tess_camera camera = controls->goal;
    if (controls->glide_seconds > 0.0f) {
        const float left = way_left(controls->glide_seconds) / before;
        camera.eye = tess_vec3_mix(camera.eye, controls->camera.eye, left);
        camera.target = tess_vec3_mix(camera.target, controls->camera.target, left);
        if (camera.ortho_height > 0.0f && controls->camera.ortho_height > 0.0f) {
            camera.ortho_height += (controls->camera.ortho_height - camera.ortho_height) * left;
        }
    }
    return camera;
}

tess_controls tess_controls_make(tess_camera camera) {
    return (tess_controls){.camera = camera, .goal = camera, .reach = distance_to_target(&camera)};
}

bool tess_controls_update(tess_controls *controls, const tess_gestures *gestures) {
    tess_camera camera = controls->camera;
    if (steer(&camera, gestures, controls->reach)) {
        controls->glide_seconds = 0.0f;
    } else if (controls->glide_seconds > 0.0f && gestures->seconds > 0.0f) {
        camera = glide(controls, gestures->seconds);
    } else {
        return false;
    }
    tess_projection axes;
    if (!find_axes(&camera, &axes)) {
        return false;
    }
    controls->camera = camera;
    return true;
}

void tess_controls_glide(tess_controls *controls, tess_camera goal) {
    controls->goal = goal;
    controls->glide_seconds = TESS_GLIDE_SECONDS;
}

static float height_that_holds(const tess_projection *axes, tess_box bounds, float aspect) {
    float half_height = 0.0f;
    for (uint32_t corner = 0; corner < 8; corner++) {
        const tess_vec3 offset = tess_vec3_subtract(tess_box_corner(bounds, corner), tess_box_centre(bounds));
        half_height = fmaxf(half_height, fabsf(tess_vec3_dot(offset, axes->up)));
        half_height = fmaxf(half_height, fabsf(tess_vec3_dot(offset, axes->right)) / aspect);
    }
    return 2.0f * half_height * TESS_FRAMING_MARGIN;
}

void tess_controls_frame(tess_controls *controls, tess_box bounds, float aspect) {
    tess_camera goal = tess_camera_frame(controls->camera, bounds, aspect);
    // They were made for where the camera stood, and could now cut what is to be shown.
    goal.near_plane = goal.far_plane = goal.aspect = 0.0f;
    tess_projection axes;
    if (find_axes(&goal, &axes) && axes.orthographic) {
        const float height = height_that_holds(&axes, bounds, aspect);
        goal.ortho_height = height > 0.0f ? height : goal.ortho_height;
    }
    tess_controls_glide(controls, goal);
}

void tess_controls_focus(tess_controls *controls, tess_vec3 point) {
    tess_camera goal = controls->camera;
    if (goal.ortho_height > 0.0f) {
        goal = slide(goal, tess_vec3_subtract(point, goal.target));
    }
    goal.target = point;
    tess_controls_glide(controls, goal);
}
