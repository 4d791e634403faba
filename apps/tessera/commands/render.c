#include "commands/commands.h"

#include "commands/render_sequence.h"
#include "common/report.h"
#include "session/drawing.h"
#include "session/outputs.h"

#include <math.h>

// Only the first frame after a step has motion, so it is the earlier one that settles. There is no time before zero,
// so the start shows the first step.
static bool draw_motion(tool_session *session) {
    const double time = fmax(session->options->time, FRAME_SECONDS);
    return session_seek(session, time - FRAME_SECONDS) && draw_still(session) && session_seek(session, time) &&
           draw_frame(session);
}

static bool render(tool_session *session) {
    // No other output depends on these.
    if (session->options->paths[OUTPUT_PICTURE] == NULL && session->options->paths[OUTPUT_STATS] == NULL) {
        session->frame.antialiasing = TESS_ANTIALIASING_NONE;
        session->frame.shadows.enabled = session->frame.ambient_occlusion = false;
    }
    if (!(session_moves(session) && session->frame.show == TESS_SHOW_MOTION ? draw_motion(session)
                                                                            : draw_still(session))) {
        return false;
    }
    if (session->stats.covered_pixels == 0) {
        report_warning("nothing is in view: check --eye and --target%s%s",
                       session->frame.camera.far_plane > 0.0f ? ", and --near and --far" : "",
                       session->options->two_sided ? "" : ", or try --two-sided if the surfaces face away");
    }
    return outputs_save(session);
}

bool command_render(const tool_options *options) {
    return options->frames.given ? render_sequence(options) : session_run(options, render);
}
