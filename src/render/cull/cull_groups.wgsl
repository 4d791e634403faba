// A thread for each group that cull_instances counted. The clusters of groups that are in view, and that may touch
// the cut, become candidates. It also measures how many there would be at every coarser step, in case they overflow,
// and notes which pages are wanted, be they on the device or not.
#include <bounds.wgsl>
#include <lod_error.wgsl>
#include <indirect_args.wgsl>
#include <counters.wgsl>

#resource var<uniform> args: IndirectArgs;
#resource var<storage, read> instance_work: array<u32>;
#resource var<storage, read> block_work: array<u32>;
#resource var<storage, read_write> candidates: array<Candidate>;
#resource var<storage, read_write> page_priorities: array<atomic<u32>>;

// Counts stop near here rather than wrap. It is far beyond any capacity.
const COUNT_LIMIT = 0x40000000u;

fn work_through_pair(index: u32) -> u32 {
    return low_bits(instance_work[index], CULL_RESULT_SHIFT);
}

struct Work {
    pair: u32,
    group: u32,
}

// Bisects the running totals: first those of the blocks, then those within one.
fn find_work(item: u32) -> Work {
    var block = 0u;
    var last = divide_up(pair_count(), INSTANCE_BLOCK) - 1u;
    var before_block = 0u;
    while block < last {
        let middle = (block + last) / 2u;
        let total = block_work[middle];
        if total <= item {
            block = middle + 1u;
            before_block = total;
        } else {
            last = middle;
        }
    }
    let item_in_block = item - before_block;
    var pair = block * INSTANCE_BLOCK;
    var before_pair = 0u;
    for (var stride = INSTANCE_BLOCK / 2u; stride > 0u; stride /= 2u) {
        let total = work_through_pair(pair + stride - 1u);
        if total <= item_in_block {
            pair += stride;
            before_pair = total;
        }
    }
    return Work(pair, item_in_block - before_pair);
}

// A group's clusters, and the steps of the ladder, from `first_step` up to `end_step`, at which they are candidates.
struct Offer {
    pair: u32,
    first_cluster_row: u32,
    cluster_count: u32,
    first_step: u32,
    end_step: u32,
}

// Seen from within its sphere, or nearly so, a group's error has no bound, and a budget would have to take all the
// groups around the eye or none. So beyond PAGE_EXACT_STEPS those count by their level, and the finest go first.
fn page_priority(placement: Placement, group: GroupRecord, nearest: f32, end_step: u32) -> u32 {
    let is_around_eye = camera.is_orthographic == 0u && 4.0 * nearest < group.lod_sphere.w * placement.stretch;
    return min(min(end_step, LAST_STEP), select(LAST_STEP, PAGE_EXACT_STEPS + 4u * group.level, is_around_eye));
}

// The test for being in view takes in all that lies below the group, and the clusters that would stand in for it. So a
// wanted page's parents are wanted, and a page that is not wanted could change no pixel.
fn want_page(placement: Placement, group: GroupRecord, priority: u32) {
    if priority <= atomicLoad(&page_priorities[group.page_number]) {
        return;
    }
    let reach = Box(group.lod_sphere.xyz, vec3f(group.lod_sphere.w + 2.0 * group.error));
    if !is_cull_on(CULL_FRUSTUM) || !is_outside_frustum(project_box(camera.to_clip, placement, reach)) {
        atomicMax(&page_priorities[group.page_number], priority);
    }
}

fn examine_group(work: Work) -> Offer {
    let instance = load_instance(select_pair(work.pair));
    let placement = place_instance(instance, camera.eye);
    let groups_row = instance.mesh_row + load_mesh_record(instance.mesh_row).groups_offset;
    let group = instance_group(instance, groups_row + work.group * GROUP_RECORD_ROWS);
    let distances = sphere_distances(placement, group.lod_sphere);
    var offer = Offer(work.pair, instance.mesh_row + group.clusters_offset, group.cluster_count, 0u, 0u);
    let least_error = screen_space_error(placement, group.least_own_error, distances.y);
    offer.first_step = first_step_tolerating(least_error / LOD_SLACK);
    offer.end_step = first_step_tolerating(screen_space_error(placement, group.error, distances.x) * LOD_SLACK);
#if !AGAIN
    if group.page_number != 0u {
        want_page(placement, group, page_priority(placement, group, distances.x, offer.end_step));
    }
#endif
    if group.clusters_offset == 0u {
        return Offer();
    }
    let box = Box(group.box_centre, group.box_half_size);
    if is_cull_on(CULL_FRUSTUM) && is_outside_frustum(project_box(camera.to_clip, placement, box)) {
#if !AGAIN
        if offer.first_step <= args.mode && args.mode < offer.end_step {
            add_to_counter(COUNTER_GROUPS_FRUSTUM, 1u);
        }
#endif
        offer.end_step = 0u;
    }
    return offer;
}

var<workgroup> emitted_count: atomic<u32>;
var<workgroup> first_candidate: u32;
// By how much the demand at each step exceeds that at the step before.
var<workgroup> demand_changes: array<atomic<u32>, DETAIL_STEPS + 1u>;

// A workgroup has as many threads as the ladder has steps.
const_assert GROUP_WORKGROUP == DETAIL_STEPS;

fn add_demand(detail_step: u32) {
    var demand = 0u;
    for (var earlier = 0u; earlier <= detail_step; earlier++) {
        demand += atomicLoad(&demand_changes[earlier]);
    }
    if demand != 0u && atomicAdd(&state.demand[detail_step], demand) > COUNT_LIMIT {
        atomicStore(&state.demand[detail_step], COUNT_LIMIT);
    }
}

@compute @workgroup_size(GROUP_WORKGROUP)
fn main(@builtin(workgroup_id) workgroup_id: vec3u, @builtin(local_invocation_index) thread: u32) {
    atomicStore(&demand_changes[thread], 0u);
    if thread == 0u {
        atomicStore(&emitted_count, 0u);
    }
    begin_counters(thread);
    let item = workgroup_number(args, workgroup_id) * GROUP_WORKGROUP + thread;
    var offer: Offer;
    if item < args.count {
        offer = examine_group(find_work(item));
    }
    let is_emitted = offer.first_step <= args.mode && args.mode < offer.end_step;
    var place = 0u;
    if is_emitted {
        place = atomicAdd(&emitted_count, offer.cluster_count);
    }
#if !AGAIN
    if offer.first_step < offer.end_step {
        atomicAdd(&demand_changes[offer.first_step], offer.cluster_count);
        atomicSub(&demand_changes[offer.end_step], offer.cluster_count);
    }
#endif
    workgroupBarrier();
    if thread == 0u {
        first_candidate = atomicAdd(&state.candidate_count, atomicLoad(&emitted_count));
        if first_candidate > COUNT_LIMIT {
            atomicStore(&state.candidate_count, COUNT_LIMIT);
        }
    }
#if !AGAIN
    add_demand(thread);
    flush_counters(thread);
#endif
    workgroupBarrier();
    place += first_candidate;
    // What does not fit is not lost: fit_budget sees the overflow, and has this step run again, coarser.
    if is_emitted && place + offer.cluster_count <= views.capacity {
        for (var cluster = 0u; cluster < offer.cluster_count; cluster++) {
            let row = offer.first_cluster_row + cluster * CLUSTER_RECORD_ROWS;
            candidates[place + cluster] = Candidate(offer.pair, row);
        }
    }
}
