// KTX2 textures. Each CRC is that of the RGBA which Basis Universal's own transcoder makes of the same bytes.
#include "texture.h"

#include <zlib.h>
#include <zstd.h>

enum {
    MODEL_UASTC = 166,
    UASTC_RGBA = 3,
    UASTC_RRRG = 5
};

typedef struct ktx2_desc {
    uint32_t format, width, height, faces, scheme;
    uint8_t model, flags, channel;
    const char *key, *value;
} ktx2_desc;

static void write_ktx2(ktx2_desc desc, const void *level, size_t size) {
    const size_t entry_size = desc.key != NULL ? strlen(desc.key) + strlen(desc.value) + 2 : 0;
    file_bytes file = {0};
    put_bytes(&file, "\xABKTX 20\xBB\r\n\x1A\n", 12);
    PUT(&file, 4, desc.format, 1, desc.width, desc.height, 0, 0, desc.faces, 1, desc.scheme, 104, 44, 148,
        4 + entry_size);
    PUT(&file, 8, 0, 0, 152 + entry_size, size, size);
    PUT(&file, 4, 44, 0, 40 << 16 | 2, desc.model | (uint32_t)desc.flags << 24, 0, 0, 0, (uint32_t)desc.channel << 24,
        0, 0, 0, entry_size);
    if (desc.key != NULL) {
        put_bytes(&file, desc.key, strlen(desc.key) + 1);
        put_bytes(&file, desc.value, strlen(desc.value) + 1);
    }
    put_bytes(&file, level, size);
    write_bytes("image", file.data, file.size);
}

static uint8_t *copy_case(const char *name, size_t *size) {
    uint8_t *data = read_file(case_path(text_of("images/%s", name)), size);
    write_bytes("image", data, *size);
    return data;
}

static void assert_crc(const tess_image *image, uint32_t crc) {
    assert_int_equal(crc32(0, image->pixels, 4 * image->width * image->height), crc);
}

TEST(encoded_files_match_the_reference_transcoder) {
    static const struct {
        const char *name;
        uint32_t crc;
    } files[] = {{"etc1s.ktx2", 0xBAB2E571},      {"etc1s_alpha_mips.ktx2", 0x94FF8576},
                 {"etc1s_grey.ktx2", 0xD4B66A90}, {"etc1s_runs.ktx2", 0x2955EA95},
                 {"uastc.ktx2", 0xDEF9B3DC},      {"uastc_zstd_mips.ktx2", 0x21B4ACD4}};
    for (size_t i = 0; i < TESS_COUNT(files); i++) {
        size_t size = 0;
        copy_case(files[i].name, &size);
        assert_crc(load(write_model())->images, files[i].crc);
    }
}

static void set_bits(uint8_t *block, uint32_t first, uint32_t count, uint32_t value) {
    for (uint32_t bit = first; bit < first + count; bit++, value /= 2) {
        block[bit / 8] = (uint8_t)((block[bit / 8] & ~(1u << bit % 8)) | (value % 2) << bit % 8);
    }
}

// 256 blocks of random bits for each mode, which go through all of its partitions.
TEST(every_uastc_mode_matches_the_reference_transcoder) {
    static const struct {
        uint32_t code, code_bits, pattern_place, pattern_bits, patterns, crc;
    } modes[] = {{0x01, 4, 0, 0, 1, 0xE66A17C9},   {0x35, 6, 0, 0, 1, 0x8E0CB311},   {0x1D, 5, 20, 5, 30, 0x8E085DE1},
                 {0x03, 5, 20, 4, 11, 0x7B5B5E8A}, {0x13, 5, 20, 5, 30, 0x2660B5E1}, {0x0B, 5, 0, 0, 1, 0xF177942C},
                 {0x1B, 5, 0, 0, 1, 0x2EC44CB5},   {0x07, 5, 20, 5, 19, 0xB35A8873}, {0x17, 5, 0, 0, 1, 0x3B0D449D},
                 {0x0F, 5, 28, 5, 30, 0x9FC4F522}, {0x02, 3, 0, 0, 1, 0x59613455},   {0x00, 2, 0, 0, 1, 0x5D3907C6},
                 {0x06, 3, 0, 0, 1, 0xE5B97C97},   {0x1F, 5, 0, 0, 1, 0x504E041A},   {0x0D, 5, 0, 0, 1, 0x0134A080},
                 {0x05, 7, 0, 0, 1, 0x4474F530},   {0x15, 6, 29, 5, 30, 0x64D07E87}, {0x25, 6, 0, 0, 1, 0x7AC69F8D},
                 {0x09, 4, 0, 0, 1, 0xE89F85A7}};
    for (size_t mode = 0; mode < TESS_COUNT(modes); mode++) {
        uint8_t blocks[256][16];
        uint32_t random = 1;
        for (uint32_t block = 0; block < TESS_COUNT(blocks); block++) {
            for (size_t byte = 0; byte < 16; byte++) {
                blocks[block][byte] = (uint8_t)(next_random(&random) >> 24);
            }
            set_bits(blocks[block], 0, modes[mode].code_bits, modes[mode].code);
            set_bits(blocks[block], modes[mode].pattern_place, modes[mode].pattern_bits, block % modes[mode].patterns);
        }
        write_ktx2((ktx2_desc){.width = 64, .height = 64, .model = MODEL_UASTC, .channel = UASTC_RGBA}, blocks,
                   sizeof blocks);
        assert_crc(load(write_model())->images, modes[mode].crc);
    }
}

