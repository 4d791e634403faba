#include "os_draft.h"

#include "draft_steps.h"

#include <errno.h>
#include <string.h>

#define MOST_TEMPORARY_NAMES 1000

static bool create_unnamed(tess_os_draft *draft) {
    char folder[TESS_PATH_BYTES];
    if (tess_path_beside(draft->destination, ".", folder)) {
        draft->descriptor = tess_os_create_unnamed(folder);
    }
    return draft->descriptor >= 0;
}

// Creates the file under its temporary name, or gives that name to the one that is open.
static bool claim_name(tess_os_draft *draft) {
    if (draft->descriptor >= 0) {
        return tess_os_name_unnamed(draft->descriptor, draft->temporary);
    }
    draft->descriptor = tess_os_create(draft->temporary);
    return draft->descriptor >= 0;
}

// Beside the destination, since only a rename within one file system is atomic.
static bool take_temporary_name(tess_os_draft *draft) {
    for (int turn = 0; turn < MOST_TEMPORARY_NAMES; turn++) {
        char name[64];
        snprintf(name, sizeof name, ".tessera-%ld-%d.tmp", tess_os_process_number(), turn);
        if (tess_path_beside(draft->destination, name, draft->temporary) && claim_name(draft)) {
            return true;
        }
        if (errno != EEXIST) {
            break;
        }
    }
    draft->temporary[0] = '\0';
    return false;
}

bool tess_os_draft_begin(const char *path, tess_os_draft *draft) {
    *draft = (tess_os_draft){.descriptor = -1};
    draft->is_open =
        tess_os_follow_links(path, draft->destination) && (create_unnamed(draft) || take_temporary_name(draft));
    if (draft->is_open) {
        tess_os_copy_permissions(draft->destination, draft->descriptor);
    }
    return draft->is_open;
}

FILE *tess_os_draft_open_stream(const tess_os_draft *draft) {
    return tess_os_stream_to(draft->descriptor);
}

bool tess_os_draft_commit(tess_os_draft *draft, bool durable) {
    if ((durable && !tess_os_synchronise(draft->descriptor)) ||
        (draft->temporary[0] == '\0' && !take_temporary_name(draft)) ||
        !tess_os_rename(draft->temporary, draft->destination, durable)) {
        return false;
    }
    draft->temporary[0] = '\0';
    return true;
}

void tess_os_draft_end(tess_os_draft *draft) {
    if (draft->is_open) {
        tess_os_close(draft->descriptor);
    }
    if (draft->temporary[0] != '\0') {
        tess_os_remove(draft->temporary);
    }
    draft->is_open = false;
    draft->temporary[0] = '\0';
}

const char *tess_os_write_failure(int cause) {
    return cause == ENOENT ? "its folder does not exist" : strerror(cause);
}
