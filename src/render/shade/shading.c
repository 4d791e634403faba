#include "render/shade/shading.h"

#include "base/maths.h"
#include "render/common/indirect_args.h"
#include "render/common/kernels.h"

static void release_opaque(tess_shading *shading) {
    if (shading->opaque_top != NULL) {
        wgpuTextureViewRelease(shading->opaque_top);
        shading->opaque_top = NULL;
    }
    tess_gpu_texture_release(shading->renderer, &shading->opaque);
}

tess_status tess_shading_reserve(tess_shading *shading, const tess_plan_options *options, tess_error *error) {
    tess_renderer *renderer = shading->renderer;
    const tess_uvec2 size = shading->size;
    const uint64_t tiles =
        (uint64_t)tess_divide_up(size.x, TESS_BIN_TILE_SIZE) * tess_divide_up(size.y, TESS_BIN_TILE_SIZE);
    const tess_buffer_need needs[] = {
        {&shading->bin_state, "the view's bin counters", sizeof(tess_bin_state), TESS_USAGE_STORAGE},
        {&shading->bins, "the view's bins", tiles * TESS_KIND_COUNT * sizeof(tess_bin_entry), TESS_USAGE_STORAGE},
        {&shading->indirect_args, "the view's shading indirect arguments",
         TESS_KIND_COUNT * sizeof(tess_indirect_args_slot), TESS_USAGE_INDIRECT_ARGS},
    };
    TESS_TRY(tess_buffers_reserve(renderer, needs, TESS_COUNT(needs), NULL, error));
    tess_gpu_texture_desc desc = {
        .label = "the view's veils", .width = size.x, .height = size.y, .layers = options->layer_count};
    if (options->layer_count > 0 && (options->pass_needs & TESS_NEEDS_VEILS) != 0) {
        TESS_TRY(tess_gpu_texture_reserve(renderer, &desc, &shading->veils, error));
    }
    desc = (tess_gpu_texture_desc){
        .label = "the view's radiance", .width = size.x, .height = size.y, .usage = TESS_USAGE_PICTURE};
    if (options->layer_count > 0) {
        TESS_TRY(tess_gpu_texture_reserve(renderer, &desc, &shading->composited, error));
    }
    desc.has_mips = options->transmission;
    if (desc.has_mips && shading->opaque.levels == 1) {
        release_opaque(shading);
    }
    TESS_TRY(tess_gpu_texture_reserve(renderer, &desc, &shading->opaque, error));
    if (shading->opaque_top == NULL) {
        shading->opaque_top = tess_gpu_texture_view_level(shading->renderer, &shading->opaque, 0);
    }
    return TESS_OK;
}

void tess_shading_release(tess_shading *shading) {
    tess_renderer *renderer = shading->renderer;
    tess_buffer_release(renderer, &shading->bin_state);
    tess_buffer_release(renderer, &shading->bins);
    tess_buffer_release(renderer, &shading->indirect_args);
    release_opaque(shading);
    tess_gpu_texture_release(renderer, &shading->composited);
    tess_gpu_texture_release(renderer, &shading->veils);
}

void tess_shading_bind(const tess_shading *shading, tess_bindings *bindings) {
    tess_bind_buffer(bindings, "bin_state", &shading->bin_state);
    tess_bind_buffer(bindings, "bins", &shading->bins);
    tess_bind_buffer(bindings, "shading_args", &shading->indirect_args);
    tess_bind_texture(bindings, "radiance_out", shading->opaque_top);
    tess_bind_texture(bindings, "layer_veils", shading->veils.view);
}

static void add_over(const tess_shading *shading, const tess_drawing *drawing, const tess_kernel *kernel,
                     uint32_t workgroup) {
    tess_plan_dispatch_over(drawing->plan, kernel, &drawing->bindings, shading->size.x, shading->size.y, workgroup);
}

void tess_shading_plan_bins(const tess_shading *shading, const tess_drawing *drawing) {
    tess_plan_compute_pass(drawing->plan, "bin pixels", TESS_PHASE_VISIBILITY);
    add_over(shading, drawing, &tess_kernels.bin_pixels, TESS_BIN_REGION_SIZE);
    tess_plan_dispatch(drawing->plan, &tess_kernels.schedule_shading, &drawing->bindings, 1, 1);
}

