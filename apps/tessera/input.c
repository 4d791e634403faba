#include "input.h"

#include "progress.h"
#include "report.h"

#include <tessera/import.h>

#include <stdlib.h>

static void on_warning(void *user, const char *message) {
    (void)user;
    report_warning("%s", message);
}

static bool on_progress(void *bar, float fraction) {
    progress_update(bar, fraction);
    return true;
}

bool input_load(const settings *asked, input *loaded) {
    *loaded = (input){0};
    if (demo_is_meant(asked->input)) {
        loaded->demo = demo_create(asked->input, asked->seed, asked->count);
        if (loaded->demo == NULL) {
            return false;
        }
        loaded->model = &loaded->demo->model;
    } else {
        const tess_import_options options = {.warn = on_warning, .confine_to = asked->confine};
        tess_error error;
        if (!succeeded(tess_import_model(asked->input, &options, &loaded->imported, &error), &error)) {
            return false;
        }
        loaded->model = loaded->imported;
    }
    loaded->bounds = tess_model_bounds(loaded->model);
    return true;
}

bool input_build(const settings *asked, input *loaded) {
    const tess_model *model = loaded->model;
    if (model->mesh_count == 0) {
        return true;
    }
    tess_hierarchy **hierarchies = allocate(model->mesh_count, sizeof(tess_hierarchy *));
    if (hierarchies == NULL) {
        return false;
    }
    progress_bar bar = progress_begin("Building the hierarchy");
    const tess_build_options options = {.thread_count = asked->threads, .progress = on_progress, .progress_user = &bar};
    tess_error error;
    const tess_status status =
        tess_hierarchy_build(model->geometries, model->mesh_count, &options, hierarchies, &error);
    progress_end(&bar);
    if (status != TESS_OK) {
        free(hierarchies);
        return FAIL("%s: %s (%s)", asked->input, error.message, tess_status_name(status));
    }
    loaded->hierarchies = hierarchies;
    return true;
}

demo_life *input_life(const input *loaded) {
    return loaded->demo != NULL && loaded->demo->life.advance != NULL ? &loaded->demo->life : NULL;
}

void input_release(input *loaded) {
    for (uint32_t i = 0; loaded->hierarchies != NULL && i < loaded->model->mesh_count; i++) {
        tess_hierarchy_destroy(loaded->hierarchies[i]);
    }
    free(loaded->hierarchies);
    tess_import_release_model(loaded->imported);
    demo_destroy(loaded->demo);
    *loaded = (input){0};
}
