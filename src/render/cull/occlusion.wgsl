// Two-phase occlusion culling (Haar and Aaltonen, "GPU-Driven Rendering Pipelines", 2015): testing boxes against the
// HZB, whose texels hold the farthest depth beneath them.
//
// The early phase asks last frame's HZB, with last frame's camera. That only chooses the phase: what it rejects is
// tested again in the late phase, against what this frame has really drawn.
#include <bounds.wgsl>

#resource var<storage, read> hzb: array<f32>;

fn four_texels(at: vec4u) -> vec4f {
    return vec4f(hzb[at.x], hzb[at.y], hzb[at.z], hzb[at.w]);
}

fn farthest_depth(first: vec2u, last: vec2u) -> f32 {
    // The finest level at which the rectangle spans few enough texels.
    let span = max(last.x - first.x, last.y - first.y);
    var level = clamp(firstLeadingBit(span | 1u), 2u, HZB_LEVELS + 1u) - 2u;
    let texels = (last >> vec2u(level + 1u)) - (first >> vec2u(level + 1u));
    if max(texels.x, texels.y) >= FOOTPRINT_TEXELS && level + 1u < HZB_LEVELS {
        level++;
    }
    let low = first >> vec2u(level + 1u);
    let high = last >> vec2u(level + 1u);
    let shape = views.hzb_levels[level];
    // Blocks of a fixed size, whose loads need not wait for each other. Only the coarsest level can take more than one.
    var farthest = 1.0;
    for (var y = low.y; y <= high.y; y += 4u) {
        let rows = camera.first_hzb_texel + shape.z + min(y + vec4u(0u, 1u, 2u, 3u), vec4u(high.y)) * shape.x;
        for (var x = low.x; x <= high.x; x += 4u) {
            let columns = min(x + vec4u(0u, 1u, 2u, 3u), vec4u(high.x));
            let upper = min(four_texels(rows.x + columns), four_texels(rows.y + columns));
            let lower = min(four_texels(rows.z + columns), four_texels(rows.w + columns));
            let block = min(upper, lower);
            farthest = min(farthest, min(min(block.x, block.y), min(block.z, block.w)));
        }
    }
    return farthest;
}

fn is_hidden(box: ClipBox) -> bool {
    if crosses_near_plane(box) {
        return false;
    }
    let footprint = box_footprint(box);
    let limit = vec2i(views.size) - 1;
    if any(footprint.last < vec2i(0)) || any(footprint.first > limit) {
#if LENS
        // A lens's frustum is larger than its picture, so no other test would remove it.
        return has_lens();
#else
        // The HZB knows nothing of it.
        return false;
#endif
    }
    if any(footprint.first > footprint.last) {
        // It lies between pixel centres.
        return true;
    }
    let farthest = farthest_depth(vec2u(max(footprint.first, vec2i(0))), vec2u(min(footprint.last, limit)));
    return footprint.nearest * (1.0 + OCCLUSION_DEPTH_MARGIN) < farthest;
}

// CULL_RESULT_OCCLUDED, or the phase that may draw the box.
fn occlusion_cull_result(placement: Placement, box: Box) -> u32 {
#if LATE
    return select(CULL_RESULT_LATE, CULL_RESULT_OCCLUDED, is_hidden(project_box(camera.to_clip, placement, box)));
#else
    if (camera.flags & CAMERA_HAS_HISTORY) != 0u && is_hidden(project_box(camera.to_previous_clip, placement, box)) {
        return CULL_RESULT_OCCLUDED;
    }
    return CULL_RESULT_EARLY;
#endif
}

fn is_drawn(cull_result: u32) -> bool {
    return cull_result == CULL_RESULT_EARLY || cull_result == CULL_RESULT_LATE;
}
