// Light culling for clustered shading (Olsson, Billeter and Assarsson, "Clustered Deferred and Forward Shading", 2012).
//
// The first step, PLACE, copies each light to the grid's buffer, relative to the eye, with the block of froxels that it
// reaches. The second, MASKS, sets each froxel's bits, and the third, SUMMARY, notes which rows have any. A mask cannot
// overflow as a list could.
#include <froxels.wgsl>
#include <lights.wgsl>

#resource var<storage, read_write> light_grid: array<vec4u>;

fn pack_froxel(froxel: vec3u) -> u32 {
    return froxel.x | (froxel.y << 8u) | (froxel.z << 16u);
}

fn unpack_froxel(bytes: u32) -> vec3u {
    return (vec3u(bytes) >> vec3u(0u, 8u, 16u)) & vec3u(0xffu);
}

// The first and last froxel of a box around the sphere. The first exceeds the last if it is out of view.
fn reached_froxels(centre: vec3f, radius: f32) -> vec2u {
    let half_size = vec2f(length(camera.right), length(camera.up));
    let across = centre * mat2x3f(camera.right, camera.up) / half_size;
    let distances = dot(centre, camera.forward) + vec2f(-radius, radius);
    var divisors = vec2f(1.0);
    if camera.is_orthographic == 0u {
        divisors = max(distances, vec2f(camera.near_plane));
    }
    let low = min((across - radius) / divisors.x, (across - radius) / divisors.y) / half_size + camera.shift;
    let high = max((across + radius) / divisors.x, (across + radius) / divisors.y) / half_size + camera.shift;
    if distances.y < 0.0 || any(low > vec2f(1.01)) || any(high < vec2f(-1.01)) {
        return vec2u(1u, 0u);
    }
    return vec2u(pack_froxel(froxel_at(low, distances.x)), pack_froxel(froxel_at(high, distances.y)));
}

#if PLACE
@compute @workgroup_size(LIGHTS_PER_ROW)
fn main(@builtin(global_invocation_id) id: vec3u) {
    if id.x >= frame.light_count {
        return;
    }
    select_view(id.z);
    let light = load_light(id.x);
    let position = light.position - camera.eye;
    var froxels = vec2u(0u, pack_froxel(frame.froxels - 1u));
    if all(light.intensity == vec3f(0.0)) {
        froxels = vec2u(1u, 0u);
    } else if light.range > 0.0 {
        froxels = reached_froxels(position, light.range);
    }
    let row = light_row(id.x);
    light_grid[row] = bitcast<vec4u>(vec4f(position, light.range));
    // The sign marks a light without falloff, and spares shading a fourth row.
    let cone_scale = select(light.cone_scale, -light.cone_scale, light.has_no_falloff != 0u);
    light_grid[row + 1u] = bitcast<vec4u>(vec4f(light.intensity, cone_scale));
    light_grid[row + 2u] = bitcast<vec4u>(vec4f(light.direction, light.cone_offset));
    light_grid[row + 3u] = vec4u(froxels, 0u, 0u);
}
#endif

#if MASKS
// Around a froxel, along the view's right, up and forward, with a little to spare.
struct FroxelBox {
    low: vec3f,
    high: vec3f,
}

fn froxel_box(froxel: vec3u, half_size: vec2f) -> FroxelBox {
    let distances = vec2f(slice_start(froxel.z) * 0.99, slice_start(froxel.z + 1u) * 1.01);
    let scales = select(distances, vec2f(1.0), camera.is_orthographic != 0u);
    let first = (from_froxel_grid(vec2f(froxel.xy) / vec2f(frame.froxels.xy) * 2.0 - 1.0) - camera.shift) * half_size;
    let last = (from_froxel_grid(vec2f(froxel.xy + 1u) / vec2f(frame.froxels.xy) * 2.0 - 1.0) - camera.shift) * half_size;
    return FroxelBox(
        vec3f(min(first * scales.x, first * scales.y), distances.x),
        vec3f(max(last * scales.x, last * scales.y), distances.y),
    );
}

// A thread for each row of each froxel's mask.
@compute @workgroup_size(LIGHTS_PER_ROW)
fn main(@builtin(global_invocation_id) id: vec3u) {
    if id.x >= froxel_count() {
        return;
    }
    select_view(id.z);
    let line = id.x / frame.froxels.x;
    let froxel = vec3u(id.x % frame.froxels.x, line % frame.froxels.y, line / frame.froxels.y);
    let row = id.y;
    let half_size = vec2f(length(camera.right), length(camera.up));
    let axes = mat3x3f(camera.right / half_size.x, camera.up / half_size.y, camera.forward);
    let box = froxel_box(froxel, half_size);
    var mask = vec4u(0u);
    let first = row * LIGHTS_PER_ROW;
    for (var bit = 0u; bit < min(LIGHTS_PER_ROW, frame.light_count - first); bit++) {
        let froxels = light_grid[light_row(first + bit) + 3u];
        if all(froxel >= unpack_froxel(froxels.x)) && all(froxel <= unpack_froxel(froxels.y)) {
            let sphere = bitcast<vec4f>(light_grid[light_row(first + bit)]);
            let centre = sphere.xyz * axes;
            if sphere.w == 0.0 || distance(centre, clamp(centre, box.low, box.high)) <= sphere.w {
                mask[bit / 32u] |= 1u << (bit % 32u);
            }
        }
    }
    light_grid[summary_row(id.x) + 1u + row] = mask;
}
#endif

#if SUMMARY
@compute @workgroup_size(LIGHTS_PER_ROW)
fn main(@builtin(global_invocation_id) id: vec3u) {
    if id.x >= froxel_count() {
        return;
    }
    select_view(id.z);
    let first = summary_row(id.x);
    var summary = vec4u(0u);
    for (var row = 0u; row < mask_rows_per_froxel(); row++) {
        summary[row / 32u] |= u32(any(light_grid[first + 1u + row] != vec4u(0u))) << (row % 32u);
    }
    light_grid[first] = summary;
}
#endif
