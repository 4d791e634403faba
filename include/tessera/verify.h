/// Checks a frame's culling and its levels of detail against the real triangles. For tests and tools: slow, and native
/// only.
#ifndef TESSERA_VERIFY_H
#define TESSERA_VERIFY_H

#include <tessera/batch.h>

/// Counts are of clusters in the frame's cut, whichever stage removed them.
typedef struct tess_verify_report {
    uint64_t clusters;
    uint64_t drawn;
    uint64_t skipped_frustum, skipped_cone, skipped_occlusion;
    uint64_t triangles_checked;

    /// Skipped clusters with a triangle that was in view, faced the camera, or would have shown.
    uint64_t wrong_frustum, wrong_cone, wrong_occlusion;

    uint64_t wrong_cut;     ///< Clusters missing from the cut, or drawn though not in it, or drawn twice.
    uint64_t twin_mismatch; ///< Verdicts on which the device and its CPU twin differ by more than rounding.

    bool passed;           ///< Nothing was wrong, and nothing mismatched.
    char first_fault[256]; ///< Empty if it passed.
} tess_verify_report;

/// Checks the last frame that `view` drew of `scene`, which must not have been edited since.
/// A faulty frame still gives TESS_OK: look at `passed`.
TESS_API tess_status tess_verify_frame(tess_view *view, tess_scene *scene, tess_verify_report *report,
                                       tess_error *error);

/// Draws a step, twice, and checks each of its views in the same way. The counts are over all of them.
TESS_API tess_status tess_verify_batch(tess_batch *batch, tess_scene *scene, const tess_batch_step *step,
                                       tess_verify_report *report, tess_error *error);

typedef struct tess_detail_report {
    uint32_t pictures;       ///< How many were compared. None, if too many source triangles are in view to draw.
    uint32_t blocks;         ///< Of 16 by 16 pixels, in all of those, that show anything.
    uint32_t changed_blocks; ///< Those whose mean coverage or base colour differs by more than 0.15.

    bool passed;           ///< Each picture keeps its area within 10%, outlines aside, and all but 5% of its blocks.
    char first_fault[256]; ///< Empty if it passed.
} tess_detail_report;

/// Draws `frame` from the source triangles, and as pictures of a quarter and a sixteenth of the view's size would show
/// it at one pixel of error, and compares them. It takes only its size from `view`, which it leaves as it is.
TESS_API tess_status tess_verify_detail(tess_view *view, tess_scene *scene, const tess_frame_desc *frame,
                                        tess_detail_report *report, tess_error *error);

#endif
