// Shades the pixels where nothing is. Only the sky is drawn here; a plain colour goes in after the tone curve.
#include <binned.wgsl>
#include <camera.wgsl>
#include <frame.wgsl>

fn shade(pixel: vec2u) -> vec4f {
    if frame.background != BACKGROUND_SKY {
        return vec4f(0.0);
    }
    if frame.show != SHOW_LIT {
        return vec4f(0.0, 0.0, 0.0, 1.0);
    }
    let direction = normalize(pixel_ray(vec2f(pixel) + 0.5).direction);
    let sky = frame.environment.sky_radiance.rgb;
    let radiance = mix(frame.environment.ground_radiance.rgb, sky, smoothstep(-0.6, 0.1, direction.y));
    return vec4f(radiance * frame.environment.exposure, 1.0);
}
