/// A batch draws any number of views of one size at once, and brings their finished images to the host. Native only.
///
/// A view's images depend on nothing but its own camera and world: not on the other views, on how the batch had to be
/// split, or, flow aside, on what was drawn before.
#ifndef TESSERA_BATCH_H
#define TESSERA_BATCH_H

#include <tessera/view.h>
#include <tessera/worlds.h>

typedef struct tess_batch tess_batch;

#define TESS_OUTPUT_BIT(output) (1u << (output))
#define TESS_MAX_BATCH_VIEWS (1u << 20)
#define TESS_DEFAULT_BATCH_BYTES (UINT64_C(1) << 30)

typedef struct tess_batch_desc {
    uint32_t width, height; ///< Of each view, from 1 to TESS_MAX_VIEW_SIZE.

    /// TESS_OUTPUT_BIT of each image to make. The others cost nothing. Default: TESS_OUTPUT_COLOUR.
    uint32_t outputs;

    /// How many samples anti-aliasing takes of each pixel's colour: 1, 4 or 16, as a still does. Each costs about as
    /// much as the first. All other images are exact at the pixels' centres. Default 4.
    uint32_t samples;

    uint32_t blend_layers; ///< As in tess_view_desc.

    /// About how much of the device's memory the drawing may take, apart from the results. More views than that holds
    /// are drawn in parts. Default TESS_DEFAULT_BATCH_BYTES.
    uint64_t working_bytes;
} tess_batch_desc;

typedef struct tess_batch_view {
    tess_camera camera;
    uint32_t world;

    /// If given, the camera is in this instance's space and goes where its world has it, though not with its scale.
    tess_instance mount;

    double time; ///< Added to the frame's, for shaders.

    /// If given, its flow runs from this camera, in the scene's space, and not from where the last step had it.
    const tess_camera *earlier_camera;
} tess_batch_view;

typedef struct tess_batch_step {
    /// A view is known by its place here. Its flow runs from the last step that drew it.
    const tess_batch_view *views;
    uint32_t view_count;

    tess_worlds *worlds; ///< Default: every view sees the scene as it is.

    /// Draws only the views of these worlds. Default: all.
    const uint32_t *only_worlds;
    uint32_t only_world_count;

    /// For all views. Its cameras are not read, without anti-aliasing there is one sample, and with `cut` there is no
    /// flow. Default: tess_batch_frame.
    const tess_frame_desc *frame;

    /// If given, each view's camera is placed by the first item of its row, as by tess_camera_set_pose.
    tess_pose_arrays camera_poses;
    tess_camera_axes camera_axes;
} tess_batch_step;

/// What a step has drawn. It stays as it is until it is released, whatever is drawn later.
typedef struct tess_batch_images {
    uint32_t count;
    uint32_t width, height;
    const uint32_t *views; ///< For each, its place among the step's views.

    /// For each output that was asked for, the first view's image, and the bytes from one view's to the next's. That is
    /// the size of an image, rounded up to a multiple of four.
    const void *pixels[TESS_OUTPUT_COUNT];
    size_t strides[TESS_OUTPUT_COUNT];

    uint32_t parts;           ///< Into which the step was split.
    uint64_t drawn_triangles; ///< In all views, for one sample.
    uint64_t shadow_triangles;
    bool overflow; ///< Even alone, a view needed longer lists than the device holds, and is evenly coarser.
} tess_batch_images;

TESS_API tess_status tess_batch_create(tess_renderer *renderer, const tess_batch_desc *desc, tess_batch **batch,
                                       tess_error *error);

/// Also releases all of its images. Accepts NULL.
TESS_API void tess_batch_destroy(tess_batch *batch);

/// As tess_frame_defaults, but at a quarter of a pixel of error, without ambient occlusion, which is measured on the
/// screen, and with shadow maps to suit the batch's size.
TESS_API tess_frame_desc tess_batch_frame(const tess_batch *batch);

/// Draws a step and waits for its images.
///
/// A scene with forward draws, passes or effects is drawn a view at a time.
TESS_API tess_status tess_batch_render(tess_batch *batch, tess_scene *scene, const tess_batch_step *step,
                                       const tess_batch_images **images, tess_error *error);

/// The same in two halves, between which the host is free, but keeps the scene and the worlds. Several steps may be
/// under way, and are collected in order.
/// Submitting waits only for flow, in a scene with pages, and at first, to learn how long the device's lists must be.
///
/// Rarely a step outgrows those lists. Collecting then draws it again, unless the scene or the worlds have been edited
/// since: that is TESS_ERROR_NOT_READY, and the step is to be submitted again.
TESS_API tess_status tess_batch_submit(tess_batch *batch, tess_scene *scene, const tess_batch_step *step,
                                       tess_error *error);
TESS_API tess_status tess_batch_collect(tess_batch *batch, const tess_batch_images **images, tess_error *error);

/// Gives their memory back to the batch, for a later step. Accepts NULL.
TESS_API void tess_batch_release(tess_batch *batch, const tess_batch_images *images);

/// The camera that drew one of the images, below `images->count`.
TESS_API tess_view_camera tess_batch_camera(const tess_batch_images *images, uint32_t index);

/// Those of the last part and sample that has finished, with its passes' times if the frame had `time_passes`.
TESS_API tess_status tess_batch_stats(const tess_batch *batch, tess_frame_stats *stats, tess_error *error);

#endif
