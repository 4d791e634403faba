// Keeps the tone curve off unlit surfaces. Beside the picture goes a second one: how much of each pixel's colour is
// unlit, and in its alpha what share of the display's range that has. The rest of the colour is fitted into the rest of
// the range. With MARK this starts that picture, from the opaque surfaces; the compositor adds the layers; and without
// MARK this applies the curve, to each sample, so that anti-aliasing then averages what is to be displayed.
#include <fog.wgsl>
#include <materials.wgsl>
#include <radiance_out.wgsl>
#include <surface_data.wgsl>
#include <tone_curves.wgsl>
#include <visbuffer.wgsl>

#resource var radiance: texture_2d<f32>;

#if MARK
#resource var<storage, read> depth: array<f32>;
#resource var<storage, read> ids: array<u32>;
#optional var forward_surface: texture_2d<u32>;

fn shows_unlit(pixel: vec2u) -> bool {
    let id = ids[pixel_index(pixel)];
    if is_forward(id) {
        return unpack_surface_data(textureLoad(forward_surface, pixel, 0)).is_unlit;
    }
    if id == 0u || is_foreign(id) {
        return false;
    }
    return is_unlit(id_material(id));
}

// The fog in front of it is light like any other.
fn result_at(pixel: vec2u) -> vec4f {
    if !shows_unlit(pixel) {
        return vec4f(0.0);
    }
    let centre = vec2f(pixel) + 0.5;
    let veil = surface_veil(centre, point_at(centre, depth[pixel_index(pixel)]));
    return vec4f(textureLoad(radiance, picture_texel(pixel), 0).rgb - veil.glow * frame.environment.exposure, largest(veil.through));
}
#else
#resource var unlit: texture_2d<f32>;
#resource var radiance_before_passes: texture_2d<f32>;

fn fit_into(colour: vec3f, range: f32) -> vec3f {
    return tone_curve(frame.tonemap, colour / max(range, 1e-4)) * range;
}

fn result_at(pixel: vec2u) -> vec4f {
    let scene = textureLoad(radiance, picture_texel(pixel), 0);
    let alpha = saturate(scene.a);
    let curved = fit_into(scene.rgb, alpha);
    let spared = textureLoad(unlit, picture_texel(pixel), 0);
    if all(spared == vec4f(0.0)) {
        return vec4f(curved, alpha);
    }
    let before = textureLoad(radiance_before_passes, picture_texel(pixel), 0);
    let shown = spared.rgb + fit_into(max(before.rgb - spared.rgb, vec3f(0.0)), saturate(before.a - spared.a));
    // Passes know nothing of this. The more that they have changed a pixel, the less of it counts as unlit.
    let change = scene.rgb - before.rgb;
    return vec4f(mix(min(shown + change, vec3f(alpha)), curved, saturate(2.0 * largest(abs(change)))), alpha);
}
#endif

@compute @workgroup_size(PIXEL_WORKGROUP, PIXEL_WORKGROUP)
fn main(@builtin(global_invocation_id) pixel: vec3u) {
    if select_pixel(pixel) {
        store_radiance(pixel.xy, result_at(pixel.xy));
    }
}
