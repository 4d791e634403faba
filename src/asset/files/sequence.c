// Drawing numbered stills, while other threads write the ones before.
#include "asset/files/frame_records.h"

#include "base/maths.h"
#include "base/memory.h"
#include "base/os/os.h"
#include "base/output_names.h"
#include "base/thread_pool.h"
#include "camera/projection.h"

#include <tessera/actor.h>
#include <tessera/still.h>

#include <string.h>

#define MOST_FRAMES_WAITING 16u
#define MOST_PIXELS_WAITING (1u << 25)

typedef struct frame_names {
    const char *paths[TESS_CAPTURE_PARTS];
    char texts[TESS_CAPTURE_PARTS][TESS_PATH_BYTES];
} frame_names;

typedef struct writing {
    tess_background_job job;
    frame_names names;
    tess_capture capture;
    uint64_t recipe;
    tess_error error; // Its status is TESS_OK unless the writing has failed.
} writing;

typedef struct sequencer {
    const tess_sequence_desc *desc;
    tess_view *view;
    tess_scene *scene;
    tess_frame_desc start; // Every frame begins as this.
    uint64_t recipe;

    tess_thread_pool *writers;
    uint32_t waiting, most_waiting;
    tess_error failure; // The first in writing.
} sequencer;

static tess_status name_frame(const tess_sequence_desc *desc, uint32_t number, frame_names *names, tess_error *error) {
    tess_list_frame_files(&desc->files, names->paths);
    for (tess_capture_part part = 0; part < TESS_CAPTURE_PARTS; part++) {
        if (names->paths[part] != NULL) {
            TESS_TRY(tess_expand_pattern(tess_capture_part_name(part), names->paths[part], number, names->texts[part],
                                         error));
            names->paths[part] = names->texts[part];
        }
    }
    return TESS_OK;
}

static tess_status name_capture(const tess_sequence_desc *desc, uint32_t number, frame_names *names,
                                tess_capture *capture, tess_error *error) {
    TESS_TRY(name_frame(desc, number, names, error));
    *capture = (tess_capture){.allocator = &desc->allocator, .is_numbered = true, .number = number};
    memcpy(capture->paths, names->paths, sizeof names->paths);
    return TESS_OK;
}

static bool can_skip(const sequencer *work, uint32_t number) {
    frame_names names;
    tess_capture capture;
    return work->desc->skip_finished && name_capture(work->desc, number, &names, &capture, NULL) == TESS_OK &&
           tess_frame_is_finished(&capture, work->recipe);
}

static double frame_rate(const tess_sequence_desc *desc) {
    return desc->frame_rate != 0.0 ? desc->frame_rate : TESS_DEFAULT_FRAME_RATE;
}

static tess_status seek(const sequencer *work, uint32_t number, tess_frame_desc *frame, tess_error *error) {
    const tess_sequence_desc *desc = work->desc;
    *frame = work->start;
    frame->time = desc->start_time + number / frame_rate(desc);
    TESS_TRY(tess_scene_set_time(work->scene, frame->time, error));
    if (desc->camera_path != NULL) {
        frame->camera = tess_scene_camera_on_path(work->scene, desc->camera_path, frame->time);
    } else if (desc->turn_seconds > 0.0) {
        frame->camera = tess_camera_turn(frame->camera, frame->time / desc->turn_seconds);
    }
    return desc->prepare != NULL ? desc->prepare(desc->user, number, frame, error) : TESS_OK;
}

static tess_status draw_and_wait(const sequencer *work, const tess_frame_desc *frame, tess_error *error) {
    TESS_TRY(tess_view_render(work->view, work->scene, frame, error));
    return tess_renderer_wait(tess_view_renderer(work->view), error);
}

