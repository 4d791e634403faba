// The one lighting function: glTF's metal-roughness BRDF under the sun, IBL and punctual lights. The define COATED adds
// sheen and the clear coat, EXOTIC anisotropy and iridescence, and GLASS lets lights shine through from behind.
#include <froxels.wgsl>
#include <ibl.wgsl>
#include <shadow.wgsl>
#include <surface.wgsl>

#resource var<storage, read> light_grid: array<vec4u>;

const CLEARCOAT_REFLECTANCE = 0.04;

// How a surface shares out the light that it sends to one eye. Whatever the lobes do not reflect goes on to the layer
// below, so a white surface in white light is white.
struct Brdf {
    to_eye: vec3f,
    normal: vec3f,
    facing: f32,
    roughness: f32,
    reflectance: vec3f, // The main lobe's, straight on and at a grazing angle.
    grazing: vec3f,
    reflected: vec3f,   // The main lobe's total.
    diffuse: vec3f,
    transmitted: vec3f,
    below_coats: f32,   // The share that passes the sheen and the clear coat.
    below_clearcoat: f32,
    sheen_share: f32,
    clearcoat_normal: vec3f,
#if EXOTIC
    axes: mat3x3f, // Along which the main lobe is stretched, across that, and the normal.
#endif
}

// Interpolated and mapped normals can face away from the eye, where no lobe is defined.
fn lean_towards(normal: vec3f, to_eye: vec3f) -> vec3f {
    return normalize(normal + to_eye * max(0.01 - dot(normal, to_eye), 0.0) * 1.01);
}

// Multiple scattering: gives back the light that bounces between facets more than once (Turquin, 2019).
fn multiscatter_gain(reflectance: vec3f, shares: vec3f) -> vec3f {
    return 1.0 + reflectance * (1.0 / (shares.x + shares.y) - 1.0);
}

#if EXOTIC
// The film's factor at the eye's angle stands for that at every facet's, so it takes the place of both ends of
// Schlick's.
fn add_film(surface: Surface, brdf: ptr<function, Brdf>, shares: vec3f, turned_back: ptr<function, f32>) {
    let facing = (*brdf).facing;
    let bare = surface.reflectance / max(surface.specular, 1e-6);
    let on_dielectric = fresnel_thin_film(surface.film_ior, surface.film_thickness, bare, facing) * surface.specular;
    let on_metal = fresnel_thin_film(surface.film_ior, surface.film_thickness, surface.base_colour, facing);
    let dielectric = on_dielectric * multiscatter_gain(on_dielectric, shares);
    let film = mix(dielectric, on_metal * multiscatter_gain(on_metal, shares), surface.metalness);
    (*brdf).reflectance = mix((*brdf).reflectance, film, surface.iridescence);
    (*brdf).grazing = mix((*brdf).grazing, film, surface.iridescence);
    *turned_back = mix(*turned_back, largest(dielectric) * (shares.x + shares.y), surface.iridescence);
}

fn anisotropy_axes(normal: vec3f, direction: vec3f) -> mat3x3f {
    let across = direction_or(cross(normal, direction), basis_around(normal)[1]);
    return mat3x3f(cross(across, normal), across, normal);
}
#endif

fn make_brdf(surface: Surface, to_eye: vec3f) -> Brdf {
    var brdf: Brdf;
    brdf.to_eye = to_eye;
    brdf.normal = lean_towards(surface.normal, to_eye);
    brdf.facing = max(dot(brdf.normal, to_eye), 1e-3);
    brdf.roughness = surface.roughness;
    let shares = environment_brdf(brdf.facing, surface.roughness);
    let gain = multiscatter_gain(surface.reflectance, shares);
    let metal_gain = multiscatter_gain(saturate(surface.base_colour), shares);
    brdf.reflectance = mix(surface.reflectance * gain, surface.base_colour * metal_gain, surface.metalness);
    brdf.grazing = mix(surface.specular * gain, metal_gain, surface.metalness);
    var turned_back = largest((surface.reflectance * shares.x + surface.specular * shares.y) * gain);
#if EXOTIC
    if surface.iridescence > 0.0 && surface.film_thickness > 0.0 {
        add_film(surface, &brdf, shares, &turned_back);
    }
    brdf.axes = anisotropy_axes(brdf.normal, surface.anisotropy_direction);
#endif
    brdf.reflected = brdf.reflectance * shares.x + brdf.grazing * shares.y;
    let entering = surface.base_colour * (1.0 - surface.metalness) * saturate(1.0 - turned_back);
    brdf.diffuse = entering * (1.0 - surface.transmission);
    brdf.transmitted = entering * surface.transmission;
    brdf.below_coats = 1.0;
    brdf.below_clearcoat = 1.0;
#if COATED
    brdf.clearcoat_normal = lean_towards(surface.clearcoat_normal, to_eye);
    let coat = environment_brdf(dot(brdf.clearcoat_normal, to_eye), surface.clearcoat_roughness);
    brdf.below_clearcoat = 1.0 - surface.clearcoat * (CLEARCOAT_REFLECTANCE * coat.x + coat.y);
    brdf.sheen_share = min(environment_brdf(brdf.facing, surface.sheen_roughness).z, 1.0);
    brdf.below_coats = brdf.below_clearcoat * (1.0 - largest(surface.sheen_colour) * brdf.sheen_share);
#endif
    return brdf;
}

