#include "archive/codec/transfer.h"

#include "base/maths.h"

#include <string.h>

#define NO_NAME UINT32_MAX

void tess_transfer_require(tess_transfer *io, bool holds, const char *field, const char *fault) {
    if (!holds && io->field == NULL) {
        io->field = field;
        io->fault = fault;
    }
}

uint32_t tess_transfer_number(tess_transfer *io, uint32_t value, size_t size) {
    if (io->writer == NULL) {
        return tess_get(io->cursor, size);
    }
    tess_put(io->writer, value, size);
    return value;
}

uint32_t tess_transfer_choice(tess_transfer *io, const char *field, uint32_t value, uint32_t last) {
    const uint32_t chosen = tess_transfer_number(io, value, 1);
    tess_transfer_require(io, chosen <= last, field, "names no choice");
    return chosen;
}

void tess_transfer_flag(tess_transfer *io, const char *field, bool *value) {
    *value = tess_transfer_choice(io, field, *value, 1) != 0;
}

void tess_transfer_floats(tess_transfer *io, const char *field, void *values, size_t count) {
    for (char *place = values; count > 0; count--, place += sizeof(float)) {
        uint32_t bits;
        memcpy(&bits, place, sizeof bits);
        bits = tess_transfer_number(io, bits, sizeof bits);
        memcpy(place, &bits, sizeof bits);
        tess_transfer_require(io, isfinite(tess_bits_float(bits)), field, "is not finite");
    }
}

void *tess_transfer_room(tess_transfer *io, uint64_t count, size_t stored_size, size_t size) {
    if (!tess_cursor_holds(io->cursor, count, stored_size)) {
        return NULL;
    }
    void *items = tess_arena_allocate(io->storage, (size_t)count + 1, size);
    io->lacks_memory = io->lacks_memory || items == NULL;
    return items;
}

void tess_transfer_name(tess_transfer *io, const char **text) {
    const uint32_t length = tess_transfer_number(io, *text != NULL ? (uint32_t)strlen(*text) : NO_NAME, 4);
    if (length == NO_NAME) {
        return;
    }
    if (io->writer != NULL) {
        tess_put_bytes(io->writer, *text, length);
        return;
    }
    char *copy = tess_transfer_room(io, length, 1, 1);
    if (copy != NULL) {
        memcpy(copy, tess_get_bytes(io->cursor, length), length);
        tess_transfer_require(io, strlen(copy) == length, "name", "holds a zero byte");
    }
    *text = copy;
}
