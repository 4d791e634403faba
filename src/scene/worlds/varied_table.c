#include "scene/worlds/varied_table.h"

#include "base/maths.h"

#include <string.h>

static size_t world_bytes(const tess_varied_table *table) {
    return table->span.count * table->source->record_bytes;
}

static tess_status check_items(const tess_allocator *allocator, const char *noun, const tess_varied_table *table,
                               tess_error *error) {
    bool *is_listed = tess_allocate(allocator, table->span.count, sizeof *is_listed);
    if (is_listed == NULL) {
        return TESS_OUT_OF_MEMORY(error, "worlds");
    }
    uint32_t item = 0;
    for (; item < table->item_count && !is_listed[table->items[item] - table->span.first]; item++) {
        is_listed[table->items[item] - table->span.first] = true;
    }
    tess_release(allocator, is_listed);
    return item == table->item_count
               ? TESS_OK
               : TESS_FAIL(error, TESS_ERROR_INVALID_ARGUMENT, "the worlds' %s %u is listed twice", noun, item);
}

tess_status tess_varied_table_create(tess_renderer *renderer, const char *noun, tess_varied_table *table,
                                     tess_error *error) {
    const tess_allocator *allocator = &renderer->allocator;
    if (table->item_count == 0) {
        return TESS_OK;
    }
    uint32_t first = UINT32_MAX;
    uint32_t end = 0;
    for (uint32_t item = 0; item < table->item_count; item++) {
        first = tess_min_u32(first, table->items[item]);
        end = tess_max_u32(end, table->items[item] + 1);
    }
    table->span = (tess_varied_span){.first = first, .count = end - first};
    TESS_TRY(check_items(allocator, noun, table, error));
    const size_t bytes = world_bytes(table);
    TESS_TRY(tess_buffer_check_size(renderer, "what the worlds vary", (uint64_t)bytes * table->world_count, error));
    table->originals = tess_allocate(allocator, 1, bytes);
    table->records = tess_allocate(allocator, table->world_count, bytes);
    table->is_dirty = tess_allocate(allocator, table->world_count, sizeof *table->is_dirty);
    if (table->originals == NULL || table->records == NULL || table->is_dirty == NULL) {
        return TESS_OUT_OF_MEMORY(error, "worlds");
    }
    memcpy(table->originals, tess_table_read(table->source, first), bytes);
    for (uint32_t world = 0; world < table->world_count; world++) {
        memcpy(tess_varied_record(table, world, first), table->originals, bytes);
    }
    return TESS_OK;
}

void tess_varied_table_release(tess_renderer *renderer, tess_varied_table *table) {
    tess_release(&renderer->allocator, table->items);
    tess_release(&renderer->allocator, table->originals);
    tess_release(&renderer->allocator, table->records);
    tess_release(&renderer->allocator, table->is_dirty);
    tess_buffer_release(renderer, &table->buffer);
}

static void mark_all_dirty(tess_varied_table *table) {
    memset(table->is_dirty, true, table->world_count * sizeof *table->is_dirty);
}

static bool has_changed(const tess_varied_table *table, uint32_t index) {
    const size_t bytes = table->source->record_bytes;
    const uint8_t *original = table->originals + (index - table->span.first) * bytes;
    return memcmp(original, tess_table_read(table->source, index), bytes) != 0;
}

// `keep_own` is NULL for one that is not listed.
static void follow_record(tess_varied_table *table, uint32_t index, tess_keep_own keep_own, void *user) {
    const size_t bytes = table->source->record_bytes;
    uint8_t *original = table->originals + (index - table->span.first) * bytes;
    for (uint32_t world = 0; world < table->world_count; world++) {
        void *record = tess_varied_record(table, world, index);
        // The original is spent, and holds each world's record in turn.
        memcpy(original, record, bytes);
        memcpy(record, tess_table_read(table->source, index), bytes);
        if (keep_own != NULL) {
            keep_own(user, world, original, record);
        }
    }
    memcpy(original, tess_table_read(table->source, index), bytes);
    mark_all_dirty(table);
}

void tess_varied_table_follow(tess_varied_table *table, tess_keep_own keep_own, void *user) {
    for (uint32_t item = 0; item < table->item_count; item++) {
        if (has_changed(table, table->items[item])) {
            follow_record(table, table->items[item], keep_own, user);
        }
    }
    for (uint32_t index = table->span.first; index < table->span.first + table->span.count; index++) {
        if (has_changed(table, index)) {
            follow_record(table, index, NULL, NULL);
        }
    }
}

tess_status tess_varied_table_reserve(tess_renderer *renderer, const char *label, tess_varied_table *table,
                                      bool *changed, tess_error *error) {
    const uint32_t copies = table->source->capacity;
    if (table->span.count == 0 || (table->buffer.handle != NULL && table->span.copies == copies)) {
        return TESS_OK;
    }
    *changed = true;
    table->span.copies = copies;
    mark_all_dirty(table);
    tess_buffer_release(renderer, &table->buffer);
    const uint64_t records = copies + (uint64_t)table->world_count * table->span.count;
    return tess_buffer_create(renderer, label, records * table->source->record_bytes, TESS_USAGE_STORAGE,
                              &table->buffer, error);
}

uint64_t tess_varied_table_upload(tess_renderer *renderer, tess_varied_table *table, uint32_t scenes_records) {
    if (table->span.count == 0) {
        return 0;
    }
    const size_t record_bytes = table->source->record_bytes;
    if (scenes_records > 0) {
        tess_buffer_copy(renderer, tess_table_buffer(table->source), &table->buffer, 0, scenes_records * record_bytes);
    }
    const size_t bytes = world_bytes(table);
    uint64_t sent = 0;
    for (uint32_t first = 0, end = 0; first < table->world_count; first = end + 1) {
        for (end = first; end < table->world_count && table->is_dirty[end]; end++) {
            table->is_dirty[end] = false;
        }
        if (end > first) {
            tess_buffer_write_shared(renderer, &table->buffer, table->span.copies * record_bytes + first * bytes,
                                     table->records + first * bytes, (end - first) * bytes);
            sent += (end - first) * bytes;
        }
    }
    return sent;
}
