#include "archive/write/hierarchy_write.h"

#include "archive/codec/container.h"
#include "archive/codec/page_codec.h"
#include "base/arena.h"
#include "base/maths.h"
#include "base/memory.h"

// Besides the roots, a mesh pins coarse pages up to this share of its bytes, or all of itself if it is this tiny.
#define PINNED_SHARE 256u
#define TINY_MESH_BYTES 1024u

// Enough to pay for an encoder's memory.
#define PAGES_A_TURN 32u

typedef struct page {
    const tess_mesh_record *mesh;
    uint32_t group;
    uint32_t rows;
    size_t begin, end;                  // In its turn's bytes.
    uint32_t parent_count, last_parent; // Its own mesh's group numbers.
    uint32_t *parents;
} page;

typedef struct writing {
    const tess_allocator *allocator;
    tess_arena scratch;
    page *pages; // Of all the meshes.
    size_t page_count;
    tess_byte_writer *turns;
} writing;

static page *list_pages(const tess_hierarchy *hierarchy, page *pages) {
    const tess_group_record *groups = tess_mesh_groups(hierarchy->block);
    uint32_t end = (uint32_t)(hierarchy->info.device_bytes / TESS_ROW_BYTES) - 1;
    for (uint32_t group = hierarchy->group_count; group-- > 0;) {
        pages[group] = (page){.mesh = hierarchy->block, .group = group, .rows = end - groups[group].clusters_offset};
        end = groups[group].clusters_offset;
    }
    return pages + hierarchy->group_count;
}

static tess_status encode_pages(void *context, size_t begin, size_t end) {
    const writing *work = context;
    tess_byte_writer *bytes = &work->turns[begin / PAGES_A_TURN];
    bytes->allocator = work->allocator;
    tess_page_encoder *encoder = tess_page_encoder_create(work->allocator);
    if (encoder == NULL) {
        return TESS_ERROR_OUT_OF_MEMORY;
    }
    for (page *next = work->pages + begin; next < work->pages + end; next++) {
        next->begin = bytes->size;
        tess_page_encode(encoder, next->mesh, next->group, bytes);
        next->end = bytes->size;
    }
    tess_page_encoder_destroy(encoder);
    return bytes->failed ? TESS_ERROR_OUT_OF_MEMORY : TESS_OK;
}

// Counts each page's parents and, where it has room for them, lists them.
static void find_parents(const tess_hierarchy *hierarchy, page *pages) {
    const tess_mesh_record *mesh = hierarchy->block;
    const tess_group_record *groups = tess_mesh_groups(mesh);
    for (uint32_t group = 0; group < hierarchy->group_count; group++) {
        for (uint32_t cluster = 0; cluster < groups[group].cluster_count; cluster++) {
            const tess_group_record *source =
                tess_cluster_source_group(mesh, &tess_group_clusters(mesh, &groups[group])[cluster]);
            page *child = source != NULL ? &pages[source - groups] : NULL;
            if (child == NULL || (child->parent_count > 0 && child->last_parent == group)) {
                continue;
            }
            if (child->parents != NULL) {
                child->parents[child->parent_count] = group;
            }
            child->last_parent = group;
            child->parent_count++;
        }
    }
}

static bool list_parents(writing *work, const tess_hierarchy *hierarchy, page *pages) {
    uint32_t *room = tess_arena_allocate(&work->scratch, hierarchy->info.clusters, sizeof *room);
    if (room == NULL) {
        return false;
    }
    find_parents(hierarchy, pages);
    for (uint32_t group = 0; group < hierarchy->group_count; group++) {
        pages[group].parents = room;
        room += pages[group].parent_count;
        pages[group].parent_count = 0;
    }
    find_parents(hierarchy, pages);
    return true;
}

static uint32_t count_pinned(const tess_hierarchy *hierarchy, const page *pages) {
    if (hierarchy->info.device_bytes <= TINY_MESH_BYTES) {
        return hierarchy->group_count;
    }
    const tess_group_record *groups = tess_mesh_groups(hierarchy->block);
    uint64_t bytes = 0;
    uint32_t count = 0;
    for (; count < hierarchy->group_count; count++) {
        bytes += (uint64_t)pages[count].rows * TESS_ROW_BYTES;
        if (groups[count].error != TESS_ROOT_ERROR && bytes > hierarchy->info.device_bytes / PINNED_SHARE) {
            break;
        }
    }
    return count;
}

// The box of a bone that moves nothing is empty, which finite floats can say.
static void put_skin(const tess_hierarchy *hierarchy, tess_byte_writer *chunk) {
    tess_put(chunk, hierarchy->info.bone_count, 4);
    tess_put_floats(chunk, &hierarchy->reach, 6);
    tess_put_floats(chunk, hierarchy->bone_boxes, (size_t)hierarchy->info.bone_count * 6);
}

static void put_morphs(const tess_morph_table *table, tess_byte_writer *chunk) {
    tess_put(chunk, table->target_count, 4);
    tess_put(chunk, table->directory_count, 4);
    tess_put_floats(chunk, table->extents, (size_t)table->target_count * 12);
    tess_byte_writer words = {.allocator = chunk->allocator};
    tess_byte_writer frame = {.allocator = chunk->allocator};
    for (uint32_t word = 0; word < table->word_count; word++) {
        tess_put(&words, table->words[word], 4);
    }
    tess_compressor *compressor = words.failed ? NULL : tess_compressor_create(chunk->allocator);
    if (compressor != NULL) {
        tess_compress(compressor, TESS_CONTENT_GENERAL, &(tess_bytes){words.data, words.size}, 1, &frame);
    }
    chunk->failed = chunk->failed || compressor == NULL || frame.failed;
    if (!chunk->failed) {
        tess_put(chunk, frame.size, 4);
        tess_put_bytes(chunk, frame.data, frame.size);
    }
    tess_compressor_destroy(compressor);
    tess_byte_writer_release(&words);
    tess_byte_writer_release(&frame);
}

