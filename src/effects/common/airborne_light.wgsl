// Light on what hangs in the air and has no normal. Radiances are of white matter, multiplied by the exposure.
#include <tessera.wgsl>

fn airborne_sun_visibility(position: vec3f) -> f32 {
    return sun_visibility(position - camera.eye, camera.sun_direction, 0.0);
}

// Brightest when seen against the sun, by a lobe of Henyey and Greenstein's.
fn airborne_sunlight(to_eye: vec3f) -> vec3f {
    const FORWARDNESS = 0.55;
    let cosine = -dot(to_eye, camera.sun_direction);
    let lobe = (1.0 - FORWARDNESS * FORWARDNESS) / pow(1.0 + FORWARDNESS * (FORWARDNESS - 2.0 * cosine), 1.5);
    return camera.sun_irradiance * frame.environment.exposure * (0.75 + 0.2 * lobe) / PI;
}

// The faces of a matte tetrahedron together catch nearly the same light from every direction.
fn airborne_lamplight(position: vec3f) -> vec3f {
    let point = position - camera.eye;
    var sum = vec3f(0.0);
    for (var face = 0u; face < 4u && frame.light_count > 0u && dot(point, camera.forward) > 0.0; face++) {
        let signs = select(vec2f(-1.0), vec2f(1.0), (vec2u(face) & vec2u(1u, 2u)) != vec2u(0u));
        var response: Brdf;
        response.normal = normalize(vec3f(signs, signs.x * signs.y));
        response.to_eye = response.normal;
        response.roughness = 1.0;
        response.diffuse = vec3f(0.5);
        sum += evaluate_punctual_lights(Surface(), response, point);
    }
    return sum * frame.environment.exposure;
}
