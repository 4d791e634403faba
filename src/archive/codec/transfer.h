// A record's fields are listed once, in a function that either writes or reads them through these.
#ifndef TESS_ARCHIVE_CODEC_TRANSFER_H
#define TESS_ARCHIVE_CODEC_TRANSFER_H

#include "archive/codec/bytes.h"
#include "base/arena.h"

typedef struct tess_transfer {
    tess_byte_writer *writer; // Or else:
    tess_cursor *cursor;
    tess_arena *storage;
    uint32_t version; // Of the file.

    const char *field; // The first that is at fault,
    const char *fault; // and how.
    bool lacks_memory;
} tess_transfer;

void tess_transfer_require(tess_transfer *io, bool holds, const char *field, const char *fault);

// These two return the value that they were given to write, or that which they have read.
uint32_t tess_transfer_number(tess_transfer *io, uint32_t value, size_t size);
uint32_t tess_transfer_choice(tess_transfer *io, const char *field, uint32_t value, uint32_t last);

void tess_transfer_flag(tess_transfer *io, const char *field, bool *value);
void tess_transfer_floats(tess_transfer *io, const char *field, void *values, size_t count);
void tess_transfer_name(tess_transfer *io, const char **text);

#define TESS_TRANSFER_FLOATS(io, record, field, count) tess_transfer_floats((io), #field, &(record)->field, (count))

// Zeroed room for items that take at least `stored_size` each in the chunk, and one more.
void *tess_transfer_room(tess_transfer *io, uint64_t count, size_t stored_size, size_t size);

// A tess_model_material.
void tess_transfer_material(tess_transfer *io, void *record);

#endif
