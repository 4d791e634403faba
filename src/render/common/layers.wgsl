// Where a pixel's blended fragments are kept, for order-independent transparency (OIT).
//
// The nearest few are its layers: a k-buffer (Bavoil et al., "Multi-Fragment Effects on the GPU using the k-Buffer",
// 2007). Where there are more, the last layer's id names instead the pixel's tail: a list of all the rest, as in an
// A-buffer (Carpenter, 1984), which is sorted, shaded and folded into that one layer. Fragments are counted before any
// is listed, so no list overflows. If the pool cannot hold them all, squares of pixels share their longest tail.
#include <camera.wgsl>
#include <pixel_id.wgsl>

// The header: how many words are needed if squares of 1, 2, 4 and 8 pixels across share, how many are given out, and
// whether any pixel has a tail. That last spares most frames from looking for them.
const TAIL_SHARINGS = 4u;
const TAIL_WORDS_GIVEN = TAIL_SHARINGS;
const HAS_TAILS = TAIL_SHARINGS + 1u;
const_assert 1u << (TAIL_SHARINGS - 1u) == TAIL_TILE_SIZE;

// A tail has its length, its capacity and then its fragments, which are overwritten by what they fold into.
const TAIL_CAPACITY = 1u;
const TAIL_FRAGMENTS = 2u;
const FOLDED_WORDS = 8u;

const TAIL_IS_OWN = 1u << TAIL_ADDRESS_BITS;
const TAIL_LAYER_SHIFT = TAIL_ADDRESS_BITS + 1u;

fn last_layer_index(pixel: vec2u) -> u32 {
    return layer_index(pixel, views.layer_count - 1u);
}

fn tail_header() -> u32 {
    return views.layer_count * pixel_count();
}

fn is_tail(id: u32) -> bool {
    return (id & (ID_FOREIGN | ID_FORWARD)) == ID_FOREIGN;
}

fn is_own_tail(id: u32) -> bool {
    return is_tail(id) && (id & TAIL_IS_OWN) != 0u;
}

fn tail_address(id: u32) -> u32 {
    return tail_header() + TAIL_HEADER_WORDS + (id & (TAIL_IS_OWN - 1u));
}

fn tail_fragment(tail: u32, number: u32) -> u32 {
    return tail + TAIL_FRAGMENTS + number * views.tail_stride;
}

// The layers from this one on are part of the tail. It is the last, unless others lie in its plane.
fn tail_first_layer(id: u32) -> u32 {
    return (id & ID_VALUE_MASK) >> TAIL_LAYER_SHIFT;
}
