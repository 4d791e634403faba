// Which image a texture has, of those that it offers.
#include "import/common/reference.h"
#include "import/common/text.h"
#include "import/gltf/gltf.h"
#include "import/image/image.h"

static tess_status read_image(tess_gltf *gltf, tess_gltf_item image, uint32_t *index) {
    const char *uri = tess_gltf_string(gltf, image.json, "uri", NULL);
    const char *name = json_string_value(json_object_get(image.json, "name"));
    char number[32];
    snprintf(number, sizeof number, "number %u", image.index);
    if (uri != NULL && !tess_text_starts_with(tess_text_of_string(uri), "data:")) {
        name = uri;
    } else if (name == NULL || name[0] == '\0') {
        name = number;
    }
    tess_bytes bytes = {0};
    const tess_status found = uri != NULL ? tess_reference_read_uri(gltf->importer, uri, &bytes)
                                          : tess_gltf_view_bytes(gltf, image.json, &bytes, NULL);
    TESS_TRY(tess_image_add(gltf->importer, name, found, bytes, index));
    if (uri != NULL) {
        tess_arena_free(&gltf->importer->scratch, bytes.data);
    }
    return TESS_OK;
}

// Leaves `index` alone if `owner` has no source.
static tess_status find_image(tess_gltf *gltf, const json_t *owner, uint32_t *index) {
    tess_gltf_item image;
    TESS_TRY(tess_gltf_follow(gltf, json_object_get(owner, "source"), "images", &image));
    if (image.json == NULL) {
        return TESS_OK;
    }
    tess_gltf_image *known = &gltf->images[image.index];
    if (!known->is_read) {
        TESS_TRY(read_image(gltf, image, &known->image));
        known->is_read = true;
    }
    *index = known->image;
    return TESS_OK;
}

tess_status tess_gltf_choose_image(tess_gltf *gltf, const json_t *texture, uint32_t *index) {
    *index = TESS_NO_INDEX;
    TESS_TRY(find_image(gltf, tess_gltf_extension(gltf, texture, "EXT_texture_webp"), index));
    if (*index == TESS_NO_INDEX) {
        TESS_TRY(find_image(gltf, texture, index));
    }
    if (*index == TESS_NO_INDEX && tess_gltf_extension(gltf, texture, "KHR_texture_basisu") != NULL) {
        tess_import_warn(gltf->importer,
                         "Basis textures (KTX2, KHR_texture_basisu) are left out; convert them to PNG, JPEG or WebP");
    }
    return TESS_OK;
}
