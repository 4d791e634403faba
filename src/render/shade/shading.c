#include "render/shade/shading.h"

#include "base/maths.h"
#include "render/common/indirect_args.h"
#include "render/common/kernels.h"

#include <stdio.h>

static void release_opaque(tess_renderer *renderer, tess_layered_picture *picture) {
    if (picture->opaque_top != NULL) {
        wgpuTextureViewRelease(picture->opaque_top);
        picture->opaque_top = NULL;
    }
    tess_gpu_texture_release(renderer, &picture->opaque);
}

static tess_status reserve_picture(tess_renderer *renderer, tess_gpu_texture_desc desc,
                                   const tess_plan_options *options, tess_layered_picture *picture, tess_error *error) {
    if (options->layer_count > 0) {
        TESS_TRY(tess_gpu_texture_reserve(renderer, &desc, &picture->composited, error));
    }
    desc.has_mips = options->transmission;
    if (desc.has_mips && picture->opaque.levels == 1) {
        release_opaque(renderer, picture);
    }
    TESS_TRY(tess_gpu_texture_reserve(renderer, &desc, &picture->opaque, error));
    if (picture->opaque_top == NULL) {
        picture->opaque_top = tess_gpu_texture_view_level(renderer, &picture->opaque, 0);
    }
    return TESS_OK;
}

static bool copies_before_passes(const tess_plan_options *options) {
    return options->keeps_unlit && (options->pass_needs & TESS_NEEDS_COPY_BEFORE_PASSES) != 0;
}

static tess_status reserve_unlit(tess_shading *shading, const tess_plan_options *options, tess_error *error) {
    tess_renderer *renderer = shading->renderer;
    tess_gpu_texture_desc desc = {.label = "the view's unlit colours", .width = 1, .height = 1};
    if (!options->keeps_unlit) {
        return options->layer_count > 0 ? tess_gpu_texture_reserve(renderer, &desc, &shading->no_unlit, error)
                                        : TESS_OK;
    }
    desc = tess_grid_texture(options, desc.label, shading->size);
    if (copies_before_passes(options)) {
        TESS_TRY(tess_gpu_texture_reserve(renderer, &desc, &shading->before_passes, error));
    }
    TESS_TRY(tess_gpu_texture_reserve(renderer, &desc, &shading->displayed, error));
    return reserve_picture(renderer, desc, options, &shading->unlit, error);
}

tess_status tess_shading_reserve(tess_shading *shading, const tess_plan_options *options, tess_error *error) {
    tess_renderer *renderer = shading->renderer;
    const tess_uvec2 size = shading->size;
    const uint64_t tiles = (uint64_t)tess_divide_up(size.x, TESS_BIN_TILE_SIZE) *
                           tess_divide_up(size.y, TESS_BIN_TILE_SIZE) *
                           (options->is_shaded ? options->view_capacity : 0);
    const tess_buffer_need needs[] = {
        {&shading->bin_state, "the view's bin counters", sizeof(tess_bin_state), TESS_USAGE_STORAGE},
        {&shading->bins, "the view's bins", tiles * TESS_KIND_COUNT * sizeof(tess_bin_entry), TESS_USAGE_STORAGE},
        {&shading->indirect_args, "the view's shading indirect arguments",
         ((size_t)TESS_KIND_COUNT + TESS_LAYER_STEP_COUNT) * sizeof(tess_indirect_args_slot), TESS_USAGE_INDIRECT_ARGS},
    };
    TESS_TRY(tess_buffers_reserve(renderer, needs, TESS_COUNT(needs), NULL, error));
    if (!options->is_shaded) {
        return TESS_OK;
    }
    tess_gpu_texture_desc desc = {
        .label = "the view's veils", .width = size.x, .height = size.y, .layers = options->layer_count};
    if (options->layer_count > 0 && (options->pass_needs & TESS_NEEDS_VEILS) != 0) {
        TESS_TRY(tess_gpu_texture_reserve(renderer, &desc, &shading->veils, error));
    }
    desc = tess_grid_texture(options, "the view's radiance", size);
    desc.usage = TESS_USAGE_PICTURE;
    TESS_TRY(reserve_picture(renderer, desc, options, &shading->radiance, error));
    return reserve_unlit(shading, options, error);
}

