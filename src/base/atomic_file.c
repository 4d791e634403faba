#include "base/atomic_file.h"

#include <errno.h>
#include <string.h>

#define MOST_TEMPORARY_NAMES 1000

static tess_status refuse(const char *path, const char *cause, tess_error *error) {
    return TESS_FAIL(error, TESS_ERROR_FILE, "cannot write '%s': %s", path, cause);
}

static tess_status refuse_by_code(const char *path, int code, tess_error *error) {
    return refuse(path, code == ENOENT ? "its folder does not exist" : strerror(code), error);
}

static bool is_standard_output(const char *path) {
    return strcmp(path, "-") == 0 || strcmp(path, "/dev/stdout") == 0;
}

// These may lead to an ordinary file, but whoever holds the descriptor would not see a replacement.
static bool names_a_descriptor(const char *path) {
    return strcmp(path, "/dev/stderr") == 0 || strncmp(path, "/dev/fd/", 8) == 0 || strncmp(path, "/proc/", 6) == 0;
}

static bool is_written_in_place(const char *path) {
    tess_file_facts facts;
    return is_standard_output(path) || names_a_descriptor(path) ||
           (tess_os_examine(path, &facts) && facts.kind != TESS_FILE_REGULAR);
}

static bool is_same_folder(const char *name) {
    return name[0] == '\0' || strcmp(name, ".") == 0;
}

// Where a path that does not exist leaves what does.
typedef struct path_fork {
    char folder[TESS_PATH_BYTES];      // The last that exists, as the start of the path has it.
    tess_file_facts facts;             // That folder's.
    char missing[TESS_PATH_BYTES + 1]; // The names after it, last first, and spelt in one way only.
} path_fork;

// A failure leaves its cause in errno. ".." out of a missing folder is one, since it could hide which file is meant.
static bool find_fork(const char *path, path_fork *fork) {
    size_t used = 0;
    bool goes_on = tess_os_follow_links(path, fork->folder);
    fork->missing[0] = '\0';
    while (goes_on) {
        char *name = fork->folder + tess_folder_length(fork->folder);
        if (strcmp(name, "..") == 0) {
            errno = ENOENT;
            return false;
        }
        if (!is_same_folder(name)) {
            used += (size_t)snprintf(fork->missing + used, sizeof fork->missing - used, "%s/", name);
        }
        *name = '\0';
        if (tess_os_examine(name == fork->folder ? "." : fork->folder, &fork->facts)) {
            return true;
        }
        goes_on = errno == ENOENT && name != fork->folder;
        if (goes_on) {
            name[-1] = '\0';
        }
    }
    return false;
}

static bool make_missing_folders(const char *destination) {
    path_fork fork;
    bool is_made = find_fork(destination, &fork);
    for (size_t end = is_made ? strlen(fork.folder) : 0; is_made && destination[end] != '\0'; end++) {
        fork.folder[end] = destination[end];
        fork.folder[end + 1] = '\0';
        is_made = tess_folder_length(fork.folder) <= end || tess_os_make_folder(fork.folder);
    }
    return is_made;
}

// A rename would replace even a file that may not be written.
static tess_status check_earlier(const char *path, bool must_be_regular, tess_error *error) {
    if (path[0] == '\0') {
        return refuse(path, "the name is empty", error);
    }
    tess_file_facts earlier;
    const bool exists = tess_os_examine(path, &earlier);
    if (exists ? earlier.kind == TESS_FILE_FOLDER : is_same_folder(path + tess_folder_length(path))) {
        return refuse(path, "it is a folder; name a file in it", error);
    }
    if (!exists) {
        return TESS_OK;
    }
    if (must_be_regular && earlier.kind != TESS_FILE_REGULAR) {
        return refuse(path, "it is not a regular file", error);
    }
    return tess_os_is_writable(path) ? TESS_OK : refuse_by_code(path, errno, error);
}

static bool create_unnamed(tess_atomic_file *file) {
    char folder[TESS_PATH_BYTES];
    if (tess_path_beside(file->destination, ".", folder)) {
        file->descriptor = tess_os_create_unnamed(folder);
    }
    return file->descriptor >= 0;
}

// Creates the file under its temporary name, or gives that name to the one that is open.
static bool claim_name(tess_atomic_file *file) {
    if (file->descriptor >= 0) {
        return tess_os_name_unnamed(file->descriptor, file->temporary);
    }
    file->descriptor = tess_os_create(file->temporary);
    return file->descriptor >= 0;
}

// Beside the destination, since only a rename within one file system is atomic.
static bool take_temporary_name(tess_atomic_file *file) {
    for (int turn = 0; turn < MOST_TEMPORARY_NAMES; turn++) {
        char name[64];
        snprintf(name, sizeof name, ".tessera-%ld-%d.tmp", tess_os_process_number(), turn);
        if (tess_path_beside(file->destination, name, file->temporary) && claim_name(file)) {
            return true;
        }
        if (errno != EEXIST) {
            break;
        }
    }
    file->temporary[0] = '\0';
    return false;
}

static bool create_beside_destination(tess_atomic_file *file) {
    file->is_open = create_unnamed(file) || take_temporary_name(file);
    return file->is_open;
}

