// A view's insides.
#ifndef TESS_RENDER_VIEW_H
#define TESS_RENDER_VIEW_H

#include "render/shading.h"
#include "render/statistics.h"
#include "render/visibility.h"

#define TESS_OUTPUTS_IN_FLIGHT 8

// Everything that the plan depends on, besides the buffers of the lists.
typedef struct tess_plan_key {
    uint64_t scene_identity;
    tess_visibility_options visibility;
    tess_shading_options shading;
} tess_plan_key;

struct tess_view {
    tess_renderer *renderer;
    tess_view_desc desc;
    tess_lists lists;
    tess_visibility visibility;
    tess_shading shading;
    tess_statistics statistics;

    tess_plan plan;
    tess_plan_key plan_key;

    // The last frame, and how many in a row have been just like it.
    uint64_t frame_count;
    tess_frame_desc frame;
    uint64_t scene_revision;
    uint32_t repeats;

    tess_buffer exported;
    tess_readback outputs[TESS_OUTPUTS_IN_FLIGHT];
};

// All that the view's own buffers and textures provide.
void tess_view_bind(const tess_view *view, tess_bindings *bindings);

#endif
