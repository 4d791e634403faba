// Opening an archive, and the two ways to perform its reads: waiting for each, or carrying on from wherever it
// finishes.
#include "archive/codec/compression.h"
#include "archive/codec/container.h"
#include "archive/codec/tables.h"
#include "archive/read/archive.h"
#include "base/maths.h"
#include "base/memory.h"
#include "model/animation.h"
#include "texture/image.h"

// Opening an archive, as a series of reads that each depend on the last: the header, the directory, and each run of
// neighbouring chunks that stay in memory. It leaves the reading itself to its caller, which may or may not wait.
typedef struct tess_opening {
    tess_archive *archive;

    // The read that is wanted next. There is none once the archive is open.
    uint64_t offset;
    size_t size;
    uint8_t *bytes;

    tess_header header;
    tess_chunk *chunks;
    const tess_chunk *pages;
    uint32_t next_chunk, run_end;
    tess_image *images;
    tess_decompressor *decompressor;
    uint64_t content_bytes; // Of the compressed chunks so far.
} tess_opening;

static uint32_t table_of(uint32_t id) {
    uint32_t table = 0;
    while (table < TESS_TABLE_COUNT && tess_model_table_chunk(table) != id) {
        table++;
    }
    return table;
}

static bool is_read_at_once(uint32_t id) {
    return id == TESS_CHUNK_IMAGE || id == TESS_CHUNK_HIERARCHIES || id == TESS_CHUNK_SUMMARY ||
           table_of(id) < TESS_TABLE_COUNT;
}

typedef struct chunk_name {
    char text[5];
} chunk_name;

static chunk_name name_of(uint32_t id) {
    chunk_name name = {0};
    tess_store((uint8_t *)name.text, id, 4);
    return name;
}

static tess_status want(tess_opening *opening, uint64_t offset, uint64_t size, tess_error *error) {
    opening->offset = offset;
    opening->size = (size_t)size;
    opening->bytes = size <= SIZE_MAX ? tess_allocate(&opening->archive->allocator, (size_t)size, 1) : NULL;
    return opening->bytes != NULL ? TESS_OK : TESS_OUT_OF_MEMORY(error, "its chunks");
}

static tess_status read_image(tess_opening *opening, tess_cursor *cursor, tess_error *error) {
    tess_image image = {.has_mips = true};
    image.width = tess_get(cursor, 4);
    image.height = tess_get(cursor, 4);
    const uint32_t format = tess_get(cursor, 4);
    if (format > TESS_TEXELS_BC7) {
        return TESS_FAIL(error, TESS_ERROR_MALFORMED, "%u is no texel format", format);
    }
    image.format = (tess_texel_format)format;
    image.pixels = cursor->next;
    TESS_TRY(tess_check_texture(&(tess_texture_desc){.image = image}, error));
    tess_get_bytes(cursor, tess_image_bytes(&image));
    opening->images[opening->archive->model.image_count++] = image;
    return TESS_OK;
}

static tess_status read_content(tess_opening *opening, uint32_t id, tess_cursor cursor, tess_error *error) {
    tess_archive *archive = opening->archive;
    const uint32_t version = opening->header.version;
    if (id == TESS_CHUNK_IMAGE) {
        TESS_TRY(read_image(opening, &cursor, error));
    } else if (id == TESS_CHUNK_HIERARCHIES) {
        TESS_TRY(tess_hierarchies_read(archive, &cursor, opening->pages, error));
    } else if (id == TESS_CHUNK_SUMMARY) {
        TESS_TRY(tess_summary_read(version, &cursor, &archive->storage, &archive->summary, &archive->model, error));
    } else {
        TESS_TRY(tess_model_table_read(table_of(id), version, &cursor, &archive->storage, &archive->model, error));
    }
    if (cursor.failed || cursor.left != 0) {
        return TESS_FAIL(error, TESS_ERROR_MALFORMED, "it is too %s for what it holds",
                         cursor.failed ? "short" : "long");
    }
    return TESS_OK;
}

