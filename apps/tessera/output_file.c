#include "output_file.h"

#include "report.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define MOST_LINKS 40
#define MOST_TEMPORARY_NAMES 100

static bool cannot_write(const char *path, int cause) {
    return FAIL("cannot write '%s': %s", path, cause == ENOENT ? "its folder does not exist" : strerror(cause));
}

static bool is_standard_output(const char *path) {
    return strcmp(path, "-") == 0 || strcmp(path, "/dev/stdout") == 0;
}

// These may lead to an ordinary file, but whoever holds the descriptor would not see a replacement.
static bool names_a_descriptor(const char *path) {
    return strcmp(path, "/dev/stderr") == 0 || strncmp(path, "/dev/fd/", 8) == 0 || strncmp(path, "/proc/", 6) == 0;
}

static bool is_written_in_place(const char *path) {
    struct stat status;
    return is_standard_output(path) || names_a_descriptor(path) ||
           (stat(path, &status) == 0 && !S_ISREG(status.st_mode));
}

// The length of the path's folder, with its last slash.
static int folder_length(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash != NULL ? (int)(slash - path) + 1 : 0;
}

// Writes `name` as seen from the folder of `path` to `result`, which has room for PATH_MAX bytes.
static bool path_beside(const char *path, const char *name, char *result) {
    if (snprintf(result, PATH_MAX, "%.*s%s", name[0] == '/' ? 0 : folder_length(path), path, name) >= PATH_MAX) {
        errno = ENAMETOOLONG;
        return false;
    }
    return true;
}

// Unlike realpath, this also follows a link to a file that does not exist yet.
static bool follow_links(const char *path, char *destination) {
    if (!path_beside("", path, destination)) {
        return false;
    }
    for (int i = 0; i < MOST_LINKS; i++) {
        char target[PATH_MAX] = {0};
        if (readlink(destination, target, sizeof target - 1) < 0) {
            return errno == EINVAL || errno == ENOENT;
        }
        char link[PATH_MAX];
        memcpy(link, destination, sizeof link);
        if (!path_beside(link, target, destination)) {
            return false;
        }
    }
    errno = ELOOP;
    return false;
}

// Beside the destination, since only a rename within one file system is atomic. Leaves the cause in errno.
static FILE *open_temporary(output_file *file) {
    for (int i = 0; i < MOST_TEMPORARY_NAMES; i++) {
        char name[64];
        snprintf(name, sizeof name, ".tessera-%ld-%d.tmp", (long)getpid(), i);
        FILE *stream = path_beside(file->destination, name, file->temporary) ? fopen(file->temporary, "wbx") : NULL;
        if (stream != NULL) {
            struct stat earlier;
            if (stat(file->destination, &earlier) == 0) {
                fchmod(fileno(stream), earlier.st_mode & 0777);
            }
            return stream;
        }
        if (errno != EEXIST) {
            break;
        }
    }
    file->temporary[0] = '\0';
    return NULL;
}

bool output_file_open(output_file *file, const char *path) {
    *file = (output_file){.name = path};
    if (is_standard_output(path)) {
        file->stream = stdout;
    } else if (is_written_in_place(path)) {
        file->stream = fopen(path, "ab");
    } else if (follow_links(path, file->destination)) {
        file->stream = open_temporary(file);
    }
    return file->stream != NULL || cannot_write(path, errno);
}

bool output_file_close(output_file *file) {
    FILE *stream = file->stream;
    file->stream = NULL;
    bool written = fflush(stream) == 0 && !ferror(stream);
    int cause = errno;
    if (stream != stdout && fclose(stream) != 0 && written) {
        written = false;
        cause = errno;
    }
    return written || cannot_write(file->name, cause);
}

bool output_file_commit(output_file *file) {
    if (file->temporary[0] != '\0' && rename(file->temporary, file->destination) != 0) {
        return cannot_write(file->name, errno);
    }
    file->temporary[0] = '\0';
    return true;
}

void output_file_discard(output_file *file) {
    if (file->stream != NULL && file->stream != stdout) {
        fclose(file->stream);
    }
    if (file->temporary[0] != '\0') {
        remove(file->temporary);
    }
    file->stream = NULL;
    file->temporary[0] = '\0';
}

bool output_file_check(const char *path) {
    if (is_standard_output(path)) {
        return true;
    }
    struct stat status;
    const bool exists = stat(path, &status) == 0;
    if (exists && S_ISDIR(status.st_mode)) {
        return FAIL("cannot write '%s': it is a folder; name a file in it", path);
    }
    if (exists && access(path, W_OK) != 0) {
        return cannot_write(path, errno);
    }
    // Opening and closing a named pipe would end its reader's input.
    if (exists && is_written_in_place(path)) {
        return true;
    }
    output_file file;
    const bool opened = output_file_open(&file, path);
    output_file_discard(&file);
    return opened;
}

bool output_file_check_ordinary(const char *path) {
    if (!output_file_check(path)) {
        return false;
    }
    return !is_written_in_place(path) ||
           FAIL("cannot write '%s': this output must be an ordinary file, not a pipe or a device", path);
}

// Finds a file's identity: its own if it exists, and otherwise its folder's, with its name in `name`.
static bool identify(const char *path, struct stat *status, char *name) {
    name[0] = '\0';
    if (is_standard_output(path)) {
        return fstat(STDOUT_FILENO, status) == 0;
    }
    if (stat(path, status) == 0) {
        return true;
    }
    char destination[PATH_MAX];
    char folder[PATH_MAX];
    return follow_links(path, destination) && path_beside("", destination + folder_length(destination), name) &&
           path_beside(destination, ".", folder) && stat(folder, status) == 0;
}

bool output_file_same(const char *a, const char *b) {
    struct stat status[2];
    char name[2][PATH_MAX];
    // Any number of outputs may go to a device such as /dev/null.
    return identify(a, &status[0], name[0]) && identify(b, &status[1], name[1]) && !S_ISCHR(status[0].st_mode) &&
           status[0].st_dev == status[1].st_dev && status[0].st_ino == status[1].st_ino &&
           strcmp(name[0], name[1]) == 0;
}
