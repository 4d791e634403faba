// Shades the opaque pixels of one kind of material.
#include <binned.wgsl>
#include <lighting.wgsl>

#resource var<storage, read> ids: array<u32>;

fn shade(pixel: vec2u) -> vec4f {
    let id = ids[pixel_index(pixel)];
    let centre = vec2f(pixel) + 0.5;
    let surface = evaluate_surface(id_material(id), find_hit(id, centre));
#if UNLIT
    return vec4f(surface.base_colour, 1.0);
#else
    let to_eye = -normalize(pixel_ray(centre).direction);
    return vec4f(light_surface(surface, to_eye) * frame.environment.exposure, 1.0);
#endif
}
