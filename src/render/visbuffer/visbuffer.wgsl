// The visibility buffer (Burns and Hunt, "The Visibility Buffer: A Cache-Friendly Approach to Deferred Shading", 2013)
// holds only each pixel's triangle. This finds the point on it again, with barycentrics and their analytic gradients.
#include <cluster.wgsl>
#include <frame.wgsl>
#include <maths.wgsl>
#include <pixel_id.wgsl>
#include <textures.wgsl>
#include <world.wgsl>

#resource var<storage, read> candidates: array<Candidate>;

fn id_instance(id: u32) -> u32 {
    return pair_instance(candidates[id_candidate(id)].pair_word & CANDIDATE_PAIR_MASK);
}

fn id_cluster_row(id: u32) -> u32 {
    return candidates[id_candidate(id)].cluster_row;
}

fn id_material(id: u32) -> u32 {
    return drawn_material(load_instance(id_instance(id)), id_cluster_row(id));
}

// As id images show it.
fn shown_id(id: u32) -> u32 {
    if id == 0u || is_foreign(id) {
        return id & ID_VALUE_MASK;
    }
    return id_instance(id) + 1u;
}

struct Hit {
    id: u32, // As id images show it.
    pixel: vec2f,
    cluster: Cluster,
    bones_row: u32,
    tint: vec3f,
    places: AttributeLayout,
    corners: vec3u,
    barycentrics: vec3f,
    // How the barycentrics change from one pixel to the next. Neighbouring pixels show other triangles, so they cannot
    // tell.
    barycentrics_right: vec3f,
    barycentrics_down: vec3f,
    point: vec3f,       // In the world, relative to the eye.
    local_point: vec3f, // In the mesh's space, at rest.
    steps: mat2x3f,     // How the point moves from one pixel to the next.
    pixel_size: f32,    // In world units, at the point's distance.
    axes: mat3x3f,
    stretch: f32,
    normals: mat3x3f,
    handedness: f32,
    face_normal: vec3f, // Of the front.
    is_back: bool,
}

// The change in the barycentrics for a move within the triangle's plane.
fn barycentric_change(gradients: mat2x3f, offset: vec3f) -> vec3f {
    let change = offset * gradients;
    return vec3f(-change.x - change.y, change);
}

// Where a ray meets the plane through the origin.
fn meet_plane(origin: vec3f, direction: vec3f, normal: vec3f) -> vec3f {
    let slope = dot(direction, normal);
    return origin - direction * (dot(origin, normal) / select(slope, 1e-6, abs(slope) < 1e-6));
}

// In the mesh's space.
fn hit_corners(hit: Hit, bones_row: u32) -> mat3x3f {
    return mat3x3f(
        posed_position(hit.cluster, bones_row, hit.corners.x),
        posed_position(hit.cluster, bones_row, hit.corners.y),
        posed_position(hit.cluster, bones_row, hit.corners.z),
    );
}

// By way of the edges, which keeps the precision of a small triangle that lies far from the origin.
fn point_between(corners: mat3x3f, barycentrics: vec3f) -> vec3f {
    return corners[0] + mat2x3f(corners[1] - corners[0], corners[2] - corners[0]) * barycentrics.yz;
}

