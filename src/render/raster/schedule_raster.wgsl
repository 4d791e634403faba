// Turns the queues' lengths into the rasterisers' indirect arguments: a thread for each queue and stage. Opaque depth
// is drawn phase by phase, and everything else once, over all that was queued.
#include <heap.wgsl>
#include <hierarchy_shared.wgsl>
#include <indirect_args.wgsl>
#include <queues.wgsl>

#resource var<storage, read_write> indirect_args: array<IndirectArgsSlot>;

// About as many as a large GPU runs at once.
const BUSY_WORKGROUPS = 2048u;
const FEWEST_BLOCKS_PER_WORKGROUP = 4u;
const FEWEST_TILED_CLUSTERS_PER_WORKGROUP = 4u;

// Without its size.
fn queued_work(queue: u32, stage: u32) -> IndirectArgs {
    let is_by_phase = stage == STAGE_DEPTH && queue / TIER_COUNT != RASTER_BIN_LAYER;
    let first = select(0u, length_at_phase_start(queue), is_by_phase);
    let count = queue_length(queue) - first;
    return make_args(vec4u(0u), queue_address(queue, first, count), count, stage);
}

@compute @workgroup_size(QUEUE_COUNT, STAGE_COUNT)
fn main(@builtin(local_invocation_id) id: vec3u) {
    let queue = id.x;
    let stage = id.y;
    var work = queued_work(queue, stage);
    switch queue % TIER_COUNT {
        case TIER_FULL: {
            let packed = queued_work(queue_for(queue / TIER_COUNT, TIER_PACKED), stage);
            work.packed_first = packed.first;
            work.packed_count = packed.count;
            let packed_workgroups = divide_up(packed.count, CLUSTER_TRIANGLES / PACKED_CLUSTER_SIZE);
            work.arguments = dispatch_for(work.count + packed_workgroups, 1u);
        }
        case TIER_BLOCKS: {
            work.share = clamp((work.count / BUSY_WORKGROUPS) & ~3u, FEWEST_BLOCKS_PER_WORKGROUP, BLOCKS_PER_WORKGROUP);
            work.arguments = dispatch_for(work.count, work.share);
        }
        case TIER_TILED: {
            let tiles = (views.size + RASTER_TILE_SIZE - 1u) / RASTER_TILE_SIZE;
            // The views' clusters are mixed in the queue, and each view has its own few, such as its floor.
            let share = max(TILED_CLUSTERS_PER_WORKGROUP / view_count(), FEWEST_TILED_CLUSTERS_PER_WORKGROUP);
            work.arguments = vec4u(tiles, min(divide_up(work.count, share), DISPATCH_WIDTH), 0u);
        }
        case TIER_HARDWARE: {
            work.arguments = vec4u(CLUSTER_TRIANGLES * 3u, work.count, 0u, 0u);
        }
        default: {}
    }
    indirect_args[ARGS_FIRST_RASTER + stage * QUEUE_COUNT + queue].args = work;
}
