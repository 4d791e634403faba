#include "archive/codec/container.h"

#include <tessera/archive.h>

// As in PNG, a transfer that drops the eighth bit or changes line ends spoils this.
static const uint8_t magic[8] = {0x89, 'T', 'E', 'S', 'S', '\r', '\n', 0x1a};

#define CHECKED_HEADER_BYTES (TESS_HEADER_BYTES - 8)

// Together they stay below 2 GiB, and the largest image fits with its mips.
#define FREE_CONTENT_BYTES ((uint64_t)1536 << 20)
#define FREE_PINNED_BYTES ((uint64_t)256 << 20)
#define MOST_BYTES_A_BYTE 256u

uint64_t tess_most_chunk_content(uint64_t file_bytes) {
    return FREE_CONTENT_BYTES + file_bytes * MOST_BYTES_A_BYTE;
}

uint64_t tess_most_pinned_bytes(uint64_t file_bytes) {
    return FREE_PINNED_BYTES + file_bytes * MOST_BYTES_A_BYTE;
}

bool tess_archive_recognise(const void *bytes, size_t size) {
    return size >= sizeof magic && memcmp(bytes, magic, sizeof magic) == 0;
}

void tess_header_store(const tess_header *header, uint8_t bytes[TESS_HEADER_BYTES]) {
    memcpy(bytes, magic, sizeof magic);
    tess_store(bytes + 8, header->version, 4);
    tess_store(bytes + 12, header->chunk_count, 4);
    tess_store(bytes + 16, header->file_bytes, 8);
    tess_store(bytes + 24, header->directory_checksum, 8);
    tess_store(bytes + CHECKED_HEADER_BYTES, tess_checksum(bytes, CHECKED_HEADER_BYTES), 8);
}

static tess_status check_size(const tess_header *header, uint64_t file_bytes, tess_error *error) {
    if (file_bytes < header->file_bytes) {
        return TESS_FAIL(error, TESS_ERROR_MALFORMED, "is truncated: it has %llu of its %llu bytes; copy it again",
                         (unsigned long long)file_bytes, (unsigned long long)header->file_bytes);
    }
    if (file_bytes > header->file_bytes) {
        return TESS_FAIL(error, TESS_ERROR_MALFORMED, "is damaged: it has %llu bytes, but should end after %llu",
                         (unsigned long long)file_bytes, (unsigned long long)header->file_bytes);
    }
    if (header->version == 0 || header->chunk_count == 0 ||
        header->chunk_count > (file_bytes - TESS_HEADER_BYTES) / TESS_DIRECTORY_ENTRY_BYTES) {
        return TESS_FAIL(error, TESS_ERROR_MALFORMED, "is damaged: its header claims version %u and %u chunks",
                         header->version, header->chunk_count);
    }
    return TESS_OK;
}

tess_status tess_header_load(const uint8_t *bytes, uint64_t file_bytes, tess_header *header, tess_error *error) {
    if (memcmp(bytes, magic, file_bytes < sizeof magic ? (size_t)file_bytes : sizeof magic) != 0) {
        return TESS_FAIL(error, TESS_ERROR_MALFORMED, "is not a .tess file");
    }
    if (file_bytes < TESS_HEADER_BYTES) {
        return TESS_FAIL(error, TESS_ERROR_MALFORMED, "is truncated: its %u bytes do not hold a header; copy it again",
                         (uint32_t)file_bytes);
    }
    *header = (tess_header){.version = tess_load_u32(bytes + 8),
                            .chunk_count = tess_load_u32(bytes + 12),
                            .file_bytes = tess_load_u64(bytes + 16),
                            .directory_checksum = tess_load_u64(bytes + 24)};
    // Before the checksum, since a later version may have another header.
    if (header->version > TESS_ARCHIVE_VERSION) {
        return TESS_FAIL(error, TESS_ERROR_UNSUPPORTED,
                         "is a .tess file of version %u, which is newer than version %u, the last that this Tessera "
                         "reads; update Tessera, or bake the model again",
                         header->version, TESS_ARCHIVE_VERSION);
    }
    if (tess_checksum(bytes, CHECKED_HEADER_BYTES) != tess_load_u64(bytes + CHECKED_HEADER_BYTES)) {
        return TESS_FAIL(error, TESS_ERROR_MALFORMED, "is damaged: its header's checksum is wrong");
    }
    return check_size(header, file_bytes, error);
}

uint64_t tess_directory_offset(const tess_header *header) {
    return header->file_bytes - (uint64_t)header->chunk_count * TESS_DIRECTORY_ENTRY_BYTES;
}

void tess_directory_append(tess_byte_writer *directory, const tess_chunk *chunk) {
    tess_put(directory, chunk->id, 4);
    tess_put(directory, chunk->encoding, 4);
    tess_put(directory, chunk->size, 8);
    tess_put(directory, chunk->checksum, 8);
}

tess_status tess_directory_load(const tess_header *header, const uint8_t *bytes, tess_chunk *chunks,
                                tess_error *error) {
    if (tess_checksum(bytes, (size_t)header->chunk_count * TESS_DIRECTORY_ENTRY_BYTES) != header->directory_checksum) {
        return TESS_FAIL(error, TESS_ERROR_MALFORMED, "is damaged: its directory's checksum is wrong");
    }
    const uint64_t end = tess_directory_offset(header);
    uint64_t offset = TESS_HEADER_BYTES;
    for (uint32_t index = 0; index < header->chunk_count; index++, bytes += TESS_DIRECTORY_ENTRY_BYTES) {
        chunks[index] = (tess_chunk){.id = tess_load_u32(bytes),
                                     .encoding = tess_load_u32(bytes + 4),
                                     .size = tess_load_u64(bytes + 8),
                                     .checksum = tess_load_u64(bytes + 16),
                                     .offset = offset};
        if (chunks[index].size > end - offset) {
            return TESS_FAIL(error, TESS_ERROR_MALFORMED, "is damaged: chunk %u reaches past the directory", index);
        }
        offset += chunks[index].size;
    }
    return offset == end ? TESS_OK : TESS_FAIL(error, TESS_ERROR_MALFORMED, "is damaged: its chunks do not fill it");
}
