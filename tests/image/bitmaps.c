// TGA and BMP.
#include "texture.h"

#define RED 0xFF0000FF
#define GREEN 0x00FF00FF
#define BLUE 0x0000FFFF
#define BLACK 0x000000FF

// Two pixels by two, after a remark of three bytes. A palette has two entries of 24 bits, from the index 5.
static file_bytes write_tga(uint8_t type, uint8_t bits, uint8_t descriptor, const uint8_t *data, size_t size) {
    const bool has_palette = type % 8 == 1;
    file_bytes file = {0};
    PUT(&file, 1, 3, has_palette, type, 5, 0, 2, 0, 24, 0, 0, 0, 0, 2, 0, 2, 0, bits, descriptor, 'a', 'b', 'c');
    put_bytes(&file, "\0\0\xFF\xFF\0\0", has_palette ? 6 : 0);
    put_bytes(&file, data, size);
    write_bytes("image", file.data, file.size);
    return file;
}

TEST(tga_from_each_corner) {
    write_tga(3, 8, 0x00, BYTES(1, 2, 3, 4));
    ASSERT_TEXTURE(2, 0x030303FF, 0x040404FF, 0x010101FF, 0x020202FF);
    write_tga(3, 8, 0x10, BYTES(1, 2, 3, 4));
    ASSERT_TEXTURE(2, 0x040404FF, 0x030303FF, 0x020202FF, 0x010101FF);
    write_tga(3, 8, 0x20, BYTES(1, 2, 3, 4));
    ASSERT_TEXTURE(2, 0x010101FF, 0x020202FF, 0x030303FF, 0x040404FF);
    write_tga(3, 8, 0x30, BYTES(1, 2, 3, 4));
    ASSERT_TEXTURE(2, 0x020202FF, 0x010101FF, 0x040404FF, 0x030303FF);
}

// Each run goes on into the second row.
TEST(tga_of_each_type) {
    write_tga(10, 24, 0x20, BYTES(0x82, 1, 2, 3, 0, 4, 5, 6));
    ASSERT_TEXTURE(2, 0x030201FF, 0x030201FF, 0x030201FF, 0x060504FF);
    write_tga(10, 16, 0x20, BYTES(0x82, 0x00, 0x7C, 0, 0x1F, 0x80));
    ASSERT_TEXTURE(2, RED, RED, RED, BLUE);
    write_tga(11, 16, 0x28, BYTES(0, 1, 2, 0x82, 3, 4));
    ASSERT_TEXTURE(2, 0x01010102, 0x03030304, 0x03030304, 0x03030304);
    write_tga(1, 8, 0x20, BYTES(5, 6, 6, 5));
    ASSERT_TEXTURE(2, RED, BLUE, BLUE, RED);
    write_tga(9, 16, 0x20, BYTES(0x83, 6, 0));
    ASSERT_TEXTURE(2, BLUE, BLUE, BLUE, BLUE);
}

static void write_tga_with_attributes(uint8_t type) {
    file_bytes file = write_tga(10, 32, 0x28, BYTES(0x83, 0, 0, 51, 51));
    const size_t extension = file.size;
    put_bytes(&file, (const uint8_t[494]){0xEF, 1}, 494);
    PUT(&file, 1, type);
    PUT(&file, 4, extension, 0);
    put_bytes(&file, "TRUEVISION-XFILE.", 18);
    write_bytes("image", file.data, file.size);
}

TEST(tga_alpha_counts_only_where_it_is_meant) {
    write_tga(10, 32, 0x20, BYTES(0x82, 0, 0, 255, 0, 0, 0, 0, 255, 7));
    ASSERT_TEXTURE(2, 0xFF000000, 0xFF000000, 0xFF000000, 0xFF000007);
    write_tga(10, 32, 0x28, BYTES(0x83, 0, 0, 255, 0));
    ASSERT_TEXTURE(2, RED, RED, RED, RED);
    write_tga(10, 16, 0x21, BYTES(0x82, 0x00, 0x7C, 0, 0x1F, 0x80));
    ASSERT_TEXTURE(2, 0xFF000000, 0xFF000000, 0xFF000000, BLUE);
    const uint32_t pixels[] = {0x330000FF, 0x33000033, 0xFF000033};
    for (uint8_t type = 2; type <= 4; type++) {
        write_tga_with_attributes(type);
        assert_int_equal(pixel_at(load(write_model())->images, 0), pixels[type - 2]);
    }
}

TEST(tga_damage) {
    write_tga(3, 8, 0, BYTES(1, 2, 3));
    assert_left_out("TGA that is cut short");
    write_tga(11, 8, 0, BYTES(0x82, 1));
    assert_left_out("TGA that is cut short");
    write_tga(1, 8, 0, BYTES(5, 6, 4, 5));
    assert_left_out("its palette lacks");
}

typedef struct bmp_desc {
    uint32_t header_bytes, width;
    int32_t height;
    uint32_t bits, compression;
    uint32_t table[4]; // Masks, or the palette.
} bmp_desc;

