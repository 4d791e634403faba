// Lists the triangles of the clusters that a camera has chosen: a thread for each candidate. An entry is the instance
// with the triangle in the bits below, and the cluster's row.
#include <instances.wgsl>
#include <indirect_args.wgsl>

struct WorldTriangles {
    count: atomic<u32>,
    unused: u32,
    entries: array<vec2u>,
}

#resource var<uniform> args: IndirectArgs;
#resource var<storage, read> candidates: array<Candidate>;
#resource var<storage, read_write> world_triangles: WorldTriangles;

@compute @workgroup_size(CULL_WORKGROUP)
fn main(@builtin(workgroup_id) workgroup_id: vec3u, @builtin(local_invocation_index) thread: u32) {
    let index = workgroup_number(args, workgroup_id) * CULL_WORKGROUP + thread;
    if index >= args.count || candidates[index].pair_word >> CULL_RESULT_SHIFT != CULL_RESULT_EARLY {
        return;
    }
    let candidate = candidates[index];
    let count = cluster_triangle_count(load_cluster_record(candidate.cluster_row));
    let first = atomicAdd(&world_triangles.count, count);
    let instance = candidate.pair_word & CANDIDATE_PAIR_MASK;
    for (var triangle = 0u; triangle < count; triangle++) {
        let owner = (instance << PIXEL_TRIANGLE_BITS) | triangle;
        world_triangles.entries[first + triangle] = vec2u(owner, candidate.cluster_row);
    }
}
