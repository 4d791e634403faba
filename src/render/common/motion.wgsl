// Motion vectors, by reprojection into the last frame.
#include <camera.wgsl>
#include <frame.wgsl>

fn to_previous_frame() -> mat4x4f {
#if BATCH
    return load_motion_record(MOTION_ROW).to_previous_frame;
#else
    return frame.motion.to_previous_frame;
#endif
}

// How far a point that stands still, and shows at `pixel`, has moved since the last frame, in fractions of the picture,
// without either frame's jitter. A direction, with a w of 0, stands for the sky.
fn camera_motion_of(pixel: vec2f, point: vec4f) -> vec2f {
    var before = to_previous_frame() * point;
#if LENS
    let image = through_lens(previous_lens(), before);
    before = select(vec4f(0.0), image.clip, image.is_seen);
#endif
    if before.w <= 0.0 {
        // It was behind the camera or beyond its lens, or is an orthographic view's sky.
        return vec2f(f32(camera.is_orthographic == 0u) * 2.0);
    }
    return (pixel_to_ndc(pixel) - views.jitter - before.xy / before.w) * vec2f(0.5, -0.5);
}

// The part of a point's motion that comes of its having been elsewhere, in pixels.
fn motion_between(pixel: vec2f, before: vec3f, now: vec3f) -> vec2f {
    let moved = camera_motion_of(pixel, vec4f(before, 1.0)) - camera_motion_of(pixel, vec4f(now, 1.0));
    return moved * vec2f(views.size);
}

#optional var instance_motion: texture_2d<f32>;

// That part for the nearest surface at a pixel.
fn stored_motion(pixel: vec2u) -> vec2f {
    if frame.has_own_motion == 0u {
        return vec2f(0.0);
    }
    return textureLoad(instance_motion, picture_texel(pixel), 0).xy;
}

// All of that surface's motion, in fractions of the picture.
fn motion_of(pixel: vec2f, point: vec4f) -> vec2f {
    return camera_motion_of(pixel, point) + stored_motion(vec2u(pixel)) / vec2f(views.size);
}
