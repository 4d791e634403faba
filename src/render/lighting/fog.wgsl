// The air and the water between the eye and a point: even fog, exponential height fog and Beer-Lambert absorption.
#include <camera.wgsl>
#include <upright.wgsl>

// Radiance from the point arrives multiplied by `through`, with `glow` added.
struct Veil {
    through: vec3f,
    glow: vec3f,
}

// The height fog's optical depth along a straight stretch, from one height to another.
fn height_fog_depth(start: f32, end: f32, span: f32) -> f32 {
    let thickness = frame.environment.fog_thickness;
    let lowest = clamp((min(start, end) - frame.environment.fog_height) / thickness, -30.0, 60.0);
    let rise = max(abs(end - start) / thickness, 1e-3);
    return frame.environment.fog_height_density * span * exp(-lowest) * (1.0 - exp(-min(rise, 60.0))) / rise;
}

// `start` and `end` are relative to the eye. `density` is that of the even fog.
fn veil_between(start: vec3f, end: vec3f, density: f32) -> Veil {
    let has_water = any(frame.environment.water_absorption > vec3f(0.0)) && frame.environment.has_water_surface == 0u;
    if density + frame.environment.fog_height_density == 0.0 && !has_water {
        return Veil(vec3f(1.0), vec3f(0.0));
    }
    let span = distance(start, end);
    var heights = vec2f(upright(start).y, upright(end).y) + upright(camera.eye).y;
    var wet = 0.0;
    var starts_wet = false;
    if has_water {
        let level = frame.environment.water_level;
        let lowest = min(heights.x, heights.y);
        wet = saturate((level - lowest) / max(abs(heights.x - heights.y), 1e-20));
        starts_wet = heights.x < level;
        heights = max(heights, vec2f(level));
    }
    let dry_span = span * (1.0 - wet);
    let air = exp(-min(density * dry_span + height_fog_depth(heights.x, heights.y, dry_span), 60.0));
    let water = exp(-min(frame.environment.water_absorption * span * wet, vec3f(60.0)));
    let air_glow = frame.environment.fog_radiance * (1.0 - air);
    let water_glow = frame.environment.water_radiance * (1.0 - water);
    return Veil(air * water, select(air_glow + air * water_glow, water_glow + water * air_glow, starts_wet));
}

fn surface_veil(pixel: vec2f, point: vec3f) -> Veil {
    return veil_between(pixel_ray(pixel).origin, point, frame.environment.fog_density);
}

fn sky_veil(ray: Ray) -> Veil {
    const FAR_AWAY = 1e9;
    return veil_between(ray.origin, ray.origin + ray.direction * FAR_AWAY, 0.0);
}
