// The software rasteriser for small triangles, in compute, as in Nanite (Karis, Stubbe and Wihlidal, 2021). A cluster's
// threads each transform one vertex into workgroup memory, and then each walks one triangle's box with edge functions
// (Pineda, "A Parallel Algorithm for Polygon Rasterization", 1988). Larger triangles are binned for other tiers.
#include <indirect_args.wgsl>
#include <bin_large_triangles.wgsl>
#include <raster_fragment.wgsl>
#if LENS
#include <raster_lens.wgsl>
#endif

const CLUSTERS_PER_WORKGROUP = CLUSTER_TRIANGLES / PACKED_CLUSTER_SIZE; // At most.

var<workgroup> vertices: array<SnappedVertex, CLUSTER_VERTICES>;
#if TESTED
var<workgroup> opacity_inputs: array<vec4f, CLUSTER_VERTICES>; // With the vertex's w.
#endif
var<workgroup> block_count: atomic<u32>;
var<workgroup> first_block: u32;
var<workgroup> tiers_needed: array<atomic<u32>, CLUSTERS_PER_WORKGROUP>; // A bit for each.

fn edge_value(gradient: vec2i, offset: vec2i) -> i32 {
    return gradient.x * offset.x + gradient.y * offset.y;
}

#if TESTED
fn opacity_corner(vertex: u32, origin: vec2i) -> vec3f {
    let position = vec2f(vertices[vertex].position - origin * SUBPIXELS - HALF_PIXEL) / f32(SUBPIXELS);
    return vec3f(position, 1.0) * opacity_inputs[vertex].w;
}
#endif

// A set of the pixels in a triangle's box has a bit for each, row after row. Threads find their sets with arithmetic
// alone, and only then touch memory, so a workgroup waits for its fullest set and not for its largest box.
const_assert SMALL_TRIANGLE_PIXELS <= 32;

fn is_inside(edges: vec3i) -> u32 {
    return u32((edges.x | edges.y | edges.z) >= 0);
}

// One flat loop, over runs of four pixels, so that threads with boxes of different shapes still run in step.
fn covered_pixels(size: vec2i, start: vec3i, step_x: vec3i, step_y: vec3i) -> u32 {
    var row = start;
    var edges = start;
    var x = 0;
    var covered = 0u;
    var index = 0u;
    while index < u32(size.x * size.y) {
        let run = is_inside(edges) | (is_inside(edges + step_x) << 1u) | (is_inside(edges + 2 * step_x) << 2u)
            | (is_inside(edges + 3 * step_x) << 3u);
        let length = u32(min(size.x - x, 4));
        covered |= low_bits(run, length) << index;
        index += length;
        x += 4;
        edges += 4 * step_x;
        if x >= size.x {
            x = 0;
            row += step_y;
            edges = row;
        }
    }
    return covered;
}

// The weights are those of the second and third corner, times twice the area.
struct SmallTriangle {
    first_pixel: vec2i,
    width: i32,
    per_row: f32,
    weights: vec2i,
    weights_right: vec2i,
    weights_down: vec2i,
    depth: f32,
    depth_slopes: vec2f,
}

struct Fragment {
    pixel: vec2u,
    depth: f32,
}

// For the lowest pixel of a set.
fn first_fragment(triangle: SmallTriangle, pixels: u32) -> Fragment {
    let index = i32(firstTrailingBit(pixels));
    // Exact for numbers this small, and much cheaper than a division of integers.
    let y = i32((f32(index) + 0.5) * triangle.per_row);
    let x = index - y * triangle.width;
    let weights = vec2f(triangle.weights + triangle.weights_right * x + triangle.weights_down * y);
    let slopes = triangle.depth_slopes;
    return Fragment(vec2u(triangle.first_pixel + vec2i(x, y)),
        fma(weights.x, slopes.x, fma(weights.y, slopes.y, triangle.depth)));
}

#if TESTED
fn pixels_that_may_show(triangle: SmallTriangle, covered: u32) -> u32 {
    var kept = 0u;
    for (var rest = covered; rest != 0u; rest &= rest - 1u) {
        let fragment = first_fragment(triangle, rest);
        kept |= u32(may_show(fragment.pixel, fragment.depth)) << firstTrailingBit(rest);
    }
    return kept;
}

