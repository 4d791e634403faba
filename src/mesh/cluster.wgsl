// Decodes clusters (meshlets). hierarchy_shared.h describes the format. Whoever includes this provides geometry_row and
// geometry_word.
#include <hierarchy_shared.wgsl>
#include <maths.wgsl>

// The 32 bits that start `bit` bits after `word`.
fn geometry_bits(word: u32, bit: u32) -> u32 {
    let first = word + (bit >> 5u);
    return join_words(geometry_word(first), geometry_word(first + 1u), bit & 31u);
}

// Shifts a 64-bit value right. The high word moves in two steps because a shift by 32 would be a shift by 0.
fn join_words(low: u32, high: u32, shift: u32) -> u32 {
    return (low >> shift) | ((high << 1u) << (31u - shift));
}

fn low_bits(value: u32, count: u32) -> u32 {
    return value & ((1u << count) - 1u);
}

fn words_for_bits(bits: u32) -> u32 {
    return (bits + 31u) >> 5u;
}

// Where the parts of a cluster's data start, in words.
struct Cluster {
    vertex_count: u32,
    triangle_count: u32,
    attributes: u32,
    triangles: u32,
    positions: u32,
    position_bits: vec3u,
    grid_min: vec3i,
    grid_step: f32,
}

fn cluster_vertex_count(record: ClusterRecord) -> u32 {
    return record.counts & 0xffu;
}

fn cluster_triangle_count(record: ClusterRecord) -> u32 {
    return (record.counts >> 8u) & 0xffu;
}

fn cluster_level(record: ClusterRecord) -> u32 {
    return record.counts >> 24u;
}

fn open_cluster(row: u32) -> Cluster {
    let record = load_cluster_record(row);
    var cluster: Cluster;
    cluster.vertex_count = cluster_vertex_count(record);
    cluster.triangle_count = cluster_triangle_count(record);
    cluster.attributes = (record.counts >> 16u) & 0xffu;
    cluster.triangles = (row + record.data_offset) * 4u;
    cluster.positions = cluster.triangles + words_for_bits(cluster.triangle_count * 3u * INDEX_BITS);
    // firstLeadingBit(0) is all ones, which wraps to the 0 bits that such an axis needs.
    cluster.position_bits = firstLeadingBit(record.grid_size) + 1u;
    cluster.grid_min = record.grid_min;
    cluster.grid_step = record.grid_step;
    return cluster;
}

fn word_after_positions(cluster: Cluster) -> u32 {
    let widths = cluster.position_bits;
    return cluster.positions + words_for_bits(cluster.vertex_count * (widths.x + widths.y + widths.z));
}

fn cluster_triangle(cluster: Cluster, triangle: u32) -> vec3u {
    let bits = geometry_bits(cluster.triangles, triangle * 3u * INDEX_BITS);
    return (vec3u(bits) >> (vec3u(0u, 1u, 2u) * INDEX_BITS)) & vec3u((1u << INDEX_BITS) - 1u);
}

fn cluster_position(cluster: Cluster, vertex: u32) -> vec3f {
    let widths = cluster.position_bits;
    let stride = widths.x + widths.y + widths.z;
    let start = vertex * stride;
    var bits = vec3u(geometry_bits(cluster.positions, start));
    if stride < 32u {
        bits >>= vec3u(0u, widths.x, widths.x + widths.y);
    } else {
        bits.y = geometry_bits(cluster.positions, start + widths.x);
        bits.z = geometry_bits(cluster.positions, start + widths.x + widths.y);
    }
    let code = bits & ((vec3u(1u) << widths) - 1u);
    return vec3f(cluster.grid_min + vec3i(code)) * cluster.grid_step;
}

// `code` has u in its lowest `bits` bits and v above them.
fn decode_direction(code: u32, bits: u32) -> vec3f {
    let middle = f32((1u << (bits - 1u)) - 1u);
    let folded = (vec2f(f32(low_bits(code, bits)), f32(low_bits(code >> bits, bits))) - middle) / middle;
    let z = 1.0 - abs(folded.x) - abs(folded.y);
    let overhang = vec2f(max(-z, 0.0));
    return normalize(vec3f(folded + select(overhang, -overhang, folded >= vec2f(0.0)), z));
}

struct Box {
    centre: vec3f,
    half_size: vec3f,
}

