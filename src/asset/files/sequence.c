// Drawing numbered stills as the steps of a batch. The device draws one step while the host sets up the next, and other
// threads write those before.
#include "asset/files/clip_effects.h"
#include "asset/files/frame_records.h"
#include "asset/files/write_queue.h"

#include "base/maths.h"
#include "base/memory.h"
#include "base/os/os.h"
#include "base/output_names.h"
#include "camera/projection.h"

#include <tessera/actor.h>
#include <tessera/still.h>

#include <string.h>

// A step keeps a GPU busy with this many pixels. Software needs no such help, and would be slow to stop.
#define STEP_PIXELS (1u << 22)
#define SOFTWARE_STEP_PIXELS (1u << 15)
#define MOST_STEP_FRAMES 64u
#define MOST_STEPS_UNDER_WAY 2u
#define MOST_BYTES_WAITING (UINT64_C(1) << 29)

#define NO_FRAME UINT64_MAX

typedef struct sequencer {
    const tess_sequence_desc *desc;
    tess_view *view;
    tess_scene *scene;
    tess_frame_desc start; // Every frame begins as this.
    tess_write_queue queue;

    // Who draws what. A batch has no insets, no scale, no picture of motion, and no statistics of a single frame.
    uint32_t batch_outputs, view_outputs;
    bool uses_view;
    bool scene_moves; // Flow then runs from the batch's last step, and otherwise from a camera.
    uint32_t step_frames, most_steps;

    uint64_t next;        // The first frame that has not been submitted.
    uint64_t unfinished;  // The last that was found to need drawing.
    uint64_t in_batch;    // The last that was given to the batch, which `frame` describes.
    bool has_tried_paths; // After that, it is for the writers to find a path that fails.
    bool draws_again;     // The next step has failed once, so it is to be collected before anything changes.
    tess_error stop;      // Why no more is submitted. Its status is TESS_OK until then.

    tess_frame_group *steps[MOST_STEPS_UNDER_WAY]; // Oldest first.
    uint32_t step_count;
    tess_frame_desc frame;
} sequencer;

static tess_status name_frame(const tess_sequence_desc *desc, uint32_t number, tess_frame_job *frame,
                              tess_error *error) {
    tess_capture *capture = &frame->capture;
    *capture = (tess_capture){.allocator = &desc->allocator, .is_numbered = true, .number = number};
    tess_list_frame_files(&desc->files, capture->paths);
    for (tess_capture_part part = 0; part < TESS_CAPTURE_PARTS; part++) {
        if (capture->paths[part] != NULL) {
            TESS_TRY(tess_expand_pattern(tess_capture_part_name(part), capture->paths[part], number, frame->names[part],
                                         error));
            capture->paths[part] = frame->names[part];
        }
    }
    return TESS_OK;
}

static bool can_skip(const sequencer *work, uint32_t number) {
    tess_frame_job frame;
    return work->desc->skip_finished && name_frame(work->desc, number, &frame, NULL) == TESS_OK &&
           tess_frame_is_finished(&frame.capture, work->queue.recipe);
}

// Moves `next` on to a frame that needs drawing, if there is one, and the host lets it.
static bool find_next(sequencer *work) {
    const tess_sequence_desc *desc = work->desc;
    const double count = (double)desc->last - desc->first + 1.0;
    while (work->stop.status == TESS_OK && work->next <= desc->last && work->next != work->unfinished) {
        if (desc->progress != NULL &&
            !desc->progress(desc->user, (float)((double)(work->next - desc->first) / count))) {
            tess_error_set(&work->stop, TESS_ERROR_CANCELLED, "the sequence was stopped before frame %u",
                           (uint32_t)work->next);
        } else if (can_skip(work, (uint32_t)work->next)) {
            work->next++;
        } else {
            work->unfinished = work->next;
        }
    }
    return work->stop.status == TESS_OK && work->next <= desc->last;
}

static void stop_at(sequencer *work, uint32_t number, tess_status status, const tess_error *cause) {
    tess_error_set(&work->stop, status, "frame %u was not drawn: %s", number, cause->message);
}

static double frame_rate(const tess_sequence_desc *desc) {
    return desc->frame_rate != 0.0 ? desc->frame_rate : TESS_DEFAULT_FRAME_RATE;
}

static bool is_paged(const tess_scene *scene) {
    return tess_scene_describe_paging(scene).pages > 0;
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
    TESS_TRY(desc->prepare != NULL ? desc->prepare(desc->user, number, frame, error) : TESS_OK);
    if (frame->show != work->start.show) {
        return TESS_FAIL(error, TESS_ERROR_INVALID_ARGUMENT, "`prepare` may not change `show`");
    }
    // What is hidden depends on which pages are there, and under a tight budget the reverse holds too, so the two could
    // come to rest wherever earlier frames had left them.
    frame->culls &= is_paged(work->scene) ? ~(uint32_t)TESS_CULL_OCCLUSION : UINT32_MAX;
    return TESS_OK;
}

