// From a step's views to the shots that are drawn, with what their flow runs from.
#include "base/maths.h"
#include "base/pose_arrays.h"
#include "batch/batch.h"

static tess_status mount(const tess_result *result, const tess_batch_view *view, tess_camera *camera,
                         tess_error *error) {
    const tess_scene *scene = result->scene;
    const tess_worlds *worlds = result->shots.worlds;
    const uint32_t slot = view->mount.slot;
    TESS_TRY(tess_slots_check(&scene->instances.slots, slot, view->mount.generation, error));
    const tess_instance_record *record = worlds != NULL ? tess_varied_read(&worlds->instances, view->world, slot)
                                                        : tess_table_read(&scene->instances.table, slot);
    camera->up_axis = scene->lighting.up;
    const tess_mat4 transform = tess_transform_of(record);
    *camera = tess_camera_carry(*camera, &transform);
    return TESS_OK;
}

static tess_uvec2 size_of(const tess_result *result) {
    return (tess_uvec2){result->images.width, result->images.height};
}

// `shot` comes with the scene's own bounds and sun.
static tess_status aim(const tess_result *result, const tess_batch_view *view, const tess_projection *neighbour,
                       tess_shot *shot, tess_error *error) {
    const tess_worlds *worlds = result->shots.worlds;
    if (worlds != NULL) {
        TESS_TRY(tess_worlds_check_number(worlds, view->world, error));
        shot->bounds = tess_world_bounds(worlds, view->world);
        shot->sun = tess_world_sun(worlds, view->world);
    } else if (view->world != 0) {
        return TESS_FAIL(error, TESS_ERROR_INVALID_ARGUMENT, "it is of world %u, but the step has no worlds",
                         view->world);
    }
    tess_camera camera = view->camera;
    shot->world = view->world;
    shot->time = result->frame.time + view->time;
    if (!(fabs(shot->time) <= 1e15)) {
        return TESS_FAIL(error, TESS_ERROR_INVALID_ARGUMENT, "its time is %g", shot->time);
    }
    if (view->mount.slot != 0 || view->mount.generation != 0) {
        TESS_TRY(mount(result, view, &camera, error));
    }
    return tess_shot_aim(result->scene, camera, size_of(result), neighbour, shot, error);
}

static tess_status blame(tess_status status, uint32_t place, tess_error *error) {
    if (status != TESS_OK) {
        tess_error_prefix(error, "view %u: ", place);
    }
    return status;
}

typedef struct aiming {
    const tess_result *result;
    const tess_batch_step *step;
    tess_box bounds;   // The scene's.
    tess_error *error; // NULL while threads share it.
} aiming;

static tess_status aim_range(void *user, size_t begin, size_t end) {
    const aiming *work = user;
    const tess_result *result = work->result;
    const tess_environment_record *environment = &result->scene->environment;
    for (size_t index = begin; index < end; index++) {
        tess_shot *shot = &result->items[index];
        const uint32_t place = result->views[index];
        shot->bounds = work->bounds;
        shot->sun = (tess_sun){environment->sun_direction, environment->sun_irradiance};
        const tess_projection *neighbour = index > begin ? &shot[-1].projection : NULL;
        tess_batch_view view = work->step->views[place];
        if (work->step->camera_poses.positions.first != NULL) {
            const tess_mat4 pose = tess_pose_at(&work->step->camera_poses, place, 0);
            TESS_TRY(blame(tess_camera_set_pose(&view.camera, pose, work->step->camera_axes, work->error), place,
                           work->error));
        }
        TESS_TRY(blame(aim(result, &view, neighbour, shot, work->error), place, work->error));
    }
    return TESS_OK;
}

