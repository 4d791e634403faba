// The sRGB transfer function.

fn srgb_to_linear(encoded: vec3f) -> vec3f {
    return select(pow((encoded + 0.055) / 1.055, vec3f(2.4)), encoded / 12.92, encoded <= vec3f(0.04045));
}

fn linear_to_srgb(colour: vec3f) -> vec3f {
    let curved = 1.055 * pow(max(colour, vec3f(1e-6)), vec3f(1.0 / 2.4)) - 0.055;
    return select(curved, colour * 12.92, colour <= vec3f(0.0031308));
}
