// A small model whose texture is the file "image".
#ifndef TESS_TESTS_IMAGE_TEXTURE_H
#define TESS_TESTS_IMAGE_TEXTURE_H

#include "harness.h"

#include <string.h>

static inline const char *write_model(void) {
    return write_triangle_gltf(true,
                               "'nodes': [{'mesh': 0}], 'images': [{'uri': 'image'}], 'textures': [{'source': 0}],"
                               "'materials': [{'pbrMetallicRoughness': {'baseColorTexture': {'index': 0}}}]");
}

// As 0xRRGGBBAA.
static inline uint32_t pixel_at(const tess_image *image, size_t index) {
    const uint8_t *pixel = image->pixels + 4 * index;
    return (uint32_t)pixel[0] << 24 | (uint32_t)pixel[1] << 16 | (uint32_t)pixel[2] << 8 | pixel[3];
}

static inline void assert_texture(uint32_t width, const uint32_t *pixels, size_t count) {
    const tess_image *image = load(write_model())->images;
    assert_int_equal(image->width, width);
    assert_int_equal(image->height, count / width);
    for (size_t i = 0; i < count; i++) {
        assert_int_equal(pixel_at(image, i), pixels[i]);
    }
}
#define ASSERT_TEXTURE(width, ...) \
    assert_texture(width, (const uint32_t[]){__VA_ARGS__}, TESS_COUNT(((const uint32_t[]){__VA_ARGS__})))

static inline void assert_left_out(const char *words) {
    const tess_model *model = load_warning_of(write_model(), words);
    assert_non_null(strstr(model->loss, "'image'"));
    assert_int_equal(model->image_count, 0);
}

static inline void cut_short(size_t by) {
    size_t size = 0;
    const uint8_t *data = read_file("image", &size);
    write_bytes("image", data, size - by);
}

// A file in the making.
typedef struct file_bytes {
    uint8_t data[8192];
    size_t size;
} file_bytes;

static inline void put_bytes(file_bytes *file, const void *data, size_t size) {
    assert_true(size <= sizeof file->data - file->size);
    memcpy(file->data + file->size, data, size);
    file->size += size;
}

// Little-endian, in `size` bytes each.
static inline void put_numbers(file_bytes *file, size_t size, const uint64_t *numbers, size_t count) {
    for (size_t i = 0; i < count * size; i++) {
        put_bytes(file, &(uint8_t){(uint8_t)(numbers[i / size] >> 8 * (i % size))}, 1);
    }
}
#define PUT(file, size, ...) \
    put_numbers(file, size, (const uint64_t[]){__VA_ARGS__}, TESS_COUNT(((const uint64_t[]){__VA_ARGS__})))

// A pointer and a size, as two arguments.
#define BYTES(...) (const uint8_t[]){__VA_ARGS__}, sizeof((const uint8_t[]){__VA_ARGS__})

#endif
