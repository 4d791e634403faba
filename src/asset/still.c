// Drawing until a picture is finished.
#include "base/maths.h"
#include "render/outputs/export.h"

#include <tessera/still.h>

// Far more than it should take: this only keeps a fault from becoming a hang.
#define MOST_FRAMES 256

// The first frame has told how long the lists must be, and the last is waited for. Those between need not be.
static bool is_only_sampling(const tess_view *view, const tess_scene *scene) {
    return view->options.temporal && view->repeats > 1 && view->repeats < tess_resolve_sample_count(&view->resolve) &&
           tess_paging_is_complete(&scene->paging);
}

tess_status tess_view_render_still(tess_view *view, tess_scene *scene, const tess_frame_desc *frame,
                                   tess_error *error) {
    tess_frame_desc still = frame != NULL ? *frame : tess_frame_defaults();
    if (tess_camera_is_unplaced(&still.camera)) {
        const tess_view_info size = tess_view_describe(view);
        still.camera = tess_scene_frame(scene, still.camera, (float)size.width / (float)size.height);
    }
    // Anti-aliasing then starts again whenever pages arrive, and so ends as if they had always been there.
    still.cut = true;
    tess_view_reset(view);
    for (uint32_t count = 0; count < MOST_FRAMES && (count == 0 || !tess_view_settled(view)); count++) {
        TESS_TRY(tess_view_render(view, scene, &still, error));
        if (!is_only_sampling(view, scene)) {
            TESS_TRY(tess_renderer_wait(view->renderer, error));
            TESS_TRY(tess_scene_wait_for_pages(scene, error));
        }
    }
    return TESS_OK;
}

static tess_status read_labels(tess_view *view, tess_scene *scene, float *depth, uint32_t *ids, tess_error *error) {
    TESS_TRY(depth != NULL ? tess_view_read_image(view, scene, TESS_OUTPUT_DEPTH, depth, error) : TESS_OK);
    return ids != NULL ? tess_view_read_image(view, scene, TESS_OUTPUT_IDS, ids, error) : TESS_OK;
}

tess_status tess_view_read_exact(tess_view *view, tess_scene *scene, float *depth, uint32_t *ids, tess_error *error) {
    const bool is_exact = view->desc.resolution_scale == 1.0f && view->options.layer_count == 0 &&
                          (!view->options.temporal || tess_view_settled(view));
    if (is_exact || view->frame_count == 0 || (depth == NULL && ids == NULL)) {
        return read_labels(view, scene, depth, ids, error);
    }
    tess_frame_desc frame = view->frame;
    frame.antialiasing = TESS_ANTIALIASING_NONE;
    frame.shadows.enabled = false;
    frame.ambient_occlusion = false;
    if (tess_scene_describe_paging(scene).pages > 0) {
        // The larger picture may find the budget tight, and what is hidden would then depend on earlier frames.
        frame.culls &= ~(uint32_t)TESS_CULL_OCCLUSION;
    }
    tess_view_desc desc = view->desc;
    desc.resolution_scale = 1.0f;
    const tess_view_shape shape = {.purpose = TESS_FOR_LABELS, .capacity = 1, .histories = 1, .samples = 1};
    tess_view *exact = NULL;
    TESS_TRY(tess_view_create_shaped(view->renderer, &desc, shape, &exact, error));
    tess_status status = tess_view_render_still(exact, scene, &frame, error);
    status = status == TESS_OK ? read_labels(exact, scene, depth, ids, error) : status;
    tess_view_destroy(exact);
    return status;
}
