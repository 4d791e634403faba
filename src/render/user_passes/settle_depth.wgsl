// After passes have written depth: drops the layers that are now hidden, and counts the covered pixels again, which
// the variant RESET starts by zeroing.
#include <camera.wgsl>
#include <frame_shared.wgsl>
#include <layers.wgsl>

#resource var<storage, read> depth: array<u32>;
#resource var<storage, read_write> layer_depth: array<u32>;
#resource var<storage, read_write> layer_ids: array<u32>;
#resource var<storage, read_write> bin_state: BinState;

#if RESET
@compute @workgroup_size(1)
fn main() {
    atomicStore(&bin_state.covered_pixels, 0u);
}
#else
var<workgroup> covered_count: atomic<u32>;

// Only clusters have been listed so far.
fn settle_tail(tail: u32, opaque: u32) {
    var kept = 0u;
    for (var number = 0u; number < min(layer_ids[tail], layer_ids[tail + TAIL_CAPACITY]); number++) {
        let fragment = tail_fragment(tail, number);
        if layer_ids[fragment] >= opaque {
            layer_ids[tail_fragment(tail, kept)] = layer_ids[fragment];
            layer_ids[tail_fragment(tail, kept) + 1u] = layer_ids[fragment + 1u];
            kept++;
        }
    }
    layer_ids[tail] = kept;
}

// Returns whether anything shows there.
fn settle(pixel: vec2u) -> bool {
    let opaque = depth[pixel_index(pixel)];
    for (var layer = 0u; layer < views.layer_count; layer++) {
        if layer_depth[layer_index(pixel, layer)] < opaque {
            layer_depth[layer_index(pixel, layer)] = 0u;
            // Other pixels may share a tail, so it stays.
            let id = layer_ids[layer_index(pixel, layer)];
            layer_ids[layer_index(pixel, layer)] = select(0u, id, is_tail(id));
        }
    }
    if views.layer_count != 0u && is_own_tail(layer_ids[last_layer_index(pixel)]) {
        settle_tail(tail_address(layer_ids[last_layer_index(pixel)]), opaque);
    }
    return opaque != 0u || (views.layer_count != 0u && layer_depth[pixel_index(pixel)] != 0u);
}

@compute @workgroup_size(PIXEL_WORKGROUP, PIXEL_WORKGROUP)
fn main(@builtin(global_invocation_id) pixel: vec3u, @builtin(local_invocation_index) thread: u32) {
    if thread == 0u {
        atomicStore(&covered_count, 0u);
    }
    workgroupBarrier();
    if all(pixel.xy < views.size) {
        atomicAdd(&covered_count, u32(settle(pixel.xy)));
    }
    workgroupBarrier();
    if thread == 0u {
        atomicAdd(&bin_state.covered_pixels, atomicLoad(&covered_count));
    }
}
#endif
