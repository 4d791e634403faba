// Making room in the pools whose capacity the host has left to the scene. A pool of a stated capacity stays as it is,
// and reports that it is full when something is added.
#ifndef TESS_SCENE_GROWTH_H
#define TESS_SCENE_GROWTH_H

#include "scene/heap.h"

// For so much more in the heap, each part in one piece. `old`, which may be none, is to be given back to the pinned.
tess_status tess_scene_reserve_rows(tess_scene *scene, tess_heap_rows more, tess_range old, tess_error *error);

// For all that a tess_scene_make_room call has added to zeros, so that no pool has to grow twice for it.
tess_status tess_scene_reserve(tess_scene *scene, const tess_scene_desc *more, tess_error *error);

// Has passes take up the heap, and shaders that suit it, after it has changed.
void tess_scene_follow_heap(tess_scene *scene);

#endif
