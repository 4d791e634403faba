// Finds each pixel's ray, once for all the kernels that follow.
#include <camera.wgsl>
#include <lens.wgsl>

#resource var lens_rays_out: texture_storage_2d<rg32uint, write>;

@compute @workgroup_size(PIXEL_WORKGROUP, PIXEL_WORKGROUP)
fn main(@builtin(global_invocation_id) thread: vec3u) {
    if !select_pixel(thread) {
        return;
    }
    if has_lens() {
        let ndc = pixel_to_ndc(vec2f(thread.xy) + 0.5) - views.jitter;
        textureStore(lens_rays_out, picture_texel(thread.xy), pack_ray(undistort(ndc)));
    }
}
