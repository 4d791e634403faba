#include "commands/commands.h"

#include "products.h"
#include "report.h"

static bool render(stage *shown) {
    shown->frame.cut = true;
    if (!stage_settle(shown)) {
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
