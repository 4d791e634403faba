#include "asset/files/capture.h"

#include "base/atomic_file.h"
#include "base/memory.h"
#include "base/output_names.h"

#include <tessera/still.h>

#include <string.h>

#define BYTE_COLOURS (TESS_OUTPUT_BIT(TESS_OUTPUT_COLOUR) | TESS_OUTPUT_BIT(TESS_OUTPUT_RGB))
#define DEPTH_AND_IDS (TESS_OUTPUT_BIT(TESS_OUTPUT_DEPTH) | TESS_OUTPUT_BIT(TESS_OUTPUT_IDS))
#define SAMPLES_OF_A_STILL 16

static tess_status encode_notes(FILE *stream, const tess_capture *capture, tess_error *error) {
    (void)error;
    fputs(capture->notes, stream);
    return TESS_OK;
}

static const struct {
    const char *name;
    tess_output output;   // Of an image.
    tess_encoder *encode; // Of a text.
    const char *formats;
} parts[TESS_CAPTURE_PARTS] = {
    [TESS_CAPTURE_COLOUR] = {.name = "the colour output", .output = TESS_OUTPUT_COLOUR},
    [TESS_CAPTURE_DEPTH] = {.name = "the depth output", .output = TESS_OUTPUT_DEPTH},
    [TESS_CAPTURE_IDS] = {.name = "the id output", .output = TESS_OUTPUT_IDS},
    [TESS_CAPTURE_NORMALS] = {.name = "the normal output", .output = TESS_OUTPUT_NORMALS},
    [TESS_CAPTURE_FLOW] = {.name = "the flow output", .output = TESS_OUTPUT_FLOW},
    [TESS_CAPTURE_ALBEDO] = {.name = "the albedo output", .output = TESS_OUTPUT_ALBEDO},
    [TESS_CAPTURE_CLASSES] = {.name = "the class output", .output = TESS_OUTPUT_CLASSES},
    [TESS_CAPTURE_OBJECTS] = {.name = "the table of objects", .encode = tess_encode_objects, .formats = ".json"},
    [TESS_CAPTURE_CAMERA] = {.name = "the camera output", .encode = tess_encode_camera, .formats = ".json"},
    [TESS_CAPTURE_NOTES] = {.name = "the notes", .encode = encode_notes},
};

void tess_list_frame_files(const tess_frame_files *files, const char *paths[TESS_CAPTURE_PARTS]) {
    paths[TESS_CAPTURE_COLOUR] = files->colour;
    paths[TESS_CAPTURE_DEPTH] = files->depth;
    paths[TESS_CAPTURE_IDS] = files->ids;
    paths[TESS_CAPTURE_NORMALS] = files->normals;
    paths[TESS_CAPTURE_FLOW] = files->flow;
    paths[TESS_CAPTURE_ALBEDO] = files->albedo;
    paths[TESS_CAPTURE_CLASSES] = files->classes;
    paths[TESS_CAPTURE_OBJECTS] = files->objects;
    paths[TESS_CAPTURE_CAMERA] = files->camera;
    paths[TESS_CAPTURE_NOTES] = files->notes;
}

const char *tess_capture_part_name(tess_capture_part part) {
    return parts[part].name;
}

static bool is_image(size_t part) {
    return parts[part].encode == NULL;
}

static tess_output output_asked_for(const tess_capture *capture, size_t part) {
    return part == TESS_CAPTURE_COLOUR ? capture->colour : parts[part].output;
}

static tess_output_name name_of(const tess_capture *capture, size_t part) {
    const char *formats = is_image(part) ? tess_output_formats(output_asked_for(capture, part)) : parts[part].formats;
    return (tess_output_name){parts[part].name, formats, capture->paths[part]};
}

const char *tess_capture_format(const tess_capture *capture, size_t part) {
    const tess_output_name name = name_of(capture, part);
    return name.formats != NULL ? tess_output_extension(&name) : "";
}

// A format of floats gets the colour before the tone curve.
static tess_output output_of(const tess_capture *capture, size_t part) {
    const tess_output asked = output_asked_for(capture, part);
    return asked == TESS_OUTPUT_COLOUR && strncmp(tess_capture_format(capture, part), ".png", 4) != 0
               ? TESS_OUTPUT_LINEAR
               : asked;
}

uint32_t tess_capture_outputs(const tess_capture *capture) {
    uint32_t outputs = capture->paths[TESS_CAPTURE_OBJECTS] != NULL ? TESS_OUTPUT_BIT(TESS_OUTPUT_IDS) : 0;
    for (size_t part = 0; is_image(part); part++) {
        outputs |= capture->paths[part] != NULL ? TESS_OUTPUT_BIT(output_of(capture, part)) : 0;
    }
    return outputs;
}