// The microfacet lobe times the light's cosine, without Fresnel's factor.
fn brdf_specular(normal: vec3f, roughness: f32, to_eye: vec3f, to_light: vec3f, half_vector: vec3f) -> f32 {
    let alpha = roughness_to_alpha(roughness);
    let lit = saturate(dot(normal, to_light));
    let visibility = visibility_smith_ggx(alpha, lit, max(dot(normal, to_eye), 1e-3));
    return distribution_ggx(alpha, saturate(dot(normal, half_vector))) * visibility * lit;
}

// The same for the main lobe.
fn brdf_main_specular(surface: Surface, brdf: Brdf, to_light: vec3f, half_vector: vec3f) -> f32 {
#if EXOTIC
    let alpha = roughness_to_alpha(brdf.roughness);
    let alphas = vec2f(mix(alpha, 1.0, surface.anisotropy * surface.anisotropy), alpha);
    let light = to_light * brdf.axes;
    let visibility = visibility_smith_ggx_anisotropic(alphas, light, brdf.to_eye * brdf.axes);
    return distribution_ggx_anisotropic(alphas, half_vector * brdf.axes) * visibility * saturate(light.z);
#else
    return brdf_specular(brdf.normal, brdf.roughness, brdf.to_eye, to_light, half_vector);
#endif
}

// The radiance for each unit of irradiance from one direction.
fn evaluate_brdf(surface: Surface, brdf: Brdf, to_light: vec3f) -> vec3f {
    let between = to_light + brdf.to_eye;
    let half_vector = between * inverseSqrt(max(dot(between, between), 1e-12));
    let lit = saturate(dot(brdf.normal, to_light));
    let grazing = fresnel_schlick(dot(half_vector, to_light));
    let shine = brdf_main_specular(surface, brdf, to_light, half_vector);
    var radiance = brdf.diffuse * (lit / PI) + mix(brdf.reflectance, brdf.grazing, grazing) * shine;
#if GLASS
    // A thin rough wall scatters light from behind as it would reflect that light's mirror image.
    let mirrored = reflect(to_light, brdf.normal);
    let through = direction_or(mirrored + brdf.to_eye, brdf.normal);
    radiance += brdf.transmitted * brdf_specular(brdf.normal, brdf.roughness, brdf.to_eye, mirrored, through);
#endif
#if COATED
    let sheen = brdf_sheen(surface.sheen_roughness, lit, brdf.facing, dot(brdf.normal, half_vector)) * lit;
    let coat = brdf_specular(brdf.clearcoat_normal, surface.clearcoat_roughness, brdf.to_eye, to_light, half_vector);
    radiance = radiance * brdf.below_coats + surface.sheen_colour * sheen * brdf.below_clearcoat
        + surface.clearcoat * coat * mix(CLEARCOAT_REFLECTANCE, 1.0, grazing);
#endif
    return radiance;
}

// A rough lobe's dominant direction lies between the mirror direction and the normal.
fn ibl_specular(normal: vec3f, to_eye: vec3f, roughness: f32) -> vec3f {
    let direction = mix(reflect(-to_eye, normal), normal, roughness * roughness * roughness);
    return ibl_prefiltered(normalize(direction), roughness);
}

// The probe holds only round lobes, so a stretched one is taken as a row of those. Each is reflected by facets with
// one of the slopes that the stretching adds, and weighted by the area that those show to the eye.
fn ibl_main_specular(surface: Surface, brdf: Brdf) -> vec3f {
#if EXOTIC
    const TAPS = 12.0;
    let alpha = brdf.roughness * brdf.roughness;
    let stretched = mix(alpha, 1.0, surface.anisotropy * surface.anisotropy);
    let spread = 0.6 * sqrt(max(stretched * stretched - alpha * alpha, 0.0));
    let taps = select(1.0, TAPS, spread > 0.0);
    // Blurred enough to meet their neighbours.
    let roughness = sqrt(max(alpha, spread * (1.5 / TAPS)));
    var sum = vec4f(0.0);
    for (var tap = 0.0; tap < taps; tap += 1.0) {
        let place = (2.0 * tap + 1.0) / taps - 1.0;
        let facet = normalize(brdf.normal + brdf.axes[0] * (spread * place * inverseSqrt(1.0 - place * place)));
        let shown = dot(facet, brdf.to_eye);
        // What a facet reflects into the surface is masked.
        let weight = saturate(shown) * saturate(4.0 * (2.0 * shown * dot(facet, brdf.normal) - brdf.facing)) + 1e-5;
        sum += vec4f(ibl_specular(facet, brdf.to_eye, roughness), 1.0) * weight;
    }
    return sum.rgb / sum.a;
#else
    return ibl_specular(brdf.normal, brdf.to_eye, brdf.roughness);
#endif
}

