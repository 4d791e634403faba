// Reads and checks the hierarchies' chunk. A mesh's stored groups are walked twice: to size its arrays, and to fill
// them.
#include "archive/read/archive.h"

#include "archive/codec/page_codec.h"
#include "base/memory.h"
#include "mesh/vertex.h"

#define GROUP_FLOATS 12u
#define LEAST_GROUP_BYTES 56u
#define LEAST_HIERARCHY_BYTES (97u + LEAST_GROUP_BYTES)
#define MOST_MATERIAL_SLOTS 65536u

typedef struct reading {
    tess_archive *archive;
    tess_page_decoder *decoder;
    uint64_t next_page, pages_end;
    uint64_t pinned_bytes; // Of the hierarchies so far.
} reading;

// A group's entry, with its lists still in the chunk.
typedef struct stored_group {
    tess_group_record record;
    tess_stored_page page;
    const uint8_t *parents;
    const uint8_t *pinned_bytes;
    bool is_finite;
} stored_group;

static tess_status refuse(const char *fault, tess_error *error) {
    return TESS_FAIL(error, TESS_ERROR_MALFORMED, "%s", fault);
}

static stored_group get_group(tess_cursor *cursor, bool is_pinned) {
    stored_group group = {0};
    float values[GROUP_FLOATS];
    group.is_finite = tess_get_floats(cursor, values, GROUP_FLOATS);
    group.record.lod_sphere = tess_vec4_make(tess_vec3_load(values), values[3]);
    group.record.box_centre = tess_vec3_load(values + 4);
    group.record.box_half_size = tess_vec3_load(values + 7);
    group.record.error = values[10];
    group.record.least_own_error = values[11];
    group.record.cluster_count = tess_get(cursor, 1);
    group.record.level = tess_get(cursor, 1);
    group.page.rows = tess_get(cursor, 2);
    group.page.stored_bytes = tess_get(cursor, 4);
    if (is_pinned) {
        group.pinned_bytes = tess_get_bytes(cursor, group.page.stored_bytes);
    } else {
        group.page.checksum = tess_get_u64(cursor);
        group.page.parent_count = tess_get(cursor, 4);
        group.parents = tess_get_bytes(cursor, (uint64_t)group.page.parent_count * 4);
    }
    return group;
}

static bool is_extent(tess_vec3 half_size, float radius) {
    return half_size.x >= 0.0f && half_size.y >= 0.0f && half_size.z >= 0.0f && radius >= 0.0f;
}

// `ceiling` is the error of the group before it.
static const char *find_group_fault(const stored_group *group, uint32_t index, bool is_pinned, float ceiling) {
    const tess_group_record *record = &group->record;
    const bool is_root = record->error == TESS_ROOT_ERROR;
    if (!group->is_finite || !is_extent(record->box_half_size, record->lod_sphere.w)) {
        return "its bounds are negative or not finite";
    }
    if (!(record->error > 0.0f && record->error <= ceiling) || (index == 0 && !is_root) ||
        !(record->least_own_error >= 0.0f && record->least_own_error <= record->error)) {
        return "its errors are out of order";
    }
    if (record->cluster_count == 0 || record->cluster_count > TESS_GROUP_CLUSTERS ||
        group->page.rows <= record->cluster_count * TESS_ROWS_OF(tess_cluster_record) ||
        group->page.rows > TESS_MAX_PAGE_BYTES / TESS_ROW_BYTES || group->page.stored_bytes == 0 ||
        group->page.stored_bytes > TESS_MAX_PAGE_BYTES) {
        return "its sizes are out of range";
    }
    if (!is_pinned && (is_root || group->page.parent_count == 0)) {
        return "it is a root, but not pinned";
    }
    for (uint32_t parent = 0, least = 0; parent < group->page.parent_count; parent++) {
        const uint32_t number = tess_load_u32(group->parents + (size_t)parent * 4);
        if (number < least || number >= index) {
            return "its parents are not earlier groups in rising order";
        }
        least = number + 1;
    }
    return NULL;
}

static uint64_t first_page_row(const tess_mesh_record *mesh) {
    return mesh->groups_offset + (uint64_t)mesh->group_count * TESS_ROWS_OF(tess_group_record);
}

