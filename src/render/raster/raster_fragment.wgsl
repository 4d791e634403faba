// What every rasteriser does with a covered pixel.
//
// WebGPU has no 64-bit atomics to write depth and id together. So triangles are drawn twice: first the greatest depth
// wins, and then each triangle claims the pixels that hold its own depth. Both stages run the same pipeline, which
// makes them compute the same bits.
//
// With the define TESTED, a fragment's opacity decides whether it is there. With LAYER as well, it goes to the layers,
// which layers.wgsl describes. With QUICK, the kernel can also run STAGE_QUICK_IDS.
#include <raster_vertex.wgsl>

// A triangle's opacity while it is being rasterised. Without the define TESTED, only the empty struct is needed.

// u, v, the vertices' alpha and 1, each divided by w, which makes them linear across the picture. Any common factor
// cancels.
struct OpacityPlanes {
    material: u32,
    origin: vec2i, // The pixel at which they are `start`.
    start: vec4f,
    right: vec4f,
    down: vec4f,
}

#if TESTED
#include <cluster.wgsl>
#include <materials.wgsl>
#include <textures.wgsl>

// The base colour's transformed UVs, and the vertex's alpha times the material's.
fn vertex_opacity_inputs(drawn: DrawnCluster, vertex: u32) -> vec3f {
    let places = attribute_layout(drawn.cluster);
    let map = materials[drawn.material].maps[MAP_BASE_COLOUR];
    let uv_set = u32((map.flags & MAP_USES_UV1) != 0u);
    var uv = vec2f(0.0);
    if has_uv_set(drawn.cluster, uv_set) {
        uv = vertex_uv(places, vertex, uv_set);
    }
    var alpha = materials[drawn.material].base_colour.a;
    if has_attribute(drawn.cluster, HAS_COLOUR) {
        alpha *= vertex_colour(places, vertex).a;
    }
    return vec3f(vec3f(uv, 1.0) * mat2x3f(map.u_row, map.v_row), alpha);
}

fn triangle_opacity_inputs(drawn: DrawnCluster, corners: vec3u) -> mat3x3f {
    return mat3x3f(
        vertex_opacity_inputs(drawn, corners.x),
        vertex_opacity_inputs(drawn, corners.y),
        vertex_opacity_inputs(drawn, corners.z),
    );
}

// `corners` are homogeneous, in pixels from the centre of the pixel `origin`.
fn opacity_planes(material: u32, origin: vec2i, corners: mat3x3f, inputs: mat3x3f) -> OpacityPlanes {
    let weights = mat3x3f(cross(corners[1], corners[2]), cross(corners[2], corners[0]), cross(corners[0], corners[1]));
    let planes = mat3x4f(vec4f(inputs[0], 1.0), vec4f(inputs[1], 1.0), vec4f(inputs[2], 1.0)) * transpose(weights);
    return OpacityPlanes(material, origin, planes[2], planes[0], planes[1]);
}

#if LENS
// They hold only at this pixel. `corners` are x, y and w of clip space.
fn lens_opacity_planes(material: u32, pixel: vec2u, corners: mat3x3f, inputs: mat3x3f) -> OpacityPlanes {
    let ray = stored_ray(pixel).ndc;
    let change = lens_jacobian(vec3f(ray, 1.0));
    let to_pixels = mat3x3f(vec3f(change[0], 0.0), vec3f(change[1], 0.0), vec3f(change * -ray, 1.0));
    return opacity_planes(material, vec2i(pixel), to_pixels * corners, inputs);
}
#endif

fn opacity_planes_from_clip(material: u32, origin: vec2i, clip: mat3x4f, inputs: mat3x3f) -> OpacityPlanes {
#if LENS
    if has_lens() {
        return lens_opacity_planes(material, vec2u(origin), mat3x3f(clip[0].xyw, clip[1].xyw, clip[2].xyw), inputs);
    }
#endif
    let scale = vec2f(views.size) * vec2f(0.5, -0.5);
    let offset = vec2f(views.size) * 0.5 - vec2f(origin) - 0.5;
    let to_pixels = mat4x3f(vec3f(scale.x, 0.0, 0.0), vec3f(0.0, scale.y, 0.0), vec3f(0.0), vec3f(offset, 1.0));
    return opacity_planes(material, origin, to_pixels * clip, inputs);
}

