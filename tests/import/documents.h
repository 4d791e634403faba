// Small glTF files, put together accessor by accessor.
#ifndef TESS_TESTS_IMPORT_DOCUMENTS_H
#define TESS_TESTS_IMPORT_DOCUMENTS_H

#include "harness.h"

enum {
    INT8 = 5120,
    UINT8 = 5121,
    INT16 = 5122,
    UINT16 = 5123,
    UINT32 = 5125,
    FLOAT = 5126
};

// Accessors in the making, each with a buffer and a view of the same index.
typedef struct document {
    size_t count;
    const char *buffers, *views, *accessors;
} document;

// `list` may be NULL.
const char *joined(const char *list, const char *item);

void add_accessor(document *file, const void *data, size_t size, const char *view, const char *accessor);
const char *layout(int component, const char *type, size_t count);

#define ADD(file, element, accessor, ...) \
    add_accessor(file, (const element[]){__VA_ARGS__}, sizeof((const element[]){__VA_ARGS__}), "", accessor)

const char *write_document(const document *file, const char *members);

// Accessor 0 is a triangle in the XY plane.
document triangle(void);

#endif
