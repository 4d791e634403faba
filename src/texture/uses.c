#include "texture/uses.h"

#include <string.h>

// So many images are looked for in one pass over the materials, which keeps the table small enough for the stack.
#define IMAGES_PER_PASS 512u

typedef enum filtering {
    AS_DATA,
    AS_COLOUR,
    AS_CUTOUT,
    FILTERING_COUNT
} filtering;

static size_t use_count(const tess_model *model) {
    return (size_t)model->material_count * TESS_MAP_COUNT;
}

static uint32_t image_of(const tess_model *model, size_t use) {
    return model->materials[use / TESS_MAP_COUNT].images[use % TESS_MAP_COUNT];
}

tess_texture_desc tess_describe_use(const tess_model *model, size_t use) {
    const tess_material_desc *material = &model->materials[use / TESS_MAP_COUNT].desc;
    const size_t map = use % TESS_MAP_COUNT;
    // Maps that are read from alpha count as colours, because they share their images with those.
    const bool is_colour = map == TESS_MAP_BASE_COLOUR || map == TESS_MAP_EMISSION || map == TESS_MAP_SPECULAR ||
                           map == TESS_MAP_SPECULAR_COLOUR || map == TESS_MAP_SHEEN_COLOUR ||
                           map == TESS_MAP_SHEEN_ROUGHNESS || map == TESS_MAP_GLOSSINESS;
    const bool cuts = map == TESS_MAP_BASE_COLOUR && material->alpha_mode == TESS_ALPHA_CUTOUT && material->opacity > 0;
    return (tess_texture_desc){
        .image = model->images[image_of(model, use)],
        .linear = !is_colour,
        .alpha_cutoff = cuts ? material->alpha_cutoff / material->opacity : 0.0f,
    };
}

tess_status tess_check_uses(const tess_model *model, tess_error *error) {
    for (size_t use = 0; use < use_count(model); use++) {
        const uint32_t image = image_of(model, use);
        if (image != TESS_NO_INDEX && image >= model->image_count) {
            return TESS_FAIL(error, TESS_ERROR_INVALID_ARGUMENT,
                             "the model's material %zu: it names image %u, but the model has %u; TESS_NO_INDEX stands "
                             "for none",
                             use / TESS_MAP_COUNT, image, model->image_count);
        }
    }
    return TESS_OK;
}

// `firsts` holds the first use so far of this one's image, for each filtering.
static size_t find_first_use(const tess_model *model, size_t use, size_t firsts[FILTERING_COUNT]) {
    const tess_texture_desc desc = tess_describe_use(model, use);
    const filtering way = desc.linear ? AS_DATA : desc.alpha_cutoff == 0.0f ? AS_COLOUR : AS_CUTOUT;
    if (firsts[way] > use) {
        firsts[way] = use;
    }
    // Only an image that is cut out at several cutoffs needs more than one step.
    size_t first = firsts[way];
    while (first != use && (image_of(model, first) != image_of(model, use) ||
                            tess_describe_use(model, first).alpha_cutoff != desc.alpha_cutoff)) {
        first += TESS_MAP_COUNT;
    }
    return first;
}

tess_status tess_visit_uses(const tess_model *model, tess_use_visitor visit, void *user, tess_error *error) {
    size_t firsts[IMAGES_PER_PASS][FILTERING_COUNT];
    for (uint64_t lowest = 0; lowest < model->image_count; lowest += IMAGES_PER_PASS) {
        memset(firsts, 0xff, sizeof firsts);
        for (size_t use = 0; use < use_count(model); use++) {
            const uint32_t image = image_of(model, use);
            if (image < model->image_count && image >= lowest && image < lowest + IMAGES_PER_PASS) {
                TESS_TRY(visit(user, use, find_first_use(model, use, firsts[image - lowest]), error));
            }
        }
    }
    return TESS_OK;
}