fn draw_tested_pixels(triangle: SmallTriangle, pixels: u32, corners: vec3u, material: u32, id: u32) {
    if pixels == 0u {
        return;
    }
    let origin = triangle.first_pixel;
    let places = mat3x3f(opacity_corner(corners.x, origin), opacity_corner(corners.y, origin),
        opacity_corner(corners.z, origin));
    let opacity = opacity_planes(material, origin, places,
        mat3x3f(opacity_inputs[corners.x].xyz, opacity_inputs[corners.y].xyz, opacity_inputs[corners.z].xyz));
    for (var rest = pixels; rest != 0u; rest &= rest - 1u) {
        let fragment = first_fragment(triangle, rest);
        if opacity_fits(opacity, fragment.pixel) {
            put_fragment(fragment.pixel, fragment.depth, id);
        }
    }
}
#endif

fn draw_small_triangle(corners: vec3u, box: PixelBox, two_sided: bool, material: u32, id: u32) {
    let a = vertices[corners.x];
    let b = vertices[corners.y];
    let c = vertices[corners.z];
    // Each edge is named after the vertex that it faces, whose weight it gives.
    var gradient_b = inward(a.position - c.position);
    var gradient_c = inward(b.position - a.position);
    var area = edge_value(gradient_c, c.position - a.position);
    if area < 0 && two_sided {
        gradient_b = -gradient_b;
        gradient_c = -gradient_c;
        area = -area;
    }
    if area <= 0 {
        return;
    }
    let gradient_a = -gradient_b - gradient_c;
    let bias = vec3i(fill_rule_bias(gradient_a), fill_rule_bias(gradient_b), fill_rule_bias(gradient_c));
    let step_x = vec3i(gradient_a.x, gradient_b.x, gradient_c.x) * SUBPIXELS;
    let step_y = vec3i(gradient_a.y, gradient_b.y, gradient_c.y) * SUBPIXELS;
    let start = box.first * SUBPIXELS + HALF_PIXEL - a.position;
    let start_b = edge_value(gradient_b, start);
    let start_c = edge_value(gradient_c, start);
    let size = box.last - box.first + 1;
    var pixels = covered_pixels(size, vec3i(area - start_b - start_c, start_b, start_c) - bias, step_x, step_y);
    let triangle = SmallTriangle(box.first, size.x, 1.0 / f32(size.x), vec2i(start_b, start_c), step_x.yz, step_y.yz,
        a.depth, vec2f(b.depth - a.depth, c.depth - a.depth) * (1.0 / f32(area)));
#if TESTED
    if tests_opacity() {
        draw_tested_pixels(triangle, pixels_that_may_show(triangle, pixels), corners, material, id);
        return;
    }
#endif
    for (; pixels != 0u; pixels &= pixels - 1u) {
        let fragment = first_fragment(triangle, pixels);
        if may_show(fragment.pixel, fragment.depth) {
            put_fragment(fragment.pixel, fragment.depth, id);
        }
    }
}

#if LENS
var<workgroup> lens_vertices: array<vec3f, CLUSTER_VERTICES>;
var<workgroup> lens_corners: array<LensCorner, CLUSTER_VERTICES>;

fn lens_vertices_of(corners: vec3u) -> mat3x3f {
    return mat3x3f(lens_vertices[corners.x], lens_vertices[corners.y], lens_vertices[corners.z]);
}

fn draw_small_lens_triangle(corners: vec3u, box: PixelBox, two_sided: bool, material: u32, id: u32) {
    var triangle = LensTriangle(lens_vertices_of(corners), mat3x3f(), material, id, two_sided);
#if TESTED
    triangle.inputs = mat3x3f(opacity_inputs[corners.x].xyz, opacity_inputs[corners.y].xyz, opacity_inputs[corners.z].xyz);
#endif
    draw_lens_pixels(triangle, box.first, box.last - box.first + 1, 0u, 1u);
}
#endif

fn keep_vertex(place: u32, clip: vec4f) {
#if LENS
    if has_lens() {
        lens_vertices[place] = clip.xyw;
        lens_corners[place] = lens_corner(clip.xyw);
        return;
    }
#endif
    vertices[place] = snap(clip);
}