// Copies or decompresses the chunk into memory from `scratch`.
static tess_status expand(tess_opening *opening, const tess_chunk *chunk, tess_arena *scratch, tess_bytes *bytes,
                          tess_error *error) {
    uint64_t size = bytes->size;
    if (chunk->encoding == TESS_ENCODING_ZSTD && !tess_frame_content_size(*bytes, &size)) {
        return TESS_FAIL(error, TESS_ERROR_MALFORMED, "it is not one Zstandard frame of a stated size");
    }
    const uint64_t most = tess_most_chunk_content(opening->header.file_bytes);
    opening->content_bytes += chunk->encoding == TESS_ENCODING_ZSTD ? size : 0;
    if (opening->content_bytes > most) {
        return TESS_FAIL(error, TESS_ERROR_MALFORMED,
                         "the chunks claim over %llu MiB, the most for a file of this size",
                         (unsigned long long)(most >> 20));
    }
    uint8_t *content = tess_arena_allocate(scratch, (size_t)size, 1);
    if (content == NULL) {
        return TESS_OUT_OF_MEMORY(error, "a chunk's content");
    }
    if (chunk->encoding == TESS_ENCODING_PLAIN) {
        memcpy(content, bytes->data, bytes->size);
    } else if (!tess_decompress(opening->decompressor, *bytes, content, (size_t)size)) {
        return TESS_FAIL(error, TESS_ERROR_MALFORMED, "it does not decompress");
    }
    *bytes = (tess_bytes){content, (size_t)size};
    return TESS_OK;
}

static tess_status read_chunk(tess_opening *opening, const tess_chunk *chunk, tess_bytes bytes, tess_arena *scratch,
                              tess_error *error) {
    if (tess_checksum(bytes.data, bytes.size) != chunk->checksum) {
        return TESS_FAIL(error, TESS_ERROR_MALFORMED, "its checksum is wrong");
    }
    if (chunk->encoding > TESS_ENCODING_ZSTD) {
        return TESS_FAIL(error, TESS_ERROR_MALFORMED, "%u is no encoding", chunk->encoding);
    }
    if (chunk->id == TESS_CHUNK_IMAGE) {
        // The model's image will point into it.
        TESS_TRY(expand(opening, chunk, &opening->archive->storage, &bytes, error));
    } else if (chunk->encoding != TESS_ENCODING_PLAIN) {
        TESS_TRY(expand(opening, chunk, scratch, &bytes, error));
    }
    return read_content(opening, chunk->id, (tess_cursor){.next = bytes.data, .left = bytes.size}, error);
}

// The checks that a bake also makes blame their arguments, but here the fault is the file's.
static tess_status blame_file(tess_status status, tess_error *error) {
    if (status == TESS_OK || status == TESS_ERROR_OUT_OF_MEMORY) {
        return status;
    }
    tess_error_prefix(error, "is damaged: ");
    if (error != NULL) {
        error->status = TESS_ERROR_MALFORMED;
    }
    return TESS_ERROR_MALFORMED;
}

static tess_status read_run(tess_opening *opening, const uint8_t *bytes, tess_error *error) {
    for (; opening->next_chunk < opening->run_end; opening->next_chunk++) {
        const tess_chunk *chunk = &opening->chunks[opening->next_chunk];
        tess_arena scratch = tess_arena_make(&opening->archive->allocator);
        const tess_status status =
            read_chunk(opening, chunk, (tess_bytes){bytes, (size_t)chunk->size}, &scratch, error);
        tess_arena_release(&scratch);
        if (status != TESS_OK) {
            tess_error_prefix(error, "its %s chunk: ", name_of(chunk->id).text);
            return blame_file(status, error);
        }
        bytes += chunk->size;
    }
    return TESS_OK;
}

static tess_status check_whole(const tess_archive *archive, tess_error *error) {
    const tess_model *model = &archive->model;
    if (archive->hierarchy_count != model->mesh_count) {
        return TESS_FAIL(error, TESS_ERROR_MALFORMED, "it has %u meshes but %u hierarchies", model->mesh_count,
                         archive->hierarchy_count);
    }
    TESS_TRY(tess_check_references(model, error));
    for (uint32_t mesh = 0; mesh < model->mesh_count; mesh++) {
        const tess_hierarchy_info *info = &archive->hierarchies[mesh]->info;
        if (tess_check_material_slots(&model->meshes[mesh], info->material_slots, error) != TESS_OK ||
            tess_check_deformers(model, mesh, info->bone_count, info->morph_target_count, error) != TESS_OK) {
            tess_error_prefix(error, "mesh %u: ", mesh);
            return TESS_ERROR_MALFORMED;
        }
    }
    return TESS_OK;
}

static tess_status want_next_run(tess_opening *opening, tess_error *error) {
    const uint32_t count = opening->header.chunk_count;
    while (opening->next_chunk < count && !is_read_at_once(opening->chunks[opening->next_chunk].id)) {
        opening->next_chunk++;
    }
    if (opening->next_chunk == count) {
        return blame_file(check_whole(opening->archive, error), error);
    }
    uint64_t size = 0;
    for (opening->run_end = opening->next_chunk;
         opening->run_end < count && is_read_at_once(opening->chunks[opening->run_end].id); opening->run_end++) {
        size += opening->chunks[opening->run_end].size;
    }
    if (size == 0) {
        return TESS_FAIL(error, TESS_ERROR_MALFORMED, "is damaged: chunk %u is empty", opening->next_chunk);
    }
    return want(opening, opening->chunks[opening->next_chunk].offset, size, error);
}

