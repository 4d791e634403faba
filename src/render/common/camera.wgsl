// Projection and depth. camera/projection.h states the conventions. Points are in the world, relative to the eye.
#include <views.wgsl>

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

fn pixel_ray(pixel: vec2f) -> Ray {
    let ndc = pixel_to_ndc(pixel) - camera.jitter;
    let offset = camera.right * ndc.x + camera.up * ndc.y;
    if camera.is_orthographic != 0u {
        return Ray(offset, camera.forward);
    }
    return Ray(vec3f(0.0), camera.forward + offset);
}

// The moves of one pixel to the right and one down, at a distance along the view axis.
fn pixel_steps(view_distance: f32) -> mat2x3f {
    let scale = select(view_distance, 1.0, camera.is_orthographic != 0u) * 2.0 / vec2f(views.size);
    return mat2x3f(camera.right * scale.x, camera.up * -scale.y);
}

fn point_at(pixel: vec2f, depth_value: f32) -> vec3f {
    let ray = pixel_ray(pixel);
    return ray.origin + ray.direction * depth_to_distance(depth_value);
}
