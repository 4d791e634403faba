#include "commands/render_sequence.h"

#include "base/checksum.h"
#include "cli/interrupt.h"
#include "common/progress.h"
#include "common/report.h"
#include "report/json.h"
#include "report/statistics.h"
#include "session/drawing.h"
#include "session/outputs.h"
#include "session/presets.h"

#include <stdlib.h>
#include <string.h>

typedef struct sequence_run {
    tool_session *session;
    progress_bar bar;
    char *statistics; // Of the last frame.
    bool has_drawn, shows_anything;
} sequence_run;

// The cause has been reported.
static tess_status stop_unless(bool succeeded, tess_error *error) {
    return succeeded ? TESS_OK : TESS_FAIL(error, TESS_ERROR_CANCELLED, "stopped");
}

static tess_status on_prepare(void *user, uint32_t number, tess_frame_desc *frame, tess_error *error) {
    (void)number;
    tool_session *session = ((sequence_run *)user)->session;
    session->frame = *frame;
    const bool prepared = session_seek(session, frame->time) && draw_still_inset(session);
    *frame = session->frame;
    return stop_unless(prepared, error);
}

static tess_status on_drawn(void *user, uint32_t number, const char **notes, tess_error *error) {
    sequence_run *run = user;
    tool_session *session = run->session;
    TESS_TRY(stop_unless(outputs_spare_inputs(session->options, number), error));
    run->has_drawn = true;
    const tess_frame_stats *stats = &session->stats;
    // Without a picture, no pixels are counted.
    run->shows_anything |= stats->covered_pixels > 0 || stats->drawn_triangles + stats->forward_triangles > 0;
    if (session->options->paths[OUTPUT_STATS] == NULL) {
        draw_warn_of_coarseness(session);
        return TESS_OK;
    }
    TESS_TRY(stop_unless(draw_review_still(session), error));
    free(run->statistics);
    *notes = run->statistics = json_to_text(statistics_frame_of_sequence(session));
    return stop_unless(*notes != NULL, error);
}

static bool on_progress(void *user, float fraction) {
    progress_update(&((sequence_run *)user)->bar, fraction);
    return !interrupt_is_pending();
}

// What the library cannot see: the options, the content of the files that they name, and which demo or preset it is.
static uint64_t recipe_of(const tool_options *options) {
    uint64_t recipe = tess_checksum(options->value_checksums, sizeof options->value_checksums);
    const char *const files[] = {options->probe_path, options->shader_path, options->labels_path};
    for (size_t i = 0; i < TESS_COUNT(files); i++) {
        uint64_t content = 0;
        if (files[i] != NULL && tess_checksum_file(files[i], &content)) {
            tess_checksum_add(&recipe, &content, sizeof content);
        }
    }
    if (demo_is_meant(options->input) || preset_is_meant(options->input)) {
        tess_checksum_add(&recipe, options->input, strlen(options->input));
    }
    return recipe;
}

static tess_sequence_desc describe_sequence(const tool_options *options) {
    return (tess_sequence_desc){.first = options->frames.first,
                                .last = options->frames.last,
                                .start_time = options->time,
                                .frame_rate = options->frame_rate,
                                .files = outputs_files(options),
                                .skip_finished = options->skip_finished,
                                .recipe = recipe_of(options),
                                .prepare = on_prepare,
                                .drawn = on_drawn,
                                .progress = on_progress,
                                .thread_count = options->threads};
}

static bool draw_sequence(tool_session *session) {
    const frame_range range = session->options->frames;
    if (range.first < range.last && !session_moves(session)) {
        report_warning("nothing moves, so all frames are alike; add --turntable, --fly or --camera-path");
    }
    sequence_run run = {.session = session, .bar = progress_begin("drawing frames")};
    tess_sequence_desc desc = describe_sequence(session->options);
    desc.frame = &session->frame;
    desc.camera_path = session->rig.path;
    desc.user = &run;
    desc.prepare_only_aims = session->life == NULL;
    desc.stats = &session->stats;
    tess_error error;
    interrupt_defer();
    const tess_status status = tess_view_render_sequence(session->view, session->scene, &desc, &error);
    progress_end(&run.bar);
    free(run.statistics);
    const bool drawn = status != TESS_ERROR_CANCELLED && succeeded(status, &error);
    interrupt_resume();
    if (drawn && !run.has_drawn) {
        report_note("frames %u to %u are finished already", range.first, range.last);
    } else if (drawn && !run.shows_anything) {
        report_warning("nothing is in view in any of these frames: check the camera");
    }
    return drawn;
}

bool render_sequence(const tool_options *options) {
    return session_run(options, draw_sequence);
}
