// The radiance that arrives from far away: the probe image, or else the sky.
#include <frame.wgsl>
#include <maths.wgsl>
#include <samplers.wgsl>

#resource var probe_image: texture_2d<f32>;

fn direction_to_panorama(direction: vec3f) -> vec2f {
    let around = atan2(direction.z, select(direction.x, 1e-9, direction.x == 0.0));
    return vec2f(around / (2.0 * PI) + 0.5, acos(clamp(direction.y, -1.0, 1.0)) / PI);
}

fn panorama_to_direction(uv: vec2f) -> vec3f {
    let around = (uv.x - 0.5) * 2.0 * PI;
    return vec3f(cos(around) * sin(uv.y * PI), cos(uv.y * PI), sin(around) * sin(uv.y * PI));
}

// `blur` is the angle that one sample stands for.
fn probe_image_radiance(direction: vec3f, blur: f32) -> vec3f {
    let uv = direction_to_panorama(direction) + vec2f(frame.environment.probe_rotation / (2.0 * PI), 0.0);
    let level = log2(max(blur * f32(textureDimensions(probe_image).y) / PI, 1.0));
    return textureSampleLevel(probe_image, panorama_sampler, uv, level).rgb * frame.environment.probe_gain;
}

fn sky_gradient(direction: vec3f) -> vec3f {
    let horizon = frame.environment.horizon_radiance;
    if direction.y < 0.0 {
        return mix(horizon, frame.environment.ground_radiance, smoothstep(0.0, 0.7, -direction.y));
    }
    let haze = (1.0 - direction.y) * (1.0 - direction.y);
    return mix(frame.environment.sky_radiance, horizon, haze * haze * haze);
}

// A rounded panel whose half-sides are given as tangents.
fn softbox(direction: vec3f, axis: vec3f, half_size: vec2f) -> f32 {
    let local = direction * basis_around(normalize(axis));
    let within = abs(local.xy) / (half_size * max(local.z, 1e-3));
    let squared = within * within;
    return 1.0 - smoothstep(0.5, 1.3, dot(squared, squared));
}

// All that lights a surface from one direction, but for the sun itself.
fn surrounding_radiance(direction: vec3f, blur: f32) -> vec3f {
    let ambient = mix(frame.environment.ambient_below, frame.environment.ambient_above, direction.y * 0.5 + 0.5);
    if frame.environment.has_probe_image != 0u {
        return ambient + probe_image_radiance(direction, blur);
    }
    var radiance = ambient + sky_gradient(direction);
    if frame.environment.softbox_radiance > 0.0 {
        let key = softbox(direction, vec3f(-0.6, 0.55, 0.6), vec2f(0.3, 0.22));
        let fill = softbox(direction, vec3f(0.9, 0.2, 0.35), vec2f(0.16, 0.42));
        let rim = softbox(direction, vec3f(0.1, 0.6, -0.8), vec2f(0.5, 0.13));
        radiance += frame.environment.softbox_radiance * (key + 0.6 * fill + 0.9 * rim);
    }
    return radiance;
}
