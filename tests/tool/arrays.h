// Reads the NumPy, PFM and OpenEXR files that the tool writes, each by its own specification.
#ifndef TESTS_TOOL_ARRAYS_H
#define TESTS_TOOL_ARRAYS_H

#include <stddef.h>
#include <stdint.h>

// Top row first, with each pixel's channels together.
typedef struct array {
    uint32_t width, height, channels;
    char type; // 'f' for floats, 'u' for 32-bit labels, and 'b' for bytes.
    const uint8_t *bytes;
} array;

array read_npy(const char *path);
array read_any_pfm(const char *path);

// `names` has its channels in the order wanted, as in "R G B ", and it may have no others.
array read_exr(const char *path, const char *names);

double element_at(array image, uint32_t x, uint32_t y, uint32_t channel);

#endif
