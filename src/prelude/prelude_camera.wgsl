// The camera and the spaces. Positions are in the scene's space, where the renderer's own are relative to the eye.
#include <camera.wgsl>
#include <camera_enums.wgsl>
#include <frame.wgsl>

alias TessCamera = ViewCamera;

#if BATCH
var<private> tess_camera: TessCamera;
#else
#resource var<uniform> tess_camera: TessCamera;
#endif

fn tess_project(position: vec3f) -> vec4f {
    return project_to_picture(position - camera.eye);
}

fn tess_screen_uv(position: vec3f) -> vec2f {
    let clip = tess_project(position);
    return ndc_to_pixel(clip.xy / clip.w) / vec2f(views.size);
}

fn tess_pixel_to_clip(pixel: vec2f) -> vec2f {
    return pixel_to_ndc(pixel);
}

fn tess_is_in_picture(pixel: vec2u) -> bool {
#if OVERLAY
    return all(pixel < views.size);
#else
    return all(pixel < views.size) && has_ray(vec2f(pixel) + 0.5);
#endif
}

fn tess_linear_depth(depth_value: f32) -> f32 {
    return depth_to_distance(depth_value);
}

fn tess_depth_of(position: vec3f) -> f32 {
    return distance_to_depth(dot(position - camera.eye, camera.forward));
}

fn tess_position_at(pixel: vec2f, depth_value: f32) -> vec3f {
    return camera.eye + point_at(pixel, depth_value);
}

struct TessRay {
    origin: vec3f,
    direction: vec3f, // Of unit length.
}

fn tess_ray(pixel: vec2f) -> TessRay {
    let ray = pixel_ray(pixel);
    return TessRay(camera.eye + ray.origin, normalize(ray.direction));
}

fn tess_to_eye(position: vec3f) -> vec3f {
    if camera.is_orthographic != 0u {
        return -camera.forward;
    }
    return normalize(camera.eye - position);
}

fn tess_pixel_size(position: vec3f) -> f32 {
    return pixel_height_at(position - camera.eye);
}

fn tess_direction_to_scene(direction: vec3f) -> vec3f {
    return frame.space.x_axis * direction.x + frame.space.y_axis * direction.y + frame.space.z_axis * direction.z;
}

fn tess_direction_from_scene(direction: vec3f) -> vec3f {
    return direction * mat3x3f(frame.space.x_axis, frame.space.y_axis, frame.space.z_axis);
}

fn tess_to_scene(position: vec3f) -> vec3f {
    return tess_direction_to_scene(position - frame.space.origin) * frame.space.unit;
}

fn tess_from_scene(position: vec3f) -> vec3f {
    return tess_direction_from_scene(position) / frame.space.unit + frame.space.origin;
}
