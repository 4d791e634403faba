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
    let size = textureDimensions(colour_out);
    if all(size == textureDimensions(radiance)) {
        return textureLoad(radiance, pixel, 0);
    }
    return textureSampleLevel(radiance, clamping_sampler, (vec2f(pixel) + 0.5) / vec2f(size), 0.0);
}

@compute @workgroup_size(PIXEL_WORKGROUP, PIXEL_WORKGROUP)
fn main(@builtin(global_invocation_id) pixel: vec3u) {
    if any(pixel.xy >= textureDimensions(colour_out)) {
        return;
    }
#if TEMPORAL
    let blended = textureLoad(radiance, pixel.xy, 0);
    textureStore(history_out, pixel.xy, blended);
    let scene = expand_highlights(blended);
#else
    let scene = load_enlarged(pixel.xy);
#endif
    var alpha = saturate(scene.a);
    var colour = scene.rgb / max(alpha, 1e-4);
    if frame.show == SHOW_LIT {
        colour = tone_curve(select(frame.tonemap, TONEMAP_NONE, camera.keeps_unlit != 0u), colour);
    } else {
        colour = srgb_to_linear(saturate(colour));
    }
    if frame.background == BACKGROUND_COLOUR {
        colour = mix(frame.background_colour, colour, alpha);
        alpha = 1.0;
    }
    textureStore(colour_out, pixel.xy, vec4f(linear_to_srgb(colour), alpha));
}