// What is hidden depends on which pages are there, and under a tight budget the reverse holds too, so the two could
// come to rest wherever earlier frames had left them. A view's first frame hides nothing, and so tells, whatever came
// before, whether the budget is tight.
static tess_status choose_culls(const sequencer *work, tess_frame_desc *frame, tess_error *error) {
    if (tess_scene_describe_paging(work->scene).pages == 0) {
        return TESS_OK;
    }
    tess_view_reset(work->view);
    TESS_TRY(draw_and_wait(work, frame, error));
    TESS_TRY(tess_scene_wait_for_pages(work->scene, error));
    if (tess_scene_describe_paging(work->scene).coarsening > 1.0f) {
        frame->culls &= ~(uint32_t)TESS_CULL_OCCLUSION;
    }
    return TESS_OK;
}

// The earlier frame only lends its camera and its places. It is not waited for, so the pages stay those of the later.
static tess_status draw_motion(const sequencer *work, uint32_t number, tess_error *error) {
    const uint32_t unwanted = tess_scene_describe_paging(work->scene).pages > 0 ? TESS_CULL_OCCLUSION : 0;
    tess_frame_desc frame;
    TESS_TRY(seek(work, number > 0 ? number - 1 : 0, &frame, error));
    frame.culls &= ~unwanted;
    TESS_TRY(tess_view_render(work->view, work->scene, &frame, error));
    TESS_TRY(seek(work, number, &frame, error));
    frame.culls &= ~unwanted;
    return draw_and_wait(work, &frame, error);
}

static tess_status draw_frame(const sequencer *work, uint32_t number, writing *files, tess_error *error) {
    const tess_sequence_desc *desc = work->desc;
    files->recipe = work->recipe;
    TESS_TRY(name_capture(desc, number, &files->names, &files->capture, error));
    TESS_TRY(tess_capture_check(&files->capture, work->view, error));

    tess_frame_desc frame;
    TESS_TRY(seek(work, number, &frame, error));
    TESS_TRY(choose_culls(work, &frame, error));
    TESS_TRY(tess_view_render_still(work->view, work->scene, &frame, error));
    const char *notes = NULL;
    TESS_TRY(desc->drawn != NULL ? desc->drawn(desc->user, number, &notes, error) : TESS_OK);
    TESS_TRY(frame.show == TESS_SHOW_MOTION ? draw_motion(work, number, error) : TESS_OK);
    return tess_capture_take(&files->capture, work->view, work->scene, notes, error);
}

static bool write_frame(tess_background_job *job, uint32_t worker) {
    (void)worker;
    writing *files = (writing *)job;
    if (tess_capture_write(&files->capture, &files->error) == TESS_OK) {
        tess_frame_record(&files->capture, files->recipe);
    }
    tess_capture_release(&files->capture);
    return true;
}

// Until no more than `most` are waiting to be written.
static void collect_written(sequencer *work, uint32_t most) {
    do {
        tess_background_job *job = tess_thread_pool_collect(work->writers, work->waiting > most);
        for (; job != NULL; work->waiting--) {
            writing *files = (writing *)job;
            job = job->next;
            if (work->failure.status == TESS_OK) {
                work->failure = files->error;
            }
            tess_release(&work->desc->allocator, files);
        }
    } while (work->waiting > most);
}

static tess_status queue_frame(sequencer *work, uint32_t number, tess_error *error) {
    tess_error cause = {.message = "the host gave no reason"};
    writing *files = tess_allocate(&work->desc->allocator, 1, sizeof *files);
    if (files == NULL) {
        return TESS_OUT_OF_MEMORY(error, "a sequence");
    }
    const tess_status status = draw_frame(work, number, files, &cause);
    if (status != TESS_OK) {
        tess_capture_release(&files->capture);
        tess_release(&work->desc->allocator, files);
        return TESS_FAIL(error, status, "frame %u was not drawn: %s", number, cause.message);
    }
    files->job.run = write_frame;
    tess_thread_pool_push(work->writers, &files->job);
    work->waiting++;
    collect_written(work, work->most_waiting);
    return TESS_OK;
}