static tess_status find_only(const tess_opening *opening, uint32_t id, const tess_chunk **found, tess_error *error) {
    uint32_t count = 0;
    for (uint32_t index = 0; index < opening->header.chunk_count; index++) {
        if (opening->chunks[index].id == id) {
            *found = &opening->chunks[index];
            count++;
        }
    }
    const bool is_optional = table_of(id) >= TESS_REQUIRED_TABLES && table_of(id) < TESS_TABLE_COUNT;
    if (count > 1 || (count == 0 && !is_optional)) {
        return TESS_FAIL(error, TESS_ERROR_MALFORMED, "is damaged: it has %u %s chunks rather than one", count,
                         name_of(id).text);
    }
    return TESS_OK;
}

static tess_status survey_chunks(tess_opening *opening, tess_error *error) {
    tess_archive *archive = opening->archive;
    const tess_chunk *chunk = NULL;
    for (uint32_t table = 0; table < TESS_TABLE_COUNT; table++) {
        TESS_TRY(find_only(opening, tess_model_table_chunk(table), &chunk, error));
    }
    TESS_TRY(find_only(opening, TESS_CHUNK_SUMMARY, &chunk, error));
    TESS_TRY(find_only(opening, TESS_CHUNK_HIERARCHIES, &chunk, error));
    TESS_TRY(find_only(opening, TESS_CHUNK_PAGES, &opening->pages, error));
    if (opening->pages->encoding != TESS_ENCODING_PLAIN) {
        return TESS_FAIL(error, TESS_ERROR_MALFORMED, "is damaged: its PAGE chunk has an encoding");
    }
    archive->info = (tess_archive_info){.version = opening->header.version,
                                        .file_bytes = opening->header.file_bytes,
                                        .geometry_bytes = chunk->size + opening->pages->size};
    size_t image_count = 0;
    for (uint32_t index = 0; index < opening->header.chunk_count; index++) {
        if (opening->chunks[index].id == TESS_CHUNK_IMAGE) {
            archive->info.texture_bytes += opening->chunks[index].size;
            image_count++;
        }
    }
    opening->images = tess_arena_allocate(&archive->storage, image_count, sizeof(tess_image));
    opening->decompressor = tess_decompressor_create(&archive->allocator);
    archive->model.images = opening->images;
    return opening->images != NULL && opening->decompressor != NULL ? TESS_OK : TESS_OUT_OF_MEMORY(error, "its images");
}

static tess_status use_bytes(tess_opening *opening, const uint8_t *bytes, tess_error *error) {
    tess_header *header = &opening->header;
    if (header->chunk_count == 0) {
        TESS_TRY(tess_header_load(bytes, opening->archive->reader.size, header, error));
        return want(opening, tess_directory_offset(header), header->file_bytes - tess_directory_offset(header), error);
    }
    if (opening->chunks == NULL) {
        opening->chunks = tess_allocate(&opening->archive->allocator, header->chunk_count, sizeof(tess_chunk));
        if (opening->chunks == NULL) {
            return TESS_OUT_OF_MEMORY(error, "its directory");
        }
        TESS_TRY(tess_directory_load(header, bytes, opening->chunks, error));
        TESS_TRY(survey_chunks(opening, error));
    } else {
        TESS_TRY(read_run(opening, bytes, error));
    }
    return want_next_run(opening, error);
}

static tess_status name_archive(const tess_opening *opening, tess_status status, tess_error *error) {
    if (status != TESS_OK) {
        tess_error_prefix(error, "'%s'%s ", opening->archive->reader.name,
                          status == TESS_ERROR_OUT_OF_MEMORY ? ":" : "");
    }
    return status;
}

// Takes the reader over. Whatever it returns, opening_end follows.
static tess_status opening_begin(tess_opening *opening, const tess_reader *reader, const tess_allocator *allocator,
                                 tess_error *error) {
    *opening = (tess_opening){.archive = reader != NULL ? tess_archive_create(reader, allocator) : NULL};
    if (reader == NULL || reader->read == NULL) {
        return TESS_FAIL(error, TESS_ERROR_INVALID_ARGUMENT, "opening an archive needs a reader with a read function");
    }
    if (opening->archive == NULL) {
        return TESS_OUT_OF_MEMORY(error, "an archive");
    }
    const tess_status status = reader->size > 0
                                   ? want(opening, 0, tess_min_u64(reader->size, TESS_HEADER_BYTES), error)
                                   : TESS_FAIL(error, TESS_ERROR_MALFORMED, "is truncated: it is empty; copy it again");
    return name_archive(opening, status, error);
}

