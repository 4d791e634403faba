// The colours of the views that show how a frame was made, for either pipeline.
#include <motion.wgsl>
#include <surface.wgsl>

// Never so dark that it could be taken for the background.
fn colour_for(key: u32) -> vec3f {
    return 0.2 + 0.8 * unpack4x8unorm(scramble(key)).rgb;
}

fn hue(turns: f32) -> vec3f {
    return saturate(abs(fract(turns + vec3f(0.0, 2.0, 1.0) / 3.0) * 6.0 - 3.0) - 1.0);
}

fn overdraw_colour(count: u32) -> vec3f {
    // Each doubling goes one step on: blue, green, yellow, red, white.
    let heat = log2(f32(max(count, 1u)));
    let colour = hue(2.0 / 3.0 - min(heat, 1.0) / 3.0 - clamp(heat - 1.0, 0.0, 2.0) / 6.0);
    return mix(colour, vec3f(1.0), saturate(heat - 3.0));
}

// For the modes that are not about clusters. `own_motion` is in pixels.
fn inspect_surface(material: u32, hit: Hit, own_motion: vec2f) -> vec3f {
    switch frame.show {
        case SHOW_ALBEDO, SHOW_NORMAL: {
            let surface = evaluate_surface(material, hit);
            return select(surface.normal * 0.5 + 0.5, linear_to_srgb(surface.base_colour), frame.show == SHOW_ALBEDO);
        }
        case SHOW_DEPTH: {
            let range = camera.distance_range;
            let fraction = (dot(hit.point, camera.forward) - range.x) / max(range.y - range.x, 1e-30);
            return vec3f(mix(1.0, 0.1, saturate(fraction)));
        }
        case SHOW_INSTANCE: {
            return colour_for(hit.id - 1u);
        }
        case SHOW_MATERIAL: {
            return colour_for(material);
        }
        case SHOW_MOTION: {
            let moved = camera_motion_of(hit.pixel, vec4f(hit.point, 1.0)) * vec2f(views.size) + own_motion;
            return (vec3f(4.0 * moved, 0.0) + 128.0) / 255.0;
        }
        default: {
            // A forward draw has no clusters and no levels, and its overdraw is not counted.
            return vec3f(0.5);
        }
    }
}
