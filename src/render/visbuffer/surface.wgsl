// Evaluates a material at a point. Without the define TEXTURED it has no maps, and the compiler drops all that uses
// them.
#include <frame.wgsl>
#include <materials.wgsl>
#if FORWARD
#include <forward_hit.wgsl>
#else
#include <visbuffer.wgsl>
#endif
#if SURFACES
#include <host_surface.wgsl>
#endif

struct Surface {
    base_colour: vec3f,
    opacity: f32,
    emission: vec3f,
    metalness: f32,
    normal: vec3f,
    roughness: f32,
    reflectance: vec3f, // Of the non-metal part, seen straight on.
    specular: f32,      // The same at a grazing angle.
    sheen_colour: vec3f,
    sheen_roughness: f32,
    clearcoat_normal: vec3f,
    clearcoat: f32,
    clearcoat_roughness: f32,
    occlusion: f32,
    transmission: f32,
    thickness: f32, // In the mesh's units.
#if EXOTIC
    anisotropy_direction: vec3f,
    anisotropy: f32,
    iridescence: f32,
    film_ior: f32,
    film_thickness: f32,
#endif
}

#if TEXTURED
#include <textures.wgsl>

// At rest and in the mesh's space, where its normal map was baked.
fn interpolated_normal_length(hit: Hit) -> f32 {
#if FORWARD
    return hit.normal_length;
#else
    if !has_attribute(hit.cluster, HAS_NORMAL) {
        return 1.0;
    }
    let corners = mat3x3f(
        vertex_normal(hit.places, hit.corners.x),
        vertex_normal(hit.places, hit.corners.y),
        vertex_normal(hit.places, hit.corners.z),
    );
    return length(corners * hit.barycentrics);
#endif
}

// The directions in which a normal map's red and green lean the front's normal: along u, and against v.
fn tangent_frame(hit: Hit, normal: vec3f, gradients: UvGradients) -> mat3x3f {
    let zero = vec3f(0.0);
    let stored = hit_tangent(hit);
    if any(stored != vec4f(0.0)) {
        // MikkTSpace's bakers undo exactly this: the interpolated vectors are made neither perpendicular nor unit.
        // A lean of more than interpolation explains is from a morph that has turned the normal alone, or a bad file.
        const MOST_LEAN = 0.25;
        let given = direction_or(hit.axes * stored.xyz, zero);
        let lean = dot(given, normal);
        let upright = direction_or(given - normal * (lean - clamp(lean, -MOST_LEAN, MOST_LEAN)), zero);
        let tangent = upright * length(stored.xyz);
        let shortened = normal * interpolated_normal_length(hit);
        let side = select(1.0, -1.0, stored.w < 0.0) * hit.handedness;
        return mat3x3f(tangent, cross(shortened, tangent) * side, shortened);
    }
    let flip = select(1.0, -1.0, gradients.right.x * gradients.down.y < gradients.right.y * gradients.down.x);
    let along_u = hit.steps * vec2f(gradients.down.y, -gradients.right.y) * flip;
    let along_v = hit.steps * vec2f(-gradients.down.x, gradients.right.x) * flip;
    let tangent = direction_or(along_u - normal * dot(normal, along_u), zero);
    let bitangent = cross(normal, tangent);
    return mat3x3f(tangent, select(bitangent, -bitangent, dot(bitangent, along_v) > 0.0), normal);
}

