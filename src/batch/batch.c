// A batch's life, and its steps from submission to release.
#include "batch/batch.h"

#include "base/maths.h"
#include "gpu/backend.h"

#define DEFAULT_SAMPLES 4u
#define DEFAULT_LOD_ERROR 0.25f
#define SHADOW_TEXELS_PER_PIXEL 2u

static tess_status complete_desc(tess_batch_desc *desc, tess_error *error) {
    if (desc->width == 0 && desc->height == 0) {
        return TESS_FAIL(error, TESS_ERROR_INVALID_ARGUMENT, "a batch needs a width and a height");
    }
    tess_view_desc view = {.width = desc->width, .height = desc->height, .blend_layers = desc->blend_layers};
    TESS_TRY(tess_view_desc_complete(&view, error));
    desc->outputs = desc->outputs != 0 ? desc->outputs : TESS_OUTPUT_BIT(TESS_OUTPUT_COLOUR);
    desc->samples = desc->samples != 0 ? desc->samples : DEFAULT_SAMPLES;
    desc->working_bytes = desc->working_bytes != 0 ? desc->working_bytes : TESS_DEFAULT_BATCH_BYTES;
    if (desc->outputs >= TESS_OUTPUT_BIT(TESS_OUTPUT_COUNT)) {
        return TESS_FAIL(error, TESS_ERROR_INVALID_ARGUMENT,
                         "the batch's outputs, 0x%x, are not all bits of tess_output", desc->outputs);
    }
    if (desc->samples != 1 && desc->samples != DEFAULT_SAMPLES && desc->samples != TESS_STILL_SAMPLES) {
        return TESS_FAIL(error, TESS_ERROR_INVALID_ARGUMENT, "a batch takes 1, 4 or 16 samples, not %u", desc->samples);
    }
    return TESS_OK;
}

tess_status tess_batch_create(tess_renderer *renderer, const tess_batch_desc *desc, tess_batch **batch,
                              tess_error *error) {
    *batch = NULL;
    if (!TESS_BACKEND_CAN_WAIT) {
        return TESS_FAIL(error, TESS_ERROR_UNSUPPORTED, "a batch waits for its images, which a browser cannot");
    }
    tess_batch_desc chosen = *desc;
    TESS_TRY(complete_desc(&chosen, error));
    *batch = tess_allocate(&renderer->allocator, 1, sizeof **batch);
    if (*batch == NULL) {
        return TESS_OUT_OF_MEMORY(error, "a batch");
    }
    (*batch)->renderer = renderer;
    (*batch)->desc = chosen;
    return TESS_OK;
}

void tess_batch_destroy(tess_batch *batch) {
    if (batch == NULL) {
        return;
    }
    tess_renderer *renderer = batch->renderer;
    while (batch->results != NULL) {
        tess_result *result = batch->results;
        batch->results = result->next;
        tess_result_destroy(batch, result);
    }
    tess_view_destroy(batch->colour_view);
    tess_view_destroy(batch->label_view);
    tess_buffer_release(renderer, &batch->exported);
    tess_buffer_release(renderer, &batch->summed);
    tess_buffer_release(renderer, &batch->flow.instances);
    tess_release(&renderer->allocator, batch->flow.views);
    tess_release(&renderer->allocator, batch);
}

tess_frame_desc tess_batch_frame(const tess_batch *batch) {
    tess_frame_desc frame = tess_frame_defaults();
    frame.lod_error = DEFAULT_LOD_ERROR;
    frame.ambient_occlusion = false;
    frame.shadows.map_size =
        tess_shadow_map_size((tess_uvec2){batch->desc.width, batch->desc.height}, SHADOW_TEXELS_PER_PIXEL);
    return frame;
}

static tess_status check_step(const tess_batch *batch, const tess_scene *scene, const tess_batch_step *step,
                              tess_error *error) {
    if (scene->renderer != batch->renderer) {
        return TESS_FAIL(error, TESS_ERROR_INVALID_ARGUMENT, "the scene and the batch belong to different renderers");
    }
    if (step->worlds != NULL && step->worlds->scene != scene) {
        return TESS_FAIL(error, TESS_ERROR_INVALID_ARGUMENT, "the step's worlds are of another scene");
    }
    if ((step->view_count > 0 && step->views == NULL) || (step->only_world_count > 0 && step->only_worlds == NULL)) {
        return TESS_FAIL(error, TESS_ERROR_INVALID_ARGUMENT, "the step has a count without its array");
    }
    if (step->view_count > TESS_MAX_BATCH_VIEWS) {
        return TESS_FAIL(error, TESS_ERROR_UNSUPPORTED, "a step has at most %u views, not %u", TESS_MAX_BATCH_VIEWS,
                         step->view_count);
    }
    if (step->frame != NULL && step->frame->show == TESS_SHOW_MOTION) {
        return TESS_FAIL(error, TESS_ERROR_INVALID_ARGUMENT, "a batch does not show motion; ask for TESS_OUTPUT_FLOW");
    }
    return TESS_OK;
}

static tess_result *free_result(tess_batch *batch) {
    tess_result *result = batch->results;
    while (result != NULL && result->state != TESS_RESULT_FREE) {
        result = result->next;
    }
    if (result == NULL && (result = tess_allocate(&batch->renderer->allocator, 1, sizeof *result)) != NULL) {
        result->next = batch->results;
        batch->results = result;
    }
    return result;
}

