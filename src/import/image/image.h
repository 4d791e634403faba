// The model's images. One that is missing or cannot be decoded gets a warning and the index TESS_NO_INDEX.
#ifndef TESS_IMPORT_IMAGE_IMAGE_H
#define TESS_IMPORT_IMAGE_IMAGE_H

#include "import/common/importer.h"

// An image that a material asks for. If several ask for one file, the first says what it holds.
typedef struct tess_image_request {
    const char *name;
    bool is_colour; // As in tess_decoding.
} tess_image_request;

// An image's bytes, in a format that is told by them, and what becomes of it.
typedef struct tess_image_source {
    const char *name;
    bool is_colour;
    tess_bytes bytes;
    const char *failure; // Why it could not be had, in the scratch arena. NULL if all is well.
    uint32_t image;
} tess_image_source;

// `found` is the outcome of getting the bytes, whose message is still in the importer.
tess_status tess_image_source_make(tess_importer *importer, tess_image_request request, tess_status found,
                                   tess_bytes bytes, tess_image_source *source);

// Decodes them on all cores, and adds them to the model in order. Reporting failures is left to the caller. An image
// with a side of over TESS_MAX_TEXTURE_SIZE is averaged down to fit.
tess_status tess_image_add_sources(tess_importer *importer, tess_image_source *sources, size_t count);

// Adds the image in `bytes` to the model. `found` is the outcome of getting those bytes.
tess_status tess_image_add(tess_importer *importer, tess_image_request request, tess_status found, tess_bytes bytes,
                           uint32_t *index);

// Adds the image in a file that the model names, unless it has been added already.
tess_status tess_image_add_file(tess_importer *importer, tess_image_request file, uint32_t *index);

// The same for several, which is quicker. tess_image_add_file then gives their indices.
tess_status tess_image_add_files(tess_importer *importer, const tess_image_request *files, size_t count);

// Adds an image that is white all over, and gives its pixels to be filled in.
tess_status tess_image_add_white(tess_importer *importer, uint32_t width, uint32_t height, uint8_t **pixels,
                                 uint32_t *index);

// Gives the third component back to normal maps that were stored with two: in red and green, or in grey and alpha.
tess_status tess_image_complete_normal_maps(tess_importer *importer);

// Frees the images that no material uses, and renumbers the rest.
tess_status tess_image_drop_unused(tess_importer *importer);

#endif
