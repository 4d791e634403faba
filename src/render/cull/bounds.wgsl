// Frustum culling, and a box's footprint on screen. A box goes through its instance's transform whole, so shear and
// mirrors need no care.
#include <world.wgsl>
#include <view_enums.wgsl>
#if LENS
#include <lens_span.wgsl>
#endif

fn is_cull_on(cull: u32) -> bool {
    return (views.culls & cull) != 0u;
}

// In clip space: its corners are the centre plus or minus each axis.
struct ClipBox {
    centre: vec4f,
    axes: mat3x4f,
}

fn project_box(matrix: mat4x4f, placement: Placement, box: Box) -> ClipBox {
    let centre = place_point(placement, box.centre);
    return ClipBox(project(matrix, centre), mat3x4f(
        matrix * vec4f(placement.axes[0] * box.half_size.x, 0.0),
        matrix * vec4f(placement.axes[1] * box.half_size.y, 0.0),
        matrix * vec4f(placement.axes[2] * box.half_size.z, 0.0),
    ));
}

// How far the box's corners spread to either side of its centre, measured against a plane.
fn spread(box: ClipBox, plane: vec4f) -> f32 {
    return dot(abs(plane * box.axes), vec3f(1.0));
}

fn is_behind(box: ClipBox, plane: vec4f) -> bool {
    return dot(plane, box.centre) + spread(box, plane) < 0.0;
}

const NEAR_PLANE = vec4f(0.0, 0.0, -1.0, 1.0);

fn is_outside_frustum(box: ClipBox) -> bool {
    return is_behind(box, vec4f(1.0, 0.0, 0.0, 1.0)) || is_behind(box, vec4f(-1.0, 0.0, 0.0, 1.0))
        || is_behind(box, vec4f(0.0, 1.0, 0.0, 1.0)) || is_behind(box, vec4f(0.0, -1.0, 0.0, 1.0))
        || is_behind(box, NEAR_PLANE) || is_behind(box, vec4f(0.0, 0.0, 1.0, 0.0));
}

fn crosses_near_plane(box: ClipBox) -> bool {
    return dot(NEAR_PLANE, box.centre) - spread(box, NEAR_PLANE) <= 0.0;
}

// The pixels whose centres a box may cover, from `first` to `last`, and the depth of its nearest point.
struct Footprint {
    first: vec2i,
    last: vec2i,
    nearest: f32,
}

fn box_corner(box: ClipBox, corner: u32) -> vec4f {
    return box.centre + box.axes * select(vec3f(-1.0), vec3f(1.0), (vec3u(corner) & vec3u(1u, 2u, 4u)) != vec3u(0u));
}

#if LENS
// As rectangle_pixels. The box may cross the near plane, as all do that lie around a fisheye's rim.
fn lens_footprint(box: ClipBox) -> vec4i {
    let first = lens_corner(box_corner(box, 0u).xyw);
    var span = LensSpan(first, first);
    for (var corner = 1u; corner < 8u; corner++) {
        span = include_corner(span, lens_corner(box_corner(box, corner).xyw));
    }
    return rectangle_pixels(span_rectangle(span));
}
#endif

// The box must not cross the near plane. The result may reach one pixel past the picture.
fn box_footprint(box: ClipBox) -> Footprint {
    var low = vec3f(1e30);
    var high = vec3f(-1e30);
    for (var corner = 0u; corner < 8u; corner++) {
        let clip = box_corner(box, corner);
        let ndc = clip.xyz / clip.w;
        low = min(low, ndc);
        high = max(high, ndc);
    }
#if LENS
    if has_lens() {
        let pixels = lens_footprint(box);
        return Footprint(pixels.xy, pixels.zw, high.z);
    }
#endif
    let first = ceil(ndc_to_pixel(vec2f(low.x, high.y)) - 0.5 - FOOTPRINT_MARGIN);
    let last = floor(ndc_to_pixel(vec2f(high.x, low.y)) - 0.5 + FOOTPRINT_MARGIN);
    let limit = vec2f(views.size);
    return Footprint(vec2i(clamp(first, vec2f(-1.0), limit)), vec2i(clamp(last, vec2f(-1.0), limit)), high.z);
}
