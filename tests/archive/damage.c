// Damaged files are refused with the reason, and nothing that is accepted is out of range.
#include "files.h"
#include "sample.h"

#include "archive/codec/container.h"
#include "archive/codec/page_codec.h"
#include "archive/codec/tables.h"
#include "mesh/packing.h"

static int bake_sample(void **state) {
    sample *made = sample_create(5);
    tess_byte_writer *file = need(malloc(sizeof *file));
    *file = bake_bytes(&made->model, NULL);
    sample_destroy(made);
    *state = file;
    return 0;
}

static int release_sample(void **state) {
    tess_byte_writer_release(*state);
    free(*state);
    return 0;
}

// The values are those of the hash's reference implementation.
static void the_checksum_is_xxh64(void **state) {
    (void)state;
    const char *text = "Nobody inspects the spammish repetition";
    assert_true(tess_checksum("", 0) == 0xef46db3751d8e999u);
    assert_true(tess_checksum("abc", 3) == 0x44bc2cf5ad770999u);
    assert_true(tess_checksum(text, strlen(text)) == 0xfbcea83c8a378bf1u);
}

static void every_changed_byte_is_caught(void **state) {
    const tess_byte_writer *file = *state;
    tess_error error;
    expect_success(open_and_check(file->data, file->size, &error), &error);
    size_t in_pages = 0;
    for (size_t index = 0; index < file->size; index++) {
        const uint8_t change = (uint8_t)(1u << index % 8);
        file->data[index] ^= change;
        const tess_status status = open_and_check(file->data, file->size, &error);
        file->data[index] ^= change;
        const bool is_version =
            index >= 8 && index < 12 && (tess_load_u32(file->data + 8) ^ change << (index - 8) * 8) != 0;
        expect_failure(status, &error, is_version ? TESS_ERROR_UNSUPPORTED : TESS_ERROR_MALFORMED, "'memory' is ");
        in_pages += strstr(error.message, "the page of group") != NULL ? 1 : 0;
    }
    assert_true(in_pages > file->size / 4);
}

static void every_truncation_is_named(void **state) {
    const tess_byte_writer *file = *state;
    for (size_t size = 0; size < file->size; size++) {
        tess_error error;
        expect_failure(open_and_check(file->data, size, &error), &error, TESS_ERROR_MALFORMED, "is truncated");
    }
}

static void other_files_are_refused(void **state) {
    const tess_byte_writer *file = *state;
    tess_error error;
    assert_true(tess_archive_recognise(file->data, 8));
    assert_false(tess_archive_recognise(file->data, 7));
    assert_false(tess_archive_recognise("ply\nformat", 10));
    expect_failure(open_and_check("ply\nformat", 10, &error), &error, TESS_ERROR_MALFORMED, "is not a .tess file");

    tess_byte_writer other = {0};
    tess_put_bytes(&other, file->data, file->size);
    tess_put(&other, 0, 1);
    expect_failure(open_and_check(other.data, other.size, &error), &error, TESS_ERROR_MALFORMED, "should end after");
    tess_header header;
    assert_int_equal(tess_header_load(file->data, file->size, &header, NULL), TESS_OK);
    header.version = 77;
    tess_header_store(&header, other.data);
    expect_failure(open_and_check(other.data, file->size, &error), &error, TESS_ERROR_UNSUPPORTED,
                   "version 77, which is newer");
    tess_byte_writer_release(&other);
}

static tess_status open_chunks(const chunk_list *chunks, tess_error *error) {
    tess_byte_writer file = join_chunks(chunks);
    const tess_status status = open_and_check(file.data, file.size, error);
    tess_byte_writer_release(&file);
    return status;
}

static void unknown_chunks_are_skipped(void **state) {
    chunk_list chunks = split_chunks(*state);
    chunk_list mixed = {.version = TESS_ARCHIVE_VERSION};
    tess_byte_writer filler = {0};
    tess_put_bytes(&filler, "anything at all", 15);
    // The others are reversed as well, but for the images, which are numbered by their order.
    for (uint32_t index = 0; index < chunks.count; index++) {
        const uint32_t known = index < 2 ? index : chunks.count + 1 - index;
        mixed.ids[mixed.count] = TESS_CHUNK_ID('n', 'o', 't', 'e');
        mixed.contents[mixed.count++] = index % 2 == 0 ? filler : (tess_byte_writer){0};
        mixed.ids[mixed.count] = chunks.ids[known];
        mixed.contents[mixed.count++] = chunks.contents[known];
    }
    tess_byte_writer file = join_chunks(&mixed);
    tess_archive *archive = open_bytes(&file);
    sample *made = sample_create(5);
    expect_same_tables(tess_archive_model(archive), &made->model);
    assert_int_equal(tess_archive_check(archive, NULL), TESS_OK);
    sample_destroy(made);
    tess_archive_close(archive);
    tess_byte_writer_release(&file);
    tess_byte_writer_release(&filler);
    release_chunks(&chunks);
}

