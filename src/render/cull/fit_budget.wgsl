// Chooses the finest step of the detail ladder at which the phase's candidates fit. If that is not the step that was
// tried, the groups are selected again, so an overflow coarsens the whole picture in the same frame and drops nothing.
#include <lod_error.wgsl>
#include <indirect_args.wgsl>
#include <queues.wgsl>
#include <counters.wgsl>

#resource var<storage, read_write> indirect_args: array<IndirectArgsSlot>;

var<workgroup> demand: array<u32, DETAIL_STEPS>;

fn fit_budget() {
#if LATE
    let first = state.early_candidates;
    let reserved = first;
    state.needed_capacity = max(state.needed_capacity, state.early_demand + demand[views.least_step]);
#else
    // Room is kept for the roots of everything else, so that the late phase always fits.
    let first = 0u;
    let reserved = views.root_clusters - demand[LAST_STEP];
    state.early_demand = demand[views.least_step];
    state.needed_capacity = reserved + demand[views.least_step];
#endif
    let tried = state.detail_step;
    var chosen = tried;
    while chosen < LAST_STEP && reserved + demand[chosen] > views.capacity {
        chosen++;
    }
    state.detail_step = chosen;

    var again = indirect_args[ARGS_CULL_GROUPS].args;
    again.mode = chosen;
    if chosen == tried {
        again.arguments = vec4u(0u);
    } else {
        state.overflowed = 1u;
        atomicStore(&state.candidate_count, first);
    }
    indirect_args[ARGS_CULL_GROUPS_AGAIN].args = again;

    let end = first + demand[chosen];
    let threshold = step_threshold(chosen);
    indirect_args[ARGS_CULL_CLUSTERS].args = make_args(dispatch_for(end, CULL_WORKGROUP), first, end, chosen);
    indirect_args[ARGS_CULL_CLUSTERS].args.threshold = threshold;
    state.thresholds[1] = threshold;
#if !LATE
    state.thresholds[0] = threshold;
    state.early_candidates = end;
#endif
}

@compute @workgroup_size(DETAIL_STEPS)
fn main(@builtin(local_invocation_index) thread: u32) {
    demand[thread] = atomicExchange(&state.demand[thread], 0u);
    if thread < QUEUE_COUNT {
        mark_phase_start(thread);
    }
    workgroupBarrier();
    if thread == 0u {
        fit_budget();
    }
}
