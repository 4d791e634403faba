// The colour of an opaque surface, in either pipeline.
#include <fog.wgsl>
#include <lighting.wgsl>

#resource var ambient_occlusion: texture_2d<f32>;

fn light_opaque(surface: Surface, hit: Hit) -> vec3f {
    var unoccluded = 1.0;
    if frame.has_ambient_occlusion != 0u {
        unoccluded = textureLoad(ambient_occlusion, picture_texel(vec2u(hit.pixel)), 0).r;
    }
    let brdf = make_brdf(surface, -normalize(pixel_ray(hit.pixel).direction));
    return light_surface(surface, brdf, hit, unoccluded) * frame.environment.exposure;
}

fn shade_opaque(material: u32, hit: Hit) -> vec4f {
    let surface = evaluate_surface(material, hit);
    var exposed = surface.base_colour;
#if ANY_KIND
    if !is_unlit(material) {
        exposed = light_opaque(surface, hit);
    }
#else
#if !UNLIT
    exposed = light_opaque(surface, hit);
#endif
#endif
    let veil = surface_veil(hit.pixel, hit.point);
    return vec4f(exposed * veil.through + veil.glow * frame.environment.exposure, 1.0);
}
