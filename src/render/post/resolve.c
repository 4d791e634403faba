#include "render/post/resolve.h"

#include "base/maths.h"
#include "render/common/kernels.h"

#define MOST_SAMPLES 128u

// The filter blurs a little, and averages many samples, so textures can afford to be sharper.
#define TEMPORAL_TEXTURE_SHARPNESS 0.7f

tess_status tess_resolve_reserve(tess_resolve *resolve, const tess_plan_options *options, tess_error *error) {
    tess_gpu_texture_desc desc = tess_grid_texture(options, "the view's history", resolve->size);
    if (options->temporal && options->is_resolved) {
        TESS_TRY(tess_gpu_texture_reserve(resolve->renderer, &desc, &resolve->history, error));
        TESS_TRY(tess_gpu_texture_reserve(resolve->renderer, &desc, &resolve->blended, error));
        const uint64_t bytes = (uint64_t)desc.width * desc.height * sizeof(float);
        const tess_buffer_need weights = {&resolve->history_weights, desc.label, bytes, TESS_USAGE_STORAGE};
        TESS_TRY(tess_buffers_reserve(resolve->renderer, &weights, 1, NULL, error));
    }
    desc.label = "the view's colour";
    desc.format = TESS_OUTPUT_COLOUR_FORMAT;
    desc.usage = TESS_USAGE_PICTURE;
    return options->is_resolved ? tess_gpu_texture_reserve(resolve->renderer, &desc, &resolve->colour, error) : TESS_OK;
}

void tess_resolve_release(tess_resolve *resolve) {
    tess_gpu_texture_release(resolve->renderer, &resolve->colour);
    tess_gpu_texture_release(resolve->renderer, &resolve->history);
    tess_gpu_texture_release(resolve->renderer, &resolve->blended);
    tess_buffer_release(resolve->renderer, &resolve->history_weights);
}

void tess_resolve_plan(const tess_resolve *resolve, const tess_plan_options *options, WGPUTextureView picture,
                       const tess_bindings *bindings, tess_plan *plan) {
    const tess_uvec2 size = resolve->size;
    tess_bindings own = *bindings;
    tess_bind_texture(&own, "radiance", picture);
    tess_bind_texture(&own, "colour_out", resolve->colour.view);
    if (options->temporal) {
        tess_bind_texture(&own, "history", resolve->history.view);
        tess_bind_buffer(&own, "history_weights", &resolve->history_weights);
        tess_bind_texture(&own, "radiance_out", resolve->blended.view);
        tess_plan_compute_pass(plan, "anti-aliasing", TESS_PHASE_RESOLVE);
        tess_plan_dispatch_over(plan, &tess_kernels.taa, &own, size.x, size.y, TESS_PIXEL_WORKGROUP);
        // The last step copies the result back, so that every frame has the same bindings.
        tess_bind_texture(&own, "radiance", resolve->blended.view);
        tess_bind_texture(&own, "history_out", resolve->history.view);
    }
    tess_plan_compute_pass(plan, "resolve", TESS_PHASE_RESOLVE);
    const tess_kernel *kernel = options->temporal ? &tess_kernels.resolve_temporal : &tess_kernels.resolve;
    tess_plan_dispatch_over(plan, kernel, &own, size.x, size.y, TESS_PIXEL_WORKGROUP);
}

static float scale_of(const tess_resolve *resolve) {
    return (float)resolve->scene_size.y / (float)resolve->size.y;
}

uint32_t tess_resolve_sample_count(const tess_resolve *resolve) {
    return tess_min_u32((uint32_t)((float)resolve->samples / (scale_of(resolve) * scale_of(resolve))), MOST_SAMPLES);
}

// From -0.5 to 0.5. Any run of Halton's sequence is spread evenly.
static float halton(uint32_t index, uint32_t base) {
    float value = -0.5f;
    float digit_value = 1.0f;
    for (; index > 0; index /= base) {
        digit_value /= (float)base;
        value += digit_value * (float)(index % base);
    }
    return value;
}

// In pixels. So few of Halton's points would lean to one side, where a rotated grid does not.
static tess_vec2 sample_offset(uint32_t number, uint32_t count) {
    static const tess_vec2 rotated_grid[] = {
        {-0.125f, -0.375f}, {0.375f, -0.125f}, {0.125f, 0.375f}, {-0.375f, 0.125f}};
    return count == TESS_COUNT(rotated_grid) ? rotated_grid[number]
                                             : (tess_vec2){halton(number + 1, 2), halton(number + 1, 3)};
}

tess_sampling tess_resolve_advance(tess_resolve *resolve, const tess_plan_options *options, uint32_t repeats,
                                   bool cut) {
    const bool follows = resolve->has_history && (repeats > 0 || !cut);
    resolve->has_history = options->temporal;
    if (!options->temporal) {
        return (tess_sampling){.texture_sharpness = 1.0f};
    }
    tess_sampling sampling = {.texture_sharpness = TEMPORAL_TEXTURE_SHARPNESS * scale_of(resolve)};
    const uint32_t count = tess_resolve_sample_count(resolve);
    if (follows && repeats >= count) {
        // With no jitter, depth and ids are those of the pixels' centres.
        sampling.history_use = TESS_HISTORY_KEEP;
        return sampling;
    }
    resolve->sample_number = follows ? (resolve->sample_number + 1) % count : 0;
    sampling.sample_number = resolve->sample_number;
    const tess_vec2 offset = sample_offset(sampling.sample_number, count);
    sampling.jitter.x = 2.0f * offset.x / (float)resolve->scene_size.x;
    sampling.jitter.y = 2.0f * offset.y / (float)resolve->scene_size.y;
    if (follows) {
        sampling.history_use = repeats > 0 ? TESS_HISTORY_ACCUMULATE : TESS_HISTORY_REPROJECT;
    }
    return sampling;
}