// A failure leaves its cause in errno.
static bool create(tess_atomic_file *file) {
    if (tess_os_follow_links(file->path, file->destination) && !create_beside_destination(file) && errno == ENOENT &&
        make_missing_folders(file->destination)) {
        create_beside_destination(file);
    }
    if (file->is_open) {
        tess_os_copy_permissions(file->destination, file->descriptor);
    }
    return file->is_open;
}

tess_status tess_atomic_file_open(const char *path, tess_atomic_file *file, tess_error *error) {
    *file = (tess_atomic_file){.path = path, .is_durable = true, .descriptor = -1};
    TESS_TRY(check_earlier(path, true, error));
    return create(file) ? TESS_OK : refuse_by_code(path, errno, error);
}

tess_status tess_atomic_file_write_at(tess_atomic_file *file, uint64_t offset, const void *bytes, size_t size,
                                      tess_error *error) {
    const size_t largest_write = (size_t)1 << 30;
    size_t done = 0;
    while (done < size) {
        const size_t wanted = size - done < largest_write ? size - done : largest_write;
        const int64_t written =
            tess_os_write_at(file->descriptor, offset + done, (const char *)bytes + done, (uint32_t)wanted);
        if (written >= 0) {
            done += (size_t)written;
        } else if (errno != EINTR) {
            return refuse_by_code(file->path, errno, error);
        }
    }
    return TESS_OK;
}

tess_status tess_atomic_file_open_stream(const char *path, tess_atomic_file *file, tess_error *error) {
    *file = (tess_atomic_file){.path = path, .descriptor = -1};
    if (is_standard_output(path)) {
        file->stream = stdout;
        return TESS_OK;
    }
    TESS_TRY(check_earlier(path, false, error));
    if (is_written_in_place(path)) {
        file->stream = tess_os_open_stream(path, "ab");
    } else if (create(file)) {
        file->stream = tess_os_stream_to(file->descriptor);
    }
    if (file->stream == NULL) {
        const int code = errno;
        tess_atomic_file_end(file);
        return refuse_by_code(path, code, error);
    }
    return TESS_OK;
}

tess_status tess_atomic_file_close_stream(tess_atomic_file *file, tess_error *error) {
    FILE *stream = file->stream;
    file->stream = NULL;
    bool is_written = fflush(stream) == 0 && !ferror(stream);
    int code = errno;
    if (stream != stdout && fclose(stream) != 0 && is_written) {
        is_written = false;
        code = errno;
    }
    return is_written ? TESS_OK : refuse_by_code(file->path, code, error);
}

tess_status tess_atomic_file_commit(tess_atomic_file *file, tess_error *error) {
    if (file->stream != NULL) {
        TESS_TRY(tess_atomic_file_close_stream(file, error));
    }
    if (!file->is_open) {
        return TESS_OK;
    }
    if ((file->is_durable && !tess_os_synchronise(file->descriptor)) ||
        (file->temporary[0] == '\0' && !take_temporary_name(file)) ||
        !tess_os_rename(file->temporary, file->destination, file->is_durable)) {
        return refuse_by_code(file->path, errno, error);
    }
    file->temporary[0] = '\0';
    tess_atomic_file_end(file);
    return TESS_OK;
}

void tess_atomic_file_end(tess_atomic_file *file) {
    if (file->stream != NULL && file->stream != stdout) {
        fclose(file->stream);
    }
    if (file->is_open) {
        tess_os_close(file->descriptor);
    }
    if (file->temporary[0] != '\0') {
        tess_os_remove(file->temporary);
    }
    file->stream = NULL;
    file->is_open = false;
    file->temporary[0] = '\0';
}

tess_status tess_atomic_file_check(const char *path, tess_error *error) {
    if (is_standard_output(path)) {
        return TESS_OK;
    }
    TESS_TRY(check_earlier(path, false, error));
    // Opening and closing a named pipe would end its reader's input.
    if (is_written_in_place(path)) {
        return tess_os_is_writable(path) ? TESS_OK : refuse_by_code(path, errno, error);
    }
    tess_atomic_file trial = {.descriptor = -1};
    path_fork fork;
    const bool is_possible = find_fork(path, &fork) && tess_path_beside("", fork.folder, trial.destination) &&
                             create_beside_destination(&trial);
    const int code = errno;
    tess_atomic_file_end(&trial);
    return is_possible ? TESS_OK : refuse_by_code(path, code, error);
}

tess_status tess_atomic_file_check_regular(const char *path, tess_error *error) {
    TESS_TRY(tess_atomic_file_check(path, error));
    if (is_written_in_place(path)) {
        return refuse(path, "this output must be an ordinary file, not a pipe or a device", error);
    }
    return TESS_OK;
}

// A file that exists is known by its own facts, and any other by where its path forks.
static bool identify(const char *path, path_fork *identity) {
    identity->missing[0] = '\0';
    if (is_standard_output(path)) {
        return tess_os_examine_open(TESS_STANDARD_OUTPUT, &identity->facts);
    }
    return tess_os_examine(path, &identity->facts) || find_fork(path, identity);
}

bool tess_paths_collide(const char *a, const char *b) {
    path_fork first;
    path_fork second;
    // Any number of outputs may go to a device such as /dev/null.
    return identify(a, &first) && identify(b, &second) && first.facts.kind != TESS_FILE_DEVICE &&
           first.facts.volume == second.facts.volume && first.facts.number == second.facts.number &&
           strcmp(first.missing, second.missing) == 0;
}
