#include "files.h"

#include "archive/write/sink.h"

void expect_success(tess_status status, const tess_error *error) {
    if (status != TESS_OK) {
        fail_msg("%s", error->message);
        abort();
    }
}

void expect_failure(tess_status status, const tess_error *error, tess_status expected, const char *words) {
    assert_int_not_equal(status, TESS_OK);
    if (status != expected || error->status != expected || strstr(error->message, words) == NULL) {
        fail_msg("wanted %s with \"%s\", but got %s: %s", tess_status_name(expected), words, tess_status_name(status),
                 error->message);
    }
}

tess_byte_writer bake_bytes(const tess_model *model, const tess_bake_options *options) {
    tess_error error;
    tess_reader reader;
    expect_success(tess_bake_memory(model, options, &reader, &error), &error);
    tess_byte_writer file = {0};
    const size_t size = (size_t)reader.size;
    expect_success(tess_read_and_wait(&reader, 0, size, need(tess_put_room(&file, size)), &error), &error);
    reader.close(reader.user);
    return file;
}

tess_byte_writer decompressed(tess_bytes frame) {
    uint64_t size = 0;
    assert_true(tess_frame_content_size(frame, &size));
    tess_byte_writer content = {0};
    tess_decompressor *decompressor = need(tess_decompressor_create(NULL));
    assert_true(tess_decompress(decompressor, frame, need(tess_put_room(&content, (size_t)size)), (size_t)size));
    tess_decompressor_destroy(decompressor);
    return content;
}

tess_archive *open_bytes(const tess_byte_writer *file) {
    const tess_reader reader = tess_reader_from_memory(file->data, file->size);
    tess_archive *archive = NULL;
    tess_error error;
    expect_success(tess_archive_open(&reader, NULL, &archive, &error), &error);
    return archive;
}

tess_status open_and_check(const void *bytes, size_t size, tess_error *error) {
    const tess_reader reader = tess_reader_from_memory(bytes, size);
    tess_archive *archive = NULL;
    TESS_TRY(tess_archive_open(&reader, NULL, &archive, error));
    const tess_status status = tess_archive_check(archive, error);
    tess_archive_close(archive);
    return status;
}

static tess_cluster_record *copy_pinned_page(const tess_hierarchy *hierarchy, uint32_t group, uint32_t *rows) {
    const tess_group_record *record = &tess_mesh_groups(hierarchy->block)[group];
    const uint32_t spare_row = (uint32_t)(hierarchy->info.pinned_bytes / TESS_ROW_BYTES) - 1;
    *rows = (group + 1 < hierarchy->pinned_groups ? record[1].clusters_offset : spare_row) - record->clusters_offset;
    const size_t size = (size_t)*rows * TESS_ROW_BYTES;
    return memcpy(need(malloc(size)), tess_group_clusters(hierarchy->block, record), size);
}

tess_cluster_record *load_page(const tess_hierarchy *hierarchy, uint32_t group, uint32_t *rows) {
    if (group < hierarchy->pinned_groups) {
        return copy_pinned_page(hierarchy, group, rows);
    }
    const tess_stored_page *page = &hierarchy->pages[group - hierarchy->pinned_groups];
    *rows = page->rows;
    void *stored = need(malloc(page->stored_bytes));
    // The decoder must write every byte.
    void *decoded =
        memset(need(malloc((size_t)page->rows * TESS_ROW_BYTES)), 0xa5, (size_t)page->rows * TESS_ROW_BYTES);
    tess_page_decoder *decoder = need(tess_page_decoder_create(NULL));
    tess_error error;
    const tess_reader *reader = tess_archive_reader(hierarchy->archive);
    expect_success(tess_read_and_wait(reader, page->offset, page->stored_bytes, stored, &error), &error);
    expect_success(tess_page_decode(decoder, hierarchy, group, stored, decoded, &error), &error);
    tess_page_decoder_destroy(decoder);
    free(stored);
    return decoded;
}

chunk_list split_chunks(const tess_byte_writer *file) {
    tess_error error;
    tess_header header;
    tess_chunk chunks[MOST_CHUNKS];
    expect_success(tess_header_load(file->data, file->size, &header, &error), &error);
    assert_true(header.chunk_count <= MOST_CHUNKS);
    expect_success(tess_directory_load(&header, file->data + tess_directory_offset(&header), chunks, &error), &error);
    chunk_list list = {.version = header.version, .count = header.chunk_count};
    for (uint32_t index = 0; index < list.count; index++) {
        const tess_bytes stored = {file->data + chunks[index].offset, (size_t)chunks[index].size};
        list.ids[index] = chunks[index].id;
        if (chunks[index].encoding == TESS_ENCODING_ZSTD) {
            list.contents[index] = decompressed(stored);
        } else {
            tess_put_bytes(&list.contents[index], stored.data, stored.size);
        }
    }
    return list;
}

