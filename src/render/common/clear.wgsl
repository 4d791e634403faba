// Zeroes the start of a buffer, as far as its workgroups reach. Unlike the encoder's own command, this runs inside a
// pass, where it is timed.
#include <visibility_shared.wgsl>

#resource var<storage, read_write> cleared: array<vec4u>;

@compute @workgroup_size(CLEAR_WORKGROUP)
fn main(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) workgroups: vec3u) {
    let index = (id.z * workgroups.y + id.y) * workgroups.x * CLEAR_WORKGROUP + id.x;
    if index < arrayLength(&cleared) {
        cleared[index] = vec4u(0u);
    }
}
