// Bins pixels by the kind of their material, so that each kind's shader runs on its own pixels alone. Materials of one
// kind differ only in data. A bin lists tiles with a mask, which keeps neighbours together and takes a single pass.
#include <frame_shared.wgsl>
#include <materials.wgsl>
#include <visible.wgsl>

#resource var<storage, read> ids: array<u32>;
#resource var<storage, read> layer_depth: array<u32>;
#resource var<storage, read_write> bin_state: BinState;
#resource var<storage, read_write> bins: array<BinEntry>;

var<workgroup> empty_count: atomic<u32>;
var<workgroup> masks: array<array<atomic<u32>, 2>, KIND_COUNT>;

@compute @workgroup_size(BIN_TILE_SIZE, BIN_TILE_SIZE)
fn main(
    @builtin(workgroup_id) tile: vec3u,
    @builtin(num_workgroups) tiles: vec3u,
    @builtin(global_invocation_id) pixel: vec3u,
    @builtin(local_invocation_index) thread: u32,
) {
    if thread < 2u * KIND_COUNT {
        atomicStore(&masks[thread / 2u][thread % 2u], 0u);
        atomicStore(&empty_count, 0u);
    }
    workgroupBarrier();
    if all(pixel.xy < camera.size) {
        let id = ids[pixel_index(pixel.xy)];
        var kind = KIND_BACKGROUND;
        if is_foreign(id) {
            // A forward draw shades its own pixels.
            kind = KIND_COUNT;
        } else if id != 0u {
            kind = materials[id_material(id)].kind;
        } else if camera.layer_count == 0u || layer_depth[pixel_index(pixel.xy)] == 0u {
            atomicAdd(&empty_count, 1u);
        }
        if kind < KIND_COUNT {
            atomicOr(&masks[kind][thread / 32u], 1u << (thread % 32u));
        }
    }
    workgroupBarrier();
    if thread >= KIND_COUNT {
        return;
    }
    let kind = thread;
    let mask = vec2u(atomicLoad(&masks[kind][0]), atomicLoad(&masks[kind][1]));
    if all(mask == vec2u(0u)) {
        return;
    }
    let entry = atomicAdd(&bin_state.lengths[kind], 1u);
    bins[kind * tiles.x * tiles.y + entry] = BinEntry(tile.xy * BIN_TILE_SIZE, mask);
    if kind == KIND_BACKGROUND {
        atomicAdd(&bin_state.empty_pixels, atomicLoad(&empty_count));
    }
}
