#include "target.h"

#include <math.h>

bool run_input(const uint8_t *data, size_t size) {
    const char *path = write_input("sky.hdr", data, size);
    const tess_import_options options = confined_options();
    tess_hdr_image *image = NULL;
    tess_error error = {0};
    if (!is_accepted(tess_import_hdr(path, &options, &image, &error), &error)) {
        return false;
    }
    REQUIRE(image->width > 0 && image->height > 0);
    for (size_t index = 0; index < 3 * (size_t)image->width * image->height; index++) {
        REQUIRE(isfinite(image->pixels[index]) && image->pixels[index] >= 0.0f);
    }
    tess_import_release_hdr(image);
    return true;
}

void make_seeds(void) {
    static const char runs[] = "#?RADIANCE\nFORMAT=32-bit_rle_rgbe\nEXPOSURE=2.5\n\n-Y 2 +X 8\n"
                               "\2\2\0\10\210\100\204\1\4\1\2\3\4\210\7\210\200"
                               "\2\2\0\10\10abcdefgh\210\1\210\7\210\377";
    static const char plain[] = "#?RGBE\r\n# A remark\r\n\r\n+Y 2 -X 4\r\n"
                                "abc\200\1\1\1\3"
                                "abc\0def\201\1\1\1\1ghi\177";
    add_seed(runs, sizeof runs - 1);
    add_seed(plain, sizeof plain - 1);
}