void tess_shading_release(tess_shading *shading) {
    tess_renderer *renderer = shading->renderer;
    tess_buffer_release(renderer, &shading->bin_state);
    tess_buffer_release(renderer, &shading->bins);
    tess_buffer_release(renderer, &shading->indirect_args);
    release_opaque(renderer, &shading->radiance);
    release_opaque(renderer, &shading->unlit);
    tess_gpu_texture *const textures[] = {
        &shading->radiance.composited, &shading->unlit.composited, &shading->veils,
        &shading->before_passes,       &shading->displayed,        &shading->no_unlit};
    for (size_t index = 0; index < TESS_COUNT(textures); index++) {
        tess_gpu_texture_release(renderer, textures[index]);
    }
}

void tess_shading_bind(const tess_shading *shading, tess_bindings *bindings) {
    tess_bind_buffer(bindings, "bin_state", &shading->bin_state);
    tess_bind_buffer(bindings, "bins", &shading->bins);
    tess_bind_buffer(bindings, "shading_args", &shading->indirect_args);
    tess_bind_texture(bindings, "radiance_out", shading->radiance.opaque_top);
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
    const tess_plan_options *options = drawing->context->options;
    const uint32_t spared = kind == TESS_KIND_PLAIN      ? options->spared_by_plain
                            : kind == TESS_KIND_TEXTURED ? options->spared_by_textured
                                                         : 0;
    // Code that never runs still takes registers: without it, a textured floor is shaded in two thirds of the time.
    const char *usual = drawing->plan->defines;
    char defines[TESS_DEFINES_BYTES / 2];
    snprintf(defines, sizeof defines, "%s%s%s%s%s%s", usual != NULL ? usual : "",
             spared & TESS_TRAIT_GRAIN ? " NO_GRAIN" : "", spared & TESS_TRAIT_MIRRORS ? " NO_MIRRORS" : "",
             spared & TESS_TRAIT_OTHER_MAPS ? " NO_OTHER_MAPS" : "", spared & TESS_TRAIT_LAMPS ? " NO_LAMPS" : "",
             spared & TESS_TRAIT_SHADOWS ? " NO_SHADOWS" : "");
    drawing->plan->defines = defines;
    tess_plan_indirect_step(drawing->plan, kernel, &drawing->bindings, &shading->indirect_args, kind);
    drawing->plan->defines = usual;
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

static void plan_mips(const tess_gpu_texture *opaque, tess_uvec2 size, tess_bindings bindings, tess_plan *plan) {
    for (uint32_t level = 1; level < opaque->levels; level++) {
        WGPUTextureView source = tess_gpu_texture_view_level(plan->renderer, opaque, level - 1);
        WGPUTextureView target = tess_gpu_texture_view_level(plan->renderer, opaque, level);
        tess_bind_texture(&bindings, "radiance", source);
        tess_bind_texture(&bindings, "radiance_out", target);
        tess_plan_dispatch_over(plan, &tess_kernels.downsample_radiance, &bindings, tess_level_size(size.x, level),
                                tess_level_size(size.y, level), TESS_PIXEL_WORKGROUP);
        wgpuTextureViewRelease(source);
        wgpuTextureViewRelease(target);
    }
}

void tess_shading_plan_unlit(const tess_shading *shading, const tess_drawing *drawing) {
    if (drawing->context->options->keeps_unlit) {
        tess_drawing own = *drawing;
        tess_bind_texture(&own.bindings, "radiance", shading->radiance.opaque_top);
        tess_bind_texture(&own.bindings, "radiance_out", shading->unlit.opaque_top);
        tess_plan_compute_pass(drawing->plan, "mark unlit", TESS_PHASE_TRANSPARENT);
        add_over(shading, &own, &tess_kernels.mark_unlit, TESS_PIXEL_WORKGROUP);
    }
}

static void plan_compositing(const tess_shading *shading, const tess_drawing *drawing) {
    const tess_plan_options *options = drawing->context->options;
    tess_plan_compute_pass(drawing->plan, "shade layers", TESS_PHASE_TRANSPARENT);
    if (options->transmission) {
        plan_mips(&shading->radiance.opaque, shading->size, drawing->bindings, drawing->plan);
    }
    if (options->transmission && options->keeps_unlit) {
        plan_mips(&shading->unlit.opaque, shading->size, drawing->bindings, drawing->plan);
    }
    tess_bindings own = drawing->bindings;
    tess_bind_texture(&own, "radiance", shading->radiance.opaque.view);
    tess_bind_texture(&own, "radiance_out", shading->radiance.composited.view);
    tess_bind_texture(&own, "unlit", shading->unlit.opaque.view);
    tess_bind_texture(&own, "unlit_out",
                      options->keeps_unlit ? shading->unlit.composited.view : shading->no_unlit.view);
    tess_bind_texture(&own, "layer_veils_out", shading->veils.view);
    const tess_kernel *kernel =
        &tess_kernels.oit_composite[options->exotic][(options->pass_needs & TESS_NEEDS_VEILS) != 0];
    for (uint32_t step = 0; step < TESS_LAYER_STEP_COUNT; step++) {
        tess_plan_indirect_step(drawing->plan, kernel, &own, &shading->indirect_args, TESS_KIND_COUNT + step);
    }
}

static WGPUTextureView after_layers(const tess_layered_picture *picture, const tess_plan_options *options) {
    return options->layer_count > 0 ? picture->composited.view : picture->opaque_top;
}

WGPUTextureView tess_shading_radiance(const tess_shading *shading, const tess_plan_options *options) {
    return after_layers(&shading->radiance, options);
}

WGPUTextureView tess_shading_plan_layers(const tess_shading *shading, const tess_drawing *drawing) {
    const tess_plan_options *options = drawing->context->options;
    if (options->layer_count > 0) {
        plan_compositing(shading, drawing);
    }
    if (copies_before_passes(options)) {
        tess_drawing own = *drawing;
        tess_bind_texture(&own.bindings, "colour_source", after_layers(&shading->radiance, options));
        tess_bind_texture(&own.bindings, "colour_copy", shading->before_passes.view);
        tess_plan_compute_pass(drawing->plan, "copy colour for unlit", TESS_PHASE_TRANSPARENT);
        add_over(shading, &own, &tess_kernels.copy_colour, TESS_PIXEL_WORKGROUP);
    }
    return after_layers(&shading->radiance, options);
}

WGPUTextureView tess_shading_plan_tone_curve(const tess_shading *shading, const tess_drawing *drawing) {
    const tess_plan_options *options = drawing->context->options;
    WGPUTextureView picture = after_layers(&shading->radiance, options);
    if (!options->keeps_unlit) {
        return picture;
    }
    tess_drawing own = *drawing;
    tess_bind_texture(&own.bindings, "radiance", picture);
    tess_bind_texture(&own.bindings, "radiance_before_passes",
                      copies_before_passes(options) ? shading->before_passes.view : picture);
    tess_bind_texture(&own.bindings, "unlit", after_layers(&shading->unlit, options));
    tess_bind_texture(&own.bindings, "radiance_out", shading->displayed.view);
    tess_plan_compute_pass(drawing->plan, "tone curve", TESS_PHASE_RESOLVE);
    add_over(shading, &own, &tess_kernels.spare_unlit, TESS_PIXEL_WORKGROUP);
    return shading->displayed.view;
}
