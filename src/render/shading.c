#include "render/shading.h"

#include "base/maths.h"
#include "render/jobs.h"
#include "render/kernels.h"

tess_status tess_shading_create(tess_renderer *renderer, uint32_t width, uint32_t height, tess_shading *shading,
                                tess_error *error) {
    *shading = (tess_shading){.renderer = renderer, .width = width, .height = height};
    const uint64_t tiles =
        (uint64_t)tess_divide_up(width, TESS_BIN_TILE_SIZE) * tess_divide_up(height, TESS_BIN_TILE_SIZE);
    const tess_buffer_need needs[] = {
        {&shading->frame, "the frame's options", sizeof(tess_frame_record), TESS_USAGE_UNIFORM},
        {&shading->bin_state, "the view's bin counters", sizeof(tess_bin_state), TESS_USAGE_STORAGE},
        {&shading->bins, "the view's bins", tiles * TESS_KIND_COUNT * sizeof(tess_bin_entry), TESS_USAGE_STORAGE},
        {&shading->jobs, "the view's shading jobs", TESS_KIND_COUNT * sizeof(tess_job_slot), TESS_USAGE_JOBS},
    };
    TESS_TRY(tess_buffers_reserve(renderer, needs, TESS_COUNT(needs), NULL, error));
    tess_surface_desc desc = {"the view's radiance", width, height, WGPUTextureFormat_RGBA16Float, 0};
    TESS_TRY(tess_surface_create(renderer, &desc, &shading->radiance, error));
    desc.label = "the view's colour";
    desc.format = WGPUTextureFormat_RGBA8Unorm;
    return tess_surface_create(renderer, &desc, &shading->colour, error);
}

void tess_shading_release(tess_shading *shading) {
    tess_renderer *renderer = shading->renderer;
    tess_buffer_release(renderer, &shading->frame);
    tess_buffer_release(renderer, &shading->bin_state);
    tess_buffer_release(renderer, &shading->bins);
    tess_buffer_release(renderer, &shading->jobs);
    tess_surface_release(renderer, &shading->radiance);
    tess_surface_release(renderer, &shading->colour);
}

void tess_shading_bind(const tess_shading *shading, tess_bindings *bindings) {
    tess_bind_buffer(bindings, "frame", &shading->frame);
    tess_bind_buffer(bindings, "bin_state", &shading->bin_state);
    tess_bind_buffer(bindings, "bins", &shading->bins);
    tess_bind_buffer(bindings, "shading_jobs", &shading->jobs);
    tess_bind_texture(bindings, "radiance", shading->radiance.view);
    tess_bind_texture(bindings, "radiance_out", shading->radiance.view);
    tess_bind_texture(bindings, "colour", shading->colour.view);
    tess_bind_texture(bindings, "colour_out", shading->colour.view);
}

void tess_shading_plan(const tess_shading *shading, tess_shading_options options, const tess_bindings *bindings,
                       tess_plan *plan) {
    tess_plan_compute_pass(plan, "bin pixels", TESS_PHASE_VISIBILITY);
    tess_plan_dispatch(plan, &tess_kernels.bin_pixels, bindings, tess_divide_up(shading->width, TESS_BIN_TILE_SIZE),
                       tess_divide_up(shading->height, TESS_BIN_TILE_SIZE));
    tess_plan_dispatch(plan, &tess_kernels.schedule_shading, bindings, 1, 1);

    tess_plan_compute_pass(plan, "background", TESS_PHASE_BACKGROUND);
    tess_plan_job(plan, &tess_kernels.shade[TESS_KIND_BACKGROUND], bindings, &shading->jobs, TESS_KIND_BACKGROUND);

    tess_plan_compute_pass(plan, "shade", TESS_PHASE_OPAQUE);
    for (uint32_t kind = TESS_KIND_BACKGROUND + 1; kind < TESS_KIND_COUNT; kind++) {
        if ((options.material_kinds & (1u << kind)) != 0) {
            const tess_kernel *kernel = options.inspect ? &tess_kernels.inspect : &tess_kernels.shade[kind];
            tess_plan_job(plan, kernel, bindings, &shading->jobs, kind);
        }
    }

    tess_plan_compute_pass(plan, "resolve", TESS_PHASE_RESOLVE);
    tess_plan_dispatch(plan, &tess_kernels.resolve, bindings, tess_divide_up(shading->width, TESS_PIXEL_WORKGROUP),
                       tess_divide_up(shading->height, TESS_PIXEL_WORKGROUP));
}

uint64_t tess_shading_prepare(tess_shading *shading, const tess_projection *projection, const tess_frame_desc *frame,
                              const tess_scene *scene) {
    const tess_vec3 background = frame->background_colour;
    const tess_vec2 distances = tess_projection_distances(projection, tess_scene_describe(scene).bounds);
    const tess_frame_record record = {
        .environment = scene->environment,
        .background_colour = {tess_srgb_to_linear(background.x), tess_srgb_to_linear(background.y),
                              tess_srgb_to_linear(background.z)},
        .background = frame->background,
        .show = frame->show,
        .tonemap = frame->tonemap,
        .distance_range = {fmaxf(distances.x, 0.0f), distances.y},
    };
    tess_buffer_write(shading->renderer, &shading->frame, 0, &record, sizeof record);
    return sizeof record;
}
