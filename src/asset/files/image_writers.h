// The renderer's images as PNG, OpenEXR, PFM and NumPy files.
#ifndef TESS_ASSET_FILES_IMAGE_WRITERS_H
#define TESS_ASSET_FILES_IMAGE_WRITERS_H

#include <tessera/view.h>

#include <stdio.h>

typedef struct tess_output_image {
    tess_output output;
    uint32_t width, height;
    const void *pixels;
} tess_output_image;

// What one thread keeps from image to image, since fresh memory costs about as much as the encoding. Set `allocator`,
// and zero the rest.
typedef struct tess_image_encoder {
    const tess_allocator *allocator;
    uint8_t *scratch;
    size_t capacity;
    struct libdeflate_compressor *compressor;
} tess_image_encoder;

// `extension` starts with one of those that tess_output_formats gives. A failure of the stream is left for its owner to
// find.
tess_status tess_encode_image(tess_image_encoder *encoder, const tess_output_image *image, const char *extension,
                              FILE *stream, tess_error *error);

void tess_image_encoder_release(tess_image_encoder *encoder);

#endif
