#define _GNU_SOURCE // NOLINT(bugprone-reserved-identifier): the C library's switch for O_TMPFILE.

#include "base/replacement.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define MOST_LINKS 40
#define MOST_TEMPORARY_NAMES 1000
#define OPEN_FILES "/proc/self/fd"

static tess_status refuse(const char *path, const char *cause, tess_error *error) {
    return TESS_FAIL(error, TESS_ERROR_FILE, "cannot write '%s': %s", path, cause);
}

static tess_status refuse_by_errno(const char *path, tess_error *error) {
    return refuse(path, errno == ENOENT ? "its folder does not exist" : strerror(errno), error);
}

// `name` as seen from the folder of `path`. Like the other helpers here, it leaves the cause of a failure in errno.
static bool path_beside(const char *path, const char *name, char result[TESS_PATH_BYTES]) {
    const char *slash = strrchr(path, '/');
    const int folder_length = slash != NULL && name[0] != '/' ? (int)(slash - path) + 1 : 0;
    if (snprintf(result, TESS_PATH_BYTES, "%.*s%s", folder_length, path, name) >= TESS_PATH_BYTES) {
        errno = ENAMETOOLONG;
        return false;
    }
    return true;
}

// Unlike realpath, this also follows a link to a file that does not exist yet.
static bool follow_links(const char *path, char destination[TESS_PATH_BYTES]) {
    if (!path_beside("", path, destination)) {
        return false;
    }
    for (int turn = 0; turn < MOST_LINKS; turn++) {
        char target[TESS_PATH_BYTES] = {0};
        if (readlink(destination, target, sizeof target - 1) < 0) {
            return errno == EINVAL || errno == ENOENT;
        }
        char link[TESS_PATH_BYTES];
        memcpy(link, destination, sizeof link);
        if (!path_beside(link, target, destination)) {
            return false;
        }
    }
    errno = ELOOP;
    return false;
}

static bool create_unnamed(tess_replacement *file) {
#ifdef O_TMPFILE
    char folder[TESS_PATH_BYTES];
    if (access(OPEN_FILES, X_OK) == 0 && path_beside(file->destination, ".", folder)) {
        file->descriptor = open(folder, O_TMPFILE | O_WRONLY | O_CLOEXEC, 0666);
    }
#endif
    return file->descriptor >= 0;
}

// Creates the file under its temporary name, or gives that name to the one that is open.
static bool claim_name(tess_replacement *file) {
    if (file->descriptor < 0) {
        file->descriptor = open(file->temporary, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
        return file->descriptor >= 0;
    }
    char open_file[64];
    snprintf(open_file, sizeof open_file, OPEN_FILES "/%d", file->descriptor);
    return linkat(AT_FDCWD, open_file, AT_FDCWD, file->temporary, AT_SYMLINK_FOLLOW) == 0;
}

// Beside the destination, since only a rename within one file system is atomic.
static bool take_temporary_name(tess_replacement *file) {
    for (int turn = 0; turn < MOST_TEMPORARY_NAMES; turn++) {
        char name[64];
        snprintf(name, sizeof name, ".tessera-%ld-%d.tmp", (long)getpid(), turn);
        if (path_beside(file->destination, name, file->temporary) && claim_name(file)) {
            return true;
        }
        if (errno != EEXIST) {
            break;
        }
    }
    file->temporary[0] = '\0';
    return false;
}

tess_status tess_replacement_begin(const char *path, tess_replacement *file, tess_error *error) {
    *file = (tess_replacement){.descriptor = -1, .path = path};
    if (path[0] == '\0') {
        return refuse(path, "the name is empty", error);
    }
    struct stat earlier;
    const bool exists = stat(path, &earlier) == 0;
    if (exists && !S_ISREG(earlier.st_mode)) {
        return refuse(path, S_ISDIR(earlier.st_mode) ? "it is a folder; name a file in it" : "it is not a regular file",
                      error);
    }
    if ((exists && access(path, W_OK) != 0) || !follow_links(path, file->destination) ||
        !(create_unnamed(file) || take_temporary_name(file))) {
        return refuse_by_errno(path, error);
    }
    if (exists) {
        // Some file systems have no permissions to keep.
        (void)fchmod(file->descriptor, earlier.st_mode & 0777);
    }
    return TESS_OK;
}

tess_status tess_replacement_write(tess_replacement *file, uint64_t offset, const void *bytes, size_t size,
                                   tess_error *error) {
    const size_t largest_write = (size_t)1 << 30;
    size_t done = 0;
    while (done < size) {
        const size_t wanted = size - done < largest_write ? size - done : largest_write;
        const ssize_t written = pwrite(file->descriptor, (const char *)bytes + done, wanted, (off_t)(offset + done));
        if (written >= 0) {
            done += (size_t)written;
        } else if (errno != EINTR) {
            return refuse_by_errno(file->path, error);
        }
    }
    return TESS_OK;
}

// Makes the new name outlast a power cut. The file is whole either way, and not every system can do this.
static void synchronise_folder(const char *path) {
    char folder[TESS_PATH_BYTES];
    const int descriptor = path_beside(path, ".", folder) ? open(folder, O_RDONLY | O_CLOEXEC) : -1;
    if (descriptor >= 0) {
        (void)fsync(descriptor);
        close(descriptor);
    }
}

tess_status tess_replacement_commit(tess_replacement *file, tess_error *error) {
    if (fsync(file->descriptor) != 0 || (file->temporary[0] == '\0' && !take_temporary_name(file)) ||
        rename(file->temporary, file->destination) != 0) {
        return refuse_by_errno(file->path, error);
    }
    file->temporary[0] = '\0';
    synchronise_folder(file->destination);
    return TESS_OK;
}

void tess_replacement_end(tess_replacement *file) {
    close(file->descriptor);
    if (file->temporary[0] != '\0') {
        unlink(file->temporary);
    }
}