static void put_description(const tess_hierarchy *hierarchy, uint32_t pinned_groups, tess_byte_writer *chunk) {
    const tess_hierarchy_info *info = &hierarchy->info;
    tess_put(chunk, hierarchy->group_count, 4);
    tess_put(chunk, pinned_groups, 4);
    tess_put(chunk, info->material_slots, 4);
    tess_put(chunk, info->source_triangles, 4);
    tess_put(chunk, info->root_triangles, 4);
    tess_put(chunk, info->triangles, 8);
    tess_put_floats(chunk, &info->position_step, 1);
    tess_put_floats(chunk, &info->bounds, 6);
    tess_put_floats(chunk, &hierarchy->block->lod_sphere, 4);
    tess_put_floats(chunk, &hierarchy->block->box_centre, 3);
    tess_put_floats(chunk, &hierarchy->block->box_half_size, 3);
    tess_put(chunk,
             (hierarchy->has_lid ? TESS_STORED_LID : 0) | (info->bone_count > 0 ? TESS_STORED_SKIN : 0) |
                 (info->morph_target_count > 0 ? TESS_STORED_MORPHS : 0),
             1);
    if (info->bone_count > 0) {
        put_skin(hierarchy, chunk);
    }
    if (info->morph_target_count > 0) {
        put_morphs(&hierarchy->morphs, chunk);
    }
}

static void put_group(const page *own, tess_bytes stored, bool is_pinned, tess_byte_writer *chunk) {
    const tess_group_record *record = &tess_mesh_groups(own->mesh)[own->group];
    tess_put_floats(chunk, &record->lod_sphere, 4);
    tess_put_floats(chunk, &record->box_centre, 3);
    tess_put_floats(chunk, &record->box_half_size, 3);
    tess_put_floats(chunk, &record->error, 1);
    tess_put_floats(chunk, &record->least_own_error, 1);
    tess_put(chunk, record->cluster_count, 1);
    tess_put(chunk, record->level, 1);
    tess_put(chunk, own->rows, 2);
    tess_put(chunk, stored.size, 4);
    if (is_pinned) {
        tess_put_bytes(chunk, stored.data, stored.size);
        return;
    }
    tess_put(chunk, tess_checksum(stored.data, stored.size), 8);
    tess_put(chunk, own->parent_count, 4);
    for (uint32_t parent = 0; parent < own->parent_count; parent++) {
        tess_put(chunk, own->parents[parent], 4);
    }
}

static tess_status write_hierarchy(writing *work, const tess_hierarchy *hierarchy, page *pages, tess_sink *sink,
                                   tess_byte_writer *chunk, tess_error *error) {
    if (!list_parents(work, hierarchy, pages)) {
        return TESS_OUT_OF_MEMORY(error, "a mesh's pages");
    }
    const uint32_t pinned_groups = count_pinned(hierarchy, pages);
    put_description(hierarchy, pinned_groups, chunk);
    for (uint32_t group = 0; group < hierarchy->group_count; group++) {
        const page *own = &pages[group];
        const tess_byte_writer *turn = &work->turns[(size_t)(own - work->pages) / PAGES_A_TURN];
        const tess_bytes stored = {turn->data + own->begin, own->end - own->begin};
        put_group(own, stored, group < pinned_groups, chunk);
        if (group >= pinned_groups) {
            TESS_TRY(tess_sink_append(sink, stored.data, stored.size, error));
        }
    }
    return TESS_OK;
}

static tess_status write_all(writing *work, tess_thread_pool *pool, tess_hierarchy *const *hierarchies, uint32_t count,
                             tess_sink *sink, tess_byte_writer *chunk, tess_error *error) {
    if (work->pages == NULL || work->turns == NULL) {
        return TESS_OUT_OF_MEMORY(error, "a mesh's pages");
    }
    page *pages = work->pages;
    for (uint32_t mesh = 0; mesh < count; mesh++) {
        pages = list_pages(hierarchies[mesh], pages);
    }
    if (tess_thread_pool_for_ranges(pool, work->page_count, PAGES_A_TURN, encode_pages, work) != TESS_OK) {
        return TESS_OUT_OF_MEMORY(error, "a mesh's pages");
    }
    pages = work->pages;
    for (uint32_t mesh = 0; mesh < count; mesh++) {
        TESS_TRY(write_hierarchy(work, hierarchies[mesh], pages, sink, chunk, error));
        pages += hierarchies[mesh]->group_count;
    }
    return TESS_OK;
}

tess_status tess_hierarchies_write(tess_thread_pool *pool, tess_hierarchy *const *hierarchies, uint32_t count,
                                   tess_sink *sink, tess_byte_writer *chunk, tess_error *error) {
    writing work = {.allocator = chunk->allocator, .scratch = tess_arena_make(chunk->allocator)};
    for (uint32_t mesh = 0; mesh < count; mesh++) {
        work.page_count += hierarchies[mesh]->group_count;
    }
    const size_t turn_count = work.page_count / PAGES_A_TURN + 1;
    work.pages = tess_arena_allocate(&work.scratch, work.page_count, sizeof(page));
    work.turns = tess_arena_allocate(&work.scratch, turn_count, sizeof(tess_byte_writer));
    const tess_status status = write_all(&work, pool, hierarchies, count, sink, chunk, error);
    for (size_t turn = 0; work.turns != NULL && turn < turn_count; turn++) {
        tess_byte_writer_release(&work.turns[turn]);
    }
    tess_arena_release(&work.scratch);
    return status;
}
