// Filtered reads of a picture that has mips, for rough glass.
#include <samplers.wgsl>
#include <views.wgsl>

#if BATCH
// A sampler would reach into the next view, and round differently at each place in the grid.
fn sample_mip(picture: texture_2d<f32>, uv: vec2f, level: u32) -> vec4f {
    let size = textureDimensions(picture, level) / views.grid;
    let place = clamp(uv * vec2f(size) - 0.5, vec2f(0.0), vec2f(size - 1u));
    let low = grid_texel(vec2u(place), size);
    let high = grid_texel(min(vec2u(place) + 1u, size - 1u), size);
    let share = fract(place);
    return mix(mix(textureLoad(picture, low, level), textureLoad(picture, vec2u(high.x, low.y), level), share.x),
        mix(textureLoad(picture, vec2u(low.x, high.y), level), textureLoad(picture, high, level), share.x), share.y);
}

fn sample_picture(picture: texture_2d<f32>, uv: vec2f, level: f32) -> vec4f {
    let last = min(firstLeadingBit(min(views.size.x, views.size.y)), textureNumLevels(picture) - 1u);
    let finer = min(u32(level), last);
    return mix(sample_mip(picture, uv, finer), sample_mip(picture, uv, min(finer + 1u, last)), fract(level));
}
#else
fn sample_picture(picture: texture_2d<f32>, uv: vec2f, level: f32) -> vec4f {
    return textureSampleLevel(picture, clamping_sampler, uv, level);
}
#endif
