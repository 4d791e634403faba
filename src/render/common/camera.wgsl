// Projection and depth. camera/projection.h states the conventions. Points are in the world, relative to the eye.
#include <views.wgsl>
#if LENS
#include <lens.wgsl>
#endif

// Spelt out with fma for the same reason as place_point.
fn project(matrix: mat4x4f, point: vec3f) -> vec4f {
    var clip = fma(matrix[0], point.xxxx, matrix[3]);
    clip = fma(matrix[1], point.yyyy, clip);
    return fma(matrix[2], point.zzzz, clip);
}

// Pixel coordinates run right and down from the picture's corner, so the first pixel's centre is at 0.5, 0.5.
fn ndc_to_pixel(ndc: vec2f) -> vec2f {
    let half_size = vec2f(views.size) * 0.5;
    return fma(ndc, half_size * vec2f(1.0, -1.0), half_size);
}

fn pixel_to_ndc(pixel: vec2f) -> vec2f {
    let half_size = vec2f(views.size) * 0.5;
    return (pixel - half_size) / half_size * vec2f(1.0, -1.0);
}

fn pixel_index(pixel: vec2u) -> u32 {
    return (view_number * views.size.y + pixel.y) * views.size.x + pixel.x;
}

fn layer_index(pixel: vec2u, layer: u32) -> u32 {
    return layer * pixel_count() + pixel_index(pixel);
}

// In perspective, depth is `x / distance - y`. Without a far plane, x is the near plane and y is zero.
fn depth_terms() -> vec2f {
    let slope = vec3f(camera.to_clip[0].z, camera.to_clip[1].z, camera.to_clip[2].z);
    return vec2f(camera.to_clip[3].z, -dot(slope, camera.forward));
}

// Along the view axis.
fn depth_to_distance(depth_value: f32) -> f32 {
    if camera.is_orthographic != 0u {
        return mix(camera.far_plane, camera.near_plane, depth_value);
    }
    let terms = depth_terms();
    return terms.x / (depth_value + terms.y);
}

fn distance_to_depth(view_distance: f32) -> f32 {
    if camera.is_orthographic != 0u {
        return (camera.far_plane - view_distance) / (camera.far_plane - camera.near_plane);
    }
    let terms = depth_terms();
    return terms.x / view_distance - terms.y;
}

// Its direction is scaled to advance by 1 along the view axis.
struct Ray {
    origin: vec3f,
    direction: vec3f,
}

#if LENS
// With the define RAY_TABLE, `views` is what the frame's rays were stored for.
fn lens_ray(pixel: vec2f) -> LensRay {
#if RAY_TABLE
    let whole = clamp(floor(pixel), vec2f(0.0), vec2f(views.size - 1u));
    if all(pixel == whole + 0.5) {
        return stored_ray(vec2u(whole));
    }
#endif
    return undistort(pixel_to_ndc(pixel) - views.jitter);
}

// As pixel_steps, for a ray in clip ndc. They are square to it, since a fisheye's rays may graze any other plane.
fn lens_steps(ndc: vec2f, view_distance: f32) -> mat2x3f {
    let change = lens_jacobian(vec3f(ndc, 1.0));
    let inverse = mat2x2f(change[1].y, -change[0].y, -change[1].x, change[0].x) * (1.0 / determinant(change));
    let axes = mat2x3f(camera.right, camera.up);
    let steps = axes * inverse * view_distance;
    let along = normalize(camera.forward + axes * ndc);
    return mat2x3f(steps[0] - along * dot(steps[0], along), steps[1] - along * dot(steps[1], along));
}
#endif

// A lens may leave some of the picture without one.
fn has_ray(pixel: vec2f) -> bool {
#if LENS
    if has_lens() {
        return is_within_reach(pixel_to_ndc(pixel) - views.jitter);
    }
#endif
    return true;
}

fn pixel_ray(pixel: vec2f) -> Ray {
    var ndc = pixel_to_ndc(pixel) - camera.shift;
#if LENS
    if has_lens() {
        ndc = lens_ray(pixel).ndc;
    }
#endif
    let offset = camera.right * ndc.x + camera.up * ndc.y;
    if camera.is_orthographic != 0u {
        return Ray(offset, camera.forward);
    }
    return Ray(vec3f(0.0), camera.forward + offset);
}

// To clip space as the picture has it: with its jitter, and through any lens.
fn project_to_picture(point: vec3f) -> vec4f {
    let clip = project(camera.to_clip, point);
#if LENS
    if has_lens() {
        return through_lens(lens, clip).clip + vec4f(views.jitter * clip.w, 0.0, 0.0);
    }
#endif
    return clip;
}

// How many pixels a point in front of the eye moves for a small offset.
fn pixels_moved(point: vec3f, offset: vec3f) -> vec2f {
    let clip = project(camera.to_clip, point);
    let moved = camera.to_clip * vec4f(offset, 0.0);
    let change = (moved.xy - clip.xy / clip.w * moved.w) / clip.w;
#if LENS
    if has_lens() {
        return lens_jacobian(clip.xyw) * change;
    }
#endif
    return change * vec2f(views.size) * vec2f(0.5, -0.5);
}

fn pinhole_steps(view_distance: f32) -> mat2x3f {
    let scale = select(view_distance, 1.0, camera.is_orthographic != 0u) * 2.0 / vec2f(views.size);
    return mat2x3f(camera.right * scale.x, camera.up * -scale.y);
}

// The moves from a pixel to the one on its right and to the one below, at a distance along the view axis.
fn pixel_steps(pixel: vec2f, view_distance: f32) -> mat2x3f {
#if LENS
    if has_lens() {
        return lens_steps(lens_ray(pixel).ndc, view_distance);
    }
#endif
    return pinhole_steps(view_distance);
}

fn pixel_height(pixel: vec2f, view_distance: f32) -> f32 {
    return length(pixel_steps(pixel, view_distance)[1]);
}

// The same for the pixel in which a point shows.
fn pixel_height_at(point: vec3f) -> f32 {
    let view_distance = dot(point, camera.forward);
#if LENS
    if has_lens() {
        let ahead = max(abs(view_distance), max(length(point) * 1e-3, 1e-30));
        return length(lens_steps(project(camera.to_clip, point).xy / ahead, ahead)[1]);
    }
#endif
    return length(pinhole_steps(view_distance)[1]);
}

fn point_at(pixel: vec2f, depth_value: f32) -> vec3f {
    let ray = pixel_ray(pixel);
    return ray.origin + ray.direction * depth_to_distance(depth_value);
}
