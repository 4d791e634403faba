// The outside of a `.tess` file, which docs/format.md specifies: a header, chunks end to end, and their directory.
#ifndef TESS_ARCHIVE_CODEC_CONTAINER_H
#define TESS_ARCHIVE_CODEC_CONTAINER_H

#include "archive/codec/bytes.h"
#include "base/checksum.h"
#include "base/error.h"

#include <tessera/base.h>

#define TESS_HEADER_BYTES 40u
#define TESS_DIRECTORY_ENTRY_BYTES 24u

// Four letters, as they lie in the file.
#define TESS_CHUNK_ID(a, b, c, d) ((uint32_t)(a) | (uint32_t)(b) << 8 | (uint32_t)(c) << 16 | (uint32_t)(d) << 24)
#define TESS_CHUNK_PAGES TESS_CHUNK_ID('P', 'A', 'G', 'E')
#define TESS_CHUNK_HIERARCHIES TESS_CHUNK_ID('H', 'I', 'E', 'R')
#define TESS_CHUNK_IMAGE TESS_CHUNK_ID('I', 'M', 'A', 'G')
#define TESS_CHUNK_SUMMARY TESS_CHUNK_ID('S', 'U', 'M', 'M')
#define TESS_CHUNK_MESHES TESS_CHUNK_ID('M', 'E', 'S', 'H')
#define TESS_CHUNK_INSTANCES TESS_CHUNK_ID('I', 'N', 'S', 'T')
#define TESS_CHUNK_MATERIALS TESS_CHUNK_ID('M', 'A', 'T', 'L')
#define TESS_CHUNK_LIGHTS TESS_CHUNK_ID('L', 'I', 'T', 'E')
#define TESS_CHUNK_CAMERAS TESS_CHUNK_ID('C', 'A', 'M', 'S')
#define TESS_CHUNK_NODES TESS_CHUNK_ID('N', 'O', 'D', 'E')
#define TESS_CHUNK_SKINS TESS_CHUNK_ID('S', 'K', 'I', 'N')
#define TESS_CHUNK_ATTACHMENTS TESS_CHUNK_ID('A', 'T', 'C', 'H')
#define TESS_CHUNK_CLIPS TESS_CHUNK_ID('A', 'N', 'I', 'M')
#define TESS_CHUNK_OWNERS TESS_CHUNK_ID('O', 'W', 'N', 'R')
#define TESS_CHUNK_SCALARS TESS_CHUNK_ID('S', 'C', 'A', 'L')
#define TESS_CHUNK_MORPHS TESS_CHUNK_ID('M', 'R', 'P', 'H')
#define TESS_CHUNK_LIGHT_MOUNTS TESS_CHUNK_ID('L', 'M', 'N', 'T')
#define TESS_CHUNK_CAMERA_MOUNTS TESS_CHUNK_ID('C', 'M', 'N', 'T')
#define TESS_CHUNK_VARIANTS TESS_CHUNK_ID('V', 'A', 'R', 'I')

// The flags of a hierarchy.
#define TESS_STORED_LID 1u
#define TESS_STORED_SKIN 2u
#define TESS_STORED_MORPHS 4u

// An image chunk has its width, height and format before the texels.
#define TESS_IMAGE_HEADER_BYTES 12u

typedef enum tess_encoding {
    TESS_ENCODING_PLAIN,
    TESS_ENCODING_ZSTD
} tess_encoding;

typedef struct tess_header {
    uint32_t version;
    uint32_t chunk_count;
    uint64_t file_bytes;
    uint64_t directory_checksum;
} tess_header;

typedef struct tess_chunk {
    uint32_t id;
    uint32_t encoding;
    uint64_t size;
    uint64_t checksum;
    uint64_t offset; // Not stored.
} tess_chunk;

void tess_header_store(const tess_header *header, uint8_t bytes[TESS_HEADER_BYTES]);

// `bytes` holds the header, or the whole of a file that is shorter. Messages continue a sentence about the file.
tess_status tess_header_load(const uint8_t *bytes, uint64_t file_bytes, tess_header *header, tess_error *error);

// The most that a file's compressed chunks, and apart from them its pinned pages, may unfold into when it is opened.
uint64_t tess_most_chunk_content(uint64_t file_bytes);
uint64_t tess_most_pinned_bytes(uint64_t file_bytes);

uint64_t tess_directory_offset(const tess_header *header);
void tess_directory_append(tess_byte_writer *directory, const tess_chunk *chunk);
tess_status tess_directory_load(const tess_header *header, const uint8_t *bytes, tess_chunk *chunks, tess_error *error);

#endif
