// Turns the work of each block of instances into a running total, and sizes the selection of groups. One workgroup.
#include <camera.wgsl>
#include <indirect_args.wgsl>
#include <prefix_sum.wgsl>
#include <counters.wgsl>

#resource var<storage, read_write> block_work: array<u32>;
#resource var<storage, read_write> indirect_args: array<IndirectArgsSlot>;

@compute @workgroup_size(INSTANCE_BLOCK)
fn main(@builtin(local_invocation_index) thread: u32) {
    let block_count = divide_up(pair_count(), INSTANCE_BLOCK);
    let share = divide_up(block_count, INSTANCE_BLOCK);
    let first = thread * share;
    let end = min(first + share, block_count);
    var own = 0u;
    for (var block = first; block < end; block++) {
        own = add_work(own, block_work[block]);
    }
    let total = prefix_sum(thread, own);
    var running = total - own;
    for (var block = first; block < end; block++) {
        running = add_work(running, block_work[block]);
        block_work[block] = running;
    }
    if thread == INSTANCE_BLOCK - 1u {
        var count = total;
        if total >= MAX_GROUP_WORK {
            state.is_too_fine = 1u;
            count = 0u;
        }
        // The late phase starts from the step that the early one had to take, to keep the picture even.
        state.detail_step = max(state.detail_step, views.least_step);
        indirect_args[ARGS_CULL_GROUPS].args =
            make_args(dispatch_for(count, GROUP_WORKGROUP), 0u, count, state.detail_step);
    }
}