// Checks the groups, and completes the hierarchy's figures from them.
static tess_status survey_groups(tess_cursor cursor, const tess_mesh_record *mesh, tess_hierarchy *hierarchy,
                                 uint64_t *parent_count, tess_error *error) {
    tess_hierarchy_info *info = &hierarchy->info;
    info->device_bytes = (first_page_row(mesh) + 1) * TESS_ROW_BYTES;
    info->pinned_bytes = info->device_bytes;
    float ceiling = TESS_ROOT_ERROR;
    for (uint32_t index = 0; index < mesh->group_count; index++) {
        const bool is_pinned = index < hierarchy->pinned_groups;
        const stored_group group = get_group(&cursor, is_pinned);
        const char *fault =
            cursor.failed ? "the chunk ends in it" : find_group_fault(&group, index, is_pinned, ceiling);
        if (fault != NULL) {
            return TESS_FAIL(error, TESS_ERROR_MALFORMED, "group %u: %s", index, fault);
        }
        ceiling = group.record.error;
        info->clusters += group.record.cluster_count;
        info->levels = tess_max_u32(info->levels, group.record.level + 1);
        info->device_bytes += (uint64_t)group.page.rows * TESS_ROW_BYTES;
        info->pinned_bytes += is_pinned ? (uint64_t)group.page.rows * TESS_ROW_BYTES : 0;
        hierarchy->root_clusters += group.record.error == TESS_ROOT_ERROR ? group.record.cluster_count : 0;
        *parent_count += group.page.parent_count;
    }
    if (info->device_bytes / TESS_ROW_BYTES > UINT32_MAX || *parent_count > UINT32_MAX) {
        return refuse("it is larger than any hierarchy can be", error);
    }
    if (info->triangles > (uint64_t)info->clusters * TESS_CLUSTER_TRIANGLES ||
        info->root_triangles > (uint64_t)hierarchy->root_clusters * TESS_CLUSTER_TRIANGLES) {
        return refuse("it claims more triangles than its clusters can hold", error);
    }
    return TESS_OK;
}

static tess_group_record *groups_of(const tess_hierarchy *hierarchy) {
    return (tess_group_record *)tess_mesh_groups(hierarchy->block);
}

// The cursor is past the pinned groups.
static tess_status place_pages(reading *work, tess_cursor *cursor, tess_hierarchy *hierarchy, uint32_t parent_count,
                               tess_error *error) {
    if (hierarchy->info.pages == 0) {
        return TESS_OK;
    }
    tess_stored_page *pages = tess_arena_allocate(&work->archive->storage, hierarchy->info.pages, sizeof *pages);
    uint32_t *parents = tess_arena_allocate(&work->archive->storage, parent_count, sizeof *parents);
    if (pages == NULL || parents == NULL) {
        return TESS_OUT_OF_MEMORY(error, "its pages");
    }
    hierarchy->pages = pages;
    hierarchy->parents = parents;
    uint32_t next_parent = 0;
    for (uint32_t index = 0; index < hierarchy->info.pages; index++) {
        const stored_group group = get_group(cursor, false);
        if (group.page.stored_bytes > work->pages_end - work->next_page) {
            return refuse("its pages reach past their chunk", error);
        }
        groups_of(hierarchy)[hierarchy->pinned_groups + index] = group.record;
        pages[index] = group.page;
        pages[index].offset = work->next_page;
        pages[index].first_parent = next_parent;
        work->next_page += group.page.stored_bytes;
        for (uint32_t parent = 0; parent < group.page.parent_count; parent++) {
            parents[next_parent++] = tess_load_u32(group.parents + (size_t)parent * 4);
        }
    }
    return TESS_OK;
}

static tess_status expand_pinned(const reading *work, tess_cursor cursor, const tess_hierarchy *hierarchy,
                                 tess_error *error) {
    uint32_t row = (uint32_t)first_page_row(hierarchy->block);
    for (uint32_t index = 0; index < hierarchy->pinned_groups; index++) {
        const stored_group group = get_group(&cursor, true);
        groups_of(hierarchy)[index] = group.record;
        groups_of(hierarchy)[index].clusters_offset = row;
        const tess_bytes stored = {group.pinned_bytes, group.page.stored_bytes};
        void *rows = (char *)hierarchy->block + (size_t)row * TESS_ROW_BYTES;
        const char *fault = tess_page_expand(work->decoder, hierarchy, index, stored, rows, group.page.rows);
        if (fault != NULL) {
            return TESS_FAIL(error, TESS_ERROR_MALFORMED, "the page of group %u: %s", index, fault);
        }
        row += group.page.rows;
    }
    return TESS_OK;
}

static bool is_box(tess_box box) {
    return is_extent(tess_vec3_subtract(box.max, box.min), 0.0f);
}

