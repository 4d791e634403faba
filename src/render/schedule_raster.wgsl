// Turns the queues' lengths into the rasterisers' jobs: a thread for each queue and stage. Opaque depth is drawn
// phase by phase, and everything else once, over all that was queued.
#include <heap.wgsl>
#include <hierarchy_shared.wgsl>
#include <jobs.wgsl>
#include <queues.wgsl>

#resource var<storage, read_write> jobs: array<JobSlot>;

fn raster_arguments(tier: u32, count: u32) -> vec4u {
    switch tier {
        case TIER_FULL: {
            return dispatch_for(count, 1u);
        }
        case TIER_PACKED: {
            return dispatch_for(count, CLUSTER_TRIANGLES / PACKED_CLUSTER_SIZE);
        }
        case TIER_BLOCKS: {
            return dispatch_for(count, BLOCKS_PER_WORKGROUP);
        }
        case TIER_HARDWARE: {
            return vec4u(CLUSTER_TRIANGLES * 3u, count, 0u, 0u);
        }
        default: {
            let tiles = (camera.size + RASTER_TILE_SIZE - 1u) / RASTER_TILE_SIZE;
            return vec4u(tiles, min(divide_up(count, TILED_CLUSTERS_PER_WORKGROUP), DISPATCH_WIDTH), 0u);
        }
    }
}

@compute @workgroup_size(QUEUE_COUNT, STAGE_COUNT)
fn main(@builtin(local_invocation_id) id: vec3u) {
    let queue = id.x;
    let stage = id.y;
    let is_by_phase = stage == STAGE_DEPTH && queue / TIER_COUNT != COVERAGE_LAYER;
    let first = select(0u, length_at_phase_start(queue), is_by_phase);
    let count = queue_length(queue) - first;
    let work = Job(raster_arguments(queue % TIER_COUNT, count), queue_address(queue, first, count), count, stage, 0.0);
    jobs[JOB_FIRST_RASTER + stage * QUEUE_COUNT + queue].job = work;
}
