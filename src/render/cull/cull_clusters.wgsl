// A thread for each candidate: decides whether it is in the cut, culls it, and queues it for a rasteriser.
// In the late phase it also retests the earlier candidates that last frame's depth had hidden.
#include <lod_error.wgsl>
#include <indirect_args.wgsl>
#include <materials.wgsl>
#include <occlusion.wgsl>
#include <queues.wgsl>
#include <counters.wgsl>

#resource var<uniform> args: IndirectArgs;
#resource var<storage, read_write> candidates: array<Candidate>;

// A group's clusters and those that replace them both ask this of the same record, so they never disagree. Where
// the group's page is absent, its replacement has to do.
fn is_too_coarse(instance: InstanceRecord, placement: Placement, group_offset: u32) -> bool {
    let group = instance_group(instance, instance.mesh_row + group_offset);
    let nearest = sphere_distances(placement, group.lod_sphere).x;
    return group.clusters_offset != 0u && screen_space_error(placement, group.error, nearest) > args.threshold;
}

fn is_in_cut(instance: InstanceRecord, placement: Placement, cluster: ClusterRecord) -> bool {
    if !is_too_coarse(instance, placement, cluster.group_offset) {
        return false;
    }
    return cluster.source_group_offset == 0u || !is_too_coarse(instance, placement, cluster.source_group_offset);
}

// Back-face culling by a cone of normals (Shirman and Abi-Ezzi, 1993). Which side of a triangle the eye is on survives
// any affine map, so the eye is taken into the mesh's space, where the cone is exact. The inverse transform is used
// without its division by the determinant, which may be zero; that only scales both sides of the comparison.
fn is_cone_culled(placement: Placement, cluster: ClusterRecord) -> bool {
    let normals = normal_matrix(placement);
    var sight = camera.forward * normals;
    var radius = 0.0;
    if camera.is_orthographic == 0u {
        let eye_to_centre = place_point(placement, cluster_box(cluster).centre);
        sight = eye_to_centre * normals;
        radius = cluster.sphere_radius * abs(dot(placement.axes[0], normals[0]));
    }
    let axis = decode_direction(cluster.cone_axis, CONE_BITS);
    let cutoff = cluster.cone_sine + CONE_MARGIN;
    return dot(sight, axis) > cutoff * length(sight) + radius;
}

// A shell's hidden inside is drawn to back the gaps that simplification opens, unless the eye may be in there.
fn shows_inside(instance: InstanceRecord, placement: Placement) -> bool {
    if views.lod_error == 0.0 || !mesh_has_lid(instance.mesh_row) {
        return false;
    }
    let sphere = load_mesh_record(instance.mesh_row).lod_sphere;
    return length(place_point(placement, sphere.xyz)) > sphere.w * placement.stretch;
}

fn choose_tier(placement: Placement, cluster: ClusterRecord, box: Box) -> u32 {
    let triangle_count = cluster_triangle_count(cluster);
    let sphere = vec4f(box.centre, cluster.sphere_radius);
    let nearest = sphere_distances(placement, sphere).x;
    let triangle_size = 2.0 * cluster.sphere_radius * inverseSqrt(f32(triangle_count));
    if screen_space_error(placement, triangle_size, nearest) >= views.hardware_size {
        return TIER_HARDWARE;
    }
    return select(TIER_FULL, TIER_PACKED, max(triangle_count, cluster_vertex_count(cluster)) <= PACKED_CLUSTER_SIZE);
}

fn count_cull_result(cull_result: u32) {
    switch cull_result {
        case CULL_RESULT_EARLY: {
            add_to_counter(COUNTER_EARLY_CLUSTERS, 1u);
        }
        case CULL_RESULT_LATE: {
            add_to_counter(COUNTER_LATE_CLUSTERS, 1u);
        }
        case CULL_RESULT_FRUSTUM: {
            add_to_counter(COUNTER_CLUSTERS_FRUSTUM, 1u);
        }
        case CULL_RESULT_CONE: {
            add_to_counter(COUNTER_CLUSTERS_CONE, 1u);
        }
#if LATE
        case CULL_RESULT_OCCLUDED: {
            add_to_counter(COUNTER_CLUSTERS_OCCLUDED, 1u);
        }
#endif
        default: {}
    }
}

