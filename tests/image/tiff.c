// TIFF textures.
#include "texture.h"

#include <tiffio.h>

static TIFF *begin_tiff(const char *mode, uint32_t width, uint32_t height, int photometric, int samples, int bits) {
    TIFF *tiff = TIFFOpen("image", mode);
    assert_non_null(tiff);
    TIFFSetField(tiff, TIFFTAG_IMAGEWIDTH, width);
    TIFFSetField(tiff, TIFFTAG_IMAGELENGTH, height);
    TIFFSetField(tiff, TIFFTAG_PHOTOMETRIC, photometric);
    TIFFSetField(tiff, TIFFTAG_SAMPLESPERPIXEL, samples);
    TIFFSetField(tiff, TIFFTAG_BITSPERSAMPLE, bits);
    TIFFSetField(tiff, TIFFTAG_PLANARCONFIG, PLANARCONFIG_CONTIG);
    TIFFSetField(tiff, TIFFTAG_COMPRESSION, COMPRESSION_LZW);
    return tiff;
}

// With a strip for each row.
static void finish_tiff(TIFF *tiff, void *samples) {
    TIFFSetField(tiff, TIFFTAG_ROWSPERSTRIP, 1);
    const tmsize_t size = TIFFStripSize(tiff);
    for (uint32_t strip = 0; strip < TIFFNumberOfStrips(tiff); strip++) {
        assert_int_equal(TIFFWriteEncodedStrip(tiff, strip, (uint8_t *)samples + strip * size, size), size);
    }
    TIFFClose(tiff);
}

static void write_with_extra_sample(uint16_t kind, uint8_t alpha) {
    TIFF *tiff = begin_tiff("w", 1, 1, PHOTOMETRIC_RGB, 4, 8);
    TIFFSetField(tiff, TIFFTAG_EXTRASAMPLES, 1, &kind);
    finish_tiff(tiff, (uint8_t[]){51, 10, 0, alpha});
}

TEST(alpha_becomes_straight) {
    write_with_extra_sample(EXTRASAMPLE_UNASSALPHA, 0);
    ASSERT_TEXTURE(1, 0x330A0000);
    write_with_extra_sample(EXTRASAMPLE_ASSOCALPHA, 51);
    ASSERT_TEXTURE(1, 0xFF320033);
    write_with_extra_sample(EXTRASAMPLE_UNSPECIFIED, 51);
    ASSERT_TEXTURE(1, 0x330A0033);
    write_with_extra_sample(EXTRASAMPLE_UNSPECIFIED, 0);
    ASSERT_TEXTURE(1, 0x330A00FF);
}

TEST(wide_samples_in_planes_and_either_byte_order) {
    TIFF *tiff = begin_tiff("wb8", 1, 2, PHOTOMETRIC_RGB, 3, 16);
    TIFFSetField(tiff, TIFFTAG_PLANARCONFIG, PLANARCONFIG_SEPARATE);
    finish_tiff(tiff, (uint16_t[]){0x0100, 0x0200, 0x0300, 0x0400, 0x0500, 0xFFFF});
    ASSERT_TEXTURE(1, 0x010305FF, 0x0204FFFF);
    tiff = begin_tiff("w", 3, 1, PHOTOMETRIC_MINISBLACK, 1, 32);
    TIFFSetField(tiff, TIFFTAG_SAMPLEFORMAT, SAMPLEFORMAT_IEEEFP);
    finish_tiff(tiff, (float[]){-1.0f, 0.2f, 7.0f});
    ASSERT_TEXTURE(3, 0x000000FF, 0x333333FF, 0xFFFFFFFF);
}

