// The environment's axes, in which Y is up whichever axis the scene has.
#include <frame.wgsl>

// The twin of tess_to_upright.
fn upright(vector: vec3f) -> vec3f {
    let up = frame.environment.up;
    return vec3f(mix(vector.x, -vector.y, up.x), dot(vector, up), mix(vector.z, -vector.y, up.z));
}
