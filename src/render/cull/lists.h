// The device's working lists, from instances down to queued clusters. Their size follows the scene's.
#ifndef TESS_RENDER_CULL_LISTS_H
#define TESS_RENDER_CULL_LISTS_H

#include "render/common/frame_context.h"

typedef struct tess_lists {
    tess_buffer indirect_args;
    tess_buffer instance_chunks, instance_work, block_work;
    tess_buffer candidates, queues;
    uint64_t measured_version; // The scene's edit that `instance_chunks` are of.
    uint32_t instance_blocks, pair_blocks;
    uint32_t capacity; // In candidates. The buffers may have room for more.
    bool may_lengthen; // Neither the host, the scene nor the device holds `capacity` where it is.

    // Set by the owner. The first is the capacity to start with, before that for each instance.
    uint32_t first_capacity, block_capacity;
} tess_lists;

// The most candidates that the device can list for a scene.
uint32_t tess_lists_most(const tess_scene *scene, uint32_t block_capacity);

// Makes the lists fit the frame's views, with the meaning that tess_view_desc gives `max_clusters`. `needed` is the
// most that an overflowing frame has needed. Sets `changed` if it has replaced a buffer, also on failure.
tess_status tess_lists_fit(tess_lists *lists, const tess_frame_context *context, uint32_t max_clusters, uint32_t needed,
                           bool *changed, tess_error *error);

// Whether the next fit will lengthen them for such a frame.
bool tess_lists_are_short(const tess_lists *lists, uint32_t needed);

void tess_lists_bind(const tess_lists *lists, tess_bindings *bindings);

// The pass that comes before any camera's, and the condition under which this frame needs it.
void tess_lists_plan_chunks(const tess_lists *lists, const tess_bindings *bindings, tess_plan *plan);
uint32_t tess_lists_conditions(tess_lists *lists, const tess_scene *scene);

void tess_lists_release(tess_renderer *renderer, tess_lists *lists);

#endif
