// Reading whole files.
#ifndef TESS_BASE_FILE_H
#define TESS_BASE_FILE_H

#include "base/error.h"

typedef struct tess_bytes {
    const uint8_t *data;
    size_t size;
} tess_bytes;

// Reads a regular file. Folders, pipes and devices are refused, since reading them may never end. A zero byte follows
// the content, and `size` does not count it. Free `data` with tess_release.
tess_status tess_file_read(const char *path, const tess_allocator *allocator, tess_bytes *bytes, tess_error *error);

// Whether anything has this name, be it readable or not.
bool tess_file_exists(const char *path);

#endif
