// Tells which layers lie in one plane. Rounding gives such surfaces depths that differ a little, by another amount in
// each pixel, so depth cannot order them.
#include <camera.wgsl>

#resource var<storage, read> layer_depth: array<f32>;

// The change over one pixel, on the side where the layer goes on more smoothly.
fn layer_steepness(pixel: vec2u, layer: u32, axis: vec2u) -> f32 {
    let own = layer_depth[layer_index(pixel, layer)];
    let before = layer_depth[layer_index(select(pixel - axis, pixel + axis, dot(pixel, axis) == 0u), layer)];
    let after = layer_depth[layer_index(select(pixel - axis, pixel + axis, all(pixel + axis < views.size)), layer)];
    return min(abs(own - before), abs(own - after));
}

// Vertices are snapped to 1/256 of a pixel, so the more steeply a surface is seen, the more its depth may be off.
// `layer` stands in for the slope of both.
fn are_coplanar(pixel: vec2u, layer: u32, nearer: f32, farther: f32) -> bool {
    const STEEPEST = 16.0; // Anything more is an edge.
    let gap = nearer - farther - 1e-6 * nearer;
    let view_distance = depth_to_distance(nearer);
    let pixel_size = pixel_height(vec2f(pixel) + 0.5, view_distance);
    if gap <= 0.0 || depth_to_distance(farther) - view_distance > pixel_size * (STEEPEST / 128.0) {
        return gap <= 0.0;
    }
    let steepness = layer_steepness(pixel, layer, vec2u(1u, 0u)) + layer_steepness(pixel, layer, vec2u(0u, 1u));
    return gap <= steepness / 128.0;
}