fn apply_map(surface: ptr<function, Surface>, material: u32, map: u32, value: vec4f) {
    switch map {
        case MAP_BASE_COLOUR: {
            (*surface).base_colour *= value.rgb;
            (*surface).opacity *= value.a;
        }
        case MAP_METAL_ROUGHNESS: {
            (*surface).roughness *= value.g;
            (*surface).metalness *= value.b;
        }
        case MAP_NORMAL: {
            (*surface).normal = value.xyz;
        }
        case MAP_OCCLUSION: {
            (*surface).occlusion = mix(1.0, value.r, materials[material].occlusion_strength);
        }
        case MAP_EMISSION: {
            (*surface).emission *= value.rgb;
        }
        case MAP_TRANSMISSION: {
            (*surface).transmission *= value.r;
        }
        case MAP_SPECULAR: {
            (*surface).specular *= value.a;
        }
        case MAP_SPECULAR_COLOUR: {
            (*surface).reflectance *= value.rgb;
        }
        case MAP_SHEEN_COLOUR: {
            (*surface).sheen_colour *= value.rgb;
        }
        case MAP_SHEEN_ROUGHNESS: {
            (*surface).sheen_roughness *= value.a;
        }
        case MAP_CLEARCOAT: {
            (*surface).clearcoat *= value.r;
        }
        case MAP_CLEARCOAT_ROUGHNESS: {
            (*surface).clearcoat_roughness *= value.g;
        }
        case MAP_CLEARCOAT_NORMAL: {
            (*surface).clearcoat_normal = value.xyz;
        }
        case MAP_THICKNESS: {
            (*surface).thickness *= value.g;
        }
        case MAP_GLOSSINESS: {
            (*surface).roughness = 1.0 - (1.0 - (*surface).roughness) * value.a;
        }
#if EXOTIC
        case MAP_ANISOTROPY: {
            // Still in tangent space. The map's direction is turned by the material's.
            let turn = (*surface).anisotropy_direction.xy;
            let direction = mat2x2f(turn, vec2f(-turn.y, turn.x)) * (value.rg * 2.0 - 1.0);
            (*surface).anisotropy_direction = vec3f(direction, 0.0);
            (*surface).anisotropy *= value.b;
        }
        case MAP_IRIDESCENCE: {
            (*surface).iridescence *= value.r;
        }
        case MAP_IRIDESCENCE_THICKNESS: {
            let range = materials[material].film_thicknesses;
            (*surface).film_thickness = mix(range.x, range.y, value.g);
        }
#endif
        default: {}
    }
}

fn sample_and_apply(surface: ptr<function, Surface>, material: u32, index: u32, hit: Hit, normal: vec3f,
    first_set: UvGradients) {
    let map = materials[material].maps[index];
    var gradients = first_set;
    if (map.flags & MAP_USES_UV1) != 0u {
        gradients = hit_uv_gradients(hit, 1u);
    }
    gradients = transform_uv_gradients(map, gradients);
    var value = sample_map(map, gradients);
    if index == MAP_NORMAL || index == MAP_CLEARCOAT_NORMAL {
        let scale = select(materials[material].clearcoat_normal_scale, materials[material].normal_scale,
            index == MAP_NORMAL);
        let leaning = (value.xyz * 2.0 - 1.0) * vec3f(scale, scale, 1.0);
        value = vec4f(direction_or(tangent_frame(hit, normal, gradients) * leaning, normal), 1.0);
    }
    apply_map(surface, material, index, value);
}

// One loop with one call, because every call of sample_map would be compiled anew.
fn apply_maps(surface: ptr<function, Surface>, material: u32, hit: Hit) {
    let normal = (*surface).normal;
    let first_set = hit_uv_gradients(hit, 0u);
#if NO_OTHER_MAPS
    if has_map(material, MAP_BASE_COLOUR) {
        sample_and_apply(surface, material, MAP_BASE_COLOUR, hit, normal, first_set);
    }
#else
    for (var remaining = materials[material].map_mask; remaining != 0u; remaining &= remaining - 1u) {
        sample_and_apply(surface, material, firstTrailingBit(remaining), hit, normal, first_set);
    }
#endif
}
#endif

#if EXOTIC
// Where a mesh has no tangents, they follow the UVs of the anisotropy map, or else of the normal map, or else the first.
fn anisotropy_frame(material: u32, hit: Hit, normal: vec3f) -> mat3x3f {
    let index = select(MAP_NORMAL, MAP_ANISOTROPY, has_map(material, MAP_ANISOTROPY));
    let map = materials[material].maps[index];
    var gradients = hit_uv_gradients(hit, u32((map.flags & MAP_USES_UV1) != 0u));
    if has_map(material, index) {
        gradients = transform_uv_gradients(map, gradients);
    }
    return tangent_frame(hit, normal, gradients);
}
#endif

