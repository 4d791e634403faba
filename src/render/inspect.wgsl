// The views that show how a frame was made, in place of shading. What it writes is stored as it is.
#include <binned.wgsl>
#include <frame.wgsl>
#include <surface.wgsl>

#resource var<storage, read> depth: array<f32>;
#resource var<storage, read> ids: array<u32>;
#resource var<storage, read> overdraw: array<u32>;

fn scramble(value: u32) -> u32 {
    var mixed = (value + 1u) * 0x9e3779b1u;
    mixed = (mixed ^ (mixed >> 15u)) * 0x85ebca77u;
    return mixed ^ (mixed >> 13u);
}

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

fn inspect(pixel: vec2u) -> vec3f {
    let index = pixel_index(pixel);
    let id = ids[index];
    // Keys come from the scene, never from the id, whose value differs from run to run.
    let instance = id_instance(id);
    let cluster_key = scramble(id_cluster_row(id) - instances[instance].mesh_row) + instance;
    switch frame.show {
        case SHOW_ALBEDO, SHOW_NORMAL: {
            let surface = evaluate_surface(id_material(id), find_hit(id, vec2f(pixel) + 0.5));
            return select(surface.normal * 0.5 + 0.5, linear_to_srgb(surface.base_colour), frame.show == SHOW_ALBEDO);
        }
        case SHOW_DEPTH: {
            let range = frame.distance_range;
            let fraction = (depth_to_distance(depth[index]) - range.x) / max(range.y - range.x, 1e-30);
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
        default: {
            return overdraw_colour(overdraw[index]);
        }
    }
}

fn shade(pixel: vec2u) -> vec4f {
    return vec4f(inspect(pixel), 1.0);
}
