// Reads the geometry heap, which lies in a texture where it is too large for a buffer.
#if GEOMETRY_IN_TEXTURE
#include <row_texture.wgsl>

#resource var geometry: texture_2d_array<u32>;

fn geometry_row(row: u32) -> vec4u {
    let texel = row_texel(row);
    return textureLoad(geometry, texel.xy, texel.z, 0);
}

fn geometry_word(word: u32) -> u32 {
    return geometry_row(word >> 2u)[word & 3u];
}
#else
#resource var<storage, read> geometry: array<vec4u>;

fn geometry_row(row: u32) -> vec4u {
    return geometry[row];
}

fn geometry_word(word: u32) -> u32 {
    return geometry[word >> 2u][word & 3u];
}
#endif
