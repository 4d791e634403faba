// A pass's own work, and its mesh.
#include <camera.wgsl>
#include <frame.wgsl>
#include <maths.wgsl>
#include <pixel_id.wgsl>
#include <poses.wgsl>
#include <prelude_camera.wgsl>
#include <samplers.wgsl>
#include <scene_shared.wgsl>
#include <surface_data.wgsl>

#resource var<uniform> this_pass: PassRecord;
#resource var<storage, read> mesh_vertices: array<ForwardVertex>;
#resource var<storage, read> mesh_indices: array<u32>;

// Every draw starts at zero, since WebGPU drops an indirect one with another first instance. These add its base.
fn tess_vertex_number(vertex_index: u32) -> u32 {
    return this_pass.first_vertex + vertex_index;
}

fn tess_instance_number(instance_index: u32) -> u32 {
    return this_pass.first_instance + instance_index;
}

struct TessVertex {
    position: vec3f,
    normal: vec3f,
    colour: vec4f,
    uv: vec2f,
}

fn tess_mesh_vertex_count() -> u32 {
    return this_pass.mesh_vertex_count;
}

fn tess_mesh_vertex(index: u32) -> TessVertex {
    let stored = mesh_vertices[index];
    let colour = vec4f(unpack2x16unorm(stored.red_green), unpack2x16unorm(stored.blue_alpha));
    return TessVertex(stored.position, stored.normal, colour, stored.uvs.xy);
}

fn tess_mesh_triangle_count() -> u32 {
    return this_pass.mesh_triangle_count;
}

fn tess_mesh_triangle(index: u32) -> vec3u {
    return vec3u(mesh_indices[3u * index], mesh_indices[3u * index + 1u], mesh_indices[3u * index + 2u]);
}

// The frame so far, pixel by pixel.

// A copy, made just before the pass.
#resource var colour_so_far: texture_2d<f32>;
#resource var surface_data: texture_2d<u32>;
#resource var<storage, read> static_depth: array<f32>;

#if OVERLAY
#resource var colour_target: texture_storage_2d<rgba8unorm, write>;
#else
#resource var colour_target: texture_storage_2d<rgba16float, write>;
#endif

fn within_picture(pixel: vec2u) -> vec2u {
    return min(pixel, views.size - 1u);
}

fn tess_scene_colour(pixel: vec2u) -> vec4f {
    return textureLoad(colour_so_far, within_picture(pixel), 0);
}

fn tess_sample_scene_colour(uv: vec2f) -> vec4f {
    return textureSampleLevel(colour_so_far, clamping_sampler, uv, 0.0);
}

fn tess_store_colour(pixel: vec2u, colour: vec4f) {
    if tess_is_in_picture(pixel) {
        textureStore(colour_target, pixel, clamp(colour, vec4f(0.0), vec4f(BRIGHTEST)));
    }
}

#if STORES_DEPTH
#resource var<storage, read_write> depth: array<atomic<u32>>;
#resource var<storage, read_write> ids: array<atomic<u32>>;

fn tess_scene_depth(pixel: vec2u) -> f32 {
    return bitcast<f32>(atomicLoad(&depth[pixel_index(within_picture(pixel))]));
}

fn tess_store_depth(pixel: vec2u, value: f32) -> bool {
    // Judged by its bits, because a comparison of floats need not notice a NaN, which would then hide everything.
    const LEAST_NORMAL_BITS = 0x00800000u;
    const ONE_BITS = 0x3f800000u;
    let bits = bitcast<u32>(value);
    if !tess_is_in_picture(pixel) || bits < LEAST_NORMAL_BITS || bits > ONE_BITS {
        return false;
    }
    if atomicMax(&depth[pixel_index(pixel)], bits) > bits {
        return false;
    }
    atomicStore(&ids[pixel_index(pixel)], ID_FOREIGN | this_pass.id);
    return true;
}
#else
#resource var<storage, read> depth: array<f32>;

fn tess_scene_depth(pixel: vec2u) -> f32 {
    return depth[pixel_index(within_picture(pixel))];
}
#endif

fn tess_static_depth(pixel: vec2u) -> f32 {
    return static_depth[pixel_index(within_picture(pixel))];
}

fn tess_scene_position(pixel: vec2u) -> vec3f {
    return tess_position_at(vec2f(pixel) + 0.5, tess_scene_depth(pixel));
}

fn surface_data_at(pixel: vec2u) -> SurfaceData {
    return unpack_surface_data(textureLoad(surface_data, within_picture(pixel), 0));
}

fn tess_scene_id(pixel: vec2u) -> u32 {
    return surface_data_at(pixel).id;
}

