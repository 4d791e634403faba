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
    let pixels = rectangle_pixels(span_rectangle(span));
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

// The distance along the view axis at which a ray meets a triangle, which is negative behind the eye. Zero if it misses.
fn meet_ray(corners: mat3x3f, is_two_sided: bool, ray: vec2f) -> f32 {
    let a = relative_to_ray(corners[0], ray);
    let b = relative_to_ray(corners[1], ray);
    let c = relative_to_ray(corners[2], ray);
    let sides = vec3<bool>(passes_left(b, c), passes_left(c, a), passes_left(a, b));
    if !(all(sides) || (is_two_sided && !any(sides))) {
        return 0.0;
    }
    let weights = vec3f(corner_weight(b, c), corner_weight(c, a), corner_weight(a, b));
    let shares = weights / max(weights.x + weights.y + weights.z, 1e-37);
    return fma(shares.x, a.z, fma(shares.y, b.z, shares.z * c.z));
}

fn draw_lens_pixel(triangle: LensTriangle, pixel: vec2u) {
    let ray = stored_ray(pixel);
    let view_distance = meet_ray(triangle.corners, triangle.is_two_sided, ray.ndc);
    if !ray.exists || view_distance < camera.near_plane {
        return;
    }
    let fragment_depth = min(distance_to_depth(view_distance), 1.0);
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

fn join_rectangles(a: vec4f, b: vec4f) -> vec4f {
    return vec4f(min(a.xy, b.xy), max(a.zw, b.zw));
}

// A rectangle that reaches without end to each side of the frustum that the point is at, or close to.
fn opened_towards(point: vec3f) -> vec4f {
    return select(NO_RECTANGLE, -NO_RECTANGLE, point.xyxy * vec4f(-1.0, 1.0, 1.0, -1.0) >= vec4f(0.9 * point.z));
}

// To the sphere or the plane where the lens's fit measures rays.
fn on_measure(clip: vec3f) -> vec3f {
    return clip / select(clip.z, length(clip * vec3f(lens.bounds, 1.0)), (lens.flags & LENS_IS_SPHERICAL) != 0u);
}

// Around the part of an edge that lies in the frustum, from four pieces of that.
fn edge_rectangle(start: vec3f, end: vec3f) -> vec4f {
    let at_start = start.z + vec4f(start.xy, -start.xy);
    let at_end = end.z + vec4f(end.xy, -end.xy);
    let crossings = at_start / (at_start - at_end);
    let entries = select(vec4f(0.0), crossings, at_start < vec4f(0.0));
    let exits = select(vec4f(1.0), crossings, at_end < vec4f(0.0));
    let enters = max(max(entries.x, entries.y), max(entries.z, entries.w));
    let leaves = min(min(exits.x, exits.y), min(exits.z, exits.w));
    if any(max(at_start, at_end) < vec4f(0.0)) || enters > leaves {
        return NO_RECTANGLE;
    }
    let first = mix(start, end, enters);
    let last = mix(start, end, leaves);
    // So near the eye, rounding has taken a cut end's direction.
    let scale = vec3f(lens.bounds, 1.0);
    if min(length(first * scale), length(last * scale)) <= 1e-3 * max(length(start * scale), length(end * scale)) {
        return -NO_RECTANGLE;
    }
    var rectangle = join_rectangles(opened_towards(first), opened_towards(last));
    let middle = on_measure(on_measure(first) + on_measure(last));
    var before = lens_corner(first);
    for (var piece = 0u; piece < 4u; piece++) {
        let side = on_measure(select(first, last, piece >= 2u));
        let next = lens_corner(side * f32(piece != 1u) + middle * f32(piece != 3u));
        rectangle = join_rectangles(rectangle, span_rectangle(include_corner(LensSpan(before, before), next)));
        before = next;
    }
    return rectangle;
}

// The corners alone give a large triangle far too large a box, often the whole picture. This follows its edges instead.
// A pixel's x and y each rise with the ray's own, so the triangle's extremes lie on those, or on the frustum's sides.
fn tighten_box(box: PixelBox, corners: mat3x3f) -> PixelBox {
    const FEW_BLOCKS = 4;
    const ROUNDING = vec4f(-1.0, -1.0, 1.0, 1.0);
    let blocks = count_blocks(box);
    if box.tier != TIER_BLOCKS || blocks.x * blocks.y <= FEW_BLOCKS {
        return box;
    }
    var rectangle = NO_RECTANGLE;
    var turned = corners;
    for (var edge = 0u; edge < 3u; edge++) {
        rectangle = join_rectangles(rectangle, edge_rectangle(turned[0], turned[1]));
        turned = mat3x3f(turned[1], turned[2], turned[0]);
    }
    // A side that no edge crosses is in the triangle either whole or not at all.
    var ray = vec2f(1.0, 0.0);
    for (var side = 0u; side < 4u; side++) {
        let found = meet_ray(corners, true, ray);
        rectangle = join_rectangles(rectangle, select(NO_RECTANGLE, opened_towards(vec3f(ray, 1.0)), found > 0.0));
        ray = vec2f(-ray.y, ray.x);
    }
    let pixels = rectangle_pixels(rectangle + ROUNDING);
    let tight = PixelBox(max(pixels.xy, box.first), min(pixels.zw, box.last), TIER_BLOCKS);
    if any(tight.first > tight.last) {
        return NOTHING;
    }
    return tight;
}
