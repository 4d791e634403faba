#include "base/file.h"

#include "base/memory.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static tess_status fail_to_read(const char *path, const char *cause, tess_error *error) {
    return TESS_FAIL(error, TESS_ERROR_FILE, "cannot read '%s': %s", path, cause);
}

static tess_status check_regular(const char *path, const struct stat *facts, tess_error *error) {
    if (S_ISREG(facts->st_mode)) {
        return TESS_OK;
    }
    return fail_to_read(path, S_ISDIR(facts->st_mode) ? "it is a folder" : "it is not a regular file", error);
}

tess_status tess_file_open(const char *path, tess_file *file, tess_error *error) {
    // Merely opening a device can have effects, so look first. The open file is checked again, in case of a swap.
    struct stat facts;
    if (stat(path, &facts) != 0) {
        return fail_to_read(path, strerror(errno), error);
    }
    TESS_TRY(check_regular(path, &facts, error));
    const int descriptor = open(path, O_RDONLY | O_NONBLOCK | O_NOCTTY | O_CLOEXEC);
    if (descriptor < 0) {
        return fail_to_read(path, strerror(errno), error);
    }
    const tess_status status = fstat(descriptor, &facts) == 0 ? check_regular(path, &facts, error)
                                                              : fail_to_read(path, strerror(errno), error);
    if (status != TESS_OK) {
        close(descriptor);
        return status;
    }
    *file = (tess_file){.descriptor = descriptor, .size = (uint64_t)facts.st_size, .path = path};
    return TESS_OK;
}

tess_status tess_file_read_at(const tess_file *file, uint64_t offset, size_t size, void *destination,
                              tess_error *error) {
    const size_t largest_read = (size_t)1 << 30;
    size_t done = 0;
    while (done < size) {
        const size_t wanted = size - done < largest_read ? size - done : largest_read;
        const ssize_t got = pread(file->descriptor, (char *)destination + done, wanted, (off_t)(offset + done));
        if (got > 0) {
            done += (size_t)got;
        } else if (got == 0) {
            return fail_to_read(file->path, "it shrank while it was being read", error);
        } else if (errno != EINTR) {
            return fail_to_read(file->path, strerror(errno), error);
        }
    }
    return TESS_OK;
}

void tess_file_close(const tess_file *file) {
    close(file->descriptor);
}

static tess_status read_whole(const tess_file *file, const tess_allocator *allocator, tess_bytes *bytes,
                              tess_error *error) {
    const size_t size = (size_t)file->size;
    uint8_t *data = file->size < SIZE_MAX ? tess_allocate(allocator, size + 1, 1) : NULL;
    if (data == NULL) {
        return TESS_OUT_OF_MEMORY(error, file->path);
    }
    const tess_status status = tess_file_read_at(file, 0, size, data, error);
    if (status != TESS_OK) {
        tess_release(allocator, data);
        return status;
    }
    *bytes = (tess_bytes){data, size};
    return TESS_OK;
}

tess_status tess_file_read(const char *path, const tess_allocator *allocator, tess_bytes *bytes, tess_error *error) {
    tess_file file;
    TESS_TRY(tess_file_open(path, &file, error));
    const tess_status status = read_whole(&file, allocator, bytes, error);
    tess_file_close(&file);
    return status;
}

bool tess_file_exists(const char *path) {
    struct stat facts;
    return stat(path, &facts) == 0;
}
