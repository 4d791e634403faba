/// Pictures and sequences to files. Part of tessera_import. Native only.
///
/// A file has its name only once it is whole. "-" is standard output, and pipes and devices are written in place. A
/// name that ends as another format's does, or one that an actor was read from, is TESS_ERROR_INVALID_ARGUMENT.
#ifndef TESSERA_SAVE_H
#define TESSERA_SAVE_H

#include <tessera/camera_path.h>
#include <tessera/view.h>

/// Writes an image of the view's last frame. Colour is an sRGB PNG with alpha. Depth is a greyscale PFM. Ids are a PNG
/// with each id's bytes in r, g and b, lowest first, and 255 minus the highest byte in alpha.
TESS_API tess_status tess_view_save(tess_view *view, tess_output output, const char *path, tess_error *error);

/// The files that one frame can leave. Those that are NULL are not written.
typedef struct tess_frame_files {
    const char *colour;
    const char *depth, *ids; ///< As tess_view_read_exact has them.
    const char *camera;      ///< Its matrices, as the JSON that docs/batch.md describes.
    const char *notes;       ///< A text of the host's, such as statistics.
} tess_frame_files;

/// Writes the files of the view's last frame, since which the scene must not have changed. None is replaced until all
/// have been written, and the colour comes last. `notes` is the text for that file, and may be NULL without one.
TESS_API tess_status tess_view_save_files(tess_view *view, tess_scene *scene, const tess_frame_files *files,
                                          const char *notes, tess_error *error);

/// Numbered stills, each at its own moment of the scene's clips. Any part of a range has the same bytes as the whole.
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
    /// anything else. Moments come in any order. It may change `frame`. May be NULL.
    tess_status (*prepare)(void *user, uint32_t number, tess_frame_desc *frame, tess_error *error);

    /// Called when a frame has been drawn. For a file of notes it sets `notes`, which must last until the next call or
    /// the end. May be NULL.
    tess_status (*drawn)(void *user, uint32_t number, const char **notes, tess_error *error);

    /// Called before each frame. Returning false stops with TESS_ERROR_CANCELLED. May be NULL.
    bool (*progress)(void *user, float fraction);
    void *user;

    tess_allocator allocator;

    /// A checksum of whatever else decides the pictures, such as the host's edits to the scene and its callbacks.
    uint64_t recipe;
} tess_sequence_desc;

#define TESS_DEFAULT_FRAME_RATE 30

/// Files are encoded on other threads while the next frames are drawn. Whatever stops it, the frames that were drawn
/// before that are written. The scene is left at the last moment that was drawn.
TESS_API tess_status tess_view_render_sequence(tess_view *view, tess_scene *scene, const tess_sequence_desc *desc,
                                               tess_error *error);

#endif
