#include "scene/table.h"

#include "base/maths.h"

tess_status tess_table_create(tess_renderer *renderer, const char *label, uint32_t capacity, size_t record_bytes,
                              tess_table *table, tess_error *error) {
    *table = (tess_table){.record_bytes = record_bytes, .capacity = capacity};
    TESS_TRY(tess_buffer_create(renderer, label, (uint64_t)capacity * record_bytes, TESS_USAGE_STORAGE, &table->buffer,
                                error));
    table->records = tess_allocate(&renderer->allocator, capacity, record_bytes);
    return table->records != NULL ? TESS_OK : TESS_OUT_OF_MEMORY(error, label);
}

void tess_table_release(tess_renderer *renderer, tess_table *table) {
    tess_buffer_release(renderer, &table->buffer);
    tess_release(&renderer->allocator, table->records);
    *table = (tess_table){0};
}

void *tess_table_edit(tess_table *table, uint32_t slot) {
    table->dirty_first = table->dirty_end == 0 ? slot : tess_min_u32(table->dirty_first, slot);
    table->dirty_end = tess_max_u32(table->dirty_end, slot + 1);
    return table->records + slot * table->record_bytes;
}

uint64_t tess_table_upload(tess_renderer *renderer, tess_table *table) {
    if (table->dirty_end == 0) {
        return 0;
    }
    const size_t offset = table->dirty_first * table->record_bytes;
    const size_t bytes = table->dirty_end * table->record_bytes - offset;
    tess_buffer_write(renderer, &table->buffer, offset, table->records + offset, bytes);
    table->dirty_end = 0;
    return bytes;
}
