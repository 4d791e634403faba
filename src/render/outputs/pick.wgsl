// Describes the nearest surface at one pixel.
#include <pick_shared.wgsl>
#include <shown_surface.wgsl>

#resource var<storage, read> ids: array<u32>;
#resource var<storage, read> layer_ids: array<u32>;
#resource var<storage, read> layer_depth: array<f32>;
#resource var<storage, read_write> pick: PickRecord;

// The change in the nearest layer's depth over one pixel, from the side on which its surface goes on more smoothly.
fn layer_slope(pixel: vec2i, axis: vec2i) -> f32 {
    let own = pixel_index(vec2u(pixel));
    var slope = 0.0;
    var has_slope = false;
    for (var side = -1; side <= 1; side += 2) {
        let neighbour = vec2u(pixel + side * axis);
        let index = pixel_index(min(neighbour, views.size - 1u));
        let change = (layer_depth[index] - layer_depth[own]) * f32(side);
        let goes_on = all(neighbour < views.size) && layer_ids[index] == layer_ids[own];
        if goes_on && (!has_slope || abs(change) < abs(slope)) {
            slope = change;
            has_slope = true;
        }
    }
    return slope;
}

// A blended forward draw leaves no normal behind.
fn layer_normal(pixel: vec2u) -> vec3f {
    let slopes = vec2f(layer_slope(vec2i(pixel), vec2i(1, 0)), layer_slope(vec2i(pixel), vec2i(0, 1)));
    let own = layer_depth[pixel_index(pixel)];
    let beside = max(own + slopes, vec2f(own * 0.5));
    let centre = vec2f(pixel) + 0.5;
    let point = point_at(centre, own);
    let right = normalize(point_at(centre + vec2f(1.0, 0.0), beside.x) - point);
    let down = normalize(point_at(centre + vec2f(0.0, 1.0), beside.y) - point);
    return direction_or(cross(down, right), -camera.forward);
}

@compute @workgroup_size(1)
fn main() {
    let pixel = (2u * pick.pixel + 1u) * views.size / (2u * pick.output_size);
    let index = pixel_index(pixel);
    var id = ids[index];
    var depth_value = depth[index];
    var is_layer = false;
    if views.layer_count != 0u {
        is_layer = layer_ids[index] != 0u;
        id = select(id, layer_ids[index], is_layer);
        depth_value = select(depth_value, layer_depth[index], is_layer);
    }
    if id == 0u {
        return;
    }
    pick.picked = select(PICKED_INSTANCE, PICKED_OTHER, is_foreign(id));
    pick.id = shown_id(id);
    pick.position = camera.eye + point_at(vec2f(pixel) + 0.5, depth_value);
    if is_layer && is_foreign(id) {
        pick.normal = layer_normal(pixel);
    } else {
        pick.normal = normalize(shown_normal(id, pixel));
    }
}
