#include "documents.h"

const char *joined(const char *list, const char *item) {
    return list != NULL ? text_of("%s, %s", list, item) : item;
}

void add_accessor(document *file, const void *data, size_t size, const char *view, const char *accessor) {
    const size_t index = file->count++;
    const char *name = write_bytes(text_of("%zu.bin", index), data, size);
    file->buffers = joined(file->buffers, text_of("{'uri': '%s', 'byteLength': %zu}", name, size));
    file->views = joined(file->views, text_of("{'buffer': %zu, 'byteLength': %zu%s}", index, size, view));
    file->accessors = joined(file->accessors, text_of("{'bufferView': %zu, %s}", index, accessor));
}

const char *layout(int component, const char *type, size_t count) {
    return text_of("'componentType': %d, 'type': '%s', 'count': %zu", component, type, count);
}

const char *write_document(const document *file, const char *members) {
    return write_gltf(text_of("'buffers': [%s], 'bufferViews': [%s], 'accessors': [%s], %s", file->buffers, file->views,
                              file->accessors, members));
}

document triangle(void) {
    document file = {0};
    ADD(&file, float, layout(FLOAT, "VEC3", 3), 0, 0, 0, 1, 0, 0, 0, 1, 0);
    return file;
}
