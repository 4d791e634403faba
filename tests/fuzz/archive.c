// `.tess` files. A changed byte would only meet a checksum or Zstandard, so the checksums are mended and the seeds'
// chunks are plain. An input that does not begin as a file does is a page: a byte that picks one of the pages of the
// seeds' files, and the content that takes its place.
#include "target.h"

#include "archive/codec/container.h"
#include "archive/codec/page_codec.h"
#include "archive/files.h"
#include "archive/sample.h"

typedef struct known_page {
    const tess_hierarchy *hierarchy;
    uint32_t group;
} known_page;

static known_page known_pages[256];
static size_t known_page_count;
static tess_archive *volatile archives[4]; // Only so that they do not count as leaked.
static size_t archive_count;
static tess_page_decoder *decoder;
static tess_compressor *compressor;

// Reads all that the device would.
static void require_page_in_range(const tess_hierarchy *hierarchy, uint32_t group, const tess_cluster_record *page) {
    const tess_group_record *groups = tess_mesh_groups(hierarchy->block);
    for (uint32_t index = 0; index < groups[group].cluster_count; index++) {
        const tess_cluster_record *record = &page[index];
        const tess_group_record *source = tess_cluster_source_group(hierarchy->block, record);
        REQUIRE(tess_cluster_group(hierarchy->block, record) == &groups[group]);
        REQUIRE(source == NULL || (source > &groups[group] && source < groups + hierarchy->group_count));
        REQUIRE(record->material_slot < hierarchy->info.material_slots);
        tess_decoded_cluster cluster;
        tess_cluster_decode(record, &cluster);
        for (uint32_t corner = 0; corner < 3 * cluster.triangle_count; corner++) {
            const uint8_t vertex = cluster.triangles[corner / 3][corner % 3];
            REQUIRE(vertex < cluster.vertex_count && tess_vec3_is_finite(cluster.positions[vertex]));
        }
    }
}

static bool expand_page(const tess_hierarchy *hierarchy, uint32_t group, tess_bytes stored) {
    const uint32_t row_count = hierarchy->pages[group - hierarchy->pinned_groups].rows;
    void *rows = need(malloc((size_t)row_count * TESS_ROW_BYTES));
    const bool accepted = tess_page_expand(decoder, hierarchy, group, stored, rows, row_count) == NULL;
    if (accepted) {
        require_page_in_range(hierarchy, group, rows);
    }
    free(rows);
    return accepted;
}

static bool run_page(const uint8_t *data, size_t size) {
    const known_page *page = &known_pages[data[0] % known_page_count];
    tess_byte_writer stored = {0};
    tess_compress(compressor, TESS_CONTENT_TOKENS, &(tess_bytes){data + 1, size - 1}, 1, &stored);
    const bool accepted = expand_page(page->hierarchy, page->group, (tess_bytes){stored.data, stored.size});
    tess_byte_writer_release(&stored);
    return accepted;
}

// Offsets as docs/format.md gives them. The last chunk gets the bytes that the others leave.
static void mend(uint8_t *file, size_t size) {
    tess_header header = {
        .version = tess_load_u32(file + 8), .chunk_count = tess_load_u32(file + 12), .file_bytes = size};
    if (header.chunk_count <= (size - TESS_HEADER_BYTES) / TESS_DIRECTORY_ENTRY_BYTES) {
        const size_t end = (size_t)tess_directory_offset(&header);
        size_t offset = TESS_HEADER_BYTES;
        for (size_t entry = end; entry < size; entry += TESS_DIRECTORY_ENTRY_BYTES) {
            const uint64_t stated = entry + TESS_DIRECTORY_ENTRY_BYTES < size ? tess_load_u64(file + entry + 8) : size;
            const size_t length = (size_t)tess_min_u64(stated, end - offset);
            tess_store(file + entry + 8, entry + TESS_DIRECTORY_ENTRY_BYTES < size ? stated : length, 8);
            tess_store(file + entry + 16, tess_checksum(file + offset, length), 8);
            offset += length;
        }
        header.directory_checksum = tess_checksum(file + end, size - end);
    }
    tess_header_store(&header, file);
}

