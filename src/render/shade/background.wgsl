// Shades the pixels where nothing is. Only the environment is drawn here; a plain colour goes in after the tone
// curve.
#include <binned.wgsl>
#include <fog.wgsl>
#include <sky.wgsl>

// A glow and a disc, which are for looks: the sun's light on surfaces comes from lighting.wgsl.
fn sun_in_sky(direction: vec3f) -> vec3f {
    let angle = distance(direction, upright(camera.sun_direction));
    let disc = 12.0 * (1.0 - smoothstep(0.008, 0.012, angle));
    let glow = 0.25 * exp(-angle * 18.0) + 0.07 * exp(-angle * 3.5);
    return camera.sun_irradiance * (disc + glow) * smoothstep(-0.02, 0.04, direction.y);
}

fn stars(direction: vec3f, pixel_angle: f32) -> f32 {
    const CELLS = 70.0;
    let cell = floor(direction * CELLS);
    let random = unpack4x8unorm(hash_cell(vec3i(cell)));
    let star = normalize(cell + 0.2 + 0.6 * random.xyz);
    let radius = max(pixel_angle, 0.0007);
    let spot = saturate(1.0 - distance(direction, star) / radius) * (0.0007 * 0.0007) / (radius * radius);
    return spot * pow(random.w + 0.01, 14.0) * 1.2 * smoothstep(0.0, 0.3, direction.y);
}

fn add_clouds(behind: vec3f, direction: vec3f) -> vec3f {
    // A flat layer, curved down a little so that it meets the horizon.
    var point = vec3f(direction.xz / (direction.y + 0.18) * 1.7, 0.5);
    var noise = vec4f(0.0);
    var height = 0.55;
    for (var octave = 0; octave < 5; octave++) {
        noise += value_noise(point) * height;
        point = vec3f(1.7 * point.x + 1.4 * point.y, 1.7 * point.y - 1.4 * point.x, point.z + 7.0);
        height *= 0.52;
    }
    let thickness = noise.w + 1.3 * frame.environment.cloud_cover - 0.6;
    let sun = upright(camera.sun_direction);
    let sunlit = saturate(0.75 - 0.7 * thickness - 0.3 * dot(noise.xy, sun.xz));
    let shade = mix(frame.environment.sky_radiance, frame.environment.horizon_radiance, 0.6) * (0.7 + 0.3 * sunlit);
    let cloud = shade + camera.sun_irradiance * sunlit * (0.15 + 0.06 * dot(direction, sun));
    return mix(behind, cloud, smoothstep(0.0, 0.35, thickness) * smoothstep(0.0, 0.18, direction.y));
}

fn background_radiance(direction: vec3f) -> vec3f {
    let pixel_angle = 1.0 / camera.pixels_per_unit;
    if frame.environment.has_probe_image != 0u {
        return panorama_radiance(probe_image, direction, select(pixel_angle, 1.0, camera.is_orthographic != 0u));
    }
    var radiance = sky_gradient(direction);
    if frame.environment.softbox_radiance > 0.0 || camera.is_orthographic != 0u {
        // A studio is indoors, and in parallel projection one point of the sky fills the picture.
        return radiance;
    }
    radiance += sun_in_sky(direction);
    if frame.environment.night > 0.0 {
        radiance += frame.environment.night * frame.environment.night * stars(direction, pixel_angle);
    }
    if frame.environment.cloud_cover > 0.0 && direction.y > 0.0 {
        radiance = add_clouds(radiance, direction);
    }
    return radiance;
}

fn shade(pixel: vec2u) -> vec4f {
    if frame.background != BACKGROUND_SKY {
        return vec4f(0.0);
    }
    if !has_ray(vec2f(pixel) + 0.5) {
        return vec4f(0.0, 0.0, 0.0, 1.0);
    }
    let ray = pixel_ray(vec2f(pixel) + 0.5);
    let veil = sky_veil(ray);
    let radiance = background_radiance(upright(normalize(ray.direction))) * veil.through + veil.glow;
    return vec4f(radiance * frame.environment.exposure, 1.0);
}