// Rounding in the planes must not take a uniform opacity that equals the cutoff below it.
const OPACITY_SLACK = 1.0001;

fn opacity_at(planes: OpacityPlanes, pixel: vec2u) -> f32 {
    let offset = vec2f(vec2i(pixel) - planes.origin);
    let divided = planes.start + planes.right * offset.x + planes.down * offset.y;
    let scale = 1.0 / select(divided.w, 1e-30, divided.w == 0.0);
    let uv = divided.xy * scale;
    let opacity = saturate(divided.z * scale) * OPACITY_SLACK;
    if !has_map(planes.material, MAP_BASE_COLOUR) {
        return opacity;
    }
    let right = (planes.right.xy - uv * planes.right.w) * scale;
    let down = (planes.down.xy - uv * planes.down.w) * scale;
    return opacity * sample_coverage(materials[planes.material].maps[MAP_BASE_COLOUR], UvGradients(uv, right, down));
}
#endif

#if QUICK
#include <cutout_ties.wgsl>
#endif
#include <layers.wgsl>
#include <scene_order.wgsl>

#if LAYER
#resource var<storage, read> depth: array<u32>;
#resource var<storage, read_write> layer_depth: array<atomic<u32>>;
#resource var<storage, read_write> layer_ids: array<atomic<u32>>;
#else
#resource var<storage, read_write> depth: array<atomic<u32>>;
#resource var<storage, read_write> ids: array<atomic<u32>>;
#endif

#if TESTED
fn tests_opacity() -> bool {
#if LAYER
    return true;
#else
    return args.mode == STAGE_DEPTH || args.mode == STAGE_IDS;
#endif
}

fn opacity_fits(opacity: OpacityPlanes, pixel: vec2u) -> bool {
    let value = opacity_at(opacity, pixel);
    let material = &materials[opacity.material];
#if LAYER
    return value >= (*material).layer_from && value < (*material).solid_from.x;
#else
    return value >= (*material).solid_from[views.raster_rule];
#endif
}
#endif

// Returns the claim that has lost, or 0.
fn claim_pixel(index: u32, id: u32) -> u32 {
    // Whoever displaces a better claim puts it back, so the best is there at the end.
    var claim = id;
    var displaced = 0u;
    loop {
#if LAYER
        displaced = atomicExchange(&layer_ids[index], claim);
        if displaced == 0u || !lies_over(displaced, claim) {
            break;
        }
#else
        displaced = atomicExchange(&ids[index], claim);
        if displaced == 0u || !precedes(displaced, claim) {
            break;
        }
#endif
        claim = displaced;
    }
    return displaced;
}

#if LAYER
fn layer_bits(pixel: vec2u, layer: u32) -> u32 {
    return atomicLoad(&layer_depth[layer_index(pixel, layer)]);
}

fn has_tails() -> bool {
    return atomicLoad(&layer_ids[tail_header() + HAS_TAILS]) != 0u;
}

// Each layer keeps the greater depth and passes the lesser on, so they end up sorted whatever the order of arrival.
// Those that the last passes on are counted in its id.
fn insert_depth(pixel: vec2u, bits: u32) {
    var carried = bits;
    for (var layer = 0u; layer < views.layer_count; layer++) {
        let before = atomicMax(&layer_depth[layer_index(pixel, layer)], carried);
        if before == 0u {
            return;
        }
        carried = min(before, carried);
    }
    atomicAdd(&layer_ids[last_layer_index(pixel)], 1u);
    if !has_tails() {
        atomicStore(&layer_ids[tail_header() + HAS_TAILS], 1u);
    }
}

// Where a fragment belongs, once the depths are known.
struct LayerPlace {
    layers: u32, // Those before this one may take it, if they have its depth.
    is_in_tail: bool,
    address: u32, // In the tail, where its depth and id have been put. 0 if the pixel shares another's.
}