tess_status tess_capture_check_names(const tess_capture *capture, tess_error *error) {
    tess_output_name names[TESS_CAPTURE_PARTS];
    for (size_t part = 0; part < TESS_CAPTURE_PARTS; part++) {
        names[part] = name_of(capture, part);
    }
    return tess_check_output_names(names, TESS_CAPTURE_PARTS, error);
}

tess_status tess_capture_spare_actors(const tess_capture *capture, const tess_renderer *renderer, tess_error *error) {
    for (size_t part = 0; part < TESS_CAPTURE_PARTS; part++) {
        TESS_TRY(capture->paths[part] != NULL ? tess_renderer_check_output(renderer, capture->paths[part], error)
                                              : TESS_OK);
    }
    return TESS_OK;
}

tess_status tess_capture_check(const tess_capture *capture, const tess_renderer *renderer, tess_error *error) {
    TESS_TRY(tess_capture_check_names(capture, error));
    TESS_TRY(tess_capture_spare_actors(capture, renderer, error));
    for (size_t part = 0; part < TESS_CAPTURE_PARTS; part++) {
        TESS_TRY(capture->paths[part] != NULL ? tess_atomic_file_check(capture->paths[part], error) : TESS_OK);
    }
    return TESS_OK;
}

tess_batch_desc tess_batch_like_view(const tess_view *view, uint32_t outputs) {
    const tess_view_info like = tess_view_describe(view);
    return (tess_batch_desc){.width = like.width,
                             .height = like.height,
                             .outputs = outputs,
                             .samples = SAMPLES_OF_A_STILL,
                             .blend_layers = like.blend_layers};
}

tess_frame_desc tess_frame_for_batch(tess_frame_desc frame, uint32_t outputs) {
    // Each view brings its own, so that it does not matter which frames share a step.
    frame.time = 0.0;
    frame.time_passes = false;
    frame.show = (outputs & TESS_CAPTURE_COLOURS) != 0 ? frame.show : TESS_SHOW_LIT;
    return frame;
}

static tess_status make_room(tess_capture *capture, uint32_t outputs, tess_error *error) {
    for (tess_output output = 0; output < TESS_OUTPUT_COUNT; output++) {
        if ((outputs & TESS_OUTPUT_BIT(output)) != 0) {
            capture->pixels[output] = capture->copies[output] = tess_allocate(
                capture->allocator, (size_t)capture->width * capture->height, tess_output_pixel_bytes(output));
            if (capture->copies[output] == NULL) {
                return TESS_OUT_OF_MEMORY(error, "an image to save");
            }
        }
    }
    return TESS_OK;
}

tess_status tess_capture_read_view(tess_capture *capture, tess_view *view, uint32_t outputs, tess_error *error) {
    capture->camera = tess_view_last_camera(view);
    if (capture->camera.size.x == 0.0f) {
        return TESS_FAIL(error, TESS_ERROR_NOT_READY, "the view has drawn no frame to save");
    }
    const tess_view_info size = tess_view_describe(view);
    capture->width = size.width;
    capture->height = size.height;
    TESS_TRY(make_room(capture, outputs, error));
    for (tess_output output = 0; output < TESS_OUTPUT_COUNT; output++) {
        if ((outputs & TESS_OUTPUT_BIT(output)) != 0) {
            TESS_TRY(tess_view_read_output(view, output, capture->copies[output], error));
        }
    }
    return TESS_OK;
}

void tess_capture_borrow(tess_capture *capture, const tess_batch_images *images, uint32_t index) {
    capture->camera = tess_batch_camera(images, index);
    capture->width = images->width;
    capture->height = images->height;
    for (size_t output = 0; output < TESS_OUTPUT_COUNT; output++) {
        if (images->pixels[output] != NULL) {
            capture->pixels[output] = (const uint8_t *)images->pixels[output] + index * images->strides[output];
        }
    }
}

void tess_capture_place(tess_capture *capture, const tess_scene *scene) {
    capture->time = tess_scene_time(scene);
    tess_scene_origin(scene, capture->origin);
    capture->up = tess_scene_up_axis(scene);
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
    capture->notes = memcpy(copy, notes, size);
    return TESS_OK;
}