tess_byte_writer *find_chunk(chunk_list *chunks, uint32_t id) {
    uint32_t index = 0;
    while (chunks->ids[index] != id) {
        assert_true(++index < chunks->count);
    }
    return &chunks->contents[index];
}

tess_byte_writer join_chunks(const chunk_list *chunks) {
    tess_byte_writer file = {0};
    tess_sink sink = {.memory = &file};
    tess_error error;
    expect_success(tess_sink_begin(&sink, NULL, &error), &error);
    for (uint32_t index = 0; index < chunks->count; index++) {
        expect_success(tess_sink_plain_chunk(&sink, chunks->ids[index], &chunks->contents[index], &error), &error);
    }
    expect_success(tess_sink_finish(&sink, &error), &error);
    tess_sink_release(&sink);
    tess_header header;
    expect_success(tess_header_load(file.data, file.size, &header, &error), &error);
    header.version = chunks->version;
    tess_header_store(&header, file.data);
    return file;
}

void release_chunks(chunk_list *chunks) {
    for (uint32_t index = 0; index < chunks->count; index++) {
        tess_byte_writer_release(&chunks->contents[index]);
    }
}

static void expect_same_name(const char *stored, const char *source) {
    assert_true(source == NULL ? stored == NULL : stored != NULL && strcmp(stored, source) == 0);
}

// The fields from `first` up to `last`, which have no padding between them.
#define EXPECT_SAME_FIELDS(a, b, first, last) \
    assert_memory_equal(&(a)->first, &(b)->first, (size_t)((const char *)(&(a)->last + 1) - (const char *)&(a)->first))

static void expect_same_material(const tess_model_material *stored, const tess_model_material *source) {
    expect_same_name(stored->name, source->name);
    EXPECT_SAME_FIELDS(&stored->desc, &source->desc, base_colour, unlit);
    EXPECT_SAME_FIELDS(&stored->desc, &source->desc, alpha_mode, grain_size);
    EXPECT_SAME_FIELDS(&stored->desc, &source->desc, attenuation_colour, iridescence_least_thickness);
    for (size_t map = 0; map < TESS_MAP_COUNT; map++) {
        EXPECT_SAME_FIELDS(&stored->desc.maps[map], &source->desc.maps[map], uv_set, nearest);
        EXPECT_SAME_FIELDS(&stored->desc.maps[map], &source->desc.maps[map], scale, offset);
        assert_int_equal(stored->images[map] == TESS_NO_INDEX, source->images[map] == TESS_NO_INDEX);
    }
}

void expect_same_tables(const tess_model *stored, const tess_model *source) {
    assert_int_equal(stored->mesh_count, source->mesh_count);
    assert_int_equal(stored->instance_count, source->instance_count);
    assert_int_equal(stored->material_count, source->material_count);
    assert_int_equal(stored->light_count, source->light_count);
    assert_int_equal(stored->camera_count, source->camera_count);
    assert_memory_equal(stored->origin, source->origin, sizeof source->origin);
    for (uint32_t index = 0; index < source->mesh_count; index++) {
        expect_same_name(stored->meshes[index].name, source->meshes[index].name);
        assert_int_equal(stored->meshes[index].material_count, source->meshes[index].material_count);
        for (uint32_t slot = 0; slot < source->meshes[index].material_count; slot++) {
            assert_int_equal(stored->meshes[index].materials[slot], source->meshes[index].materials[slot]);
        }
    }
    for (uint32_t index = 0; index < source->instance_count; index++) {
        EXPECT_SAME_FIELDS(&stored->instances[index], &source->instances[index], mesh, transform);
    }
    for (uint32_t index = 0; index < source->material_count; index++) {
        expect_same_material(&stored->materials[index], &source->materials[index]);
    }
    for (uint32_t index = 0; index < source->light_count; index++) {
        EXPECT_SAME_FIELDS(&stored->lights[index], &source->lights[index], kind, is_sun);
    }
    for (uint32_t index = 0; index < source->camera_count; index++) {
        EXPECT_SAME_FIELDS(&stored->cameras[index], &source->cameras[index], eye, aspect);
    }
}
