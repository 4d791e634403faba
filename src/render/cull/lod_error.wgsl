// Screen-space error: how large a simplification's error looks, which decides the cut through the cluster DAG.
#include <world.wgsl>

// Instances and groups are tested with this much slack, so that rounding never drops what a cluster's test would keep.
const LOD_SLACK = 1.002;

// The least and greatest distance by which an error within a sphere is divided. In view that is the distance along the
// view axis. Elsewhere it is no less than it would be at the picture's corner, so that what lies beside or behind the
// camera is not refined without end. Neither changes faster than the point moves, so nested spheres give nested ranges.
fn sphere_distances(placement: Placement, sphere: vec4f) -> vec2f {
    if camera.is_orthographic != 0u {
        return vec2f(1.0);
    }
    let centre = place_point(placement, sphere.xyz);
    let middle = max(dot(centre, camera.forward), length(centre) * camera.corner_cosine);
    let radius = sphere.w * placement.stretch;
    return max(vec2f(middle - radius, middle + radius), vec2f(camera.near_plane));
}

fn screen_space_error(placement: Placement, error: f32, view_distance: f32) -> f32 {
    if error >= ROOT_ERROR {
        return ROOT_ERROR;
    }
    return error * placement.stretch * camera.pixels_per_unit / view_distance;
}

// The ladder of thresholds: the one asked for, then steps of a quarter of an octave, and last one that only roots pass.
const LAST_STEP = DETAIL_STEPS - 1u;

fn ladder_base() -> f32 {
    return max(views.lod_error, 1.0 / 64.0);
}

fn step_threshold(detail_step: u32) -> f32 {
    if detail_step == 0u {
        return views.lod_error;
    }
    if detail_step == LAST_STEP {
        return ROOT_ERROR * 0.5;
    }
    return ladder_base() * exp2(f32(detail_step) / STEPS_PER_OCTAVE);
}

// The first step whose threshold tolerates an error, or DETAIL_STEPS for a root.
fn first_step_tolerating(pixels: f32) -> u32 {
    if pixels <= views.lod_error {
        return 0u;
    }
    if pixels >= ROOT_ERROR {
        return DETAIL_STEPS;
    }
    return u32(clamp(ceil(log2(pixels / ladder_base()) * STEPS_PER_OCTAVE), 1.0, f32(LAST_STEP)));
}
