// Reads the images that the tool writes.
#ifndef TESTS_TOOL_PICTURES_H
#define TESTS_TOOL_PICTURES_H

#include <stdint.h>

// Four bytes a pixel, top row first.
typedef struct picture {
    uint32_t width, height;
    const uint8_t *pixels;
} picture;

picture read_png(const char *path);
picture read_pfm(const char *path);

// As 0xRRGGBBAA.
uint32_t colour_at(picture image, uint32_t x, uint32_t y);

// From 0 to 255.
int red_at(picture image, uint32_t x, uint32_t y);
int green_at(picture image, uint32_t x, uint32_t y);
int blue_at(picture image, uint32_t x, uint32_t y);

uint32_t id_at(picture image, uint32_t x, uint32_t y);
float depth_at(picture image, uint32_t x, uint32_t y);

uint32_t count_colour(picture image, uint32_t colour);

#endif
