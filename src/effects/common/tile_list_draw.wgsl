// The pass that draws a list from the front to the back, a tile to a workgroup. The file that includes this defines:
//
//   fn list_header() -> TileListRecord
//   fn load_band_word(index: u32) -> u32
//   fn sprite_is_near(index: u32, centre: vec2f, reach: f32) -> bool
//   fn sprite_colour(index: u32, pixel: vec2u) -> vec4f      multiplied by its alpha
#include <tessera.wgsl>
#include <tile_list_shared.wgsl>

const TILE_THREADS = LIST_TILE_SIDE * LIST_TILE_SIDE;
const TILE_SUMMARIES = TILE_THREADS / LIST_WORD_BITS;
const HIDES_THE_REST = 0.9995;

// A word of the tile's sprites from each thread, and a bit for each of those words that is not empty.
var<workgroup> tile_words: array<u32, TILE_THREADS>;
var<workgroup> tile_summaries: array<atomic<u32>, TILE_SUMMARIES>;

fn sprites_in_tile(tile: vec2u, columns: u32, word: u32) -> u32 {
    let word_count = list_header().word_count;
    if word >= word_count {
        return 0u;
    }
    var bits = load_band_word(tile.x * word_count + word) & load_band_word((columns + tile.y) * word_count + word);
    let centre = (vec2f(tile) + 0.5) * f32(LIST_TILE_SIDE);
    for (var rest = bits; rest != 0u; rest &= rest - 1u) {
        let bit = firstTrailingBit(rest);
        bits ^= u32(!sprite_is_near(word * LIST_WORD_BITS + bit, centre, sqrt(0.5) * f32(LIST_TILE_SIDE))) << bit;
    }
    return bits;
}

fn draw_tile_words(pixel: vec2u, first_word: u32, in_front: vec4f) -> vec4f {
    var sum = in_front;
    for (var summary = 0u; summary < TILE_SUMMARIES; summary++) {
        for (var words = atomicLoad(&tile_summaries[summary]); words != 0u; words &= words - 1u) {
            let word = summary * LIST_WORD_BITS + firstTrailingBit(words);
            for (var bits = tile_words[word]; bits != 0u && sum.a < HIDES_THE_REST; bits &= bits - 1u) {
                let index = (first_word + word) * LIST_WORD_BITS + firstTrailingBit(bits);
                sum += sprite_colour(index, pixel) * (1.0 - sum.a);
            }
        }
    }
    return sum;
}

@compute @workgroup_size(LIST_TILE_SIDE, LIST_TILE_SIDE)
fn main(@builtin(global_invocation_id) id: vec3u, @builtin(workgroup_id) tile: vec3u,
    @builtin(local_invocation_index) thread: u32) {
    let columns = (views.size.x + LIST_TILE_SIDE - 1u) / LIST_TILE_SIDE;
    var sum = vec4f(0.0);
    for (var first_word = 0u; first_word < list_header().word_count; first_word += TILE_THREADS) {
        if thread < TILE_SUMMARIES {
            atomicStore(&tile_summaries[thread], 0u);
        }
        let bits = sprites_in_tile(tile.xy, columns, first_word + thread);
        tile_words[thread] = bits;
        workgroupBarrier();
        if bits != 0u {
            atomicOr(&tile_summaries[thread / LIST_WORD_BITS], 1u << (thread % LIST_WORD_BITS));
        }
        workgroupBarrier();
        if tess_is_in_picture(id.xy) {
            sum = draw_tile_words(id.xy, first_word, sum);
        }
        workgroupBarrier();
    }
    if any(sum > vec4f(0.0)) {
        let colour = sum + tess_scene_colour(id.xy) * (1.0 - sum.a);
        // Added light needs some alpha to show on a transparent background.
        tess_store_colour(id.xy, vec4f(colour.rgb, max(colour.a, saturate(largest(sum.rgb)))));
    }
}
