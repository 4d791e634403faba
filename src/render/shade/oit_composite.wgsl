// Shades the blended fragments that the rasterisers have left, as layers.wgsl describes. The first step folds each tail
// into one stack. The second puts a pixel's layers in front of that and lays all over the opaque picture, with
// screen-space refraction for glass. They share a pipeline, because the shading takes long to compile.
#include <coplanar.wgsl>
#include <layer.wgsl>
#include <layers.wgsl>
#include <picture_mips.wgsl>
#include <radiance_out.wgsl>
#include <scene_order.wgsl>

#resource var<uniform> args: IndirectArgs; // Its count is 0 if no pixel has a tail.
#resource var<storage, read_write> layer_ids: array<u32>;
#resource var radiance: texture_2d<f32>; // With its mips, if the scene has glass.
#optional var unlit: texture_2d<f32>;    // Likewise.
#resource var unlit_out: texture_storage_2d<rgba16float, write>;
#optional var forward_layers: texture_2d_array<u32>;
#if KEEPS_VEILS
#resource var layer_veils_out: texture_storage_2d_array<rgba16float, write>;
#endif

// Fragments, and their order.

// A pixel's layers, or its tail.
struct Fragments {
    pixel: vec2u,
    tail: u32, // Its address, or 0.
    count: u32,
}

fn fragment_depth(list: Fragments, number: u32) -> f32 {
    if list.tail != 0u {
        return bitcast<f32>(layer_ids[tail_fragment(list.tail, number)]);
    }
    return layer_depth[layer_index(list.pixel, number)];
}

fn fragment_id(list: Fragments, number: u32) -> u32 {
    return layer_ids[select(layer_index(list.pixel, number), tail_fragment(list.tail, number) + 1u, list.tail != 0u)];
}

fn forward_words(list: Fragments, number: u32) -> vec4u {
    if list.tail != 0u {
        let first = tail_fragment(list.tail, number) + TAIL_CLUSTER_WORDS;
        return vec4u(layer_ids[first], layer_ids[first + 1u], layer_ids[first + 2u], layer_ids[first + 3u]);
    }
    return textureLoad(forward_layers, list.pixel, number, 0);
}

// Of two in one plane. Forward draws lie over instances.
fn is_on_top(list: Fragments, upper: u32, lower: u32) -> bool {
    let upper_id = fragment_id(list, upper);
    let lower_id = fragment_id(list, lower);
    if !is_foreign(upper_id | lower_id) {
        return lies_over(upper_id, lower_id);
    }
    if upper_id != lower_id {
        return upper_id > lower_id;
    }
    // By the last word in which they differ.
    let upper_words = forward_words(list, upper);
    let lower_words = forward_words(list, lower);
    const WEIGHTS = vec4u(1u, 2u, 4u, 8u);
    return dot(vec4u(upper_words > lower_words), WEIGHTS) > dot(vec4u(upper_words < lower_words), WEIGHTS);
}

fn is_before(list: Fragments, first: u32, second: u32) -> bool {
    if fragment_depth(list, first) != fragment_depth(list, second) {
        return fragment_depth(list, first) > fragment_depth(list, second);
    }
    return is_on_top(list, first, second);
}

fn swap_pairs(first: u32, second: u32) {
    let held = vec2u(layer_ids[first], layer_ids[first + 1u]);
    layer_ids[first] = layer_ids[second];
    layer_ids[first + 1u] = layer_ids[second + 1u];
    layer_ids[second] = held.x;
    layer_ids[second + 1u] = held.y;
}

// Without a loop, of whose rounds lavapipe allows only so many.
fn swap_fragments(first: u32, second: u32) {
    swap_pairs(first, second);
    if views.tail_stride == TAIL_FORWARD_WORDS {
        swap_pairs(first + 2u, second + 2u);
        swap_pairs(first + 4u, second + 4u);
    }
}

