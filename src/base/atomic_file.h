// Writing a file whole or not at all: it takes its name only once it is complete, and until then whatever has that name
// is untouched. A link is followed, missing folders are made, and an earlier file's permissions are kept. Every failure
// is TESS_ERROR_FILE.
#ifndef TESS_BASE_ATOMIC_FILE_H
#define TESS_BASE_ATOMIC_FILE_H

#include "base/error.h"
#include "base/os/os_files.h"

typedef struct tess_atomic_file {
    FILE *stream;     // From tess_atomic_file_open_stream until tess_atomic_file_close_stream.
    const char *path; // The caller's, for messages.
    bool is_open;     // False for what is written in place.
    bool is_durable;
    int descriptor;
    char destination[TESS_PATH_BYTES]; // Where links lead.
    char temporary[TESS_PATH_BYTES];   // Empty while the new file has no name, so that a kill leaves nothing behind.
} tess_atomic_file;

// For writes at any offset, so only a regular file will do. Its commit waits for the disk, and outlasts a power cut.
tess_status tess_atomic_file_open(const char *path, tess_atomic_file *file, tess_error *error);
tess_status tess_atomic_file_write_at(tess_atomic_file *file, uint64_t offset, const void *bytes, size_t size,
                                      tess_error *error);

// For writing `file->stream` from start to end. What cannot be replaced, such as a pipe, a device or standard output
// ("-"), is written in place. Its commit does not wait for the disk.
tess_status tess_atomic_file_open_stream(const char *path, tess_atomic_file *file, tess_error *error);

// Reports any failure to write since the stream was opened. Several files can be closed before any is committed.
tess_status tess_atomic_file_close_stream(tess_atomic_file *file, tess_error *error);

// Gives the file its name, after closing a stream that is still open. Accepts a zeroed one.
tess_status tess_atomic_file_commit(tess_atomic_file *file, tess_error *error);

// Follows every opening, and removes what was not committed. Accepts one that is zeroed, has ended or failed to open.
void tess_atomic_file_end(tess_atomic_file *file);

// Whether a stream could be written there. It changes nothing.
tess_status tess_atomic_file_check(const char *path, tess_error *error);

// The same, but it refuses what would be written in place.
tess_status tess_atomic_file_check_regular(const char *path, tess_error *error);

// Whether writing to one path would replace or garble the other. Neither need exist.
bool tess_paths_collide(const char *a, const char *b);

#endif
