// A surface's slope and normal, from the depth around a pixel alone.
#include <camera.wgsl>
#include <maths.wgsl>

#resource var<storage, read> depth: array<f32>;

fn depth_at(pixel: vec2i) -> f32 {
    return depth[pixel_index(vec2u(clamp(pixel, vec2i(0), vec2i(views.size) - 1)))];
}

// The change in depth over one pixel, from the side on which the surface goes on. Depth is linear across a plane.
fn depth_slope(pixel: vec2i, axis: vec2i, own: f32) -> f32 {
    let forwards = depth_at(pixel + axis) - own;
    let backwards = own - depth_at(pixel - axis);
    let is_first = dot(pixel, axis) == 0;
    let is_last = dot(pixel + axis, axis) == dot(vec2i(views.size), axis);
    return select(backwards, forwards, is_first || (!is_last && abs(forwards) < abs(backwards)));
}

fn depth_slopes(pixel: vec2i, own: f32) -> vec2f {
    return vec2f(depth_slope(pixel, vec2i(1, 0), own), depth_slope(pixel, vec2i(0, 1), own));
}

fn normal_from_depth(pixel: vec2i) -> vec3f {
    let own = depth_at(pixel);
    let centre = vec2f(pixel) + 0.5;
    let point = point_at(centre, own);
    let pixel_size = pixel_height(centre, depth_to_distance(own));
    let slopes = max(own + depth_slopes(pixel, own), vec2f(own * 0.5));
    let right = (point_at(centre + vec2f(1.0, 0.0), slopes.x) - point) / pixel_size;
    let down = (point_at(centre + vec2f(0.0, 1.0), slopes.y) - point) / pixel_size;
    return direction_or(cross(down, right), -camera.forward);
}