fn cluster_box(record: ClusterRecord) -> Box {
    let half_size = vec3f(record.grid_size) * 0.5;
    return Box((vec3f(record.grid_min) + half_size) * record.grid_step, half_size * record.grid_step);
}

// The entry of a mesh's material table.
fn mesh_material(mesh_row: u32, slot: u32) -> u32 {
    return geometry_word((mesh_row + MESH_RECORD_ROWS) * 4u + slot) & ~MESH_HAS_LID;
}

fn mesh_has_lid(mesh_row: u32) -> bool {
    return (geometry_row(mesh_row + MESH_RECORD_ROWS).x & MESH_HAS_LID) != 0u;
}

// Decodes what a cluster's vertices have besides a position.

// Where each attribute lies within a vertex, in bits.
struct AttributeLayout {
    first_word: u32,
    stride: u32,
    colour: u32,
    uv: vec2u,
    tangent: u32,
    uv_range_word: vec2u,
}

fn has_attribute(cluster: Cluster, which: u32) -> bool {
    return (cluster.attributes & which) != 0u;
}

fn load_uv_range(word: u32) -> UvRange {
    let minimum = bitcast<vec2f>(vec2u(geometry_word(word), geometry_word(word + 1u)));
    return UvRange(minimum, bitcast<f32>(geometry_word(word + 2u)), geometry_word(word + 3u));
}

fn uv_widths(range: UvRange) -> vec2u {
    return vec2u(range.bits & 0xffu, (range.bits >> 8u) & 0xffu);
}

fn attribute_layout(cluster: Cluster) -> AttributeLayout {
    let skin_words = select(0u, 2u + 2u * cluster.vertex_count, has_attribute(cluster, HAS_SKIN));
    let morph_words = select(0u, cluster.vertex_count, has_attribute(cluster, HAS_MORPHS));
    var word = word_after_positions(cluster) + skin_words + morph_words;
    var places: AttributeLayout;
    places.colour = select(0u, 2u * NORMAL_BITS, has_attribute(cluster, HAS_NORMAL));
    var bit = places.colour + select(0u, 32u, has_attribute(cluster, HAS_COLOUR));
    if has_attribute(cluster, HAS_UV0) {
        let bits = uv_widths(load_uv_range(word));
        places.uv.x = bit;
        places.uv_range_word.x = word;
        bit += bits.x + bits.y;
        word += 4u;
    }
    if has_attribute(cluster, HAS_UV1) {
        let bits = uv_widths(load_uv_range(word));
        places.uv.y = bit;
        places.uv_range_word.y = word;
        bit += bits.x + bits.y;
        word += 4u;
    }
    places.tangent = bit;
    places.stride = bit + select(0u, 2u * TANGENT_BITS + 1u, has_attribute(cluster, HAS_TANGENT));
    places.first_word = word;
    return places;
}

fn attribute_bits(places: AttributeLayout, vertex: u32, offset: u32) -> u32 {
    return geometry_bits(places.first_word, vertex * places.stride + offset);
}

fn vertex_normal(places: AttributeLayout, vertex: u32) -> vec3f {
    return decode_direction(attribute_bits(places, vertex, 0u), NORMAL_BITS);
}

fn vertex_colour(places: AttributeLayout, vertex: u32) -> vec4f {
    let stored = unpack4x8unorm(attribute_bits(places, vertex, places.colour));
    return vec4f(srgb_to_linear(stored.rgb), stored.a);
}

fn vertex_uv(places: AttributeLayout, vertex: u32, uv_set: u32) -> vec2f {
    let range = load_uv_range(places.uv_range_word[uv_set]);
    let widths = uv_widths(range);
    let u = low_bits(attribute_bits(places, vertex, places.uv[uv_set]), widths.x);
    let v = low_bits(attribute_bits(places, vertex, places.uv[uv_set] + widths.x), widths.y);
    return range.minimum + vec2f(f32(u), f32(v)) * range.step;
}

// w is the bitangent's sign.
fn vertex_tangent(places: AttributeLayout, vertex: u32) -> vec4f {
    let bits = attribute_bits(places, vertex, places.tangent);
    let is_negative = ((bits >> (2u * TANGENT_BITS)) & 1u) != 0u;
    return vec4f(decode_direction(bits, TANGENT_BITS), select(1.0, -1.0, is_negative));
}

fn has_uv_set(cluster: Cluster, uv_set: u32) -> bool {
    return has_attribute(cluster, select(HAS_UV0, HAS_UV1, uv_set == 1u));
}
