// Archives as bytes in memory: making them, taking them apart, and comparing what they hold.
#ifndef TESTS_ARCHIVE_FILES_H
#define TESTS_ARCHIVE_FILES_H

#include "archive/codec/compression.h"
#include "archive/read/archive.h"
#include "base/maths.h"
#include "base/memory.h"

#include <tessera/bake.h>

#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>

#include <cmocka.h>

// Ends the test if the pointer is NULL.
static inline void *need(void *pointer) {
    if (pointer == NULL) {
        fail_msg("a pointer is NULL");
        abort();
    }
    return pointer;
}

void expect_success(tess_status status, const tess_error *error);
void expect_failure(tess_status status, const tess_error *error, tess_status expected, const char *words);

// Release these with tess_byte_writer_release.
tess_byte_writer bake_bytes(const tess_model *model, const tess_bake_options *options);
tess_byte_writer decompressed(tess_bytes frame);

// The bytes must outlive it.
tess_archive *open_bytes(const tess_byte_writer *file);

// Opens the bytes, checks every page and closes them again.
tess_status open_and_check(const void *bytes, size_t size, tess_error *error);

// Any group's page, which the caller frees.
tess_cluster_record *load_page(const tess_hierarchy *hierarchy, uint32_t group, uint32_t *rows);

// A file's chunks, each decompressed.
#define MOST_CHUNKS 32
typedef struct chunk_list {
    uint32_t version;
    uint32_t count;
    uint32_t ids[MOST_CHUNKS];
    tess_byte_writer contents[MOST_CHUNKS];
} chunk_list;

chunk_list split_chunks(const tess_byte_writer *file);
tess_byte_writer *find_chunk(chunk_list *chunks, uint32_t id);

// With right checksums, whatever the chunks hold.
tess_byte_writer join_chunks(const chunk_list *chunks);
void release_chunks(chunk_list *chunks);

// All but the geometry and the images.
void expect_same_tables(const tess_model *stored, const tess_model *source);

#endif
