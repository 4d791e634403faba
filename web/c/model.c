// A model's file, which the host has put in the module's file system.
#include "viewer.h"

#include <tessera/import.h>

// Of the last import.
static tess_model *model;
static tess_error failure;

static void on_warning(void *user, const char *message) {
    (void)user;
    host_warn(message);
}

// The host repeats this until it has supplied all that an import asks for: see ../src/side_files.js and
// src/import/browser/images.c.
WEB_EXPORT void web_import_model(const char *path) {
    tess_import_release_model(model);
    tess_import_model(path, &(tess_import_options){.warn = on_warning}, &model, &failure);
}

static void release_model(void *imported) {
    tess_import_release_model(imported);
}

// tess_asset_open would bring the creatures' compiler into the download.
WEB_EXPORT void web_open_model(void) {
    if (model == NULL) {
        host_check(failure.status, &failure);
        return;
    }
    const tess_asset_desc desc = {.model = model, .release = release_model, .release_user = model};
    tess_asset *asset = NULL;
    tess_error error;
    if (host_check(tess_asset_create(&desc, &asset, &error), &error)) {
        viewer_build_and_show(asset, NULL);
    }
}