static void add_kind(const tess_shading *shading, const tess_drawing *drawing, uint32_t kind) {
    const bool has_exotic_hosts = kind == TESS_KIND_HOSTS && drawing->context->options->exotic;
    const tess_kernel *kernel = has_exotic_hosts ? &tess_kernels.shade_exotic_hosts : &tess_kernels.shade[kind];
    tess_plan_indirect_step(drawing->plan, kernel, &drawing->bindings, &shading->indirect_args, kind);
}

void tess_shading_plan_background(const tess_shading *shading, const tess_drawing *drawing) {
    tess_plan_compute_pass(drawing->plan, "background", TESS_PHASE_BACKGROUND);
    add_kind(shading, drawing, TESS_KIND_BACKGROUND);
}

void tess_shading_plan_opaque(const tess_shading *shading, const tess_drawing *drawing) {
    const tess_plan_options *options = drawing->context->options;
    if (options->inspect) {
        tess_plan_compute_pass(drawing->plan, "inspect", TESS_PHASE_OPAQUE);
        add_over(shading, drawing, &tess_kernels.inspect, TESS_PIXEL_WORKGROUP);
        return;
    }
    tess_plan_compute_pass(drawing->plan, "shade", TESS_PHASE_OPAQUE);
    for (uint32_t kind = TESS_KIND_BACKGROUND + 1; kind < TESS_KIND_COUNT; kind++) {
        if ((options->material_kinds & (1u << kind)) != 0) {
            add_kind(shading, drawing, kind);
        }
    }
}

void tess_shading_plan_settling(const tess_shading *shading, const tess_drawing *drawing) {
    if ((drawing->context->options->pass_needs & TESS_NEEDS_SETTLED_DEPTH) != 0) {
        tess_plan_compute_pass(drawing->plan, "settle depth", TESS_PHASE_OPAQUE);
        tess_plan_dispatch(drawing->plan, &tess_kernels.reset_coverage, &drawing->bindings, 1, 1);
        add_over(shading, drawing, &tess_kernels.settle_depth, TESS_PIXEL_WORKGROUP);
    }
}

static void plan_mips(const tess_gpu_texture *opaque, tess_bindings bindings, tess_plan *plan) {
    for (uint32_t level = 1; level < opaque->levels; level++) {
        WGPUTextureView source = tess_gpu_texture_view_level(plan->renderer, opaque, level - 1);
        WGPUTextureView target = tess_gpu_texture_view_level(plan->renderer, opaque, level);
        tess_bind_texture(&bindings, "radiance", source);
        tess_bind_texture(&bindings, "radiance_out", target);
        tess_plan_dispatch_over(plan, &tess_kernels.downsample_radiance, &bindings,
                                tess_level_size(opaque->width, level), tess_level_size(opaque->height, level),
                                TESS_PIXEL_WORKGROUP);
        wgpuTextureViewRelease(source);
        wgpuTextureViewRelease(target);
    }
}

WGPUTextureView tess_shading_plan_layers(const tess_shading *shading, const tess_drawing *drawing) {
    const tess_plan_options *options = drawing->context->options;
    if (options->layer_count == 0) {
        return shading->opaque_top;
    }
    tess_plan_compute_pass(drawing->plan, "shade layers", TESS_PHASE_TRANSPARENT);
    if (options->transmission) {
        plan_mips(&shading->opaque, drawing->bindings, drawing->plan);
    }
    tess_drawing own = *drawing;
    tess_bind_texture(&own.bindings, "radiance", shading->opaque.view);
    tess_bind_texture(&own.bindings, "radiance_out", shading->composited.view);
    tess_bind_texture(&own.bindings, "layer_veils_out", shading->veils.view);
    add_over(shading, &own, &tess_kernels.oit_composite[options->exotic][(options->pass_needs & TESS_NEEDS_VEILS) != 0],
             TESS_BIN_TILE_SIZE);
    return shading->composited.view;
}
