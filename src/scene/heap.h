// A scene's geometry on the device: one array of rows, which holds what meshes pin, poses, and pages.
//
// The first two never move, since records all over the scene name their rows. They grow by stretches, which may
// alternate. The room for pages comes last and in one piece, and shifts when they grow.
#ifndef TESS_SCENE_HEAP_H
#define TESS_SCENE_HEAP_H

#include "base/ranges.h"
#include "gpu/rows/scatter.h"

#include <tessera/scene.h>

typedef struct tess_heap_rows {
    uint64_t pinned, posed, paged;
} tess_heap_rows;

typedef struct tess_heap {
    tess_scatter *scatter;
    tess_scatter_target device;
    tess_ranges pinned, posed;
    uint32_t first_paged_row, paged_rows;
    uint32_t end_row; // None from here on has been written.
    bool has_morphs;  // From the first pose of a mesh with morph targets on.
} tess_heap;

tess_heap_rows tess_heap_rows_of(const tess_scene_desc *capacities);

static inline tess_heap_rows tess_heap_size(const tess_heap *heap) {
    return (tess_heap_rows){heap->pinned.size, heap->posed.size, heap->paged_rows};
}

// Moves the content to a new array, whose pinned and posed parts are no smaller. Pages that it has no room for are
// lost. A new heap has only its `scatter` set. A failure changes nothing.
tess_status tess_heap_resize(tess_heap *heap, tess_heap_rows size, tess_error *error);
void tess_heap_release(tess_renderer *renderer, tess_heap *heap);

// As tess_scatter_write and tess_scatter_stage.
void tess_heap_write(tess_heap *heap, uint32_t first_row, const void *rows, uint32_t count);
void *tess_heap_stage(tess_heap *heap, uint32_t first_row, uint32_t count);

// By whether the heap lies in a texture, and whether it has no room for poses, has some, or has had morph targets too.
extern const char *const tess_heap_define_sets[2][3];

// For the kernels that read this heap.
const char *tess_heap_defines(const tess_heap *heap);

uint32_t tess_most_pose_blocks(uint64_t pose_bytes);

#endif
