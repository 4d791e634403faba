#include "verify/snapshot.h"

#include "render/view.h"
#include "verify/lens_reference.h"

#include <stdlib.h>

static uint64_t candidate_key(tess_candidate candidate) {
    return (uint64_t)(candidate.pair_word & TESS_CANDIDATE_PAIR_MASK) << 32 | candidate.cluster_row;
}

static int compare_candidates(const void *a, const void *b) {
    const uint64_t first = candidate_key(*(const tess_candidate *)a);
    const uint64_t second = candidate_key(*(const tess_candidate *)b);
    return (first > second) - (first < second);
}

// Returns NULL, and leaves `status` alone, if that already holds a failure.
static void *read_copy(tess_renderer *renderer, const tess_buffer *buffer, uint64_t bytes, tess_status *status,
                       tess_error *error) {
    if (*status != TESS_OK) {
        return NULL;
    }
    void *copy = tess_allocate(&renderer->allocator, (size_t)bytes, 1);
    *status = copy != NULL ? tess_buffer_read(renderer, buffer, (size_t)bytes, copy, error)
                           : TESS_OUT_OF_MEMORY(error, "a copy of the frame");
    return copy;
}

static tess_uvec4 *read_heap(tess_renderer *renderer, const tess_heap *heap, tess_status *status, tess_error *error) {
    if (*status != TESS_OK) {
        return NULL;
    }
    // Readers may load past the last word.
    tess_uvec4 *copy = tess_allocate(&renderer->allocator, (size_t)heap->end_row + 1, sizeof *copy);
    *status = copy != NULL ? tess_rows_read(renderer, &heap->device.rows, heap->end_row, copy, error)
                           : TESS_OUT_OF_MEMORY(error, "a copy of the geometry");
    return copy;
}

tess_status tess_snapshot_take(tess_view *view, const tess_scene *scene, const tess_worlds *worlds,
                               tess_snapshot *snapshot, tess_error *error) {
    tess_renderer *renderer = view->renderer;
    const tess_visibility *visibility = &view->visibility;
    *snapshot = (tess_snapshot){
        .allocator = renderer->allocator,
        .views = visibility->cameras.views,
        .cameras = &visibility->cameras,
        .scene = scene,
        .worlds = worlds,
    };
    if (view->repeats == 0 || view->edit_version != tess_edit_version(scene, worlds)) {
        return TESS_FAIL(error, TESS_ERROR_INVALID_ARGUMENT,
                         "the view's last frame is not of this scene as it is now; render it first");
    }
    if (view->frame.has_culling_camera) {
        return TESS_FAIL(error, TESS_ERROR_UNSUPPORTED, "a frame with a culling_camera cannot be verified");
    }
    tess_status status =
        tess_buffer_read(renderer, &visibility->state, sizeof snapshot->state, &snapshot->state, error);
    const uint32_t count = snapshot->state.candidate_count;
    if (status == TESS_OK && count > view->lists.capacity) {
        return TESS_FAIL(error, TESS_ERROR_DEVICE, "the frame listed %u clusters where %u fit", count,
                         view->lists.capacity);
    }
    const tess_lists *lists = &view->lists;
    snapshot->geometry = read_heap(renderer, &scene->heap, &status, error);
    snapshot->all_instance_work =
        read_copy(renderer, &lists->instance_work, lists->instance_work.bytes, &status, error);
    snapshot->candidates = read_copy(renderer, &lists->candidates, count * sizeof(tess_candidate), &status, error);
    snapshot->all_depth = read_copy(renderer, &visibility->depth, visibility->depth.bytes, &status, error);
    snapshot->all_hzb = read_copy(renderer, &visibility->hzb, visibility->hzb.bytes, &status, error);
    TESS_TRY(status);
    snapshot->instances =
        tess_allocate(&renderer->allocator, snapshot->views.instance_count, sizeof *snapshot->instances);
    if (snapshot->instances == NULL) {
        return TESS_OUT_OF_MEMORY(error, "a copy of the instances");
    }
    if (view->options.has_lens) {
        snapshot->lens_samples =
            tess_allocate(&renderer->allocator, tess_lens_sample_count(snapshot->views.size), sizeof(tess_rectangle));
        TESS_TRY(snapshot->lens_samples != NULL ? TESS_OK : TESS_OUT_OF_MEMORY(error, "the rays of a lens"));
    }
    qsort(snapshot->candidates, count, sizeof(tess_candidate), compare_candidates);
    tess_snapshot_select(snapshot, 0);
    return TESS_OK;
}