// Uses the bytes of the read that was wanted.
static tess_status opening_advance(tess_opening *opening, tess_error *error) {
    const uint8_t *bytes = opening->bytes;
    opening->bytes = NULL;
    const tess_status status = use_bytes(opening, bytes, error);
    tess_release(&opening->archive->allocator, bytes);
    return name_archive(opening, status, error);
}

// Gives the archive if `status` is TESS_OK, and otherwise closes it and gives NULL.
static tess_archive *opening_end(tess_opening *opening, tess_status status) {
    tess_archive *archive = opening->archive;
    if (archive != NULL) {
        tess_decompressor_destroy(opening->decompressor);
        tess_release(&archive->allocator, opening->chunks);
        tess_release(&archive->allocator, opening->bytes);
    }
    if (status != TESS_OK) {
        tess_archive_close(archive);
        return NULL;
    }
    return archive;
}

tess_status tess_archive_open(const tess_reader *reader, const tess_allocator *allocator, tess_archive **archive,
                              tess_error *error) {
    tess_opening opening;
    tess_status status = opening_begin(&opening, reader, allocator, error);
    if (status == TESS_OK && archive == NULL) {
        status = TESS_FAIL(error, TESS_ERROR_INVALID_ARGUMENT, "archive must not be NULL");
    }
    while (status == TESS_OK && opening.bytes != NULL) {
        status = tess_read_and_wait(&opening.archive->reader, opening.offset, opening.size, opening.bytes, error);
        status = status == TESS_OK ? opening_advance(&opening, error) : status;
    }
    tess_archive *opened = opening_end(&opening, status);
    if (archive != NULL) {
        *archive = opened;
    }
    return status;
}

typedef struct request {
    tess_read_request read; // First, so that its address is that of the whole.
    tess_allocator allocator;
    tess_opening opening;
    tess_archive_callback callback;
    void *user;
    tess_error error;

    // Of a read's finish and the return of the call that started it, whichever is second carries on. So the stack does
    // not deepen, and a reader is never closed inside its own `read`.
    atomic_bool is_half_done;
} request;

static void conclude(request *work) {
    const tess_allocator allocator = work->allocator;
    tess_archive *archive = opening_end(&work->opening, work->error.status);
    work->callback(work->user, archive, archive != NULL ? NULL : &work->error);
    tess_release(&allocator, work);
}

static void use_read(request *work) {
    if (work->error.status == TESS_OK) {
        opening_advance(&work->opening, &work->error);
    }
}

static void finish_read(tess_read_request *read, const tess_error *error);

static void carry_on(request *work) {
    const tess_opening *opening = &work->opening;
    while (work->error.status == TESS_OK && opening->bytes != NULL) {
        work->read = (tess_read_request){opening->offset, opening->size, opening->bytes, finish_read};
        atomic_store(&work->is_half_done, false);
        opening->archive->reader.read(opening->archive->reader.user, &work->read);
        if (!atomic_exchange(&work->is_half_done, true)) {
            return;
        }
        use_read(work);
    }
    conclude(work);
}

static void finish_read(tess_read_request *read, const tess_error *error) {
    request *work = (request *)read;
    if (error != NULL) {
        tess_error_set(&work->error, error->status != TESS_OK ? error->status : TESS_ERROR_FILE, "%s", error->message);
    }
    if (atomic_exchange(&work->is_half_done, true)) {
        use_read(work);
        carry_on(work);
    }
}

void tess_archive_request(const tess_reader *reader, const tess_allocator *allocator, tess_archive_callback callback,
                          void *user) {
    request *work = tess_allocate(allocator, 1, sizeof *work);
    if (work == NULL) {
        tess_error error;
        tess_error_set(&error, TESS_ERROR_OUT_OF_MEMORY, "out of memory for an archive");
        if (reader != NULL && reader->close != NULL) {
            reader->close(reader->user);
        }
        callback(user, NULL, &error);
        return;
    }
    work->allocator = allocator != NULL ? *allocator : (tess_allocator){0};
    work->callback = callback;
    work->user = user;
    opening_begin(&work->opening, reader, allocator, &work->error);
    carry_on(work);
}