static tess_status submit(sequencer *work, const tess_batch_view *views, uint32_t count, bool cut, tess_error *error) {
    // The view's claim on pages is that of another frame.
    tess_view_reset(work->view);
    tess_frame_desc frame = tess_frame_for_batch(work->frame, work->batch_outputs);
    frame.cut = cut;
    const tess_batch_step step = {.views = views, .view_count = count, .frame = &frame};
    return tess_batch_submit(work->queue.batch, work->scene, &step, error);
}

static bool has_flow(const sequencer *work) {
    return work->desc->files.flow != NULL;
}

static bool lacks_predecessor(const sequencer *work) {
    return has_flow(work) && work->next > 0 && work->in_batch != work->next - 1;
}

// Gives the next frame's flow somewhere to run from. In a scene that moves, no step may be under way.
static tess_status visit_predecessor(sequencer *work, tess_error *error) {
    tess_frame_desc frame;
    TESS_TRY(seek(work, (uint32_t)work->next - 1, &frame, error));
    work->frame = frame;
    if (!work->scene_moves) {
        return TESS_OK;
    }
    TESS_TRY(submit(work, &(tess_batch_view){.camera = work->frame.camera, .time = work->frame.time}, 1, true, error));
    const tess_batch_images *images = NULL;
    TESS_TRY(tess_batch_collect(work->queue.batch, &images, error));
    tess_batch_release(work->queue.batch, images);
    return TESS_OK;
}

typedef struct step_views {
    tess_batch_view views[MOST_STEP_FRAMES];
    tess_camera earlier_cameras[MOST_STEP_FRAMES];
} step_views;

static tess_status add_frame(sequencer *work, tess_frame_group *group, step_views *views, tess_error *error) {
    const uint32_t number = (uint32_t)work->next;
    tess_capture *capture = &group->frames[group->count].capture;
    TESS_TRY(name_frame(work->desc, number, &group->frames[group->count], error));
    const tess_renderer *renderer = tess_view_renderer(work->view);
    TESS_TRY(work->has_tried_paths ? tess_capture_spare_actors(capture, renderer, error)
                                   : tess_capture_check(capture, renderer, error));
    work->has_tried_paths = true;
    TESS_TRY(lacks_predecessor(work) ? visit_predecessor(work, error) : TESS_OK);
    tess_frame_desc frame;
    TESS_TRY(seek(work, number, &frame, error));
    tess_capture_place(capture, work->scene);
    tess_camera *earlier = &views->earlier_cameras[group->count];
    *earlier = work->frame.camera;
    work->frame = frame;
    views->views[group->count++] = (tess_batch_view){
        .camera = frame.camera, .time = frame.time, .earlier_camera = has_flow(work) && number > 0 ? earlier : NULL};
    work->in_batch = work->next++;
    return TESS_OK;
}

// Whatever stopped the frames after it will do so again.
static void go_back_to(sequencer *work, uint32_t number) {
    work->next = number;
    work->unfinished = work->in_batch = NO_FRAME;
    work->stop.status = TESS_OK;
}

static void start_step(sequencer *work) {
    tess_error cause = {.message = "the host gave no reason"};
    const uint32_t first = (uint32_t)work->next;
    tess_frame_group *group =
        tess_allocate(&work->desc->allocator, 1, sizeof *group + work->step_frames * sizeof *group->frames);
    tess_status status = group != NULL ? TESS_OK : TESS_OUT_OF_MEMORY(&cause, "a sequence");
    step_views views;
    while (status == TESS_OK && group->count < work->step_frames && find_next(work)) {
        status = add_frame(work, group, &views, &cause);
    }
    if (status != TESS_OK) {
        stop_at(work, (uint32_t)work->next, status, &cause);
    }
    const uint32_t count = group != NULL ? group->count : 0;
    status = count > 0 && work->queue.batch != NULL
                 ? submit(work, views.views, count, !work->scene_moves || first == 0, &cause)
                 : TESS_OK;
    if (status == TESS_OK && count > 0) {
        work->steps[work->step_count++] = group;
        return;
    }
    tess_release(&work->desc->allocator, group);
    if (count > 1) {
        // One at a time, the frames before the one that fails get drawn.
        work->step_frames = 1;
        go_back_to(work, first);
    } else if (count == 1) {
        stop_at(work, first, status, &cause);
    }
}

