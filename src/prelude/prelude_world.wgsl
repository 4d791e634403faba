// The instance table, and the static world as a list of coarse triangles.
#include <camera.wgsl>
#include <poses.wgsl>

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
    return camera.instance_count;
}

fn tess_instance(slot: u32) -> TessInstance {
    let record = instances[slot];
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
    let placement = place_instance(instances[slot], vec3f(0.0));
    let cluster = open_cluster(entry.y);
    let bones_row = instance_bones_row(instances[slot]);
    var corners = cluster_triangle(cluster, low_bits(entry.x, PIXEL_TRIANGLE_BITS));
    corners = select(corners, corners.xzy, handedness(placement) < 0.0);
    return TessTriangle(mat3x3f(
        place_point(placement, posed_position(cluster, bones_row, corners.x)),
        place_point(placement, posed_position(cluster, bones_row, corners.y)),
        place_point(placement, posed_position(cluster, bones_row, corners.z)),
    ), slot);
}