// The box of a triangle that will be drawn, or an empty one.
fn classify(corners: vec3u, two_sided: bool) -> PixelBox {
#if LENS
    if has_lens() {
        let span = triangle_span(lens_corners[corners.x], lens_corners[corners.y], lens_corners[corners.z]);
        return lens_box(lens_vertices_of(corners), span, two_sided);
    }
#endif
    let a = vertices[corners.x];
    let b = vertices[corners.y];
    let c = vertices[corners.z];
    if max(a.depth, max(b.depth, c.depth)) >= UNSNAPPED {
        return PixelBox(vec2i(0), vec2i(0), TIER_TILED);
    }
    let box = pixel_box(a.position, b.position, c.position);
    if any(box.first > box.last) {
        return NOTHING;
    }
    if box.tier != TIER_FULL && !two_sided && snapped_area(a.position, b.position, c.position) <= 0 {
        return NOTHING;
    }
    return box;
}

// Every thread calls this. The workgroup takes room for all of its blocks at once.
fn bin_large_triangles(box: PixelBox, candidate: u32, thread: u32, lane: u32) {
    let slot = (thread - lane) / PACKED_CLUSTER_SIZE;
    var place = 0u;
    if box.tier == TIER_BLOCKS {
        let blocks = count_blocks(box);
        place = atomicAdd(&block_count, u32(blocks.x * blocks.y));
    }
    if box.tier == TIER_BLOCKS || box.tier == TIER_TILED {
        atomicOr(&tiers_needed[slot], 1u << box.tier);
    }
    workgroupBarrier();
    let count = atomicLoad(&block_count);
    if thread == 0u && count > 0u {
        first_block = reserve_blocks(count);
    }
    workgroupBarrier();
    let fits = count == 0u || first_block + count <= views.block_capacity;
    if box.tier == TIER_BLOCKS {
        queue_blocks(box, select(0u, make_pixel_id(candidate, lane), fits), first_block + place);
    }
    if lane == 0u {
        let tiers = atomicLoad(&tiers_needed[slot]);
        let takes_blocks = !fits && (tiers & (1u << TIER_BLOCKS)) != 0u;
        if takes_blocks || (tiers & (1u << TIER_TILED)) != 0u {
            queue_for_tiles(candidate, takes_blocks);
        }
    }
}

@compute @workgroup_size(CLUSTER_TRIANGLES)
fn main(@builtin(workgroup_id) workgroup_id: vec3u, @builtin(local_invocation_index) thread: u32) {
    // The workgroups that follow those of the full clusters have packed ones.
    let number = workgroup_number(args, workgroup_id);
    let is_packed = number >= args.count;
    let lane = select(thread, thread % PACKED_CLUSTER_SIZE, is_packed);
    let slot = (thread - lane) / PACKED_CLUSTER_SIZE;
    let packed_entry = (number - args.count) * CLUSTERS_PER_WORKGROUP + slot;
    var candidate = 0u;
    var corners = vec3u(0u);
    var has_triangle = false;
    var two_sided = false;
    var material = 0u;
    if !is_packed || packed_entry < args.packed_count {
        candidate = atomicLoad(&queues[select(args.first + number, args.packed_first + packed_entry, is_packed)]);
        let drawn = open_candidate(candidate);
        two_sided = drawn.is_two_sided;
        material = drawn.material;
        has_triangle = lane < drawn.cluster.triangle_count;
        if has_triangle {
            corners = drawn_triangle(drawn, lane) + (thread - lane);
        }
        if lane < drawn.cluster.vertex_count {
            let clip = clip_position(drawn, lane);
            keep_vertex(thread, clip);
#if TESTED
            if tests_opacity() {
                opacity_inputs[thread] = vec4f(vertex_opacity_inputs(drawn, lane), clip.w);
            }
#endif
        }
    }
    if lane == 0u {
        atomicStore(&tiers_needed[slot], 0u);
        atomicStore(&block_count, 0u);
    }
    workgroupBarrier();

    var box = NOTHING;
    if has_triangle {
        box = classify(corners, two_sided);
    }
    // Later stages reuse the queues that the first has filled.
    if args.mode == STAGE_DEPTH {
#if LENS
        if has_lens() {
            box = tighten_box(box, lens_vertices_of(corners));
        }
#endif
        bin_large_triangles(box, candidate, thread, lane);
    }
    if box.tier == TIER_FULL {
#if LENS
        if has_lens() {
            draw_small_lens_triangle(corners, box, two_sided, material, make_pixel_id(candidate, lane));
            return;
        }
#endif
        draw_small_triangle(corners, box, two_sided, material, make_pixel_id(candidate, lane));
    }
}
