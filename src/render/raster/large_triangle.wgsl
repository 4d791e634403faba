// Sets up a triangle of any size for one tile or block of the picture, without clipping it.
//
// Edges and depth come from homogeneous coordinates (Olano and Greer, "Triangle Scan Conversion using 2D Homogeneous
// Coordinates", 1997), which hold for vertices behind the eye too; the near plane is then a test on each pixel's depth.
// Every edge ends up as a point and a direction in integers, which the two triangles that share it compute alike. An
// edge between snapped vertices is exactly the one that raster_small would use.
#include <raster_fragment.wgsl>

struct TileTriangle {
    // For each edge: its value at the tile's first pixel, and by how much that changes to the right and downwards.
    edge_start: vec3i,
    id: u32,
    edge_step_x: vec3i,
    least_depth: f32,
    edge_step_y: vec3i,
    greatest_depth: f32,
    // Depth is taken from a point of the triangle, not of the tile, so every tier gives a pixel the same bits.
    depth_origin: vec3f,
    corners: u32, // Free for the caller.
    depth_slopes: vec2f,
}

struct Corner {
    snapped: SnappedVertex,
    // In pixels from the picture's centre, times w.
    position: vec2f,
    z: f32,
    w: f32,
}

fn picture_centre() -> vec2i {
    return vec2i(views.size) * HALF_PIXEL;
}

fn make_corner(clip: vec4f) -> Corner {
    let snapped = snap(clip);
    if is_snapped(snapped) {
        return Corner(snapped, vec2f(snapped.position - picture_centre()) / f32(SUBPIXELS), snapped.depth, 1.0);
    }
    return Corner(snapped, clip.xy * vec2f(views.size) * vec2f(0.5, -0.5), clip.z, clip.w);
}

// A direction of zero stands for a line beyond the guard band, and `anchor.x` is then the sign of the picture's side.
struct Edge {
    anchor: vec2i,
    direction: vec2i,
}

fn quantise_direction(direction: vec2f) -> vec2i {
    let longest = max(abs(direction.x), abs(direction.y));
    return vec2i(round(direction / max(longest, 1e-30) * f32(1 << 21)));
}

fn reverse(edge: Edge) -> Edge {
    return Edge(select(edge.anchor, -edge.anchor, all(edge.direction == vec2i(0))), -edge.direction);
}

// Whether an edge is worked out from `a` to `b`, and reversed for the other way round. Any fixed order would do.
fn leads(a: Corner, b: Corner) -> bool {
    if is_snapped(a.snapped) != is_snapped(b.snapped) {
        return is_snapped(a.snapped);
    }
    if a.position.x != b.position.x {
        return a.position.x < b.position.x;
    }
    return a.position.y < b.position.y || (a.position.y == b.position.y && a.w < b.w);
}

fn leading_edge(start: Corner, end: Corner) -> Edge {
    if is_snapped(end.snapped) {
        return Edge(start.snapped.position, end.snapped.position - start.snapped.position);
    }
    let direction = fma(end.position, vec2f(start.w), -(start.position * end.w));
    if is_snapped(start.snapped) {
        return Edge(start.snapped.position, quantise_direction(direction));
    }
    // Neither end is at hand, so the line is held by its point nearest to the picture's centre.
    let value_at_centre = fma(start.position.y, end.position.x, -(start.position.x * end.position.y));
    let longest = max(abs(direction.x), abs(direction.y));
    if abs(value_at_centre) >= longest * GUARD_BAND {
        return Edge(vec2i(i32(sign(value_at_centre)), 0), vec2i(0));
    }
    let gradient = vec2f(direction.y, -direction.x) / longest;
    let nearest = gradient * (-value_at_centre / longest / dot(gradient, gradient));
    return Edge(vec2i(round(nearest * f32(SUBPIXELS))) + picture_centre(), quantise_direction(direction));
}

fn select_corner(a: Corner, b: Corner, takes_b: bool) -> Corner {
    if takes_b {
        return b;
    }
    return a;
}

// The edge's steps and start for the tile, in whole pixels: it is not negative exactly where the pixel is inside.
fn tile_edge(start: Corner, end: Corner, is_back_face: bool, first_pixel: vec2i) -> vec3i {
    let is_forward = leads(start, end);
    var edge = leading_edge(select_corner(end, start, is_forward), select_corner(start, end, is_forward));
    if is_forward == is_back_face {
        edge = reverse(edge);
    }
    if all(edge.direction == vec2i(0)) {
        return vec3i(0, 0, select(-1, 0, edge.anchor.x > 0 && !is_snapped(start.snapped) && !is_snapped(end.snapped)));
    }
    let gradient = inward(edge.direction);
    let offset = first_pixel * SUBPIXELS + HALF_PIXEL - edge.anchor;
    let fraction = offset & vec2i(SUBPIXELS - 1);
    let remainder = gradient.x * fraction.x + gradient.y * fraction.y - fill_rule_bias(gradient);
    return vec3i(gradient, wide_dot(gradient, offset >> vec2u(SUBPIXEL_BITS)) + (remainder >> SUBPIXEL_BITS));
}

