// A pass's own work, and its mesh.
#include <scene_shared.wgsl>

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
