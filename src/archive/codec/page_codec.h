// A page as an archive stores it: streams of small numbers, one for each kind, in a Zstandard frame. A number is a
// token in its stream, which the frame's entropy coder shortens, and low bits that follow all the streams.
#ifndef TESS_ARCHIVE_CODEC_PAGE_CODEC_H
#define TESS_ARCHIVE_CODEC_PAGE_CODEC_H

#include "archive/codec/compression.h"
#include "archive/pages.h"

typedef enum tess_stream {
    TESS_STREAM_CLUSTERS,
    TESS_STREAM_MOVES,
    TESS_STREAM_CORNERS,
    TESS_STREAM_TWINS,
    TESS_STREAM_ALONG,  // The misses of positions, on the two axes that lie nearest to the surface.
    TESS_STREAM_ACROSS, // And on the third.
    TESS_STREAM_NORMALS,
    TESS_STREAM_COLOURS,
    TESS_STREAM_UVS,
    TESS_STREAM_TANGENTS,
    TESS_STREAM_BONES,
    TESS_STREAM_WEIGHTS,
    TESS_STREAM_MORPHS,
    TESS_STREAM_COUNT
} tess_stream;

// The last streams are only in the pages of meshes that have those attributes.
static inline size_t tess_stream_count(uint32_t attributes) {
    if (attributes & TESS_HAS_MORPHS) {
        return TESS_STREAM_COUNT;
    }
    return attributes & TESS_HAS_SKIN ? TESS_STREAM_MORPHS : TESS_STREAM_BONES;
}

// A vertex may repeat an earlier one of its page.
typedef enum tess_twin {
    TESS_TWIN_NONE,
    TESS_TWIN_WHOLE,
    TESS_TWIN_POSITION
} tess_twin;

#define TESS_PAGE_VERTICES (TESS_GROUP_CLUSTERS * TESS_CLUSTER_VERTICES)

// No cluster takes more tokens from one stream, or more bytes of low bits, whatever the tokens say.
#define TESS_CLUSTER_TOKENS (4u * TESS_CLUSTER_VERTICES)
#define TESS_CLUSTER_LOW_BYTES (128u * TESS_CLUSTER_VERTICES)

#define TESS_STREAM_SIZE_BYTES 2u
#define TESS_MAX_PAGE_CONTENT (320u * 1024u)

// Where a float keeps the exponent by which a UV step is stored.
#define TESS_EXPONENT_SHIFT 23u

typedef struct tess_page_encoder tess_page_encoder;

// NULL if there is no memory. The allocator must outlive it.
tess_page_encoder *tess_page_encoder_create(const tess_allocator *allocator);

// Accepts NULL.
void tess_page_encoder_destroy(tess_page_encoder *encoder);

// Appends the stored form of a group whose page is in the block. A want of memory shows in the writer.
void tess_page_encode(tess_page_encoder *encoder, const tess_mesh_record *mesh, uint32_t group,
                      tess_byte_writer *writer);

// tess_page_decode for any group, without the checksum. Returns NULL, or what is wrong with the page.
const char *tess_page_expand(tess_page_decoder *decoder, const tess_hierarchy *hierarchy, uint32_t group,
                             tess_bytes stored, void *rows, uint32_t row_count);

#endif
