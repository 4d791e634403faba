// The scene's smoke clouds, as they are at the frame's time.
#include <smoke_density.wgsl>

struct TessSmoke {
    low: vec3f,
    high: vec3f,
    colour: vec3f,
    density: f32,
    age: f32,
    time_left: f32,
    size: vec3u,
    slot: u32,
    is_shown: bool,
}

fn tess_smoke_count() -> u32 {
    return smoke_table.count;
}

fn tess_smoke(index: u32) -> TessSmoke {
    let cloud = smoke_table.clouds[index];
    return TessSmoke(cloud.low, cloud.low + cloud.extent, cloud.colour, cloud.density, cloud.age, cloud.time_left,
        cloud.size, cloud.slot, (smoke_table.shown & (1u << index)) != 0u);
}

fn tess_smoke_voxel(index: u32, voxel: vec3u) -> f32 {
    let cloud = &smoke_table.clouds[index];
    if any(voxel >= (*cloud).size) {
        return 0.0;
    }
    return textureLoad(smoke_voxels, voxel + vec3u(0u, 0u, (*cloud).slot * SMOKE_SIDE), 0).r;
}

fn tess_smoke_density(position: vec3f) -> f32 {
    var sum = 0.0;
    for (var rest = smoke_table.shown; rest != 0u; rest &= rest - 1u) {
        let index = firstTrailingBit(rest);
        let place = place_in_smoke(index, position);
        if all(place == saturate(place)) {
            sum += sample_smoke(index, place).density;
        }
    }
    return sum;
}

fn tess_smoke_transmittance(start: vec3f, end: vec3f) -> f32 {
    const STEPS = 16u;
    if smoke_table.shown == 0u {
        return 1.0;
    }
    let direction = direction_or(end - start, vec3f(1.0, 0.0, 0.0));
    return exp(-smoke_depth_along(smoke_table.shown, start, direction, distance(start, end), STEPS));
}
