// In a browser, PNG, JPEG and WebP go to its own decoders. Those answer later, and an import cannot wait. So the host
// keeps the bytes of an image that is new to it and calls it one pixel, and imports the file again once it has decoded
// those.
#include "import/image/decoding.h"
#include "import/image/hdr.h"

// Writes the width and the height, which are zero if the image could not be decoded.
void tess_browser_find_image(const uint8_t *bytes, size_t size, uint32_t sides[2]);

// Writes the pixels of the image that was found last.
void tess_browser_take_image(uint8_t *pixels);

tess_status tess_platform_decode_image(tess_decoding *decoding) {
    uint32_t sides[2] = {0};
    tess_browser_find_image(decoding->bytes.data, decoding->bytes.size, sides);
    if (sides[0] == 0) {
        return TESS_MALFORMED(decoding, "the browser cannot decode it");
    }
    TESS_TRY(tess_decoding_make_pixels(decoding, sides[0], sides[1]));
    tess_browser_take_image(decoding->pixels);
    return TESS_OK;
}

tess_status tess_exr_read(tess_importer *importer, tess_bytes bytes, tess_hdr_builder *builder) {
    (void)bytes;
    (void)builder;
    return TESS_UNSUPPORTED(importer, "a browser does not read EXR; convert it to .hdr");
}
