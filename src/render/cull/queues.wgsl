// The rasterisers' queues. Those of clusters hold indices of candidates, and cannot overflow: a candidate enters each
// at most once, and only one of the two that share a region. Blocks that do not fit are left to the tiles.
#include <camera.wgsl>
#include <scene_shared.wgsl>

#resource var<storage, read_write> queues: array<atomic<u32>>;

const QUEUE_COUNT = RASTER_BIN_COUNT * TIER_COUNT;
const_assert 2u * QUEUE_COUNT <= QUEUE_HEADER_WORDS;

fn queue_for(raster_bin: u32, tier: u32) -> u32 {
    return raster_bin * TIER_COUNT + tier;
}

fn queue_length(queue: u32) -> u32 {
    let length = atomicLoad(&queues[queue]);
    return select(length, min(length, views.block_capacity), queue % TIER_COUNT == TIER_BLOCKS);
}

fn mark_phase_start(queue: u32) {
    atomicStore(&queues[QUEUE_COUNT + queue], queue_length(queue));
}

fn length_at_phase_start(queue: u32) -> u32 {
    return atomicLoad(&queues[QUEUE_COUNT + queue]);
}

// Returns the number of the first new entry.
fn extend_queue(queue: u32, count: u32) -> u32 {
    return atomicAdd(&queues[queue], count);
}

// The lowest word of `count` entries, from number `first` on.
fn queue_address(queue: u32, first: u32, count: u32) -> u32 {
    let cluster_words = QUEUE_WORDS_PER_CLUSTER * views.capacity;
    let region_words = cluster_words + QUEUE_WORDS_PER_BLOCK * views.block_capacity;
    let region = QUEUE_FIRST_REGION + queue / TIER_COUNT * region_words;
    switch queue % TIER_COUNT {
        case TIER_FULL: {
            return region + first;
        }
        case TIER_PACKED: {
            return region + views.capacity - first - count;
        }
        case TIER_HARDWARE: {
            return region + views.capacity + first;
        }
        case TIER_BLOCKS: {
            return region + cluster_words + QUEUE_WORDS_PER_BLOCK * first;
        }
        default: {
            return region + 2u * (views.capacity + first);
        }
    }
}