// Pages are checked against the bones' boxes as they are decoded.
static tess_status read_skin(tess_cursor *cursor, tess_hierarchy *hierarchy, tess_error *error) {
    const uint32_t count = tess_get(cursor, 4);
    if (count == 0 || count > TESS_MAX_BONES) {
        return refuse("its number of bones is out of range", error);
    }
    tess_box *boxes = tess_arena_allocate(&hierarchy->archive->storage, count, sizeof *boxes);
    if (boxes == NULL) {
        return TESS_OUT_OF_MEMORY(error, "its bones");
    }
    if (!tess_get_floats(cursor, &hierarchy->reach, 6) || !is_box(hierarchy->reach) ||
        !tess_get_floats(cursor, boxes, (size_t)count * 6)) {
        return refuse("its reach or its bones' boxes are out of range", error);
    }
    hierarchy->info.bone_count = count;
    hierarchy->bone_boxes = boxes;
    return TESS_OK;
}

// Leaves the table's words in `frame`, until the block has been made.
static tess_status read_morphs(tess_cursor *cursor, tess_hierarchy *hierarchy, tess_bytes *frame, tess_error *error) {
    tess_morph_table *table = &hierarchy->morphs;
    table->target_count = hierarchy->info.morph_target_count = tess_get(cursor, 4);
    table->directory_count = tess_get(cursor, 4);
    if (hierarchy->info.bone_count == 0 || table->target_count == 0 || table->target_count > TESS_MAX_MORPH_TARGETS) {
        return refuse("its number of morph targets is out of range", error);
    }
    tess_morph_extent *extents =
        tess_arena_allocate(&hierarchy->archive->storage, table->target_count, sizeof *extents);
    if (extents == NULL) {
        return TESS_OUT_OF_MEMORY(error, "its morph targets");
    }
    table->extents = extents;
    const bool is_finite = tess_get_floats(cursor, extents, (size_t)table->target_count * 12);
    frame->size = tess_get(cursor, 4);
    frame->data = tess_get_bytes(cursor, frame->size);
    uint64_t bytes = 0;
    if (!is_finite || cursor->failed || !tess_frame_content_size(*frame, &bytes) || bytes % 4 != 0 ||
        bytes / 4 > TESS_MOST_MORPH_WORDS) {
        return refuse("its morph table's extents or size are out of range", error);
    }
    table->word_count = (uint32_t)(bytes / 4);
    return TESS_OK;
}

static tess_status expand_morphs(tess_hierarchy *hierarchy, tess_bytes frame, tess_error *error) {
    tess_morph_table *table = &hierarchy->morphs;
    uint32_t *words = (uint32_t *)(void *)hierarchy->block +
                      (size_t)tess_morph_table_row(hierarchy->info.material_slots) * TESS_ROW_WORDS;
    tess_decompressor *decompressor = tess_decompressor_create(&hierarchy->archive->allocator);
    if (decompressor == NULL) {
        return TESS_OUT_OF_MEMORY(error, "its morph targets");
    }
    const bool is_whole = tess_decompress(decompressor, frame, words, (size_t)table->word_count * 4);
    tess_decompressor_destroy(decompressor);
    for (uint32_t word = 0; word < table->word_count; word++) {
        words[word] = tess_load_u32((const uint8_t *)&words[word]);
    }
    table->words = words;
    return is_whole && tess_morph_table_is_sound(table) ? TESS_OK : refuse("its morph table is not sound", error);
}

static tess_status read_description(tess_cursor *cursor, tess_hierarchy *hierarchy, tess_mesh_record *mesh,
                                    tess_bytes *morph_frame, tess_error *error) {
    tess_hierarchy_info *info = &hierarchy->info;
    mesh->group_count = tess_get(cursor, 4);
    hierarchy->pinned_groups = tess_get(cursor, 4);
    info->material_slots = tess_get(cursor, 4);
    info->source_triangles = tess_get(cursor, 4);
    info->root_triangles = tess_get(cursor, 4);
    info->triangles = tess_get_u64(cursor);
    const bool is_finite = tess_get_floats(cursor, &info->position_step, 1) &&
                           tess_get_floats(cursor, &info->bounds, 6) && tess_get_floats(cursor, &mesh->lod_sphere, 4) &&
                           tess_get_floats(cursor, &mesh->box_centre, 3) &&
                           tess_get_floats(cursor, &mesh->box_half_size, 3);
    const uint32_t flags = tess_get(cursor, 1);
    if (!is_finite || !is_box(info->bounds) || !is_extent(mesh->box_half_size, mesh->lod_sphere.w) ||
        !(info->position_step > 0.0f) || info->position_step > FLT_MAX / (2.0f * TESS_GRID_LIMIT)) {
        return refuse("its bounds or its position step are out of range", error);
    }
    if (!tess_cursor_holds(cursor, mesh->group_count, LEAST_GROUP_BYTES) || hierarchy->pinned_groups == 0 ||
        hierarchy->pinned_groups > mesh->group_count || info->material_slots == 0 ||
        info->material_slots > MOST_MATERIAL_SLOTS ||
        flags > (TESS_STORED_LID | TESS_STORED_SKIN | TESS_STORED_MORPHS)) {
        return refuse("its counts are out of range", error);
    }
    hierarchy->group_count = mesh->group_count;
    hierarchy->has_lid = (flags & TESS_STORED_LID) != 0;
    info->pages = mesh->group_count - hierarchy->pinned_groups;
    TESS_TRY((flags & TESS_STORED_SKIN) != 0 ? read_skin(cursor, hierarchy, error) : TESS_OK);
    TESS_TRY((flags & TESS_STORED_MORPHS) != 0 ? read_morphs(cursor, hierarchy, morph_frame, error) : TESS_OK);
    mesh->groups_offset =
        tess_morph_table_row(info->material_slots) + tess_divide_up(hierarchy->morphs.word_count, TESS_ROW_WORDS);
    return TESS_OK;
}