// Shell's sort: an insertion sort for the usual few, and not quadratic for thousands.
fn sort_tail(list: Fragments) {
    var gap = list.count;
    while gap > 1u {
        gap = (gap * 3u / 8u) | 1u;
        for (var next = gap; next < list.count; next++) {
            for (var place = next; place >= gap; place -= gap) {
                if !is_before(list, place, place - gap) {
                    break;
                }
                swap_fragments(tail_fragment(list.tail, place), tail_fragment(list.tail, place - gap));
            }
        }
    }
}

// The topmost of those that lie in the plane of `first`, and have no bit in `taken`, which counts from there.
fn next_fragment(list: Fragments, first: u32, taken: u32) -> u32 {
    let layer = select(first, views.layer_count - 1u, list.tail != 0u);
    var top = first;
    for (var other = first + 1u; other < min(list.count, first + 32u); other++) {
        if !are_coplanar(list.pixel, layer, fragment_depth(list, first), fragment_depth(list, other)) {
            break;
        }
        if (taken & (1u << (other - first))) == 0u && is_on_top(list, other, top) {
            top = other;
        }
    }
    return top;
}

// Stacking them.

fn keep_veil(pixel: vec2u, layer: u32, stack: Stack) {
#if KEEPS_VEILS
    textureStore(layer_veils_out, pixel, layer, vec4f(stack.own, 1.0 - mean_of(stack.through)));
#endif
}

fn find_layer(list: Fragments, number: u32) -> Layer {
    let id = fragment_id(list, number);
    if is_foreign(id) {
        return unpack_layer(forward_words(list, number));
    }
    return shade_layer(id_material(id), find_hit(id, vec2f(list.pixel) + 0.5));
}

// From the front, until nothing more can show. With `names_pixel`, the first layer gets the id of the topmost.
fn stack_fragments(list: Fragments, names_pixel: bool) -> Stack {
    const LEAST_SHOWN = 1.0 / 4096.0;
    var stack = EMPTY_STACK;
    var has_entered = !names_pixel;
    var first = 0u;
    var taken = 0u;
    var top_id = 0u;
    for (var turn = 0u; turn < list.count && largest(stack.through) > LEAST_SHOWN; turn++) {
        let number = next_fragment(list, first, taken);
        taken |= 1u << (number - first);
        let passed = min(firstTrailingBit(~taken), 32u);
        first += passed;
        taken = select(taken >> passed, 0u, passed == 32u);
        top_id = select(top_id, fragment_id(list, number), turn == 0u);

        // A body's front has accounted for the whole way through it, so its back counts only when seen alone.
        var layer = find_layer(list, number);
        layer.opacity = select(layer.opacity, 0.0, has_entered && layer.kind == LAYER_EXIT);
        has_entered = has_entered || layer.kind == LAYER_ENTRY;
        let own = stack_of(layer);
        if list.tail == 0u {
            keep_veil(list.pixel, turn, own);
        }
        stack = join_stacks(stack, own);
    }
    if names_pixel && top_id != 0u {
        layer_ids[pixel_index(list.pixel)] = top_id;
    }
    return stack;
}

fn store_halves(address: u32, values: vec4f) {
    let bounded = clamp(values, vec4f(-BRIGHTEST), vec4f(BRIGHTEST));
    layer_ids[address] = pack2x16float(bounded.xy);
    layer_ids[address + 1u] = pack2x16float(bounded.zw);
}

fn load_halves(address: u32) -> vec4f {
    return vec4f(unpack2x16float(layer_ids[address]), unpack2x16float(layer_ids[address + 1u]));
}

fn store_folded(tail: u32, stack: Stack) {
    store_halves(tail + TAIL_FRAGMENTS, vec4f(stack.own, stack.unlit_through));
    store_halves(tail + TAIL_FRAGMENTS + 2u, vec4f(stack.through, stack.bent));
    store_halves(tail + TAIL_FRAGMENTS + 4u, stack.unlit);
    store_halves(tail + TAIL_FRAGMENTS + 6u, vec4f(stack.shift, stack.blur, 0.0));
}

