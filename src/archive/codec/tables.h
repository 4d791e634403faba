// The chunks that hold a model's plain arrays.
#ifndef TESS_ARCHIVE_CODEC_TABLES_H
#define TESS_ARCHIVE_CODEC_TABLES_H

#include "archive/codec/bytes.h"
#include "archive/codec/container.h"
#include "base/arena.h"
#include "model/model.h"

#include <tessera/model.h>

#define TESS_TABLE_COUNT 15u

// The tables after these have no chunk while they are empty.
#define TESS_REQUIRED_TABLES 5u

uint32_t tess_model_table_chunk(uint32_t table);
uint32_t tess_model_table_length(uint32_t table, const tess_model *model);

// Both name the record and the field that is not finite or names no choice. Reading takes its memory from `storage`.
tess_status tess_model_table_write(uint32_t table, const tess_model *model, tess_byte_writer *writer,
                                   tess_error *error);
tess_status tess_model_table_read(uint32_t table, uint32_t version, tess_cursor *cursor, tess_arena *storage,
                                  tess_model *model, tess_error *error);

// The chunk that holds a model's summary, its origin, its up axis and its loss.
void tess_summary_write(const tess_model_summary *summary, const tess_model *model, tess_byte_writer *writer);
tess_status tess_summary_read(uint32_t version, tess_cursor *cursor, tess_arena *storage, tess_model_summary *summary,
                              tess_model *model, tess_error *error);

// Checks that a model's parts fit together, both before it is baked and after it is read.

// That each index in the tables names something.
tess_status tess_check_references(const tess_model *model, tess_error *error);

// That a mesh with materials has one for each slot of its geometry.
tess_status tess_check_material_slots(const tess_model_mesh *mesh, uint32_t slots, tess_error *error);

#endif