// Offsets as docs/format.md gives them.
#define FIRST_GROUP (4 + 97)

static void wrong_content_is_named(void **state) {
    const uint32_t nan = 0x7fc00000;
    const struct {
        uint32_t chunk, offset, value;
        const char *words;
    } cases[] = {
        {TESS_CHUNK_INSTANCES, 0, UINT32_MAX, "INST chunk: it is too short for 4294967295 records"},
        {TESS_CHUNK_INSTANCES, 0, 2, "INST chunk: it is too long"},
        {TESS_CHUNK_INSTANCES, 4, 2, "instance 0 names mesh 2"},
        {TESS_CHUNK_INSTANCES, 12, nan, "instance 0: its transform is not finite"},
        {TESS_CHUNK_MESHES, 4, 1u << 30, "MESH chunk: it is too short"},
        {TESS_CHUNK_MESHES, 16, 3, "mesh 0 names material 3"},
        {TESS_CHUNK_LIGHTS, 4, 3, "light 0: its kind names no choice"},
        {TESS_CHUNK_IMAGE, 0, TESS_MAX_TEXTURE_SIZE, "IMAG chunk: it is too short"},
        {TESS_CHUNK_IMAGE, 4, 0, "IMAG chunk"},
        {TESS_CHUNK_SUMMARY, 56, TESS_MAX_EXTREME_POINTS + 1, "SUMM chunk"},
        {TESS_CHUNK_HIERARCHIES, 0, UINT32_MAX, "too short for 4294967295 hierarchies"},
        {TESS_CHUNK_HIERARCHIES, 4, UINT32_MAX, "mesh 0: its counts are out of range"},
        {TESS_CHUNK_HIERARCHIES, 8, 0, "mesh 0: its counts are out of range"},
        {TESS_CHUNK_HIERARCHIES, 12, 3, "has 3 material slots, but it lists 2"},
        {TESS_CHUNK_HIERARCHIES, 32, nan, "position step"},
        {TESS_CHUNK_HIERARCHIES, FIRST_GROUP, nan, "group 0: its bounds"},
        {TESS_CHUNK_HIERARCHIES, FIRST_GROUP + 40, 0x3f800000, "group 0: its errors are out of order"},
        {TESS_CHUNK_HIERARCHIES, FIRST_GROUP + 48, 0xffff0021, "group 0: its sizes"},
    };
    tess_error error;
    for (size_t index = 0; index < TESS_COUNT(cases); index++) {
        chunk_list chunks = split_chunks(*state);
        tess_store(find_chunk(&chunks, cases[index].chunk)->data + cases[index].offset, cases[index].value, 4);
        expect_failure(open_chunks(&chunks, &error), &error, TESS_ERROR_MALFORMED, cases[index].words);
        release_chunks(&chunks);
    }
    chunk_list chunks = split_chunks(*state);
    tess_put(find_chunk(&chunks, TESS_CHUNK_PAGES), 0, 1);
    expect_failure(open_chunks(&chunks, &error), &error, TESS_ERROR_MALFORMED, "pages do not fill their chunk");
    chunks.ids[0] = TESS_CHUNK_LIGHTS;
    expect_failure(open_chunks(&chunks, &error), &error, TESS_ERROR_MALFORMED, "2 LITE chunks");
    release_chunks(&chunks);
}

// A Zstandard frame that states `size`, of so many blocks that each repeat a byte 128 Ki times.
static tess_byte_writer make_frame(uint64_t size, uint32_t blocks) {
    tess_byte_writer frame = {0};
    tess_put_bytes(&frame, "\x28\xb5\x2f\xfd\xc0\x38", 6);
    tess_put(&frame, size, 8);
    for (uint32_t block = 0; block < blocks; block++) {
        tess_put(&frame, 1u << 20 | 2u | (block + 1 == blocks ? 1u : 0u), 4);
    }
    return frame;
}

static void *allocate_little(void *user, size_t size) {
    (void)user;
    assert_true(size < (size_t)16 << 20);
    return malloc(size);
}

static void release_little(void *user, void *memory) {
    (void)user;
    free(memory);
}

