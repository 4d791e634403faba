// Judges the claims that cutouts have made or listed untested; see cutout_ties.wgsl. If there were too many to list, as
// where cards are doubled, it takes back every false claim, and the cutouts are drawn again with their opacity.
//
// This is a kernel of its own because, within a rasteriser, its registers would cost more than the shortcut saves.
#include <raster_fragment.wgsl>

#resource var<storage, read_write> indirect_args: array<IndirectArgsSlot>;

const THREADS = 64u;

fn is_present(id: u32, index: u32) -> bool {
    let drawn = open_candidate(id_candidate(id));
    if (materials[drawn.material].raster_bins[views.raster_rule] & (1u << RASTER_BIN_SOLID)) != 0u {
        return true;
    }
    let corners = drawn_triangle(drawn, id_triangle(id));
    var clip: mat3x4f;
    var inputs: mat3x3f;
    for (var corner = 0u; corner < 3u; corner++) {
        clip[corner] = clip_position(drawn, corners[corner]);
        inputs[corner] = vertex_opacity_inputs(drawn, corners[corner]);
    }
    let pixel = vec2u(index % views.size.x, index / views.size.x % views.size.y);
    return opacity_fits(opacity_planes_from_clip(drawn.material, vec2i(pixel), clip, inputs), pixel);
}

fn evict_if_absent(index: u32) {
    let holder = atomicLoad(&ids[index]);
    if holder == 0u || is_present(holder, index) {
        return;
    }
    while atomicLoad(&ids[index]) == holder {
        atomicCompareExchangeWeak(&ids[index], holder, 0u);
    }
}

// A workgroup for each row of each picture.
@compute @workgroup_size(THREADS)
fn main(@builtin(workgroup_id) row: vec3u, @builtin(local_invocation_index) thread: u32) {
    let count = tie_count();
    let line = row.z * views.size.y + row.x;
    if count > MOST_TIES {
        for (var x = thread; x < views.size.x; x += THREADS) {
            evict_if_absent(line * views.size.x + x);
        }
        return;
    }
    for (var number = line * THREADS + thread; number < count; number += view_count() * views.size.y * THREADS) {
        let index = atomicLoad(&queues[tie_address(number)]);
        let id = atomicLoad(&queues[tie_address(number) + 1u]);
        if is_present(id, index) {
            evict_if_absent(index);
            claim_pixel(index, id);
        }
    }
    if line == 0u && thread < TIER_COUNT {
        let slot = ARGS_FIRST_RASTER + STAGE_IDS * QUEUE_COUNT + queue_for(RASTER_BIN_CUTOUT, thread);
        indirect_args[slot].args.arguments = vec4u(0u);
    }
}
