// Packs the pages' priorities into bytes for the host: each the highest among the view's and its shadow maps'.
#include <frame.wgsl>
#include <visibility_shared.wgsl>

// A list for the view, and then one for each cascade.
#resource var<storage, read> page_priorities: array<vec4u>;
#resource var<storage, read_write> packed_priorities: array<u32>;

@compute @workgroup_size(PRIORITY_WORKGROUP)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let list_length = arrayLength(&packed_priorities);
    var highest = vec4u(0u);
    for (var list = 0u; list <= frame.used_cascades; list++) {
        highest = max(highest, page_priorities[list * list_length + id.x]);
    }
    packed_priorities[id.x] = dot(highest, vec4u(1u, 1u << 8u, 1u << 16u, 1u << 24u));
}
