// A frame's commands, worked out once, as in a render graph: passes made of steps, each with its pipeline and bind
// group. The device decides how much work most steps have, so the same plan is replayed for every frame, whatever the
// camera or the scene's size.
#ifndef TESS_GPU_PLAN_H
#define TESS_GPU_PLAN_H

#include "gpu/bindings.h"
#include "gpu/pipeline.h"

#include <tessera/view.h>

// Issues a step's draws, once its pipeline and bind group are set.
typedef void (*tess_draw_callback)(const void *context, uint32_t number, WGPURenderPassEncoder commands);

// Its size comes from the first of these that it has: `draw`, `arguments`, `changing_counts` and `counts`.
typedef struct tess_step {
    const tess_pipeline *pipeline;
    WGPUBindGroup bind_group;
    uint32_t counts[3]; // Workgroups; or vertices and instances.
    const uint32_t *changing_counts;
    const uint32_t *layers; // If given, it takes the place of the third count.
    WGPUBuffer arguments;
    uint64_t arguments_offset;
    tess_draw_callback draw;
    const void *draw_context;
    uint32_t draw_number;
} tess_step;

// What a render pass draws into. Each is kept and stored, unless it says otherwise.
typedef struct tess_targets {
    WGPUTextureView colours[TESS_MAX_TARGETS];
    WGPUTextureView depth;
    bool clears; // To zeros.
    bool discards;
} tess_targets;

typedef struct tess_planned_pass {
    const char *name;
    tess_phase phase;
    tess_depth_access depth; // Follows from how its steps declare the resource `depth`, unless it is declared.
    bool is_render;
    tess_targets targets;
    size_t first_step, step_count;
    uint32_t condition; // It runs only in frames that meet all of these bits.
} tess_planned_pass;

// Building reports nothing until tess_plan_finish: after a failure, the calls in between do nothing.
typedef struct tess_plan {
    tess_renderer *renderer;
    tess_planned_pass *passes;
    size_t pass_count, pass_capacity;
    tess_step *steps;
    size_t step_count, step_capacity;
    uint32_t condition;                   // For the passes that are added next.
    tess_shader_permutation *permutation; // For the kernels that are added next. May be NULL.
    const char *defines;                  // The same.
    const uint32_t *layers;               // For tess_plan_dispatch_layers: how many, in each frame. NULL for one.
    tess_error error;
} tess_plan;

// Steps go into the newest pass. `name` must outlive the plan.
void tess_plan_compute_pass(tess_plan *plan, const char *name, tess_phase phase);
void tess_plan_render_pass(tess_plan *plan, const char *name, tess_phase phase, tess_targets targets);

// States the newest pass's use of depth, in place of what its steps so far have shown.
void tess_plan_declare_depth(tess_plan *plan, tess_depth_access access);

// `step` has its pipeline and its size. The resources that the host's files declare come from `hosts`, which may be
// NULL.
void tess_plan_step(tess_plan *plan, tess_step step, const tess_bindings *bindings, const tess_bindings *hosts);

// The same for a kernel. `step` has its size.
void tess_plan_kernel(tess_plan *plan, const tess_kernel *kernel, const tess_bindings *bindings, tess_step step);

void tess_plan_dispatch(tess_plan *plan, const tess_kernel *kernel, const tess_bindings *bindings, uint32_t x,
                        uint32_t y);

// The same for each of the plan's layers.
void tess_plan_dispatch_layers(tess_plan *plan, const tess_kernel *kernel, const tess_bindings *bindings, uint32_t x,
                               uint32_t y);

// A thread for each pixel of each layer, in square workgroups of side `workgroup`.
void tess_plan_dispatch_over(tess_plan *plan, const tess_kernel *kernel, const tess_bindings *bindings, uint32_t width,
                             uint32_t height, uint32_t workgroup);

// A dispatch, or in a render pass a draw, whose size the device has written to `arguments`.
void tess_plan_indirect(tess_plan *plan, const tess_kernel *kernel, const tess_bindings *bindings,
                        const tess_buffer *arguments, uint64_t offset);

// On failure the plan is left empty.
tess_status tess_plan_finish(tess_plan *plan, tess_error *error);

static inline bool tess_pass_runs(const tess_planned_pass *pass, uint32_t met_conditions) {
    return (pass->condition & ~met_conditions) == 0;
}

// The whole writes its start and end to timestamps 0 and 1, or else the i-th pass that runs to 2i and 2i + 1. Each of
// WebGPU's passes costs both processors some microseconds, so compute passes that are not timed apart share one.
typedef struct tess_timing {
    WGPUQuerySet timestamps; // NULL for no times.
    bool each_pass;
} tess_timing;

void tess_plan_encode(const tess_plan *plan, uint32_t met_conditions, WGPUCommandEncoder encoder, tess_timing timing);

// All but the time.
tess_pass_stats tess_pass_describe(const tess_planned_pass *pass);

// Leaves it empty and ready to be built again. It keeps its memory until it is released.
void tess_plan_clear(tess_plan *plan);

// Accepts a zeroed one.
void tess_plan_release(tess_plan *plan);

#endif
