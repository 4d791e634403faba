// A view's insides. view.c has its life, frame_plan.c and frame.c draw with it, outputs/ reads from it, and
// view_insets.c links it to the views that it shows. The host's has room for one picture, and a batch's for many.
#ifndef TESS_RENDER_VIEW_H
#define TESS_RENDER_VIEW_H

#include "render/forward/forward.h"
#include "render/insets_shared.h"
#include "render/lighting/illumination.h"
#include "render/post/motion.h"
#include "render/post/resolve.h"
#include "render/shade/shading.h"
#include "render/statistics.h"
#include "render/user_passes/phases.h"
#include "render/views/shadows.h"
#include "render/views/static_world.h"
#include "render/views/visibility.h"

#include <tessera/inset.h>
#include <tessera/pick.h>

#define TESS_OUTPUTS_IN_FLIGHT 8

// A pick on its way from the device.
typedef struct tess_pick_request {
    tess_readback readback;
    tess_pick_callback callback;
    void *user;
    uint32_t x, y;

    // Of the instances' slots in that frame, since the scene may have changed or gone when the answer comes.
    uint32_t *generations;
    size_t generation_count, generation_capacity;
    uint64_t edit_version; // The scene's, when they were copied.
} tess_pick_request;

typedef struct tess_picks {
    tess_buffer record;
    tess_plan plan; // Kept for its memory.
    tess_pick_request requests[TESS_PICKS_IN_FLIGHT];
} tess_picks;

// What a view keeps of an inset that it shows.
typedef struct tess_inset_source {
    tess_view *view; // NULL if there is no inset.

    // That view, as it was when this one last looked.
    uint64_t frame_count, frames_before_repeats;
    bool was_settled;
} tess_inset_source;

typedef struct tess_insets {
    tess_inset_source sources[TESS_MAX_INSETS];
    tess_inset_record records[TESS_MAX_INSETS];
    tess_buffer buffer; // The records.
} tess_insets;

// What a view is made for.
typedef struct tess_view_shape {
    tess_purpose purpose;
    bool is_batch;
    uint32_t capacity;  // How many views a frame may have. One, unless it is a batch.
    uint32_t histories; // No fewer.
    uint32_t samples;   // That anti-aliasing takes.
} tess_view_shape;

#define TESS_STILL_SAMPLES 16u
#define TESS_MOST_VIEWS_AT_ONCE 8192u // The lines of a texture.

struct tess_view {
    tess_renderer *renderer;
    tess_view *next; // In the renderer's list.
    tess_view_desc desc;
    tess_view_shape shape;
    tess_buffer frame_record;
    tess_lists lists;
    tess_page_requests requests;
    tess_shadows shadows;
    tess_visibility visibility;
    tess_static_world static_world;
    tess_forward_view forward;
    tess_phases phases;
    tess_motion motion;
    tess_illumination illumination;
    tess_shading shading;
    tess_resolve resolve;
    tess_statistics statistics;
    tess_insets insets;

    // The plan, and what it was made for.
    tess_plan plan;
    tess_plan_options options;
    uint64_t binding_version, worlds_binding_version;
    uint32_t shot_count; // The plan reads it.

    // The last frame, and how many in a row have been just like it; 0 if there is none to read.
    uint64_t frame_count;
    tess_frame_desc frame;
    tess_projection projection; // Without jitter.
    tess_view_camera camera;    // The same, as the host sees it.
    uint64_t edit_version, round;
    uint32_t repeats;
    bool follows;       // It was no cut, and not the first.
    bool has_its_pages; // Enough of those frames have asked for pages, and no more are to come.

    tess_buffer exported;
    tess_readback outputs[TESS_OUTPUTS_IN_FLIGHT];
    tess_picks picks;
    tess_plan presenting; // Kept for its memory.
};

// `desc` may be NULL.
tess_status tess_view_create_shaped(tess_renderer *renderer, const tess_view_desc *desc, tess_view_shape shape,
                                    tess_view **view, tess_error *error);

// Fills in the defaults.
tess_status tess_view_desc_complete(tess_view_desc *desc, tess_error *error);

// How many blocks its queues hold.
uint32_t tess_block_capacity(uint64_t pixels);

// Points a camera into the shot's bounds, for a picture of this size. It is a cut. `like` is a projection that may have
// the same lens, or NULL.
tess_status tess_shot_aim(const tess_scene *scene, tess_camera camera, tess_uvec2 size, const tess_projection *like,
                          tess_shot *shot, tess_error *error);

// As tess_view_render, but with the shots in place of the frame's camera. If those are not the last frame's, and the
// frame is, call tess_view_note_change first. Any worlds have been prepared.
tess_status tess_view_draw(tess_view *view, tess_scene *scene, const tess_frame_desc *frame, const tess_shots *shots,
                           tess_error *error);

// Keeps the next frame from counting as a repeat, when something has changed that is neither its own nor the scene's.
static inline void tess_view_note_change(tess_view *view) {
    // No frame that it is compared with has this: see tess_frame_complete.
    view->frame.cut = true;
}

// From now on, frames rely on nothing that earlier ones have left on the device.
void tess_view_forget_pictures(tess_view *view);

// Creates whatever these options need that the view does not have yet. It keeps what they do not need.
tess_status tess_view_reserve(tess_view *view, const tess_plan_options *options, tess_error *error);

// What one part of the view provides to the others.
void tess_view_bind(const tess_view *view, tess_bindings *bindings);

// Those that follow from the shape alone.
tess_plan_options tess_plan_options_of_shape(const tess_renderer *renderer, const tess_view_desc *view,
                                             tess_view_shape shape);

tess_plan_options tess_plan_options_choose(const tess_scene *scene, const tess_view_desc *view, tess_view_shape shape,
                                           const tess_frame_desc *frame, const tess_shots *shots,
                                           uint64_t active_passes);

// Makes the next kernels of `plan` those for the view's frames. The scene may be NULL for ones that read none of it.
void tess_view_begin_plan(tess_view *view, tess_scene *scene, tess_plan *plan);

// Adds all of a frame's passes to the view's plan.
void tess_view_plan_frame(tess_view *view, tess_scene *scene, const tess_frame_context *context);

// Waits for those in flight. Accepts zeroed ones.
void tess_picks_release(tess_renderer *renderer, tess_picks *picks);

void tess_insets_bind(const tess_insets *insets, tess_bindings *bindings);

// After a change of the records.
void tess_insets_send(tess_view *view);

// After a reset. Each inset that the view shows, and each that shows it, counts as changed.
void tess_insets_forget(tess_view *view);

// After its picture has been replaced by another texture.
void tess_insets_note_new_picture(const tess_view *view);

// Also takes the view out of every other's insets.
void tess_insets_release(tess_view *view);

#endif