// The queues that a candidate enters: one for each bit of `raster_bins`.
struct Route {
    raster_bins: u32,
    tier: u32,
}

// Records the candidate's cull result.
fn cull_candidate(index: u32) -> Route {
    let candidate = candidates[index];
    let is_retest = index < args.first;
    if is_retest && candidate.pair_word >> CULL_RESULT_SHIFT != CULL_RESULT_OCCLUDED {
        return Route();
    }
    let pair = candidate.pair_word & CANDIDATE_PAIR_MASK;
    let instance = load_instance(select_pair(pair));
    let placement = place_instance(instance, camera.eye);
    let cluster = load_cluster_record(candidate.cluster_row);
    let material = drawn_material(instance, candidate.cluster_row);
    let two_sided = is_two_sided(material) || views.raster_rule == RASTER_RULE_SHADOW || shows_inside(instance, placement);
    if !is_retest && !is_in_cut(instance, placement, cluster) {
        candidates[index].pair_word = pair | (CULL_RESULT_NOT_IN_CUT << CULL_RESULT_SHIFT);
        return Route();
    }

    let box = instance_cluster_box(instance, candidate.cluster_row);
    var cull_result: u32;
    if is_retest {
        cull_result = CULL_RESULT_UNTESTED;
    } else if is_cull_on(CULL_FRUSTUM) && is_outside_frustum(project_box(camera.to_clip, placement, box)) {
        cull_result = CULL_RESULT_FRUSTUM;
    } else if is_cull_on(CULL_CONE) && !two_sided && is_cone_culled(placement, cluster) {
        cull_result = CULL_RESULT_CONE;
    }
    if cull_result == CULL_RESULT_UNTESTED {
        cull_result = occlusion_cull_result(placement, box);
    }
    let sidedness = select(0u, CANDIDATE_TWO_SIDED, two_sided);
    let mirroring = select(0u, CANDIDATE_MIRRORED, handedness(placement) < 0.0);
    candidates[index].pair_word = pair | sidedness | mirroring | (cull_result << CULL_RESULT_SHIFT);
    count_cull_result(cull_result);
    if !is_drawn(cull_result) {
        return Route();
    }
    let tier = choose_tier(placement, cluster, box);
    add_to_counter(COUNTER_TRIANGLES, cluster_triangle_count(cluster));
    if tier == TIER_HARDWARE {
        add_to_counter(COUNTER_HARDWARE_CLUSTERS, 1u);
    }
    return Route(materials[material].raster_bins[views.raster_rule], tier);
}

var<workgroup> queued_counts: array<atomic<u32>, QUEUE_COUNT>;
var<workgroup> first_entries: array<u32, QUEUE_COUNT>;

@compute @workgroup_size(CULL_WORKGROUP)
fn main(@builtin(workgroup_id) workgroup_id: vec3u, @builtin(local_invocation_index) thread: u32) {
    if thread < QUEUE_COUNT {
        atomicStore(&queued_counts[thread], 0u);
    }
    begin_counters(thread);
    let index = workgroup_number(args, workgroup_id) * CULL_WORKGROUP + thread;
    var route: Route;
    if index < args.count {
        route = cull_candidate(index);
    }
    var places: vec3u;
    for (var raster_bin = 0u; raster_bin < RASTER_BIN_COUNT; raster_bin++) {
        if (route.raster_bins & (1u << raster_bin)) != 0u {
            places[raster_bin] = atomicAdd(&queued_counts[queue_for(raster_bin, route.tier)], 1u);
        }
    }
    workgroupBarrier();
    if thread < QUEUE_COUNT {
        let count = atomicLoad(&queued_counts[thread]);
        if count != 0u {
            first_entries[thread] = extend_queue(thread, count);
        }
    }
    flush_counters(thread);
    workgroupBarrier();
    for (var raster_bin = 0u; raster_bin < RASTER_BIN_COUNT; raster_bin++) {
        if (route.raster_bins & (1u << raster_bin)) != 0u {
            let queue = queue_for(raster_bin, route.tier);
            atomicStore(&queues[queue_address(queue, first_entries[queue] + places[raster_bin], 1u)], index);
        }
    }
}
