// One of a scene's tables, with a copy of some of its records for each world. On the device the copies follow the
// scene's own records in one buffer, so that kernels need no binding more.
#ifndef TESS_SCENE_WORLDS_VARIED_TABLE_H
#define TESS_SCENE_WORLDS_VARIED_TABLE_H

#include "scene/scene_shared.h"
#include "scene/table.h"

typedef struct tess_varied_table {
    const tess_table *source;
    uint32_t world_count;
    uint32_t *items; // The indices that the host has listed, in its order.
    uint32_t item_count;
    tess_varied_span span; // From the least of them to the greatest.
    uint8_t *originals;    // The span as the scene last had it.
    uint8_t *records;      // World after world.
    bool *is_dirty;        // For each world.
    tess_buffer buffer;    // None if the span is empty.
} tess_varied_table;

// `source`, `world_count` and the items must be set, and it takes over the items. `noun` names one in messages. Release
// it on failure too.
tess_status tess_varied_table_create(tess_renderer *renderer, const char *noun, tess_varied_table *table,
                                     tess_error *error);
void tess_varied_table_release(tess_renderer *renderer, tess_varied_table *table);

// For an index within the span.
static inline void *tess_varied_record(const tess_varied_table *table, uint32_t world, uint32_t index) {
    return table->records +
           ((size_t)world * table->span.count + index - table->span.first) * table->source->record_bytes;
}

// For any index.
static inline const void *tess_varied_read(const tess_varied_table *table, uint32_t world, uint32_t index) {
    return index - table->span.first < table->span.count ? tess_varied_record(table, world, index)
                                                         : tess_table_read(table->source, index);
}

// Puts back into `record`, which has just become the scene's, what its world has of its own in `before`.
typedef void (*tess_keep_own)(void *user, uint32_t world, const void *before, void *record);

// Takes over the records that the scene has changed.
void tess_varied_table_follow(tess_varied_table *table, tess_keep_own keep_own, void *user);

// Makes the buffer fit the scene's table. Sets `changed` if it has replaced it, also on failure.
tess_status tess_varied_table_reserve(tess_renderer *renderer, const char *label, tess_varied_table *table,
                                      bool *changed, tess_error *error);

// Sends the worlds that have changed, and returns how many bytes that took. It also copies so many of the scene's own
// records, which must be on the device.
uint64_t tess_varied_table_upload(tess_renderer *renderer, tess_varied_table *table, uint32_t scenes_records);

static inline const tess_buffer *tess_varied_buffer(const tess_varied_table *table) {
    return table->span.count > 0 ? &table->buffer : tess_table_buffer(table->source);
}

#endif
