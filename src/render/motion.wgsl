// Motion vectors.
#include <camera.wgsl>
#include <frame.wgsl>

// How far a point that stands still, and shows at `pixel`, has moved since the last frame, in fractions of the picture,
// without either frame's jitter. A direction, with a w of 0, stands for the sky.
fn camera_motion_of(pixel: vec2f, point: vec4f) -> vec2f {
    let before = frame.to_previous_frame * point;
    if before.w <= 0.0 {
        // It was behind the camera, or is an orthographic view's sky.
        return vec2f(f32(camera.is_orthographic == 0u) * 2.0);
    }
    return (pixel_to_ndc(pixel) - camera.jitter - before.xy / before.w) * vec2f(0.5, -0.5);
}

#if !MAKES_MOTION
#resource var instance_motion: texture_2d<f32>;

// The same for the nearest surface at the pixel, which may have moved by itself.
fn motion_of(pixel: vec2f, point: vec4f) -> vec2f {
    var motion = camera_motion_of(pixel, point);
    if frame.has_instance_motion != 0u {
        motion += textureLoad(instance_motion, vec2u(pixel), 0).xy / vec2f(camera.size);
    }
    return motion;
}
#endif
