// What a frame's files will hold, with no tie to the view, so that any thread can write them.
#ifndef TESS_ASSET_FILES_CAPTURE_H
#define TESS_ASSET_FILES_CAPTURE_H

#include "base/os/os_paths.h"

#include <tessera/save.h>

#include <stdio.h>

// Images come first, in the order of tess_output.
typedef enum tess_capture_part {
    TESS_CAPTURE_COLOUR,
    TESS_CAPTURE_DEPTH,
    TESS_CAPTURE_IDS,
    TESS_CAPTURE_CAMERA,
    TESS_CAPTURE_NOTES,
    TESS_CAPTURE_PARTS
} tess_capture_part;

// Set `allocator` and the names, and zero the rest.
typedef struct tess_capture {
    const tess_allocator *allocator;
    const char *paths[TESS_CAPTURE_PARTS]; // NULL for what was not asked for.
    void *contents[TESS_CAPTURE_PARTS];    // Four bytes a pixel, or the notes' text.

    uint32_t width, height;
    tess_up_axis up;
    tess_view_camera camera;
    double origin[3], time;
    bool is_numbered;
    uint32_t number;
} tess_capture;

void tess_list_frame_files(const tess_frame_files *files, const char *paths[TESS_CAPTURE_PARTS]);

// What messages call one of those files.
const char *tess_capture_part_name(tess_capture_part part);

// That the names suit their formats, differ, are no actor's files, and can be written.
tess_status tess_capture_check(const tess_capture *capture, const tess_view *view, tess_error *error);

tess_status tess_capture_take(tess_capture *capture, tess_view *view, tess_scene *scene, const char *notes,
                              tess_error *error);

// No file is replaced until all have been written. It spoils the pixels.
tess_status tess_capture_write(tess_capture *capture, tess_error *error);

void tess_capture_release(tess_capture *capture);

// The encoders. Each may overwrite its pixels, and leaves a failure of the stream for its owner to find.
typedef tess_status tess_encoder(FILE *stream, const tess_capture *capture, tess_error *error);
tess_encoder tess_encode_colour, tess_encode_depth, tess_encode_ids, tess_encode_camera;

#endif
