#include "session/drawing.h"

#include "common/progress.h"
#include "common/report.h"
#include "demos/hosting.h"

#include <tessera/still.h>

#include <string.h>

// A frame that tolerates any error at all reports one far above this many pixels.
#define ERROR_OF_ROOTS 1e20f

#define INSET_PREFIX "inset "

static bool submit_inset(tool_session *session) {
    demo_inset *inset = &session->inset;
    tess_error error;
    return inset->place.view == NULL || succeeded(tess_view_render(inset->place.view, session->scene,
                                                                   demo_inset_frame(inset, &session->frame), &error),
                                                  &error);
}

// The inset's passes go first, as they ran.
static bool count_inset(tool_session *session) {
    tess_frame_stats *whole = &session->stats;
    tess_frame_stats inset;
    tess_error error;
    if (!succeeded(tess_view_stats(session->inset.place.view, &inset, &error), &error)) {
        return false;
    }
    if (whole->pass_count + inset.pass_count > TESS_MAX_FRAME_PASSES) {
        return FAIL("the frame and its inset have more than %d passes", TESS_MAX_FRAME_PASSES);
    }
    memmove(whole->passes + inset.pass_count, whole->passes, whole->pass_count * sizeof *whole->passes);
    for (uint32_t i = 0; i < inset.pass_count; i++) {
        whole->passes[i] = inset.passes[i];
        snprintf(whole->passes[i].name, TESS_PASS_NAME_BYTES, INSET_PREFIX "%.*s",
                 (int)(TESS_PASS_NAME_BYTES - sizeof INSET_PREFIX), inset.passes[i].name);
    }
    session->inset_stats = inset;
    whole->pass_count += inset.pass_count;
    whole->upload_bytes += inset.upload_bytes;
    whole->gpu_ms += inset.gpu_ms;
    whole->timed = whole->timed && inset.timed;
    return true;
}

bool draw_begin(tool_session *session) {
    tess_error error;
    const double start = clock_seconds();
    if (!submit_inset(session) ||
        !succeeded(tess_view_render(session->view, session->scene, &session->frame, &error), &error)) {
        return false;
    }
    session->cpu_seconds = clock_seconds() - start;
    session->frame_start = start;
    return true;
}

static bool take_statistics(tool_session *session) {
    session->paging = tess_scene_describe_paging(session->scene);
    tess_error error;
    return succeeded(tess_view_stats(session->view, &session->stats, &error), &error) &&
           (session->inset.place.view == NULL || count_inset(session));
}

bool draw_finish(tool_session *session) {
    tess_error error;
    if (!succeeded(tess_renderer_wait(session->renderer, &error), &error)) {
        return false;
    }
    session->wall_seconds = clock_seconds() - session->frame_start;
    return take_statistics(session);
}

bool draw_frame(tool_session *session) {
    return draw_begin(session) && draw_finish(session);
}

bool draw_has_settled(const tool_session *session) {
    const tess_view *inset = session->inset.place.view;
    return tess_view_settled(session->view) && (inset == NULL || tess_view_settled(inset));
}

typedef struct consequence {
    char text[80];
} consequence;

static consequence describe_coarsening(const tool_session *session) {
    consequence result = {"shows only the coarsest level of each mesh"};
    if (session->stats.lod_error < ERROR_OF_ROOTS) {
        snprintf(result.text, sizeof result.text, "has an error of %.3g px instead of %.3g px",
                 session->stats.lod_error, session->frame.lod_error);
    }
    return result;
}

static void warn_of_overflow(tool_session *session) {
    if (session->stats.overflow && !session->warned_of_overflow) {
        session->warned_of_overflow = true;
        report_warning("the frame needs %s clusters, more than %s, so it %s",
                       grouped(session->stats.needed_clusters).text,
                       session->options->max_clusters > 0 ? "--max-clusters allows" : "the device can hold",
                       describe_coarsening(session).text);
    }
}

void warn_of_budget(tool_session *session) {
    if (session->paging.coarsening > 1.0f && !session->warned_of_budget) {
        session->warned_of_budget = true;
        report_warning("the frame wants %s of geometry and room to spare, which is more than the %s that --memory "
                       "allows%s, so it %s",
                       sized(tess_scene_describe(session->scene).pinned_bytes + session->paging.wanted_bytes).text,
                       sized(session_budget(session->options)).text,
                       session->options->memory > 0.0 ? "" : " by default", describe_coarsening(session).text);
    }
}

void draw_warn_of_coarseness(tool_session *session) {
    session->paging = tess_scene_describe_paging(session->scene);
    warn_of_overflow(session);
    warn_of_budget(session);
}

// An inset may settle in one frame. The second keeps what only a first frame does out of the statistics.
bool draw_still_inset(tool_session *session) {
    demo_inset *inset = &session->inset;
    if (inset->place.view == NULL) {
        return true;
    }
    const tess_frame_desc *frame = demo_inset_frame(inset, &session->frame);
    tess_error error;
    return succeeded(tess_view_render_still(inset->place.view, session->scene, frame, &error), &error) &&
           submit_inset(session);
}

bool draw_review_still(tool_session *session) {
    if (!take_statistics(session)) {
        return false;
    }
    if (!tess_view_settled(session->view)) {
        report_warning("the picture has not settled");
    }
    draw_warn_of_coarseness(session);
    return true;
}

bool draw_still(tool_session *session) {
    tess_error error;
    return draw_still_inset(session) &&
           succeeded(tess_view_render_still(session->view, session->scene, &session->frame, &error), &error) &&
           draw_review_still(session);
}
