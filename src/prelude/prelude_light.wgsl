// Light, shadow and fog. Radiances are multiplied by the exposure, as the scene's picture holds them.
#include <fog.wgsl>
#include <host_surface.wgsl>
#include <lighting.wgsl>
#include <lights.wgsl>
#include <prelude_camera.wgsl>
#include <prelude_surfaces.wgsl>

#resource var<storage, read> layer_depth: array<f32>;
#optional var layer_veils: texture_2d_array<f32>;

struct TessLight {
    position: vec3f,
    range: f32,
    intensity: vec3f,
    direction: vec3f,
}

fn tess_light_count() -> u32 {
    return frame.light_count;
}

fn tess_light(slot: u32) -> TessLight {
    let light = load_light(slot);
    return TessLight(light.position, light.range, light.intensity, light.direction);
}

fn tess_sun_visibility(position: vec3f, normal: vec3f) -> f32 {
    return sun_visibility(position - camera.eye, normal, tess_pixel_size(position));
}

fn tess_ambient(normal: vec3f) -> vec3f {
    return ibl_irradiance(normal) * frame.environment.exposure;
}

fn tess_reflection(direction: vec3f, roughness: f32) -> vec3f {
    return ibl_prefiltered(direction, roughness) * frame.environment.exposure;
}

const PLASTIC_REFLECTANCE = 0.04;

fn tess_shade(given: TessSurface, position: vec3f) -> vec3f {
    var surface: Surface;
    take_surface(&surface, given);
    surface.reflectance = vec3f(PLASTIC_REFLECTANCE);
    surface.specular = 1.0;
    var hit: Hit;
    hit.point = position - camera.eye;
    hit.face_normal = surface.normal;
    hit.pixel_size = tess_pixel_size(position);
    return light_surface(surface, make_brdf(surface, tess_to_eye(position)), hit, 1.0) * frame.environment.exposure;
}

struct TessVeil {
    through: vec3f,
    glow: vec3f,
}

fn tess_fog(position: vec3f) -> TessVeil {
    let point = position - camera.eye;
    let start = select(vec3f(0.0), point - camera.forward * dot(point, camera.forward), camera.is_orthographic != 0u);
    let veil = veil_between(start, point, frame.environment.fog_density);
    return TessVeil(veil.through, veil.glow * frame.environment.exposure);
}

// The layers have been laid over the picture already. What is blended in later still ends up behind those that are
// nearer, if its colour is first made what they would make of it.
fn tess_veil(pixel: vec2u, position: vec3f) -> TessVeil {
    let own_depth = tess_depth_of(position);
    var front = vec4f(0.0);
    for (var layer = 0u; layer < views.layer_count; layer++) {
        if layer_depth[layer_index(min(pixel, views.size - 1u), layer)] <= own_depth {
            break;
        }
        // Before the layers are drawn, the texture is one clear texel. A load beyond that may come back opaque.
        let texel = min(pixel, textureDimensions(layer_veils) - 1u);
        front += textureLoad(layer_veils, texel, min(layer, textureNumLayers(layer_veils) - 1u), 0) * (1.0 - front.a);
    }
    let fog = tess_fog(position);
    return TessVeil(fog.through * (1.0 - front.a), fog.glow * (1.0 - front.a) + front.rgb);
}
