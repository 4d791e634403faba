// What a pose does to an instance's bounds and errors. Without the define POSES, the scene can have none.
#include <instances.wgsl>
#include <pose_shared.wgsl>
#include <skin.wgsl>

fn is_posed(instance: InstanceRecord) -> bool {
#if POSES
    return instance.pose_row != 0u;
#else
    return false;
#endif
}

// Zero if it has none.
fn instance_bones_row(instance: InstanceRecord) -> u32 {
    if is_posed(instance) {
        return load_pose_record(instance.pose_row).bones_row;
    }
    return 0u;
}

// As the frame of that round drew them.
fn bones_row_in_round(instance: InstanceRecord, round: u32) -> u32 {
    if !is_posed(instance) {
        return 0u;
    }
    let pose = load_pose_record(instance.pose_row);
    return select(pose.bones_row, pose.earlier_bones_row, bitcast<i32>(pose.round - round) > 0);
}

fn instance_tint(instance: InstanceRecord) -> vec3f {
    if !is_posed(instance) {
        return vec3f(1.0);
    }
    let packed = vec3u(load_pose_record(instance.pose_row).tint);
    return vec3f((packed >> (vec3u(0u, 1u, 2u) * TINT_BITS)) & vec3u((1u << TINT_BITS) - 1u)) / TINT_ONE;
}

fn pose_sphere(pose: PoseRecord) -> vec4f {
    return vec4f(pose.box_centre, length(pose.box_half_size));
}

fn instance_mesh(instance: InstanceRecord) -> MeshRecord {
    var mesh = load_mesh_record(instance.mesh_row);
    if is_posed(instance) {
        let pose = load_pose_record(instance.pose_row);
        mesh.lod_sphere = pose_sphere(pose);
        mesh.box_centre = pose.box_centre;
        mesh.box_half_size = pose.box_half_size;
    }
    return mesh;
}

// A pose could take a group anywhere in its box, so they all count as filling it. Their spheres then nest in any pose,
// which keeps the cut free of cracks.
fn instance_group(instance: InstanceRecord, row: u32) -> GroupRecord {
    var group = load_group_record(row);
    if is_posed(instance) {
        let pose = load_pose_record(instance.pose_row);
        group.lod_sphere = pose_sphere(pose);
        group.box_centre = pose.box_centre;
        group.box_half_size = pose.box_half_size;
        group.error *= select(pose.stretch, 1.0, group.error >= ROOT_ERROR);
        group.least_own_error *= pose.stretch;
    }
    return group;
}

// A blended vertex lies between the places to which its bones would each carry it, so a box around those holds it.
fn posed_cluster_box(pose: PoseRecord, cluster: Cluster, at_rest: Box) -> Box {
    let list = word_after_positions(cluster);
    let bones = vec2u(geometry_word(list), geometry_word(list + 1u));
    if all(bones == vec2u(MANY_BONES, 0u)) {
        return Box(pose.box_centre, pose.box_half_size);
    }
    var morphed = at_rest;
#if MORPHS
    if has_attribute(cluster, HAS_MORPHS) {
        let morphs = pose_morphs(pose.bones_row);
        morphed = Box(at_rest.centre + morphs.offset_centre, at_rest.half_size + morphs.offset_half_size);
    }
#endif
    var low = vec3f(1e30);
    var high = vec3f(-1e30);
    var last = 0xffffffffu;
    for (var place = 0u; place < CLUSTER_BONES; place++) {
        let bone = (select(bones.x, bones.y, place >= 4u) >> (8u * (place & 3u))) & 0xffu;
        if bone == last {
            break;
        }
        let carried = skin_box(load_bone(pose.bones_row, bone), morphed);
        low = min(low, carried.centre - carried.half_size);
        high = max(high, carried.centre + carried.half_size);
        last = bone;
    }
    let margin = POSE_MARGIN * length(abs(pose.box_centre) + pose.box_half_size);
    low = max(low - margin, pose.box_centre - pose.box_half_size);
    high = min(high + margin, pose.box_centre + pose.box_half_size);
    return Box((low + high) * 0.5, abs(high - low) * 0.5);
}

fn instance_cluster_box(instance: InstanceRecord, row: u32) -> Box {
    let box = cluster_box(load_cluster_record(row));
    if is_posed(instance) {
        return posed_cluster_box(load_pose_record(instance.pose_row), open_cluster(row), box);
    }
    return box;
}
