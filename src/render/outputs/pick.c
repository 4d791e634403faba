// Picking.
#include "render/common/kernels.h"
#include "render/outputs/pick_shared.h"
#include "render/view.h"

void tess_picks_release(tess_renderer *renderer, tess_picks *picks) {
    for (size_t index = 0; index < TESS_PICKS_IN_FLIGHT; index++) {
        tess_readback_release(&picks->requests[index].readback);
        tess_release(&renderer->allocator, picks->requests[index].generations);
    }
    tess_plan_release(&picks->plan);
    tess_buffer_release(renderer, &picks->record);
}

static tess_status check_pick(const tess_view *view, const tess_scene *scene, uint32_t x, uint32_t y,
                              tess_error *error) {
    if (x >= view->desc.width || y >= view->desc.height) {
        return TESS_FAIL(error, TESS_ERROR_INVALID_ARGUMENT, "the pixel %u, %u lies outside the view, which is %ux%u",
                         x, y, view->desc.width, view->desc.height);
    }
    if (view->repeats == 0) {
        return TESS_FAIL(error, TESS_ERROR_NOT_READY, "the view has no frame to pick from; render one first");
    }
    // No two scenes of a renderer ever have the same version.
    if (scene->renderer != view->renderer || scene->edit_version != view->edit_version) {
        return TESS_FAIL(error, TESS_ERROR_NOT_READY,
                         "the scene has been edited since the view's last frame, or is not that frame's; pick "
                         "straight after tess_view_render");
    }
    return TESS_OK;
}

static tess_status free_request(tess_view *view, tess_pick_request **request, tess_error *error) {
    for (size_t index = 0; index < TESS_PICKS_IN_FLIGHT; index++) {
        *request = &view->picks.requests[index];
        if (!(*request)->readback.busy) {
            return tess_readback_reserve(view->renderer, sizeof(tess_pick_record), &(*request)->readback, error);
        }
    }
    return TESS_FAIL(error, TESS_ERROR_CAPACITY, "%d picks of this view are already in flight; poll or wait first",
                     TESS_PICKS_IN_FLIGHT);
}

static tess_status keep_generations(const tess_scene *scene, tess_pick_request *request, tess_error *error) {
    const tess_slots *slots = &scene->instances.slots;
    if (request->edit_version == scene->edit_version) {
        return TESS_OK;
    }
    uint32_t *generations = tess_grow(&scene->renderer->allocator, request->generations, &request->generation_capacity,
                                      slots->end, sizeof *generations);
    if (generations == NULL) {
        return TESS_OUT_OF_MEMORY(error, "a pick");
    }
    memcpy(generations, slots->generations, slots->end * sizeof *generations);
    request->generations = generations;
    request->generation_count = slots->end;
    request->edit_version = scene->edit_version;
    return TESS_OK;
}

static tess_status submit_pick(tess_view *view, const tess_scene *scene, const tess_pick_request *request,
                               tess_error *error) {
    tess_picks *picks = &view->picks;
    const tess_pick_record record = {.pixel = {request->x, request->y},
                                     .output_size = {view->desc.width, view->desc.height}};
    const tess_buffer_need need = {&picks->record, "a pick", sizeof record, TESS_USAGE_STORAGE};
    TESS_TRY(tess_buffers_reserve(view->renderer, &need, 1, NULL, error));
    tess_bindings bindings = {0};
    tess_scene_bind(scene, &bindings);
    tess_view_bind(view, &bindings);
    tess_bind_buffer(&bindings, "pick", &picks->record);
    // The kernel takes no surface functions, so it needs only the defines.
    tess_shader_permutation permutation = {.defines = scene->shaders.permutation.defines};
    picks->plan.renderer = view->renderer;
    picks->plan.permutation = &permutation;
    picks->plan.defines = tess_plan_defines(false, view->options.has_lens);
    tess_plan_compute_pass(&picks->plan, "pick", TESS_PHASE_RESOLVE);
    tess_plan_dispatch(&picks->plan, &tess_kernels.pick, &bindings, 1, 1);
    TESS_TRY(tess_plan_finish(&picks->plan, error));

    tess_buffer_write(view->renderer, &picks->record, 0, &record, sizeof record);
    WGPUCommandEncoder encoder = tess_gpu_begin_commands(view->renderer);
    tess_plan_encode(&picks->plan, 0, encoder, (tess_timing){0});
    wgpuCommandEncoderCopyBufferToBuffer(encoder, picks->record.handle, 0, request->readback.buffer.handle, 0,
                                         sizeof record);
    const tess_status status = tess_gpu_submit(view->renderer, encoder, error);
    tess_plan_clear(&picks->plan);
    return status;
}

static void deliver_pick(void *user, const void *bytes, const tess_error *error) {
    const tess_pick_request *request = user;
    if (bytes == NULL) {
        request->callback(request->user, NULL, error);
        return;
    }
    tess_pick_record record;
    memcpy(&record, bytes, sizeof record);
    tess_pick pick = {
        .x = request->x,
        .y = request->y,
        .hit = record.picked != TESS_PICKED_NOTHING,
        .id = record.id,
        .position = record.position,
        .normal = record.normal,
    };
    if (record.picked == TESS_PICKED_INSTANCE && record.id - 1 < request->generation_count) {
        pick.instance = (tess_instance){record.id - 1, request->generations[record.id - 1]};
    }
    request->callback(request->user, &pick, NULL);
}

tess_status tess_view_request_pick(tess_view *view, const tess_scene *scene, uint32_t x, uint32_t y,
                                   tess_pick_callback callback, void *user, tess_error *error) {
    if (callback == NULL) {
        return TESS_FAIL(error, TESS_ERROR_INVALID_ARGUMENT, "a pick needs a callback");
    }
    TESS_TRY(check_pick(view, scene, x, y, error));
    tess_pick_request *request = NULL;
    TESS_TRY(free_request(view, &request, error));
    TESS_TRY(keep_generations(scene, request, error));
    request->callback = callback;
    request->user = user;
    request->x = x;
    request->y = y;
    TESS_TRY(submit_pick(view, scene, request, error));
    tess_readback_start(&request->readback, deliver_pick, request);
    return TESS_OK;
}

typedef struct blocking_pick {
    tess_renderer *renderer;
    tess_pick *pick;
} blocking_pick;

static void keep_pick(void *user, const tess_pick *pick, const tess_error *error) {
    const blocking_pick *blocking = user;
    if (pick != NULL) {
        *blocking->pick = *pick;
    } else {
        tess_gpu_raise(blocking->renderer, error);
    }
}

tess_status tess_view_pick(tess_view *view, const tess_scene *scene, uint32_t x, uint32_t y, tess_pick *pick,
                           tess_error *error) {
    blocking_pick blocking = {view->renderer, pick};
    TESS_TRY(tess_view_request_pick(view, scene, x, y, keep_pick, &blocking, error));
    return tess_renderer_wait(view->renderer, error);
}
