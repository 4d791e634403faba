// The cameras that one chain of dispatches draws with, be they views' or shadow cascades': see views.wgsl.
#ifndef TESS_RENDER_CULL_CAMERAS_H
#define TESS_RENDER_CULL_CAMERAS_H

#include "render/common/frame_context.h"
#include "render/common/visibility_shared.h"
#include "render/cull/lists.h"
#include "render/cull/page_requests.h"

// A view's line in the table. Only as much of it is sent as the frame reads, and a chain that shades nothing has room
// only for the camera.
typedef struct tess_view_line {
    tess_camera_record camera;
    tess_motion_record motion;
    tess_cascade_record cascades[TESS_MAX_CASCADES];
    uint8_t hosts_camera[offsetof(tess_view_camera, source)]; // What shaders have of one.
    tess_lens_record lens, previous_lens;                     // These are sent apart from the rest.
} tess_view_line;

typedef struct tess_cameras {
    tess_views_record views;
    uint8_t *lines;
    size_t line_bytes;
    tess_buffer uniforms;   // `views`, and the first camera.
    tess_gpu_texture table; // Only in a batch.
} tess_cameras;

// Creates whatever it does not have yet. Its capacity and its lines' size never change.
tess_status tess_cameras_reserve(tess_renderer *renderer, const tess_plan_options *options, size_t line_bytes,
                                 tess_cameras *cameras, tess_error *error);
void tess_cameras_release(tess_renderer *renderer, tess_cameras *cameras);
void tess_cameras_bind(const tess_cameras *cameras, tess_bindings *bindings);

static inline tess_camera_record *tess_camera_at(const tess_cameras *cameras, uint32_t view) {
    return (void *)(cameras->lines + view * cameras->line_bytes);
}

// Where it has whole lines.
static inline tess_view_line *tess_line_at(const tess_cameras *cameras, uint32_t view) {
    return (void *)tess_camera_at(cameras, view);
}

// Sends `views`, and so many bytes of each line. Returns how many bytes that is in all.
uint64_t tess_cameras_send(tess_renderer *renderer, const tess_cameras *cameras, size_t used_bytes);

// These two send nothing unless the frame has a lens. The first is for one camera with no whole line, and the second
// for all of the frame's shots, whose lines it fills in.
uint64_t tess_cameras_send_lens(tess_renderer *renderer, const tess_cameras *cameras, const tess_frame_context *context,
                                const tess_projection *projection);
uint64_t tess_cameras_send_lenses(tess_renderer *renderer, const tess_cameras *cameras,
                                  const tess_frame_context *context);

// With no layers, and the frame's own culls.
tess_views_record tess_views_describe(const tess_frame_context *context, tess_uvec2 size);

// One that looks into the shot's world, with no history and no cascades.
tess_camera_record tess_camera_describe(const tess_shot *shot, const tess_projection *projection, tess_uvec2 size);

// Fills in each level's place, and returns how many texels there are in all.
uint32_t tess_hzb_lay_out(tess_uvec2 size, tess_uvec4 levels[TESS_HZB_LEVELS]);

#endif
