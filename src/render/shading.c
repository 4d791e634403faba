#include "render/shading.h"

#include "base/maths.h"
#include "render/jobs.h"
#include "render/kernels.h"

tess_status tess_shading_reserve(tess_shading *shading, const tess_plan_options *options, tess_error *error) {
    tess_renderer *renderer = shading->renderer;
    const tess_uvec2 size = shading->size;
    const uint64_t tiles =
        (uint64_t)tess_divide_up(size.x, TESS_BIN_TILE_SIZE) * tess_divide_up(size.y, TESS_BIN_TILE_SIZE);
    const tess_buffer_need needs[] = {
        {&shading->bin_state, "the view's bin counters", sizeof(tess_bin_state), TESS_USAGE_STORAGE},
        {&shading->bins, "the view's bins", tiles * TESS_KIND_COUNT * sizeof(tess_bin_entry), TESS_USAGE_STORAGE},
        {&shading->jobs, "the view's shading jobs", TESS_KIND_COUNT * sizeof(tess_job_slot), TESS_USAGE_JOBS},
    };
    TESS_TRY(tess_buffers_reserve(renderer, needs, TESS_COUNT(needs), NULL, error));
    tess_surface_desc desc = {.label = "the view's radiance", .width = size.x, .height = size.y};
    if (options->layer_count > 0) {
        TESS_TRY(tess_surface_reserve(renderer, &desc, &shading->composited, error));
    }
    desc.has_mips = options->transmission;
    if (desc.has_mips && shading->opaque.levels == 1) {
        tess_surface_release(renderer, &shading->opaque);
    }
    return tess_surface_reserve(renderer, &desc, &shading->opaque, error);
}

void tess_shading_release(tess_shading *shading) {
    tess_renderer *renderer = shading->renderer;
    tess_buffer_release(renderer, &shading->bin_state);
    tess_buffer_release(renderer, &shading->bins);
    tess_buffer_release(renderer, &shading->jobs);
    tess_surface_release(renderer, &shading->opaque);
    tess_surface_release(renderer, &shading->composited);
}

static tess_bindings with_bins(const tess_shading *shading, tess_bindings bindings) {
    tess_bind_buffer(&bindings, "bin_state", &shading->bin_state);
    tess_bind_buffer(&bindings, "bins", &shading->bins);
    tess_bind_buffer(&bindings, "shading_jobs", &shading->jobs);
    return bindings;
}

void tess_shading_plan_bins(const tess_shading *shading, const tess_bindings *bindings, tess_plan *plan) {
    const tess_bindings own = with_bins(shading, *bindings);
    tess_plan_compute_pass(plan, "bin pixels", TESS_PHASE_VISIBILITY);
    tess_plan_dispatch_over(plan, &tess_kernels.bin_pixels, &own, shading->size.x, shading->size.y, TESS_BIN_TILE_SIZE);
    tess_plan_dispatch(plan, &tess_kernels.schedule_shading, &own, 1, 1);
}

static void plan_opaque(const tess_shading *shading, const tess_plan_options *options, const tess_bindings *bindings,
                        tess_plan *plan) {
    tess_plan_compute_pass(plan, "background", TESS_PHASE_BACKGROUND);
    tess_plan_job(plan, &tess_kernels.shade[TESS_KIND_BACKGROUND], bindings, &shading->jobs, TESS_KIND_BACKGROUND);
    tess_plan_compute_pass(plan, "shade", TESS_PHASE_OPAQUE);
    for (uint32_t kind = TESS_KIND_BACKGROUND + 1; kind < TESS_KIND_COUNT; kind++) {
        if ((options->material_kinds & (1u << kind)) != 0) {
            tess_plan_job(plan, &tess_kernels.shade[kind], bindings, &shading->jobs, kind);
        }
    }
}

static void plan_mips(const tess_surface *opaque, tess_bindings bindings, tess_plan *plan) {
    for (uint32_t level = 1; level < opaque->levels; level++) {
        WGPUTextureView source = tess_surface_view_level(opaque, level - 1);
        WGPUTextureView target = tess_surface_view_level(opaque, level);
        tess_bind_texture(&bindings, "radiance", source);
        tess_bind_texture(&bindings, "radiance_out", target);
        tess_plan_dispatch_over(plan, &tess_kernels.halve_radiance, &bindings, tess_level_size(opaque->width, level),
                                tess_level_size(opaque->height, level), TESS_PIXEL_WORKGROUP);
        wgpuTextureViewRelease(source);
        wgpuTextureViewRelease(target);
    }
}

WGPUTextureView tess_shading_plan(const tess_shading *shading, const tess_plan_options *options,
                                  const tess_bindings *bindings, tess_plan *plan) {
    const tess_uvec2 size = shading->size;
    tess_bindings own = with_bins(shading, *bindings);
    WGPUTextureView top_level = tess_surface_view_level(&shading->opaque, 0);
    tess_bind_texture(&own, "radiance_out", top_level);
    if (options->inspect) {
        tess_plan_compute_pass(plan, "inspect", TESS_PHASE_OPAQUE);
        tess_plan_dispatch_over(plan, &tess_kernels.inspect, &own, size.x, size.y, TESS_PIXEL_WORKGROUP);
    } else {
        plan_opaque(shading, options, &own, plan);
    }
    wgpuTextureViewRelease(top_level);
    if (options->inspect || options->layer_count == 0) {
        return shading->opaque.view;
    }

    tess_plan_compute_pass(plan, "shade layers", TESS_PHASE_TRANSPARENT);
    if (options->transmission) {
        plan_mips(&shading->opaque, *bindings, plan);
    }
    tess_bind_texture(&own, "radiance", shading->opaque.view);
    tess_bind_texture(&own, "radiance_out", shading->composited.view);
    tess_plan_dispatch_over(plan, &tess_kernels.composite_layers, &own, size.x, size.y, TESS_BIN_TILE_SIZE);
    return shading->composited.view;
}
