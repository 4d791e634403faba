// The frame so far, pixel by pixel.
#include <pixel_id.wgsl>
#include <prelude_camera.wgsl>
#include <prelude_pass.wgsl>
#include <samplers.wgsl>
#include <surface_data.wgsl>

// A copy, made just before the pass.
#resource var colour_so_far: texture_2d<f32>;
#resource var surface_data: texture_2d<u32>;
#resource var<storage, read> static_depth: array<f32>;

#if OVERLAY
#resource var colour_target: texture_storage_2d<rgba8unorm, write>;
#else
#resource var colour_target: texture_storage_2d<rgba16float, write>;
#endif

fn within_picture(pixel: vec2u) -> vec2u {
    return min(pixel, camera.size - 1u);
}

fn tess_scene_colour(pixel: vec2u) -> vec4f {
    return textureLoad(colour_so_far, within_picture(pixel), 0);
}

fn tess_sample_scene_colour(uv: vec2f) -> vec4f {
    return textureSampleLevel(colour_so_far, clamping_sampler, uv, 0.0);
}

fn tess_store_colour(pixel: vec2u, colour: vec4f) {
    if tess_is_in_picture(pixel) {
        textureStore(colour_target, pixel, clamp(colour, vec4f(0.0), vec4f(BRIGHTEST)));
    }
}

#if STORES_DEPTH
#resource var<storage, read_write> depth: array<atomic<u32>>;
#resource var<storage, read_write> ids: array<atomic<u32>>;

fn tess_scene_depth(pixel: vec2u) -> f32 {
    return bitcast<f32>(atomicLoad(&depth[pixel_index(within_picture(pixel))]));
}

fn tess_store_depth(pixel: vec2u, value: f32) -> bool {
    // Judged by its bits, because a comparison of floats need not notice a NaN, which would then hide everything.
    const LEAST_NORMAL_BITS = 0x00800000u;
    const ONE_BITS = 0x3f800000u;
    let bits = bitcast<u32>(value);
    if !tess_is_in_picture(pixel) || bits < LEAST_NORMAL_BITS || bits > ONE_BITS {
        return false;
    }
    if atomicMax(&depth[pixel_index(pixel)], bits) > bits {
        return false;
    }
    atomicStore(&ids[pixel_index(pixel)], ID_FOREIGN | this_pass.id);
    return true;
}
#else
#resource var<storage, read> depth: array<f32>;

fn tess_scene_depth(pixel: vec2u) -> f32 {
    return depth[pixel_index(within_picture(pixel))];
}
#endif

fn tess_static_depth(pixel: vec2u) -> f32 {
    return static_depth[pixel_index(within_picture(pixel))];
}

fn tess_scene_position(pixel: vec2u) -> vec3f {
    return tess_position_at(vec2f(pixel) + 0.5, tess_scene_depth(pixel));
}

fn surface_data_at(pixel: vec2u) -> SurfaceData {
    return unpack_surface_data(textureLoad(surface_data, within_picture(pixel), 0));
}

fn tess_scene_id(pixel: vec2u) -> u32 {
    return surface_data_at(pixel).id;
}

fn tess_scene_normal(pixel: vec2u) -> vec3f {
    return surface_data_at(pixel).normal;
}

fn tess_scene_motion(pixel: vec2u) -> vec2f {
    return surface_data_at(pixel).motion;
}
