// The image decoders that are the project's own, and the code around libtiff and OpenEXR.
#include "target.h"

#include "import/image/hdr.h"
#include "import/image/image.h"

static bool decode_texture(tess_importer *importer, tess_bytes bytes) {
    uint32_t index = TESS_NO_INDEX;
    REQUIRE(tess_image_add(importer, (tess_image_request){"image", bytes.size % 2 == 0}, TESS_OK, bytes, &index) ==
            TESS_OK);
    REQUIRE((index == TESS_NO_INDEX) == (importer->loss != NULL));
    if (index != TESS_NO_INDEX) {
        const tess_image *image = &importer->images.items[index];
        REQUIRE(image->width - 1 < TESS_MAX_TEXTURE_SIZE && image->height - 1 < TESS_MAX_TEXTURE_SIZE);
    }
    return index != TESS_NO_INDEX;
}

bool run_input(const uint8_t *data, size_t size) {
    tess_error error = {0};
    const tess_allocator allocator = modest_allocator();
    tess_importer importer = {.options.allocator = allocator,
                              .error = &error,
                              .kept.allocator = allocator,
                              .scratch.allocator = allocator,
                              .bytes_read = size};
    const tess_bytes bytes = {data, size};
    tess_hdr_image panorama;
    const bool is_read = decode_texture(&importer, bytes) || tess_hdr_read(&importer, bytes, &panorama) == TESS_OK;
    tess_arena_release(&importer.kept);
    tess_arena_release(&importer.scratch);
    return is_read;
}

void make_seeds(void) {
    static const char *const files[] = {"cases/images/etc1s_alpha_mips.ktx2",
                                        "cases/images/etc1s_runs.ktx2",
                                        "cases/images/uastc_zstd_mips.ktx2",
                                        "cases/images/uastc.ktx2",
                                        "cases/images/tiles.tif",
                                        "cases/images/tiles.exr"};
    for (size_t i = 0; i < TESS_COUNT(files); i++) {
        add_seed_file(files[i]);
    }
    static const char tga[] = "\0\1\11\0\0\2\0\40\0\0\0\0\3\0\2\0\10\0abcdefgh\202\1\2\0\1\0";
    static const char bmp[] = "BM\0\0\0\0\0\0\0\0\76\0\0\0\50\0\0\0\3\0\0\0\2\0\0\0\1\0\10\0\1\0\0\0"
                              "\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0abcdefgh\3\1\0\0\0\3\1\0\1\0\0\1";
    add_seed(tga, sizeof tga - 1);
    add_seed(bmp, sizeof bmp - 1);
}
