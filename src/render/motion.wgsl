// Motion vectors.
#include <camera.wgsl>
#include <frame.wgsl>

// How far the point that shows at `pixel` has moved since the last frame, in fractions of the picture, without either
// frame's jitter. A direction, with a w of 0, stands for the sky.
fn motion_of(pixel: vec2f, point: vec4f) -> vec2f {
    let before = frame.to_previous_frame * point;
    if before.w <= 0.0 {
        // It was behind the camera, or is an orthographic view's sky.
        return vec2f(f32(camera.is_orthographic == 0u) * 2.0);
    }
    return (pixel_to_ndc(pixel) - camera.jitter - before.xy / before.w) * vec2f(0.5, -0.5);
}