static tess_status queue_frames(sequencer *work, tess_error *error) {
    const tess_sequence_desc *desc = work->desc;
    const double count = (double)desc->last - desc->first + 1.0;
    for (uint64_t number = desc->first; number <= desc->last && work->failure.status == TESS_OK; number++) {
        if (desc->progress != NULL && !desc->progress(desc->user, (float)((double)(number - desc->first) / count))) {
            return TESS_FAIL(error, TESS_ERROR_CANCELLED, "the sequence was stopped before frame %u", (uint32_t)number);
        }
        TESS_TRY(can_skip(work, (uint32_t)number) ? TESS_OK : queue_frame(work, (uint32_t)number, error));
    }
    return TESS_OK;
}

static tess_status check_sequence(const tess_sequence_desc *desc, tess_error *error) {
    if (desc->first > desc->last) {
        return TESS_FAIL(error, TESS_ERROR_INVALID_ARGUMENT, "a sequence cannot run from frame %u back to %u",
                         desc->first, desc->last);
    }
    if (!(desc->frame_rate >= 0.0 && desc->turn_seconds >= 0.0) ||
        !isfinite(desc->frame_rate + desc->turn_seconds + desc->start_time)) {
        return TESS_FAIL(error, TESS_ERROR_INVALID_ARGUMENT,
                         "a sequence's times must be finite, and its frame_rate and turn_seconds not negative");
    }
    if (desc->camera_path != NULL && desc->turn_seconds > 0.0) {
        return TESS_FAIL(error, TESS_ERROR_INVALID_ARGUMENT,
                         "a sequence takes a camera_path or turn_seconds, not both");
    }
    frame_names names;
    return name_frame(desc, desc->first, &names, error);
}

// The camera is placed once, for frame 0, or it would depend on where the range starts.
static tess_frame_desc first_frame(const tess_scene *scene, const tess_sequence_desc *desc, tess_view_info size) {
    tess_frame_desc frame = desc->frame != NULL ? *desc->frame : tess_frame_defaults();
    frame.frame_length = (float)(1.0 / frame_rate(desc));
    frame.camera.up_axis = tess_scene_up_axis(scene);
    if (tess_camera_is_unplaced(&frame.camera)) {
        const float aspect = (float)size.width / (float)size.height;
        frame.camera = desc->turn_seconds > 0.0 ? tess_scene_frame_turn(scene, frame.camera, aspect)
                                                : tess_scene_frame(scene, frame.camera, aspect);
    }
    return frame;
}

tess_status tess_view_render_sequence(tess_view *view, tess_scene *scene, const tess_sequence_desc *desc,
                                      tess_error *error) {
    TESS_TRY(check_sequence(desc, error));
    TESS_TRY(tess_scene_set_time(scene, desc->start_time, error));
    const tess_view_info size = tess_view_describe(view);
    const uint32_t most_waiting =
        tess_max_u32(tess_min_u32(MOST_PIXELS_WAITING / (size.width * size.height), MOST_FRAMES_WAITING), 1);
    // One core is left to the drawing.
    const uint32_t threads = tess_min_u32(tess_max_u32(tess_core_count(), 3) - 1, most_waiting);
    sequencer work = {.desc = desc,
                      .view = view,
                      .scene = scene,
                      .start = first_frame(scene, desc, size),
                      .writers = tess_thread_pool_create(&desc->allocator, threads + 1),
                      .most_waiting = most_waiting};
    if (work.writers == NULL) {
        return TESS_OUT_OF_MEMORY(error, "a sequence");
    }
    work.recipe = tess_sequence_recipe(view, scene, desc, &work.start);
    const tess_status status = queue_frames(&work, error);
    collect_written(&work, 0);
    tess_thread_pool_destroy(work.writers);
    return work.failure.status != TESS_OK ? TESS_FAIL(error, work.failure.status, "%s", work.failure.message) : status;
}
