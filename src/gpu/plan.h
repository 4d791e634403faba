// A frame's commands, worked out once: passes made of steps, each with its pipeline and bind group. The device decides
// how much work each step has, so the same plan is replayed for every frame, whatever the camera or the scene's size.
#ifndef TESS_GPU_PLAN_H
#define TESS_GPU_PLAN_H

#include "gpu/bindings.h"
#include "gpu/pipeline.h"

#include <tessera/view.h>

typedef enum tess_phase {
    TESS_PHASE_VISIBILITY,
    TESS_PHASE_BACKGROUND,
    TESS_PHASE_OPAQUE,
    TESS_PHASE_TRANSPARENT,
    TESS_PHASE_RESOLVE
} tess_phase;

// As bits.
typedef enum tess_depth_access {
    TESS_DEPTH_NONE,
    TESS_DEPTH_READ,
    TESS_DEPTH_WRITE,
    TESS_DEPTH_READ_WRITE
} tess_depth_access;

typedef struct tess_step {
    const tess_pipeline *pipeline;
    WGPUBindGroup bind_group;
    uint32_t workgroups[2];
    WGPUBuffer arguments; // If the step is indirect.
    uint64_t arguments_offset;
} tess_step;

typedef struct tess_pass {
    const char *name;
    tess_phase phase;
    tess_depth_access depth; // Follows from how its steps declare the resource `depth`.
    WGPUTextureView target;  // NULL for a compute pass.
    size_t first_step, step_count;
    uint32_t condition; // It runs only in frames that meet all of these bits.
} tess_pass;

// Building reports nothing until tess_plan_finish: after a failure, the calls in between do nothing.
typedef struct tess_plan {
    tess_renderer *renderer;
    tess_pass passes[TESS_MAX_PASSES];
    uint32_t pass_count;
    tess_step *steps;
    size_t step_count, step_capacity;
    uint32_t condition;   // For the passes that are added next.
    const char *switches; // For the steps that are added next, as tess_pipeline_get takes them.
    tess_error error;
} tess_plan;

// Steps go into the newest pass. `name` must be static.
void tess_plan_compute_pass(tess_plan *plan, const char *name, tess_phase phase);
void tess_plan_render_pass(tess_plan *plan, const char *name, tess_phase phase, WGPUTextureView target);

void tess_plan_dispatch(tess_plan *plan, const tess_kernel *kernel, const tess_bindings *bindings, uint32_t x,
                        uint32_t y);

// A thread for each pixel, in square workgroups of side `workgroup`.
void tess_plan_dispatch_over(tess_plan *plan, const tess_kernel *kernel, const tess_bindings *bindings, uint32_t width,
                             uint32_t height, uint32_t workgroup);

// A dispatch, or in a render pass a draw, whose size the device has written to `arguments`.
void tess_plan_indirect(tess_plan *plan, const tess_kernel *kernel, const tess_bindings *bindings,
                        const tess_buffer *arguments, uint64_t offset);

// On failure the plan is left empty.
tess_status tess_plan_finish(tess_plan *plan, tess_error *error);

static inline bool tess_pass_runs(const tess_pass *pass, uint32_t met_conditions) {
    return (pass->condition & ~met_conditions) == 0;
}

// The i-th pass that runs writes its start and end to timestamps 2i and 2i + 1, unless `timestamps` is NULL.
void tess_plan_encode(const tess_plan *plan, uint32_t met_conditions, WGPUCommandEncoder encoder,
                      WGPUQuerySet timestamps);

// All but the time.
tess_pass_stats tess_pass_describe(const tess_pass *pass);

// Leaves it empty and ready to be built again.
void tess_plan_clear(tess_plan *plan);

#endif
