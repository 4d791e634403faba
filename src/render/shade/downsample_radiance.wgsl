// Makes one mip of the opaque picture from the one above, for rough glass.
#include <picture_mips.wgsl>
#include <radiance_out.wgsl>

#resource var radiance: texture_2d<f32>;

@compute @workgroup_size(PIXEL_WORKGROUP, PIXEL_WORKGROUP)
fn main(@builtin(global_invocation_id) texel: vec3u) {
    select_view(texel.z);
    let size = textureDimensions(radiance_out) / views.grid;
    if any(texel.xy >= size) {
        return;
    }
    // Four bilinear taps make a tent of four texels across.
    var sum = vec4f(0.0);
    for (var tap = 0u; tap < 4u; tap++) {
        let offset = vec2f(vec2u(tap % 2u, tap / 2u)) * 0.75 + 0.125;
        sum += sample_picture(radiance, (vec2f(texel.xy) + offset) / vec2f(size), 0.0);
    }
    store_texel(grid_texel(texel.xy, size), sum / 4.0);
}
