// The scene's own order of the triangles that pixel ids name. That of the candidates differs from run to run. The
// including file declares `candidates`.
#include <cluster.wgsl>
#include <pixel_id.wgsl>

// Of opaque surfaces at exactly the same depth, the first shows.
fn precedes(first_id: u32, second_id: u32) -> bool {
    let first = candidates[id_candidate(first_id)];
    let second = candidates[id_candidate(second_id)];
    let first_pair = first.pair_word & CANDIDATE_PAIR_MASK;
    let second_pair = second.pair_word & CANDIDATE_PAIR_MASK;
    if first_pair != second_pair {
        return first_pair < second_pair;
    }
    if first.cluster_row != second.cluster_row {
        // Pages lie wherever there was room, so only the rows within one are in the mesh's order.
        let first_group = load_cluster_record(first.cluster_row).group_offset;
        let second_group = load_cluster_record(second.cluster_row).group_offset;
        if first_group != second_group {
            return first_group < second_group;
        }
        return first.cluster_row < second.cluster_row;
    }
    return first_id < second_id;
}

// Of blended surfaces in one plane, the later lies on top, as if they were painted in turn. Within a mesh its material
// slots come first, since the order of its clusters changes from place to place.
fn lies_over(upper_id: u32, lower_id: u32) -> bool {
    let upper = candidates[id_candidate(upper_id)];
    let lower = candidates[id_candidate(lower_id)];
    if ((upper.pair_word ^ lower.pair_word) & CANDIDATE_PAIR_MASK) == 0u {
        let upper_slot = load_cluster_record(upper.cluster_row).material_slot;
        let lower_slot = load_cluster_record(lower.cluster_row).material_slot;
        if upper_slot != lower_slot {
            return upper_slot > lower_slot;
        }
    }
    return precedes(lower_id, upper_id);
}
