// Image-based lighting (IBL) by the split-sum approximation (Karis, "Real Shading in Unreal Engine 4", 2013): the
// environment, prefiltered for each roughness, times a table of the BRDF's integral. Both lie in the probe.
#include <brdf.wgsl>
#include <frame_shared.wgsl>
#include <sky.wgsl>
#include <upright.wgsl>

// Which roughness each glossy band of the probe holds. Smoother surfaces reflect the environment itself.
const BAND_SIZE = vec2f(vec2u(PROBE_WIDTH, PROBE_BAND_HEIGHT));
const FIRST_BAND_ROUGHNESS = MIRROR_ROUGHNESS;
const ROUGHNESS_PER_BAND = (1.0 - FIRST_BAND_ROUGHNESS) / f32(PROBE_GLOSSY_BANDS - 1u);

fn band_roughness(band: u32) -> f32 {
    return FIRST_BAND_ROUGHNESS + f32(band) * ROUGHNESS_PER_BAND;
}

#resource var probe: texture_2d<f32>;

fn sample_band(band: u32, uv: vec2f) -> vec3f {
    let row = clamp(uv.y, 0.5 / BAND_SIZE.y, 1.0 - 0.5 / BAND_SIZE.y);
    return textureSampleLevel(probe, panorama_sampler, vec2f(uv.x, (f32(band) + row) / f32(PROBE_BANDS)), 0.0).rgb;
}

// What a white matte surface would show.
fn ibl_irradiance(normal: vec3f) -> vec3f {
    return sample_band(PROBE_DIFFUSE_BAND, direction_to_panorama(upright(normal))) * frame.environment.probe_unit;
}

fn ibl_prefiltered(direction: vec3f, roughness: f32) -> vec3f {
    let uv = direction_to_panorama(upright(direction));
    let place = clamp((roughness - FIRST_BAND_ROUGHNESS) / ROUGHNESS_PER_BAND, 0.0, f32(PROBE_GLOSSY_BANDS - 1u));
    let blurred = mix(sample_band(u32(place), uv), sample_band(u32(ceil(place)), uv), fract(place))
        * frame.environment.probe_unit;
#if !NO_MIRRORS
    if roughness < FIRST_BAND_ROUGHNESS {
        let sharp = environment_radiance(probe_image, upright(direction), 2.0 * roughness_to_alpha(roughness));
        return mix(sharp, blurred, smoothstep(0.4 * FIRST_BAND_ROUGHNESS, FIRST_BAND_ROUGHNESS, roughness));
    }
#endif
    return blurred;
}

// See integrate_brdf.
fn environment_brdf(eye_cosine: f32, roughness: f32) -> vec3f {
    let column = clamp(eye_cosine, 0.5 / BAND_SIZE.x, 1.0 - 0.5 / BAND_SIZE.x);
    return sample_band(PROBE_TABLE_BAND, vec2f(column, roughness));
}
