// PNG, JPEG and WebP, each as the texture of a small model.
#include "texture.h"

#include <stdio.h>
#include <stdlib.h>

#include <jpeglib.h>
#include <png.h>
#include <webp/encode.h>
#include <zlib.h>

static uint32_t load_pixel(float u, float v) {
    const tess_model *model = load(write_model());
    return sample(model, model->materials, TESS_MAP_BASE_COLOUR, u, v);
}

// Two rows of two pixels, marked as linear, which must not change them.
static void write_odd_png(int depth, int type, int interlace, const uint8_t *top, const uint8_t *bottom) {
    FILE *file = fopen("image", "wb");
    assert_non_null(file);
    png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, NULL, NULL, NULL);
    png_infop info = png_create_info_struct(png);
    png_init_io(png, file);
    png_set_IHDR(png, info, 2, 2, depth, type, interlace, PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
    png_set_gAMA(png, info, 1.0);
    if (type == PNG_COLOR_TYPE_PALETTE) {
        png_set_PLTE(png, info, (const png_color[]){{1, 2, 3}, {4, 5, 6}}, 2);
        png_set_tRNS(png, info, (const png_byte[]){255, 7}, 2, NULL);
    }
    png_write_info(png, info);
    png_write_image(png, (png_bytep[]){(png_bytep)top, (png_bytep)bottom});
    png_write_end(png, info);
    png_destroy_write_struct(&png, &info);
    assert_int_equal(fclose(file), 0);
}

TEST(every_kind_of_png_becomes_rgba_unchanged) {
    const uint8_t zeros[16] = {0};
    write_odd_png(8, PNG_COLOR_TYPE_RGB, PNG_INTERLACE_ADAM7, zeros, (const uint8_t[]){0, 0, 0, 0x10, 0x80, 0xC0});
    assert_int_equal(load_pixel(1, 1), 0x1080C0FF);
    assert_int_equal(load_pixel(1, 0), 0x000000FF);
    write_odd_png(16, PNG_COLOR_TYPE_GRAY_ALPHA, PNG_INTERLACE_NONE, zeros,
                  (const uint8_t[]){0, 0, 0, 0, 0x40, 0x40, 0x80, 0x80});
    assert_int_equal(load_pixel(1, 1), 0x40404080);
    write_odd_png(1, PNG_COLOR_TYPE_GRAY, PNG_INTERLACE_NONE, zeros, (const uint8_t[]){0x40});
    assert_int_equal(load_pixel(1, 1), 0xFFFFFFFF);
    write_odd_png(2, PNG_COLOR_TYPE_PALETTE, PNG_INTERLACE_NONE, zeros, (const uint8_t[]){0x10});
    assert_int_equal(load_pixel(1, 1), 0x04050607);
    assert_int_equal(load_pixel(0, 1), 0x010203FF);
}

// Sixteen pixels square: the top half is one colour and the bottom half black. Its EXIF says to turn it over.
static void write_jpeg(int channels, bool is_progressive) {
    FILE *file = fopen("image", "wb");
    assert_non_null(file);
    struct jpeg_error_mgr errors;
    struct jpeg_compress_struct jpeg = {.err = jpeg_std_error(&errors)};
    jpeg_create_compress(&jpeg);
    jpeg_stdio_dest(&jpeg, file);
    jpeg.image_width = 16;
    jpeg.image_height = 16;
    jpeg.input_components = channels;
    jpeg.in_color_space = channels == 1 ? JCS_GRAYSCALE : channels == 3 ? JCS_RGB : JCS_CMYK;
    jpeg_set_defaults(&jpeg);
    if (is_progressive) {
        jpeg_simple_progression(&jpeg);
    }
    jpeg_start_compress(&jpeg, TRUE);
    static const char upside_down[] = "Exif\0\0II*\0\10\0\0\0\1\0\22\1\3\0\1\0\0\0\3\0\0\0\0\0\0\0";
    jpeg_write_marker(&jpeg, JPEG_APP0 + 1, (const JOCTET *)upside_down, sizeof upside_down - 1);
    for (int y = 0; y < 16; y++) {
        uint8_t row[64] = {0};
        for (int x = 0; x < 16 && y < 8; x++) {
            row[4 * x + 3] = channels == 4 ? UINT8_MAX : row[4 * x + 3]; // No black ink, as Adobe stores it.
            row[x * channels] = 0xD0;
        }
        jpeg_write_scanlines(&jpeg, (JSAMPROW[]){row}, 1);
    }
    jpeg_finish_compress(&jpeg);
    jpeg_destroy_compress(&jpeg);
    assert_int_equal(fclose(file), 0);
}

