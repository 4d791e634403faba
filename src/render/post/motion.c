#include "render/post/motion.h"

#include "render/common/kernels.h"

tess_status tess_motion_reserve(tess_motion *motion, const tess_plan_options *options, tess_error *error) {
    const tess_gpu_texture_desc desc = tess_grid_texture(options, "the view's motion vectors", motion->size);
    return options->instance_motion ? tess_gpu_texture_reserve(motion->renderer, &desc, &motion->vectors, error)
                                    : TESS_OK;
}

void tess_motion_release(tess_motion *motion) {
    tess_gpu_texture_release(motion->renderer, &motion->vectors);
}

void tess_motion_bind(const tess_motion *motion, tess_bindings *bindings) {
    tess_bind_texture(bindings, "instance_motion", motion->vectors.view);
}

void tess_motion_plan(const tess_motion *motion, const tess_plan_options *options, const tess_bindings *bindings,
                      tess_plan *plan) {
    if (!options->instance_motion) {
        return;
    }
    tess_bindings own = *bindings;
    tess_bind_texture(&own, "instance_motion_out", motion->vectors.view);
    plan->condition = TESS_WHEN_INSTANCES_HAVE_MOVED;
    tess_plan_compute_pass(plan, "instance motion", options->inspect ? TESS_PHASE_VISIBILITY : TESS_PHASE_RESOLVE);
    tess_plan_dispatch_over(plan, &tess_kernels.instance_motion, &own, motion->size.x, motion->size.y,
                            TESS_PIXEL_WORKGROUP);
    plan->condition = 0;
}
