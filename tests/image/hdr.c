// Radiance pictures.
#include "harness.h"

#include <string.h>

static const char *write_hdr(const char *header, const uint8_t *data, size_t size) {
    uint8_t file[512];
    uint8_t *body = (uint8_t *)stpcpy((char *)file, header);
    memcpy(body, data, size);
    return write_bytes("sky.hdr", file, strlen(header) + size);
}

static void assert_pixels(const char *path, uint32_t width, uint32_t height, const double *expected) {
    tess_hdr_image *image = NULL;
    assert_int_equal(tess_import_hdr(path, NULL, &image, NULL), TESS_OK);
    assert_true(image->width == width && image->height == height);
    assert_floats(image->pixels, expected, 3 * (size_t)width * height);
    tess_import_release_hdr(image);
}

static void assert_hdr_refused(const char *path, tess_status status, const char *words) {
    tess_hdr_image *image = NULL;
    tess_error error;
    assert_int_equal(tess_import_hdr(path, NULL, &image, &error), status);
    assert_non_null(strstr(error.message, words));
    assert_null(image);
}

static const uint8_t plain[] = {128, 64, 32, 129, 128, 0, 0, 140, 9, 9, 9, 0, 0, 0, 128, 128};
static const uint8_t runs[] = {2, 2, 0, 8, 136, 128, 2, 64, 32, 134, 0, 136, 0, 135, 129, 1, 130};

TEST(plain_pixels_in_each_orientation) {
    assert_pixels(write_hdr("#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 2 +X 2\n", plain, sizeof plain), 2, 2,
                  (const double[]){1, 0.5, 0.25, 2048, 0, 0, 0, 0, 0, 0, 0, 0.5});
    assert_pixels(write_hdr("#?RGBE\r\nEXPOSURE= 2\r\n\r\n+Y 2 -X 2\r\n", plain, sizeof plain), 2, 2,
                  (const double[]){0, 0, 0.25, 0, 0, 0, 1024, 0, 0, 0.5, 0.25, 0.125});
}

TEST(runs_of_both_kinds) {
    assert_pixels(write_hdr("#?RADIANCE\n\n-Y 1 +X 8\n", runs, sizeof runs), 8, 1,
                  (const double[]){1, 0.5, 0, 1, 0.25, 0, 1, 0, 0, 1, 0, 0, 1, 0, 0, 1, 0, 0, 1, 0, 0, 2, 0, 0});
    assert_pixels(write_hdr("#?RADIANCE\n\n-Y 1 +X 3\n", (const uint8_t[]){0, 128, 0, 129, 1, 1, 1, 2}, 8), 3, 1,
                  (const double[]){0, 1, 0, 0, 1, 0, 0, 1, 0});
}

TEST(damage_is_refused) {
    for (size_t size = 0; size < sizeof runs; size++) {
        assert_hdr_refused(write_hdr("#?RADIANCE\n\n-Y 1 +X 8\n", runs, size), TESS_ERROR_MALFORMED, "row 1 of 1");
    }
    assert_hdr_refused(write_hdr("#?RADIANCE\n\n-Y 1 +X 8\n", (const uint8_t[]){2, 2, 0, 8, 255, 1}, 6),
                       TESS_ERROR_MALFORMED, "row 1");
    assert_hdr_refused(write_hdr("#?RADIANCE\n\n-Y 30000 +X 30000\n", runs, 8), TESS_ERROR_MALFORMED, "cannot hold");
    assert_hdr_refused(write_hdr("#?RADIANCE\n\n-Y 0 +X 8\n", runs, 8), TESS_ERROR_MALFORMED, "-Y HEIGHT +X WIDTH");
    assert_hdr_refused(write_hdr("#?RADIANCE\nFORMAT=32-bit_rle_xyze\n\n-Y 1 +X 1\n", plain, 4), TESS_ERROR_UNSUPPORTED,
                       "RGBE");
    assert_hdr_refused(case_path("concave_u.obj"), TESS_ERROR_UNSUPPORTED, "not a Radiance picture");
    assert_hdr_refused("absent.hdr", TESS_ERROR_FILE, "absent.hdr");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        IN_FOLDER(plain_pixels_in_each_orientation),
        IN_FOLDER(runs_of_both_kinds),
        IN_FOLDER(damage_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
