// An array of records on the device, with the host's copy that edits go to.
#ifndef TESS_SCENE_TABLE_H
#define TESS_SCENE_TABLE_H

#include "gpu/buffer.h"

typedef struct tess_table {
    tess_buffer buffer;
    uint8_t *records;
    size_t record_bytes;
    uint32_t count, capacity;
    uint32_t dirty_first, dirty_end;
} tess_table;

tess_status tess_table_create(tess_renderer *renderer, const char *label, uint32_t capacity, size_t record_bytes,
                              tess_table *table, tess_error *error);
void tess_table_release(tess_renderer *renderer, tess_table *table);

// The record to write to, which the next upload will send.
void *tess_table_edit(tess_table *table, uint32_t slot);

// Returns how many bytes it sent.
uint64_t tess_table_upload(tess_renderer *renderer, tess_table *table);

#endif
