// Drawing a step in parts, each of as many views as the device and the budget hold.
#include "base/maths.h"
#include "batch/batch.h"

// Far more than it should take: this only keeps a fault from becoming a hang.
#define MOST_FRAMES 256u

// Behind a lens a room fills several times as many blocks, and those that overflow their queue are slow to draw.
#define LENS_PIXELS_A_BLOCK 3u

// What one of the batch's two views has to do in a step.
typedef struct view_role {
    tess_view **view;
    uint32_t outputs; // None if it is not needed.
    uint32_t samples;
    tess_frame_desc frame;
    tess_view_shape shape;
} view_role;

enum {
    COLOURS,
    LABELS,
    ROLE_COUNT
};

static tess_view_desc view_desc(const tess_batch *batch) {
    tess_view_desc desc = {
        .width = batch->desc.width, .height = batch->desc.height, .blend_layers = batch->desc.blend_layers};
    tess_view_desc_complete(&desc, NULL);
    return desc;
}

static void assign_roles(tess_batch *batch, const tess_result *result, view_role roles[ROLE_COUNT]) {
    const tess_scene *scene = result->scene;
    // The host's passes and forward draws know of one camera.
    const bool is_batch = scene->passes.slots.count == 0 && scene->forward.draw_slots.count == 0;
    tess_frame_desc frame = result->frame;
    frame.cut = true;
    frame.has_culling_camera = false;
    frame.camera = (tess_camera){0};
    const bool is_lit = frame.show == TESS_SHOW_LIT;
    const uint32_t samples = is_lit && frame.antialiasing != TESS_ANTIALIASING_NONE ? batch->desc.samples : 1;
    frame.antialiasing = samples > 1 ? frame.antialiasing : TESS_ANTIALIASING_NONE;
    const uint32_t colours = batch->desc.outputs & TESS_COLOUR_OUTPUTS;
    const bool has_layers = (scene->materials.needs.raster_bins[TESS_RASTER_RULE_COLOUR] >> TESS_RASTER_BIN_LAYER) != 0;
    const bool has_labels = colours != 0 && samples == 1 && !has_layers && is_lit && scene->passes.slots.count == 0;
    const tess_purpose purpose = colours == TESS_OUTPUT_BIT(TESS_OUTPUT_LINEAR) ? TESS_FOR_RADIANCE : TESS_FOR_COLOUR;
    roles[COLOURS] =
        (view_role){&batch->colour_view,
                    has_labels ? batch->desc.outputs : colours,
                    samples,
                    frame,
                    {.purpose = purpose, .is_batch = is_batch, .capacity = 1, .samples = batch->desc.samples}};
    frame.show = TESS_SHOW_LIT;
    frame.antialiasing = TESS_ANTIALIASING_NONE;
    frame.shadows.enabled = false;
    frame.ambient_occlusion = false;
    roles[LABELS] = (view_role){&batch->label_view,
                                batch->desc.outputs & ~roles[COLOURS].outputs,
                                1,
                                frame,
                                {.purpose = TESS_FOR_LABELS, .is_batch = is_batch, .capacity = 1, .samples = 1}};
}

// What one view takes on the device, roughly: in all, and of the largest buffer.
typedef struct footprint {
    uint64_t total, largest;
} footprint;

static void add_buffer(footprint *sum, uint64_t bytes) {
    sum->total += bytes;
    sum->largest = tess_max_u64(sum->largest, bytes);
}

