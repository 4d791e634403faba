// A `.tess` file, whose bytes the host reads.
#include "viewer.h"

#include <tessera/archive.h>

#include <stdio.h>

static void start_read(void *user, tess_read_request *read) {
    (void)user;
    host_read(read, (double)read->offset, read->size, read->destination);
}

// `failure` is NULL once the bytes are in place.
WEB_EXPORT void web_finish_read(tess_read_request *read, const char *failure) {
    tess_error error = {.status = TESS_ERROR_FILE};
    if (failure != NULL) {
        snprintf(error.message, sizeof error.message, "%s", failure);
    }
    read->finish(read, failure != NULL ? &error : NULL);
}

static void on_archive(void *user, tess_archive *archive, const tess_error *error) {
    (void)user;
    if (archive == NULL) {
        host_check(error->status, error);
        return;
    }
    const char *loss = tess_archive_model(archive)->loss;
    if (loss != NULL) {
        char message[sizeof error->message];
        snprintf(message, sizeof message, "when it was baked, %s", loss);
        host_warn(message);
    }
    tess_asset *asset = NULL;
    tess_error failure;
    if (host_check(tess_asset_create(&(tess_asset_desc){.archive = archive}, &asset, &failure), &failure)) {
        viewer_show(asset, NULL);
    }
}

WEB_EXPORT bool web_is_archive(const void *bytes, size_t size) {
    return tess_archive_recognise(bytes, size);
}

WEB_EXPORT void web_open_archive(const char *name, double size) {
    const tess_reader reader = {.name = name, .size = (uint64_t)size, .read = start_read};
    tess_archive_request(&reader, NULL, on_archive, NULL);
}
