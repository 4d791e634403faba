// How far each pixel's surface has moved on screen because its instance has, in pixels.
#include <motion.wgsl>
#include <nearest_surface.wgsl>
#include <visible.wgsl>

#resource var<storage, read> instances_before_move: array<InstanceRecord>;
#resource var instance_motion_out: texture_storage_2d<rgba16float, write>;

// Beyond any picture, and within the range of 16-bit floats.
const FARTHEST_MOVE = 30000.0;

fn has_moved(now: InstanceRecord, before: InstanceRecord) -> bool {
    let has_jumped = now.flags / INSTANCE_JUMP != before.flags / INSTANCE_JUMP;
    let has_turned = (now.x_axis != before.x_axis) | (now.y_axis != before.y_axis) | (now.z_axis != before.z_axis);
    return !has_jumped && any(has_turned | (now.origin != before.origin));
}

fn own_motion(pixel: vec2u) -> vec2f {
    let id = nearest_id(pixel);
    if id == 0u {
        return vec2f(0.0);
    }
    let before = instances_before_move[id_instance(id)];
    if !has_moved(instances[id_instance(id)], before) {
        return vec2f(0.0);
    }
    let centre = vec2f(pixel) + 0.5;
    let hit = find_hit(id, centre);
    let earlier_point = place_point(place_instance(before, camera.eye), hit.local_point);
    let moved = camera_motion_of(centre, vec4f(earlier_point, 1.0)) - camera_motion_of(centre, vec4f(hit.point, 1.0));
    return clamp(moved * vec2f(camera.size), vec2f(-FARTHEST_MOVE), vec2f(FARTHEST_MOVE));
}

@compute @workgroup_size(PIXEL_WORKGROUP, PIXEL_WORKGROUP)
fn main(@builtin(global_invocation_id) pixel: vec3u) {
    if all(pixel.xy < camera.size) {
        textureStore(instance_motion_out, pixel.xy, vec4f(own_motion(pixel.xy), 0.0, 0.0));
    }
}
