// Tone mapping: linear radiance in, linear display colour from 0 to 1 out.
#include <maths.wgsl>
#include <view_enums.wgsl>

// Khronos PBR Neutral, from its specification.
fn neutral_curve(radiance: vec3f) -> vec3f {
    const FRESNEL_OFFSET = 0.04;
    const KNEE = 0.8 - FRESNEL_OFFSET;
    const DESATURATION = 0.15;
    let darkest = min(min(radiance.r, min(radiance.g, radiance.b)), 2.0 * FRESNEL_OFFSET);
    let colour = radiance - (darkest - darkest * darkest / (4.0 * FRESNEL_OFFSET));
    let peak = max(colour.r, max(colour.g, colour.b));
    if peak <= KNEE {
        return colour;
    }
    let compressed = 1.0 - (1.0 - KNEE) * (1.0 - KNEE) / (peak + 1.0 - 2.0 * KNEE);
    let saturation = 1.0 / (DESATURATION * (peak - compressed) + 1.0);
    return mix(vec3f(compressed), colour * (compressed / peak), saturation);
}

// The ACES reference and sRGB output transforms, with the coefficients of Stephen Hill's fit. Each triple is a row.
fn aces_curve(radiance: vec3f) -> vec3f {
    const TO_WORKING = mat3x3f(0.59719, 0.35458, 0.04823, 0.07600, 0.90834, 0.01566, 0.02840, 0.13383, 0.83777);
    const TO_SRGB = mat3x3f(1.60475, -0.53108, -0.07367, -0.10208, 1.10813, -0.00605, -0.00327, -0.07276, 1.07602);
    // The fit darkens middle grey, which this gain makes up for.
    let x = (radiance / 0.6) * TO_WORKING;
    let curved = (x * (x + 0.0245786) - 0.000090537) / (x * (0.983729 * x + 0.4329510) + 0.238081);
    return curved * TO_SRGB;
}

// Troy Sobotka's AgX, with the coefficients of Benjamin Wrensch's polynomial fit. Each triple is a column.
fn agx_curve(radiance: vec3f) -> vec3f {
    const INSET = mat3x3f(0.842479, 0.042328, 0.042376, 0.078434, 0.878469, 0.078434, 0.079224, 0.079166, 0.879143);
    const OUTSET =
        mat3x3f(1.196879, -0.052897, -0.052972, -0.098021, 1.151903, -0.098043, -0.099030, -0.098961, 1.151074);
    const DARKEST_STOP = -12.47393;
    const BRIGHTEST_STOP = 4.026069;
    let x = saturate((log2(max(INSET * radiance, vec3f(1e-10))) - DARKEST_STOP) / (BRIGHTEST_STOP - DARKEST_STOP));
    let curved = (((((15.5 * x - 40.14) * x + 31.96) * x - 6.868) * x + 0.4298) * x + 0.1191) * x - 0.00232;
    return pow(max(OUTSET * curved, vec3f(1e-6)), vec3f(2.2));
}

fn tone_curve(curve: u32, radiance: vec3f) -> vec3f {
    switch curve {
        case TONEMAP_NEUTRAL: {
            return saturate(neutral_curve(radiance));
        }
        case TONEMAP_ACES: {
            return saturate(aces_curve(radiance));
        }
        case TONEMAP_AGX: {
            return saturate(agx_curve(radiance));
        }
        case TONEMAP_RAW: {
            return srgb_to_linear(saturate(radiance));
        }
        default: {
            return saturate(radiance);
        }
    }
}

// TAA averages colours whose highlights have been compressed to below 2. Otherwise one very bright sample would
// outweigh all the others, and an edge would be as jagged after the tone curve as before. Up to 1 nothing changes.
fn compress_highlights(value: vec4f) -> vec4f {
    let peak = max(largest(value.rgb) / max(value.a, 1e-4), 1.0);
    return vec4f(value.rgb * ((2.0 - 1.0 / peak) / peak), value.a);
}

fn expand_highlights(value: vec4f) -> vec4f {
    let peak = clamp(largest(value.rgb) / max(value.a, 1e-4), 1.0, 1.999);
    return vec4f(value.rgb / ((2.0 - peak) * peak), value.a);
}
