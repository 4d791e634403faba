#include "asset/files/capture.h"

#include "base/atomic_file.h"
#include "base/memory.h"
#include "base/output_names.h"

#include <tessera/actor.h>
#include <tessera/still.h>

#include <string.h>

#define IMAGE_PARTS (TESS_CAPTURE_IDS + 1)

static tess_status encode_notes(FILE *stream, const tess_capture *capture, tess_error *error) {
    (void)error;
    fputs(capture->contents[TESS_CAPTURE_NOTES], stream);
    return TESS_OK;
}

static const struct {
    const char *name, *extension;
    tess_encoder *encode;
} formats[TESS_CAPTURE_PARTS] = {
    [TESS_CAPTURE_COLOUR] = {"the colour output", ".png", tess_encode_colour},
    [TESS_CAPTURE_DEPTH] = {"the depth output", ".pfm", tess_encode_depth},
    [TESS_CAPTURE_IDS] = {"the id output", ".png", tess_encode_ids},
    [TESS_CAPTURE_CAMERA] = {"the camera output", ".json", tess_encode_camera},
    [TESS_CAPTURE_NOTES] = {"the notes", NULL, encode_notes},
};

void tess_list_frame_files(const tess_frame_files *files, const char *paths[TESS_CAPTURE_PARTS]) {
    paths[TESS_CAPTURE_COLOUR] = files->colour;
    paths[TESS_CAPTURE_DEPTH] = files->depth;
    paths[TESS_CAPTURE_IDS] = files->ids;
    paths[TESS_CAPTURE_CAMERA] = files->camera;
    paths[TESS_CAPTURE_NOTES] = files->notes;
}

const char *tess_capture_part_name(tess_capture_part part) {
    return formats[part].name;
}

tess_status tess_capture_check(const tess_capture *capture, const tess_view *view, tess_error *error) {
    tess_output_name names[TESS_CAPTURE_PARTS];
    for (size_t part = 0; part < TESS_CAPTURE_PARTS; part++) {
        names[part] = (tess_output_name){formats[part].name, formats[part].extension, capture->paths[part]};
    }
    TESS_TRY(tess_check_output_names(names, TESS_CAPTURE_PARTS, error));
    for (size_t part = 0; part < TESS_CAPTURE_PARTS; part++) {
        if (capture->paths[part] != NULL) {
            TESS_TRY(tess_renderer_check_output(tess_view_renderer(view), capture->paths[part], error));
            TESS_TRY(tess_atomic_file_check(capture->paths[part], error));
        }
    }
    return TESS_OK;
}

static tess_status make_room_for_images(tess_capture *capture, const tess_view *view, tess_error *error) {
    const tess_view_info size = tess_view_describe(view);
    capture->width = size.width;
    capture->height = size.height;
    for (size_t part = 0; part < IMAGE_PARTS; part++) {
        if (capture->paths[part] != NULL) {
            capture->contents[part] = tess_allocate(capture->allocator, (size_t)size.width * size.height, 4);
            if (capture->contents[part] == NULL) {
                return TESS_OUT_OF_MEMORY(error, formats[part].name);
            }
        }
    }
    return TESS_OK;
}

static tess_status copy_notes(tess_capture *capture, const char *notes, tess_error *error) {
    if (notes == NULL) {
        return TESS_FAIL(error, TESS_ERROR_INVALID_ARGUMENT, "there is no text for the notes in '%s'",
                         capture->paths[TESS_CAPTURE_NOTES]);
    }
    const size_t size = strlen(notes) + 1;
    void *copy = tess_allocate(capture->allocator, size, 1);
    if (copy == NULL) {
        return TESS_OUT_OF_MEMORY(error, "the notes");
    }
    capture->contents[TESS_CAPTURE_NOTES] = memcpy(copy, notes, size);
    return TESS_OK;
}

tess_status tess_capture_take(tess_capture *capture, tess_view *view, tess_scene *scene, const char *notes,
                              tess_error *error) {
    capture->camera = tess_view_last_camera(view);
    if (capture->camera.size.x == 0.0f) {
        return TESS_FAIL(error, TESS_ERROR_NOT_READY, "the view has drawn no frame to save");
    }
    capture->time = tess_scene_time(scene);
    tess_scene_origin(scene, capture->origin);
    capture->up = tess_scene_up_axis(scene);
    TESS_TRY(capture->paths[TESS_CAPTURE_NOTES] != NULL ? copy_notes(capture, notes, error) : TESS_OK);
    TESS_TRY(make_room_for_images(capture, view, error));
    void *const *images = capture->contents;
    if (images[TESS_CAPTURE_COLOUR] != NULL) {
        TESS_TRY(tess_view_read_output(view, TESS_OUTPUT_COLOUR, images[TESS_CAPTURE_COLOUR], error));
    }
    return tess_view_read_exact(view, scene, images[TESS_CAPTURE_DEPTH], images[TESS_CAPTURE_IDS], error);
}

static tess_status write_all(const tess_capture *capture, tess_atomic_file *files, tess_error *error) {
    for (size_t part = 0; part < TESS_CAPTURE_PARTS; part++) {
        if (capture->paths[part] != NULL) {
            TESS_TRY(tess_atomic_file_open_stream(capture->paths[part], &files[part], error));
            TESS_TRY(formats[part].encode(files[part].stream, capture, error));
            TESS_TRY(tess_atomic_file_close_stream(&files[part], error));
        }
    }
    // The colour comes last, so whoever sees a new picture finds the rest.
    for (size_t part = TESS_CAPTURE_PARTS; part-- > 0;) {
        TESS_TRY(tess_atomic_file_commit(&files[part], error));
    }
    return TESS_OK;
}

tess_status tess_capture_write(tess_capture *capture, tess_error *error) {
    tess_atomic_file files[TESS_CAPTURE_PARTS] = {0};
    const tess_status status = write_all(capture, files, error);
    for (size_t part = 0; part < TESS_CAPTURE_PARTS; part++) {
        tess_atomic_file_end(&files[part]);
    }
    return status;
}

void tess_capture_release(tess_capture *capture) {
    for (size_t part = 0; part < TESS_CAPTURE_PARTS; part++) {
        tess_release(capture->allocator, capture->contents[part]);
        capture->contents[part] = NULL;
    }
}

tess_status tess_view_save_files(tess_view *view, tess_scene *scene, const tess_frame_files *files, const char *notes,
                                 tess_error *error) {
    tess_capture capture = {0};
    tess_list_frame_files(files, capture.paths);
    TESS_TRY(tess_capture_check(&capture, view, error));
    tess_status status = tess_capture_take(&capture, view, scene, notes, error);
    status = status == TESS_OK ? tess_capture_write(&capture, error) : status;
    tess_capture_release(&capture);
    return status;
}

tess_status tess_view_save(tess_view *view, tess_output output, const char *path, tess_error *error) {
    if ((unsigned)output >= IMAGE_PARTS || path == NULL) {
        return TESS_FAIL(error, TESS_ERROR_INVALID_ARGUMENT, "saving needs one of tess_output and a path");
    }
    tess_capture capture = {0};
    capture.paths[output] = path;
    TESS_TRY(tess_capture_check(&capture, view, error));
    tess_status status = make_room_for_images(&capture, view, error);
    status = status == TESS_OK ? tess_view_read_output(view, output, capture.contents[output], error) : status;
    status = status == TESS_OK ? tess_capture_write(&capture, error) : status;
    tess_capture_release(&capture);
    return status;
}