fn tess_scene_normal(pixel: vec2u) -> vec3f {
    return surface_data_at(pixel).normal;
}

fn tess_scene_motion(pixel: vec2u) -> vec2f {
    return surface_data_at(pixel).motion;
}

// The instance table, and the static world as a list of coarse triangles.

struct WorldTriangles {
    count: u32,
    unused: u32,
    entries: array<vec2u>, // As world_triangles.wgsl writes them.
}

#resource var<storage, read> world_triangles: WorldTriangles;

struct TessInstance {
    transform: mat4x4f,
    box_centre: vec3f,
    box_half_size: vec3f,
    is_shown: bool,
    is_dynamic: bool,
}

fn tess_instance_count() -> u32 {
    return views.instance_count;
}

fn tess_instance(slot: u32) -> TessInstance {
    let record = load_instance(slot);
    var found: TessInstance;
    found.transform = mat4x4f(vec4f(record.x_axis, 0.0), vec4f(record.y_axis, 0.0), vec4f(record.z_axis, 0.0),
        vec4f(record.origin, 1.0));
    found.is_shown = (record.flags & INSTANCE_HIDDEN) == 0u;
    found.is_dynamic = (record.flags & INSTANCE_DYNAMIC) != 0u;
    if found.is_shown {
        let mesh = instance_mesh(record);
        found.box_centre = mesh.box_centre;
        found.box_half_size = mesh.box_half_size;
    }
    return found;
}

struct TessTriangle {
    corners: mat3x3f,
    instance: u32,
}

fn tess_world_triangle_count() -> u32 {
    return world_triangles.count;
}

fn tess_world_triangle(index: u32) -> TessTriangle {
    let entry = world_triangles.entries[index];
    let slot = entry.x >> PIXEL_TRIANGLE_BITS;
    let placement = place_instance(load_instance(slot), vec3f(0.0));
    let cluster = open_cluster(entry.y);
    let bones_row = instance_bones_row(load_instance(slot));
    var corners = cluster_triangle(cluster, low_bits(entry.x, PIXEL_TRIANGLE_BITS));
    corners = select(corners, corners.xzy, handedness(placement) < 0.0);
    return TessTriangle(mat3x3f(
        place_point(placement, posed_position(cluster, bones_row, corners.x)),
        place_point(placement, posed_position(cluster, bones_row, corners.y)),
        place_point(placement, posed_position(cluster, bones_row, corners.z)),
    ), slot);
}

// The pose table, and the pass's mesh as an instance's pose deforms it.

// Zero for one that has no pose, or is not shown.
fn tess_bone_count(slot: u32) -> u32 {
    let instance = load_instance(slot);
    if is_posed(instance) && (instance.flags & INSTANCE_HIDDEN) == 0u {
        return load_pose_record(instance.pose_row).bone_count;
    }
    return 0u;
}

fn bone_as_matrix(slot: u32, bones_row: u32, bone: u32) -> mat4x4f {
    var rows = mat3x4f(vec4f(1.0, 0.0, 0.0, 0.0), vec4f(0.0, 1.0, 0.0, 0.0), vec4f(0.0, 0.0, 1.0, 0.0));
    if bone < tess_bone_count(slot) {
        rows = load_bone(bones_row, bone);
    }
    return transpose(mat4x4f(rows[0], rows[1], rows[2], vec4f(0.0, 0.0, 0.0, 1.0)));
}

fn tess_bone(slot: u32, bone: u32) -> mat4x4f {
    return bone_as_matrix(slot, instance_bones_row(load_instance(slot)), bone);
}

fn tess_previous_bone(slot: u32, bone: u32) -> mat4x4f {
    return bone_as_matrix(slot, bones_row_in_round(load_instance(slot), frame.last_round), bone);
}

struct TessInfluence {
    bones: vec4u,
    weights: vec4f,
}

fn tess_mesh_influence(index: u32) -> TessInfluence {
    let influence = mesh_vertices[index].influence;
    return TessInfluence(influence_bones(influence), influence_weights(influence));
}

fn tess_posed_vertex(slot: u32, index: u32) -> TessVertex {
    var vertex = tess_mesh_vertex(index);
    if tess_bone_count(slot) > 0u {
        let blend = blend_bones(instance_bones_row(load_instance(slot)), mesh_vertices[index].influence);
        vertex.position = skin_point(blend, vertex.position);
        vertex.normal = skin_normal(blend, vertex.normal);
    }
    let placement = place_instance(load_instance(slot), vec3f(0.0));
    vertex.position = place_point(placement, vertex.position);
    vertex.normal = direction_or(normal_matrix(placement) * vertex.normal, vec3f(0.0));
    return vertex;
}
