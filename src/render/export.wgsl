// Writes one of the frame's images as the host wants it: a word for each pixel, with no padding.
#include <camera.wgsl>
#include <pixel_id.wgsl>

#resource var<storage, read_write> exported: array<u32>;

#if COLOUR
#resource var colour: texture_2d<f32>;

fn export_pixel(pixel: vec2u) -> u32 {
    return pack4x8unorm(textureLoad(colour, pixel, 0));
}
#endif

#if DEPTH
#resource var<storage, read> depth: array<f32>;

fn export_pixel(pixel: vec2u) -> u32 {
    let value = depth[pixel_index(pixel)];
    if value == 0.0 {
        return 0u;
    }
    return bitcast<u32>(depth_to_distance(value));
}
#endif

#if IDS
#resource var<storage, read> candidates: array<Candidate>;
#resource var<storage, read> ids: array<u32>;

fn export_pixel(pixel: vec2u) -> u32 {
    let id = ids[pixel_index(pixel)];
    if id == 0u {
        return 0u;
    }
    return (candidates[id_candidate(id)].instance_word & CANDIDATE_INSTANCE_MASK) + 1u;
}
#endif

@compute @workgroup_size(PIXEL_WORKGROUP, PIXEL_WORKGROUP)
fn main(@builtin(global_invocation_id) pixel: vec3u) {
    if all(pixel.xy < camera.size) {
        exported[pixel_index(pixel.xy)] = export_pixel(pixel.xy);
    }
}
