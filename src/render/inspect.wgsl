// The views that show how a frame was made, in place of shading. What it writes is stored as it is.
#include <inspection.wgsl>
#include <nearest_surface.wgsl>
#include <radiance_out.wgsl>

#resource var<storage, read> overdraw: array<u32>;

// The same wherever the cluster's page lies.
fn cluster_number(mesh_row: u32, row: u32) -> u32 {
    let group_offset = load_cluster_record(row).group_offset;
    let first_row = mesh_row + load_group_record(mesh_row + group_offset).clusters_offset;
    return group_offset * GROUP_CLUSTERS + (row - first_row) / CLUSTER_RECORD_ROWS;
}

fn inspect(pixel: vec2u, id: u32) -> vec3f {
    // Keys come from the scene, never from the id, whose value differs from run to run.
    let instance = id_instance(id);
    let cluster_key = scramble(cluster_number(instances[instance].mesh_row, id_cluster_row(id))) + instance;
    switch frame.show {
        case SHOW_CLUSTER: {
            return colour_for(cluster_key);
        }
        case SHOW_TRIANGLE: {
            return colour_for(scramble(cluster_key) + id_triangle(id));
        }
        case SHOW_LOD: {
            let level = cluster_level(load_cluster_record(id_cluster_row(id)));
            return mix(hue(f32(level) * 0.135), vec3f(1.0), 0.2) * (1.0 - 0.2 * f32(level % 2u));
        }
        case SHOW_OVERDRAW: {
            return overdraw_colour(overdraw[pixel_index(pixel)]);
        }
        default: {
            return inspect_surface(id_material(id), find_hit(id, vec2f(pixel) + 0.5), stored_motion(pixel));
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
    if id != 0u && !is_foreign(id) {
        colour = vec4f(inspect(pixel.xy, id), 1.0);
    }
    store_radiance(pixel.xy, colour);
}