static void write_bmp(bmp_desc desc, const uint8_t *data, size_t size) {
    const bool is_core = desc.header_bytes == 12;
    const size_t start = 14 + desc.header_bytes + (is_core ? 12 : desc.header_bytes == 40 ? 16 : 0);
    file_bytes file = {.data = "BM", .size = 2};
    PUT(&file, 4, start + size, 0, start, desc.header_bytes);
    PUT(&file, is_core ? 2 : 4, desc.width, (uint32_t)desc.height);
    PUT(&file, 2, 1, desc.bits);
    if (!is_core) {
        PUT(&file, 4, desc.compression, 0, 0, 0, 0, 0);
    }
    PUT(&file, is_core ? 3 : 4, desc.table[0], desc.table[1], desc.table[2], desc.table[3]);
    file.size = start;
    put_bytes(&file, data, size);
    write_bytes("image", file.data, file.size);
}

#define PALETTE \
    { 0, 0xFF0000, 0xFF00, 0xFF }

TEST(bmp_with_a_palette) {
    write_bmp((bmp_desc){12, 3, 2, 1, 0, PALETTE}, BYTES(0xA0, 0, 0, 0, 0x40));
    ASSERT_TEXTURE(3, BLACK, RED, BLACK, RED, BLACK, RED);
    write_bmp((bmp_desc){40, 3, 1, 4, 0, PALETTE}, BYTES(0x12, 0x30, 0, 0));
    ASSERT_TEXTURE(3, RED, GREEN, BLUE);
    write_bmp((bmp_desc){40, 1, -2, 8, 0, PALETTE}, BYTES(3, 0, 0, 0, 200, 0, 0, 0));
    ASSERT_TEXTURE(1, BLUE, BLACK);
}

TEST(bmp_with_runs) {
    write_bmp((bmp_desc){40, 3, 2, 8, 1, PALETTE}, BYTES(4, 1, 0, 0, 0, 3, 3, 2, 1, 0, 0, 1));
    ASSERT_TEXTURE(3, BLUE, GREEN, RED, RED, RED, RED);
    write_bmp((bmp_desc){40, 4, 2, 4, 2, PALETTE}, BYTES(0, 3, 0x12, 0x30, 0, 0, 0, 2, 1, 0, 3, 0x23, 0, 1));
    ASSERT_TEXTURE(4, 0, GREEN, BLUE, GREEN, RED, GREEN, BLUE, 0);
}

TEST(bmp_with_colours) {
    write_bmp((bmp_desc){40, 1, 2, 24, 0, {0}}, BYTES(1, 2, 3, 0, 4, 5, 6, 0));
    ASSERT_TEXTURE(1, 0x060504FF, 0x030201FF);
    write_bmp((bmp_desc){40, 2, 1, 16, 0, {0}}, BYTES(0xE0, 0x03, 0x10, 0));
    ASSERT_TEXTURE(2, GREEN, 0x000084FF);
    write_bmp((bmp_desc){40, 2, 1, 16, 3, {0xF800, 0x07E0, 0x1F, 0xFFFF}}, BYTES(0xE0, 0x07, 0, 0xF8));
    ASSERT_TEXTURE(2, GREEN, RED);
    write_bmp((bmp_desc){40, 1, 1, 32, 0, {0}}, BYTES(1, 2, 3, 0));
    ASSERT_TEXTURE(1, 0x030201FF);
    write_bmp((bmp_desc){124, 1, 1, 32, 3, {0xFF000000, 0xFF0000, 0xFF00, 0xFF}}, BYTES(1, 2, 3, 4));
    ASSERT_TEXTURE(1, 0x04030201);
}

TEST(bmp_damage) {
    write_bmp((bmp_desc){40, 1, 2, 24, 0, {0}}, BYTES(1, 2, 3, 0, 4, 5));
    assert_left_out("BMP that is damaged or cut short");
    write_bmp((bmp_desc){40, 3, 2, 8, 1, PALETTE}, BYTES(3, 1, 0, 0, 0, 3, 3));
    assert_left_out("BMP that is damaged or cut short");
    write_bmp((bmp_desc){40, UINT32_MAX, INT32_MIN, 32, 0, {0}}, BYTES(0));
    assert_left_out("BMP that is damaged or cut short");
    write_bmp((bmp_desc){40, 1, 1, 0, 4, {0}}, BYTES(0));
    assert_left_out("compression 4");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        IN_FOLDER(tga_from_each_corner),
        IN_FOLDER(tga_of_each_type),
        IN_FOLDER(tga_alpha_counts_only_where_it_is_meant),
        IN_FOLDER(tga_damage),
        IN_FOLDER(bmp_with_a_palette),
        IN_FOLDER(bmp_with_runs),
        IN_FOLDER(bmp_with_colours),
        IN_FOLDER(bmp_damage),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