TEST(grey_and_palettes_from_the_bottom) {
    TIFF *tiff = begin_tiff("w", 1, 2, PHOTOMETRIC_MINISWHITE, 2, 8);
    TIFFSetField(tiff, TIFFTAG_EXTRASAMPLES, 1, &(uint16_t){EXTRASAMPLE_UNASSALPHA});
    TIFFSetField(tiff, TIFFTAG_ORIENTATION, ORIENTATION_BOTLEFT);
    finish_tiff(tiff, (uint8_t[]){1, 2, 3, 4});
    ASSERT_TEXTURE(1, 0xFCFCFC04, 0xFEFEFE02);
    tiff = begin_tiff("w", 2, 2, PHOTOMETRIC_PALETTE, 1, 1);
    TIFFSetField(tiff, TIFFTAG_COLORMAP, (uint16_t[2]){0xFFFF}, (uint16_t[2]){0, 0x8080}, (uint16_t[2]){0});
    TIFFSetField(tiff, TIFFTAG_ORIENTATION, ORIENTATION_BOTLEFT);
    finish_tiff(tiff, (uint8_t[]){0x80, 0x00});
    ASSERT_TEXTURE(2, 0xFF0000FF, 0xFF0000FF, 0x008000FF, 0xFF0000FF);
}

TEST(tiles_that_hang_over_the_edges) {
    TIFF *tiff = begin_tiff("w", 18, 17, PHOTOMETRIC_MINISBLACK, 1, 8);
    TIFFSetField(tiff, TIFFTAG_TILEWIDTH, 16);
    TIFFSetField(tiff, TIFFTAG_TILELENGTH, 16);
    for (uint32_t tile = 0; tile < 4; tile++) {
        uint8_t greys[256];
        for (uint32_t i = 0; i < sizeof greys; i++) {
            greys[i] = (uint8_t)(16 * (tile % 2) + i % 16 + 7 * (16 * (tile / 2) + i / 16));
        }
        assert_int_equal(TIFFWriteEncodedTile(tiff, tile, greys, sizeof greys), sizeof greys);
    }
    TIFFClose(tiff);
    const tess_image *image = load(write_model())->images;
    for (size_t i = 0; i < 18 * 17; i++) {
        assert_int_equal(pixel_at(image, i), (i % 18 + 7 * (i / 18)) * 0x01010100 + 0xFF);
    }
}

TEST(damage_is_named) {
    write_with_extra_sample(EXTRASAMPLE_UNASSALPHA, 0);
    size_t size = 0;
    uint8_t *file = read_file("image", &size);
    write_bytes("image", file, 40);
    assert_left_out("TIFF that cannot be decoded");
    memset(file + 8, 0xFF, 4);
    write_bytes("image", file, size);
    assert_left_out("TIFF that cannot be decoded");
}

TEST(sideways_images_are_turned_upright) {
    // The file's rows are 1 2 3 and 4 5 6.
    static const uint8_t upright[4][6] = {
        {1, 4, 2, 5, 3, 6}, {4, 1, 5, 2, 6, 3}, {6, 3, 5, 2, 4, 1}, {3, 6, 2, 5, 1, 4}};
    for (int turn = 0; turn < 4; turn++) {
        TIFF *tiff = begin_tiff("w", 3, 2, PHOTOMETRIC_MINISBLACK, 1, 8);
        TIFFSetField(tiff, TIFFTAG_ORIENTATION, ORIENTATION_LEFTTOP + turn);
        finish_tiff(tiff, (uint8_t[]){1, 2, 3, 4, 5, 6});
        uint32_t pixels[6];
        for (size_t i = 0; i < TESS_COUNT(pixels); i++) {
            pixels[i] = upright[turn][i] * 0x01010100u + 0xFF;
        }
        assert_texture(2, pixels, TESS_COUNT(pixels));
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        IN_FOLDER(alpha_becomes_straight),
        IN_FOLDER(wide_samples_in_planes_and_either_byte_order),
        IN_FOLDER(grey_and_palettes_from_the_bottom),
        IN_FOLDER(tiles_that_hang_over_the_edges),
        IN_FOLDER(damage_is_named),
        IN_FOLDER(sideways_images_are_turned_upright),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