fn place_fragment(pixel: vec2u, bits: u32, id: u32) -> LayerPlace {
    let in_front = LayerPlace(views.layer_count, false, 0u);
    let last = atomicLoad(&layer_ids[last_layer_index(pixel)]);
    if !is_tail(last) {
        return in_front;
    }
    if bits > layer_bits(pixel, tail_first_layer(last)) {
        return in_front;
    }
    // The first layer names the pixel's nearest surface, even if that is in the tail.
    var place = LayerPlace(1u, true, 0u);
    if is_own_tail(last) {
        let tail = tail_address(last);
        let number = atomicAdd(&layer_ids[tail], 1u);
        if number < atomicLoad(&layer_ids[tail + TAIL_CAPACITY]) {
            place.address = tail_fragment(tail, number);
            atomicStore(&layer_ids[place.address], bits);
            atomicStore(&layer_ids[place.address + 1u], id);
        }
    }
    return place;
}

// Coplanar fragments have a layer each, and the loser of one goes on to the next.
fn claim_layer(pixel: vec2u, bits: u32, id: u32) {
    let place = place_fragment(pixel, bits, id);
    var carried = id;
    for (var layer = 0u; layer < place.layers && carried != 0u; layer++) {
        if layer_bits(pixel, layer) == bits {
            carried = claim_pixel(layer_index(pixel, layer), carried);
        }
    }
}

// A blended surface that lies exactly on an opaque one shows.
fn may_show(pixel: vec2u, fragment_depth: f32) -> bool {
    return fragment_depth > 0.0 && bitcast<u32>(fragment_depth) >= depth[pixel_index(pixel)];
}

fn put_fragment(pixel: vec2u, fragment_depth: f32, id: u32) {
    let bits = bitcast<u32>(fragment_depth);
    if args.mode == STAGE_DEPTH {
        insert_depth(pixel, bits);
    } else if args.mode == STAGE_OVERDRAW {
        atomicAdd(&layer_ids[pixel_index(pixel)], 1u);
    } else {
        claim_layer(pixel, bits, id);
    }
}
#else
// Depths from 0 to 1 order as their bits do.
fn may_show(pixel: vec2u, fragment_depth: f32) -> bool {
    let bits = bitcast<u32>(fragment_depth);
    if fragment_depth <= 0.0 {
        return false;
    }
    if args.mode == STAGE_IDS || args.mode == STAGE_QUICK_IDS {
        return atomicLoad(&depth[pixel_index(pixel)]) == bits;
    }
#if TESTED
    // A solid fragment would only wait for the answer, but a tested one may be spared its texture.
    if args.mode == STAGE_DEPTH {
        return atomicLoad(&depth[pixel_index(pixel)]) < bits;
    }
#endif
    return true;
}

fn put_fragment(pixel: vec2u, fragment_depth: f32, id: u32) {
    let index = pixel_index(pixel);
#if QUICK
    if args.mode == STAGE_QUICK_IDS {
        if !atomicCompareExchangeWeak(&ids[index], 0u, id).exchanged {
            list_tie(index, id);
        }
        return;
    }
#endif
    if args.mode == STAGE_DEPTH {
        // Loading the depth first, to spare hidden fragments the atomic, is no faster.
        atomicMax(&depth[index], bitcast<u32>(fragment_depth));
    } else if args.mode == STAGE_IDS {
        claim_pixel(index, id);
    } else {
        // The host binds a buffer of counts in place of the ids.
        atomicAdd(&ids[index], 1u);
    }
}
#endif

// Depth is asked first because it is the cheaper question.
fn draw_fragment(pixel: vec2u, fragment_depth: f32, id: u32, opacity: OpacityPlanes) {
    if !may_show(pixel, fragment_depth) {
        return;
    }
#if TESTED
    if tests_opacity() {
        if !opacity_fits(opacity, pixel) {
            return;
        }
    }
#endif
    put_fragment(pixel, fragment_depth, id);
}