fn evaluate_ibl(surface: Surface, brdf: Brdf) -> vec3f {
    let matte = ibl_irradiance(brdf.normal);
    let glossy = ibl_main_specular(surface, brdf);
    var radiance = brdf.diffuse * matte + brdf.reflected * glossy;
#if COATED
    let coat = ibl_specular(brdf.clearcoat_normal, brdf.to_eye, surface.clearcoat_roughness);
    let sheen = surface.sheen_colour * brdf.sheen_share * matte;
    radiance = radiance * brdf.below_coats + mix(coat, sheen, brdf.below_clearcoat);
#endif
    return radiance;
}

// With the falloff that KHR_lights_punctual recommends.
fn evaluate_punctual_light(surface: Surface, brdf: Brdf, point: vec3f, light: u32) -> vec3f {
    let row = light_row(light);
    let sphere = bitcast<vec4f>(light_grid[row]);
    let intensity = bitcast<vec4f>(light_grid[row + 1u]);
    let axis = bitcast<vec4f>(light_grid[row + 2u]);
    let offset = sphere.xyz - point;
    let squared = max(dot(offset, offset), 1e-20);
    if sphere.w > 0.0 && squared >= sphere.w * sphere.w {
        return vec3f(0.0);
    }
    var to_light = -axis.xyz;
    var falloff = 1.0;
    if sphere.w > 0.0 {
        to_light = offset * inverseSqrt(squared);
        let reach = squared / (sphere.w * sphere.w);
        let cone = saturate(dot(axis.xyz, -to_light) * abs(intensity.w) + axis.w);
        falloff = cone * cone * (1.0 - reach * reach) / select(squared, 1.0, intensity.w < 0.0);
    }
    let is_behind = max(dot(brdf.normal, to_light), dot(brdf.clearcoat_normal, to_light)) <= 0.0;
    if falloff == 0.0 || (is_behind && surface.transmission == 0.0) {
        return vec3f(0.0);
    }
    return evaluate_brdf(surface, brdf, to_light) * intensity.rgb * falloff;
}

// Clears the lowest of 128 bits that is set, and returns its number.
fn take_lowest_bit(bits: ptr<function, vec4u>) -> u32 {
    // firstTrailingBit(0) is all ones, so an empty word never has the lowest number.
    let numbers = firstTrailingBit(*bits) | vec4u(0u, 32u, 64u, 96u);
    let lowest = min(min(numbers.x, numbers.y), min(numbers.z, numbers.w));
    *bits = select(*bits, *bits & (*bits - 1u), numbers == vec4u(lowest));
    return lowest;
}

fn evaluate_punctual_lights(surface: Surface, brdf: Brdf, point: vec3f) -> vec3f {
    let clip = project(camera.to_clip, point);
    let first = summary_row(froxel_number(froxel_at(clip.xy / clip.w, dot(point, camera.forward))));
    var rows = light_grid[first];
    var row = 0u;
    var mask = vec4u(0u);
    var radiance = vec3f(0.0);
    // One flat loop, so that neighbours in different froxels still run in step.
    while any((mask | rows) != vec4u(0u)) {
        if all(mask == vec4u(0u)) {
            row = take_lowest_bit(&rows);
            mask = light_grid[first + 1u + row];
        }
        radiance += evaluate_punctual_light(surface, brdf, point, row * LIGHTS_PER_ROW + take_lowest_bit(&mask));
    }
    return radiance;
}

// All that leaves the surface for the eye, but for what passes through it.
fn light_surface(surface: Surface, brdf: Brdf, hit: Hit, ambient_occlusion: f32) -> vec3f {
    var radiance = surface.emission * brdf.below_clearcoat;
    radiance += evaluate_ibl(surface, brdf) * min(surface.occlusion, ambient_occlusion);
    let sunlight = evaluate_brdf(surface, brdf, camera.sun_direction) * camera.sun_irradiance;
#if NO_SHADOWS
    radiance += sunlight;
#else
    if any(sunlight > vec3f(0.0)) {
        let shown_side = select(hit.face_normal, -hit.face_normal, hit.is_back);
        radiance += sunlight * sun_visibility(hit.point, shown_side, hit.pixel_size);
    }
#endif
    if any(frame.environment.headlight > vec3f(0.0)) {
        radiance += evaluate_brdf(surface, brdf, -camera.forward) * frame.environment.headlight;
    }
#if !NO_LAMPS
    if frame.light_count > 0u {
        radiance += evaluate_punctual_lights(surface, brdf, hit.point);
    }
#endif
    return radiance;
}