// The chunk `id` gets the content, and is marked with the encoding.
static void expect_claim_refused(const tess_byte_writer *sound, uint32_t id, tess_byte_writer content,
                                 tess_encoding encoding, const char *words) {
    chunk_list chunks = split_chunks(sound);
    tess_byte_writer *chunk = find_chunk(&chunks, id);
    tess_byte_writer_release(chunk);
    *chunk = content;
    tess_byte_writer file = join_chunks(&chunks);
    tess_header header;
    assert_int_equal(tess_header_load(file.data, file.size, &header, NULL), TESS_OK);
    uint8_t *directory = file.data + tess_directory_offset(&header);
    tess_store(directory + (chunk - chunks.contents) * TESS_DIRECTORY_ENTRY_BYTES + 4, encoding, 4);
    header.directory_checksum = tess_checksum(directory, (size_t)header.chunk_count * TESS_DIRECTORY_ENTRY_BYTES);
    tess_header_store(&header, file.data);

    const tess_reader reader = tess_reader_from_memory(file.data, file.size);
    const tess_allocator allocator = {.allocate = allocate_little, .release = release_little};
    tess_archive *archive = NULL;
    tess_error error;
    expect_failure(tess_archive_open(&reader, &allocator, &archive, &error), &error, TESS_ERROR_MALFORMED, words);
    tess_byte_writer_release(&file);
    release_chunks(&chunks);
}

static void claimed_sizes_are_refused_before_they_are_allocated(void **state) {
    expect_claim_refused(*state, TESS_CHUNK_IMAGE, make_frame((uint64_t)4 << 30, 1u << 15), TESS_ENCODING_ZSTD,
                         "the most for a file of this size");
    tess_byte_writer hollow = make_frame((uint64_t)1 << 30, 0);
    const uint32_t raw_bytes = 40000;
    tess_put(&hollow, raw_bytes << 3 | 1u, 3);
    memset(need(tess_put_room(&hollow, raw_bytes)), 0, raw_bytes);
    expect_claim_refused(*state, TESS_CHUNK_IMAGE, hollow, TESS_ENCODING_ZSTD, "frame of a stated size");

    // The first mesh, with nothing but copies of its root that each claim the largest page, stored in one byte.
    const uint32_t groups = 20000;
    chunk_list chunks = split_chunks(*state);
    const uint8_t *sound = find_chunk(&chunks, TESS_CHUNK_HIERARCHIES)->data;
    tess_byte_writer pinned = {0};
    tess_put_bytes(&pinned, sound, FIRST_GROUP);
    tess_store(pinned.data + 4, groups, 4);
    tess_store(pinned.data + 8, groups, 4);
    for (uint32_t group = 0; group < groups; group++) {
        tess_put_bytes(&pinned, sound + FIRST_GROUP, 50);
        tess_put(&pinned, TESS_MAX_PAGE_BYTES / TESS_ROW_BYTES, 2);
        tess_put(&pinned, 1, 5);
    }
    release_chunks(&chunks);
    expect_claim_refused(*state, TESS_CHUNK_HIERARCHIES, pinned, TESS_ENCODING_PLAIN, "pinned pages claim more");
}

static uint32_t random_below(uint32_t *random, size_t limit) {
    return (uint32_t)((double)tess_random(random) * (double)limit);
}

static void spoil(tess_byte_writer *bytes, uint32_t *random) {
    for (uint32_t changes = 1 + random_below(random, 3); changes > 0; changes--) {
        // The start, where the counts and the small streams are, gets more than its share.
        const size_t span = random_below(random, 2) == 0 ? bytes->size : 1 + bytes->size / 8;
        const uint32_t ceilings[] = {6, 64, 256};
        bytes->data[random_below(random, span)] = (uint8_t)random_below(random, ceilings[random_below(random, 3)]);
    }
}

static void expect_page_in_range(const tess_hierarchy *hierarchy, uint32_t group, const tess_cluster_record *page,
                                 uint32_t rows) {
    const tess_group_record *groups = tess_mesh_groups(hierarchy->block);
    for (uint32_t index = 0; index < groups[group].cluster_count; index++) {
        const tess_cluster_record *record = &page[index];
        const tess_group_record *source = tess_cluster_source_group(hierarchy->block, record);
        assert_ptr_equal(tess_cluster_group(hierarchy->block, record), &groups[group]);
        assert_true(source == NULL || (source > &groups[group] && source < groups + hierarchy->group_count));
        assert_true(record->material_slot < hierarchy->info.material_slots);
        assert_true(index * TESS_ROWS_OF(tess_cluster_record) + record->data_offset < rows);
        assert_uint_in_range(tess_record_vertex_count(record), 1, TESS_CLUSTER_VERTICES);
        assert_uint_in_range(tess_record_triangle_count(record), 1, TESS_CLUSTER_TRIANGLES);
        tess_decoded_cluster cluster;
        tess_cluster_decode(record, &cluster);
        for (uint32_t corner = 0; corner < 3 * cluster.triangle_count; corner++) {
            const uint8_t vertex = cluster.triangles[corner / 3][corner % 3];
            assert_true(vertex < cluster.vertex_count && tess_vec3_is_finite(cluster.positions[vertex]));
        }
    }
}

