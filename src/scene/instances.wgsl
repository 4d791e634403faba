// The instance table, and the way from a mesh's space to the world's.
#include <scene_shared.wgsl>
#include <cluster.wgsl>
#include <heap.wgsl>

#resource var<storage, read> instances: array<InstanceRecord>;

// Shaders work in world space with the origin moved to the eye, where floats are most precise.
struct Placement {
    axes: mat3x3f,
    origin: vec3f,
    stretch: f32, // No length grows by more than this. Above zero.
}

// The twin of tess_mat4_largest_stretch.
fn largest_stretch(axes: mat3x3f) -> f32 {
    let products = transpose(axes) * axes;
    let sums = abs(products[0]) + abs(products[1]) + abs(products[2]);
    return max(sqrt(max(sums.x, max(sums.y, sums.z))), LEAST_STRETCH);
}

fn place_axes(axes: mat3x3f, origin: vec3f) -> Placement {
    return Placement(axes, origin, largest_stretch(axes));
}

fn place_instance(instance: InstanceRecord, eye: vec3f) -> Placement {
    return place_axes(mat3x3f(instance.x_axis, instance.y_axis, instance.z_axis), instance.origin - eye);
}

// Spelt out with fma, so that every shader rounds a vertex alike, and triangles drawn by different ones still meet.
// WGSL does not promise that: a compiler may split or reorder these. It is assumed to treat the same ones alike.
fn place_point(placement: Placement, point: vec3f) -> vec3f {
    var placed = fma(placement.axes[0], point.xxx, placement.origin);
    placed = fma(placement.axes[1], point.yyy, placed);
    return fma(placement.axes[2], point.zzz, placed);
}

// -1 if the transform mirrors, else 1.
fn handedness(placement: Placement) -> f32 {
    return select(1.0, -1.0, determinant(placement.axes * (1.0 / placement.stretch)) < 0.0);
}

// Takes normals to the world, without their length. This is the matrix of cofactors, which exists even for a
// transform that flattens, scaled to stay near 1.
fn normal_matrix(placement: Placement) -> mat3x3f {
    let axes = placement.axes * (1.0 / placement.stretch);
    return mat3x3f(cross(axes[1], axes[2]), cross(axes[2], axes[0]), cross(axes[0], axes[1])) * handedness(placement);
}

fn cluster_material(instance: InstanceRecord, cluster_row: u32) -> u32 {
    if instance.material != NO_MATERIAL {
        return instance.material;
    }
    return mesh_material(instance.mesh_row, load_cluster_record(cluster_row).material_slot);
}
