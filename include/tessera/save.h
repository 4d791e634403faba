/// Pictures and sequences to files. Part of tessera_import. Native only.
///
/// A name's extension picks its format, and a name that has none of a format's gets the first. One that ends as another
/// format's does, or that an actor was read from, is TESS_ERROR_INVALID_ARGUMENT. Missing folders are made, and a file
/// has its name only once it is whole. "-" is standard output, and pipes and devices are written in place.
#ifndef TESSERA_SAVE_H
#define TESSERA_SAVE_H

#include <tessera/camera_path.h>
#include <tessera/view.h>

/// The extensions that an output can be saved with, as in ".pfm, .exr or .npy". docs/tool.md has their layouts. NULL
/// for what is no tess_output.
TESS_API const char *tess_output_formats(tess_output output);

/// Writes an image of the view's last frame, as tess_view_save_files would. If the scene has been edited or destroyed
/// since, it is what tess_view_read_output gives instead, and TESS_ERROR_NOT_READY where that has none.
TESS_API tess_status tess_view_save(tess_view *view, tess_output output, const char *path, tess_error *error);

/// Writes an image that the host has, such as one of a batch's. Knowing no scene, it leaves tess_renderer_check_output
/// to the host.
TESS_API tess_status tess_save_image(tess_output output, uint32_t width, uint32_t height, const void *pixels,
                                     const char *path, tess_error *error);

/// The files that one frame can leave. Those that are NULL are not written.
typedef struct tess_frame_files {
    const char *colour; ///< A PNG has TESS_OUTPUT_COLOUR, and any other format TESS_OUTPUT_LINEAR.
    const char *depth, *ids;
    const char *camera; ///< Its matrices, as the JSON that docs/cameras.md describes.
    const char *notes;  ///< A text of the host's, such as statistics.
    const char *normals, *flow, *albedo, *classes;
    const char *objects; ///< The table of tess_scene_list_objects, as JSON.
} tess_frame_files;

/// Writes the files of the view's last frame, since which the scene must not have changed. The PNG of its colour is the
/// view's own. The other images are as a batch has them, and are drawn again if need be. Flow is zero for a still, and
/// TESS_ERROR_UNSUPPORTED for a frame that has moved: that takes a sequence.
///
/// None is replaced until all have been written, and the colour comes last. `notes` is the text for that file, and may
/// be NULL without one.
TESS_API tess_status tess_view_save_files(tess_view *view, tess_scene *scene, const tess_frame_files *files,
                                          const char *notes, tess_error *error);

/// Numbered stills, each at its own moment of the scene's clips. Any part of a range has the same bytes as the whole.
/// Flow runs from the frame before, and frame 0 has none.
typedef struct tess_sequence_desc {
    uint32_t first, last; ///< Both are drawn.
    double start_time;    ///< The moment of frame 0.
    double frame_rate;    ///< Default TESS_DEFAULT_FRAME_RATE.

    /// Each has %d, or %01d to %09d, for the frame's number. %% is a per cent sign.
    tess_frame_files files;

    /// Leaves out each frame whose files are as an earlier sequence left them, if that had the same actors, view,
    /// frame, times, camera and `recipe`.
    bool skip_finished;

    const tess_frame_desc *frame;        ///< As in tess_view_render_still.
    const tess_camera_path *camera_path; ///< In place of its camera.
    double turn_seconds;                 ///< Above zero, its camera circles the target once in this time.

    /// Called for each moment that is drawn, once the clips, the camera and `frame->time` have been set, to move
    /// anything else. Moments come in any order, and ahead of `drawn`. It may change `frame`, but for its `show`. May
    /// be NULL.
    tess_status (*prepare)(void *user, uint32_t number, tess_frame_desc *frame, tess_error *error);

    /// Called when a frame has been drawn. For a file of notes it sets `notes`, which must last until the next call or
    /// the end. The scene is then still at that frame, and the view has drawn it. May be NULL.
    tess_status (*drawn)(void *user, uint32_t number, const char **notes, tess_error *error);

    /// Called before each frame. Returning false stops with TESS_ERROR_CANCELLED. May be NULL.
    bool (*progress)(void *user, float fraction);
    void *user;

    tess_allocator allocator;

    /// A checksum of whatever else decides the pictures, such as the host's edits to the scene and its callbacks.
    uint64_t recipe;

    /// Promises that `prepare` changes nothing but the frame's camera, so that many frames can be drawn at once.
    bool prepare_only_aims;

    uint32_t thread_count; ///< That encode files. Default: one a core.

    /// If given, it is filled in before each call of `drawn`. With a file of notes they are the frame's own. Otherwise
    /// they may be of several frames that were drawn together.
    tess_frame_stats *stats;
} tess_sequence_desc;

#define TESS_DEFAULT_FRAME_RATE 30

/// Frames are drawn by a batch of the view's size, several at once where the scene is the same in them, while other
/// threads encode those before. The view itself draws, more slowly, only what a batch cannot: the statistics for notes,
/// TESS_SHOW_MOTION, and a PNG with insets, a `resolution_scale` or a `max_clusters`.
///
/// Whatever stops it, the frames before that are written. The scene is left at the last moment that was drawn.
TESS_API tess_status tess_view_render_sequence(tess_view *view, tess_scene *scene, const tess_sequence_desc *desc,
                                               tess_error *error);

#endif
