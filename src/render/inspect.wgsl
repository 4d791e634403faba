// The views that show how a frame was made, in place of shading. What it writes is stored as it is.
#include <motion.wgsl>
#include <nearest_surface.wgsl>
#include <radiance_out.wgsl>
#include <surface.wgsl>

#resource var<storage, read> overdraw: array<u32>;

// Never so dark that it could be taken for the background.
fn colour_for(key: u32) -> vec3f {
    return 0.2 + 0.8 * unpack4x8unorm(scramble(key)).rgb;
}

fn hue(turns: f32) -> vec3f {
    return saturate(abs(fract(turns + vec3f(0.0, 2.0, 1.0) / 3.0) * 6.0 - 3.0) - 1.0);
}

fn overdraw_colour(count: u32) -> vec3f {
    // Each doubling goes one step on: blue, green, yellow, red, white.
    let heat = log2(f32(max(count, 1u)));
    let colour = hue(2.0 / 3.0 - min(heat, 1.0) / 3.0 - clamp(heat - 1.0, 0.0, 2.0) / 6.0);
    return mix(colour, vec3f(1.0), saturate(heat - 3.0));
}

// The same wherever the cluster's page lies.
fn cluster_number(mesh_row: u32, row: u32) -> u32 {
    let group_offset = load_cluster_record(row).group_offset;
    let first_row = mesh_row + load_group_record(mesh_row + group_offset).clusters_offset;
    return group_offset * GROUP_CLUSTERS + (row - first_row) / CLUSTER_RECORD_ROWS;
}

fn inspect(pixel: vec2u, id: u32) -> vec3f {
    let centre = vec2f(pixel) + 0.5;
    // Keys come from the scene, never from the id, whose value differs from run to run.
    let instance = id_instance(id);
    let cluster_key = scramble(cluster_number(instances[instance].mesh_row, id_cluster_row(id))) + instance;
    switch frame.show {
        case SHOW_ALBEDO, SHOW_NORMAL: {
            let surface = evaluate_surface(id_material(id), find_hit(id, centre));
            return select(surface.normal * 0.5 + 0.5, linear_to_srgb(surface.base_colour), frame.show == SHOW_ALBEDO);
        }
        case SHOW_DEPTH: {
            let range = frame.distance_range;
            let fraction = (dot(find_hit(id, centre).point, camera.forward) - range.x) / max(range.y - range.x, 1e-30);
            return vec3f(mix(1.0, 0.1, saturate(fraction)));
        }
        case SHOW_CLUSTER: {
            return colour_for(cluster_key);
        }
        case SHOW_TRIANGLE: {
            return colour_for(scramble(cluster_key) + id_triangle(id));
        }
        case SHOW_INSTANCE: {
            return colour_for(instance);
        }
        case SHOW_LOD: {
            let level = cluster_level(load_cluster_record(id_cluster_row(id)));
            return mix(hue(f32(level) * 0.135), vec3f(1.0), 0.2) * (1.0 - 0.2 * f32(level % 2u));
        }
        case SHOW_MATERIAL: {
            return colour_for(id_material(id));
        }
        case SHOW_MOTION: {
            let moved = motion_of(centre, vec4f(find_hit(id, centre).point, 1.0)) * vec2f(camera.size);
            return (vec3f(4.0 * moved, 0.0) + 128.0) / 255.0;
        }
        default: {
            return overdraw_colour(overdraw[pixel_index(pixel)]);
        }
    }
}

@compute @workgroup_size(PIXEL_WORKGROUP, PIXEL_WORKGROUP)
fn main(@builtin(global_invocation_id) pixel: vec3u) {
    if any(pixel.xy >= camera.size) {
        return;
    }
    let id = nearest_id(pixel.xy);
    var colour = vec4f(0.0, 0.0, 0.0, f32(frame.background == BACKGROUND_SKY));
    if id != 0u {
        colour = vec4f(inspect(pixel.xy, id), 1.0);
    }
    store_radiance(pixel.xy, colour);
}
