// The one conversion for output: the tone curve, the background colour, and sRGB with straight alpha.
#include <camera.wgsl>
#include <frame.wgsl>
#include <samplers.wgsl>
#include <maths.wgsl>
#include <tone_curves.wgsl>
#include <visibility_shared.wgsl>

#resource var radiance: texture_2d<f32>;
#resource var colour_out: texture_storage_2d<rgba8unorm, write>;
#if TEMPORAL
#resource var history_out: texture_storage_2d<rgba16float, write>;
#endif

fn load_enlarged(pixel: vec2u) -> vec4f {
    let size = views.output_size;
    if all(size == views.size) {
        return textureLoad(radiance, picture_texel(pixel), 0);
    }
    return textureSampleLevel(radiance, clamping_sampler, (vec2f(pixel) + 0.5) / vec2f(size), 0.0);
}

@compute @workgroup_size(PIXEL_WORKGROUP, PIXEL_WORKGROUP)
fn main(@builtin(global_invocation_id) pixel: vec3u) {
    if any(pixel.xy >= views.output_size) {
        return;
    }
    select_view(pixel.z);
    let texel = grid_texel(pixel.xy, views.output_size);
#if TEMPORAL
    let blended = textureLoad(radiance, texel, 0);
    textureStore(history_out, texel, blended);
    let scene = expand_highlights(blended);
#else
    let scene = load_enlarged(pixel.xy);
#endif
    var alpha = saturate(scene.a);
    var colour = scene.rgb / max(alpha, 1e-4);
    if frame.show == SHOW_LIT {
        colour = tone_curve(select(frame.tonemap, TONEMAP_NONE, views.keeps_unlit != 0u), colour);
    } else {
        colour = srgb_to_linear(saturate(colour));
    }
    if frame.background == BACKGROUND_COLOUR {
        colour = mix(frame.background_colour, colour, alpha);
        alpha = 1.0;
    }
    textureStore(colour_out, texel, vec4f(linear_to_srgb(colour), alpha));
}
