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

// Bones of neighbouring numbers, which often meet, get hues far apart.
fn bone_colour(bone: u32) -> vec3f {
    return mix(hue(f32(bone) * 0.382), vec3f(1.0), 0.1 + 0.15 * f32(bone % 3u));
}

fn bone_weight(hit: Hit, bone: u32) -> f32 {
    var weight = 0.0;
    for (var corner = 0u; corner < 3u; corner++) {
        let influence = vertex_influence(hit.cluster, hit.corners[corner]);
        let is_this_bone = vec4f(influence_bones(influence) == vec4u(bone));
        weight += hit.barycentrics[corner] * dot(is_this_bone, influence_weights(influence));
    }
    return weight;
}

// Shaded a little, so that the body keeps its shape.
fn inspect_skin(hit: Hit) -> vec3f {
    var mixed = vec3f(0.5);
    var strongest = vec4f(mixed, 0.0);
    for (var place = 0u; place < 12u && has_attribute(hit.cluster, HAS_SKIN); place++) {
        let influence = vertex_influence(hit.cluster, hit.corners[place / 4u]);
        let bone = influence_bones(influence)[place % 4u];
        let share = hit.barycentrics[place / 4u] * influence_weights(influence)[place % 4u];
        mixed += (bone_colour(bone) - 0.5) * share;
        let weight = bone_weight(hit, bone);
        strongest = select(strongest, vec4f(bone_colour(bone), weight), weight > strongest.w);
    }
    let facing = abs(dot(hit_normal(hit), normalize(pixel_ray(hit.pixel).direction)));
    return select(mixed, strongest.rgb, frame.show == SHOW_SEGMENTS) * (0.6 + 0.4 * facing);
}

fn inspect(pixel: vec2u, id: u32) -> vec3f {
    // Keys come from the scene, never from the id, whose value differs from run to run.
    let instance = id_instance(id);
    let cluster_key = scramble(cluster_number(load_instance(instance).mesh_row, id_cluster_row(id))) + instance;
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
        case SHOW_WEIGHTS, SHOW_SEGMENTS: {
            return inspect_skin(find_hit(id, vec2f(pixel) + 0.5));
        }
        default: {
            return inspect_surface(id_material(id), find_hit(id, vec2f(pixel) + 0.5), stored_motion(pixel));
        }
    }
}

@compute @workgroup_size(PIXEL_WORKGROUP, PIXEL_WORKGROUP)
fn main(@builtin(global_invocation_id) pixel: vec3u) {
    if !select_pixel(pixel) {
        return;
    }
    let id = nearest_id(pixel.xy);
    var colour = vec4f(0.0, 0.0, 0.0, f32(frame.background == BACKGROUND_SKY));
    if id != 0u && !is_foreign(id) {
        colour = vec4f(inspect(pixel.xy, id), 1.0);
    }
    store_radiance(pixel.xy, colour);
}
