// The scene's picture in linear HDR: radiance times exposure, multiplied by its alpha.
#include <frame_shared.wgsl>
#include <views.wgsl>

#resource var radiance_out: texture_storage_2d<rgba16float, write>;

// WGSL leaves a radiance that has overflowed a float undefined. Nothing guards against that, as it spoils only colours.
fn store_texel(texel: vec2u, value: vec4f) {
    textureStore(radiance_out, texel, clamp(value, vec4f(0.0), vec4f(BRIGHTEST)));
}

fn store_radiance(pixel: vec2u, value: vec4f) {
    store_texel(picture_texel(pixel), value);
}
