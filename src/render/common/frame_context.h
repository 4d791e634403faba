// What the stages of a frame are given while it is planned.
#ifndef TESS_RENDER_COMMON_FRAME_CONTEXT_H
#define TESS_RENDER_COMMON_FRAME_CONTEXT_H

#include "camera/projection.h"
#include "gpu/plan.h"
#include "render/common/options.h"
#include "scene/worlds/worlds.h"

// One of the views that a frame draws.
typedef struct tess_shot {
    tess_projection projection;      // Without jitter.
    const tess_projection *previous; // The same, for motion to run from. NULL after a cut.
    uint32_t world;
    uint32_t history;    // Which of the HZBs is its own. No two of a frame's have the same.
    tess_box bounds;     // Of its world,
    tess_sun sun;        // as this is.
    tess_vec2 distances; // Along the view axis, of all that it may see.
    double time;
    uint32_t frame_index;
} tess_shot;

// All of them. A lone view's frame has one.
typedef struct tess_shots {
    const tess_shot *items;
    uint32_t count;
    tess_worlds *worlds; // NULL if they see the scene as it is.

    // What motion runs from: the scene's edit and its round, as the last frame had them. Zeros after a cut.
    uint64_t last_edit_version, last_round;

    bool has_flow; // It will be exported.
    bool has_lens; // Any of them has, or had in its last frame.

    // If given, the frame copies its tess_frame_counters there.
    const tess_buffer *counters;
    uint64_t counters_offset;
} tess_shots;

typedef struct tess_frame_context {
    const tess_scene *scene;
    const tess_shots *shots;
    uint64_t edit_version; // The later of the scene's and the worlds'.
    const struct tess_lists *lists;
    const struct tess_page_requests *requests;
    struct tess_forward_view *forward;
    const tess_frame_desc *frame;
    const tess_plan_options *options;
} tess_frame_context;

// The same for one chain of dispatches.
typedef struct tess_drawing {
    tess_plan *plan;
    const tess_frame_context *context;
    tess_bindings bindings; // With its cameras.
    WGPUTextureView raster_target;
} tess_drawing;

static inline const tess_projection *tess_shot_previous(const tess_shot *shot) {
    return shot->previous != NULL ? shot->previous : &shot->projection;
}

static inline bool tess_shot_has_lens(const tess_shot *shot) {
    return tess_projection_has_lens(&shot->projection) || tess_projection_has_lens(tess_shot_previous(shot));
}

// As the host sees it, with this projection in place of its own.
static inline tess_view_camera tess_shot_describe(const tess_shot *shot, const tess_frame_desc *frame,
                                                  const tess_projection *projection, tess_uvec2 size) {
    tess_view_camera camera = tess_projection_describe(projection, tess_shot_previous(shot), size);
    camera.time = (float)shot->time;
    camera.frame_length = frame->frame_length;
    camera.frame_index = shot->frame_index;
    return camera;
}

// The most that one view can have.
static inline tess_mesh_counts tess_view_totals(const tess_scene *scene, const tess_worlds *worlds) {
    return worlds != NULL ? worlds->totals : scene->instances.totals;
}

#endif
