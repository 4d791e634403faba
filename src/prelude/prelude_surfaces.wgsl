// What a surface function is given, and what it gives.
#include <frame.wgsl>
#include <materials.wgsl>
#include <maths.wgsl>
#include <textures.wgsl>
#include <views.wgsl>

struct TessPoint {
    position: vec3f,
    local_position: vec3f,
    normal: vec3f,
    colour: vec4f,
    uv: vec2f,
    uv_right: vec2f,
    uv_down: vec2f,
    pixel: vec2f,
    pixel_size: f32,
    is_back: bool,
    id: u32,
    material: u32,
    parameters: array<vec4f, 2>,
}

struct TessSurface {
    base_colour: vec3f,
    opacity: f32,
    emission: vec3f,
    metalness: f32,
    normal: vec3f,
    roughness: f32,
    occlusion: f32,
}

fn tess_plastic(base_colour: vec3f, normal: vec3f) -> TessSurface {
    return TessSurface(base_colour, 1.0, vec3f(0.0), 0.0, normal, 0.5, 1.0);
}

const TESS_MAP_BASE_COLOUR = MAP_BASE_COLOUR;
const TESS_MAP_METAL_ROUGHNESS = MAP_METAL_ROUGHNESS;
const TESS_MAP_NORMAL = MAP_NORMAL;
const TESS_MAP_OCCLUSION = MAP_OCCLUSION;
const TESS_MAP_EMISSION = MAP_EMISSION;

// The number by which shaders know the material whose handle has this slot.
fn tess_material(slot: u32) -> u32 {
    return in_world(views.materials, slot + 1u);
}

fn tess_sample_map(material: u32, map: u32, uv: vec2f, uv_right: vec2f, uv_down: vec2f) -> vec4f {
    if !has_map(material, map) {
        return vec4f(1.0);
    }
    let record = materials[material].maps[map];
    return sample_map(record, transform_uv_gradients(record, UvGradients(uv, uv_right, uv_down)));
}

struct TessEnvironment {
    sun_direction: vec3f,
    exposure: f32,
    sun_irradiance: vec3f,
    night: f32,
}

fn tess_environment() -> TessEnvironment {
    let shared_by_all = &frame.environment;
    return TessEnvironment(camera.sun_direction, (*shared_by_all).exposure, camera.sun_irradiance,
        (*shared_by_all).night);
}

// Colours and noise.

const TESS_PI = PI;

fn tess_pack_colour(colour: vec4f) -> u32 {
    return pack4x8unorm(colour);
}

fn tess_unpack_colour(packed: u32) -> vec4f {
    return unpack4x8unorm(packed);
}

fn tess_srgb_to_linear(colour: vec3f) -> vec3f {
    return srgb_to_linear(colour);
}

fn tess_linear_to_srgb(colour: vec3f) -> vec3f {
    return linear_to_srgb(colour);
}

fn tess_hash(value: u32) -> u32 {
    return scramble(value);
}

fn tess_value_noise(position: vec3f) -> vec4f {
    return value_noise(position);
}
