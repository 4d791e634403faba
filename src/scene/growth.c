#include "scene/growth.h"

#include "base/maths.h"
#include "scene/scene.h"

#include <inttypes.h>

#define MANY_ROWS ((UINT64_C(32) << 20) / TESS_ROW_BYTES)
#define ROWS_PER_MEBIBYTE ((UINT64_C(1) << 20) / TESS_ROW_BYTES)

static uint64_t left_of(uint64_t whole, uint64_t used) {
    return whole > used ? whole - used : 0;
}

// With the row that the heap may leave out before its poses.
static uint64_t total_of(tess_heap_rows rows) {
    return rows.pinned + rows.posed + rows.paged + 1;
}

static bool is_same_size(tess_heap_rows first, tess_heap_rows second) {
    return first.pinned == second.pinned && first.posed == second.posed && first.paged == second.paged;
}

static bool pages_follow_budget(const tess_scene *scene) {
    return scene->desc.paging_bytes == 0;
}

static uint64_t budget_rows(const tess_scene *scene) {
    const uint64_t stated = scene->desc.geometry_budget;
    return (stated != 0 ? stated : TESS_DEFAULT_GEOMETRY_BUDGET) / TESS_ROW_BYTES;
}

// Pages get what the budget and the device have left after the rest.
static void limit_pages(const tess_scene *scene, tess_heap_rows *rows) {
    if (pages_follow_budget(scene)) {
        const uint64_t on_device = left_of(tess_most_rows(scene->renderer), total_of(*rows) - rows->paged);
        rows->paged = tess_min_u64(rows->paged, tess_min_u64(left_of(budget_rows(scene), rows->pinned), on_device));
    }
}

static tess_heap_rows least_size(const tess_scene *scene, tess_heap_rows more, tess_range old) {
    const tess_heap *heap = &scene->heap;
    tess_heap_rows least = tess_heap_size(heap);
    if (scene->desc.geometry_bytes == 0) {
        least.pinned = tess_ranges_size_for(&heap->pinned, old, more.pinned, heap->first_paged_row);
    }
    if (scene->desc.pose_bytes == 0) {
        // The pinned part's new stretch comes first.
        const uint32_t end = least.pinned == heap->pinned.size ? heap->first_paged_row : UINT32_MAX;
        least.posed = tess_ranges_size_for(&heap->posed, (tess_range){0}, more.posed, end);
    }
    if (pages_follow_budget(scene) && more.paged > 0) {
        least.paged = tess_max_u64(least.paged, tess_residency_rows_for_all(&scene->paging.residency) + more.paged);
    }
    limit_pages(scene, &least);
    return least;
}

static tess_status check_budget(const tess_scene *scene, uint64_t pinned_rows, tess_error *error) {
    if (scene->desc.geometry_budget == 0 || !pages_follow_budget(scene) || pinned_rows <= budget_rows(scene)) {
        return TESS_OK;
    }
    return TESS_FAIL(error, TESS_ERROR_CAPACITY,
                     "the geometry that is always on the device would take %" PRIu64 " bytes, but the scene's "
                     "geometry_budget is %" PRIu64,
                     pinned_rows * TESS_ROW_BYTES, scene->desc.geometry_budget);
}

static tess_status check_device(const tess_scene *scene, tess_heap_rows rows, tess_error *error) {
    const uint64_t most = tess_most_rows(scene->renderer);
    if (total_of(rows) <= most) {
        return TESS_OK;
    }
    return TESS_FAIL(error, TESS_ERROR_CAPACITY,
                     "the scene's geometry would take %" PRIu64 " MiB, but this device holds at most %" PRIu64,
                     (total_of(rows) + ROWS_PER_MEBIBYTE - 1) / ROWS_PER_MEBIBYTE, most / ROWS_PER_MEBIBYTE);
}

static uint64_t spare_for(uint64_t size, uint64_t least) {
    return least > size ? tess_grown_size(size, least, MANY_ROWS) - least : 0;
}

// Room to spare never takes the heap out of its buffer, nor much of what the budget has left for pages.
static tess_heap_rows roomy_size(const tess_scene *scene, tess_heap_rows least) {
    const tess_heap_rows now = tess_heap_size(&scene->heap);
    const uint64_t in_buffer = scene->renderer->max_buffer_bytes / TESS_ROW_BYTES;
    const uint64_t ceiling = total_of(least) <= in_buffer ? in_buffer : tess_most_rows(scene->renderer);
    uint64_t spare_pinned = spare_for(now.pinned, least.pinned);
    const bool budget_matters = pages_follow_budget(scene) && (scene->desc.geometry_budget != 0 || least.paged > 0);
    if (budget_matters) {
        spare_pinned = tess_min_u64(spare_pinned, left_of(budget_rows(scene), least.pinned) / 8);
    }
    tess_heap_rows rows = least;
    rows.pinned += tess_min_u64(spare_pinned, ceiling - total_of(rows));
    rows.posed += tess_min_u64(spare_for(now.posed, least.posed), ceiling - total_of(rows));
    rows.paged += tess_min_u64(spare_for(now.paged, least.paged), ceiling - total_of(rows));
    limit_pages(scene, &rows);
    return rows;
}

void tess_scene_follow_heap(tess_scene *scene) {
    scene->shaders.permutation.defines = tess_heap_defines(&scene->heap);
    tess_scene_note_rebinding(scene);
}

tess_status tess_scene_reserve_rows(tess_scene *scene, tess_heap_rows more, tess_range old, tess_error *error) {
    const tess_heap_rows now = tess_heap_size(&scene->heap);
    const tess_heap_rows least = least_size(scene, more, old);
    if (least.pinned > now.pinned || more.paged > 0) {
        TESS_TRY(check_budget(scene, least.pinned, error));
    }
    if (is_same_size(least, now)) {
        return TESS_OK;
    }
    TESS_TRY(check_device(scene, least, error));
    TESS_TRY(tess_heap_resize(&scene->heap, roomy_size(scene, least), error));
    tess_paging_follow_heap(&scene->paging);
    tess_scene_follow_heap(scene);
    return TESS_OK;
}

tess_status tess_scene_reserve(tess_scene *scene, const tess_scene_desc *more, tess_error *error) {
    TESS_TRY(tess_scene_reserve_rows(scene, tess_heap_rows_of(more), (tess_range){0}, error));
    TESS_TRY(tess_paging_reserve(&scene->paging, (tess_range){0}, more->max_pages, error));
    TESS_TRY(tess_meshes_reserve(scene, more->max_meshes, error));
    TESS_TRY(tess_instances_reserve(scene, more->max_instances, error));
    TESS_TRY(tess_materials_reserve(scene, more->max_materials, error));
    TESS_TRY(tess_textures_reserve(scene, more->max_textures, error));
    TESS_TRY(tess_textures_reserve_bytes(scene, TESS_TEXELS_RGBA8, more->texture_bytes, error));
    TESS_TRY(tess_textures_reserve_bytes(scene, TESS_TEXELS_BC7, more->compressed_texture_bytes, error));
    TESS_TRY(tess_lights_reserve(scene, more->max_lights, error));
    TESS_TRY(tess_forward_meshes_reserve(scene, more->max_forward_meshes, error));
    return tess_draws_reserve(scene, more->max_draws, error);
}
