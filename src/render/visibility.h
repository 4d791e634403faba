// Finds what one camera sees: the cut, the culls and the rasterisers, ending in a depth and an id for each pixel.
#ifndef TESS_RENDER_VISIBILITY_H
#define TESS_RENDER_VISIBILITY_H

#include "gpu/plan.h"
#include "render/lists.h"
#include "render/visibility_shared.h"
#include "scene/projection.h"

typedef struct tess_visibility {
    tess_renderer *renderer;
    tess_buffer camera, state;
    tess_buffer depth, ids, pyramid;
    tess_buffer overdraw;       // Only once it has been asked for.
    tess_surface raster_target; // The same, for the hardware rasteriser.
    tess_camera_record record;  // As last sent.
    tess_projection pyramid_projection;
    bool has_pyramid;
} tess_visibility;

// The choices that change which steps run.
typedef struct tess_visibility_options {
    bool occlusion;
    bool compute, hardware;
    bool overdraw;
} tess_visibility_options;

tess_status tess_visibility_create(tess_renderer *renderer, uint32_t width, uint32_t height,
                                   tess_visibility *visibility, tess_error *error);
void tess_visibility_release(tess_visibility *visibility);

tess_visibility_options tess_visibility_choose(const tess_renderer *renderer, const tess_frame_desc *frame);

// Creates what these options need, if they are the first to.
tess_status tess_visibility_reserve(tess_visibility *visibility, tess_visibility_options options, tess_error *error);

void tess_visibility_bind(const tess_visibility *visibility, tess_bindings *bindings);

// `bindings` holds the scene's, the lists' and its own.
void tess_visibility_plan(const tess_visibility *visibility, const tess_lists *lists, tess_visibility_options options,
                          const tess_bindings *bindings, tess_plan *plan);

// Sends the camera for the next frame, and returns how many bytes that took.
uint64_t tess_visibility_aim(tess_visibility *visibility, const tess_projection *projection,
                             const tess_frame_desc *frame, const tess_scene *scene, const tess_lists *lists);

#endif
