// Panoramas: Radiance pictures and OpenEXR.
#include "texture.h"

#include <math.h>
#include <stdio.h>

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

// Black, but for one pixel of 2^20 at (9001, 3). The older runs count in bytes, the lower first.
TEST(a_huge_panorama_is_reduced_and_keeps_its_power) {
    FILE *file = fopen("sky.hdr", "wb");
    assert_non_null(file);
    fputs("#?RADIANCE\n\n-Y 2100 +X 16384\n", file);
    static const uint8_t sunny[] = {0, 0,   0, 0, 1, 1, 1, 40, 1, 1,   1, 35, 128, 0,
                                    0, 149, 0, 0, 0, 0, 1, 1,  1, 213, 1, 1,  1,   28};
    for (size_t y = 0; y < 2100; y++) {
        if (y == 3) {
            fwrite(sunny, 1, sizeof sunny, file);
            continue;
        }
        fwrite("\2\2\100\0", 1, 4, file);
        for (size_t run = 0; run < 4 * 16384 / 64; run++) {
            fwrite("\300\0", 1, 2, file);
        }
    }
    assert_int_equal(fclose(file), 0);
    tess_hdr_image *image = NULL;
    assert_int_equal(tess_import_hdr("sky.hdr", NULL, &image, NULL), TESS_OK);
    assert_true(image->width == 8192 && image->height == 1050);
    ASSERT_FLOATS(image->pixels + 3 * (8192 + 4499), 0, 0, 0, 1 << 18, 0, 0, 0, 0, 0);
    tess_import_release_hdr(image);
}

static void put_attribute(file_bytes *file, const char *name, const char *type, size_t size) {
    put_bytes(file, name, strlen(name) + 1);
    put_bytes(file, type, strlen(type) + 1);
    PUT(file, 4, size);
}

// One row of two pixels, from (5, 7), as plain floats. `names` is sorted and ends with NULL; each has two `values`.
static const char *write_exr(const char *const *names, const float *values) {
    file_bytes channels = {0};
    size_t count = 0;
    for (; names[count] != NULL; count++) {
        put_bytes(&channels, names[count], strlen(names[count]) + 1);
        PUT(&channels, 4, 2, 0, 1, 1);
    }
    file_bytes file = {.data = "\x76\x2F\x31\1\2", .size = 8};
    put_attribute(&file, "channels", "chlist", channels.size + 1);
    put_bytes(&file, channels.data, channels.size + 1);
    put_attribute(&file, "compression", "compression", 1);
    PUT(&file, 1, 0);
    put_attribute(&file, "dataWindow", "box2i", 16);
    PUT(&file, 4, 5, 7, 6, 7);
    put_attribute(&file, "displayWindow", "box2i", 16);
    PUT(&file, 4, 5, 7, 6, 7);
    PUT(&file, 1, 0);
    PUT(&file, 8, file.size + 8);
    PUT(&file, 4, 7, 2 * count * sizeof *values);
    put_bytes(&file, values, 2 * count * sizeof *values);
    return write_bytes("sky.exr", file.data, file.size);
}

TEST(exr_channels_are_found) {
    const float values[] = {1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12};
    assert_pixels(write_exr((const char *[]){"A", "B", "G", "R", NULL}, values), 2, 1,
                  (const double[]){7, 5, 3, 8, 6, 4});
    assert_pixels(write_exr((const char *[]){"Y", NULL}, values), 2, 1, (const double[]){1, 1, 1, 2, 2, 2});
    const char *layers[] = {"L.AO.B", "L.AO.G", "L.AO.R", "L.Combined.B", "L.Combined.G", "L.Combined.R", NULL};
    assert_pixels(write_exr(layers, values), 2, 1, (const double[]){11, 9, 7, 12, 10, 8});
    assert_hdr_refused(write_exr((const char *[]){"Z", NULL}, values), TESS_ERROR_UNSUPPORTED, "R, G and B");
}

TEST(exr_values_that_are_no_light_do_no_harm) {
    const float values[] = {NAN, -1, INFINITY, -INFINITY, 1e6f, 0.5f};
    assert_pixels(write_exr((const char *[]){"B", "G", "R", NULL}, values), 2, 1,
                  (const double[]){1e6, 65504, 0, 0.5, 0, 0});
}

TEST(exr_in_compressed_tiles) {
    double expected[3 * 20 * 18];
    for (int i = 0; i < 20 * 18; i++) {
        const int row = i / 20;
        memcpy(expected + 3 * i, (const double[]){i % 20, row, 0.5}, 3 * sizeof *expected);
    }
    assert_pixels(case_path("images/tiles.exr"), 20, 18, expected);
    size_t size = 0;
    const uint8_t *file = read_file(case_path("images/tiles.exr"), &size);
    assert_hdr_refused(write_bytes("sky.exr", file, size - 1), TESS_ERROR_MALFORMED, "pixels are damaged or cut short");
    assert_hdr_refused(write_bytes("sky.exr", file, 30), TESS_ERROR_MALFORMED, "header is damaged or cut short");
}

TEST(a_texture_is_srgb_for_colours_and_linear_for_data) {
    write_exr((const char *[]){"B", "G", "R", NULL}, (const float[]){1, 9, 0.5f, NAN, 0.2f, -1});
    write_hdr("#?RADIANCE\n\n-Y 1 +X 1\n", BYTES(128, 0, 0, 128));
    assert_int_equal(rename("sky.exr", "image"), 0);
    ASSERT_TEXTURE(2, 0x7CBCFFFF, 0x0000FFFF);
    write_text("a.mtl", "newmtl a\nnorm image\nmap_Kd sky.hdr\n");
    const tess_model *model =
        load(write_text("a.obj", "mtllib a.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nusemtl a\nf 1/1 2/1 3/1\n"));
    assert_int_equal(sample(model, model->materials, TESS_MAP_NORMAL, 0, 0), 0x3380FFFF);
    assert_int_equal(sample(model, model->materials, TESS_MAP_BASE_COLOUR, 0, 0), 0xBC0000FF);
    cut_short(4);
    assert_left_out("damaged or cut short");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        IN_FOLDER(plain_pixels_in_each_orientation),
        IN_FOLDER(runs_of_both_kinds),
        IN_FOLDER(damage_is_refused),
        IN_FOLDER(a_huge_panorama_is_reduced_and_keeps_its_power),
        IN_FOLDER(exr_channels_are_found),
        IN_FOLDER(exr_values_that_are_no_light_do_no_harm),
        IN_FOLDER(exr_in_compressed_tiles),
        IN_FOLDER(a_texture_is_srgb_for_colours_and_linear_for_data),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