static tess_status add_role(const tess_batch *batch, const tess_result *result, const view_role *role, footprint *sum,
                            tess_error *error) {
    const tess_view_desc desc = view_desc(batch);
    const uint64_t pixels = (uint64_t)desc.width * desc.height;
    tess_frame_desc frame;
    TESS_TRY(tess_frame_complete(result->scene, (tess_uvec2){desc.width, desc.height}, &role->frame, &frame, error));
    const tess_plan_options options =
        tess_plan_options_choose(result->scene, &desc, role->shape, &frame, &result->shots, 0);
    // Depth, ids and the HZB; radiance and its bins; and the textures of each option.
    sum->total += pixels * (10 + 10 * options.is_shaded + 4 * options.is_resolved + 20 * options.temporal +
                            8 * options.ambient_occlusion + 24 * options.keeps_unlit + 8 * options.has_lens);
    if (options.layer_count > 0) {
        sum->total += pixels * (8 + sizeof(uint32_t) * options.layer_count);
        add_buffer(sum, pixels * sizeof(uint32_t) * (options.layer_count + 2 * TESS_TAIL_CLUSTER_WORDS));
    }
    sum->largest = tess_max_u64(sum->largest, pixels * sizeof(uint32_t));
    add_buffer(sum, sizeof(float) * options.shadow_map_size * options.shadow_map_size * options.cascades);
    add_buffer(sum, tess_light_grid_bytes(&options));
    // Each instance starts with room for two clusters in every list.
    sum->total += (uint64_t)result->scene->instances.slots.end * 2 * (sizeof(tess_candidate) + 2 * sizeof(tess_uvec4));
    return TESS_OK;
}

static uint64_t widest_stride(const tess_batch *batch, uint32_t outputs) {
    uint64_t widest = 0;
    for (tess_output output = 0; output < TESS_OUTPUT_COUNT; output++) {
        if ((outputs & TESS_OUTPUT_BIT(output)) != 0) {
            widest = tess_max_u64(widest, tess_output_stride(output, batch->desc.width, batch->desc.height));
        }
    }
    return widest;
}

static tess_status count_most_at_once(const tess_batch *batch, const tess_result *result,
                                      const view_role roles[ROLE_COUNT], uint32_t *most, tess_error *error) {
    const tess_scene *scene = result->scene;
    const tess_renderer *renderer = batch->renderer;
    footprint sum = {0};
    add_buffer(&sum, widest_stride(batch, batch->desc.outputs));
    for (const view_role *role = roles; role < roles + ROLE_COUNT; role++) {
        TESS_TRY(role->outputs != 0 ? add_role(batch, result, role, &sum, error) : TESS_OK);
    }
    const uint64_t roots = tess_view_totals(scene, result->shots.worlds).root_clusters;
    const uint64_t lens_pixels = (uint64_t)tess_block_capacity(UINT32_MAX) * LENS_PIXELS_A_BLOCK;
    const uint64_t limits[] = {
        roles[COLOURS].shape.is_batch ? TESS_MOST_VIEWS_AT_ONCE : 1,
        batch->most_at_once != 0 ? batch->most_at_once : UINT32_MAX,
        batch->desc.working_bytes / sum.total,
        result->shots.has_lens ? lens_pixels / ((uint64_t)batch->desc.width * batch->desc.height) : UINT32_MAX,
        renderer->max_buffer_bytes / sum.largest,
        (uint64_t)(renderer->max_texture_size / batch->desc.width) * (renderer->max_texture_size / batch->desc.height),
        TESS_MAX_INSTANCES / tess_max_u32(scene->instances.slots.end, 1),
        tess_lists_most(scene, tess_block_capacity(UINT32_MAX)) / tess_max_u64(2 * roots, 1),
    };
    uint64_t least = UINT32_MAX;
    for (size_t index = 0; index < TESS_COUNT(limits); index++) {
        least = tess_min_u64(least, limits[index]);
    }
    *most = (uint32_t)tess_max_u64(least, 1);
    return TESS_OK;
}

// Each of the step's views keeps an HZB of its own if one buffer holds them all, so that it has its last frame's.
static uint32_t count_histories(const tess_batch *batch, uint32_t view_count, uint32_t capacity) {
    tess_uvec4 levels[TESS_HZB_LEVELS];
    const uint64_t bytes =
        tess_hzb_lay_out((tess_uvec2){batch->desc.width, batch->desc.height}, levels) * sizeof(float);
    const uint64_t room = tess_min_u64(batch->renderer->max_buffer_bytes, batch->desc.working_bytes / 4);
    return view_count * bytes <= room ? view_count : capacity;
}

// Keeps the view that there is if it will do. Either way, its capacity is then from `shape.capacity` to `most`.
static tess_status fit_view(tess_batch *batch, const view_role *role, uint32_t most, tess_error *error) {
    const tess_view_shape *had = *role->view != NULL ? &(*role->view)->shape : NULL;
    if (had != NULL && had->is_batch == role->shape.is_batch && had->capacity >= role->shape.capacity &&
        had->capacity <= most && had->histories >= role->shape.histories) {
        return TESS_OK;
    }
    tess_view_destroy(*role->view);
    batch->views_version++;
    batch->knows_lists = false;
    const tess_view_desc desc = view_desc(batch);
    return tess_view_create_shaped(batch->renderer, &desc, role->shape, role->view, error);
}

