// Culls each pair of a view and an instance, and counts for each survivor how many of its mesh's groups could belong to the cut.
//
// Groups are sorted by falling error, so those are a run from the start: one or two for a far instance. A running
// total of the counts lets the next step give each group a thread, however unevenly they are spread.
#include <lod_error.wgsl>
#include <occlusion.wgsl>
#include <prefix_sum.wgsl>
#include <counters.wgsl>

#resource var<storage, read> instance_chunks: array<InstanceChunk>;
#resource var<storage, read_write> instance_work: array<u32>;
#resource var<storage, read_write> block_work: array<u32>;

fn needs_group(instance: InstanceRecord, placement: Placement, row: u32, nearest: f32) -> bool {
    let error = instance_group(instance, row).error;
    return screen_space_error(placement, error, nearest) * LOD_SLACK > views.lod_error;
}

fn count_needed_groups(instance: InstanceRecord, placement: Placement, mesh: MeshRecord) -> u32 {
    let nearest = sphere_distances(placement, mesh.lod_sphere).x;
    let first_row = instance.mesh_row + mesh.groups_offset;
    // Most instances need few, so the search gallops from the start before it bisects.
    var needed = 1u;
    var end = mesh.group_count;
    while needed < end {
        let probe = min(needed * 2u - 1u, (needed + end) / 2u);
        if needs_group(instance, placement, first_row + probe * GROUP_RECORD_ROWS, nearest) {
            needed = probe + 1u;
        } else {
            end = probe;
        }
    }
    return needed;
}

struct Selection {
    cull_result: u32,
    group_count: u32,
}

// CULL_RESULT_EARLY if the instance has to be looked at.
fn chunk_cull_result(index: u32) -> u32 {
    // Chunks are measured where the scene has its instances, and a world may have moved them.
    let first = index / INSTANCES_PER_CHUNK * INSTANCES_PER_CHUNK;
    let varied = views.instances;
    if first < varied.first + varied.count && first + INSTANCES_PER_CHUNK > varied.first {
        return CULL_RESULT_EARLY;
    }
    let chunk = instance_chunks[index / INSTANCES_PER_CHUNK];
    let place = index % INSTANCES_PER_CHUNK;
    let world = Placement(mat3x3f(1.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 1.0), -camera.eye, 1.0);
    let is_outside = is_cull_on(CULL_FRUSTUM) && (chunk.shown_low | chunk.shown_high) != 0u
        && is_outside_frustum(project_box(camera.to_clip, world, Box(chunk.box_centre, chunk.box_half_size)));
    if is_outside && place == 0u {
        add_to_counter(COUNTER_CHUNKS_FRUSTUM, 1u);
        add_to_counter(COUNTER_INSTANCES_FRUSTUM, countOneBits(chunk.shown_low) + countOneBits(chunk.shown_high));
    }
    if ((select(chunk.shown_low, chunk.shown_high, place >= 32u) >> (place % 32u)) & 1u) == 0u {
        return CULL_RESULT_UNTESTED;
    }
    return select(CULL_RESULT_EARLY, CULL_RESULT_FRUSTUM, is_outside);
}

fn cull_instance(pair: u32) -> Selection {
#if LATE
    let early_cull_result = instance_work[pair] >> CULL_RESULT_SHIFT;
    if early_cull_result != CULL_RESULT_OCCLUDED {
        return Selection(early_cull_result, 0u);
    }
    let index = select_pair(pair);
#else
    let index = select_pair(pair);
    if (camera.flags & CAMERA_IS_IDLE) != 0u {
        return Selection(CULL_RESULT_UNTESTED, 0u);
    }
    let first_cull_result = chunk_cull_result(index);
    if first_cull_result != CULL_RESULT_EARLY {
        return Selection(first_cull_result, 0u);
    }
#endif
    let instance = load_instance(index);
    if (instance.flags & views.skipped_flags) != 0u {
        return Selection(CULL_RESULT_UNTESTED, 0u);
    }
    let placement = place_instance(instance, camera.eye);
    let mesh = instance_mesh(instance);
    let box = Box(mesh.box_centre, mesh.box_half_size);
#if !LATE
    if is_cull_on(CULL_FRUSTUM) && is_outside_frustum(project_box(camera.to_clip, placement, box)) {
        add_to_counter(COUNTER_INSTANCES_FRUSTUM, 1u);
        return Selection(CULL_RESULT_FRUSTUM, 0u);
    }
#endif
    let cull_result = occlusion_cull_result(placement, box);
    if cull_result == CULL_RESULT_OCCLUDED {
#if LATE
        add_to_counter(COUNTER_INSTANCES_OCCLUDED, 1u);
#endif
        return Selection(cull_result, 0u);
    }
    return Selection(cull_result, count_needed_groups(instance, placement, mesh));
}

@compute @workgroup_size(INSTANCE_BLOCK)
fn main(@builtin(workgroup_id) block: vec3u, @builtin(local_invocation_index) thread: u32) {
    if block.x * INSTANCE_BLOCK >= pair_count() {
        return;
    }
    begin_counters(thread);
    let index = block.x * INSTANCE_BLOCK + thread;
    var selection = Selection(CULL_RESULT_UNTESTED, 0u);
    if index < pair_count() {
        selection = cull_instance(index);
    }
    let total = prefix_sum(thread, selection.group_count);
    instance_work[index] = (selection.cull_result << CULL_RESULT_SHIFT) | total;
    if thread == INSTANCE_BLOCK - 1u {
        block_work[block.x] = total;
    }
    flush_counters(thread);
}
