// The box around a scene's instances. It depends only on what the scene holds now, because clip planes and shadow maps
// are fitted to it, and yet an edit does not cost a look at every instance.
//
// Each block of slots has a box that edits only ever grow. A block is measured again only if it might be the outermost.
#ifndef TESS_SCENE_EXTENT_H
#define TESS_SCENE_EXTENT_H

#include <tessera/maths.h>

#include <float.h>

#define TESS_EXTENT_BLOCK 256u

// With a fourth axis that means nothing, so that a corner fills a vector register.
typedef struct tess_wide_box {
    float low[4], high[4];
} tess_wide_box;

#define TESS_EMPTY_WIDE_BOX \
    ((tess_wide_box){{FLT_MAX, FLT_MAX, FLT_MAX, FLT_MAX}, {-FLT_MAX, -FLT_MAX, -FLT_MAX, -FLT_MAX}})

static inline tess_box tess_narrow_box(const tess_wide_box *box) {
    return (tess_box){{box->low[0], box->low[1], box->low[2]}, {box->high[0], box->high[1], box->high[2]}};
}

typedef struct tess_extent_block {
    tess_wide_box box;
    bool is_loose;
} tess_extent_block;

typedef struct tess_extent {
    tess_box box;
    bool is_outdated;
    tess_extent_block blocks[];
} tess_extent;

// Replaces one for `slot_count` slots, or NULL, with one for more. False if there is no memory. Free it with
// tess_release.
bool tess_extent_extend(const tess_allocator *allocator, tess_extent **extent, uint32_t slot_count,
                        uint32_t new_slot_count);

// The box to grow for something that has arrived in the slot.
static inline tess_wide_box *tess_extent_arrive(tess_extent *extent, uint32_t slot) {
    extent->is_outdated = true;
    return &extent->blocks[slot / TESS_EXTENT_BLOCK].box;
}

// It is no longer where it was.
static inline void tess_extent_leave(tess_extent *extent, uint32_t slot) {
    extent->blocks[slot / TESS_EXTENT_BLOCK].is_loose = true;
    extent->is_outdated = true;
}

// Grows `box` around what the slots from `first` up to `end` hold.
typedef void (*tess_slot_measure)(const void *user, uint32_t first, uint32_t end, tess_wide_box *box);

// Empty if there is nothing. No slot from `slot_end` on has been used.
tess_box tess_extent_box(tess_extent *extent, uint32_t slot_end, tess_slot_measure measure, const void *user);

#endif
