// How raster_small hands larger triangles to the other tiers.
#include <bounds.wgsl>
#include <queues.wgsl>
#include <raster_vertex.wgsl>

#if LAYER
const RASTER_BIN = RASTER_BIN_LAYER;
#else
#if TESTED
const RASTER_BIN = RASTER_BIN_CUTOUT;
#else
const RASTER_BIN = RASTER_BIN_SOLID;
#endif
#endif

// Returns the first one's number. They may run past the end of the queue.
fn reserve_blocks(count: u32) -> u32 {
    let queue = queue_for(RASTER_BIN, TIER_BLOCKS);
    // Asking first keeps the length of a full queue from growing until it wraps.
    if queue_length(queue) == views.block_capacity {
        return views.block_capacity;
    }
    return extend_queue(queue, count);
}

// A block is a pixel id, or 0 for one to skip, and its first pixel.
fn queue_blocks(box: PixelBox, id: u32, first: u32) {
    var number = first;
    for (var y = box.first.y; y <= box.last.y; y += BLOCK_SIZE) {
        for (var x = box.first.x; x <= box.last.x && number < views.block_capacity; x += BLOCK_SIZE) {
            let address = queue_address(queue_for(RASTER_BIN, TIER_BLOCKS), number, 1u);
            atomicStore(&queues[address], id);
            atomicStore(&queues[address + 1u], u32(x) | (u32(y) << 16u));
            number++;
        }
    }
}

fn reached_pixels(box: ClipBox) -> vec4i {
#if LENS
    if has_lens() {
        return lens_footprint(box);
    }
#endif
    if crosses_near_plane(box) {
        return vec4i(0, 0, vec2i(views.size));
    }
    let footprint = box_footprint(box);
    return vec4i(footprint.first, footprint.last);
}

// Queues the cluster with the tiles that it may touch: the first and last in x and y, a byte each.
fn queue_for_tiles(candidate: u32, takes_blocks: bool) {
    let limit = vec2i(views.size) - 1;
    let instance = load_instance(pair_instance(candidates[candidate].pair_word & CANDIDATE_PAIR_MASK));
    let local_box = instance_cluster_box(instance, candidates[candidate].cluster_row);
    let box = project_box(camera.to_clip, place_instance(instance, camera.eye), local_box);
    if is_outside_frustum(box) {
        return;
    }
    let pixels = clamp(reached_pixels(box), vec4i(0), limit.xyxy);
    let tiles = (vec4u(pixels) / RASTER_TILE_SIZE) << vec4u(0u, 8u, 16u, 24u);
    let queue = queue_for(RASTER_BIN, TIER_TILED);
    let address = queue_address(queue, extend_queue(queue, 1u), 1u);
    atomicStore(&queues[address], candidate | select(0u, TAKES_BLOCKS, takes_blocks));
    atomicStore(&queues[address + 1u], tiles.x | tiles.y | tiles.z | tiles.w);
}
