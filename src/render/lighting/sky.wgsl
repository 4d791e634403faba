// The environment's radiance: the probe image, which is an equirectangular panorama, or else the sky.
// Directions are upright.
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
fn panorama_radiance(image: texture_2d<f32>, direction: vec3f, blur: f32) -> vec3f {
    let uv = direction_to_panorama(direction) + vec2f(frame.environment.probe_rotation / (2.0 * PI), 0.0);
    let level = log2(max(blur * f32(textureDimensions(image).y) / PI, 1.0));
    return textureSampleLevel(image, panorama_sampler, uv, level).rgb * frame.environment.probe_gain;
}

fn sky_gradient(direction: vec3f) -> vec3f {
    let horizon = frame.environment.horizon_radiance;
    if direction.y < 0.0 {
        return mix(horizon, frame.environment.ground_radiance, smoothstep(0.0, 0.7, -direction.y));
    }
    let haze = (1.0 - direction.y) * (1.0 - direction.y);
    return mix(frame.environment.sky_radiance, horizon, haze * haze * haze);
}

// 1 within `half_size` of zero and 0 outside, blurred in a way that keeps its integral.
fn blurred_band(place: vec2f, half_size: vec2f, blur: f32) -> vec2f {
    let width = vec2f(max(blur, 0.035));
    return smoothstep(-width, width, place + half_size) - smoothstep(-width, width, place - half_size);
}

// A panel whose half-sides are given as tangents.
fn softbox(direction: vec3f, blur: f32, axis: vec3f, half_size: vec2f) -> f32 {
    let local = direction * basis_around(normalize(axis));
    let within = blurred_band(local.xy / max(local.z, 1e-3), half_size, blur);
    return within.x * within.y * step(0.0, local.z);
}

// The backdrop as the scene sees it. Metal looks like metal only where it has something to mirror, so besides its lamps
// a studio has dark flags, and a floor that darkens towards the wall.
fn studio_radiance(direction: vec3f, blur: f32, backdrop: vec3f) -> vec3f {
    let key = softbox(direction, blur, vec3f(-0.6, 0.55, 0.6), vec2f(0.36, 0.26));
    let fill = softbox(direction, blur, vec3f(0.9, 0.25, 0.4), vec2f(0.16, 0.42));
    let rim = softbox(direction, blur, vec3f(0.1, 0.6, -0.8), vec2f(0.6, 0.14));
    let front = softbox(direction, blur, vec3f(0.05, 0.2, 1.0), vec2f(0.42, 0.3));
    let left_flag = softbox(direction, blur, vec3f(-1.0, 0.1, 0.15), vec2f(0.4, 0.7));
    let right_flag = softbox(direction, blur, vec3f(0.6, 0.3, 0.75), vec2f(0.13, 0.7));
    let skirting = smoothstep(-0.8, -0.2, direction.y) * blurred_band(vec2f(direction.y + 1.2), vec2f(1.0), blur).x;
    let darkness = 0.8 * max(max(left_flag, right_flag), 0.8 * skirting);
    let lamps = key + 0.7 * fill + 0.9 * rim + 0.1 * front;
    return backdrop * (1.0 - darkness) + frame.environment.softbox_radiance * lamps;
}

// All that lights a surface from one direction, but for the sun itself. `image` stands for the probe image.
fn environment_radiance(image: texture_2d<f32>, direction: vec3f, blur: f32) -> vec3f {
    let ambient = mix(frame.environment.ambient_below, frame.environment.ambient_above, direction.y * 0.5 + 0.5);
    if frame.environment.is_lit_by_image != 0u {
        return ambient + panorama_radiance(image, direction, blur);
    }
    if frame.environment.softbox_radiance > 0.0 {
        return studio_radiance(direction, blur, ambient + sky_gradient(direction)) * frame.environment.studio_gain;
    }
    return ambient + sky_gradient(direction);
}