// Lists the places of the views to draw.
static tess_status choose_views(const tess_allocator *allocator, const tess_batch_step *step, tess_result *result,
                                tess_error *error) {
    const uint32_t world_count = step->worlds != NULL ? step->worlds->desc.count : 1;
    bool *is_chosen = tess_allocate(allocator, world_count, sizeof *is_chosen);
    if (is_chosen == NULL) {
        return TESS_OUT_OF_MEMORY(error, "a batch's views");
    }
    uint32_t greatest = 0;
    for (uint32_t index = 0; step->only_worlds != NULL && index < step->only_world_count; index++) {
        greatest = tess_max_u32(greatest, step->only_worlds[index]);
        is_chosen[tess_min_u32(step->only_worlds[index], world_count - 1)] = true;
    }
    uint32_t count = 0;
    for (uint32_t place = 0; place < step->view_count; place++) {
        const uint32_t world = step->views[place].world;
        // One whose world does not exist is kept, to be refused.
        if (step->only_worlds == NULL || world >= world_count || is_chosen[world]) {
            result->views[count++] = place;
        }
    }
    result->images.count = count;
    tess_release(allocator, is_chosen);
    return greatest < world_count ? TESS_OK
                                  : TESS_FAIL(error, TESS_ERROR_INVALID_ARGUMENT,
                                              "only_worlds has world %u, but there are %u", greatest, world_count);
}

static uint64_t identity_of(const tess_worlds *worlds) {
    return worlds != NULL ? worlds->identity : 0;
}

static const tess_buffer *instances_of(const tess_result *result) {
    const tess_worlds *worlds = result->shots.worlds;
    return worlds != NULL ? tess_varied_buffer(&worlds->instances) : tess_table_buffer(&result->scene->instances.table);
}

static tess_varied_span span_of(const tess_worlds *worlds) {
    return worlds != NULL ? worlds->instances.span : (tess_varied_span){0};
}

// When the scene's table grows, the worlds' copies move up.
static tess_status fit_earlier_instances(tess_batch *batch, const tess_result *result, tess_error *error) {
    tess_flow_origin *flow = &batch->flow;
    const tess_varied_span span = span_of(result->shots.worlds);
    const uint64_t bytes = instances_of(result)->bytes;
    if (flow->instances.bytes == bytes && flow->copies == span.copies) {
        return TESS_OK;
    }
    tess_buffer fitted;
    TESS_TRY(
        tess_buffer_create(batch->renderer, "the batch's earlier places", bytes, TESS_USAGE_STORAGE, &fitted, error));
    if (flow->scene != NULL) {
        const uint64_t shared = span.count > 0 ? flow->copies * sizeof(tess_instance_record) : flow->instances.bytes;
        tess_buffer_copy(batch->renderer, &flow->instances, &fitted, 0, shared);
        tess_buffer_copy_to(batch->renderer, &flow->instances, shared, &fitted,
                            span.copies * sizeof(tess_instance_record), flow->instances.bytes - shared);
    }
    tess_buffer_release(batch->renderer, &flow->instances);
    flow->instances = fitted;
    flow->copies = span.copies;
    return TESS_OK;
}

static tess_status follow_earlier_step(tess_batch *batch, const tess_batch_step *step, tess_result *result,
                                       tess_error *error) {
    tess_flow_origin *flow = &batch->flow;
    tess_earlier_view *views = tess_grow(&batch->renderer->allocator, flow->views, &flow->view_capacity,
                                         result->listed_views + 1, sizeof *views);
    flow->views = views != NULL ? views : flow->views;
    tess_projection *previous = tess_grow(&batch->renderer->allocator, result->previous, &result->previous_capacity,
                                          result->images.count + 1, sizeof *previous);
    result->previous = previous != NULL ? previous : result->previous;
    if (views == NULL || previous == NULL) {
        return TESS_OUT_OF_MEMORY(error, "a batch's views");
    }
    if (flow->scene != result->scene || flow->round >= result->scene->round ||
        flow->worlds_identity != identity_of(result->shots.worlds)) {
        flow->scene = NULL;
        memset(views, 0, flow->view_capacity * sizeof *views);
    }
    TESS_TRY(fit_earlier_instances(batch, result, error));
    const bool follows = flow->scene != NULL && !result->frame.cut;
    result->shots.last_edit_version = follows ? flow->edit_version : 0;
    result->shots.last_round = flow->round;
    for (uint32_t index = 0; index < result->images.count; index++) {
        const uint32_t place = result->views[index];
        const tess_camera *camera = step->views[place].earlier_camera;
        tess_shot *shot = &result->items[index];
        if (camera != NULL) {
            tess_shot earlier = {.bounds = shot->bounds};
            TESS_TRY(blame(tess_shot_aim(result->scene, *camera, size_of(result), &shot->projection, &earlier, error),
                           place, error));
            previous[index] = earlier.projection;
            shot->previous = &previous[index];
        } else if (follows && views[place].is_drawn && views[place].world == shot->world) {
            previous[index] = views[place].projection;
            shot->previous = &previous[index];
        }
        result->shots.has_lens |= tess_shot_has_lens(shot);
    }
    return TESS_OK;
}

