// The compute rasteriser for the largest triangles and those that cross the near plane. A workgroup takes one tile of
// the picture and one batch of the queued clusters. For each cluster that reaches the tile, its threads set up a
// triangle each, and then all of them fill those that are left.
#include <large_triangle.wgsl>
#if LENS
#include <raster_lens.wgsl>
#endif

#resource var<storage, read> queues: array<u32>;

const THREADS = TILED_CLUSTERS_PER_WORKGROUP;
const ROWS_AT_ONCE = THREADS / RASTER_TILE_SIZE;
const_assert THREADS == CLUSTER_TRIANGLES;

var<workgroup> reaching_clusters: array<u32, THREADS>;
var<workgroup> reaching_count: atomic<u32>;
var<workgroup> clip_positions: array<vec4f, CLUSTER_VERTICES>;
#if TESTED
var<workgroup> opacity_inputs: array<vec3f, CLUSTER_VERTICES>;
#endif
var<workgroup> triangles: array<TileTriangle, CLUSTER_TRIANGLES>;
var<workgroup> triangle_count: atomic<u32>;
// Barriers may depend only on a value that is known to be uniform, and an atomic's is not.
var<workgroup> uniform_count: u32;

fn reaches_tile(packed_tiles: u32, tile: vec2u) -> bool {
    let tiles = (vec4u(packed_tiles) >> vec4u(0u, 8u, 16u, 24u)) & vec4u(0xffu);
    return all(tile >= tiles.xy) && all(tile <= tiles.zw);
}

#if LENS
fn tile_size(first_pixel: vec2i) -> vec2i {
    return min(vec2i(views.size) - first_pixel, vec2i(i32(RASTER_TILE_SIZE)));
}

// Behind a lens, a listed triangle is only its id and its corners.
fn fill_through_lens(listed: TileTriangle, drawn: DrawnCluster, first_pixel: vec2i, thread: u32) {
    let corners = (vec3u(listed.corners) >> vec3u(0u, 8u, 16u)) & vec3u(0xffu);
    let clip = mat3x4f(clip_positions[corners.x], clip_positions[corners.y], clip_positions[corners.z]);
    var triangle = LensTriangle(lens_vertices_from(clip), mat3x3f(), drawn.material, listed.id, drawn.is_two_sided);
#if TESTED
    triangle.inputs = mat3x3f(opacity_inputs[corners.x], opacity_inputs[corners.y], opacity_inputs[corners.z]);
#endif
    draw_lens_pixels(triangle, first_pixel, tile_size(first_pixel), thread, THREADS);
}
#endif

fn fill(triangle: TileTriangle, drawn: DrawnCluster, first_pixel: vec2i, thread: u32) {
#if LENS
    if has_lens() {
        fill_through_lens(triangle, drawn, first_pixel, thread);
        return;
    }
#endif
#if TESTED
    let corners = (vec3u(triangle.corners) >> vec3u(0u, 8u, 16u)) & vec3u(0xffu);
    let opacity = opacity_planes_from_clip(drawn.material, first_pixel,
        mat3x4f(clip_positions[corners.x], clip_positions[corners.y], clip_positions[corners.z]),
        mat3x3f(opacity_inputs[corners.x], opacity_inputs[corners.y], opacity_inputs[corners.z]));
#else
    let opacity = OpacityPlanes();
#endif
    for (var y = thread / RASTER_TILE_SIZE; y < RASTER_TILE_SIZE; y += ROWS_AT_ONCE) {
        let offset = vec2i(vec2u(thread % RASTER_TILE_SIZE, y));
        if all(first_pixel + offset < vec2i(views.size)) {
            fill_pixel(triangle, opacity, first_pixel, offset);
        }
    }
}

fn is_for_tile(box: PixelBox, takes_blocks: bool, first_pixel: vec2i) -> bool {
    let is_large = box.tier == TIER_TILED || (box.tier == TIER_BLOCKS && takes_blocks);
    return is_large && all(box.last >= first_pixel) && all(box.first < first_pixel + i32(RASTER_TILE_SIZE));
}

// `id` is 0 in the result if the triangle is not for this tile.
fn set_up(clip: mat3x4f, two_sided: bool, id: u32, takes_blocks: bool, first_pixel: vec2i) -> TileTriangle {
    var triangle: TileTriangle;
#if LENS
    if has_lens() {
        let corners = lens_vertices_from(clip);
        if is_for_tile(lens_triangle_box(corners, two_sided), takes_blocks, first_pixel) {
            triangle.id = select(id, 0u, misses_rectangle(corners, first_pixel, first_pixel + tile_size(first_pixel) - 1));
        }
        return triangle;
    }
#endif
    if is_for_tile(triangle_box(clip), takes_blocks, first_pixel) {
        triangle = set_up_for_tile(clip, two_sided, id, first_pixel, vec2i(i32(RASTER_TILE_SIZE)));
    }
    return triangle;
}

fn draw_cluster(entry: u32, first_pixel: vec2i, thread: u32) {
    let candidate = entry & ~TAKES_BLOCKS;
    let drawn = open_candidate(candidate);
    // Every thread has left the previous cluster once it is past this barrier.
    workgroupBarrier();
    if thread < drawn.cluster.vertex_count {
        clip_positions[thread] = clip_position(drawn, thread);
#if TESTED
        opacity_inputs[thread] = vertex_opacity_inputs(drawn, thread);
#endif
    }
    if thread == 0u {
        atomicStore(&triangle_count, 0u);
    }
    workgroupBarrier();
    if thread < drawn.cluster.triangle_count {
        let corners = drawn_triangle(drawn, thread);
        let clip = mat3x4f(clip_positions[corners.x], clip_positions[corners.y], clip_positions[corners.z]);
        let id = make_pixel_id(candidate, thread);
        var triangle = set_up(clip, drawn.is_two_sided, id, entry != candidate, first_pixel);
        if triangle.id != 0u {
            triangle.corners = corners.x | (corners.y << 8u) | (corners.z << 16u);
            triangles[atomicAdd(&triangle_count, 1u)] = triangle;
        }
    }
    workgroupBarrier();
    let count = atomicLoad(&triangle_count);
    for (var index = 0u; index < count; index++) {
        fill(triangles[index], drawn, first_pixel, thread);
    }
}

@compute @workgroup_size(THREADS)
fn main(@builtin(workgroup_id) workgroup_id: vec3u, @builtin(local_invocation_index) thread: u32) {
    if thread == 0u {
        atomicStore(&reaching_count, 0u);
    }
    workgroupBarrier();
    let tile = workgroup_id.xy;
    let batch_count = args.arguments.z;
    // Neighbours in the queue are often neighbours in the picture, so they are dealt out to different batches.
    for (var first = workgroup_id.z; first < args.count; first += batch_count * THREADS) {
        let entry = first + thread * batch_count;
        let address = args.first + 2u * entry;
        if entry < args.count && reaches_tile(queues[address + 1u], tile) {
            reaching_clusters[atomicAdd(&reaching_count, 1u)] = queues[address];
        }
        workgroupBarrier();
        if thread == 0u {
            uniform_count = atomicExchange(&reaching_count, 0u);
        }
        let count = workgroupUniformLoad(&uniform_count);
        for (var index = 0u; index < count; index++) {
            draw_cluster(reaching_clusters[index], vec2i(tile * RASTER_TILE_SIZE), thread);
        }
    }
}
