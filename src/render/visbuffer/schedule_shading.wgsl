// Turns the bins' lengths into indirect arguments for each kind of material, and empties the counters for the next
// frame. The compositor gets its arguments too.
#include <camera.wgsl>
#include <frame_shared.wgsl>
#include <indirect_args.wgsl>
#include <layers.wgsl>

#resource var<storage, read> layer_ids: array<u32>;
#resource var<storage, read_write> bin_state: BinState;
#resource var<storage, read_write> shading_args: array<IndirectArgsSlot>;

@compute @workgroup_size(KIND_COUNT)
fn main(@builtin(local_invocation_index) kind: u32) {
    let tiles = (views.size + BIN_TILE_SIZE - 1u) / BIN_TILE_SIZE;
    let count = atomicExchange(&bin_state.lengths[kind], 0u);
    shading_args[kind].args = make_args(dispatch_for(count, 1u), kind * view_count() * tiles.x * tiles.y, count, kind);
    if kind < LAYER_STEP_COUNT && views.layer_count != 0u {
        let tail_words = layer_ids[tail_header() + TAIL_WORDS_GIVEN];
        let has_work = kind != LAYER_STEP_FOLD || tail_words != 0u;
        shading_args[KIND_COUNT + kind].args = make_args(vec4u(tiles, u32(has_work) * view_count(), 0u), 0u, tail_words, kind);
    }
    if kind == KIND_BACKGROUND {
        let empty = atomicExchange(&bin_state.empty_pixels, 0u);
        atomicStore(&bin_state.covered_pixels, pixel_count() - empty);
    }
}
