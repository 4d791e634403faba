// Shades each pixel's layers and lays them over the opaque picture, from the farthest to the nearest.
#include <fog.wgsl>
#include <lighting.wgsl>
#include <radiance_out.wgsl>

#resource var<storage, read> layer_ids: array<u32>;
#resource var radiance: texture_2d<f32>; // With its mips, if the scene has glass.

fn opaque_at(uv: vec2f, level: f32) -> vec4f {
    return textureSampleLevel(radiance, clamping_sampler, uv, level);
}

// The opaque picture as it shows through glass: displaced by the way through its thickness, and blurred by its
// roughness.
fn refracted_picture(material: u32, hit: Hit, response: Response, pixel: vec2f) -> vec4f {
    let size = vec2f(camera.size);
    let ior = materials[material].ior;
    let inside = refract(-response.to_eye, response.normal, 1.0 / ior);
    let exit = project(camera.to_clip, hit.point + inside * materials[material].thickness * hit.stretch);
    var uv = pixel / size;
    if materials[material].thickness > 0.0 && exit.w > 0.0 {
        uv = ndc_to_pixel(exit.xy / exit.w) / size;
    }
    // As if what lies behind were a fixed part of the picture's height away.
    let blur = response.roughness * response.roughness * saturate(2.0 * ior - 2.0) * 0.25 * size.y;
    if blur < 0.01 {
        return opaque_at(uv, 0.0);
    }
    // A ring of taps hides the squares of a small mip.
    const TAPS = 7;
    var sum = vec4f(0.0);
    for (var tap = 0; tap < TAPS; tap++) {
        let angle = f32(tap) * (2.0 * PI / f32(TAPS));
        sum += opaque_at(uv + vec2f(cos(angle), sin(angle)) * (0.5 * blur / size), log2(max(0.7 * blur, 1.0)));
    }
    return sum / f32(TAPS);
}

// What has been laid down so far, and how much of the opaque picture still shows in it.
struct Stack {
    colour: vec4f,
    opaque_share: vec3f,
    opaque: vec4f, // As the last glass displaced it.
}

fn lay_over(stack: Stack, id: u32, pixel: vec2f) -> Stack {
    let material = id_material(id);
    let hit = find_hit(id, pixel);
    let surface = evaluate_surface(material, hit);
    let response = respond(surface, -normalize(pixel_ray(pixel).direction));
    var exposed = surface.base_colour;
    if materials[material].kind != KIND_UNLIT {
        exposed = light_surface(surface, response, hit, 1.0) * frame.environment.exposure;
    }

    // Refraction moves the opaque picture within the stack, and leaves the layers between where they are.
    var seen_through = stack.colour;
    var result = stack;
    if surface.transmission > 0.0 {
        result.opaque = refracted_picture(material, hit, response, pixel);
        let share = vec4f(stack.opaque_share, largest(stack.opaque_share));
        seen_through = max(seen_through + (result.opaque - stack.opaque) * share, vec4f(0.0));
    }
    let passing = saturate(response.transmitted * response.below_coats);
    let mean_passing = dot(passing, vec3f(1.0 / 3.0));
    // The fog in front of this surface is already in what lies behind it, so it is added only for the rest.
    let veil = surface_veil(pixel, hit.point);
    let own = exposed * veil.through + veil.glow * frame.environment.exposure * (1.0 - passing);
    let covered = vec4f(own + seen_through.rgb * passing, 1.0 - mean_passing * (1.0 - seen_through.a));
    result.colour = mix(stack.colour, covered, surface.opacity);
    result.opaque_share *= mix(vec3f(1.0), passing, surface.opacity);
    return result;
}

@compute @workgroup_size(BIN_TILE_SIZE, BIN_TILE_SIZE)
fn main(@builtin(global_invocation_id) pixel: vec3u) {
    if any(pixel.xy >= camera.size) {
        return;
    }
    var count = 0u;
    while count < camera.layer_count && layer_ids[layer_index(pixel.xy, count)] != 0u {
        count++;
    }
    let opaque = textureLoad(radiance, pixel.xy, 0);
    var stack = Stack(opaque, vec3f(1.0), opaque);
    for (; count > 0u; count--) {
        stack = lay_over(stack, layer_ids[layer_index(pixel.xy, count - 1u)], vec2f(pixel.xy) + 0.5);
    }
    store_radiance(pixel.xy, stack.colour);
}
