// Evaluates a material at a point. Without the switch TEXTURED it has no maps, and the compiler drops all that uses them.
#include <frame.wgsl>
#include <materials.wgsl>
#include <visible.wgsl>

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
}

// Each map's value at the point, or 1 where the material has no such map. Normal maps are already in world space.
alias MapValues = array<vec4f, MAP_COUNT>;

#if TEXTURED
#include <textures.wgsl>

fn hit_footing(hit: Hit, uv_set: u32) -> Footing {
    if !has_uv_set(hit.cluster, uv_set) {
        return Footing();
    }
    let first = vertex_uv(hit.places, hit.corners.x, uv_set);
    let edges = mat2x2f(
        vertex_uv(hit.places, hit.corners.y, uv_set) - first,
        vertex_uv(hit.places, hit.corners.z, uv_set) - first,
    );
    let changes = edges * mat2x2f(hit.weights_right.yz, hit.weights_down.yz) * frame.texture_sharpness;
    return Footing(first + edges * hit.weights.yz, changes[0], changes[1]);
}

// The directions in which a normal map's red and green lean the front's normal: along u, and against v.
fn tangent_frame(hit: Hit, normal: vec3f, footing: Footing) -> mat3x3f {
    let flip = select(1.0, -1.0, footing.right.x * footing.down.y < footing.right.y * footing.down.x);
    var tangent = hit.steps * vec2f(footing.down.y, -footing.right.y) * flip;
    let along_v = hit.steps * vec2f(-footing.down.x, footing.right.x) * flip;
    let zero = vec3f(0.0);
    var side = select(1.0, -1.0, dot(cross(normal, direction_or(tangent, zero)), along_v) > 0.0);
    if has_attribute(hit.cluster, HAS_TANGENT) {
        let stored = mat3x4f(
            vertex_tangent(hit.places, hit.corners.x),
            vertex_tangent(hit.places, hit.corners.y),
            vertex_tangent(hit.places, hit.corners.z),
        ) * hit.weights;
        tangent = hit.axes * stored.xyz;
        side = select(1.0, -1.0, stored.w < 0.0) * hit.handedness;
    }
    tangent = direction_or(tangent - normal * dot(normal, tangent), zero);
    return mat3x3f(tangent, cross(normal, tangent) * side, normal);
}

// One loop with one call, because every call of sample_map would be compiled anew.
fn sample_maps(material: u32, hit: Hit, normal: vec3f, values: ptr<function, MapValues>) {
    let first_set = hit_footing(hit, 0u);
    for (var remaining = materials[material].map_mask; remaining != 0u; remaining &= remaining - 1u) {
        let index = firstTrailingBit(remaining);
        let map = materials[material].maps[index];
        var footing = first_set;
        if (map.flags & MAP_USES_UV1) != 0u {
            footing = hit_footing(hit, 1u);
        }
        footing = transform_footing(map, footing);
        var value = sample_map(map, footing);
        if index == MAP_NORMAL || index == MAP_CLEARCOAT_NORMAL {
            let scale = select(materials[material].clearcoat_normal_scale, materials[material].normal_scale,
                index == MAP_NORMAL);
            let leaning = (value.xyz * 2.0 - 1.0) * vec3f(scale, scale, 1.0);
            value = vec4f(direction_or(tangent_frame(hit, normal, footing) * leaning, normal), 1.0);
        }
        (*values)[index] = value;
    }
}
#endif

// Octaves of solid noise, each faded out as it nears the size of a pixel: the gradient in the mesh's space, then the value.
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
    let normal = hit_normal(hit);
    var maps: MapValues;
    for (var map = 0u; map < MAP_COUNT; map++) {
        maps[map] = vec4f(1.0);
    }
    maps[MAP_NORMAL] = vec4f(normal, 1.0);
    maps[MAP_CLEARCOAT_NORMAL] = vec4f(normal, 1.0);
#if TEXTURED
    sample_maps(index, hit, normal, &maps);
#endif

    var surface: Surface;
    let colour = (*material).base_colour * hit_colour(hit) * maps[MAP_BASE_COLOUR];
    surface.base_colour = colour.rgb;
    surface.opacity = select(1.0, saturate(colour.a), ((*material).flags & MATERIAL_BLENDS) != 0u);
    let is_night_only = ((*material).flags & MATERIAL_NIGHT_ONLY) != 0u;
    let gain = frame.environment.emissive_gain * select(1.0, frame.environment.night, is_night_only);
    surface.emission = (*material).emission * maps[MAP_EMISSION].rgb * gain;
    surface.metalness = (*material).metalness * maps[MAP_METAL_ROUGHNESS].b;
    surface.roughness = (*material).roughness * maps[MAP_METAL_ROUGHNESS].g;
    surface.occlusion = mix(1.0, maps[MAP_OCCLUSION].r, (*material).occlusion_strength);
    surface.transmission = (*material).transmission * maps[MAP_TRANSMISSION].r;

    let amplitude = ((*material).ior - 1.0) / ((*material).ior + 1.0);
    let tint = (*material).specular_colour * maps[MAP_SPECULAR_COLOUR].rgb;
    surface.specular = (*material).specular * maps[MAP_SPECULAR].a;
    surface.reflectance = min(amplitude * amplitude * tint, vec3f(1.0)) * surface.specular;

    surface.sheen_colour = (*material).sheen_colour * maps[MAP_SHEEN_COLOUR].rgb;
    surface.sheen_roughness = (*material).sheen_roughness * maps[MAP_SHEEN_ROUGHNESS].a;
    surface.clearcoat = (*material).clearcoat * maps[MAP_CLEARCOAT].r;
    surface.clearcoat_roughness = (*material).clearcoat_roughness * maps[MAP_CLEARCOAT_ROUGHNESS].g;

    let side = select(1.0, -1.0, hit.is_back && is_two_sided(index));
    surface.normal = maps[MAP_NORMAL].xyz * side;
    surface.clearcoat_normal = maps[MAP_CLEARCOAT_NORMAL].xyz * side;
    if (*material).grain > 0.0 || (*material).relief > 0.0 {
        add_grain(index, hit, &surface);
    }
    return surface;
}
