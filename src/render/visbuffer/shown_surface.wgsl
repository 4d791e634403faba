// The normal and the motion of whatever a pixel's id stands for, whoever drew it.
#include <depth_normal.wgsl>
#include <motion.wgsl>
#include <surface_data.wgsl>
#include <visbuffer.wgsl>

#optional var<storage, read> instances_before_move: array<InstanceRecord>;

// The nearest opaque forward draw's, whose motion is only its own.
#optional var forward_surface: texture_2d<u32>;

fn has_jumped(now: InstanceRecord, before: InstanceRecord) -> bool {
    return now.flags / INSTANCE_JUMP != before.flags / INSTANCE_JUMP;
}

fn has_moved(now: InstanceRecord, before: InstanceRecord) -> bool {
    let has_turned = (now.x_axis != before.x_axis) | (now.y_axis != before.y_axis) | (now.z_axis != before.z_axis);
    return any(has_turned | (now.origin != before.origin));
}

// How far it has moved on screen by itself, in pixels.
fn own_motion(id: u32, pixel: vec2u) -> vec2f {
    if is_forward(id) {
        let drawn = unpack_surface_data(textureLoad(forward_surface, pixel, 0));
        // A blended draw has none.
        return select(vec2f(0.0), drawn.motion, drawn.id == shown_id(id));
    }
    if id == 0u || is_foreign(id) {
        return vec2f(0.0);
    }
    let now = load_instance(id_instance(id));
    var before = now;
    if frame.has_moved_instances != 0u {
        before = instances_before_move[in_world(views.instances, id_instance(id))];
    }
    let earlier_bones = bones_row_in_round(now, frame.last_round);
    if has_jumped(now, before) || (!has_moved(now, before) && earlier_bones == instance_bones_row(now)) {
        return vec2f(0.0);
    }
    let hit = find_hit(id, vec2f(pixel) + 0.5);
    let earlier_point = point_between(hit_corners(hit, earlier_bones), hit.barycentrics);
    return motion_between(hit.pixel, place_point(place_instance(before, camera.eye), earlier_point), hit.point);
}

// Of the side that shows, without its material's maps. The surface must be the opaque one, unless it is an instance's.
fn shown_normal(id: u32, pixel: vec2u) -> vec3f {
    if is_forward(id) {
        return unpack_surface_data(textureLoad(forward_surface, pixel, 0)).normal;
    }
    if is_foreign(id) {
        return normal_from_depth(vec2i(pixel));
    }
    let hit = find_hit(id, vec2f(pixel) + 0.5);
    return hit_normal(hit) * select(1.0, -1.0, hit.is_back);
}
