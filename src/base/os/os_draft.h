// A new file that takes its name only once it is complete. Until then, whatever has that name is untouched.
// Failures are as in os_files.h.
#ifndef TESS_OS_DRAFT_H
#define TESS_OS_DRAFT_H

#include "os_files.h"

typedef struct tess_os_draft {
    bool is_open;
    int descriptor;                    // For tess_os_write_at.
    char destination[TESS_PATH_BYTES]; // Where links lead.
    char temporary[TESS_PATH_BYTES];   // Empty while the new file has no name, so that a kill leaves nothing behind.
} tess_os_draft;

// A link is followed, and an earlier file's permissions are kept.
bool tess_os_draft_begin(const char *path, tess_os_draft *draft);

// For writing from start to end. Close it before committing.
FILE *tess_os_draft_open_stream(const tess_os_draft *draft);

// Gives the file its name. If `durable`, the content is on the disk first, so that it outlasts a power cut.
bool tess_os_draft_commit(tess_os_draft *draft, bool durable);

// Removes what was not committed. Accepts a draft that is zeroed, has ended or failed to begin.
void tess_os_draft_end(tess_os_draft *draft);

// In words, why a file could not be written, given errno.
const char *tess_os_write_failure(int cause);

#endif
