// The forward pipeline, in the stage that its switch names. With GENERAL a draw may be two-sided, mirrored or cut out.
//
//   SHADOW        adds to a cascade's map
//   SURFACE       finds the nearest opaque draw of each pixel; depth_import.wgsl then sets those against the clusters
//   COLOUR        shades the pixels that a draw has won; INSPECT does so in the other modes
//   LAYER_DEPTH   sorts blended fragments into the layers, among the clusters'
//   LAYER_COLOUR  shades those that have found a place there
#include <inspection.wgsl>
#include <layer.wgsl>
#include <opaque.wgsl>
#include <raster_fragment.wgsl>
#include <surface_data.wgsl>

#resource var forward_layers_out: texture_storage_2d_array<rgba32uint, write>;
#resource var<storage, read> won_ids: array<u32>;
#resource var<storage, read> won_layer_ids: array<u32>;

@vertex
fn vertex_main(given: Attributes, @builtin(vertex_index) vertex: u32) -> Varyings {
    var placed = place_vertex(given, vertex);
    placed.position = hardware_position(placed.position);
    return placed;
}

// As the clusters' rasterisers work it out.
fn coverage_opacity(material: u32, hit: Hit) -> f32 {
    let opacity = saturate(materials[material].base_colour.a * hit.colour.a) * OPACITY_SLACK;
    if !has_map(material, MAP_BASE_COLOUR) {
        return opacity;
    }
    let map = materials[material].maps[MAP_BASE_COLOUR];
    let gradients = exact_uv_gradients(hit, u32((map.flags & MAP_USES_UV1) != 0u));
    return opacity * sample_coverage(map, transform_uv_gradients(map, gradients));
}

// No less than zero. The greater of two floats may be a negative zero, whose bits would exceed those of every depth.
fn depth_bits(depth_value: f32) -> u32 {
    return u32(max(bitcast<i32>(depth_value), 0));
}

fn shows_side(material: u32, hit: Hit) -> bool {
    return !hit.is_back || is_two_sided(material) || views.raster_rule == RASTER_RULE_SHADOW;
}

fn is_solid(material: u32, hit: Hit) -> bool {
#if GENERAL
    let raster_bins = materials[material].raster_bins[views.raster_rule];
    if !shows_side(material, hit) {
        return false;
    }
    if raster_bins == 1u << RASTER_BIN_SOLID {
        return true;
    }
    var least = materials[material].solid_from[views.raster_rule];
    if frame.show != SHOW_LIT && (raster_bins & (1u << RASTER_BIN_LAYER)) != 0u {
        least = materials[material].layer_from;
    }
    return coverage_opacity(material, hit) >= least;
#else
    return true;
#endif
}

#if SHADOW
@fragment
fn fragment_main(given: Varyings, @builtin(front_facing) is_front: bool) -> @location(0) vec4f {
    let hit = fragment_hit(given, is_front);
    if is_solid(given.numbers.y, hit) {
        atomicMax(&depth[pixel_index(vec2u(hit.pixel))], depth_bits(given.position.z));
    }
    return vec4f(0.0);
}
#endif

#if SURFACE
@fragment
fn fragment_main(given: Varyings, @builtin(front_facing) is_front: bool) -> @location(0) vec4u {
    let hit = fragment_hit(given, is_front);
    if !is_solid(given.numbers.y, hit) {
        discard;
    }
    let moved = motion_between(hit.pixel, given.earlier_point, hit.point);
    let shown_normal = select(hit.normal, -hit.normal, hit.is_back);
    return pack_surface_data(SurfaceData(hit.id, shown_normal, moved, is_unlit(given.numbers.y)));
}
#endif

#if COLOUR
@fragment
fn fragment_main(given: Varyings, @builtin(front_facing) is_front: bool) -> @location(0) vec4f {
    let hit = fragment_hit(given, is_front);
    let material = given.numbers.y;
    let index = pixel_index(vec2u(hit.pixel));
    var has_won = won_ids[index] == (ID_FOREIGN | ID_FORWARD | hit.id) && is_solid(material, hit);
    var colour = vec4f(0.0);
#if INSPECT
    has_won = has_won && (views.layer_count == 0u || won_layer_ids[index] == 0u);
    colour = vec4f(inspect_surface(material, hit, stored_motion(vec2u(hit.pixel))), 1.0);
#else
    // A fragment that is discarded still runs on, for its neighbours' derivatives.
    if has_won {
        colour = min(shade_opaque(material, hit), vec4f(BRIGHTEST));
    }
#endif
    if !has_won {
        discard;
    }
    return colour;
}
#endif

#if LAYER
// The first with this depth that is still free, or else `layers`. The compositor puts coplanar ones in order.
fn take_layer(pixel: vec2u, bits: u32, id: u32, layers: u32) -> u32 {
    var layer = 0u;
    while layer < layers {
        if layer_bits(pixel, layer) != bits {
            layer++;
            continue;
        }
        let result = atomicCompareExchangeWeak(&layer_ids[layer_index(pixel, layer)], 0u, id);
        if result.exchanged {
            break;
        }
        layer += u32(result.old_value != 0u);
    }
    return layer;
}

fn keep_layer(material: u32, hit: Hit, bits: u32, vertex: u32) {
    let pixel = vec2u(hit.pixel);
    let id = ID_FOREIGN | ID_FORWARD | hit.id;
    let place = place_fragment(pixel, bits, id);
    let layer = take_layer(pixel, bits, id, place.layers);
    if select(layer == place.layers, place.address == 0u, place.is_in_tail) {
        return;
    }
    let words = pack_layer(shade_layer(material, hit), vertex);
    if !place.is_in_tail {
        textureStore(forward_layers_out, pixel, layer, words);
        return;
    }
    for (var word = 0u; word < 4u; word++) {
        atomicStore(&layer_ids[place.address + TAIL_CLUSTER_WORDS + word], words[word]);
    }
}

@fragment
fn fragment_main(given: Varyings, @builtin(front_facing) is_front: bool) -> @location(0) vec4f {
    let hit = fragment_hit(given, is_front);
    let material = given.numbers.y;
    let pixel = vec2u(hit.pixel);
    let bits = depth_bits(given.position.z);
    if bits < depth[pixel_index(pixel)] || !shows_side(material, hit) {
        return vec4f(0.0);
    }
    let coverage = coverage_opacity(material, hit);
    if coverage < materials[material].layer_from || coverage >= materials[material].solid_from.x {
        return vec4f(0.0);
    }
#if LAYER_DEPTH
    insert_depth(pixel, bits);
#else
    keep_layer(material, hit, bits, given.numbers.z);
#endif
    return vec4f(0.0);
}
#endif
