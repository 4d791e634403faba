// How far each pixel's nearest surface has moved on screen by itself, in pixels.
#include <nearest_surface.wgsl>
#include <shown_surface.wgsl>

#resource var instance_motion_out: texture_storage_2d<rgba16float, write>;

@compute @workgroup_size(PIXEL_WORKGROUP, PIXEL_WORKGROUP)
fn main(@builtin(global_invocation_id) pixel: vec3u) {
    if select_pixel(pixel) {
        let moved = clamp(own_motion(nearest_id(pixel.xy), pixel.xy), vec2f(-FARTHEST_MOVE), vec2f(FARTHEST_MOVE));
        textureStore(instance_motion_out, picture_texel(pixel.xy), vec4f(moved, 0.0, 0.0));
    }
}
