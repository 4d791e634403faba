// Writing a file whole or not at all. Until it is committed, whatever had its name is untouched.
#ifndef TESS_BASE_REPLACEMENT_H
#define TESS_BASE_REPLACEMENT_H

#include "base/error.h"

#define TESS_PATH_BYTES 4096

typedef struct tess_replacement {
    int descriptor;
    const char *path;                  // The caller's, for messages.
    char destination[TESS_PATH_BYTES]; // Where links lead.
    char temporary[TESS_PATH_BYTES];   // Empty while the new file has no name, so that a kill leaves nothing behind.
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
