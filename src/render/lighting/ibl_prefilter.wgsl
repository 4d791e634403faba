// Fills the probe whenever the environment changes: a thread for each texel. frame_shared.h describes its bands.
//
// It uses filtered importance sampling: each sample of an image reads the mip that covers its share of the lobe, which
// leaves no noise. Its highlights, which would still leave blotches, are added one by one: see panorama.h.
#include <ibl.wgsl>
#include <radiance_out.wgsl>
#include <visibility_shared.wgsl>

#resource var probe_rest: texture_2d<f32>;
#resource var<storage, read> probe_highlights: array<Highlight>;

// The sky is smoother than an image.
const SKY_SAMPLES = 128u;
const IMAGE_SAMPLES = 384u;
const TABLE_SAMPLES = 128u;

// Hammersley's points: the turn about the normal, and a number that chooses the angle from it.
fn hammersley(index: u32, count: u32) -> vec2f {
    return vec2f(f32(reverseBits(index)) * (2.0 * PI / 4294967296.0), (f32(index) + 0.5) / f32(count));
}

fn around_z(turn: f32, cosine_squared: f32) -> vec3f {
    return vec3f(vec2f(cos(turn), sin(turn)) * sqrt(1.0 - cosine_squared), sqrt(cosine_squared));
}

fn importance_sample_ggx(point: vec2f, alpha: f32) -> vec3f {
    return around_z(point.x, (1.0 - point.y) / (1.0 + (alpha * alpha - 1.0) * point.y));
}

// For each highlight, the weight that samples would give its direction, times their density there.
fn gather_highlights(axis: vec3f, band: u32) -> vec3f {
    let turn = wrap_angle(frame.environment.probe_rotation);
    let in_image = vec3f(axis.x * cos(turn) - axis.z * sin(turn), axis.y, axis.x * sin(turn) + axis.z * cos(turn));
    var sum = vec3f(0.0);
    for (var index = 0u; index < frame.environment.highlight_count; index++) {
        let highlight = probe_highlights[index];
        let cosine = saturate(dot(in_image, highlight.direction));
        var density = 1.0 / PI;
        if band != PROBE_DIFFUSE_BAND {
            // The lobe widens by the highlight's own size.
            let alpha = length(vec2f(roughness_to_alpha(band_roughness(band)), 0.25 * highlight.width));
            density = distribution_ggx(alpha, sqrt(0.5 + 0.5 * cosine)) / 4.0;
        }
        sum += highlight.irradiance * (cosine * density);
    }
    return sum * frame.environment.probe_gain;
}

fn prefilter_environment(axis: vec3f, band: u32) -> vec3f {
    let basis = basis_around(axis);
    let count = select(SKY_SAMPLES, IMAGE_SAMPLES, frame.environment.is_lit_by_image != 0u);
    let alpha = roughness_to_alpha(band_roughness(band));
    var sum = vec4f(0.0);
    for (var index = 0u; index < count; index++) {
        let point = hammersley(index, count);
        var local = around_z(point.x, 1.0 - point.y);
        var density = local.z / PI;
        var weight = 1.0;
        if band != PROBE_DIFFUSE_BAND {
            let facet = importance_sample_ggx(point, alpha);
            local = reflect(vec3f(0.0, 0.0, -1.0), facet);
            density = distribution_ggx(alpha, facet.z) / 4.0;
            weight = max(local.z, 0.0);
        }
        let blur = 2.0 * inverseSqrt(density * f32(count));
        sum += vec4f(environment_radiance(probe_rest, basis * local, blur), 1.0) * weight;
    }
    return (sum.rgb + gather_highlights(axis, band) * f32(count)) / (sum.a * frame.environment.probe_unit);
}

// The shares of white light that the lobe reflects by its straight-on and by its grazing reflectance, and the sheen's.
fn integrate_brdf(eye_cosine: f32, roughness: f32) -> vec3f {
    let eye = vec3f(sqrt(1.0 - eye_cosine * eye_cosine), 0.0, eye_cosine);
    let alpha = roughness_to_alpha(roughness);
    var sum = vec3f(0.0);
    for (var index = 0u; index < TABLE_SAMPLES; index++) {
        let point = hammersley(index, TABLE_SAMPLES);
        let facet = importance_sample_ggx(point, alpha);
        let light = reflect(-eye, facet);
        if light.z > 0.0 {
            let share = 4.0 * visibility_smith_ggx(alpha, light.z, eye.z) * light.z * dot(eye, facet) / facet.z;
            let grazing = fresnel_schlick(dot(eye, facet));
            sum += vec3f(1.0 - grazing, grazing, 0.0) * share;
        }
        let even = around_z(point.x, point.y * point.y);
        sum.z += brdf_sheen(roughness, even.z, eye.z, normalize(even + eye).z) * even.z * 2.0 * PI;
    }
    return sum / f32(TABLE_SAMPLES);
}

@compute @workgroup_size(PIXEL_WORKGROUP, PIXEL_WORKGROUP)
fn main(@builtin(global_invocation_id) texel: vec3u) {
#if TABLE
    let uv = (vec2f(texel.xy) + 0.5) / BAND_SIZE;
    store_texel(texel.xy + vec2u(0u, PROBE_TABLE_BAND * PROBE_BAND_HEIGHT), vec4f(integrate_brdf(uv.x, uv.y), 1.0));
#else
    let uv = (vec2f(vec2u(texel.x, texel.y % PROBE_BAND_HEIGHT)) + 0.5) / BAND_SIZE;
    store_texel(texel.xy, vec4f(prefilter_environment(panorama_to_direction(uv), texel.y / PROBE_BAND_HEIGHT), 1.0));
#endif
}
