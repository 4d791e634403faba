// Puts a box around each chunk of instances, so that every camera can reject a whole chunk without reading its
// instances.
#include <camera.wgsl>
#include <poses.wgsl>

#resource var<storage, read_write> instance_chunks: array<InstanceChunk>;

// Of a coordinate. It covers the rounding by which the chunk's test and an instance's own could disagree.
const CHUNK_MARGIN = 1e-5;

var<workgroup> lows: array<vec3f, INSTANCES_PER_CHUNK>;
var<workgroup> highs: array<vec3f, INSTANCES_PER_CHUNK>;
var<workgroup> shown: array<atomic<u32>, 2>;

fn enclose_instance(instance: InstanceRecord, thread: u32) {
    let placement = place_instance(instance, vec3f(0.0));
    let mesh = instance_mesh(instance);
    let spans = mat3x3f(abs(placement.axes[0]), abs(placement.axes[1]), abs(placement.axes[2]));
    let centre = place_point(placement, mesh.box_centre);
    let reach = spans * mesh.box_half_size;
    let margin = CHUNK_MARGIN * (abs(instance.origin) + spans * abs(mesh.box_centre) + reach);
    lows[thread] = centre - reach - margin;
    highs[thread] = centre + reach + margin;
    atomicOr(&shown[thread / 32u], 1u << (thread % 32u));
}

fn measure_chunk(chunk: u32, thread: u32) {
    lows[thread] = vec3f(1e30);
    highs[thread] = vec3f(-1e30);
    atomicStore(&shown[thread % 2u], 0u);
    workgroupBarrier();
    let index = chunk * INSTANCES_PER_CHUNK + thread;
    if index < views.instance_count && (instances[index].flags & INSTANCE_HIDDEN) == 0u {
        enclose_instance(instances[index], thread);
    }
    for (var stride = INSTANCES_PER_CHUNK / 2u; stride > 0u; stride /= 2u) {
        workgroupBarrier();
        if thread < stride {
            lows[thread] = min(lows[thread], lows[thread + stride]);
            highs[thread] = max(highs[thread], highs[thread + stride]);
        }
    }
    if thread == 0u {
        instance_chunks[chunk] = InstanceChunk((lows[0] + highs[0]) * 0.5, atomicLoad(&shown[0]),
            (highs[0] - lows[0]) * 0.5, atomicLoad(&shown[1]));
    }
}

// A column of workgroups for each block of instances.
@compute @workgroup_size(INSTANCES_PER_CHUNK)
fn main(@builtin(workgroup_id) place: vec3u, @builtin(local_invocation_index) thread: u32) {
    if place.x * INSTANCE_BLOCK < views.instance_count {
        measure_chunk(place.x * (INSTANCE_BLOCK / INSTANCES_PER_CHUNK) + place.y, thread);
    }
}
