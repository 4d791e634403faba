// Evaluates a material at a point.
#include <materials.wgsl>
#include <visible.wgsl>

struct Surface {
    base_colour: vec3f,
    metalness: f32,
    emission: vec3f,
    roughness: f32,
    normal: vec3f,
}

fn evaluate_surface(material_index: u32, hit: Hit) -> Surface {
    let material = &materials[material_index];
    var surface: Surface;
    surface.base_colour = (*material).base_colour.rgb * hit_colour(hit).rgb;
    surface.metalness = (*material).metalness;
    surface.roughness = (*material).roughness;
    surface.emission = (*material).emission;
    let shows_back = hit.is_back && is_two_sided(material_index);
    surface.normal = hit_normal(hit) * select(1.0, -1.0, shows_back);
    return surface;
}