fn misses_tile(edge: vec3i, size: vec2i) -> bool {
    return edge.z + max(edge.x, 0) * (size.x - 1) + max(edge.y, 0) * (size.y - 1) < 0;
}

// Depth across the picture, from a corner in front of the eye and the differences to the other two.
struct DepthPlane {
    origin: vec3f,
    slopes: vec2f,
    area: f32, // Positive for a front face.
}

fn depth_plane(reference: Corner, second: Corner, third: Corner) -> DepthPlane {
    let origin = vec3f(reference.position, reference.z) / reference.w;
    let u = vec3f(second.position, second.z) - origin * second.w;
    let v = vec3f(third.position, third.z) - origin * third.w;
    let area = u.y * v.x - u.x * v.y;
    if area == 0.0 {
        return DepthPlane(origin, vec2f(0.0), 0.0);
    }
    return DepthPlane(origin, vec2f(u.y * v.z - u.z * v.y, u.z * v.x - u.x * v.z) / area, area);
}

// Rounding must not take a pixel's depth beyond those of the corners, or occlusion culling could not rely on boxes.
fn depth_limits(a: vec4f, b: vec4f, c: vec4f) -> vec2f {
    let w = vec3f(a.w, b.w, c.w);
    let depths = select(vec3f(UNSNAPPED), vec3f(a.z, b.z, c.z) / max(w, vec3f(1e-30)), vec3f(a.z, b.z, c.z) <= w);
    return vec2f(min(depths.x, min(depths.y, depths.z)), max(depths.x, max(depths.y, depths.z)));
}

// Of a triangle that may have unsnapped corners.
fn triangle_box(clip: mat3x4f) -> PixelBox {
    let a = snap(clip[0]);
    let b = snap(clip[1]);
    let c = snap(clip[2]);
    if is_snapped(a) && is_snapped(b) && is_snapped(c) {
        return pixel_box(a.position, b.position, c.position);
    }
    return PixelBox(vec2i(0), vec2i(views.size) - 1, TIER_TILED);
}

// `id` is 0 in the result if the triangle faces away or misses the tile.
fn set_up_for_tile(clip: mat3x4f, two_sided: bool, id: u32, first_pixel: vec2i, size: vec2i) -> TileTriangle {
    var result: TileTriangle;
    let limits = depth_limits(clip[0], clip[1], clip[2]);
    if limits.x > 1.0 {
        return result;
    }
    let a = make_corner(clip[0]);
    let b = make_corner(clip[1]);
    let c = make_corner(clip[2]);

    // The farthest corner is surely in front of the eye.
    var plane: DepthPlane;
    if clip[0].w >= max(clip[1].w, clip[2].w) {
        plane = depth_plane(a, b, c);
    } else if clip[1].w >= clip[2].w {
        plane = depth_plane(b, c, a);
    } else {
        plane = depth_plane(c, a, b);
    }
    var area = plane.area;
    if is_snapped(a.snapped) && is_snapped(b.snapped) && is_snapped(c.snapped) {
        area = f32(snapped_area(a.snapped.position, b.snapped.position, c.snapped.position));
    }
    let is_back_face = area < 0.0;
    if area == 0.0 || (is_back_face && !two_sided) {
        return result;
    }

    let edge_a = tile_edge(b, c, is_back_face, first_pixel);
    let edge_b = tile_edge(c, a, is_back_face, first_pixel);
    let edge_c = tile_edge(a, b, is_back_face, first_pixel);
    if misses_tile(edge_a, size) || misses_tile(edge_b, size) || misses_tile(edge_c, size) {
        return result;
    }
    result.edge_step_x = vec3i(edge_a.x, edge_b.x, edge_c.x);
    result.edge_step_y = vec3i(edge_a.y, edge_b.y, edge_c.y);
    result.edge_start = vec3i(edge_a.z, edge_b.z, edge_c.z);
    result.depth_origin = plane.origin;
    result.depth_slopes = plane.slopes;
    result.least_depth = limits.x;
    result.greatest_depth = limits.y;
    result.id = id;
    return result;
}

fn fill_covered_pixel(triangle: TileTriangle, opacity: OpacityPlanes, pixel: vec2i) {
    let away = vec2f(2 * pixel + 1 - vec2i(views.size)) * 0.5 - triangle.depth_origin.xy;
    let slopes = triangle.depth_slopes;
    let on_plane = fma(slopes.x, away.x, fma(slopes.y, away.y, triangle.depth_origin.z));
    let fragment_depth = clamp(on_plane, triangle.least_depth, triangle.greatest_depth);
    if fragment_depth <= 1.0 {
        draw_fragment(vec2u(pixel), fragment_depth, triangle.id, opacity);
    }
}

fn fill_pixel(triangle: TileTriangle, opacity: OpacityPlanes, first_pixel: vec2i, offset: vec2i) {
    let edges = triangle.edge_start + triangle.edge_step_x * offset.x + triangle.edge_step_y * offset.y;
    if (edges.x | edges.y | edges.z) >= 0 {
        fill_covered_pixel(triangle, opacity, first_pixel + offset);
    }
}
