// Works out the id, normal and motion of each pixel's opaque surface, for the passes that ask for them.
#include <shown_surface.wgsl>

#resource var<storage, read> ids: array<u32>;
#resource var surface_data_out: texture_storage_2d<rgba32uint, write>;

fn gather(pixel: vec2u) -> SurfaceData {
    let id = ids[pixel_index(pixel)];
    let centre = vec2f(pixel) + 0.5;
    let size = vec2f(views.size);
    if id == 0u {
        let turned = camera_motion_of(centre, vec4f(pixel_ray(centre).direction, 0.0)) * size;
        return SurfaceData(0u, vec3f(0.0), turned, false);
    }
    let still = camera_motion_of(centre, vec4f(point_at(centre, depth[pixel_index(pixel)]), 1.0)) * size;
    return SurfaceData(shown_id(id), shown_normal(id, pixel), still + own_motion(id, pixel), false);
}

@compute @workgroup_size(PIXEL_WORKGROUP, PIXEL_WORKGROUP)
fn main(@builtin(global_invocation_id) pixel: vec3u) {
    if all(pixel.xy < views.size) {
        textureStore(surface_data_out, pixel.xy, pack_surface_data(gather(pixel.xy)));
    }
}