static tess_status export_part(tess_batch *batch, const tess_result *result, tess_view *view, tess_output output,
                               const tess_buffer *target, tess_error *error) {
    const tess_export export = {output, target, result->scene, result->shots.worlds, &batch->flow.instances};
    return tess_view_export(view, &export, error);
}

// Whatever restarts anti-aliasing, the last frames are the ones that count, and they have a place each for their
// counters.
static tess_status draw_samples(tess_batch *batch, tess_result *result, const view_role *role, tess_shots part,
                                tess_error *error) {
    tess_view *view = *role->view;
    tess_scene *scene = result->scene;
    tess_frame_desc frame = role->frame;
    if (!view->shape.is_batch) {
        frame.camera = part.items->projection.source;
        frame.time = part.items->time;
    }
    tess_view_note_change(view);
    part.counters = &result->counters.buffer;
    bool is_done = false;
    for (uint32_t count = 0; count < MOST_FRAMES && !is_done; count++) {
        const size_t place = result->frame_count + count % role->samples;
        part.counters_offset = place * sizeof(tess_frame_counters);
        TESS_TRY(tess_view_draw(view, scene, &frame, &part, error));
        result->frames[place] = (tess_counted_frame){
            .view = view, .cascade_count = view->shadows.used_cascades, .could_lengthen = view->lists.may_lengthen};
        if ((role->outputs & TESS_OUTPUT_BIT(TESS_OUTPUT_LINEAR)) != 0) {
            TESS_TRY(export_part(batch, result, view, TESS_OUTPUT_LINEAR, &batch->summed, error));
        }
        const uint64_t drawn_version = scene->edit_version;
        if (!tess_paging_is_complete(&scene->paging)) {
            TESS_TRY(tess_renderer_wait(batch->renderer, error));
            TESS_TRY(tess_scene_wait_for_pages(scene, error));
        }
        is_done = view->repeats >= role->samples && scene->edit_version == drawn_version;
    }
    result->frames[result->frame_count].adds_up =
        (role->outputs & TESS_COLOUR_OUTPUTS) != 0 || role->outputs == batch->desc.outputs;
    result->frame_count += role->samples;
    return batch->on_part != NULL ? batch->on_part(batch->on_part_user, view, &part, error) : TESS_OK;
}

static tess_status draw_part(tess_batch *batch, tess_result *result, const view_role *role, uint32_t first,
                             uint32_t count, tess_error *error) {
    tess_shots part = result->shots;
    part.items += first;
    part.count = count;
    part.has_flow = (role->outputs & TESS_OUTPUT_BIT(TESS_OUTPUT_FLOW)) != 0;
    part.last_edit_version = part.has_flow ? part.last_edit_version : 0;
    const bool has_own_histories = (*role->view)->shape.histories >= result->listed_views;
    for (uint32_t index = 0; index < count; index++) {
        result->items[first + index].history = has_own_histories ? result->views[first + index] : index;
    }
    TESS_TRY(draw_samples(batch, result, role, part, error));
    for (tess_output output = 0; output < TESS_OUTPUT_COUNT; output++) {
        if ((role->outputs & TESS_OUTPUT_BIT(output)) == 0) {
            continue;
        }
        const bool is_summed = output == TESS_OUTPUT_LINEAR;
        TESS_TRY(is_summed ? TESS_OK : export_part(batch, result, *role->view, output, &batch->exported, error));
        tess_result_store(batch, result, output, is_summed ? &batch->summed : &batch->exported, first, count);
    }
    return TESS_OK;
}

