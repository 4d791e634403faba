// The compute rasteriser for triangles of middling size, which arrive cut into blocks of pixels. One thread sets up
// each of a workgroup's blocks, and then teams of threads fill them. No thread has long to run, however uneven the
// sizes.
#include <indirect_args.wgsl>
#include <large_triangle.wgsl>
#include <queues.wgsl>
#if LENS
#include <raster_lens.wgsl>
#endif

const TEAM_SIZE = 32u;
const TEAMS = 4u;

struct Block {
    triangle: TileTriangle,
    opacity: OpacityPlanes,
    first_pixel: vec2i,
    size: vec2i,
    view: u32,
#if LENS
    lens_triangle: LensTriangle, // In place of the first two, but for the triangle's id.
#endif
}

var<workgroup> blocks: array<Block, BLOCKS_PER_WORKGROUP>;

#if LENS
fn set_up_lens_block(block: ptr<function, Block>, drawn: DrawnCluster, corners: vec3u, clip: mat3x4f, id: u32) {
    var triangle = LensTriangle(lens_vertices_from(clip), mat3x3f(), drawn.material, id, drawn.is_two_sided);
    let first = (*block).first_pixel;
    (*block).size = clamp(lens_triangle_box(triangle.corners, true).last - first + 1, vec2i(1), vec2i(BLOCK_SIZE));
    if misses_rectangle(triangle.corners, first, first + (*block).size - 1) {
        return;
    }
#if TESTED
    if tests_opacity() {
        triangle.inputs = triangle_opacity_inputs(drawn, corners);
    }
#endif
    (*block).lens_triangle = triangle;
    (*block).triangle.id = id;
}
#endif

fn set_up_block(id: u32, first_pixel: vec2i) -> Block {
    let drawn = open_candidate(id_candidate(id));
    let corners = drawn_triangle(drawn, id_triangle(id));
    let clip = mat3x4f(
        clip_position(drawn, corners.x),
        clip_position(drawn, corners.y),
        clip_position(drawn, corners.z),
    );
    var block: Block;
    block.view = view_number;
    block.first_pixel = first_pixel;
#if LENS
    if has_lens() {
        set_up_lens_block(&block, drawn, corners, clip, id);
        return block;
    }
#endif
    block.size = min(triangle_box(clip).last - first_pixel + 1, vec2i(BLOCK_SIZE));
    block.triangle = set_up_for_tile(clip, drawn.is_two_sided, id, first_pixel, block.size);
#if TESTED
    if block.triangle.id != 0u && tests_opacity() {
        block.opacity = opacity_planes_from_clip(drawn.material, first_pixel, clip, triangle_opacity_inputs(drawn, corners));
    }
#endif
    return block;
}

// A team stands in rows of 4, 8 or 16, and moves down the block.
fn fill_block(block: Block, lane: u32) {
    select_view(block.view);
#if LENS
    if has_lens() {
        draw_lens_pixels(block.lens_triangle, block.first_pixel, block.size, lane, TEAM_SIZE);
        return;
    }
#endif
    let shift = max(firstLeadingBit(u32(block.size.x - 1) | 1u) + 1u, 2u);
    let place = vec2i(vec2u(low_bits(lane, shift), lane >> shift));
    let stride = i32(TEAM_SIZE >> shift);
    let triangle = block.triangle;
    let edge_stride = triangle.edge_step_y * stride;
    var edges = triangle.edge_start + triangle.edge_step_x * place.x + triangle.edge_step_y * place.y;
    let end = select(0, block.size.y, place.x < block.size.x);
    for (var y = place.y; y < end; y += stride) {
        if (edges.x | edges.y | edges.z) >= 0 {
            fill_covered_pixel(triangle, block.opacity, block.first_pixel + vec2i(place.x, y));
        }
        edges += edge_stride;
    }
}

@compute @workgroup_size(TEAM_SIZE * TEAMS)
fn main(@builtin(workgroup_id) workgroup_id: vec3u, @builtin(local_invocation_index) thread: u32) {
    if thread < args.share {
        let entry = workgroup_number(args, workgroup_id) * args.share + thread;
        let address = args.first + QUEUE_WORDS_PER_BLOCK * entry;
        var id = 0u;
        if entry < args.count {
            id = atomicLoad(&queues[address]);
        }
        if id != 0u {
            let place = atomicLoad(&queues[address + 1u]);
            blocks[thread] = set_up_block(id, vec2i(vec2u(place & 0xffffu, place >> 16u)));
        } else {
            blocks[thread].triangle.id = 0u;
        }
    }
    workgroupBarrier();
    for (var index = thread / TEAM_SIZE; index < args.share; index += TEAMS) {
        if blocks[index].triangle.id != 0u {
            fill_block(blocks[index], thread % TEAM_SIZE);
        }
    }
}
