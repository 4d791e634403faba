// Which image a texture has, of those that it offers.
#include "import/common/reference.h"
#include "import/common/text.h"
#include "import/gltf/gltf.h"
#include "import/image/image.h"

#include <stdio.h>

#define WEBP "EXT_texture_webp"
#define BASIS "KHR_texture_basisu"

// The texture itself, and more extensions than there are.
#define MOST_OFFERS 8

static json_t *image_at(const tess_gltf *gltf, size_t index) {
    return json_array_get(json_object_get(gltf->root, "images"), index);
}

static tess_status open_image(tess_gltf *gltf, size_t index, tess_image_source *source) {
    const json_t *image = image_at(gltf, index);
    const char *uri = tess_gltf_string(gltf, image, "uri", NULL);
    const char *name = json_string_value(json_object_get(image, "name"));
    if (uri != NULL && !tess_text_starts_with(tess_text_of_string(uri), "data:")) {
        name = uri;
    } else if (name == NULL || name[0] == '\0') {
        char number[32];
        char *copy = NULL;
        snprintf(number, sizeof number, "number %zu", index);
        TESS_TRY(tess_text_copy(&gltf->importer->scratch, tess_text_of_string(number), &copy));
        name = copy;
    }
    tess_bytes bytes = {0};
    const tess_status found = uri != NULL ? tess_reference_read_uri(gltf->importer, uri, &bytes)
                                          : tess_gltf_view_bytes(gltf, image, &bytes, NULL);
    return tess_image_source_make(gltf->importer, (tess_image_request){name, gltf->images[index].is_colour}, found,
                                  bytes, source);
}

// Decodes together the images from `begin` to `end` that are wanted and have not been read.
static tess_status read_wanted_images(tess_gltf *gltf, size_t begin, size_t end) {
    tess_arena *scratch = &gltf->importer->scratch;
    tess_image_source *sources = NULL;
    TESS_TRY(TESS_NEW(scratch, sources, end - begin));
    size_t count = 0;
    for (size_t i = begin; i < end; i++) {
        TESS_TRY(gltf->images[i].is_wanted && !gltf->images[i].is_read ? open_image(gltf, i, &sources[count++])
                                                                       : TESS_OK);
    }
    TESS_TRY(tess_image_add_sources(gltf->importer, sources, count));
    const tess_image_source *source = sources;
    for (size_t i = begin; i < end; i++) {
        tess_gltf_image *known = &gltf->images[i];
        if (known->is_wanted && !known->is_read) {
            *known = (tess_gltf_image){.is_read = true, .image = source->image, .failure = source->failure};
            const bool is_in_buffer = !json_is_string(json_object_get(image_at(gltf, i), "uri"));
            tess_arena_free(scratch, is_in_buffer ? NULL : source->bytes.data);
            source++;
        }
    }
    tess_arena_free(scratch, sources);
    return TESS_OK;
}

// The objects that may have a "source", the best first. KTX2 comes after PNG, JPEG and WebP, since it has lost the
// most, and then come the extensions whose formats only a browser may know.
static size_t list_offers(tess_gltf *gltf, const json_t *texture, const json_t *offers[MOST_OFFERS]) {
    size_t count = 0;
    offers[count++] = tess_gltf_extension(gltf, texture, WEBP);
    offers[count++] = texture;
    offers[count++] = tess_gltf_extension(gltf, texture, BASIS);
    json_t *extensions = json_object_get(texture, "extensions");
    for (void *at = json_object_iter(extensions); at != NULL; at = json_object_iter_next(extensions, at)) {
        const char *name = json_object_iter_key(at);
        const json_t *offer = json_object_iter_value(at);
        if (count < MOST_OFFERS && strcmp(name, WEBP) != 0 && strcmp(name, BASIS) != 0 &&
            json_is_number(json_object_get(offer, "source"))) {
            offers[count++] = offer;
        }
    }
    return count;
}

