// What a pixel shows besides its colour and depth, in one texel.

struct SurfaceData {
    id: u32, // As id images show it.
    normal: vec3f,
    motion: vec2f, // In pixels.
    is_unlit: bool, // Only forward draws tell.
}

// Beyond any picture, and within the range of 16-bit floats.
const FARTHEST_MOVE = 30000.0;

fn pack_surface_data(data: SurfaceData) -> vec4u {
    let motion = clamp(data.motion, vec2f(-FARTHEST_MOVE), vec2f(FARTHEST_MOVE));
    let rest = vec2f(data.normal.z, f32(data.is_unlit));
    return vec4u(data.id, pack2x16snorm(data.normal.xy), pack2x16snorm(rest), pack2x16float(motion));
}

fn unpack_surface_data(words: vec4u) -> SurfaceData {
    let rest = unpack2x16snorm(words.z);
    return SurfaceData(words.x, vec3f(unpack2x16snorm(words.y), rest.x), unpack2x16float(words.w), rest.y > 0.0);
}
