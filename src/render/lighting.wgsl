// The lighting function: glTF's metal-roughness model under the environment's sun and hemispheric ambient.
#include <frame.wgsl>
#include <surface.wgsl>

const PI = 3.14159265;

fn ambient_radiance(direction: vec3f) -> vec3f {
    return mix(frame.environment.ground_radiance.rgb, frame.environment.sky_radiance.rgb, direction.y * 0.5 + 0.5);
}

fn specular_lobe(alpha: f32, to_light: f32, to_eye: f32, to_half: f32) -> f32 {
    let alpha_squared = alpha * alpha;
    let spread = to_half * to_half * (alpha_squared - 1.0) + 1.0;
    let distribution = alpha_squared / (PI * spread * spread);
    let visibility = 0.5 / mix(2.0 * to_light * to_eye, to_light + to_eye, alpha);
    return distribution * visibility;
}

fn light_surface(surface: Surface, to_eye: vec3f) -> vec3f {
    let sun = frame.environment.sun_direction;
    let half_vector = direction_or(sun + to_eye, surface.normal);
    let facing_sun = saturate(dot(surface.normal, sun));
    let facing_eye = max(abs(dot(surface.normal, to_eye)), 1e-3);
    let reflectance = mix(vec3f(0.04), surface.base_colour, surface.metalness);
    let diffuse = surface.base_colour * (1.0 - surface.metalness);
    let fresnel = mix(reflectance, vec3f(1.0), pow(1.0 - saturate(dot(half_vector, to_eye)) * 0.9999, 5.0));
    let alpha = max(surface.roughness * surface.roughness, 0.004);
    let highlight = specular_lobe(alpha, facing_sun, facing_eye, saturate(dot(surface.normal, half_vector)));
    let direct = mix(diffuse / PI, vec3f(highlight), fresnel) * frame.environment.sun_irradiance * facing_sun;
    let mirrored = ambient_radiance(reflect(-to_eye, surface.normal));
    return direct + mix(diffuse * ambient_radiance(surface.normal), mirrored, reflectance) + surface.emission;
}
