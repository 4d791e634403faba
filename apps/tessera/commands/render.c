#include "commands/commands.h"

#include "products.h"
#include "report.h"

// Only the first frame after a step has motion, so it is the earlier one that settles.
static bool draw_motion(stage *shown) {
    const double time = shown->asked->time;
    if (!stage_advance(shown, time - FRAME_SECONDS, true) || !stage_settle(shown)) {
        return false;
    }
    shown->frame.cut = false;
    return stage_advance(shown, time, true) && stage_draw(shown);
}

static bool render(stage *shown) {
    shown->frame.cut = true;
    const bool shows_motion = shown->frame.show == TESS_SHOW_MOTION && shown->life != NULL;
    if (!(shows_motion ? draw_motion(shown) : stage_settle(shown))) {
        return false;
    }
    if (shown->stats.covered_pixels == 0) {
        report_warning("nothing is in view: check --eye and --target%s",
                       shown->asked->two_sided ? "" : ", or try --two-sided if the surfaces face away");
    }
    return products_save(shown);
}

bool command_render(const settings *asked) {
    return stage_run(asked, render);
}
