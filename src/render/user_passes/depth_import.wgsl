// Takes depth back from the hardware, with the pixels that were won there. With FORWARD, the texture has only the
// forward draws, and the nearer surface wins. Otherwise it began as the scene's depth, and a pass has changed it.
#include <camera.wgsl>
#include <surface_data.wgsl>

#resource var hardware_depth: texture_depth_2d;
#resource var forward_surface: texture_2d<u32>;
#resource var<uniform> this_pass: PassRecord;
#resource var<storage, read_write> depth: array<f32>;
#resource var<storage, read_write> ids: array<u32>;

@compute @workgroup_size(PIXEL_WORKGROUP, PIXEL_WORKGROUP)
fn main(@builtin(global_invocation_id) pixel: vec3u) {
    if any(pixel.xy >= views.size) {
        return;
    }
    let index = pixel_index(pixel.xy);
    let drawn = textureLoad(hardware_depth, pixel.xy, 0);
#if FORWARD
    if drawn > depth[index] {
        depth[index] = drawn;
        ids[index] = ID_FOREIGN | ID_FORWARD | unpack_surface_data(textureLoad(forward_surface, pixel.xy, 0)).id;
    }
#else
    if drawn != depth[index] {
        depth[index] = drawn;
        ids[index] = select(0u, ID_FOREIGN | this_pass.id, drawn > 0.0);
    }
#endif
}
