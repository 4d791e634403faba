// The compute rasteriser for small triangles. A cluster's threads each transform one vertex into workgroup memory, and
// then each walks one triangle's box. A cluster with larger triangles is passed on to raster_tiles.
#include <bounds.wgsl>
#include <jobs.wgsl>
#include <queues.wgsl>
#include <raster_fragment.wgsl>

#if PACKED
const THREADS_PER_CLUSTER = PACKED_CLUSTER_SIZE;
#else
const THREADS_PER_CLUSTER = CLUSTER_TRIANGLES;
#endif
#if LAYER
const TILED_QUEUE = COVERAGE_LAYER * TIER_COUNT + TIER_TILED;
#else
#if TESTED
const TILED_QUEUE = COVERAGE_CUTOUT * TIER_COUNT + TIER_TILED;
#else
const TILED_QUEUE = COVERAGE_SOLID * TIER_COUNT + TIER_TILED;
#endif
#endif
const CLUSTERS_PER_WORKGROUP = CLUSTER_TRIANGLES / THREADS_PER_CLUSTER;

var<workgroup> vertices: array<SnappedVertex, CLUSTER_VERTICES>;
#if TESTED
var<workgroup> opacity_inputs: array<vec4f, CLUSTER_VERTICES>; // With the vertex's w.
#endif
var<workgroup> has_large_triangles: array<atomic<u32>, CLUSTERS_PER_WORKGROUP>;

fn edge_value(gradient: vec2i, offset: vec2i) -> i32 {
    return gradient.x * offset.x + gradient.y * offset.y;
}

#if TESTED
fn opacity_corner(vertex: u32, origin: vec2i) -> vec3f {
    let position = vec2f(vertices[vertex].position - origin * SUBPIXELS - HALF_PIXEL) / f32(SUBPIXELS);
    return vec3f(position, 1.0) * opacity_inputs[vertex].w;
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
    let depth_slopes = vec2f(b.depth - a.depth, c.depth - a.depth) * (1.0 / f32(area));
#if TESTED
    let origin = box.first;
    let opacity = opacity_planes(material, origin,
        mat3x3f(opacity_corner(corners.x, origin), opacity_corner(corners.y, origin), opacity_corner(corners.z, origin)),
        mat3x3f(opacity_inputs[corners.x].xyz, opacity_inputs[corners.y].xyz, opacity_inputs[corners.z].xyz));
#else
    let opacity = OpacityPlanes();
#endif

    // One flat loop, so that threads with boxes of different shapes still run in step.
    var row = vec3i(area - start_b - start_c, start_b, start_c) - bias;
    var edges = row;
    var pixel = box.first;
    while pixel.y <= box.last.y {
        if (edges.x | edges.y | edges.z) >= 0 {
            let weights = vec2f(edges.yz + bias.yz);
            let fragment_depth = fma(weights.x, depth_slopes.x, fma(weights.y, depth_slopes.y, a.depth));
            draw_fragment(vec2u(pixel), fragment_depth, id, opacity);
        }
        pixel.x++;
        edges += step_x;
        if pixel.x > box.last.x {
            pixel = vec2i(box.first.x, pixel.y + 1);
            row += step_y;
            edges = row;
        }
    }
}

// Queues the cluster with the tiles that it may touch: the first and last in x and y, a byte each.
fn pass_on_to_tiles(candidate: u32) {
    let limit = vec2i(camera.size) - 1;
    var pixels = vec4i(0, 0, limit);
    let record = load_cluster_record(candidates[candidate].cluster_row);
    let box = project_box(camera.to_clip, open_candidate(candidate).placement, cluster_box(record));
    if is_outside_frustum(box) {
        return;
    }
    if !crosses_near_plane(box) {
        let footprint = box_footprint(box);
        pixels = clamp(vec4i(footprint.first, footprint.last), vec4i(0), limit.xyxy);
    }
    let tiles = (vec4u(pixels) / RASTER_TILE_SIZE) << vec4u(0u, 8u, 16u, 24u);
    let address = queue_address(TILED_QUEUE, extend_queue(TILED_QUEUE, 1u), 1u);
    atomicStore(&queues[address], candidate);
    atomicStore(&queues[address + 1u], tiles.x | tiles.y | tiles.z | tiles.w);
}

@compute @workgroup_size(CLUSTER_TRIANGLES)
fn main(@builtin(workgroup_id) workgroup_id: vec3u, @builtin(local_invocation_index) thread: u32) {
    let slot = thread / THREADS_PER_CLUSTER;
    let lane = thread % THREADS_PER_CLUSTER;
    let entry = workgroup_number(job, workgroup_id) * CLUSTERS_PER_WORKGROUP + slot;
    var candidate = 0u;
    var corners = vec3u(0u);
    var has_triangle = false;
    var two_sided = false;
    var material = 0u;
    if entry < job.count {
        candidate = atomicLoad(&queues[job.first + entry]);
        let drawn = open_candidate(candidate);
        two_sided = drawn.is_two_sided;
        material = drawn.material;
        has_triangle = lane < drawn.cluster.triangle_count;
        if has_triangle {
            corners = drawn_triangle(drawn, lane) + slot * THREADS_PER_CLUSTER;
        }
        if lane < drawn.cluster.vertex_count {
            let clip = clip_position(drawn, lane);
            vertices[thread] = snap(clip);
#if TESTED
            opacity_inputs[thread] = vec4f(vertex_opacity_inputs(drawn, lane), clip.w);
#endif
        }
    }
    if lane == 0u {
        atomicStore(&has_large_triangles[slot], 0u);
    }
    workgroupBarrier();
    if !has_triangle {
        return;
    }

    let a = vertices[corners.x];
    let b = vertices[corners.y];
    let c = vertices[corners.z];
    if max(a.depth, max(b.depth, c.depth)) < UNSNAPPED {
        let box = pixel_box(a.position, b.position, c.position);
        if any(box.first > box.last) {
            return;
        }
        if box.is_small {
            draw_small_triangle(corners, box, two_sided, material, make_pixel_id(candidate, lane));
            return;
        }
    }
    // The first thread to find one queues the cluster. Later stages reuse that queue.
    if job.mode == STAGE_DEPTH && atomicExchange(&has_large_triangles[slot], 1u) == 0u {
        pass_on_to_tiles(candidate);
    }
}