tess_status tess_batch_aim(tess_batch *batch, const tess_batch_step *step, tess_result *result, tess_error *error) {
    const tess_allocator *allocator = &batch->renderer->allocator;
    const tess_scene *scene = result->scene;
    const size_t room = (size_t)step->view_count + 1;
    tess_shot *items = tess_grow(allocator, result->items, &result->item_capacity, room, sizeof *items);
    result->items = items != NULL ? items : result->items;
    uint32_t *views = tess_grow(allocator, result->views, &result->view_capacity, room, sizeof *views);
    result->views = views != NULL ? views : result->views;
    if (items == NULL || views == NULL) {
        return TESS_OUT_OF_MEMORY(error, "a batch's views");
    }
    result->images = (tess_batch_images){.width = batch->desc.width, .height = batch->desc.height, .views = views};
    result->listed_views = step->view_count;
    TESS_TRY(choose_views(allocator, step, result, error));
    result->shots = (tess_shots){.items = items, .count = result->images.count, .worlds = step->worlds};
    aiming work = {result, step, tess_scene_describe(scene).bounds, NULL};
    if (tess_gpu_for_each(batch->renderer, result->images.count, aim_range, &work) != TESS_OK) {
        work.error = error;
        return aim_range(&work, 0, result->images.count);
    }
    for (uint32_t index = 0; index < result->images.count; index++) {
        result->shots.has_lens |= tess_shot_has_lens(&items[index]);
    }
    return tess_batch_wants(batch, TESS_OUTPUT_FLOW) ? follow_earlier_step(batch, step, result, error) : TESS_OK;
}

// Only those of the worlds that were drawn, in runs.
static tess_status keep_worlds(const tess_batch *batch, const tess_result *result, tess_error *error) {
    const tess_varied_span span = span_of(result->shots.worlds);
    const uint32_t count = result->shots.worlds->desc.count;
    bool *is_drawn = tess_allocate(&batch->renderer->allocator, count, sizeof *is_drawn);
    if (is_drawn == NULL) {
        return TESS_OUT_OF_MEMORY(error, "a batch's flow");
    }
    for (uint32_t index = 0; index < result->images.count; index++) {
        is_drawn[result->items[index].world] = true;
    }
    const uint64_t record = sizeof(tess_instance_record);
    for (uint32_t first = 0, end = 0; first < count; first = end + 1) {
        for (end = first; end < count && is_drawn[end];) {
            end++;
        }
        if (end > first) {
            tess_buffer_copy(batch->renderer, instances_of(result), &batch->flow.instances,
                             (span.copies + (uint64_t)first * span.count) * record,
                             (uint64_t)(end - first) * span.count * record);
        }
    }
    tess_release(&batch->renderer->allocator, is_drawn);
    return TESS_OK;
}

tess_status tess_batch_remember(tess_batch *batch, const tess_result *result, tess_error *error) {
    tess_flow_origin *flow = &batch->flow;
    const tess_scene *scene = result->scene;
    if (!tess_batch_wants(batch, TESS_OUTPUT_FLOW) || result->images.count == 0) {
        return TESS_OK;
    }
    if (span_of(result->shots.worlds).count > 0) {
        TESS_TRY(keep_worlds(batch, result, error));
    }
    tess_buffer_copy(batch->renderer, instances_of(result), &flow->instances, 0,
                     scene->instances.slots.end * sizeof(tess_instance_record));
    for (uint32_t index = 0; index < result->images.count; index++) {
        const tess_shot *shot = &result->items[index];
        flow->views[result->views[index]] = (tess_earlier_view){shot->projection, shot->world, true};
    }
    flow->scene = scene;
    flow->worlds_identity = identity_of(result->shots.worlds);
    flow->edit_version = scene->edit_version;
    flow->round = scene->round - 1;
    return TESS_OK;
}