tess_status tess_capture_complete(tess_capture *capture, const tess_scene *scene, const char *notes,
                                  tess_error *error) {
    TESS_TRY(capture->paths[TESS_CAPTURE_NOTES] != NULL ? copy_notes(capture, notes, error) : TESS_OK);
    const tess_objects_desc picture = {
        .ids = capture->pixels[TESS_OUTPUT_IDS], .width = capture->width, .height = capture->height};
    return capture->paths[TESS_CAPTURE_OBJECTS] != NULL
               ? tess_scene_list_objects(scene, &picture, &capture->objects, error)
               : TESS_OK;
}

static tess_status encode_part(const tess_capture *capture, size_t part, tess_image_encoder *encoder, FILE *stream,
                               tess_error *error) {
    if (!is_image(part)) {
        return parts[part].encode(stream, capture, error);
    }
    const tess_output output = output_of(capture, part);
    const tess_output_image image = {output, capture->width, capture->height, capture->pixels[output]};
    return tess_encode_image(encoder, &image, tess_capture_format(capture, part), stream, error);
}

static tess_status write_all(const tess_capture *capture, tess_image_encoder *encoder, tess_atomic_file *files,
                             tess_error *error) {
    for (size_t part = 0; part < TESS_CAPTURE_PARTS; part++) {
        if (capture->paths[part] != NULL) {
            TESS_TRY(tess_atomic_file_open_stream(capture->paths[part], &files[part], error));
            TESS_TRY(encode_part(capture, part, encoder, files[part].stream, error));
            TESS_TRY(tess_atomic_file_close_stream(&files[part], error));
        }
    }
    // The colour comes last, so whoever sees a new picture finds the rest.
    for (size_t part = TESS_CAPTURE_PARTS; part-- > 0;) {
        TESS_TRY(tess_atomic_file_commit(&files[part], error));
    }
    return TESS_OK;
}

tess_status tess_capture_write(const tess_capture *capture, tess_image_encoder *encoder, tess_error *error) {
    // Too large for a thread's stack on some systems.
    tess_atomic_file *files = tess_allocate(capture->allocator, TESS_CAPTURE_PARTS, sizeof *files);
    if (files == NULL) {
        return TESS_OUT_OF_MEMORY(error, "a frame's files");
    }
    const tess_status status = write_all(capture, encoder, files, error);
    for (size_t part = 0; part < TESS_CAPTURE_PARTS; part++) {
        tess_atomic_file_end(&files[part]);
    }
    tess_release(capture->allocator, files);
    return status;
}

void tess_capture_release(tess_capture *capture) {
    for (size_t output = 0; output < TESS_OUTPUT_COUNT; output++) {
        tess_release(capture->allocator, capture->copies[output]);
        capture->pixels[output] = capture->copies[output] = NULL;
    }
    tess_objects_destroy(capture->objects);
    tess_release(capture->allocator, capture->notes);
    capture->objects = NULL;
    capture->notes = NULL;
}

// The batch is the caller's to destroy, after a failure too.
static tess_status draw_exactly(tess_capture *capture, const tess_view *view, tess_scene *scene, uint32_t outputs,
                                tess_batch **batch, tess_error *error) {
    const tess_frame_desc last = tess_view_last_frame(view);
    tess_frame_desc frame = tess_frame_for_batch(last, outputs);
    frame.cut = true;
    // The labels are those of the picture, even where that is coarser than was asked.
    tess_frame_stats stats;
    if (tess_view_stats(view, &stats, NULL) == TESS_OK && stats.overflow) {
        frame.lod_error = stats.lod_error;
    }
    const tess_batch_desc desc = tess_batch_like_view(view, outputs);
    TESS_TRY(tess_batch_create(tess_view_renderer(view), &desc, batch, error));
    const tess_batch_view only = {.camera = last.camera, .time = last.time};
    const tess_batch_images *images = NULL;
    TESS_TRY(tess_batch_render(*batch, scene, &(tess_batch_step){.views = &only, .view_count = 1, .frame = &frame},
                               &images, error));
    tess_capture_borrow(capture, images, 0);
    return TESS_OK;
}

static tess_status take_exact(tess_capture *capture, tess_view *view, tess_scene *scene, uint32_t outputs,
                              tess_batch **batch, tess_error *error) {
    if ((outputs & TESS_OUTPUT_BIT(TESS_OUTPUT_FLOW)) != 0 && !tess_view_last_frame(view).cut) {
        return TESS_FAIL(error, TESS_ERROR_UNSUPPORTED,
                         "a view keeps no flow of a frame that has moved; draw it as a sequence, or with a batch");
    }
    if ((outputs & ~DEPTH_AND_IDS) != 0) {
        return draw_exactly(capture, view, scene, outputs, batch, error);
    }
    // The view may well have these two already.
    TESS_TRY(make_room(capture, outputs, error));
    return tess_view_read_exact(view, scene, capture->copies[TESS_OUTPUT_DEPTH], capture->copies[TESS_OUTPUT_IDS],
                                error);
}

