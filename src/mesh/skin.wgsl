// The deformation function, morph targets and then linear blend skinning (LBS), through which every pass takes a posed
// vertex. morph.h and skin.h are its twins. Without the define MORPHS, no pose has weights.
#include <cluster.wgsl>

// Its columns are the rows of a tess_bone, so that a point is multiplied from the left.
fn load_bone(bones_row: u32, bone: u32) -> mat3x4f {
    let row = bones_row + bone * BONE_ROWS;
    return mat3x4f(bitcast<vec4f>(geometry_row(row)), bitcast<vec4f>(geometry_row(row + 1u)),
        bitcast<vec4f>(geometry_row(row + 2u)));
}

fn influence_bones(influence: vec2u) -> vec4u {
    return (vec4u(influence.x) >> vec4u(0u, 8u, 16u, 24u)) & vec4u(0xffu);
}

fn influence_weights(influence: vec2u) -> vec4f {
    let stored = (vec3u(influence.y) >> (vec3u(0u, 1u, 2u) * WEIGHT_BITS)) & vec3u((1u << WEIGHT_BITS) - 1u);
    return vec4f(vec4u(WEIGHT_TOTAL - stored.x - stored.y - stored.z, stored)) * (1.0 / f32(WEIGHT_TOTAL));
}

fn add_bone(blend: mat3x4f, bone: mat3x4f, weight: f32) -> mat3x4f {
    let share = vec4f(weight);
    return mat3x4f(fma(bone[0], share, blend[0]), fma(bone[1], share, blend[1]), fma(bone[2], share, blend[2]));
}

// This and skin_point are spelt out with fma, so that every shader rounds a vertex alike.
fn blend_bones(bones_row: u32, influence: vec2u) -> mat3x4f {
    let bones = influence_bones(influence);
    let weights = influence_weights(influence);
    var blend = load_bone(bones_row, bones.x) * weights.x;
    if weights.y > 0.0 {
        blend = add_bone(blend, load_bone(bones_row, bones.y), weights.y);
    }
    if weights.z > 0.0 {
        blend = add_bone(blend, load_bone(bones_row, bones.z), weights.z);
        blend = add_bone(blend, load_bone(bones_row, bones.w), weights.w);
    }
    return blend;
}

fn skin_point(bone: mat3x4f, point: vec3f) -> vec3f {
    let columns = transpose(bone);
    return fma(columns[2], point.zzz, fma(columns[1], point.yyy, fma(columns[0], point.xxx, columns[3])));
}

fn skin_direction(bone: mat3x4f, direction: vec3f) -> vec3f {
    return vec4f(direction, 0.0) * bone;
}

// By the matrix of cofactors, which keeps it square to a squashed surface. The result has unit length, or none.
fn skin_normal(bone: mat3x4f, normal: vec3f) -> vec3f {
    let cofactors = mat3x3f(cross(bone[1].xyz, bone[2].xyz), cross(bone[2].xyz, bone[0].xyz),
        cross(bone[0].xyz, bone[1].xyz));
    let carried = normal * cofactors;
    return carried / max(length(carried), 1e-30);
}

fn skin_box(bone: mat3x4f, box: Box) -> Box {
    let spans = mat3x3f(abs(bone[0].xyz), abs(bone[1].xyz), abs(bone[2].xyz));
    return Box(skin_point(bone, box.centre), box.half_size * spans);
}

fn vertex_influence(cluster: Cluster, vertex: u32) -> vec2u {
    let word = word_after_positions(cluster) + 2u + 2u * vertex;
    return vec2u(geometry_word(word), geometry_word(word + 1u));
}

fn vertex_blend(cluster: Cluster, bones_row: u32, vertex: u32) -> mat3x4f {
    return blend_bones(bones_row, vertex_influence(cluster, vertex));
}

fn pose_morphs(bones_row: u32) -> MorphRecord {
    return load_morph_record(bones_row - MORPH_RECORD_ROWS);
}

// The words of a morph table's entry.
const MORPH_POSITION = 0u;
const MORPH_NORMAL = 3u;
const MORPH_TANGENT = 4u;

fn load_morph_offset(entry: u32, part: u32) -> vec3f {
    if part == MORPH_POSITION {
        return bitcast<vec3f>(vec3u(geometry_word(entry), geometry_word(entry + 1u), geometry_word(entry + 2u)));
    }
    let packed = vec3u(geometry_word(entry + part));
    let codes = (packed >> (vec3u(0u, 1u, 2u) * MORPH_BITS)) & vec3u((1u << MORPH_BITS) - 1u);
    return (vec3f(codes) - f32(MORPH_ZERO)) * MORPH_STEP;
}

// A position, a normal or a tangent, with what the pose's weights add to it.
fn morph_vertex(cluster: Cluster, bones_row: u32, vertex: u32, part: u32, at_rest: vec3f) -> vec3f {
    var sum = at_rest;
#if MORPHS
    if has_attribute(cluster, HAS_MORPHS) {
        let morphs = pose_morphs(bones_row);
        let directory = geometry_word(word_after_positions(cluster) + 2u + 2u * cluster.vertex_count + vertex);
        let weights = 4u * (bones_row - MORPH_RECORD_ROWS - (morphs.weight_count + 1u) / 2u);
        let count = select(morphs.weight_count, 0u, directory == 0u);
        for (var index = 0u; index < count; index++) {
            let number = geometry_word(weights + 2u * index);
            let pair = morphs.table_word + directory + 2u * (number >> 5u);
            let moving = geometry_word(pair);
            let bit = 1u << (number & 31u);
            if (moving & bit) != 0u {
                let entry = geometry_word(pair + 1u) + countOneBits(moving & (bit - 1u)) * MORPH_ENTRY_WORDS;
                let weight = bitcast<f32>(geometry_word(weights + 2u * index + 1u));
                sum = fma(load_morph_offset(morphs.table_word + entry, part), vec3f(weight), sum);
            }
        }
    }
#endif
    return sum;
}

// `bones_row` is zero for a mesh that is rigid or at rest.
fn posed_position(cluster: Cluster, bones_row: u32, vertex: u32) -> vec3f {
    let position = cluster_position(cluster, vertex);
#if POSES
    if bones_row != 0u {
        let morphed = morph_vertex(cluster, bones_row, vertex, MORPH_POSITION, position);
        return skin_point(vertex_blend(cluster, bones_row, vertex), morphed);
    }
#endif
    return position;
}