// Returns through `capacity` how many views a part may have.
static tess_status make_room(tess_batch *batch, const tess_result *result, view_role roles[ROLE_COUNT],
                             uint32_t *capacity, tess_error *error) {
    uint32_t most = 0;
    TESS_TRY(count_most_at_once(batch, result, roles, &most, error));
    const uint32_t listed = tess_max_u32(result->listed_views, 1);
    *capacity = tess_divide_up(listed, tess_divide_up(listed, most));
    for (view_role *role = roles; role < roles + ROLE_COUNT; role++) {
        role->shape.capacity = *capacity;
        role->shape.histories = count_histories(batch, listed, *capacity);
        TESS_TRY(role->outputs != 0 ? fit_view(batch, role, most, error) : TESS_OK);
    }
    const uint32_t linear = batch->desc.outputs & TESS_OUTPUT_BIT(TESS_OUTPUT_LINEAR);
    const tess_buffer_need needs[] = {
        {&batch->exported, "a batch's images", *capacity * widest_stride(batch, batch->desc.outputs & ~linear),
         TESS_USAGE_STORAGE},
        {&batch->summed, "a batch's linear colours", *capacity * widest_stride(batch, linear), TESS_USAGE_STORAGE},
    };
    return tess_buffers_reserve(batch->renderer, needs, TESS_COUNT(needs), NULL, error);
}

// What earlier parts wanted would take its share of a tight budget, and so change this one's images.
static void give_up_pages(const tess_result *result, const view_role roles[ROLE_COUNT]) {
    for (const view_role *role = roles; role < roles + ROLE_COUNT; role++) {
        if (*role->view != NULL && !tess_paging_is_complete(&result->scene->paging)) {
            tess_page_requests_forget(&(*role->view)->requests);
        }
    }
}

tess_status tess_batch_draw(tess_batch *batch, tess_result *result, tess_error *error) {
    view_role roles[ROLE_COUNT];
    assign_roles(batch, result, roles);
    uint32_t capacity = 0;
    TESS_TRY(make_room(batch, result, roles, &capacity, error));
    const uint32_t count = result->images.count;
    result->images.parts = tess_divide_up(count, capacity);
    TESS_TRY(tess_result_reserve(batch, result, (size_t)result->images.parts * (roles[COLOURS].samples + 1), error));
    for (uint32_t first = 0; first < count; first += capacity) {
        give_up_pages(result, roles);
        for (const view_role *role = roles; role < roles + ROLE_COUNT; role++) {
            if (role->outputs != 0) {
                TESS_TRY(draw_part(batch, result, role, first, tess_min_u32(count - first, capacity), error));
            }
        }
    }
    result->views_version = batch->views_version;
    tess_result_fetch(batch, result);
    return TESS_OK;
}

// Whether it can do better next time.
static bool shrink_parts(tess_batch *batch, const tess_view *view) {
    if (view->shape.capacity > 1) {
        batch->most_at_once = view->shape.capacity / 2;
    }
    return view->shape.capacity > 1;
}

bool tess_batch_has_fitted(tess_batch *batch, tess_result *result) {
    const tess_frame_counters *counters = result->counters.held;
    // A later step may have replaced the views, and then there is nothing to learn from this one.
    const bool has_its_views = result->views_version == batch->views_version;
    tess_batch_images *images = &result->images;
    images->drawn_triangles = images->shadow_triangles = 0;
    images->overflow = false;
    bool has_fitted = true;
    for (size_t index = 0; index < result->frame_count; index++) {
        const tess_counted_frame *frame = &result->frames[index];
        tess_frame_stats stats = {0};
        const bool is_too_fine = tess_counters_read(&counters[index], frame->cascade_count, &stats);
        const bool lacks_room = is_too_fine || stats.approximate_pixels > 0;
        images->drawn_triangles += frame->adds_up ? stats.drawn_triangles : 0;
        images->shadow_triangles += frame->adds_up ? stats.shadow_triangles : 0;
        images->overflow |= stats.overflow;
        if (!has_its_views) {
            has_fitted &= !stats.overflow && !lacks_room;
            continue;
        }
        tess_view *view = frame->view;
        // With half as much again to spare, a step that is collected late hardly ever has to be drawn twice.
        uint32_t *needed = &view->statistics.most_needed_clusters;
        *needed = tess_max_u32(*needed, stats.needed_clusters + stats.needed_clusters / 2);
        if (stats.overflow && frame->could_lengthen) {
            has_fitted = false;
        } else if (stats.overflow || lacks_room) {
            has_fitted &= !shrink_parts(batch, view);
        }
    }
    return has_fitted;
}
