#include "base/replacement.h"

#include <errno.h>

static tess_status refuse(const char *path, const char *cause, tess_error *error) {
    return TESS_FAIL(error, TESS_ERROR_FILE, "cannot write '%s': %s", path, cause);
}

static tess_status refuse_by_errno(const char *path, tess_error *error) {
    return refuse(path, tess_os_write_failure(errno), error);
}

tess_status tess_replacement_begin(const char *path, tess_replacement *file, tess_error *error) {
    *file = (tess_replacement){.path = path};
    if (path[0] == '\0') {
        return refuse(path, "the name is empty", error);
    }
    tess_file_facts earlier;
    const bool exists = tess_os_examine(path, &earlier);
    if (exists && earlier.kind != TESS_FILE_REGULAR) {
        const bool is_folder = earlier.kind == TESS_FILE_FOLDER;
        return refuse(path, is_folder ? "it is a folder; name a file in it" : "it is not a regular file", error);
    }
    if ((exists && !tess_os_is_writable(path)) || !tess_os_draft_begin(path, &file->draft)) {
        return refuse_by_errno(path, error);
    }
    return TESS_OK;
}

tess_status tess_replacement_write(tess_replacement *file, uint64_t offset, const void *bytes, size_t size,
                                   tess_error *error) {
    const size_t largest_write = (size_t)1 << 30;
    size_t done = 0;
    while (done < size) {
        const size_t wanted = size - done < largest_write ? size - done : largest_write;
        const int64_t written =
            tess_os_write_at(file->draft.descriptor, offset + done, (const char *)bytes + done, (uint32_t)wanted);
        if (written >= 0) {
            done += (size_t)written;
        } else if (errno != EINTR) {
            return refuse_by_errno(file->path, error);
        }
    }
    return TESS_OK;
}

tess_status tess_replacement_commit(tess_replacement *file, tess_error *error) {
    return tess_os_draft_commit(&file->draft, true) ? TESS_OK : refuse_by_errno(file->path, error);
}

void tess_replacement_end(tess_replacement *file) {
    tess_os_draft_end(&file->draft);
}