// Octaves of solid noise, each faded out as it nears the size of a pixel: the gradient in the mesh's space, then the
// value.
fn grain_noise(hit: Hit, size: f32) -> vec4f {
    let pixel = sqrt(hit.pixel_size * max(length(hit.steps[0]), length(hit.steps[1]))) * frame.texture_sharpness;
    var point = hit.local_point * (hit.stretch / size);
    var feature = size;
    var height = 0.6;
    var sum = vec4f(0.0);
    for (var octave = 0; octave < 5 && feature > pixel; octave++) {
        sum += value_noise(point) * vec4f(vec3f(0.3), height) * smoothstep(1.0, 3.0, feature / pixel);
        point = point * 2.7 + 17.3;
        feature /= 2.7;
        height *= 0.7;
    }
    return sum;
}

fn add_grain(material: u32, hit: Hit, surface: ptr<function, Surface>) {
    let noise = grain_noise(hit, materials[material].grain_size);
    (*surface).base_colour *= max(1.0 + materials[material].grain * noise.w, 0.0);
    let slope = hit.axes * noise.xyz * (materials[material].relief / hit.stretch);
    let normal = (*surface).normal;
    (*surface).normal = normalize(normal - (slope - normal * dot(normal, slope)));
}

fn evaluate_surface(index: u32, hit: Hit) -> Surface {
    let material = &materials[index];
    let colour = (*material).base_colour * hit_colour(hit);
    let is_night_only = ((*material).flags & MATERIAL_NIGHT_ONLY) != 0u;
    let gain = frame.environment.emissive_gain * select(1.0, frame.environment.night, is_night_only);
    let amplitude = ((*material).ior - 1.0) / ((*material).ior + 1.0);
    var surface: Surface;
    surface.base_colour = colour.rgb;
    surface.opacity = colour.a;
    surface.emission = (*material).emission * gain;
    surface.metalness = (*material).metalness;
    surface.roughness = (*material).roughness;
    surface.normal = hit_normal(hit);
    surface.occlusion = 1.0;
    surface.transmission = (*material).transmission;
    surface.specular = (*material).specular;
    surface.reflectance = amplitude * amplitude * (*material).specular_colour;
    surface.sheen_colour = (*material).sheen_colour;
    surface.sheen_roughness = (*material).sheen_roughness;
    surface.clearcoat = (*material).clearcoat;
    surface.clearcoat_roughness = (*material).clearcoat_roughness;
    surface.clearcoat_normal = surface.normal;
    surface.thickness = (*material).thickness;
#if EXOTIC
    surface.anisotropy = (*material).anisotropy;
    surface.anisotropy_direction = vec3f((*material).anisotropy_direction, 0.0);
    surface.iridescence = (*material).iridescence;
    surface.film_ior = (*material).film_ior;
    surface.film_thickness = (*material).film_thicknesses.y;
    let unmapped_normal = surface.normal;
#endif
#if TEXTURED
    apply_maps(&surface, index, hit);
#endif
#if EXOTIC
    if surface.anisotropy > 0.0 {
        surface.anisotropy_direction = anisotropy_frame(index, hit, unmapped_normal) * surface.anisotropy_direction;
    }
#endif

    surface.opacity = select(1.0, saturate(surface.opacity), ((*material).flags & MATERIAL_BLENDS) != 0u);
    surface.reflectance = min(surface.reflectance, vec3f(1.0)) * surface.specular;
    let side = select(1.0, -1.0, hit.is_back && is_two_sided(index));
    surface.normal *= side;
    surface.clearcoat_normal *= side;
#if !NO_GRAIN
    if (*material).grain > 0.0 || (*material).relief > 0.0 {
        add_grain(index, hit, &surface);
    }
#endif
#if SURFACES
    apply_host_surface(&surface, index, hit);
#endif
    return surface;
}
