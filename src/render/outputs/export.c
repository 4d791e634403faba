// Reading a frame's images back.
#include "render/outputs/export.h"

#include "render/common/kernels.h"

uint32_t tess_output_pixel_bytes(tess_output output) {
    static const uint32_t bytes[TESS_OUTPUT_COUNT] = {
        [TESS_OUTPUT_COLOUR] = 4, [TESS_OUTPUT_DEPTH] = 4,   [TESS_OUTPUT_IDS] = 4,
        [TESS_OUTPUT_RGB] = 3,    [TESS_OUTPUT_LINEAR] = 16, [TESS_OUTPUT_NORMALS] = 12,
        [TESS_OUTPUT_FLOW] = 8,   [TESS_OUTPUT_ALBEDO] = 12, [TESS_OUTPUT_CLASSES] = 4,
    };
    return (size_t)output < TESS_OUTPUT_COUNT ? bytes[output] : 0;
}

uint64_t tess_output_stride(tess_output output, uint32_t width, uint32_t height) {
    return ((uint64_t)width * height * tess_output_pixel_bytes(output) + 3) / 4 * 4;
}

static void plan_export(tess_view *view, const tess_export *export, tess_plan *plan) {
    const tess_kernel *kernel = &tess_kernels.export[export->output];
    tess_bindings bindings = {0};
    if (export->scene != NULL) {
        tess_scene_bind(export->scene, &bindings);
    }
    if (export->worlds != NULL) {
        tess_worlds_bind(export->worlds, &bindings);
    }
    if (export->earlier_instances != NULL) {
        tess_bind_buffer(&bindings, "instances_before_move", export->earlier_instances);
    }
    tess_view_bind(view, &bindings);
    tess_bind_buffer(&bindings, "exported", export->target);
    tess_bind_texture(&bindings, "radiance", tess_shading_radiance(&view->shading, &view->options));
    if (export->output == TESS_OUTPUT_LINEAR && export->scene != NULL) {
        kernel = &tess_kernels.export_sum;
    } else if (export->output == TESS_OUTPUT_LINEAR && view->options.temporal && !view->options.keeps_unlit) {
        kernel = &tess_kernels.export_history;
        tess_bind_texture(&bindings, "radiance", view->resolve.history.view);
    }
    const uint64_t pixels = (uint64_t)view->desc.width * view->desc.height;
    tess_view_begin_plan(view, export->scene, plan);
    tess_plan_compute_pass(plan, "export", TESS_PHASE_RESOLVE);
    tess_plan_items(plan, kernel, &bindings, export->output == TESS_OUTPUT_RGB ? (3 * pixels + 3) / 4 : pixels,
                    TESS_EXPORT_WORKGROUP);
}

tess_status tess_view_export(tess_view *view, const tess_export *export, tess_error *error) {
    tess_plan plan = {.renderer = view->renderer};
    plan_export(view, export, &plan);
    tess_status status = tess_plan_finish(&plan, error);
    if (status == TESS_OK) {
        WGPUCommandEncoder encoder = tess_gpu_begin_commands(view->renderer);
        tess_plan_encode(&plan, 0, encoder, (tess_timing){0});
        status = tess_gpu_submit(view->renderer, encoder, error);
    }
    tess_plan_release(&plan);
    return status;
}

static size_t image_bytes(const tess_view *view, tess_output output) {
    return (size_t)tess_output_stride(output, view->desc.width, view->desc.height);
}

static tess_status free_readback(tess_view *view, size_t bytes, tess_readback **readback, tess_error *error) {
    for (size_t index = 0; index < TESS_OUTPUTS_IN_FLIGHT; index++) {
        *readback = &view->outputs[index];
        if (!(*readback)->busy) {
            return tess_readback_reserve(view->renderer, bytes, *readback, error);
        }
    }
    return TESS_FAIL(error, TESS_ERROR_CAPACITY, "%d images of this view are already being read; poll or wait first",
                     TESS_OUTPUTS_IN_FLIGHT);
}

// Leaves the image in `view->exported`.
static tess_status export_image(tess_view *view, tess_scene *scene, tess_output output, tess_error *error) {
    if ((size_t)output >= TESS_OUTPUT_COUNT) {
        return TESS_FAIL(error, TESS_ERROR_INVALID_ARGUMENT, "%d is not a tess_output", (int)output);
    }
    if (output > TESS_OUTPUT_LINEAR) {
        return TESS_FAIL(error, TESS_ERROR_INVALID_ARGUMENT,
                         "a view has no normals, flow, albedo or classes to read; draw those with a batch");
    }
    if (view->repeats == 0) {
        return TESS_FAIL(error, TESS_ERROR_NOT_READY, "the view has no frame to read; render one first");
    }
    const tess_buffer_need need = {&view->exported, "an image to read", image_bytes(view, output), TESS_USAGE_STORAGE};
    TESS_TRY(tess_buffers_reserve(view->renderer, &need, 1, NULL, error));
    return tess_view_export(view, &(tess_export){.output = output, .target = &view->exported, .scene = scene}, error);
}

tess_status tess_view_request_output(tess_view *view, tess_output output, tess_output_callback callback, void *user,
                                     tess_error *error) {
    if (callback == NULL) {
        return TESS_FAIL(error, TESS_ERROR_INVALID_ARGUMENT, "reading an image needs a callback");
    }
    const size_t bytes = image_bytes(view, output);
    tess_readback *readback = NULL;
    TESS_TRY(free_readback(view, bytes, &readback, error));
    TESS_TRY(export_image(view, NULL, output, error));
    WGPUCommandEncoder encoder = tess_gpu_begin_commands(view->renderer);
    wgpuCommandEncoderCopyBufferToBuffer(encoder, view->exported.handle, 0, readback->buffer.handle, 0, bytes);
    TESS_TRY(tess_gpu_submit(view->renderer, encoder, error));
    tess_readback_start(readback, callback, user);
    return TESS_OK;
}

tess_status tess_view_read_image(tess_view *view, tess_scene *scene, tess_output output, void *pixels,
                                 tess_error *error) {
    TESS_TRY(export_image(view, scene, output, error));
    const size_t bytes = (size_t)view->desc.width * view->desc.height * tess_output_pixel_bytes(output);
    return tess_buffer_read(view->renderer, &view->exported, bytes, pixels, error);
}

tess_status tess_view_read_output(tess_view *view, tess_output output, void *pixels, tess_error *error) {
    return tess_view_read_image(view, NULL, output, pixels, error);
}
