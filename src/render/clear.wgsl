// Starts a frame: empties the picture, the counters and the queues.
#include <visibility_shared.wgsl>

#resource var<storage, read_write> depth: array<vec4u>;
#resource var<storage, read_write> ids: array<vec4u>;
#resource var<storage, read_write> state: array<u32>;
#resource var<storage, read_write> queues: array<u32>;

@compute @workgroup_size(CLEAR_WORKGROUP)
fn main(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) workgroups: vec3u) {
    let index = id.y * workgroups.x * CLEAR_WORKGROUP + id.x;
    if index < arrayLength(&depth) {
        depth[index] = vec4u(0u);
    }
    if index < arrayLength(&ids) {
        ids[index] = vec4u(0u);
    }
    if index < arrayLength(&state) {
        state[index] = 0u;
    }
    if index < QUEUE_HEADER_WORDS {
        queues[index] = 0u;
    }
}
