// What every rasteriser does with a covered pixel.
//
// WebGPU has no 64-bit atomics to write depth and id together. So triangles are drawn twice: first the greatest depth
// wins, and then each triangle claims the pixels that hold its own depth. Both stages run the same pipeline, which
// makes them compute the same bits.
#include <pixel_id.wgsl>
#include <raster_vertex.wgsl>

#resource var<storage, read_write> depth: array<atomic<u32>>;
#resource var<storage, read_write> ids: array<atomic<u32>>;

// Settles exact ties by the scene's own order, because that of the candidates differs from run to run.
fn precedes(first_id: u32, second_id: u32) -> bool {
    let first = candidates[id_candidate(first_id)];
    let second = candidates[id_candidate(second_id)];
    let first_instance = first.instance_word & CANDIDATE_INSTANCE_MASK;
    let second_instance = second.instance_word & CANDIDATE_INSTANCE_MASK;
    if first_instance != second_instance {
        return first_instance < second_instance;
    }
    if first.cluster_row != second.cluster_row {
        return first.cluster_row < second.cluster_row;
    }
    return first_id < second_id;
}

fn claim_pixel(index: u32, id: u32) {
    // Whoever displaces a better claim puts it back, so the best is there at the end.
    var claim = id;
    loop {
        let displaced = atomicExchange(&ids[index], claim);
        if displaced == 0u || !precedes(displaced, claim) {
            break;
        }
        claim = displaced;
    }
}

// Depths from 0 to 1 order as their bits do.
fn draw_fragment(pixel: vec2u, fragment_depth: f32, id: u32) {
    if fragment_depth <= 0.0 {
        return;
    }
    let index = pixel_index(pixel);
    let bits = bitcast<u32>(fragment_depth);
    if job.mode == STAGE_DEPTH {
        atomicMax(&depth[index], bits);
    } else if job.mode == STAGE_OVERDRAW {
        // The host binds a buffer of counts in place of the ids.
        atomicAdd(&ids[index], 1u);
    } else if atomicLoad(&depth[index]) == bits {
        claim_pixel(index, id);
    }
}
