// Looking for colours in a picture.
#ifndef TESTS_OVERLAY_PROBES_H
#define TESTS_OVERLAY_PROBES_H

#include "render/flat_light.h"

#define RED 0xFF0000FFu
#define GREEN 0xFF00FF00u
#define BLUE 0xFFFF0000u
#define WHITE 0xFFFFFFFFu
#define BLACK 0xFF000000u

static inline uint32_t packed_at(const picture *image, uint32_t x, uint32_t y) {
    const uint8_t *bytes = image->colour[(size_t)y * image->width + x];
    return bytes[0] | (uint32_t)bytes[1] << 8 | (uint32_t)bytes[2] << 16 | (uint32_t)bytes[3] << 24;
}

// The pixels of one colour. The ends are not included.
typedef struct patch {
    uint32_t count, left, top, right, bottom;
} patch;

static inline patch find_patch(const picture *image, uint32_t colour) {
    patch found = {.left = UINT32_MAX, .top = UINT32_MAX};
    for (uint32_t y = 0; y < image->height; y++) {
        for (uint32_t x = 0; x < image->width; x++) {
            if (packed_at(image, x, y) == colour) {
                found = (patch){found.count + 1, tess_min_u32(found.left, x), tess_min_u32(found.top, y),
                                tess_max_u32(found.right, x + 1), y + 1};
            }
        }
    }
    return found;
}

// The colour fills this rectangle, and shows nowhere else.
static inline void assert_patch(const picture *image, uint32_t colour, uint32_t x, uint32_t y, uint32_t width,
                                uint32_t height) {
    const patch found = find_patch(image, colour);
    assert_int_equal(found.left, x);
    assert_int_equal(found.top, y);
    assert_int_equal(found.right, x + width);
    assert_int_equal(found.bottom, y + height);
    assert_int_equal(found.count, width * height);
}

static inline bool has_pass(const picture *image, const char *name) {
    bool found = false;
    for (uint32_t pass = 0; pass < image->stats.pass_count; pass++) {
        found = found || strcmp(image->stats.passes[pass].name, name) == 0;
    }
    return found;
}

#endif
