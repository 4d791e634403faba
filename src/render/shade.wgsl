// Shades the opaque pixels of one kind of material.
#include <binned.wgsl>
#include <fog.wgsl>
#include <lighting.wgsl>

#resource var<storage, read> ids: array<u32>;
#resource var openness: texture_2d<f32>;

fn shade(pixel: vec2u) -> vec4f {
    let id = ids[pixel_index(pixel)];
    let centre = vec2f(pixel) + 0.5;
    let hit = find_hit(id, centre);
    let surface = evaluate_surface(id_material(id), hit);
#if UNLIT
    let exposed = surface.base_colour;
#else
    var open = 1.0;
    if frame.has_ambient_occlusion != 0u {
        open = textureLoad(openness, pixel, 0).r;
    }
    let response = respond(surface, -normalize(pixel_ray(centre).direction));
    let exposed = light_surface(surface, response, hit, open) * frame.environment.exposure;
#endif
    let veil = surface_veil(centre, hit.point);
    return vec4f(exposed * veil.through + veil.glow * frame.environment.exposure, 1.0);
}
