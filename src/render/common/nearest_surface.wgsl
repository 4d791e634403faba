// The nearest surface at a pixel, be it opaque or a layer.
#include <depth_normal.wgsl>

#resource var<storage, read> ids: array<u32>;
#resource var<storage, read> layer_ids: array<u32>;
#resource var<storage, read> layer_depth: array<f32>;

fn nearest_id(pixel: vec2u) -> u32 {
    if views.layer_count != 0u && layer_ids[pixel_index(pixel)] != 0u {
        return layer_ids[pixel_index(pixel)];
    }
    return ids[pixel_index(pixel)];
}

fn nearest_depth(pixel: vec2u) -> f32 {
    if views.layer_count != 0u {
        return max(layer_depth[pixel_index(pixel)], depth[pixel_index(pixel)]);
    }
    return depth[pixel_index(pixel)];
}
