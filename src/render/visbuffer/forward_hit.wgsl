// A forward draw's vertices, and the point that a fragment shows, in the form that visbuffer.wgsl gives a cluster's.
#include <camera.wgsl>
#include <frame.wgsl>
#include <instances.wgsl>
#include <maths.wgsl>
#include <textures.wgsl>

// forward.c lays the buffers out. A copy's columns come as words, because each has an integer beside it.
struct Attributes {
    @location(0) position: vec3f,
    @location(1) red_green: vec2f,
    @location(2) normal: vec3f,
    @location(3) blue_alpha: vec2f,
    @location(4) uvs: vec4f,
    @location(5) tangent: vec4f,
    @location(6) earlier_position: vec3f,
    @location(7) x_axis_and_id: vec4u,
    @location(8) y_axis: vec3f,
    @location(9) z_axis: vec3f,
    @location(10) origin: vec3f,
    @location(11) earlier_x_axis: vec3f,
    @location(12) earlier_y_axis: vec3f,
    @location(13) earlier_z_axis: vec3f,
    @location(14) earlier_origin: vec3f,
    @location(15) material: u32,
}

struct Varyings {
    // The passes that follow the one for depth must find the same depth.
    @builtin(position) @invariant position: vec4f,
    @location(0) point: vec3f,
    @location(1) earlier_point: vec3f,
    @location(2) local_point: vec3f,
    @location(3) normal: vec3f, // In the mesh's space.
    @location(4) tangent: vec4f,
    @location(5) uvs: vec4f,
    @location(6) colour: vec4f,
    @location(7) @interpolate(flat) x_axis: vec3f,
    @location(8) @interpolate(flat) y_axis: vec3f,
    @location(9) @interpolate(flat) z_axis: vec3f,
    @location(10) @interpolate(flat) numbers: vec3u, // The copy's id, the material, and the triangle's first vertex.
}

fn place_vertex(given: Attributes, vertex: u32) -> Varyings {
    let x_axis = bitcast<vec3f>(given.x_axis_and_id.xyz);
    let placement = place_axes(mat3x3f(x_axis, given.y_axis, given.z_axis), given.origin - camera.eye);
    let earlier_axes = mat3x3f(given.earlier_x_axis, given.earlier_y_axis, given.earlier_z_axis);
    let point = place_point(placement, given.position);
    return Varyings(
        project(camera.to_clip, point),
        point,
        place_point(place_axes(earlier_axes, given.earlier_origin - camera.eye), given.earlier_position),
        given.position,
        given.normal,
        given.tangent,
        given.uvs,
        vec4f(given.red_green, given.blue_alpha),
        x_axis,
        given.y_axis,
        given.z_axis,
        vec3u(given.x_axis_and_id.w, given.material, vertex),
    );
}

struct Hit {
    id: u32,
    pixel: vec2f,
    point: vec3f,
    local_point: vec3f,
    steps: mat2x3f,
    pixel_size: f32,
    axes: mat3x3f,
    stretch: f32,
    handedness: f32,
    face_normal: vec3f,
    is_back: bool,
    normal: vec3f,
    normal_length: f32, // As it was interpolated.
    tangent: vec4f,
    colour: vec4f,
    uvs: mat3x4f, // Both sets, and how they change to the right and downwards.
}

// It takes derivatives, so it comes before any branch.
fn fragment_hit(given: Varyings, is_front: bool) -> Hit {
    let placement = place_axes(mat3x3f(given.x_axis, given.y_axis, given.z_axis), vec3f(0.0));
    var hit: Hit;
    hit.id = given.numbers.x;
    hit.pixel = given.position.xy;
    hit.point = given.point;
    hit.local_point = given.local_point;
    hit.steps = mat2x3f(dpdxFine(given.point), dpdyFine(given.point));
    hit.pixel_size = pixel_height_at(given.point);
    hit.axes = placement.axes;
    hit.stretch = placement.stretch;
    hit.handedness = handedness(placement);
    hit.is_back = is_front == (hit.handedness < 0.0);
    let shown_side = direction_or(cross(hit.steps[1], hit.steps[0]), -camera.forward);
    hit.face_normal = select(shown_side, -shown_side, hit.is_back);
    hit.normal = direction_or(normal_matrix(placement) * given.normal, hit.face_normal);
    hit.normal_length = select(length(given.normal), 1.0, all(given.normal == vec3f(0.0)));
    hit.tangent = given.tangent;
    hit.colour = given.colour;
    hit.uvs = mat3x4f(given.uvs, dpdxFine(given.uvs), dpdyFine(given.uvs));
    return hit;
}

fn hit_normal(hit: Hit) -> vec3f {
    return hit.normal;
}

fn hit_colour(hit: Hit) -> vec4f {
    return hit.colour;
}

fn hit_tangent(hit: Hit) -> vec4f {
    return hit.tangent;
}

fn exact_uv_gradients(hit: Hit, uv_set: u32) -> UvGradients {
    if uv_set == 1u {
        return UvGradients(hit.uvs[0].zw, hit.uvs[1].zw, hit.uvs[2].zw);
    }
    return UvGradients(hit.uvs[0].xy, hit.uvs[1].xy, hit.uvs[2].xy);
}

fn hit_uv_gradients(hit: Hit, uv_set: u32) -> UvGradients {
    let exact = exact_uv_gradients(hit, uv_set);
    return UvGradients(exact.uv, exact.right * frame.texture_sharpness, exact.down * frame.texture_sharpness);
}