// Without anti-aliasing it may settle at once. A second frame keeps what only a first one does out of the statistics.
static tess_status draw_in_view(const sequencer *work, tess_error *error) {
    TESS_TRY(tess_view_render_still(work->view, work->scene, &work->frame, error));
    if (work->frame.show == TESS_SHOW_LIT && work->frame.antialiasing != TESS_ANTIALIASING_NONE) {
        return TESS_OK;
    }
    TESS_TRY(tess_view_render(work->view, work->scene, &work->frame, error));
    return tess_renderer_wait(tess_view_renderer(work->view), error);
}

// The earlier frame only lends its camera and its places. It is not waited for, so the pages stay those of the later.
static tess_status draw_motion_in_view(const sequencer *work, uint32_t number, tess_error *error) {
    tess_frame_desc frame;
    TESS_TRY(seek(work, number > 0 ? number - 1 : 0, &frame, error));
    TESS_TRY(tess_view_render(work->view, work->scene, &frame, error));
    TESS_TRY(seek(work, number, &frame, error));
    return tess_view_render(work->view, work->scene, &frame, error);
}

static tess_status report_drawn(const sequencer *work, const tess_frame_group *group, uint32_t number,
                                const char **notes, tess_error *error) {
    const tess_sequence_desc *desc = work->desc;
    if (desc->stats != NULL && work->uses_view) {
        TESS_TRY(tess_view_stats(work->view, desc->stats, error));
    } else if (desc->stats != NULL) {
        // It has none while a later step is the first on new lists.
        if (tess_batch_stats(work->queue.batch, desc->stats, NULL) != TESS_OK) {
            *desc->stats = (tess_frame_stats){0};
        }
        desc->stats->drawn_triangles = group->images->drawn_triangles;
        desc->stats->overflow = group->images->overflow;
    }
    return desc->drawn != NULL ? desc->drawn(desc->user, number, notes, error) : TESS_OK;
}

// Where the view draws, or objects that move are listed, no later frame has been started.
static tess_status finish_frame(sequencer *work, tess_frame_group *group, uint32_t index, tess_error *error) {
    tess_capture *capture = &group->frames[index].capture;
    const char *notes = NULL;
    TESS_TRY(work->uses_view ? draw_in_view(work, error) : TESS_OK);
    TESS_TRY(report_drawn(work, group, capture->number, &notes, error));
    if (work->view_outputs != 0 && work->frame.show == TESS_SHOW_MOTION) {
        TESS_TRY(draw_motion_in_view(work, capture->number, error));
        work->in_batch = NO_FRAME;
    }
    TESS_TRY(work->uses_view ? tess_capture_read_view(capture, work->view, work->view_outputs, error) : TESS_OK);
    if (group->images != NULL) {
        tess_capture_borrow(capture, group->images, index);
    }
    return tess_capture_complete(capture, work->scene, notes, error);
}

static tess_status collect_oldest(sequencer *work, tess_frame_group **group, tess_error *error) {
    *group = work->steps[0];
    memmove(work->steps, work->steps + 1, --work->step_count * sizeof(tess_frame_group *));
    return work->queue.batch != NULL ? tess_batch_collect(work->queue.batch, &(*group)->images, error) : TESS_OK;
}

static void drop_steps(sequencer *work) {
    while (work->step_count > 0) {
        tess_frame_group *group = NULL;
        collect_oldest(work, &group, NULL);
        tess_write_queue_drop(&work->queue, group);
    }
}

// Frames that were drawn together shared the budget for pages. If it was enough for them all, each is as it would be
// alone. Only the last part tells.
static bool may_have_lacked_pages(const sequencer *work, const tess_frame_group *group) {
    const tess_paging_info paging = tess_scene_describe_paging(work->scene);
    return group->count > 1 && paging.pages > 0 && (paging.coarsening > 1.0f || group->images->parts > 1);
}

static void finish_step(sequencer *work) {
    tess_error cause = {.message = "the host gave no reason"};
    tess_frame_group *group = NULL;
    tess_status status = collect_oldest(work, &group, &cause);
    // It has outgrown the device's lists, and the scene has moved on.
    work->draws_again = status == TESS_ERROR_NOT_READY && !work->draws_again;
    if (status == TESS_OK && may_have_lacked_pages(work, group)) {
        work->step_frames = group->count / 2;
        go_back_to(work, group->frames[0].capture.number);
        tess_write_queue_drop(&work->queue, group);
        return;
    }
    uint32_t finished = 0;
    while (status == TESS_OK && finished < group->count) {
        status = finish_frame(work, group, finished, &cause);
        finished += status == TESS_OK ? 1 : 0;
    }
    if (status != TESS_OK) {
        tess_capture *failed = &group->frames[finished].capture;
        drop_steps(work);
        if (work->draws_again) {
            go_back_to(work, failed->number);
        } else {
            stop_at(work, failed->number, status, &cause);
        }
        tess_capture_release(failed);
        group->count = finished;
    }
    tess_write_queue_push(&work->queue, group);
}

