// The scene's instances and their materials, as the selected view's world has them.
#include <camera.wgsl>
#include <poses.wgsl>

fn load_instance(slot: u32) -> InstanceRecord {
    return instances[in_world(views.instances, slot)];
}

fn drawn_material(instance: InstanceRecord, cluster_row: u32) -> u32 {
    return in_world(views.materials, cluster_material(instance, cluster_row));
}
