#include "scene/extent.h"

#include "base/maths.h"
#include "base/memory.h"

#define SIDES 6u

static size_t bytes_for(uint32_t slot_count) {
    return sizeof(tess_extent) + tess_divide_up(slot_count, TESS_EXTENT_BLOCK) * sizeof(tess_extent_block);
}

bool tess_extent_extend(const tess_allocator *allocator, tess_extent **extent, uint32_t slot_count,
                        uint32_t new_slot_count) {
    if (!tess_extend(allocator, (void *)extent, bytes_for(slot_count), bytes_for(new_slot_count), 1)) {
        return false;
    }
    if (slot_count == 0) {
        (*extent)->box = tess_box_empty();
    }
    const uint32_t block_count = tess_divide_up(new_slot_count, TESS_EXTENT_BLOCK);
    for (uint32_t block = tess_divide_up(slot_count, TESS_EXTENT_BLOCK); block < block_count; block++) {
        (*extent)->blocks[block].box = TESS_EMPTY_WIDE_BOX;
    }
    return true;
}

// How far a box reaches outwards on one of its sides.
static float reach(const tess_wide_box *box, uint32_t side) {
    return side % 2 == 0 ? -box->low[side / 2] : box->high[side / 2];
}

static tess_box joined(tess_box box, const tess_wide_box *other) {
    return tess_box_join(box, (tess_box){tess_vec3_load(other->low), tess_vec3_load(other->high)});
}

static bool sticks_out(const tess_wide_box *inner, const tess_box *outer) {
    return inner->low[0] < outer->min.x || inner->low[1] < outer->min.y || inner->low[2] < outer->min.z ||
           inner->high[0] > outer->max.x || inner->high[1] > outer->max.y || inner->high[2] > outer->max.z;
}

static void include_block(tess_extent *extent, uint32_t index, uint32_t slot_end, tess_slot_measure measure,
                          const void *user) {
    tess_extent_block *block = &extent->blocks[index];
    if (!sticks_out(&block->box, &extent->box)) {
        return;
    }
    if (block->is_loose) {
        const uint32_t first = index * TESS_EXTENT_BLOCK;
        *block = (tess_extent_block){.box = TESS_EMPTY_WIDE_BOX};
        measure(user, first, tess_min_u32(first + TESS_EXTENT_BLOCK, slot_end), &block->box);
    }
    extent->box = joined(extent->box, &block->box);
}

tess_box tess_extent_box(tess_extent *extent, uint32_t slot_end, tess_slot_measure measure, const void *user) {
    if (!extent->is_outdated) {
        return extent->box;
    }
    const uint32_t block_count = tess_divide_up(slot_end, TESS_EXTENT_BLOCK);
    uint32_t outermost[SIDES] = {0};
    for (uint32_t index = 0; index < block_count; index++) {
        for (uint32_t side = 0; side < SIDES; side++) {
            if (reach(&extent->blocks[index].box, side) > reach(&extent->blocks[outermost[side]].box, side)) {
                outermost[side] = index;
            }
        }
    }
    // With those first, most others are found to lie inside.
    extent->box = tess_box_empty();
    for (uint32_t side = 0; side < SIDES; side++) {
        include_block(extent, outermost[side], slot_end, measure, user);
    }
    for (uint32_t index = 0; index < block_count; index++) {
        include_block(extent, index, slot_end, measure, user);
    }
    extent->is_outdated = false;
    return extent->box;
}