fn load_folded(tail: u32) -> Stack {
    let own = load_halves(tail + TAIL_FRAGMENTS);
    let through = load_halves(tail + TAIL_FRAGMENTS + 2u);
    let glass = load_halves(tail + TAIL_FRAGMENTS + 6u);
    return Stack(own.rgb, through.rgb, load_halves(tail + TAIL_FRAGMENTS + 4u), own.w, through.w, glass.xy, glass.z);
}

// Laying a stack over the opaque picture.

// Refraction moves only the opaque picture, and leaves the layers between where they are.
fn seen_through(picture: texture_2d<f32>, stack: Stack, pixel: vec2u) -> vec4f {
    let straight = textureLoad(picture, picture_texel(pixel), 0);
    if stack.bent == 0.0 {
        return straight;
    }
    // A ring of taps hides the squares of a small mip.
    let size = vec2f(views.size);
    let uv = (vec2f(pixel) + 0.5 + stack.shift / stack.bent) / size;
    let blur = min(stack.blur / stack.bent, MOST_BLUR) * size.y;
    let taps = select(7.0, 1.0, blur < 0.01);
    var sum = vec4f(0.0);
    for (var tap = 0.0; tap < taps; tap += 1.0) {
        let angle = tap * (2.0 * PI / taps);
        let place = uv + vec2f(cos(angle), sin(angle)) * (0.5 * blur / size);
        sum += sample_picture(picture, place, log2(max(0.7 * blur, 1.0)));
    }
    return mix(straight, sum / taps, stack.bent);
}

fn lay_over(stack: Stack, pixel: vec2u) {
    let opaque = seen_through(radiance, stack, pixel);
    let alpha = mix(1.0, opaque.a, mean_of(stack.through));
    store_radiance(pixel, vec4f(stack.own + stack.through * opaque.rgb, select(alpha, 1.0, opaque.a == 1.0)));
    if views.keeps_unlit != 0u {
        let behind = vec4f(stack.through, stack.unlit_through) * seen_through(unlit, stack, pixel);
        textureStore(unlit_out, picture_texel(pixel), min(stack.unlit + behind, vec4f(BRIGHTEST)));
    }
}

fn list_layers(pixel: vec2u, last: u32) -> Fragments {
    let most = select(views.layer_count, tail_first_layer(last), is_tail(last));
    var count = 0u;
    while count < most && layer_ids[layer_index(pixel, count)] != 0u {
        count++;
    }
    return Fragments(pixel, 0u, count);
}

@compute @workgroup_size(BIN_TILE_SIZE, BIN_TILE_SIZE)
fn main(@builtin(global_invocation_id) thread: vec3u) {
    let pixel = thread.xy;
    if !select_pixel(thread) {
        return;
    }
    var last = 0u;
    if args.count != 0u {
        last = layer_ids[last_layer_index(pixel)];
    }
    let tail = tail_address(last);
    let folds = args.mode == LAYER_STEP_FOLD;
    var list: Fragments;
    if !folds {
        list = list_layers(pixel, last);
    } else if is_own_tail(last) {
        list = Fragments(pixel, tail, min(layer_ids[tail], layer_ids[tail + TAIL_CAPACITY]));
        sort_tail(list);
    } else {
        return;
    }
    var stack = stack_fragments(list, !folds || tail_first_layer(last) == 0u);
    if folds {
        store_folded(tail, stack);
        return;
    }
    // A pass may have put something opaque in front of the tail since it was made.
    if is_tail(last) && layer_depth[layer_index(pixel, tail_first_layer(last))] != 0.0 {
        let folded = load_folded(tail);
        stack = join_stacks(stack, folded);
        keep_veil(pixel, list.count, folded);
        for (var layer = list.count + 1u; layer < views.layer_count; layer++) {
            keep_veil(pixel, layer, EMPTY_STACK);
        }
    }
    lay_over(stack, pixel);
}
