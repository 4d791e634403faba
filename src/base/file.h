// Reading files, whole or in parts.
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

// A regular file that is open for reading. Any number of threads may read it at once.
typedef struct tess_file {
    int descriptor;
    uint64_t size;
    const char *path; // The caller's, for messages.
} tess_file;

tess_status tess_file_open(const char *path, tess_file *file, tess_error *error);
tess_status tess_file_read_at(const tess_file *file, uint64_t offset, size_t size, void *destination,
                              tess_error *error);
void tess_file_close(const tess_file *file);

// Whether anything has this name, be it readable or not.
bool tess_file_exists(const char *path);

#endif
