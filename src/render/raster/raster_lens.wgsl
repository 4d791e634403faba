// Rasterising behind a lens, where edges bend. A triangle has only a box of pixels in the picture, and each of those
// casts its own ray at it (Woop, Benthin and Wald, "Watertight Ray/Triangle Intersection", 2013).
//
// Corners are x, y and w of clip space. Nothing is snapped or clipped: the near plane is a test of each pixel's depth.
#include <lens_span.wgsl>
#include <raster_fragment.wgsl>

struct LensTriangle {
    corners: mat3x3f,
    inputs: mat3x3f, // For opacity.
    material: u32,
    id: u32,
    is_two_sided: bool,
}

fn lens_vertices_from(clip: mat3x4f) -> mat3x3f {
    return mat3x3f(clip[0].xyw, clip[1].xyw, clip[2].xyw);
}

fn is_beyond_frustum(corners: mat3x3f) -> bool {
    let rows = transpose(corners);
    return all(rows[0] > rows[2]) || all(-rows[0] > rows[2]) || all(rows[1] > rows[2]) || all(-rows[1] > rows[2])
        || all(rows[2] < vec3f(camera.near_plane));
}

// Where rounding could tell a ray otherwise, this is false.
fn surely_faces_away(corners: mat3x3f) -> bool {
    let first = corners[1] - corners[0];
    let second = corners[2] - corners[0];
    let extent = abs(corners[0]) + abs(corners[1]) + abs(corners[2]);
    let doubt = dot(abs(first) + abs(second), extent.yzx * extent.zxy);
    return dot(corners[0], cross(first, second)) < -1e-6 * doubt;
}

// The box of a triangle that may be drawn, or an empty one.
fn lens_box(corners: mat3x3f, span: LensSpan, is_two_sided: bool) -> PixelBox {
    let pixels = span_pixels(span);
    var box = PixelBox(max(pixels.xy, vec2i(0)), min(pixels.zw, vec2i(views.size) - 1), TIER_FULL);
    if any(box.first > box.last) || is_beyond_frustum(corners) || (!is_two_sided && surely_faces_away(corners)) {
        return NOTHING;
    }
    let size = box.last - box.first + 1;
    if size.x * size.y > SMALL_TRIANGLE_PIXELS {
        box.tier = large_tier(box);
    }
    return box;
}

fn triangle_span(a: LensCorner, b: LensCorner, c: LensCorner) -> LensSpan {
    return include_corner(include_corner(LensSpan(a, a), b), c);
}

fn lens_triangle_box(corners: mat3x3f, is_two_sided: bool) -> PixelBox {
    let span = triangle_span(lens_corner(corners[0]), lens_corner(corners[1]), lens_corner(corners[2]));
    return lens_box(corners, span, is_two_sided);
}

fn stored_direction(pixel: vec2i) -> vec3f {
    return normalize(vec3f(stored_ray(vec2u(pixel)).ndc * lens.bounds, 1.0));
}

// Whether a cone around the rays of a rectangle of pixels lies outside one of the triangle's edges.
fn misses_rectangle(corners: mat3x3f, first: vec2i, last: vec2i) -> bool {
    // The rectangle's sides bend a little, and may bulge past its corners.
    const BULGE = 1.25;
    let axis = stored_direction((first + last) / 2);
    let spread = max(
        max(distance(axis, stored_direction(first)), distance(axis, stored_direction(vec2i(last.x, first.y)))),
        max(distance(axis, stored_direction(last)), distance(axis, stored_direction(vec2i(first.x, last.y)))));
    let scale = vec3f(lens.bounds, 1.0);
    let a = normalize(corners[0] * scale);
    let b = normalize(corners[1] * scale);
    let c = normalize(corners[2] * scale);
    let normals = mat3x3f(cross(b, c - b), cross(c, a - c), cross(a, b - a));
    let reach = BULGE * spread * vec3f(length(normals[0]), length(normals[1]), length(normals[2])) + 1e-6;
    let heights = axis * normals;
    // A ray that hits is on one side of all three. The triangle's facing says which, unless it is edge on.
    let facing = dot(a, normals[0]);
    let doubt = 1e-6 * (distance(a, b) + distance(a, c));
    return (facing < -doubt || any(heights < -reach)) && (facing > doubt || any(heights > reach));
}

// Whether the ray passes to the left of an edge, whose ends are relative to it. Products are compared, never subtracted,
// so no compiler can fuse them, and the edge's other triangle finds just the opposite. In a tie, the ray moves a little
// to the right, or else up.
fn passes_left(start: vec3f, end: vec3f) -> bool {
    let one = start * end.yzx;
    let other = start.yzx * end;
    return select(select(one.z > other.z, one.y > other.y, one.y != other.y), one.x > other.x, one.x != other.x);
}

// Kahan's difference of products, which keeps the depth of a sliver.
fn corner_weight(start: vec3f, end: vec3f) -> f32 {
    let product = start.y * end.x;
    return abs(fma(start.x, end.y, -product) - fma(start.y, end.x, -product));
}

fn relative_to_ray(corner: vec3f, ray: vec2f) -> vec3f {
    return vec3f(fma(-ray, corner.zz, corner.xy), corner.z);
}

// Zero if the pixel's ray misses it.
fn cast_ray(triangle: LensTriangle, pixel: vec2u) -> f32 {
    let ray = stored_ray(pixel);
    let a = relative_to_ray(triangle.corners[0], ray.ndc);
    let b = relative_to_ray(triangle.corners[1], ray.ndc);
    let c = relative_to_ray(triangle.corners[2], ray.ndc);
    let sides = vec3<bool>(passes_left(b, c), passes_left(c, a), passes_left(a, b));
    if !ray.exists || !(all(sides) || (triangle.is_two_sided && !any(sides))) {
        return 0.0;
    }
    let weights = vec3f(corner_weight(b, c), corner_weight(c, a), corner_weight(a, b));
    let shares = weights / max(weights.x + weights.y + weights.z, 1e-37);
    let view_distance = fma(shares.x, a.z, fma(shares.y, b.z, shares.z * c.z));
    if view_distance < camera.near_plane {
        return 0.0;
    }
    return min(distance_to_depth(view_distance), 1.0);
}

fn draw_lens_pixel(triangle: LensTriangle, pixel: vec2u) {
    let fragment_depth = cast_ray(triangle, pixel);
    if !may_show(pixel, fragment_depth) {
        return;
    }
#if TESTED
    if tests_opacity() {
        if !opacity_fits(lens_opacity_planes(triangle.material, pixel, triangle.corners, triangle.inputs), pixel) {
            return;
        }
    }
#endif
    put_fragment(pixel, fragment_depth, triangle.id);
}

// Draws every `stride`th pixel of a rectangle, from number `start` on.
fn draw_lens_pixels(triangle: LensTriangle, first: vec2i, size: vec2i, start: u32, stride: u32) {
    let per_row = 1.0 / f32(size.x);
    for (var index = i32(start); index < size.x * size.y; index += i32(stride)) {
        let y = i32((f32(index) + 0.5) * per_row);
        draw_lens_pixel(triangle, vec2u(first + vec2i(index - y * size.x, y)));
    }
}