TEST(a_large_model_matches_the_reference_transcoder) {
    const tess_model *model = load(data_path("more/AnisotropyBarnLamp/AnisotropyBarnLamp.gltf"));
    assert_int_equal(model->image_count, 4);
    assert_crc(&model->images[model->materials->images[TESS_MAP_BASE_COLOUR]], 0xEFB42DCE);
    assert_crc(&model->images[model->materials->images[TESS_MAP_NORMAL]], 0x4DF70AD1);
}

TEST(plain_formats) {
    write_ktx2((ktx2_desc){.format = 43, .width = 1, .height = 2}, BYTES(1, 2, 3, 4, 5, 6, 7, 8));
    ASSERT_TEXTURE(1, 0x01020304, 0x05060708);
    write_ktx2((ktx2_desc){.format = 36, .width = 2}, BYTES(1, 2, 3, 4, 5, 6));
    ASSERT_TEXTURE(2, 0x030201FF, 0x060504FF);
    write_ktx2((ktx2_desc){.format = 9, .width = 1, .height = 1}, BYTES(7));
    ASSERT_TEXTURE(1, 0x070707FF);
    write_ktx2((ktx2_desc){.format = 77, .width = 1, .height = 1}, BYTES(0, 0x40, 0xFF, 0xFF));
    ASSERT_TEXTURE(1, 0x40FF00FF);

    // Mode 6, with every bit of both ends set.
    write_ktx2((ktx2_desc){.format = 146, .width = 1, .height = 1},
               BYTES(0xC0, 0xFF, 0xFF, 0xFF, 0xFF, 0xFF, 0xFF, 0xFF, 1, 0, 0, 0, 0, 0, 0, 0));
    ASSERT_TEXTURE(1, 0xFFFFFFFF);

    uint8_t packed[64];
    const size_t size = ZSTD_compress(packed, sizeof packed, BYTES(9, 8, 7, 6), 1);
    write_ktx2((ktx2_desc){.format = 37, .width = 1, .height = 1, .scheme = 2}, packed, size);
    ASSERT_TEXTURE(1, 0x09080706);
}

TEST(metadata_is_applied) {
    ktx2_desc desc = {.format = 9, .width = 2, .height = 2, .key = "KTXorientation", .value = "ru"};
    write_ktx2(desc, BYTES(1, 2, 3, 4));
    ASSERT_TEXTURE(2, 0x030303FF, 0x040404FF, 0x010101FF, 0x020202FF);
    desc.value = "ld";
    write_ktx2(desc, BYTES(1, 2, 3, 4));
    ASSERT_TEXTURE(2, 0x020202FF, 0x010101FF, 0x040404FF, 0x030303FF);
    write_ktx2((ktx2_desc){.format = 16, .width = 1, .key = "KTXswizzle", .value = "rr1g"}, BYTES(1, 2));
    ASSERT_TEXTURE(1, 0x0101FF02);
    write_ktx2((ktx2_desc){.format = 37, .width = 1, .flags = 1}, BYTES(51, 10, 0, 51));
    ASSERT_TEXTURE(1, 0xFF320033);
}