fn find_hit(id: u32, pixel: vec2f) -> Hit {
    let instance = load_instance(id_instance(id));
    let placement = place_instance(instance, camera.eye);
    var hit: Hit;
    hit.id = id_instance(id) + 1u;
    hit.pixel = pixel;
    hit.cluster = open_cluster(id_cluster_row(id));
    hit.bones_row = instance_bones_row(instance);
    hit.tint = instance_tint(instance);
    hit.places = attribute_layout(hit.cluster);
    hit.corners = cluster_triangle(hit.cluster, id_triangle(id));
    hit.axes = placement.axes;
    hit.normals = normal_matrix(placement);
    hit.stretch = placement.stretch;
    hit.handedness = handedness(placement);

    let corners = hit_corners(hit, hit.bones_row);
    let first = corners[0];
    let local_edges = mat2x3f(corners[1] - first, corners[2] - first);
    let edges = placement.axes * local_edges;
    let ray = pixel_ray(pixel);
    let spanned = cross(edges[0], edges[1]);
    let normal = direction_or(spanned, -normalize(ray.direction));
    hit.face_normal = normal * hit.handedness;
    hit.is_back = dot(hit.face_normal, ray.direction) > 0.0;

    let area = max(dot(spanned, normal), 1e-30);
    let gradients = mat2x3f(cross(edges[1], normal) / area, cross(normal, edges[0]) / area);
    let corner = place_point(placement, first);
    let point = meet_plane(ray.origin - corner, ray.direction, normal);
    // Snapping can give a sliver a pixel whose centre lies outside it.
    let barycentrics = saturate(vec3f(1.0, 0.0, 0.0) + barycentric_change(gradients, point));
    hit.barycentrics = barycentrics / max(barycentrics.x + barycentrics.y + barycentrics.z, 1e-6);
    hit.point = corner + edges * hit.barycentrics.yz;
    hit.local_point = point_between(hit_corners(hit, 0u), hit.barycentrics);

    let steps = pixel_steps(pixel, dot(hit.point, camera.forward));
    hit.pixel_size = length(steps[1]);
    hit.steps = mat2x3f(meet_plane(steps[0], ray.direction, normal), meet_plane(steps[1], ray.direction, normal));
    hit.barycentrics_right = barycentric_change(gradients, hit.steps[0]);
    hit.barycentrics_down = barycentric_change(gradients, hit.steps[1]);
    return hit;
}

fn posed_normal(hit: Hit, vertex: u32) -> vec3f {
    let normal = vertex_normal(hit.places, vertex);
#if POSES
    if hit.bones_row != 0u {
        let morphed = morph_vertex(hit.cluster, hit.bones_row, vertex, MORPH_NORMAL, normal);
        return skin_normal(vertex_blend(hit.cluster, hit.bones_row, vertex), morphed);
    }
#endif
    return normal;
}

fn posed_tangent(hit: Hit, vertex: u32) -> vec4f {
    let tangent = vertex_tangent(hit.places, vertex);
#if POSES
    if hit.bones_row != 0u {
        let morphed = morph_vertex(hit.cluster, hit.bones_row, vertex, MORPH_TANGENT, tangent.xyz);
        return vec4f(skin_direction(vertex_blend(hit.cluster, hit.bones_row, vertex), morphed), tangent.w);
    }
#endif
    return tangent;
}

// Of the front.
fn hit_normal(hit: Hit) -> vec3f {
    if !has_attribute(hit.cluster, HAS_NORMAL) {
        return hit.face_normal;
    }
    let corners = mat3x3f(
        posed_normal(hit, hit.corners.x),
        posed_normal(hit, hit.corners.y),
        posed_normal(hit, hit.corners.z),
    );
    return direction_or(hit.normals * (corners * hit.barycentrics), hit.face_normal);
}

fn hit_colour(hit: Hit) -> vec4f {
    if !has_attribute(hit.cluster, HAS_COLOUR) {
        return vec4f(hit.tint, 1.0);
    }
    let corners = mat3x4f(
        vertex_colour(hit.places, hit.corners.x),
        vertex_colour(hit.places, hit.corners.y),
        vertex_colour(hit.places, hit.corners.z),
    );
    return (corners * hit.barycentrics) * vec4f(hit.tint, 1.0);
}

fn hit_uv_gradients(hit: Hit, uv_set: u32) -> UvGradients {
    if !has_uv_set(hit.cluster, uv_set) {
        return UvGradients();
    }
    let first = vertex_uv(hit.places, hit.corners.x, uv_set);
    let edges = mat2x2f(
        vertex_uv(hit.places, hit.corners.y, uv_set) - first,
        vertex_uv(hit.places, hit.corners.z, uv_set) - first,
    );
    let changes = edges * mat2x2f(hit.barycentrics_right.yz, hit.barycentrics_down.yz) * frame.texture_sharpness;
    return UvGradients(first + edges * hit.barycentrics.yz, changes[0], changes[1]);
}

// Zeros if the mesh has none.
fn hit_tangent(hit: Hit) -> vec4f {
    if !has_attribute(hit.cluster, HAS_TANGENT) {
        return vec4f(0.0);
    }
    let corners = mat3x4f(
        posed_tangent(hit, hit.corners.x),
        posed_tangent(hit, hit.corners.y),
        posed_tangent(hit, hit.corners.z),
    );
    return corners * hit.barycentrics;
}