static bool requires_extension(tess_gltf *gltf, const json_t *texture, const char *extension) {
    const json_t *names = json_object_get(gltf->root, "extensionsRequired");
    for (size_t i = 0; i < json_array_size(names); i++) {
        const char *name = json_string_value(json_array_get(names, i));
        if (name != NULL && strcmp(name, extension) == 0) {
            return tess_gltf_extension(gltf, texture, extension) != NULL;
        }
    }
    return false;
}

// `failure` is that of the best image, or NULL if the texture offers none.
static tess_status lose_texture(tess_gltf *gltf, const json_t *texture, const char *failure) {
    if (failure == NULL) {
        const char *extension = json_object_iter_key(json_object_iter(json_object_get(texture, "extensions")));
        return extension != NULL
                   ? tess_import_lose(gltf->importer, "a texture is left out: it has no image but by %.100s", extension)
                   : TESS_OK;
    }
    const char *required = requires_extension(gltf, texture, BASIS)  ? BASIS
                           : requires_extension(gltf, texture, WEBP) ? WEBP
                                                                     : NULL;
    return required != NULL ? TESS_MALFORMED(gltf->importer, "the file requires %s, but %s", required, failure)
                            : tess_import_lose(gltf->importer, "%s", failure);
}

tess_status tess_gltf_choose_image(tess_gltf *gltf, const json_t *texture, tess_map map, uint32_t *index) {
    *index = TESS_NO_INDEX;
    const json_t *offers[MOST_OFFERS];
    const size_t count = list_offers(gltf, texture, offers);
    const char *failure = NULL;
    for (size_t i = 0; i < count && *index == TESS_NO_INDEX; i++) {
        tess_gltf_item image;
        TESS_TRY(tess_gltf_follow(gltf, json_object_get(offers[i], "source"), "images", &image));
        if (image.json == NULL) {
            continue;
        }
        tess_gltf_image *known = &gltf->images[image.index];
        known->is_wanted = true;
        known->is_colour |= map == TESS_MAP_BASE_COLOUR || map == TESS_MAP_EMISSION ||
                            map == TESS_MAP_SPECULAR_COLOUR || map == TESS_MAP_SHEEN_COLOUR;
        if (gltf->is_listing_images) {
            return TESS_OK;
        }
        TESS_TRY(known->is_read ? TESS_OK : read_wanted_images(gltf, image.index, image.index + 1));
        *index = known->image;
        failure = failure != NULL ? failure : known->failure;
    }
    if (*index == TESS_NO_INDEX) {
        return gltf->is_listing_images ? TESS_OK : lose_texture(gltf, texture, failure);
    }
    if (failure != NULL) {
        tess_import_warn(gltf->importer, "%s; its texture's other image is used", failure);
    }
    return TESS_OK;
}

// Only the reader of materials knows which maps it takes, so it is run once just to hear which images it asks for.
static tess_status read_images_ahead(tess_gltf *gltf) {
    const size_t material_count = gltf->importer->materials.count;
    gltf->is_listing_images = true;
    TESS_TRY(tess_gltf_read_materials(gltf));
    gltf->is_listing_images = false;
    gltf->importer->materials.count = material_count;
    return read_wanted_images(gltf, 0, tess_gltf_total(gltf, "images"));
}

// Such as a fallback, or the map of an extension that is not read.
static tess_status note_unread_images(tess_gltf *gltf) {
    for (size_t i = 0; i < tess_gltf_total(gltf, "images"); i++) {
        const char *uri = json_string_value(json_object_get(image_at(gltf, i), "uri"));
        TESS_TRY(uri != NULL && !gltf->images[i].is_read ? tess_reference_note_uri(gltf->importer, uri) : TESS_OK);
    }
    return TESS_OK;
}

tess_status tess_gltf_read_materials_and_images(tess_gltf *gltf) {
    TESS_TRY(tess_gltf_total(gltf, "images") > 1 ? read_images_ahead(gltf) : TESS_OK);
    TESS_TRY(tess_gltf_read_materials(gltf));
    TESS_TRY(tess_image_complete_normal_maps(gltf->importer));
    return note_unread_images(gltf);
}