static bool use_hierarchy(const tess_hierarchy *hierarchy, const uint8_t *file) {
    const tess_group_record *groups = tess_mesh_groups(hierarchy->block);
    for (uint32_t group = 0; group < hierarchy->pinned_groups; group++) {
        require_page_in_range(hierarchy, group, tess_group_clusters(hierarchy->block, &groups[group]));
    }
    bool accepted = true;
    for (uint32_t index = 0; index < hierarchy->info.pages; index++) {
        const tess_bytes stored = {file + hierarchy->pages[index].offset, hierarchy->pages[index].stored_bytes};
        accepted &= expand_page(hierarchy, hierarchy->pinned_groups + index, stored);
    }
    return accepted;
}

static bool run_file(const uint8_t *data, size_t size) {
    uint8_t *file = memcpy(need(malloc(size)), data, size);
    if (size >= TESS_HEADER_BYTES) {
        mend(file, size);
    }
    const tess_reader reader = tess_reader_from_memory(file, size);
    const tess_allocator allocator = modest_allocator();
    tess_archive *archive = NULL;
    tess_error error = {0};
    bool accepted = is_accepted(tess_archive_open(&reader, &allocator, &archive, &error), &error);
    if (archive != NULL) {
        use_model(tess_archive_model(archive));
        for (uint32_t mesh = 0; mesh < archive->hierarchy_count; mesh++) {
            accepted &= use_hierarchy(archive->hierarchies[mesh], file);
        }
    }
    tess_archive_close(archive);
    free(file);
    return accepted;
}

bool run_input(const uint8_t *data, size_t size) {
    return size > 0 && (tess_archive_recognise(data, size) ? run_file(data, size) : run_page(data, size));
}

static void add_pages(const tess_hierarchy *hierarchy, const uint8_t *file) {
    for (uint32_t index = 0; index < hierarchy->info.pages; index++) {
        const tess_stored_page *page = &hierarchy->pages[index];
        tess_byte_writer content = decompressed((tess_bytes){file + page->offset, page->stored_bytes});
        tess_byte_writer seed = {0};
        tess_put(&seed, known_page_count, 1);
        tess_put_bytes(&seed, content.data, content.size);
        add_seed(seed.data, seed.size);
        known_pages[known_page_count++] = (known_page){hierarchy, hierarchy->pinned_groups + index};
        tess_byte_writer_release(&seed);
        tess_byte_writer_release(&content);
    }
}

static void add_plain_file(const tess_byte_writer *file) {
    chunk_list chunks = split_chunks(file);
    tess_byte_writer plain = join_chunks(&chunks);
    add_seed(plain.data, plain.size);
    tess_byte_writer_release(&plain);
    release_chunks(&chunks);
}

// The archive stays open, for its pages.
static void add_file(tess_byte_writer file) {
    add_seed(file.data, file.size);
    add_plain_file(&file);
    tess_archive *archive = open_bytes(&file);
    archives[archive_count++] = archive;
    for (uint32_t mesh = 0; mesh < archive->hierarchy_count; mesh++) {
        add_pages(archive->hierarchies[mesh], file.data);
    }
}

void make_seeds(void) {
    decoder = need(tess_page_decoder_create(NULL));
    compressor = need(tess_compressor_create(NULL));
    const char *const cases[] = {"cases/skinned.tess", "cases/version_2.tess"};
    for (size_t i = 0; i < TESS_COUNT(cases); i++) {
        const input stored = read_test_file(cases[i]);
        add_file((tess_byte_writer){.data = stored.data, .size = stored.size});
    }
    for (uint32_t segments = 1; segments <= 5; segments += 4) {
        sample *made = sample_create(segments);
        add_file(bake_bytes(&made->model, NULL));
        sample_destroy(made);
    }
}
