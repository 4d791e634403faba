// Vertices as all the rasterisers see them. They snap to the same grid, sample at pixel centres and fill by the
// top-left rule, so no pixel is lost or drawn twice where two of them meet.
#include <world.wgsl>

#resource var<uniform> args: IndirectArgs;
#resource var<storage, read> candidates: array<Candidate>;

const SUBPIXEL_BITS = 8u;
const SUBPIXELS = 1 << SUBPIXEL_BITS;
const HALF_PIXEL = SUBPIXELS / 2;

// Pixels from the picture's centre within which vertices are snapped. Differences then fit in 22 bits and a sign.
const GUARD_BAND = 8191.0;

struct DrawnCluster {
    cluster: Cluster,
    bones_row: u32,
    placement: Placement,
    is_mirrored: bool,
    is_two_sided: bool,
    material: u32,
}

// Selects its view, too.
fn open_candidate(index: u32) -> DrawnCluster {
    let candidate = candidates[index];
    let instance = load_instance(select_pair(candidate.pair_word & CANDIDATE_PAIR_MASK));
    return DrawnCluster(
        open_cluster(candidate.cluster_row),
        instance_bones_row(instance),
        place_instance(instance, camera.eye),
        (candidate.pair_word & CANDIDATE_MIRRORED) != 0u,
        (candidate.pair_word & CANDIDATE_TWO_SIDED) != 0u,
        drawn_material(instance, candidate.cluster_row),
    );
}

// Counter-clockwise from the front, in the world.
fn drawn_triangle(drawn: DrawnCluster, triangle: u32) -> vec3u {
    let corners = cluster_triangle(drawn.cluster, triangle);
    return select(corners, corners.xzy, drawn.is_mirrored);
}

fn clip_position(drawn: DrawnCluster, vertex: u32) -> vec4f {
    let position = posed_position(drawn.cluster, drawn.bones_row, vertex);
    return project(camera.to_clip, place_point(drawn.placement, position));
}

// In subpixels from the picture's corner.
struct SnappedVertex {
    position: vec2i,
    depth: f32,
}

// The depth of a vertex that is nearer than the near plane or outside the guard band.
const UNSNAPPED = 2.0;

fn is_snapped(vertex: SnappedVertex) -> bool {
    return vertex.depth < UNSNAPPED;
}

fn snap(clip: vec4f) -> SnappedVertex {
    let half_size = vec2f(views.size) * 0.5;
    if clip.z > clip.w || any(abs(clip.xy) * half_size > vec2f(GUARD_BAND * clip.w)) {
        return SnappedVertex(vec2i(0), UNSNAPPED);
    }
    let ndc = clip.xyz * (1.0 / clip.w);
    return SnappedVertex(vec2i(round(ndc_to_pixel(ndc.xy) * f32(SUBPIXELS))), ndc.z);
}

// A snapped vertex is handed over already on the grid, where the hardware's own rounding will leave it.
fn hardware_position(clip: vec4f) -> vec4f {
    let snapped = snap(clip);
    if !is_snapped(snapped) {
        return clip;
    }
    return vec4f(pixel_to_ndc(vec2f(snapped.position) / f32(SUBPIXELS)) * clip.w, clip.zw);
}

// The pixels whose centres lie in a triangle's box. `first` exceeds `last` where there are none.
struct PixelBox {
    first: vec2i,
    last: vec2i,
    tier: u32, // TIER_FULL if the triangle is small, else TIER_BLOCKS or TIER_TILED.
}

const NOTHING = PixelBox(vec2i(0), vec2i(-1), TIER_COUNT);

// One thread walks a small triangle's box, so these bound how long its neighbours wait. They also keep its edge
// functions within 32 bits.
const SMALL_TRIANGLE_SIDE = 64 * SUBPIXELS;
const SMALL_TRIANGLE_PIXELS = 32;

// One thread queues all of a triangle's blocks, too.
const BLOCK_SIZE = 16;
const MOST_BLOCKS = 1024;

// On a cluster in the queue of tiles: the tiles must also draw its triangles that would have gone into blocks.
const TAKES_BLOCKS = 0x80000000u;

fn count_blocks(box: PixelBox) -> vec2i {
    return (box.last - box.first) / BLOCK_SIZE + 1;
}

fn large_tier(box: PixelBox) -> u32 {
    let blocks = count_blocks(box);
    return select(TIER_TILED, TIER_BLOCKS, blocks.x * blocks.y <= MOST_BLOCKS);
}

fn pixel_box(a: vec2i, b: vec2i, c: vec2i) -> PixelBox {
    let low = min(a, min(b, c));
    let high = max(a, max(b, c));
    let first = max((low + (HALF_PIXEL - 1)) >> vec2u(SUBPIXEL_BITS), vec2i(0));
    let last = min((high - HALF_PIXEL) >> vec2u(SUBPIXEL_BITS), vec2i(views.size) - 1);
    var box = PixelBox(first, last, TIER_FULL);
    let size = last - first + 1;
    if any(high - low > vec2i(SMALL_TRIANGLE_SIDE)) || size.x * size.y > SMALL_TRIANGLE_PIXELS {
        box.tier = large_tier(box);
    }
    return box;
}

// A dot product that may need 45 bits: exact if it is small, and otherwise saturated, which is as good as infinite
// because no edge function changes that much across a tile. Integers wrap, so they give the low bits, and floats tell
// whether there are high ones.
fn wide_dot(a: vec2i, b: vec2i) -> i32 {
    const SATURATED = 0x20000000;
    let estimate = dot(vec2f(a), vec2f(b));
    if abs(estimate) > f32(SATURATED) {
        return select(-SATURATED, SATURATED, estimate > 0.0);
    }
    return a.x * b.x + a.y * b.y;
}

// Positive for a front face.
fn snapped_area(a: vec2i, b: vec2i, c: vec2i) -> i32 {
    return wide_dot(inward(b - a), c - a);
}

// An edge function is positive inside. A pixel centre exactly on the edge belongs to the triangle if the edge is a
// left or a top one, and otherwise this is subtracted. `gradient` points inwards.
fn fill_rule_bias(gradient: vec2i) -> i32 {
    return select(1, 0, gradient.x > 0 || (gradient.x == 0 && gradient.y > 0));
}

// The gradient of the edge that runs along `direction` in a front face. With y down, that face lies to its left.
fn inward(direction: vec2i) -> vec2i {
    return vec2i(direction.y, -direction.x);
}
