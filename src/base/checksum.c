#include "base/checksum.h"

#include "base/file.h"

// xxHash is compiled in, so that programs need no further library.
#define XXH_INLINE_ALL
#define XXH_NO_XXH3
#define XXH_NO_STREAM
#include <xxhash.h>

uint64_t tess_checksum(const void *bytes, size_t size) {
    return XXH64(bytes, size, 0);
}

void tess_checksum_add(uint64_t *sum, const void *bytes, size_t size) {
    *sum = XXH64(bytes, size, *sum);
}

bool tess_checksum_file(const char *path, uint64_t *sum) {
    tess_file file;
    if (tess_file_open(path, &file, NULL) != TESS_OK) {
        return false;
    }
    uint8_t piece[1 << 16];
    bool is_read = true;
    *sum = 0;
    for (uint64_t offset = 0; is_read && offset < file.size; offset += sizeof piece) {
        const size_t size = file.size - offset < sizeof piece ? (size_t)(file.size - offset) : sizeof piece;
        is_read = tess_file_read_at(&file, offset, size, piece, NULL) == TESS_OK;
        tess_checksum_add(sum, piece, is_read ? size : 0);
    }
    tess_file_close(&file);
    return is_read;
}