static tess_status read_hierarchy(reading *work, tess_cursor *cursor, tess_hierarchy *hierarchy, tess_error *error) {
    *hierarchy = (tess_hierarchy){.allocator = work->archive->allocator, .archive = work->archive};
    tess_mesh_record mesh = {0};
    uint64_t parent_count = 0;
    tess_bytes morph_frame = {0};
    TESS_TRY(read_description(cursor, hierarchy, &mesh, &morph_frame, error));
    TESS_TRY(survey_groups(*cursor, &mesh, hierarchy, &parent_count, error));
    work->pinned_bytes += hierarchy->info.pinned_bytes;
    if (work->pinned_bytes > tess_most_pinned_bytes(work->archive->info.file_bytes)) {
        return refuse("the pinned pages claim more memory than a file of this size may", error);
    }
    const size_t pinned_rows = (size_t)(hierarchy->info.pinned_bytes / TESS_ROW_BYTES);
    hierarchy->block = tess_arena_allocate(&work->archive->storage, pinned_rows, TESS_ROW_BYTES);
    if (hierarchy->block == NULL) {
        return TESS_OUT_OF_MEMORY(error, "its groups");
    }
    *hierarchy->block = mesh;
    TESS_TRY(morph_frame.data != NULL ? expand_morphs(hierarchy, morph_frame, error) : TESS_OK);

    // The pinned pages come last, since decoding checks their clusters against the others' parents.
    const tess_cursor pinned = *cursor;
    for (uint32_t index = 0; index < hierarchy->pinned_groups; index++) {
        get_group(cursor, true);
    }
    TESS_TRY(place_pages(work, cursor, hierarchy, (uint32_t)parent_count, error));
    return expand_pinned(work, pinned, hierarchy, error);
}

static tess_status read_all(reading *work, tess_cursor *cursor, tess_error *error) {
    tess_archive *archive = work->archive;
    const uint32_t count = tess_get(cursor, 4);
    if (!tess_cursor_holds(cursor, count, LEAST_HIERARCHY_BYTES)) {
        return TESS_FAIL(error, TESS_ERROR_MALFORMED, "it is too short for %u hierarchies", count);
    }
    tess_hierarchy *hierarchies = tess_arena_allocate(&archive->storage, count, sizeof(tess_hierarchy));
    archive->hierarchies = tess_arena_allocate(&archive->storage, count, sizeof(tess_hierarchy *));
    if (work->decoder == NULL || hierarchies == NULL || archive->hierarchies == NULL) {
        return TESS_OUT_OF_MEMORY(error, "its hierarchies");
    }
    for (uint32_t mesh = 0; mesh < count; mesh++) {
        const tess_status status = read_hierarchy(work, cursor, &hierarchies[mesh], error);
        if (status != TESS_OK) {
            tess_error_prefix(error, "mesh %u: ", mesh);
            return status;
        }
        archive->hierarchies[archive->hierarchy_count++] = &hierarchies[mesh];
    }
    return work->next_page == work->pages_end ? TESS_OK : refuse("its pages do not fill their chunk", error);
}

tess_status tess_hierarchies_read(tess_archive *archive, tess_cursor *cursor, const tess_chunk *pages,
                                  tess_error *error) {
    reading work = {.archive = archive,
                    .decoder = tess_page_decoder_create(&archive->allocator),
                    .next_page = pages->offset,
                    .pages_end = pages->offset + pages->size};
    const tess_status status = read_all(&work, cursor, error);
    tess_page_decoder_destroy(work.decoder);
    return status;
}
