// Puts the finished picture where the host wants it: with STORED in its storage texture, with DRAWN in its attachment,
// and otherwise in a buffer that is then copied to its texture. LINEAR decodes sRGB, for a target that holds light or
// that encodes it again.
#include <maths.wgsl>
#include <visibility_shared.wgsl>

#resource var colour: texture_2d<f32>;

fn presented(pixel: vec2u) -> vec4f {
    let stored = textureLoad(colour, pixel, 0);
#if LINEAR
    return vec4f(srgb_to_linear(stored.rgb), stored.a);
#else
    return stored;
#endif
}

#if DRAWN
@vertex
fn vertex_main(@builtin(vertex_index) corner: u32) -> @builtin(position) vec4f {
    return vec4f(vec2f(vec2u(corner & 1u, corner >> 1u)) * 4.0 - 1.0, 0.0, 1.0);
}

@fragment
fn fragment_main(@builtin(position) position: vec4f) -> @location(0) vec4f {
    return presented(vec2u(position.xy));
}
#else
#if STORED
#if LINEAR
#resource var hosts_texture: texture_storage_2d<rgba16float, write>;
#else
#resource var hosts_texture: texture_storage_2d<rgba8unorm, write>;
#endif

fn present(pixel: vec2u) {
    textureStore(hosts_texture, pixel, presented(pixel));
}
#else
#resource var<storage, read_write> staged: array<u32>;

fn present(pixel: vec2u) {
    let row = pixel.y * (arrayLength(&staged) / textureDimensions(colour).y);
    let value = presented(pixel);
#if LINEAR
    staged[row + 2u * pixel.x] = pack2x16float(value.rg);
    staged[row + 2u * pixel.x + 1u] = pack2x16float(value.ba);
#else
    staged[row + pixel.x] = pack4x8unorm(value.bgra);
#endif
}
#endif

@compute @workgroup_size(PIXEL_WORKGROUP, PIXEL_WORKGROUP)
fn main(@builtin(global_invocation_id) pixel: vec3u) {
    if all(pixel.xy < textureDimensions(colour)) {
        present(pixel.xy);
    }
}
#endif