static void set_free(const tess_batch *batch, tess_result *result) {
    tess_result_let_go(batch, result);
    result->state = TESS_RESULT_FREE;
}

static uint64_t edit_version_of(const tess_result *result) {
    return tess_edit_version(result->scene, result->shots.worlds);
}

static tess_status draw(tess_batch *batch, tess_result *result, tess_error *error) {
    TESS_TRY(tess_batch_draw(batch, result, error));
    result->edit_version = edit_version_of(result);
    result->state = TESS_RESULT_DRAWING;
    return TESS_OK;
}

// Each time round, the lists are longer or the parts smaller.
static tess_status finish(tess_batch *batch, tess_result *result, tess_error *error) {
    TESS_TRY(tess_result_await(batch, result, error));
    while (!tess_batch_has_fitted(batch, result)) {
        batch->knows_lists = false;
        if (edit_version_of(result) != result->edit_version) {
            return TESS_FAIL(
                error, TESS_ERROR_NOT_READY,
                "the step outgrew the device's lists, and its scene has been edited since; submit it again");
        }
        tess_result_let_go(batch, result);
        TESS_TRY(draw(batch, result, error));
        TESS_TRY(tess_result_await(batch, result, error));
    }
    batch->knows_lists = result->views_version == batch->views_version && result->images.count > 0;
    result->state = TESS_RESULT_FINISHED;
    return TESS_OK;
}

static tess_status start(tess_batch *batch, const tess_batch_step *step, tess_result *result, tess_error *error) {
    result->order = batch->submitted++;
    result->frame = step->frame != NULL ? *step->frame : tess_batch_frame(batch);
    TESS_TRY(step->worlds != NULL ? tess_worlds_prepare(step->worlds, error) : TESS_OK);
    TESS_TRY(tess_batch_aim(batch, step, result, error));
    TESS_TRY(draw(batch, result, error));
    // What flow runs from must not be replaced while the step may have to be drawn again.
    if (!batch->knows_lists || tess_batch_wants(batch, TESS_OUTPUT_FLOW)) {
        TESS_TRY(finish(batch, result, error));
    }
    return tess_batch_remember(batch, result, error);
}

tess_status tess_batch_submit(tess_batch *batch, tess_scene *scene, const tess_batch_step *step, tess_error *error) {
    TESS_TRY(check_step(batch, scene, step, error));
    tess_result *result = free_result(batch);
    if (result == NULL) {
        return TESS_OUT_OF_MEMORY(error, "a batch's step");
    }
    result->scene = scene;
    const tess_status status = start(batch, step, result, error);
    if (status != TESS_OK) {
        set_free(batch, result);
    }
    return status;
}

static tess_result *oldest_under_way(const tess_batch *batch) {
    tess_result *oldest = NULL;
    for (tess_result *result = batch->results; result != NULL; result = result->next) {
        const bool is_under_way = result->state == TESS_RESULT_DRAWING || result->state == TESS_RESULT_FINISHED;
        oldest = is_under_way && (oldest == NULL || result->order < oldest->order) ? result : oldest;
    }
    return oldest;
}

tess_status tess_batch_collect(tess_batch *batch, const tess_batch_images **images, tess_error *error) {
    *images = NULL;
    tess_result *result = oldest_under_way(batch);
    if (result == NULL) {
        return TESS_FAIL(error, TESS_ERROR_INVALID_ARGUMENT, "the batch has no step to collect; submit one first");
    }
    const tess_status status = result->state == TESS_RESULT_DRAWING ? finish(batch, result, error) : TESS_OK;
    if (status != TESS_OK) {
        set_free(batch, result);
        return status;
    }
    result->state = TESS_RESULT_HELD;
    *images = &result->images;
    return TESS_OK;
}

tess_status tess_batch_render(tess_batch *batch, tess_scene *scene, const tess_batch_step *step,
                              const tess_batch_images **images, tess_error *error) {
    *images = NULL;
    if (oldest_under_way(batch) != NULL) {
        return TESS_FAIL(error, TESS_ERROR_INVALID_ARGUMENT, "the batch has a step under way; collect it first");
    }
    TESS_TRY(tess_batch_submit(batch, scene, step, error));
    return tess_batch_collect(batch, images, error);
}

void tess_batch_release(tess_batch *batch, const tess_batch_images *images) {
    for (tess_result *result = batch->results; result != NULL; result = result->next) {
        if (&result->images == images && result->state == TESS_RESULT_HELD) {
            set_free(batch, result);
        }
    }
}

tess_view_camera tess_batch_camera(const tess_batch_images *images, uint32_t index) {
    const tess_result *result = (const tess_result *)images;
    if (index >= images->count) {
        return (tess_view_camera){0};
    }
    const tess_shot *shot = &result->items[index];
    return tess_shot_describe(shot, &result->frame, &shot->projection, (tess_uvec2){images->width, images->height});
}

tess_status tess_batch_stats(const tess_batch *batch, tess_frame_stats *stats, tess_error *error) {
    const tess_view *view = batch->colour_view != NULL ? batch->colour_view : batch->label_view;
    return view != NULL ? tess_view_stats(view, stats, error)
                        : TESS_FAIL(error, TESS_ERROR_NOT_READY, "the batch has drawn nothing yet");
}