static void draw_steps(sequencer *work) {
    while (work->queue.failure.status == TESS_OK) {
        const bool has_more = find_next(work);
        const uint32_t room =
            work->draws_again || (work->scene_moves && lacks_predecessor(work)) ? 1 : work->most_steps;
        if (has_more && work->step_count < room) {
            start_step(work);
        } else if (work->step_count > 0) {
            finish_step(work);
        } else {
            break;
        }
    }
    drop_steps(work);
}

static void share_out_work(sequencer *work, uint32_t outputs) {
    const tess_view_info view = tess_view_describe(work->view);
    const bool is_plain = view.resolution_scale == 1.0f && view.inset_count == 0 && view.cluster_limit == 0;
    const uint32_t beyond_batch = work->start.show == TESS_SHOW_MOTION ? TESS_CAPTURE_COLOURS
                                  : is_plain                           ? 0
                                                                       : TESS_OUTPUT_BIT(TESS_OUTPUT_COLOUR);
    work->view_outputs = outputs & beyond_batch;
    work->batch_outputs = outputs & ~beyond_batch;
    work->uses_view = work->view_outputs != 0 || work->batch_outputs == 0 || work->desc->files.notes != NULL;
    work->scene_moves =
        (work->desc->prepare != NULL && !work->desc->prepare_only_aims) || tess_clips_change_scene(work->scene);

    const bool is_software = tess_renderer_describe_adapter(tess_view_renderer(work->view)).software;
    const uint32_t fitting = (is_software ? SOFTWARE_STEP_PIXELS : STEP_PIXELS) / (view.width * view.height);
    const bool goes_singly = work->scene_moves || work->uses_view;
    work->step_frames = goes_singly ? 1 : tess_max_u32(tess_min_u32(fitting, MOST_STEP_FRAMES), 1);
    const bool reads_scene_later =
        work->uses_view || is_paged(work->scene) || (work->scene_moves && work->desc->files.objects != NULL);
    work->most_steps = reads_scene_later ? 1 : MOST_STEPS_UNDER_WAY;
}

static tess_status start_writers(sequencer *work, uint32_t outputs, tess_error *error) {
    const tess_view_info view = tess_view_describe(work->view);
    uint64_t frame_bytes = 1;
    for (tess_output output = 0; output < TESS_OUTPUT_COUNT; output++) {
        const uint64_t bytes = (uint64_t)view.width * view.height * tess_output_pixel_bytes(output);
        frame_bytes += (outputs & TESS_OUTPUT_BIT(output)) != 0 ? bytes : 0;
    }
    const uint32_t fitting = (uint32_t)tess_max_u64(MOST_BYTES_WAITING / frame_bytes, 1);
    const uint32_t threads = work->desc->thread_count != 0 ? work->desc->thread_count : tess_core_count();
    const uint32_t frames_after_first = work->desc->last - work->desc->first;
    const uint32_t workers =
        tess_min_u32(tess_min_u32(tess_min_u32(threads, TESS_MOST_THREADS - 1), fitting) - 1, frames_after_first) + 1;
    work->queue.most_waiting = tess_min_u32(2 * workers + work->step_frames, fitting);
    return tess_write_queue_start(&work->queue, workers, error);
}

static tess_status start_sequence(sequencer *work, tess_error *error) {
    tess_frame_job first;
    TESS_TRY(name_frame(work->desc, work->desc->first, &first, error));
    TESS_TRY(tess_capture_check_names(&first.capture, error));
    const uint32_t outputs = tess_capture_outputs(&first.capture);
    share_out_work(work, outputs);
    if (work->batch_outputs != 0) {
        const tess_batch_desc batch = tess_batch_like_view(work->view, work->batch_outputs);
        TESS_TRY(tess_batch_create(tess_view_renderer(work->view), &batch, &work->queue.batch, error));
    }
    work->queue.recipe = tess_sequence_recipe(work->view, work->scene, work->desc, &work->start);
    return start_writers(work, outputs, error);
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
    return TESS_OK;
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
    sequencer work = {.desc = desc,
                      .view = view,
                      .scene = scene,
                      .start = first_frame(scene, desc, tess_view_describe(view)),
                      .queue.allocator = &desc->allocator};
    go_back_to(&work, desc->first);
    if (start_sequence(&work, &work.stop) == TESS_OK) {
        draw_steps(&work);
    }
    tess_batch *batch = work.queue.batch;
    tess_write_queue_finish(&work.queue);
    tess_batch_destroy(batch);
    const tess_error *outcome = work.queue.failure.status != TESS_OK ? &work.queue.failure : &work.stop;
    return outcome->status != TESS_OK ? TESS_FAIL(error, outcome->status, "%s", outcome->message) : TESS_OK;
}
