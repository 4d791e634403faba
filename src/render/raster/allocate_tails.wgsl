// Gives the pixels whose blended fragments outnumber their layers room for the rest; see layers.wgsl. With MEASURE it
// first finds how much each way of sharing would take. A thread for each tile.
#include <coplanar.wgsl>
#include <frame.wgsl>
#include <layers.wgsl>

#resource var<storage, read_write> layer_ids: array<atomic<u32>>;
#resource var<storage, read_write> state: VisibilityState;

const TILE_PIXELS = TAIL_TILE_SIZE * TAIL_TILE_SIZE;

// Between the two steps, the last layer's id holds the tail's first layer, and below that its length.
const LENGTH_MASK = TAIL_IS_OWN - 1u;

// In Morton's order, in which the pixels of a square follow each other.
fn tile_pixel(tile: vec2u, number: u32) -> vec2u {
    let spread = vec2u(number, number >> 1u);
    return tile * TAIL_TILE_SIZE + ((spread & vec2u(1u)) | ((spread >> vec2u(1u)) & vec2u(2u))
        | ((spread >> vec2u(2u)) & vec2u(4u)));
}

fn noted(pixel: vec2u) -> u32 {
    let note = atomicLoad(&layer_ids[last_layer_index(min(pixel, views.size - 1u))]);
    return select(0u, note, all(pixel < views.size));
}

fn notes_of_four(first: vec2u) -> u32 {
    return noted(first) | noted(first + vec2u(1u, 0u)) | noted(first + vec2u(2u, 0u)) | noted(first + vec2u(3u, 0u));
}

// A row at a time, so that its loads need not wait for each other.
fn has_notes(tile: vec2u) -> bool {
    var notes = 0u;
    for (var row = 0u; row < TAIL_TILE_SIZE; row++) {
        let first = tile * TAIL_TILE_SIZE + vec2u(0u, row);
        notes |= notes_of_four(first) | notes_of_four(first + vec2u(4u, 0u));
    }
    return notes != 0u;
}

struct Longest {
    number: u32,
    length: u32,
}

// Equals take turns from frame to frame, which anti-aliasing averages.
fn longest_tail(tile: vec2u, first: u32, count: u32) -> Longest {
    var longest = Longest(first, 0u);
    for (var step = 0u; step < count; step++) {
        let number = first + (step + 13u * frame.sample_number) % count;
        let length = noted(tile_pixel(tile, number)) & LENGTH_MASK;
        if length > longest.length {
            longest = Longest(number, length);
        }
    }
    return longest;
}

fn tail_words(length: u32) -> u32 {
    return select(TAIL_FRAGMENTS + max(length * views.tail_stride, FOLDED_WORDS), 0u, length == 0u);
}

fn tile_words(tile: vec2u, sharing: u32) -> u32 {
    let count = 1u << (2u * sharing);
    var words = 0u;
    for (var first = 0u; first < TILE_PIXELS; first += count) {
        words += tail_words(longest_tail(tile, first, count).length);
    }
    return words;
}

#if MEASURE
// Coplanar layers are not parted, since they could then not be put in order.
fn note_tail(pixel: vec2u, left_over: u32) {
    var first = views.layer_count - 1u;
    while first > 0u {
        let nearer = layer_depth[layer_index(pixel, first - 1u)];
        if !are_coplanar(pixel, first - 1u, nearer, layer_depth[layer_index(pixel, first)]) {
            break;
        }
        first--;
    }
    let length = min(left_over + views.layer_count - first, LENGTH_MASK);
    atomicStore(&layer_ids[last_layer_index(pixel)], (first << TAIL_LAYER_SHIFT) | length);
}

fn visit(tile: vec2u) {
    for (var number = 0u; number < TILE_PIXELS; number++) {
        let left_over = noted(tile_pixel(tile, number));
        if left_over > 0u {
            note_tail(tile_pixel(tile, number), left_over);
        }
    }
    for (var sharing = 0u; sharing < TAIL_SHARINGS; sharing++) {
        atomicAdd(&layer_ids[tail_header() + sharing], tile_words(tile, sharing));
    }
}
#else
// Without room, its pixels keep only their nearest layers. Returns how many have more, and how many of those get no
// tail of their own.
fn give_tail(tile: vec2u, first: u32, count: u32, offset: u32, longest: Longest) -> vec2u {
    let has_room = offset + tail_words(longest.length) <= views.tail_capacity;
    if has_room {
        atomicStore(&layer_ids[tail_address(offset)], 0u);
        atomicStore(&layer_ids[tail_address(offset) + TAIL_CAPACITY], longest.length);
    }
    var folded = 0u;
    for (var number = first; number < first + count; number++) {
        let pixel = tile_pixel(tile, number);
        let note = noted(pixel);
        if note != 0u {
            let id = ID_FOREIGN | (note & ~LENGTH_MASK) | select(0u, TAIL_IS_OWN, number == longest.number) | offset;
            atomicStore(&layer_ids[last_layer_index(pixel)], select(0u, id, has_room));
            folded++;
        }
    }
    return vec2u(folded, folded - u32(has_room));
}

fn visit(tile: vec2u) {
    var sharing = 0u;
    while sharing < TAIL_SHARINGS && atomicLoad(&layer_ids[tail_header() + sharing]) > views.tail_capacity {
        sharing++;
    }
    var offset = views.tail_capacity;
    if sharing < TAIL_SHARINGS {
        offset = atomicAdd(&layer_ids[tail_header() + TAIL_WORDS_GIVEN], tile_words(tile, sharing));
    }
    let count = min(1u << (2u * sharing), TILE_PIXELS);
    var pixels = vec2u(0u);
    for (var first = 0u; first < TILE_PIXELS; first += count) {
        let longest = longest_tail(tile, first, count);
        if longest.length > 0u {
            pixels += give_tail(tile, first, count, offset, longest);
            offset += tail_words(longest.length);
        }
    }
    atomicAdd(&state.counters[COUNTER_FOLDED_PIXELS], pixels.x);
    atomicAdd(&state.counters[COUNTER_APPROXIMATE_PIXELS], pixels.y);
}
#endif

@compute @workgroup_size(TAIL_WORKGROUP, TAIL_WORKGROUP)
fn main(@builtin(global_invocation_id) tile: vec3u) {
    select_view(tile.z);
    if any(tile.xy * TAIL_TILE_SIZE >= views.size) || atomicLoad(&layer_ids[tail_header() + HAS_TAILS]) == 0u {
        return;
    }
    if has_notes(tile.xy) {
        visit(tile.xy);
    }
}
