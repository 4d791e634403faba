// Material classification: bins pixels by the kind of their material, so that each kind's shader runs on its own pixels
// alone. Materials of one kind differ only in data. A bin lists tiles with a mask, which keeps neighbours together and
// takes a single pass.
//
// Additions to one word of device memory take turns, so a workgroup has a region of tiles, and adds them all at once.
#include <frame_shared.wgsl>
#include <materials.wgsl>
#include <visbuffer.wgsl>

#resource var<storage, read> ids: array<u32>;
#resource var<storage, read> layer_depth: array<u32>;
#resource var<storage, read_write> bin_state: BinState;
#resource var<storage, read_write> bins: array<BinEntry>;

const TILES_ACROSS = BIN_REGION_SIZE / BIN_TILE_SIZE;
const TILE_COUNT = TILES_ACROSS * TILES_ACROSS;
const PIXELS_PER_THREAD = 4u;
const THREADS_PER_TILE = BIN_TILE_SIZE * BIN_TILE_SIZE / PIXELS_PER_THREAD;

var<workgroup> empty_count: atomic<u32>;
var<workgroup> masks: array<array<atomic<u32>, 2>, TILE_COUNT * KIND_COUNT>;
var<workgroup> entry_counts: array<atomic<u32>, KIND_COUNT>;
var<workgroup> first_entries: array<u32, KIND_COUNT>;

fn tile_corner(region: vec2u, tile: u32) -> vec2u {
    return region * BIN_REGION_SIZE + vec2u(tile % TILES_ACROSS, tile / TILES_ACROSS) * BIN_TILE_SIZE;
}

// KIND_COUNT for a pixel that is in no bin.
fn pixel_kind(pixel: vec2u) -> u32 {
    let id = ids[pixel_index(min(pixel, views.size - 1u))];
    // A forward draw shades its own pixels.
    if any(pixel >= views.size) || is_foreign(id) {
        return KIND_COUNT;
    }
    if id == 0u {
        return KIND_BACKGROUND;
    }
    return materials[id_material(id)].kind;
}

fn count_empty(first: vec2u, kinds: vec4u) -> u32 {
    var is_empty = kinds == vec4u(KIND_BACKGROUND);
    if views.layer_count > 0u && any(is_empty) {
        let at = vec4u(pixel_index(first)) + min(vec4u(0u, 1u, 2u, 3u), vec4u(views.size.x - 1u - first.x));
        is_empty &= vec4u(layer_depth[at.x], layer_depth[at.y], layer_depth[at.z], layer_depth[at.w]) == vec4u(0u);
    }
    return dot(vec4u(is_empty), vec4u(1u));
}

fn mark_pixels(region: vec2u, thread: u32) {
    let tile = thread / THREADS_PER_TILE;
    let bit = thread % THREADS_PER_TILE * PIXELS_PER_THREAD;
    let first = tile_corner(region, tile) + vec2u(bit % BIN_TILE_SIZE, bit / BIN_TILE_SIZE);
    var kinds = vec4u(pixel_kind(first), pixel_kind(first + vec2u(1u, 0u)), pixel_kind(first + vec2u(2u, 0u)),
        pixel_kind(first + vec2u(3u, 0u)));
    let empty = count_empty(first, kinds);
    if empty > 0u {
        atomicAdd(&empty_count, empty);
    }
    loop {
        let kind = min(min(kinds.x, kinds.y), min(kinds.z, kinds.w));
        if kind == KIND_COUNT {
            break;
        }
        let has_kind = kinds == vec4u(kind);
        let run = dot(vec4u(has_kind), vec4u(1u, 2u, 4u, 8u));
        atomicOr(&masks[tile * KIND_COUNT + kind][bit / 32u], run << (bit % 32u));
        kinds = select(kinds, vec4u(KIND_COUNT), has_kind);
    }
}

@compute @workgroup_size(TILE_COUNT * THREADS_PER_TILE)
fn main(@builtin(workgroup_id) region: vec3u, @builtin(local_invocation_index) thread: u32) {
    select_view(region.z);
    let has_mask = thread < TILE_COUNT * KIND_COUNT;
    let kind = thread % KIND_COUNT;
    if has_mask {
        atomicStore(&masks[thread][0], 0u);
        atomicStore(&masks[thread][1], 0u);
    }
    if thread < KIND_COUNT {
        atomicStore(&entry_counts[thread], 0u);
        atomicStore(&empty_count, 0u);
    }
    workgroupBarrier();
    mark_pixels(region.xy, thread);
    workgroupBarrier();

    var mask = vec2u(0u);
    var place = 0u;
    if has_mask {
        mask = vec2u(atomicLoad(&masks[thread][0]), atomicLoad(&masks[thread][1]));
    }
    if any(mask != vec2u(0u)) {
        place = atomicAdd(&entry_counts[kind], 1u);
    }
    workgroupBarrier();
    if thread < KIND_COUNT && atomicLoad(&entry_counts[kind]) > 0u {
        first_entries[kind] = atomicAdd(&bin_state.lengths[kind], atomicLoad(&entry_counts[kind]));
    }
    if thread == KIND_COUNT && atomicLoad(&empty_count) > 0u {
        atomicAdd(&bin_state.empty_pixels, atomicLoad(&empty_count));
    }
    workgroupBarrier();
    if any(mask != vec2u(0u)) {
        let tiles = (views.size + BIN_TILE_SIZE - 1u) / BIN_TILE_SIZE;
        let corner = tile_corner(region.xy, thread / KIND_COUNT);
        let entry = BinEntry(view_number, corner.x | (corner.y << 16u), mask);
        bins[kind * view_count() * tiles.x * tiles.y + first_entries[kind] + place] = entry;
    }
}
