// Froxels: the cells of the view's frustum that lights are sorted into, and where things lie in the grid's buffer.
#include <camera.wgsl>
#include <frame.wgsl>

// Slices grow with distance, as froxels do in width. Whatever is nearer than a thousandth of the scene shares the
// first.
fn sliced_range() -> vec2f {
    let far = max(camera.distance_range.y, 1e-20);
    return vec2f(clamp(camera.distance_range.x, far * 1e-3, far * 0.99), far);
}

fn froxel_slice(view_distance: f32) -> u32 {
    let range = sliced_range();
    let place = log2(max(view_distance, range.x) / range.x) / log2(range.y / range.x);
    return u32(min(place * f32(frame.froxels.z), f32(frame.froxels.z - 1u)));
}

fn slice_start(slice: u32) -> f32 {
    let range = sliced_range();
    return select(range.x * pow(range.y / range.x, f32(slice) / f32(frame.froxels.z)), 0.0, slice == 0u);
}

// From clip space's ndc to the grid's, and back. A fisheye's frustum is so wide that even columns would leave most of its
// picture in one.
fn to_froxel_grid(ndc: vec2f) -> vec2f {
#if LENS
    return ndc * (1.0 + lens.bounds) / (1.0 + lens.bounds * abs(ndc));
#else
    return ndc;
#endif
}

fn from_froxel_grid(place: vec2f) -> vec2f {
#if LENS
    return place / (1.0 + lens.bounds * (1.0 - abs(place)));
#else
    return place;
#endif
}

fn froxel_at(ndc: vec2f, view_distance: f32) -> vec3u {
    let place = clamp((to_froxel_grid(ndc) * 0.5 + 0.5) * vec2f(frame.froxels.xy), vec2f(0.0), vec2f(frame.froxels.xy - 1u));
    return vec3u(vec2u(place), froxel_slice(view_distance));
}

fn mask_rows_per_froxel() -> u32 {
    return (frame.light_count + LIGHTS_PER_ROW - 1u) / LIGHTS_PER_ROW;
}

fn froxel_count() -> u32 {
    return frame.froxels.x * frame.froxels.y * frame.froxels.z;
}

fn light_row(light: u32) -> u32 {
    let rows_per_view = frame.light_count * ROWS_PER_LIGHT + froxel_count() * (1u + mask_rows_per_froxel());
    return view_number * rows_per_view + light * ROWS_PER_LIGHT;
}

fn froxel_number(froxel: vec3u) -> u32 {
    return (froxel.z * frame.froxels.y + froxel.y) * frame.froxels.x + froxel.x;
}

// The rows of its mask follow.
fn summary_row(froxel: u32) -> u32 {
    return light_row(frame.light_count) + froxel * (1u + mask_rows_per_froxel());
}