void tess_snapshot_select(tess_snapshot *snapshot, uint32_t view) {
    const tess_views_record *views = &snapshot->views;
    snapshot->camera = *tess_camera_at(snapshot->cameras, view);
    snapshot->lens =
        snapshot->lens_samples != NULL ? tess_line_at(snapshot->cameras, view)->lens : (tess_lens_record){0};
    if (snapshot->lens.flags != 0) {
        tess_lens_find_samples(snapshot);
    }
    snapshot->first_pair = view * views->instance_count;
    snapshot->depth = snapshot->all_depth + (size_t)view * views->size.x * views->size.y;
    snapshot->hzb = snapshot->all_hzb + snapshot->camera.first_hzb_texel;
    for (uint32_t slot = 0; slot < views->instance_count; slot++) {
        const void *record = snapshot->worlds != NULL
                                 ? tess_varied_read(&snapshot->worlds->instances, snapshot->camera.world, slot)
                                 : tess_table_read(&snapshot->scene->instances.table, slot);
        snapshot->instances[slot] = *(const tess_instance_record *)record;
    }
}

void tess_snapshot_release(tess_snapshot *snapshot) {
    tess_release(&snapshot->allocator, snapshot->geometry);
    tess_release(&snapshot->allocator, snapshot->all_instance_work);
    tess_release(&snapshot->allocator, snapshot->instances);
    tess_release(&snapshot->allocator, snapshot->candidates);
    tess_release(&snapshot->allocator, snapshot->all_depth);
    tess_release(&snapshot->allocator, snapshot->all_hzb);
    tess_release(&snapshot->allocator, snapshot->lens_samples);
}

const tess_mesh_record *tess_snapshot_mesh(const tess_snapshot *snapshot, uint32_t instance) {
    return (const void *)&snapshot->geometry[snapshot->instances[instance].mesh_row];
}

const tess_material_record *tess_snapshot_material(const tess_snapshot *snapshot, uint32_t instance,
                                                   const tess_cluster_record *cluster) {
    const uint32_t *table = (const void *)(tess_snapshot_mesh(snapshot, instance) + 1);
    const uint32_t override = snapshot->instances[instance].material;
    const uint32_t index = override != TESS_NO_MATERIAL ? override : table[cluster->material_slot] & ~TESS_MESH_HAS_LID;
    // What the checks ask of it is the same in every world.
    return tess_table_read(&snapshot->scene->materials.table, index);
}

bool tess_snapshot_has_lid(const tess_snapshot *snapshot, uint32_t instance) {
    return (*(const uint32_t *)(const void *)(tess_snapshot_mesh(snapshot, instance) + 1) & TESS_MESH_HAS_LID) != 0;
}

tess_cull_result tess_snapshot_instance_cull_result(const tess_snapshot *snapshot, uint32_t instance) {
    return (tess_cull_result)(snapshot->all_instance_work[snapshot->first_pair + instance] >> TESS_CULL_RESULT_SHIFT);
}

tess_cull_result tess_snapshot_cluster_cull_result(const tess_snapshot *snapshot, uint32_t instance,
                                                   const tess_cluster_record *cluster, uint32_t *listings) {
    const uint32_t row = (uint32_t)((const tess_uvec4 *)(const void *)cluster - snapshot->geometry);
    const uint64_t key = candidate_key((tess_candidate){snapshot->first_pair + instance, row});
    const uint32_t count = snapshot->state.candidate_count;
    uint32_t first = 0;
    for (uint32_t end = count; first < end;) {
        const uint32_t middle = first + (end - first) / 2;
        if (candidate_key(snapshot->candidates[middle]) < key) {
            first = middle + 1;
        } else {
            end = middle;
        }
    }
    *listings = 0;
    while (first + *listings < count && candidate_key(snapshot->candidates[first + *listings]) == key) {
        ++*listings;
    }
    return *listings > 0 ? (tess_cull_result)(snapshot->candidates[first].pair_word >> TESS_CULL_RESULT_SHIFT)
                         : TESS_CULL_RESULT_UNTESTED;
}