TEST(jpeg_in_colour_inks_and_grey) {
    write_jpeg(3, false);
    assert_int_equal(load_pixel(0, 0) & 0xE0E0E0FF, 0xC00000FF);
    write_jpeg(4, false);
    assert_int_equal(load_pixel(0, 0) & 0xE0E0E0FF, 0xC00000FF);
    write_jpeg(1, true);
    assert_int_equal(load_pixel(0, 0) & 0xE0E0E0FF, 0xC0C0C0FF);
    assert_int_equal(load_pixel(0, 1) & 0xE0E0E0FF, 0x000000FF);
}

static void write_webp(void) {
    uint8_t *file = NULL;
    const size_t size = WebPEncodeLosslessRGBA((const uint8_t[]){1, 2, 3, 4, 5, 6, 7, 8}, 1, 2, 4, &file);
    write_bytes("image", file, size);
    WebPFree(file);
}

TEST(webp_with_alpha) {
    write_webp();
    assert_int_equal(load_pixel(0, 1), 0x05060708);
}

TEST(a_bad_image_is_named_and_the_model_loads) {
    assert_left_out("No such file");
    write_text("image", "Some words");
    assert_left_out("not PNG, JPEG, WebP");
    write_png("image", 1, 1, (const uint8_t[]){1, 2, 3, 4});
    cut_short(22);
    assert_left_out("damaged PNG");
    write_jpeg(3, false);
    cut_short(12);
    assert_left_out("JPEG that cannot be decoded");
    write_webp();
    cut_short(8);
    assert_left_out("damaged or animated WebP");
}

static void write_png_that_claims(uint32_t side) {
    size_t size = 0;
    uint8_t *file = read_file(write_png("image", 1, 1, (const uint8_t[]){1, 2, 3, 4}), &size);
    png_save_uint_32(file + 16, side);
    png_save_uint_32(file + 20, side);
    png_save_uint_32(file + 29, (png_uint_32)crc32(0, file + 12, 17));
    write_bytes("image", file, size);
}

TEST(a_claimed_size_is_not_believed) {
    write_png_that_claims(100000);
    assert_left_out("a side may be from 1 to 65536");
    write_png_that_claims(16384);
    assert_left_out("claims 16384 by 16384 pixels");
}

TEST(a_side_that_is_too_long_is_averaged_down) {
    static uint8_t pixels[2][2 * TESS_MAX_TEXTURE_SIZE][4];
    memcpy(pixels[1][2], (const uint8_t[]){10, 20, 30, 255, 20, 40, 60, 255}, 8);
    write_png("image", 2 * TESS_MAX_TEXTURE_SIZE, 2, (const uint8_t *)pixels);
    const tess_model *model = load_warning_of(write_model(), "reduced from 32768 by 2 pixels to 16384 by 2");
    assert_null(model->loss);
    assert_int_equal(pixel_at(model->images, TESS_MAX_TEXTURE_SIZE + 1), 0x0F1E2DFF);
    assert_int_equal(pixel_at(model->images, TESS_MAX_TEXTURE_SIZE + 2), 0);
}

// The same picture in each lossless format.
TEST(files_from_other_programs) {
    const tess_image *png = load(data_path("images/png.gltf"))->images;
    static const char *const names[] = {"images/tga.obj", "images/bmp.obj", "images/tiff.obj"};
    for (size_t i = 0; i < TESS_COUNT(names); i++) {
        const tess_image *image = load(data_path(names[i]))->images;
        assert_true(image->width == png->width && image->height == png->height);
        for (size_t pixel = 0; pixel < (size_t)png->width * png->height; pixel++) {
            assert_int_equal(pixel_at(image, pixel) >> 8, pixel_at(png, pixel) >> 8);
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        IN_FOLDER(every_kind_of_png_becomes_rgba_unchanged),
        IN_FOLDER(jpeg_in_colour_inks_and_grey),
        IN_FOLDER(webp_with_alpha),
        IN_FOLDER(a_bad_image_is_named_and_the_model_loads),
        IN_FOLDER(a_claimed_size_is_not_believed),
        IN_FOLDER(a_side_that_is_too_long_is_averaged_down),
        IN_FOLDER(files_from_other_programs),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
