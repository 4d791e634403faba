// A blended or transmissive surface at one pixel, shaded but not yet laid over what is behind it.
#include <fog.wgsl>
#include <lighting.wgsl>

struct Layer {
    own: vec3f, // What it adds where it is opaque.
    opacity: f32,
    passing: vec3f, // The share of what is behind that then still shows.
    blur: f32,      // As a fraction of the picture's height; below zero unless it is glass.
    shift: vec2f,   // Of the picture behind it, in pixels.
}

// The refracted ray's way through a body. Its thickness is in the mesh's units, and so follows the instance's scale in
// that direction.
fn way_through(material: u32, hit: Hit, surface: Surface, brdf: Brdf) -> vec3f {
    let inside = refract(-brdf.to_eye, brdf.normal, 1.0 / materials[material].ior);
    let axes = hit.axes * (1.0 / hit.stretch);
    let adjugate = mat3x3f(cross(axes[1], axes[2]), cross(axes[2], axes[0]), cross(axes[0], axes[1]));
    let scale = hit.stretch * abs(dot(axes[0], adjugate[0])) / max(length(inside * adjugate), 1e-20);
    return inside * (surface.thickness * scale);
}

fn refraction_shift(hit: Hit, way: vec3f) -> vec2f {
    let exit = project(camera.to_clip, hit.point + way);
    return select(vec2f(0.0), ndc_to_pixel(exit.xy / exit.w) - hit.pixel, exit.w > 0.0);
}

fn shade_layer(material: u32, hit: Hit) -> Layer {
    let surface = evaluate_surface(material, hit);
    var brdf = make_brdf(surface, -normalize(pixel_ray(hit.pixel).direction));
    var shift = vec2f(0.0);
    if surface.transmission > 0.0 && surface.thickness > 0.0 {
        let way = way_through(material, hit, surface, brdf);
        brdf.transmitted *= exp(-min(materials[material].absorption * length(way), vec3f(60.0)));
        shift = refraction_shift(hit, way);
    }
    var exposed = surface.base_colour;
    if !is_unlit(material) {
        exposed = light_surface(surface, brdf, hit, 1.0) * frame.environment.exposure;
    }
    let passing = saturate(brdf.transmitted * brdf.below_coats);
    var layer = Layer(vec3f(0.0), surface.opacity, passing, -1.0, shift);
    if surface.transmission > 0.0 {
        // As if what lies behind were a fixed part of the picture's height away.
        layer.blur = brdf.roughness * brdf.roughness * saturate(2.0 * materials[material].ior - 2.0) * 0.25;
    }
    // The fog in front of this surface is already in what lies behind it, so it is added only for the rest.
    let veil = surface_veil(hit.pixel, hit.point);
    layer.own = exposed * veil.through + veil.glow * frame.environment.exposure * (1.0 - layer.passing);
    return layer;
}

// A forward draw's layers wait like this for their turn. The blur's byte is 0 for none, and else grows as its root.
fn pack_layer(layer: Layer) -> vec4u {
    let own = min(layer.own, vec3f(BRIGHTEST));
    let blur = select(0.0, (1.0 + 254.0 * sqrt(4.0 * max(layer.blur, 0.0))) / 255.0, layer.blur >= 0.0);
    let shift = clamp(layer.shift, vec2f(-BRIGHTEST), vec2f(BRIGHTEST));
    return vec4u(pack2x16float(own.rg), pack2x16float(vec2f(own.b, layer.opacity)),
        pack4x8unorm(vec4f(layer.passing, blur)), pack2x16float(shift));
}

fn unpack_layer(words: vec4u) -> Layer {
    let rest = unpack2x16float(words.y);
    let root = (f32(words.z >> 24u) - 1.0) / 254.0;
    return Layer(vec3f(unpack2x16float(words.x), rest.x), rest.y, unpack4x8unorm(words.z).rgb,
        select(-1.0, 0.25 * root * root, root >= 0.0), unpack2x16float(words.w));
}
