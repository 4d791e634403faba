// Small arithmetic that many shaders use.

const PI = 3.14159265;

fn largest(vector: vec3f) -> f32 {
    return max(vector.x, max(vector.y, vector.z));
}

// A vector too short to have a direction becomes `otherwise`.
fn direction_or(vector: vec3f, otherwise: vec3f) -> vec3f {
    let longest = largest(abs(vector));
    if longest < 1e-30 {
        return otherwise;
    }
    return normalize(vector / longest);
}

// Three perpendicular unit vectors, the last of which is `axis`.
fn basis_around(axis: vec3f) -> mat3x3f {
    let first = normalize(cross(select(vec3f(0.0, 1.0, 0.0), vec3f(1.0, 0.0, 0.0), abs(axis.y) > 0.99), axis));
    return mat3x3f(first, cross(axis, first), axis);
}

fn scramble(value: u32) -> u32 {
    var mixed = (value + 1u) * 0x9e3779b1u;
    mixed = (mixed ^ (mixed >> 15u)) * 0x85ebca77u;
    return mixed ^ (mixed >> 13u);
}

fn hash_cell(cell: vec3i) -> u32 {
    let bits = bitcast<vec3u>(cell);
    return scramble((bits.x * 0x8da6b343u) ^ (bits.y * 0xd8163841u) ^ (bits.z * 0xcb1ab31fu));
}

// Smooth noise from -1 to 1 with features one unit across: its gradient, and then its value.
fn value_noise(point: vec3f) -> vec4f {
    let cell = vec3i(floor(point));
    let within = fract(point);
    let ease = within * within * (3.0 - 2.0 * within);
    var sum = vec4f(0.0);
    for (var corner = 0u; corner < 8u; corner++) {
        let is_high = (vec3u(corner) & vec3u(1u, 2u, 4u)) != vec3u(0u);
        let weights = select(1.0 - ease, ease, is_high);
        let slopes = select(vec3f(-1.0), vec3f(1.0), is_high) * weights.yzx * weights.zxy;
        let value = f32(hash_cell(cell + vec3i(is_high)) >> 8u) / f32(1u << 23u) - 1.0;
        sum += value * vec4f(slopes, weights.x * weights.y * weights.z);
    }
    return sum * vec4f(6.0 * within * (1.0 - within), 1.0);
}
