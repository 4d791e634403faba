#include "pictures.h"

#include "arrays.h"
#include "harness.h"

#include <png.h>
#include <string.h>

picture read_png(const char *path) {
    png_image png = {.version = PNG_IMAGE_VERSION};
    if (!png_image_begin_read_from_file(&png, path)) {
        fail_msg("%s: %s", path, png.message);
    }
    png.format = PNG_FORMAT_RGBA;
    uint8_t *pixels = harness_allocate((size_t)png.width * png.height * 4);
    assert_true(png_image_finish_read(&png, NULL, pixels, 0, NULL));
    return (picture){png.width, png.height, pixels};
}

picture read_pfm(const char *path) {
    const array depth = read_any_pfm(path);
    assert_int_equal(depth.channels, 1);
    return (picture){depth.width, depth.height, depth.bytes};
}

static const uint8_t *pixel_at(picture image, uint32_t x, uint32_t y) {
    assert_true(x < image.width && y < image.height);
    return image.pixels + ((size_t)y * image.width + x) * 4;
}

uint32_t colour_at(picture image, uint32_t x, uint32_t y) {
    const uint8_t *pixel = pixel_at(image, x, y);
    return (uint32_t)pixel[0] << 24 | (uint32_t)pixel[1] << 16 | (uint32_t)pixel[2] << 8 | pixel[3];
}

int red_at(picture image, uint32_t x, uint32_t y) {
    return (int)(colour_at(image, x, y) >> 24);
}

int green_at(picture image, uint32_t x, uint32_t y) {
    return (int)(colour_at(image, x, y) >> 16 & 255);
}

int blue_at(picture image, uint32_t x, uint32_t y) {
    return (int)(colour_at(image, x, y) >> 8 & 255);
}

uint32_t id_at(picture image, uint32_t x, uint32_t y) {
    const uint8_t *pixel = pixel_at(image, x, y);
    return pixel[0] + 256u * pixel[1] + 65536u * pixel[2] + 16777216u * (255u - pixel[3]);
}

float depth_at(picture image, uint32_t x, uint32_t y) {
    float depth = 0.0f;
    memcpy(&depth, pixel_at(image, x, y), sizeof depth);
    return depth;
}

uint32_t count_colour(picture image, uint32_t colour) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < image.width * image.height; i++) {
        count += colour_at(image, i % image.width, i / image.width) == colour ? 1 : 0;
    }
    return count;
}
