#include "scene/heap.h"

#include "base/maths.h"
#include "mesh/hierarchy_shared.h"

#include <tessera/pose.h>

const char *const tess_heap_define_sets[2][3] = {
    {NULL, "POSES", "POSES MORPHS"},
    {"GEOMETRY_IN_TEXTURE", "GEOMETRY_IN_TEXTURE POSES", "GEOMETRY_IN_TEXTURE POSES MORPHS"}};

tess_heap_rows tess_heap_rows_of(const tess_scene_desc *capacities) {
    return (tess_heap_rows){
        .pinned = capacities->geometry_bytes / TESS_ROW_BYTES,
        .posed = capacities->pose_bytes / TESS_ROW_BYTES,
        .paged = capacities->paging_bytes / TESS_ROW_BYTES,
    };
}

static void move_content(tess_heap *heap, tess_scatter_target *target, uint32_t first_paged_row, uint32_t paged_rows) {
    const uint32_t fixed = tess_min_u32(heap->end_row, heap->first_paged_row);
    const uint32_t paged = tess_min_u32(heap->end_row - fixed, paged_rows);
    tess_scatter_copy(heap->scatter, &heap->device, 0, target, 0, fixed);
    tess_scatter_copy(heap->scatter, &heap->device, heap->first_paged_row, target, first_paged_row, paged);
    tess_scatter_target_release(heap->scatter->renderer, &heap->device);
    heap->device = *target;
    heap->first_paged_row = first_paged_row;
    heap->paged_rows = paged_rows;
    heap->end_row = paged > 0 ? first_paged_row + paged : fixed;
}

tess_status tess_heap_resize(tess_heap *heap, tess_heap_rows size, tess_error *error) {
    tess_renderer *renderer = heap->scatter->renderer;
    const uint64_t more_pinned = size.pinned - heap->pinned.size;
    const uint64_t more_posed = size.posed - heap->posed.size;
    const uint32_t first_pinned_row = heap->first_paged_row;
    // Row zero stands for no pose.
    const uint64_t first_posed_row = tess_max_u64(first_pinned_row + more_pinned, more_posed > 0 ? 1 : 0);
    const uint64_t first_paged_row = first_posed_row + more_posed;
    tess_scatter_target target;
    TESS_TRY(tess_scatter_target_create(heap->scatter, "the scene's geometry", first_paged_row + size.paged, &target,
                                        error));
    if (!tess_ranges_reserve(&renderer->allocator, &heap->pinned, 0) ||
        !tess_ranges_reserve(&renderer->allocator, &heap->posed, tess_most_pose_blocks(size.posed * TESS_ROW_BYTES))) {
        tess_scatter_target_release(renderer, &target);
        return TESS_OUT_OF_MEMORY(error, "the scene's geometry");
    }
    tess_ranges_extend(&heap->pinned, first_pinned_row, (uint32_t)more_pinned);
    tess_ranges_extend(&heap->posed, (uint32_t)first_posed_row, (uint32_t)more_posed);
    move_content(heap, &target, (uint32_t)first_paged_row, (uint32_t)size.paged);
    return TESS_OK;
}

void tess_heap_release(tess_renderer *renderer, tess_heap *heap) {
    tess_scatter_target_release(renderer, &heap->device);
    tess_ranges_release(&renderer->allocator, &heap->pinned);
    tess_ranges_release(&renderer->allocator, &heap->posed);
}

void tess_heap_write(tess_heap *heap, uint32_t first_row, const void *rows, uint32_t count) {
    heap->end_row = tess_max_u32(heap->end_row, first_row + count);
    tess_scatter_write(heap->scatter, &heap->device, first_row, rows, count);
}

void *tess_heap_stage(tess_heap *heap, uint32_t first_row, uint32_t count) {
    heap->end_row = tess_max_u32(heap->end_row, first_row + count);
    return tess_scatter_stage(heap->scatter, &heap->device, first_row, count);
}

const char *tess_heap_defines(const tess_heap *heap) {
    return tess_heap_define_sets[tess_rows_are_in_texture(&heap->device.rows)]
                                [heap->has_morphs ? 2 : heap->posed.size > 0];
}

uint32_t tess_most_pose_blocks(uint64_t pose_bytes) {
    return (uint32_t)(pose_bytes / tess_pose_bytes(1, 1));
}
