// Builds the hierarchical Z-buffer (HZB, Hi-Z or depth pyramid; Greene, Kass and Miller, "Hierarchical Z-Buffer
// Visibility", 1993).
//
// A step makes HZB_LEVELS_PER_STEP levels: from the depth buffer, or with UPPER from the last level of the first step.
// Sizes round up when they halve and what lies outside is ignored, so odd sizes lose no pixel.
#include <camera.wgsl>

#resource var<storage, read_write> hzb: array<f32>;
#if UPPER
const FIRST_LEVEL = HZB_LEVELS_PER_STEP;
#else
#resource var<storage, read> depth: array<f32>;
const FIRST_LEVEL = 0u;
#endif

const SIDE = 1u << (HZB_LEVELS_PER_STEP - 1u);

var<workgroup> block: array<array<f32, SIDE>, SIDE>;

fn load_source(texel: vec2u) -> f32 {
#if UPPER
    let shape = views.hzb_levels[FIRST_LEVEL - 1u];
    let inside = min(texel, shape.xy - 1u);
    return hzb[camera.first_hzb_texel + shape.z + inside.y * shape.x + inside.x];
#else
    return depth[pixel_index(min(texel, views.size - 1u))];
#endif
}

fn store_hzb(level: u32, texel: vec2u, value: f32) {
    let shape = views.hzb_levels[FIRST_LEVEL + level];
    if all(texel < shape.xy) {
        hzb[camera.first_hzb_texel + shape.z + texel.y * shape.x + texel.x] = value;
    }
}

@compute @workgroup_size(SIDE, SIDE)
fn main(@builtin(global_invocation_id) id: vec3u, @builtin(local_invocation_id) local: vec3u) {
    select_view(id.z);
    let corner = id.xy * 2u;
    var farthest = min(load_source(corner), load_source(corner + vec2u(1u, 0u)));
    farthest = min(farthest, min(load_source(corner + vec2u(0u, 1u)), load_source(corner + vec2u(1u, 1u))));
    store_hzb(0u, id.xy, farthest);
    block[local.y][local.x] = farthest;
    for (var level = 1u; level < HZB_LEVELS_PER_STEP; level++) {
        workgroupBarrier();
        let reach = 1u << (level - 1u);
        if ((local.x | local.y) & (2u * reach - 1u)) == 0u {
            farthest = min(farthest, block[local.y][local.x + reach]);
            farthest = min(farthest, min(block[local.y + reach][local.x], block[local.y + reach][local.x + reach]));
            block[local.y][local.x] = farthest;
            store_hzb(level, id.xy >> vec2u(level), farthest);
        }
    }
}
