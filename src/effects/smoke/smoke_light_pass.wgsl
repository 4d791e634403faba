// Lights a coarse grid in each cloud in view: the environment and lights in rgb, and the share of the sun in a.
#include <tessera.wgsl>
#include <airborne_light.wgsl>

#resource var smoke_light: texture_storage_3d<rgba16float, write>;

const SUN_STEPS = 20u;
const SKY_STEPS = 4u;
const ANY_DISTANCE = 1e30;

// Light that has scattered goes deeper than the direct beam, which a slower second term stands for.
fn sun_share(position: vec3f) -> f32 {
    let optical_depth = smoke_depth_along(smoke_table.shown, position, camera.sun_direction, ANY_DISTANCE,
        SUN_STEPS);
    return mix(exp(-0.7 * optical_depth), exp(-0.15 * optical_depth), 0.3);
}

fn surrounding_light(index: u32, position: vec3f) -> vec3f {
    let reach = 12.0 * smoke_table.clouds[index].step_length;
    var sum = vec3f(0.0);
    for (var side = 0u; side < 6u; side++) {
        let direction = vec3f(vec3u(side / 2u) == vec3u(0u, 1u, 2u)) * select(1.0, -1.0, side % 2u == 1u);
        let optical_depth = smoke_depth_along(1u << index, position, direction, reach, SKY_STEPS);
        sum += tess_ambient(direction) * mix(0.45, 1.0, exp(-0.3 * optical_depth));
    }
    return sum / 6.0;
}

@compute @workgroup_size(SMOKE_LIGHT_WORKGROUP, SMOKE_LIGHT_WORKGROUP, SMOKE_LIGHT_WORKGROUP)
fn main(@builtin(global_invocation_id) id: vec3u) {
    var rest = smoke_table.in_view;
    for (var passed = 0u; passed < id.z / SMOKE_LIGHT_SIDE; passed++) {
        rest &= rest - 1u;
    }
    let index = firstTrailingBit(rest);
    let cloud = &smoke_table.clouds[index];
    let cell = id % SMOKE_LIGHT_SIDE;
    let place = (vec3f(cell) + 0.5) / f32(SMOKE_LIGHT_SIDE);
    var light = vec4f(0.0);
    let cell_in_voxels = dot(vec3f((*cloud).size), vec3f(1.0 / f32(SMOKE_LIGHT_SIDE)));
    let position = (*cloud).low + place * (*cloud).extent;
    // Outside the branch, where lavapipe crashes on it if no thread enters.
    let sun_visible = airborne_sun_visibility(position);
    if sample_smoke(index, place).clearance <= cell_in_voxels {
        let all_round = surrounding_light(index, position) + airborne_lamplight(position);
        light = vec4f(all_round, sun_visible * sun_share(position));
    }
    textureStore(smoke_light, cell + vec3u(0u, 0u, (*cloud).slot * SMOKE_LIGHT_SIDE), min(light, vec4f(BRIGHTEST)));
}