static bool decode_with_repaired_checksum(tess_page_decoder *decoder, const tess_hierarchy *hierarchy, uint32_t group,
                                          const tess_byte_writer *stored) {
    tess_stored_page *page = (tess_stored_page *)&hierarchy->pages[group - hierarchy->pinned_groups];
    const tess_stored_page original = *page;
    page->checksum = tess_checksum(stored->data, stored->size);
    page->stored_bytes = (uint32_t)stored->size;
    void *rows = need(malloc((size_t)page->rows * TESS_ROW_BYTES));
    tess_error error;
    const tess_status status = tess_page_decode(decoder, hierarchy, group, stored->data, rows, &error);
    if (status == TESS_OK) {
        expect_page_in_range(hierarchy, group, rows, page->rows);
    } else {
        expect_failure(status, &error, TESS_ERROR_MALFORMED, "'memory' is damaged: the page of group");
    }
    free(rows);
    *page = original;
    return status == TESS_OK;
}

static void pages_with_repaired_checksums_are_refused_or_in_range(void **state) {
    const tess_byte_writer *file = *state;
    tess_archive *archive = open_bytes(file);
    const tess_hierarchy *hierarchy = tess_archive_hierarchies(archive)[0];
    tess_page_decoder *decoder = need(tess_page_decoder_create(NULL));
    tess_compressor *compressor = need(tess_compressor_create(NULL));
    const uint32_t turns = 12000;
    uint32_t random = 1;
    uint32_t accepted = 0;
    for (uint32_t turn = 0; turn < turns; turn++) {
        const uint32_t index = random_below(&random, hierarchy->info.pages);
        const tess_bytes frame = {file->data + hierarchy->pages[index].offset, hierarchy->pages[index].stored_bytes};
        tess_byte_writer stored = {0};
        if (turn % 4 == 0) {
            tess_put_bytes(&stored, frame.data, frame.size);
            spoil(&stored, &random);
        } else {
            tess_byte_writer content = decompressed(frame);
            spoil(&content, &random);
            tess_compress(compressor, TESS_CONTENT_TOKENS, &(tess_bytes){content.data, content.size}, 1, &stored);
            tess_byte_writer_release(&content);
        }
        accepted +=
            decode_with_repaired_checksum(decoder, hierarchy, hierarchy->pinned_groups + index, &stored) ? 1 : 0;
        tess_byte_writer_release(&stored);
    }
    assert_uint_in_range(accepted, turns / 100, turns / 2);
    tess_compressor_destroy(compressor);
    tess_page_decoder_destroy(decoder);
    tess_archive_close(archive);
}

static void chunks_with_repaired_checksums_are_refused_or_usable(void **state) {
    chunk_list chunks = split_chunks(*state);
    const uint32_t turns = 2000;
    uint32_t random = 2;
    uint32_t accepted = 0;
    for (uint32_t turn = 0; turn < turns; turn++) {
        tess_byte_writer *content =
            turn % 2 == 0 ? find_chunk(&chunks, TESS_CHUNK_HIERARCHIES) : &chunks.contents[turn / 2 % chunks.count];
        tess_byte_writer original = *content;
        *content = (tess_byte_writer){0};
        tess_put_bytes(content, original.data, original.size);
        spoil(content, &random);
        tess_error error;
        const tess_status status = open_chunks(&chunks, &error);
        if (status != TESS_OK) {
            expect_failure(status, &error, TESS_ERROR_MALFORMED, "'memory' is damaged: ");
        }
        accepted += status == TESS_OK ? 1 : 0;
        tess_byte_writer_release(content);
        *content = original;
    }
    assert_uint_in_range(accepted, turns / 20, turns - turns / 4);
    release_chunks(&chunks);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_checksum_is_xxh64),
        cmocka_unit_test(every_changed_byte_is_caught),
        cmocka_unit_test(every_truncation_is_named),
        cmocka_unit_test(other_files_are_refused),
        cmocka_unit_test(unknown_chunks_are_skipped),
        cmocka_unit_test(wrong_content_is_named),
        cmocka_unit_test(claimed_sizes_are_refused_before_they_are_allocated),
        cmocka_unit_test(pages_with_repaired_checksums_are_refused_or_in_range),
        cmocka_unit_test(chunks_with_repaired_checksums_are_refused_or_usable),
    };
    return cmocka_run_group_tests(tests, bake_sample, release_sample);
}
