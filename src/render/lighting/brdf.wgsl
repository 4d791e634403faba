// The terms of the microfacet BRDF, the sheen's and a thin film's. lighting.wgsl puts them together.
#include <maths.wgsl>

// A perfect mirror's highlight would be infinitely small and bright.
fn roughness_to_alpha(roughness: f32) -> f32 {
    return max(roughness * roughness, 0.003);
}

// The GGX distribution of microfacet normals (Walter et al., 2007).
fn distribution_ggx(alpha: f32, n_dot_h: f32) -> f32 {
    let spread = (1.0 - n_dot_h) * (1.0 + n_dot_h) + n_dot_h * n_dot_h * alpha * alpha;
    return alpha * alpha / (PI * spread * spread);
}

// Height-correlated Smith masking (Heitz, 2014), divided by four times both cosines.
fn visibility_smith_ggx(alpha: f32, n_dot_l: f32, n_dot_v: f32) -> f32 {
    let squared = alpha * alpha;
    return 0.5 / (n_dot_l * sqrt(mix(n_dot_v * n_dot_v, 1.0, squared))
        + n_dot_v * sqrt(mix(n_dot_l * n_dot_l, 1.0, squared)));
}

// Both of those for a lobe with one alpha along x and another along y (Burley, 2012; Heitz, 2014). z is the normal.
fn distribution_ggx_anisotropic(alphas: vec2f, half_vector: vec3f) -> f32 {
    let stretched = vec3f(half_vector.xy / alphas, half_vector.z);
    let spread = max(dot(stretched, stretched), 1e-6);
    return 1.0 / (PI * alphas.x * alphas.y * spread * spread);
}

fn visibility_smith_ggx_anisotropic(alphas: vec2f, to_light: vec3f, to_eye: vec3f) -> f32 {
    let scale = vec3f(alphas, 1.0);
    return 0.5 / max(to_light.z * length(to_eye * scale) + to_eye.z * length(to_light * scale), 1e-8);
}

// The weight in Schlick's approximation of Fresnel's factor (1994): 0 straight on, 1 at a grazing angle.
fn fresnel_schlick(cosine: f32) -> f32 {
    let rest = saturate(1.0 - cosine);
    return rest * rest * rest * rest * rest;
}

// Sheen: the "Charlie" distribution of fibres that stand up from cloth (Estevez and Kulla, 2017), with the visibility
// of Neubelt and Pettineo (2013).
fn brdf_sheen(roughness: f32, n_dot_l: f32, n_dot_v: f32, n_dot_h: f32) -> f32 {
    let sharpness = 1.0 / max(roughness * roughness, 0.04);
    let density = (2.0 + sharpness) * pow(max(1.0 - n_dot_h * n_dot_h, 1e-6), 0.5 * sharpness) / (2.0 * PI);
    return density / (4.0 * (n_dot_l + n_dot_v - n_dot_l * n_dot_v));
}

// Iridescence: Belcour and Barla, "A Practical Extension to Microfacet Theory for the Modeling of Varying Iridescence",
// 2017, with Schlick's factor at both faces of the film, as KHR_materials_iridescence has it.

// How the eye sees two waves interfere, whose paths differ by so many nanometres: the Fourier transform of the CIE's
// colour matching functions, each fitted by a Gaussian, and X by a second in the last place.
fn interference_colour(path_difference: f32, shift: vec3f) -> vec3f {
    const HEIGHTS = vec4f(5.4856e-13, 4.4201e-13, 5.2481e-13, 9.7470e-14) / 1.0685e-7;
    const CENTRES = vec4f(1.6810e6, 1.7953e6, 2.2084e6, 2.2399e6);
    const VARIANCES = vec4f(4.3278e9, 9.3046e9, 6.6121e9, 4.5282e9);
    const XYZ_TO_RGB = mat3x3f(3.2404542, -0.9692660, 0.0556434, -1.5371385, 1.8760108, -0.2040259, -0.4985314,
        0.0415560, 1.0572252);
    const EVEN_SPECTRUM = vec3f(1.20537, 0.94832, 0.91001); // Light that is white here must stay so.
    let phase = 2e-9 * PI * min(path_difference, 1e5);
    let lobes = HEIGHTS * sqrt(2.0 * PI * VARIANCES) * cos(CENTRES * phase + shift.xyzx)
        * exp(-VARIANCES * phase * phase);
    return XYZ_TO_RGB * vec3f(lobes.x + lobes.w, lobes.yz) / EVEN_SPECTRUM;
}

// Fresnel's factor of a film in air, on a base that by itself has the reflectance `base`, seen straight on.
fn fresnel_thin_film(film_ior: f32, thickness: f32, base: vec3f, cosine: f32) -> vec3f {
    // A film that thins away must leave the base as it was.
    let ior = mix(1.0, film_ior, smoothstep(0.0, 0.03, thickness));
    let inner_cosine = sqrt(saturate(1.0 - (1.0 - cosine * cosine) / (ior * ior)));
    let outer_amplitude = (ior - 1.0) / (ior + 1.0);
    let outer = mix(outer_amplitude * outer_amplitude, 1.0, fresnel_schlick(cosine));
    let base_amplitude = sqrt(clamp(base, vec3f(0.0), vec3f(0.9999)));
    let base_ior = (1.0 + base_amplitude) / (1.0 - base_amplitude);
    let inner_amplitude = (base_ior - ior) / (base_ior + ior);
    let inner = mix(inner_amplitude * inner_amplitude, vec3f(1.0), fresnel_schlick(inner_cosine));

    // Airy's sum over the bounces within the film: its mean, and then its first two harmonics.
    let round_trip = clamp(outer * inner, vec3f(1e-5), vec3f(0.9999));
    let returning = (1.0 - outer) * (1.0 - outer) * inner / (1.0 - round_trip);
    let path_difference = 2.0 * ior * thickness * inner_cosine;
    let shift = select(vec3f(PI), vec3f(2.0 * PI), base_ior < vec3f(ior));
    let first = interference_colour(path_difference, shift);
    let second = interference_colour(2.0 * path_difference, 2.0 * shift);
    let swing = 2.0 * (returning - (1.0 - outer)) * (sqrt(round_trip) * first + round_trip * second);
    return saturate(outer + returning + swing);
}
