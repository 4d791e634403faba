// The entry point of a shader that runs on one bin. The including file defines shade(pixel).
#include <frame_shared.wgsl>
#include <indirect_args.wgsl>
#include <radiance_out.wgsl>

#resource var<uniform> args: IndirectArgs;
#resource var<storage, read> bins: array<BinEntry>;

@compute @workgroup_size(BIN_TILE_SIZE, BIN_TILE_SIZE)
fn main(
    @builtin(workgroup_id) workgroup_id: vec3u,
    @builtin(local_invocation_id) local: vec3u,
    @builtin(local_invocation_index) thread: u32,
) {
    let number = workgroup_number(args, workgroup_id);
    if number >= args.count {
        return;
    }
    let entry = bins[args.first + number];
    if ((entry.mask[thread / 32u] >> (thread % 32u)) & 1u) != 0u {
        select_view(entry.view);
        let pixel = vec2u(entry.corner & 0xffffu, entry.corner >> 16u) + local.xy;
        store_radiance(pixel, shade(pixel));
    }
}
