// The pass that bins a list, a word of it to a workgroup. The file that includes this defines:
//
//   fn list_header() -> TileListRecord
//   fn place_sprite(index: u32) -> vec4f       stores it, and returns the low and high corners of its pixels
//   fn store_band_word(index: u32, bits: u32)
#include <camera.wgsl>
#include <tile_list_shared.wgsl>

const NO_PIXELS = vec4f(-1.0);

// The first column and row of each sprite, and then the ends.
var<workgroup> sprite_tiles: array<vec4u, LIST_WORD_BITS>;

fn tiles_under(corners: vec4f) -> vec4u {
    let size = vec2f(views.size);
    if !all((corners.xy < size) & (corners.zw > vec2f(0.0))) {
        return vec4u(0u);
    }
    return vec4u(clamp(corners, vec4f(0.0), size.xyxy - 1.0)) / LIST_TILE_SIDE + vec4u(0u, 0u, 1u, 1u);
}

@compute @workgroup_size(LIST_WORD_BITS)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) thread: u32) {
    let index = group.x * LIST_WORD_BITS + thread;
    var corners = NO_PIXELS;
    if index < list_header().count {
        corners = place_sprite(index);
    }
    sprite_tiles[thread] = tiles_under(corners);
    workgroupBarrier();

    let tiles = (views.size + LIST_TILE_SIDE - 1u) / LIST_TILE_SIDE;
    for (var band = thread; band < tiles.x + tiles.y; band += LIST_WORD_BITS) {
        let is_row = band >= tiles.x;
        let number = select(band, band - tiles.x, is_row);
        var bits = 0u;
        for (var bit = 0u; bit < LIST_WORD_BITS; bit++) {
            let range = select(sprite_tiles[bit].xz, sprite_tiles[bit].yw, is_row);
            bits |= u32(number >= range.x && number < range.y) << bit;
        }
        store_band_word(band * list_header().word_count + group.x, bits);
    }
}
