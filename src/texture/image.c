#include "texture/image.h"

#include "base/maths.h"
#include "base/range_check.h"

uint32_t tess_level_count(uint32_t width, uint32_t height) {
    uint32_t count = 1;
    for (uint32_t size = tess_max_u32(width, height); size > 1; size /= 2) {
        count++;
    }
    return count;
}

static uint64_t bytes_before_level(const tess_image *image, uint32_t end) {
    uint64_t bytes = 0;
    for (uint32_t level = 0; level < end; level++) {
        const uint64_t width = tess_level_size(image->width, level);
        const uint64_t height = tess_level_size(image->height, level);
        const uint64_t blocks =
            (width + TESS_BLOCK_SIZE - 1) / TESS_BLOCK_SIZE * ((height + TESS_BLOCK_SIZE - 1) / TESS_BLOCK_SIZE);
        bytes += image->format == TESS_TEXELS_BC7 ? blocks * TESS_BLOCK_BYTES : width * height * 4;
    }
    return bytes;
}

uint64_t tess_image_bytes(const tess_image *image) {
    if (image->width == 0 || image->height == 0) {
        return 0;
    }
    return bytes_before_level(image, image->has_mips ? tess_level_count(image->width, image->height) : 1);
}

tess_image tess_image_level(const tess_image *image, uint32_t level) {
    return (tess_image){
        .width = tess_level_size(image->width, level),
        .height = tess_level_size(image->height, level),
        .pixels = image->pixels + bytes_before_level(image, level),
        .format = image->format,
    };
}

tess_status tess_check_texture(const tess_texture_desc *desc, tess_error *error) {
    const tess_image *image = &desc->image;
    if (tess_min_u32(image->width, image->height) == 0 ||
        tess_max_u32(image->width, image->height) > TESS_MAX_TEXTURE_SIZE) {
        return TESS_FAIL(error, TESS_ERROR_INVALID_ARGUMENT, "a texture cannot be %ux%u; each side runs from 1 to %d",
                         image->width, image->height, TESS_MAX_TEXTURE_SIZE);
    }
    if (image->pixels == NULL) {
        return TESS_FAIL(error, TESS_ERROR_INVALID_ARGUMENT, "the texture's image has no pixels");
    }
    const tess_choice_check format = {"format", image->format, TESS_TEXELS_BC7};
    TESS_TRY(tess_check_choices("image", &format, 1, error));
    if (image->format == TESS_TEXELS_BC7 && !image->has_mips) {
        return TESS_FAIL(error, TESS_ERROR_INVALID_ARGUMENT, "a BC7 image must bring its mips, and set has_mips");
    }
    const tess_range_check cutoff = {"alpha_cutoff", &desc->alpha_cutoff, 1, 0.0f, FLT_MAX};
    return tess_check_ranges("texture", &cutoff, 1, error);
}
