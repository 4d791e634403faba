// NOLINTBEGIN(bugprone-reserved-identifier): the C library's switches for O_TMPFILE, and for large files on 32 bits.
#define _GNU_SOURCE
#define _FILE_OFFSET_BITS 64
// NOLINTEND(bugprone-reserved-identifier)

#include "os_files.h"

#ifndef _WIN32

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/xattr.h>
#include <unistd.h>

#define MOST_LINKS 40
#define OPEN_FILES "/proc/self/fd"

_Static_assert(PATH_MAX <= TESS_PATH_BYTES, "realpath may fill PATH_MAX bytes");

static tess_file_kind kind_of(mode_t mode) {
    if (S_ISREG(mode)) {
        return TESS_FILE_REGULAR;
    }
    if (S_ISDIR(mode)) {
        return TESS_FILE_FOLDER;
    }
    return S_ISCHR(mode) ? TESS_FILE_DEVICE : TESS_FILE_OTHER;
}

static tess_file_facts facts_of(const struct stat *status) {
    return (tess_file_facts){.kind = kind_of(status->st_mode),
                             .size = (uint64_t)status->st_size,
                             .volume = (uint64_t)status->st_dev,
                             .number = (uint64_t)status->st_ino};
}

bool tess_os_examine(const char *path, tess_file_facts *facts) {
    struct stat status;
    if (stat(path, &status) != 0) {
        return false;
    }
    *facts = facts_of(&status);
    return true;
}

bool tess_os_examine_open(int descriptor, tess_file_facts *facts) {
    struct stat status;
    if (fstat(descriptor, &status) != 0) {
        return false;
    }
    *facts = facts_of(&status);
    return true;
}

bool tess_os_is_writable(const char *path) {
    return access(path, W_OK) == 0;
}

int tess_os_open_to_read(const char *path) {
    return open(path, O_RDONLY | O_NONBLOCK | O_NOCTTY | O_CLOEXEC);
}

void tess_os_close(int descriptor) {
    close(descriptor);
}

int64_t tess_os_read_at(int descriptor, uint64_t offset, void *bytes, uint32_t size) {
    return pread(descriptor, bytes, size, (off_t)offset);
}

int64_t tess_os_write_at(int descriptor, uint64_t offset, const void *bytes, uint32_t size) {
    return pwrite(descriptor, bytes, size, (off_t)offset);
}

FILE *tess_os_open_stream(const char *path, const char *mode) {
    return fopen(path, mode);
}

bool tess_os_resolve(const char *path, char result[TESS_PATH_BYTES]) {
    return realpath(path, result) != NULL;
}

bool tess_os_follow_links(const char *path, char result[TESS_PATH_BYTES]) {
    if (!tess_path_beside("", path, result)) {
        return false;
    }
    for (int turn = 0; turn < MOST_LINKS; turn++) {
        char target[TESS_PATH_BYTES] = {0};
        if (readlink(result, target, sizeof target - 1) < 0) {
            return errno == EINVAL || errno == ENOENT;
        }
        char link[TESS_PATH_BYTES];
        memcpy(link, result, sizeof link);
        if (!tess_path_beside(link, target, result)) {
            return false;
        }
    }
    errno = ELOOP;
    return false;
}

bool tess_os_list(const char *folder, void (*visit)(void *user, const char *name), void *user) {
    DIR *listing = opendir(folder);
    if (listing == NULL) {
        return false;
    }
    for (const struct dirent *entry = readdir(listing); entry != NULL; entry = readdir(listing)) {
        visit(user, entry->d_name);
    }
    closedir(listing);
    return true;
}

int tess_os_create_unnamed(const char *folder) {
#ifdef O_TMPFILE
    return access(OPEN_FILES, X_OK) == 0 ? open(folder, O_TMPFILE | O_WRONLY | O_CLOEXEC, 0666) : -1;
#else
    (void)folder;
    errno = ENOTSUP;
    return -1;
#endif
}

bool tess_os_name_unnamed(int descriptor, const char *path) {
    char open_file[64];
    snprintf(open_file, sizeof open_file, OPEN_FILES "/%d", descriptor);
    return linkat(AT_FDCWD, open_file, AT_FDCWD, path, AT_SYMLINK_FOLLOW) == 0;
}

int tess_os_create(const char *path) {
    return open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
}

void tess_os_copy_permissions(const char *path, int descriptor) {
    struct stat earlier;
    if (stat(path, &earlier) == 0) {
        (void)fchmod(descriptor, earlier.st_mode & 0777);
    }
}

FILE *tess_os_stream_to(int descriptor) {
    const int copy = fcntl(descriptor, F_DUPFD_CLOEXEC, 0);
    FILE *stream = copy >= 0 ? fdopen(copy, "wb") : NULL;
    if (copy >= 0 && stream == NULL) {
        close(copy);
    }
    return stream;
}

bool tess_os_synchronise(int descriptor) {
#ifdef F_FULLFSYNC
    // On macOS, fsync stops at the drive's cache. Not every file system there takes this.
    if (fcntl(descriptor, F_FULLFSYNC) == 0) {
        return true;
    }
#endif
    return fsync(descriptor) == 0;
}

static void synchronise_folder_of(const char *path) {
    char folder[TESS_PATH_BYTES];
    const int descriptor = tess_path_beside(path, ".", folder) ? open(folder, O_RDONLY | O_CLOEXEC) : -1;
    if (descriptor >= 0) {
        (void)fsync(descriptor);
        close(descriptor);
    }
}

bool tess_os_rename(const char *from, const char *to, bool durable) {
    if (rename(from, to) != 0) {
        return false;
    }
    if (durable) {
        synchronise_folder_of(to);
    }
    return true;
}

bool tess_os_make_folder(const char *path) {
    return mkdir(path, 0777) == 0 || errno == EEXIST;
}

bool tess_os_set_attribute(const char *path, const char *name, const void *value, size_t size) {
#ifdef __APPLE__
    return setxattr(path, name, value, size, 0, 0) == 0;
#else
    return setxattr(path, name, value, size, 0) == 0;
#endif
}

bool tess_os_get_attribute(const char *path, const char *name, void *value, size_t size) {
#ifdef __APPLE__
    return getxattr(path, name, value, size, 0, 0) == (ssize_t)size;
#else
    return getxattr(path, name, value, size) == (ssize_t)size;
#endif
}

void tess_os_remove(const char *path) {
    unlink(path);
}

long tess_os_process_number(void) {
    return (long)getpid();
}

#endif
