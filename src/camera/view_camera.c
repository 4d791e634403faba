// A projection as hosts and their shaders see it.
#include "camera/projection.h"

static tess_projection without_lens(tess_projection projection) {
    if (tess_projection_has_lens(&projection)) {
        projection.half_width = projection.lens.half_size.x;
        projection.half_height = projection.lens.half_size.y;
        projection.shift = projection.lens.shift;
        projection.lens = (tess_lens_fit){0};
    }
    return projection;
}

static tess_view_camera describe_pinhole(const tess_projection *projection, const tess_projection *previous,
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
        .source = projection->source,
    };
}

tess_view_camera tess_projection_describe(const tess_projection *projection, const tess_projection *previous,
                                          tess_uvec2 size) {
    const tess_projection now = without_lens(*projection);
    const tess_projection before = without_lens(*previous);
    tess_view_camera camera = describe_pinhole(&now, &before, size);
    const tess_lens_terms terms = tess_lens_terms_of(&projection->source.lens);
    camera.lens_limit = (float)tess_lens_angle(&terms, projection->lens.limit);
    return camera;
}

// Moves a point in the eye's space, at its own distance along the view axis, to where a pinhole would show it alike.
static void pass_through_lens(const tess_view_camera *camera, float in_view[3]) {
    const tess_lens_terms terms = tess_lens_terms_of(&camera->source.lens);
    const double direction[3] = {in_view[0], in_view[1], -in_view[2]};
    double point[2];
    const bool is_seen = tess_lens_distort(&terms, tess_lens_radius(&terms, camera->lens_limit), direction, point);
    const double scale = fabs(direction[2]) * (is_seen ? 1.0 : TESS_UNSEEN_DISTANCE);
    in_view[0] = (float)(point[0] * scale);
    in_view[1] = (float)(point[1] * scale);
}

// From the eye, so that it is as exact far from the origin as near it.
tess_vec4 tess_project(const tess_view_camera *camera, tess_vec3 position) {
    const tess_vec3 offset = tess_vec3_subtract(position, camera->eye);
    float in_view[4] = {tess_vec3_dot(offset, camera->right), tess_vec3_dot(offset, camera->up),
                        -tess_vec3_dot(offset, camera->forward), 1.0f};
    if (camera->lens_limit > 0.0f) {
        pass_through_lens(camera, in_view);
    }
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

// A pixel's ray, as an origin that is relative to the eye and a direction.
static bool find_ray(const tess_view_camera *camera, tess_vec2 pixel, tess_vec3 *offset, tess_vec3 *direction) {
    const float *m = camera->projection.m;
    const double shift[2] = {m[12] - m[8], m[13] - m[9]};
    const double point[2] = {(2.0 * pixel.x / camera->size.x - 1.0 - shift[0]) / m[0],
                             (1.0 - 2.0 * pixel.y / camera->size.y - shift[1]) / m[5]};
    double ray[2] = {point[0], point[1]};
    bool has_ray = true;
    if (camera->lens_limit > 0.0f) {
        const tess_lens_terms terms = tess_lens_terms_of(&camera->source.lens);
        has_ray = tess_lens_undistort(&terms, tess_lens_radius(&terms, camera->lens_limit), point, ray);
    }
    const tess_vec3 across =
        tess_vec3_add_scaled(tess_vec3_scale(camera->right, (float)ray[0]), camera->up, (float)ray[1]);
    *offset = camera->is_orthographic ? across : (tess_vec3){0};
    *direction = camera->is_orthographic ? camera->forward : tess_vec3_add(camera->forward, across);
    return has_ray;
}

bool tess_pixel_ray(const tess_view_camera *camera, tess_vec2 pixel, tess_vec3 *origin, tess_vec3 *direction) {
    const bool has_ray = find_ray(camera, pixel, origin, direction);
    *origin = tess_vec3_add(camera->eye, *origin);
    return has_ray;
}

tess_vec3 tess_position_at(const tess_view_camera *camera, tess_vec2 pixel, float depth) {
    tess_vec3 offset, direction;
    find_ray(camera, pixel, &offset, &direction);
    return tess_vec3_add(camera->eye, tess_vec3_add_scaled(offset, direction, tess_linear_depth(camera, depth)));
}
