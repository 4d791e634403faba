// Screen-space ambient occlusion (SSAO), horizon-based as in HBAO (Bavoil, Sainz and Dimitrov, "Image-Space
// Horizon-Based Ambient Occlusion", 2008).
//
// Each pixel looks for its horizon in a few directions, which differ across every block of 4 by 4 pixels. The second
// step, SMOOTH, is a bilateral blur over such a block, which leaves out what lies on other surfaces.
#include <depth_normal.wgsl>
#include <frame.wgsl>

#resource var ambient_occlusion_out: texture_storage_2d<rgba8unorm, write>;

#if !SMOOTH
const SLICES = 2u;
const STEPS = 3u;
const DEFAULT_RADIUS = 1.0 / 12.0;
// What rises less than this many pixels above a surface does not shade it, or the facets of a smooth one would show.
const LEAST_RISE = 2.0;
// The sine of the steepest fall on one side that makes up for a rise on the other.
const LOWEST_HORIZON = -0.3;

struct Search {
    centre: vec2f,
    point: vec3f,
    normal: vec3f,
    reach: f32, // In pixels.
    pixel_size: f32,
    start: f32,
}

// The sine of the horizon's elevation in one direction. Whatever lies beyond the reach counts for less and less.
fn find_horizon(search: Search, direction: vec2f) -> f32 {
    var horizon = LOWEST_HORIZON;
    for (var stride = 0u; stride < STEPS; stride++) {
        let along = (f32(stride) + search.start) / f32(STEPS);
        let other = vec2i(floor(search.centre + direction * (2.0 + along * along * search.reach)));
        let other_depth = depth_at(other);
        var sine = 0.0;
        if other_depth > 0.0 && all(vec2u(other) < views.size) {
            let offset = (point_at(vec2f(other) + 0.5, other_depth) - search.point) / search.pixel_size;
            let squared = max(dot(offset, offset), 1e-6);
            let rise = dot(search.normal, offset);
            sine = (rise - clamp(rise, 0.0, LEAST_RISE)) * inverseSqrt(squared);
            sine *= saturate(1.5 - 0.75 * squared / (search.reach * search.reach));
        }
        horizon = max(horizon, sine);
    }
    return horizon;
}

fn find_ambient_occlusion(pixel: vec2i, own: f32) -> f32 {
    let centre = vec2f(pixel) + 0.5;
    let point = point_at(centre, own);
    let pixel_size = pixel_height(centre, depth_to_distance(own));
    let normal = normal_from_depth(pixel);

    var reach = f32(views.size.y) * DEFAULT_RADIUS;
    if frame.ambient_occlusion_radius > 0.0 {
        reach = min(frame.ambient_occlusion_radius / pixel_size, f32(views.size.y) * 0.25);
    }
    let place = u32(pixel.x & 3) + 4u * u32(pixel.y & 3);
    let shift = fract(f32(frame.sample_number % 64u) * vec2f(0.7548777, 0.5698403));
    let turn = (f32(place * 7u % 16u) + shift.x) / 16.0;
    let start = fract(f32(reverseBits(place) >> 28u) / 16.0 + shift.y);
    let search = Search(centre, point, normal, max(reach, 1e-3), pixel_size, start);
    var hidden = 0.0;
    for (var slice = 0u; slice < SLICES; slice++) {
        let angle = (f32(slice) + turn) * (PI / f32(SLICES));
        let direction = vec2f(cos(angle), sin(angle));
        // Opposite horizons are summed, so a facet that is tilted against the true surface hides nothing.
        hidden += max(find_horizon(search, direction) + find_horizon(search, -direction), 0.0);
    }
    return 1.0 - hidden / f32(2u * SLICES);
}
#else
#resource var ambient_occlusion: texture_2d<f32>;

// The weighted sum of four neighbours, and their weight.
fn blur_row(columns: vec4i, row: i32, plane: vec4f, strictness: f32) -> vec2f {
    let at = vec4u(columns) + pixel_index(vec2u(0u, u32(row)));
    let start = vec2i(picture_texel(vec2u(0u, u32(row))));
    let weights = saturate(1.0 - abs(vec4f(depth[at.x], depth[at.y], depth[at.z], depth[at.w]) - plane) * strictness);
    let values = vec4f(
        textureLoad(ambient_occlusion, start + vec2i(columns.x, 0), 0).r,
        textureLoad(ambient_occlusion, start + vec2i(columns.y, 0), 0).r,
        textureLoad(ambient_occlusion, start + vec2i(columns.z, 0), 0).r,
        textureLoad(ambient_occlusion, start + vec2i(columns.w, 0), 0).r);
    return vec2f(dot(weights, values), dot(weights, vec4f(1.0)));
}

fn find_ambient_occlusion(pixel: vec2i, own: f32) -> f32 {
    let slopes = depth_slopes(pixel, own);
    let view_distance = depth_to_distance(own);
    // A neighbour counts while it is within a few pixels' width of this pixel's plane.
    let tolerance = abs(own - distance_to_depth(view_distance + 6.0 * pixel_height(vec2f(pixel) + 0.5, view_distance)));
    let steps = vec4i(-2, -1, 0, 1) + i32(frame.sample_number % 2u);
    let columns = clamp(pixel.x + steps, vec4i(0), vec4i(i32(views.size.x) - 1));
    let rows = clamp(pixel.y + steps, vec4i(0), vec4i(i32(views.size.y) - 1));
    let across = own + slopes.x * vec4f(columns - pixel.x);
    let down = slopes.y * vec4f(rows - pixel.y);
    let strictness = 1.0 / max(tolerance, 1e-30);
    let sum = blur_row(columns, rows.x, across + down.x, strictness)
        + blur_row(columns, rows.y, across + down.y, strictness)
        + blur_row(columns, rows.z, across + down.z, strictness)
        + blur_row(columns, rows.w, across + down.w, strictness);
    return sum.x / sum.y;
}
#endif

@compute @workgroup_size(PIXEL_WORKGROUP, PIXEL_WORKGROUP)
fn main(@builtin(global_invocation_id) pixel: vec3u) {
    if !select_pixel(pixel) {
        return;
    }
    let own = depth[pixel_index(pixel.xy)];
    var unoccluded = 1.0;
    if own > 0.0 {
        unoccluded = find_ambient_occlusion(vec2i(pixel.xy), own);
    }
    textureStore(ambient_occlusion_out, picture_texel(pixel.xy), vec4f(unoccluded));
}
