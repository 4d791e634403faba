// What a frame's files will hold, with no tie to the view or the scene, so that any thread can write them.
#ifndef TESS_ASSET_FILES_CAPTURE_H
#define TESS_ASSET_FILES_CAPTURE_H

#include "asset/files/image_writers.h"
#include "base/os/os_paths.h"

#include <tessera/batch.h>
#include <tessera/objects.h>
#include <tessera/save.h>

#define TESS_CAPTURE_COLOURS \
    (TESS_OUTPUT_BIT(TESS_OUTPUT_COLOUR) | TESS_OUTPUT_BIT(TESS_OUTPUT_RGB) | TESS_OUTPUT_BIT(TESS_OUTPUT_LINEAR))

// Images come first.
typedef enum tess_capture_part {
    TESS_CAPTURE_COLOUR,
    TESS_CAPTURE_DEPTH,
    TESS_CAPTURE_IDS,
    TESS_CAPTURE_NORMALS,
    TESS_CAPTURE_FLOW,
    TESS_CAPTURE_ALBEDO,
    TESS_CAPTURE_CLASSES,
    TESS_CAPTURE_OBJECTS,
    TESS_CAPTURE_CAMERA,
    TESS_CAPTURE_NOTES,
    TESS_CAPTURE_PARTS
} tess_capture_part;

// Set `allocator` and the names, and zero the rest.
typedef struct tess_capture {
    const tess_allocator *allocator;
    const char *paths[TESS_CAPTURE_PARTS]; // NULL for what was not asked for.
    tess_output colour;                    // Which of the colours that part is.

    const void *pixels[TESS_OUTPUT_COUNT]; // A batch's, or among the copies.
    void *copies[TESS_OUTPUT_COUNT];       // What has been read from a view.
    tess_objects *objects;
    char *notes;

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

// A text that starts with the extension of the format that the part is written in, if it has one.
const char *tess_capture_format(const tess_capture *capture, size_t part);

// That the names suit their formats, and differ.
tess_status tess_capture_check_names(const tess_capture *capture, tess_error *error);

// That none is a file of an actor's.
tess_status tess_capture_spare_actors(const tess_capture *capture, const tess_renderer *renderer, tess_error *error);

// Both, and that they can be written.
tess_status tess_capture_check(const tess_capture *capture, const tess_renderer *renderer, tess_error *error);

// The TESS_OUTPUT_BIT of each image that its files are made from.
uint32_t tess_capture_outputs(const tess_capture *capture);

// A batch that draws those outputs as a still of the view has them, and what to give it as the frame.
tess_batch_desc tess_batch_like_view(const tess_view *view, uint32_t outputs);
tess_frame_desc tess_frame_for_batch(tess_frame_desc frame, uint32_t outputs);

// These two also take the size and the camera. The batch's images must last until the capture has been written.
tess_status tess_capture_read_view(tess_capture *capture, tess_view *view, uint32_t outputs, tess_error *error);
void tess_capture_borrow(tess_capture *capture, const tess_batch_images *images, uint32_t index);

// Takes the scene's time and its coordinates.
void tess_capture_place(tess_capture *capture, const tess_scene *scene);

// Comes after the images, with the scene as they show it.
tess_status tess_capture_complete(tess_capture *capture, const tess_scene *scene, const char *notes, tess_error *error);

// No file is replaced until all have been written.
tess_status tess_capture_write(const tess_capture *capture, tess_image_encoder *encoder, tess_error *error);

void tess_capture_release(tess_capture *capture);

// The encoders of texts. Each leaves a failure of the stream for its owner to find.
typedef tess_status tess_encoder(FILE *stream, const tess_capture *capture, tess_error *error);
tess_encoder tess_encode_objects, tess_encode_camera;

#endif
