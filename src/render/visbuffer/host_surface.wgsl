// Between the renderer's surfaces and the host's.
#include <surface.wgsl>
#include <tessera.wgsl>

// Whatever a host's function gives, the lighting gets values that it can work with.
fn take_surface(surface: ptr<function, Surface>, given: TessSurface) {
    (*surface).base_colour = max(given.base_colour, vec3f(0.0));
    (*surface).opacity = saturate(given.opacity);
    (*surface).emission = max(given.emission, vec3f(0.0));
    (*surface).metalness = saturate(given.metalness);
    (*surface).normal = direction_or(given.normal, vec3f(0.0, 1.0, 0.0));
    (*surface).roughness = saturate(given.roughness);
    (*surface).occlusion = saturate(given.occlusion);
}

#if SURFACES
fn apply_host_surface(surface: ptr<function, Surface>, material: u32, hit: Hit) {
    let flags = materials[material].flags;
    if flags >> MATERIAL_SHADER_SHIFT == 0u {
        return;
    }
#if BATCH
    tess_camera = load_view_camera(HOSTS_CAMERA_ROW);
#endif
    let gradients = hit_uv_gradients(hit, 0u);
    let point = TessPoint(camera.eye + hit.point, hit.local_point, hit_normal(hit) * select(1.0, -1.0, hit.is_back),
        hit_colour(hit), gradients.uv, gradients.right, gradients.down, hit.pixel, hit.pixel_size, hit.is_back, hit.id,
        material, materials[material].parameters);
    let known = *surface;
    let given = TessSurface(known.base_colour, known.opacity, known.emission, known.metalness, known.normal,
        known.roughness, known.occlusion);
    take_surface(surface, tess_host_surface((flags >> MATERIAL_SHADER_SHIFT) - 1u, point, given));
    (*surface).opacity = select(1.0, (*surface).opacity, (flags & MATERIAL_BLENDS) != 0u);
}
#endif