static void write_solid_uastc(uint8_t channel, uint32_t abgr) {
    uint8_t block[16] = {0x17};
    set_bits(block, 5, 32, abgr);
    write_ktx2((ktx2_desc){.width = 1, .height = 1, .model = MODEL_UASTC, .channel = channel}, block, sizeof block);
}

static uint32_t load_normal(void) {
    return pixel_at(load(write_triangle_gltf(true, "'nodes': [{'mesh': 0}], 'images': [{'uri': 'image'}], 'textures': "
                                                   "[{'source': 0}], 'materials': [{'normalTexture': {'index': 0}}]"))
                        ->images,
                    0);
}

// X is 0.6 and Y is -0.6, so Z is 0.529.
TEST(two_components_make_a_whole_normal) {
    write_solid_uastc(UASTC_RRRG, 0x33CCCCCC);
    ASSERT_TEXTURE(1, 0xCC3300FF);
    assert_int_equal(load_normal(), 0xCC33C3FF);

    // basisu packs them the same way, but does not say so.
    write_solid_uastc(UASTC_RGBA, 0x33CCCCCC);
    ASSERT_TEXTURE(1, 0xCCCCCC33);
    assert_int_equal(load_normal(), 0xCC33C3FF);

    uint8_t texels[16][4];
    for (size_t i = 0; i < TESS_COUNT(texels); i++) {
        memcpy(texels[i], (const uint8_t[]){0xCC, 0xCC, i == 5 ? 0x99 : 0xCC, 0x33}, 4);
    }
    write_ktx2((ktx2_desc){.format = 37, .width = 4, .height = 4}, texels, sizeof texels);
    assert_int_equal(load_normal(), 0xCC33C3FF); // One texel's tint does not hide it.

    write_solid_uastc(UASTC_RGBA, 0x33F08080);
    assert_int_equal(load_normal(), 0x8080F033);
}

TEST(a_second_etc1s_slice_may_be_green) {
    size_t size = 0;
    uint8_t *file = copy_case("etc1s_alpha_mips.ktx2", &size);
    const uint32_t with_alpha = pixel_at(load(write_model())->images, 100);
    file[file[48] + 256 * file[49] + 28 + 16 + 3] = 4;
    write_bytes("image", file, size);
    assert_int_equal(pixel_at(load(write_model())->images, 100),
                     (with_alpha & 0xFF000000) | (with_alpha & 0xFF) << 16 | 0xFF);
}

TEST(damage_and_other_kinds_are_named) {
    size_t size = 0;
    uint8_t *file = copy_case("etc1s.ktx2", &size);
    cut_short(1);
    assert_left_out("damaged or cut short");
    file[24] *= 2; // The height.
    write_bytes("image", file, size);
    assert_left_out("ETC1S blocks are damaged");
    write_ktx2((ktx2_desc){.width = 4, .height = 4, .model = MODEL_UASTC}, (const uint8_t[16]){0x45}, 16);
    assert_left_out("damaged UASTC block");
    write_ktx2((ktx2_desc){.width = 5, .height = 4, .model = MODEL_UASTC}, (const uint8_t[16]){0}, 16);
    assert_left_out("cut short");
    write_ktx2((ktx2_desc){.format = 9, .width = 1, .height = 1, .scheme = 2}, BYTES(1));
    assert_left_out("damaged");
    write_ktx2((ktx2_desc){.format = 9, .width = 1, .height = 1, .faces = 6}, BYTES(1, 2, 3, 4, 5, 6));
    assert_left_out("cube map");
    write_ktx2((ktx2_desc){.format = 157, .width = 4, .height = 4}, (const uint8_t[16]){0}, 16);
    assert_left_out("vkFormat 157");
    write_ktx2((ktx2_desc){.format = 9, .width = 16384, .height = 16384, .scheme = 2}, BYTES(1));
    assert_left_out("claims 16384 by 16384");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        IN_FOLDER(encoded_files_match_the_reference_transcoder),
        IN_FOLDER(every_uastc_mode_matches_the_reference_transcoder),
        IN_FOLDER(a_large_model_matches_the_reference_transcoder),
        IN_FOLDER(plain_formats),
        IN_FOLDER(metadata_is_applied),
        IN_FOLDER(two_components_make_a_whole_normal),
        IN_FOLDER(a_second_etc1s_slice_may_be_green),
        IN_FOLDER(damage_and_other_kinds_are_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
