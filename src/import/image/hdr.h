// Panoramas and textures in linear light: Radiance pictures (Ward, "Real Pixels", Graphics Gems II) and OpenEXR.
#ifndef TESS_IMPORT_IMAGE_HDR_H
#define TESS_IMPORT_IMAGE_HDR_H

#include "import/image/decoding.h"

// Reads either format. The pixels go into the kept arena.
tess_status tess_hdr_read(tess_importer *importer, tess_bytes bytes, tess_hdr_image *image);

// Either format as a texture, whose values are brought into the range from 0 to 1.
tess_status tess_decode_hdr(tess_decoding *decoding);

// Takes a picture row by row. One of more pixels than 8,192 by 4,096 is averaged down by a whole factor on the way,
// which keeps the power of its light and bounds the memory.
typedef struct tess_hdr_builder {
    tess_decoding *texture; // If it is set beforehand, this takes the rows instead, at their full size.
    uint32_t source_width, source_height;
    uint32_t width, height;
    float *pixels;
    uint32_t *first_columns; // Of the source, for each column and for the end.
} tess_hdr_builder;

tess_status tess_hdr_builder_make(tess_importer *importer, uint32_t width, uint32_t height, tess_hdr_builder *builder);

// The first of the source's rows that go into row `y`.
uint32_t tess_hdr_builder_first_row(const tess_hdr_builder *builder, uint32_t y);

// Adds row `y` of the source. What is negative or no number counts as black, and infinity as the largest half float.
// Rows that go into different rows may be added at once.
void tess_hdr_builder_add_row(const tess_hdr_builder *builder, uint32_t y, const float *rgb);

#define TESS_EXR_SIGNATURE "\x76\x2F\x31\x01"

// In native/exr.c.
tess_status tess_exr_read(tess_importer *importer, tess_bytes bytes, tess_hdr_builder *builder);

#endif