static tess_status take_last_frame(tess_capture *capture, tess_view *view, tess_scene *scene, const char *notes,
                                   tess_batch **batch, tess_error *error) {
    const uint32_t outputs = tess_capture_outputs(capture);
    const uint32_t own = scene == NULL                                         ? TESS_CAPTURE_COLOURS | DEPTH_AND_IDS
                         : tess_view_last_frame(view).show == TESS_SHOW_MOTION ? TESS_CAPTURE_COLOURS
                                                                               : BYTE_COLOURS;
    TESS_TRY(tess_capture_read_view(capture, view, outputs & own, error));
    if (scene == NULL) {
        return (outputs & ~own) == 0 ? TESS_OK
                                     : TESS_FAIL(error, TESS_ERROR_NOT_READY,
                                                 "the scene has changed since the view's last frame; draw it again");
    }
    TESS_TRY(take_exact(capture, view, scene, outputs & ~own, batch, error));
    tess_capture_place(capture, scene);
    return tess_capture_complete(capture, scene, notes, error);
}

static tess_status save_last_frame(tess_capture *capture, tess_view *view, tess_scene *scene, const char *notes,
                                   tess_error *error) {
    TESS_TRY(tess_capture_check(capture, tess_view_renderer(view), error));
    tess_batch *batch = NULL;
    tess_image_encoder encoder = {0};
    tess_status status = take_last_frame(capture, view, scene, notes, &batch, error);
    status = status == TESS_OK ? tess_capture_write(capture, &encoder, error) : status;
    tess_image_encoder_release(&encoder);
    tess_capture_release(capture);
    tess_batch_destroy(batch);
    return status;
}

tess_status tess_view_save_files(tess_view *view, tess_scene *scene, const tess_frame_files *files, const char *notes,
                                 tess_error *error) {
    if (scene == NULL) {
        return TESS_FAIL(error, TESS_ERROR_INVALID_ARGUMENT, "saving a frame's files needs its scene");
    }
    tess_capture capture = {0};
    tess_list_frame_files(files, capture.paths);
    return save_last_frame(&capture, view, scene, notes, error);
}

static tess_status aim_at_file(tess_output output, const char *path, tess_capture *capture, tess_error *error) {
    if (tess_output_formats(output) == NULL || path == NULL) {
        return TESS_FAIL(error, TESS_ERROR_INVALID_ARGUMENT, "saving needs one of tess_output and a path");
    }
    capture->colour = (TESS_OUTPUT_BIT(output) & TESS_CAPTURE_COLOURS) != 0 ? output : TESS_OUTPUT_COLOUR;
    for (size_t part = 0; is_image(part); part++) {
        capture->paths[part] = output_asked_for(capture, part) == output ? path : NULL;
    }
    return TESS_OK;
}

tess_status tess_view_save(tess_view *view, tess_output output, const char *path, tess_error *error) {
    tess_capture capture = {0};
    TESS_TRY(aim_at_file(output, path, &capture, error));
    return save_last_frame(&capture, view, tess_view_last_scene(view), NULL, error);
}

tess_status tess_save_image(tess_output output, uint32_t width, uint32_t height, const void *pixels, const char *path,
                            tess_error *error) {
    tess_capture capture = {.width = width, .height = height};
    TESS_TRY(aim_at_file(output, path, &capture, error));
    TESS_TRY(tess_capture_check_names(&capture, error));
    if (pixels == NULL || width - 1 >= TESS_MAX_TEXTURE_SIZE || height - 1 >= TESS_MAX_TEXTURE_SIZE) {
        return TESS_FAIL(error, TESS_ERROR_INVALID_ARGUMENT, "an image to save has pixels, and from 1 to %u on a side",
                         TESS_MAX_TEXTURE_SIZE);
    }
    if (tess_capture_outputs(&capture) != TESS_OUTPUT_BIT(output)) {
        return TESS_FAIL(error, TESS_ERROR_INVALID_ARGUMENT,
                         "'%s' would hold floats, but the colours are bytes; name a .png file", path);
    }
    capture.pixels[output] = pixels;
    tess_image_encoder encoder = {0};
    const tess_status status = tess_capture_write(&capture, &encoder, error);
    tess_image_encoder_release(&encoder);
    return status;
}
