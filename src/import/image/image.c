#include "import/image/image.h"

#include "import/common/reference.h"
#include "import/common/text.h"

#include <string.h>

static tess_status append_image(tess_importer *importer, tess_image image, uint32_t *index) {
    *index = (uint32_t)importer->images.count;
    return TESS_APPEND(&importer->kept, importer->images, image);
}

tess_status tess_image_add(tess_importer *importer, const char *name, tess_status found, tess_bytes bytes,
                           uint32_t *index) {
    *index = TESS_NO_INDEX;
    tess_image image = {0};
    const tess_status status = found == TESS_OK ? tess_image_decode(importer, bytes, &image) : found;
    if (status == TESS_OK) {
        return append_image(importer, image, index);
    }
    if (status == TESS_ERROR_OUT_OF_MEMORY) {
        return status;
    }
    return tess_import_lose(importer, "the image '%.200s' is left out: %s", name, importer->error->message);
}

tess_status tess_image_add_file(tess_importer *importer, const char *name, uint32_t *index) {
    for (size_t i = 0; i < importer->image_files.count; i++) {
        if (strcmp(importer->image_files.items[i].name, name) == 0) {
            *index = importer->image_files.items[i].image;
            return TESS_OK;
        }
    }
    tess_bytes bytes = {0};
    const tess_status found = tess_reference_read_file(importer, name, &bytes);
    TESS_TRY(tess_image_add(importer, name, found, bytes, index));
    tess_arena_free(&importer->scratch, bytes.data);
    char *copy = NULL;
    TESS_TRY(tess_text_copy(&importer->scratch, tess_text_of_string(name), &copy));
    const tess_named_image file = {.name = copy, .image = *index};
    return TESS_APPEND(&importer->scratch, importer->image_files, file);
}

tess_status tess_image_add_white(tess_importer *importer, uint32_t width, uint32_t height, uint8_t **pixels,
                                 uint32_t *index) {
    const size_t size = 4 * (size_t)width * height;
    TESS_TRY(tess_import_unfold(importer, TESS_UNFOLDED_IMAGES, size));
    TESS_TRY(TESS_NEW(&importer->kept, *pixels, size));
    memset(*pixels, UINT8_MAX, size);
    return append_image(importer, (tess_image){.width = width, .height = height, .pixels = *pixels}, index);
}

tess_status tess_image_drop_unused(tess_importer *importer) {
    uint32_t *numbers = NULL; // One more than an image's new index, or zero if it goes.
    TESS_TRY(TESS_NEW(&importer->scratch, numbers, importer->images.count));
    for (size_t i = 0; i < importer->materials.count * TESS_MAP_COUNT; i++) {
        const uint32_t image = importer->materials.items[i / TESS_MAP_COUNT].images[i % TESS_MAP_COUNT];
        if (image != TESS_NO_INDEX) {
            numbers[image] = 1;
        }
    }
    uint32_t kept = 0;
    for (size_t image = 0; image < importer->images.count; image++) {
        if (numbers[image] == 0) {
            tess_arena_free(&importer->kept, importer->images.items[image].pixels);
        } else {
            importer->images.items[kept++] = importer->images.items[image];
            numbers[image] = kept;
        }
    }
    importer->images.count = kept;
    for (size_t i = 0; i < importer->materials.count * TESS_MAP_COUNT; i++) {
        uint32_t *image = &importer->materials.items[i / TESS_MAP_COUNT].images[i % TESS_MAP_COUNT];
        *image = *image != TESS_NO_INDEX ? numbers[*image] - 1 : TESS_NO_INDEX;
    }
    return TESS_OK;
}
