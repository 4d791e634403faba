// Writing a file whole or not at all: a draft, with the library's errors.
#ifndef TESS_BASE_REPLACEMENT_H
#define TESS_BASE_REPLACEMENT_H

#include "base/error.h"
#include "base/os/os_draft.h"

typedef struct tess_replacement {
    tess_os_draft draft;
    const char *path; // The caller's, for messages.
} tess_replacement;

// A link is followed, and an earlier file's permissions are kept. Only a regular, writable file is replaced.
tess_status tess_replacement_begin(const char *path, tess_replacement *file, tess_error *error);

tess_status tess_replacement_write(tess_replacement *file, uint64_t offset, const void *bytes, size_t size,
                                   tess_error *error);

// Puts the content on the disk, and then gives it the name.
tess_status tess_replacement_commit(tess_replacement *file, tess_error *error);

// Follows every successful beginning, and removes what was not committed.
void tess_replacement_end(tess_replacement *file);

#endif
