#include "commands/bench.h"

#include "base/maths.h"
#include "commands/commands.h"
#include "common/progress.h"
#include "common/report.h"
#include "report/timings_report.h"
#include "session/drawing.h"
#include "session/outputs.h"

// A GPU needs a moment under load to raise its clocks. In software that would only waste time.
#define WARM_UP_SECONDS 0.3
#define WARM_UP_FRAMES 10
#define SOFTWARE_WARM_UP_FRAMES 1

// The camera sways about its target, so that occlusion history is always a little out of date, as in real use.
#define SWAY_RADIANS 0.05f
#define SWAY_PERIOD_FRAMES 240

// Counting down to the last frame leaves the camera there just where it was asked to be.
static tess_camera swayed(tess_camera camera, uint32_t frames_left) {
    const float phase = (float)(frames_left % SWAY_PERIOD_FRAMES) / SWAY_PERIOD_FRAMES;
    return frames_left == 0 ? camera : tess_camera_orbit(camera, SWAY_RADIANS * sinf(2.0f * TESS_PI * phase), 0.0f);
}

// Puts the camera where it is for a sample; -1 is the warm-up. A demo that moves brings its own camera.
static bool place_camera(tool_session *session, tess_camera asked_for, int sample) {
    const int last = (int)session->options->samples - 1;
    if (session->options->fly) {
        return camera_move(session->options, &session->rig, session->scene,
                           last > 0 ? session->options->duration * sample / last : 0.0, &session->frame.camera);
    }
    if (session->options->camera_path != NULL) {
        const double seconds = session->options->time + (sample + 1) * FRAME_SECONDS;
        return camera_move(session->options, &session->rig, session->scene, seconds, &session->frame.camera);
    }
    if (session->plays &&
        !camera_move(session->options, &session->rig, session->scene, session->frame.time, &asked_for)) {
        return false;
    }
    if (session->life == NULL) {
        session->frame.camera = swayed(asked_for, (uint32_t)(last - sample));
    }
    return true;
}

bool bench_list_cameras(tool_session *session, tess_camera *cameras) {
    const tess_camera asked_for = session->frame.camera;
    for (uint32_t sample = 0; sample < session->options->samples; sample++) {
        if (!place_camera(session, asked_for, (int)sample)) {
            return false;
        }
        cameras[sample] = session->frame.camera;
    }
    return true;
}

// A step on and back again, so that no timed frame compiles what a scene's first move needs.
static bool warm_motion(tool_session *session) {
    const tess_camera camera = session->frame.camera;
    bool drawn = true;
    for (int step = 1; drawn && step >= 0; step--) {
        drawn = session_advance(session, session->options->time + step * FRAME_SECONDS, true);
        session->frame.camera = camera;
        drawn = drawn && draw_frame(session);
    }
    return drawn;
}

static bool warm_up(tool_session *session) {
    bool drawn = (session->life == NULL && !session->plays) || warm_motion(session);
    const uint32_t frames = session->adapter.software ? SOFTWARE_WARM_UP_FRAMES : WARM_UP_FRAMES;
    const double end = clock_seconds() + (session->adapter.software ? 0.0 : WARM_UP_SECONDS);
    for (uint32_t i = 0; drawn && (i < frames || clock_seconds() < end); i++) {
        drawn = draw_frame(session);
    }
    return drawn;
}

// Which pipelines a frame needs depends on the scene's materials, so the stand-in is a copy of the scene itself.
static bool warm_pipelines(tool_session *session, start_times *times) {
    const double start = clock_seconds();
    tess_error error;
    const bool drawn = draw_frame(session) && succeeded(tess_scene_wait_for_pages(session->scene, &error), &error) &&
                       draw_frame(session);
    times->warm_up = clock_seconds() - start;
    return drawn && warm_up(session);
}

static bool time_opening(tool_session *session, start_times *times) {
    session_clear(session);
    const double start = clock_seconds();
    bool drawn = session_reopen(session);
    times->scene = clock_seconds() - start;
    drawn = drawn && draw_frame(session);
    times->first_frame = clock_seconds() - start;
    drawn = drawn && draw_still(session);
    times->settled_frame = clock_seconds() - start;
    return drawn;
}

static bool get_ready(tool_session *session, timings *times) {
    times->paged = tess_scene_describe_paging(session->scene).pages > 0;
    // A demo that moves holds handles into its scene, so it cannot be given another.
    times->start.measured = times->paged && session->life == NULL;
    if (!times->start.measured) {
        return draw_still(session) && warm_up(session);
    }
    if (!warm_pipelines(session, &times->start) || !time_opening(session, &times->start)) {
        return false;
    }
    if (!session->options->fly) {
        return warm_up(session);
    }
    // A flight never settles, so the opening was timed apart, and the flight has a cold start of its own.
    session_clear(session);
    return session_reopen(session);
}

// A late frame delays those after it, as on a display, rather than hurrying them.
static double wait_for_turn(const tool_options *options, double turn) {
    if (options->frames_per_second == 0.0f) {
        return turn;
    }
    const double start = fmax(turn, clock_seconds());
    clock_wait_until(start);
    return start + 1.0 / options->frames_per_second;
}

static bool advance_to(tool_session *session, uint32_t sample, double *seconds) {
    const double start = clock_seconds();
    const bool advanced = session_advance(session, session->options->time + (sample + 1) * FRAME_SECONDS, false);
    *seconds = clock_seconds() - start;
    return advanced;
}

// As in a game, the scene takes its next step while the device draws.
static bool take_sample(tool_session *session, timings *times, tess_camera asked_for, uint32_t sample,
                        double *advance_seconds) {
    session->frame.time_passes = timings_sample_passes(times, sample);
    if (!place_camera(session, asked_for, (int)sample) || !draw_begin(session) ||
        (sample + 1 < times->samples && !advance_to(session, sample + 1, advance_seconds)) || !draw_finish(session)) {
        return false;
    }
    warn_of_budget(session);
    // Nothing here waits for pages, so nothing else would tell that one cannot be read.
    const tess_error *failure = &session->paging.last_failure;
    return succeeded(failure->status, failure) && timings_record(times, session, sample, *advance_seconds);
}

static bool measure(tool_session *session, timings *times) {
    const tess_camera asked_for = session->frame.camera;
    double advance_seconds = 0.0;
    bool drawn =
        place_camera(session, asked_for, -1) && get_ready(session, times) && advance_to(session, 0, &advance_seconds);
    progress_bar bar = progress_begin("Timing");
    double turn = 0.0;
    for (uint32_t sample = 0; drawn && sample < times->samples; sample++) {
        turn = wait_for_turn(session->options, turn);
        drawn = take_sample(session, times, asked_for, sample, &advance_seconds);
        progress_update(&bar, (float)(sample + 1) / (float)times->samples);
    }
    progress_end(&bar);
    timings_sort(times);
    return drawn;
}

static bool bench(tool_session *session) {
    timings times;
    bool done = timings_create(session->options->samples, &times) && measure(session, &times);
    if (done && times.overflowed_frames > 0) {
        report_warning("%u of the %u timed frames were drawn coarser than asked", times.overflowed_frames,
                       times.samples);
    }
    done = done && timings_report(session, &times);
    timings_release(&times);
    return done && outputs_save(session);
}

bool command_bench(const tool_options *options) {
    return session_run(options, bench);
}
