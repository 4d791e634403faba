#include "base/file.h"

#include "base/memory.h"
#include "base/os/os_files.h"

#include <errno.h>
#include <string.h>

static tess_status fail_to_read(const char *path, const char *cause, tess_error *error) {
    return TESS_FAIL(error, TESS_ERROR_FILE, "cannot read '%s': %s", path, cause);
}

static tess_status check_regular(const char *path, const tess_file_facts *facts, tess_error *error) {
    if (facts->kind == TESS_FILE_REGULAR) {
        return TESS_OK;
    }
    return fail_to_read(path, facts->kind == TESS_FILE_FOLDER ? "it is a folder" : "it is not a regular file", error);
}

tess_status tess_file_open(const char *path, tess_file *file, tess_error *error) {
    // Merely opening a device can have effects, so look first. The open file is checked again, in case of a swap.
    tess_file_facts facts;
    if (!tess_os_examine(path, &facts)) {
        return fail_to_read(path, strerror(errno), error);
    }
    TESS_TRY(check_regular(path, &facts, error));
    const int descriptor = tess_os_open_to_read(path);
    if (descriptor < 0) {
        return fail_to_read(path, strerror(errno), error);
    }
    const tess_status status = tess_os_examine_open(descriptor, &facts) ? check_regular(path, &facts, error)
                                                                        : fail_to_read(path, strerror(errno), error);
    if (status != TESS_OK) {
        tess_os_close(descriptor);
        return status;
    }
    *file = (tess_file){.descriptor = descriptor, .size = facts.size, .path = path};
    return TESS_OK;
}

tess_status tess_file_read_at(const tess_file *file, uint64_t offset, size_t size, void *destination,
                              tess_error *error) {
    const size_t largest_read = (size_t)1 << 30;
    size_t done = 0;
    while (done < size) {
        const size_t wanted = size - done < largest_read ? size - done : largest_read;
        const int64_t got =
            tess_os_read_at(file->descriptor, offset + done, (char *)destination + done, (uint32_t)wanted);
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
    tess_os_close(file->descriptor);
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
    tess_file_facts facts;
    return tess_os_examine(path, &facts);
}
