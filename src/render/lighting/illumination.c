#include "render/lighting/illumination.h"

#include "base/maths.h"
#include "render/common/kernels.h"

#define FROXEL_PIXELS 16u
#define MOST_FROXELS_ACROSS 32u
#define MOST_FROXELS_DOWN 16u
#define FROXELS_DEEP 32u
#define FEW_LIGHTS 8u

tess_uvec3 tess_choose_froxels(tess_uvec2 size, uint32_t light_count, bool is_batch) {
    // Sorting so few for thousands of views would cost more than it saves.
    if (is_batch && light_count <= FEW_LIGHTS) {
        return (tess_uvec3){1, 1, 1};
    }
    return (tess_uvec3){tess_min_u32(tess_divide_up(size.x, FROXEL_PIXELS), MOST_FROXELS_ACROSS),
                        tess_min_u32(tess_divide_up(size.y, FROXEL_PIXELS), MOST_FROXELS_DOWN), FROXELS_DEEP};
}

static uint32_t froxel_count(const tess_plan_options *options) {
    return options->froxels.x * options->froxels.y * options->froxels.z;
}

uint64_t tess_light_grid_bytes(const tess_plan_options *options) {
    const uint64_t froxels = options->light_rows > 0 ? froxel_count(options) : 0;
    return (froxels + options->light_rows * (TESS_LIGHTS_PER_ROW * TESS_ROWS_PER_LIGHT + froxels)) * sizeof(tess_uvec4);
}

tess_status tess_illumination_reserve(tess_illumination *illumination, const tess_plan_options *options,
                                      tess_error *error) {
    tess_renderer *renderer = illumination->renderer;
    const tess_gpu_texture_desc probe = {
        .label = "the view's probe", .width = TESS_PROBE_WIDTH, .height = TESS_PROBE_BANDS * TESS_PROBE_BAND_HEIGHT};
    TESS_TRY(tess_gpu_texture_reserve(renderer, &probe, &illumination->probe, error));
    const tess_buffer_need grid = {&illumination->light_grid, "the view's light grid",
                                   tess_light_grid_bytes(options) * options->view_capacity, TESS_USAGE_STORAGE};
    TESS_TRY(tess_buffers_reserve(renderer, &grid, 1, NULL, error));
    if (options->ambient_occlusion) {
        tess_gpu_texture_desc ambient_occlusion =
            tess_grid_texture(options, "the view's ambient occlusion", illumination->size);
        ambient_occlusion.format = WGPUTextureFormat_RGBA8Unorm;
        TESS_TRY(tess_gpu_texture_reserve(renderer, &ambient_occlusion, &illumination->noisy_ambient_occlusion, error));
        TESS_TRY(tess_gpu_texture_reserve(renderer, &ambient_occlusion, &illumination->ambient_occlusion, error));
    }
    return TESS_OK;
}

void tess_illumination_release(tess_illumination *illumination) {
    tess_gpu_texture_release(illumination->renderer, &illumination->probe);
    tess_buffer_release(illumination->renderer, &illumination->light_grid);
    tess_gpu_texture_release(illumination->renderer, &illumination->noisy_ambient_occlusion);
    tess_gpu_texture_release(illumination->renderer, &illumination->ambient_occlusion);
}

void tess_illumination_bind(const tess_illumination *illumination, tess_bindings *bindings) {
    tess_bind_texture(bindings, "probe", illumination->probe.view);
    tess_bind_buffer(bindings, "light_grid", &illumination->light_grid);
    // Shaders need some texture even when they do not read it.
    const tess_gpu_texture *ambient_occlusion =
        illumination->ambient_occlusion.handle != NULL ? &illumination->ambient_occlusion : &illumination->probe;
    tess_bind_texture(bindings, "ambient_occlusion", ambient_occlusion->view);
}

static void plan_probe(const tess_illumination *illumination, tess_bindings bindings, tess_plan *plan) {
    const uint32_t across = TESS_PROBE_WIDTH / TESS_PIXEL_WORKGROUP;
    const uint32_t down = TESS_PROBE_BAND_HEIGHT / TESS_PIXEL_WORKGROUP;
    tess_bind_texture(&bindings, "radiance_out", illumination->probe.view);
    plan->condition = TESS_WHEN_PROBE_IS_NEW;
    tess_plan_compute_pass(plan, "reflectance table", TESS_PHASE_BACKGROUND);
    tess_plan_dispatch(plan, &tess_kernels.ibl_brdf_table, &bindings, across, down);
    plan->condition = TESS_WHEN_PROBE_IS_STALE;
    tess_plan_compute_pass(plan, "probe", TESS_PHASE_BACKGROUND);
    tess_plan_dispatch(plan, &tess_kernels.ibl_prefilter, &bindings, across, TESS_PROBE_TABLE_BAND * down);
    plan->condition = 0;
}

static void plan_ambient_occlusion(const tess_illumination *illumination, tess_bindings bindings, tess_plan *plan) {
    const tess_uvec2 size = illumination->size;
    tess_plan_compute_pass(plan, "ambient occlusion", TESS_PHASE_BACKGROUND);
    tess_bind_texture(&bindings, "ambient_occlusion_out", illumination->noisy_ambient_occlusion.view);
    tess_plan_dispatch_over(plan, &tess_kernels.ssao, &bindings, size.x, size.y, TESS_PIXEL_WORKGROUP);
    tess_bind_texture(&bindings, "ambient_occlusion", illumination->noisy_ambient_occlusion.view);
    tess_bind_texture(&bindings, "ambient_occlusion_out", illumination->ambient_occlusion.view);
    tess_plan_dispatch_over(plan, &tess_kernels.ssao_blur, &bindings, size.x, size.y, TESS_PIXEL_WORKGROUP);
}

void tess_illumination_plan(const tess_illumination *illumination, const tess_plan_options *options,
                            const tess_bindings *bindings, tess_plan *plan) {
    plan_probe(illumination, *bindings, plan);
    if (options->light_rows > 0) {
        tess_plan_compute_pass(plan, "sort lights", TESS_PHASE_BACKGROUND);
        const uint32_t workgroups = tess_divide_up(froxel_count(options), TESS_LIGHTS_PER_ROW);
        tess_plan_dispatch_layers(plan, &tess_kernels.place_lights, bindings, options->light_rows, 1);
        tess_plan_dispatch_layers(plan, &tess_kernels.mask_lights, bindings, workgroups, options->light_rows);
        tess_plan_dispatch_layers(plan, &tess_kernels.summarise_lights, bindings, workgroups, 1);
    }
    if (options->ambient_occlusion) {
        plan_ambient_occlusion(illumination, *bindings, plan);
    }
}

uint32_t tess_illumination_conditions(tess_illumination *illumination, const tess_scene *scene) {
    const uint32_t conditions = (illumination->probe_version == 0 ? TESS_WHEN_PROBE_IS_NEW : 0) |
                                (illumination->probe_version != scene->probe_version ? TESS_WHEN_PROBE_IS_STALE : 0);
    illumination->probe_version = scene->probe_version;
    return conditions;
}
