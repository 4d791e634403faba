#include "scene/model_textures.h"

#include "base/error.h"

// A use is one map of one material, numbered through all of them.
static uint32_t image_of(const tess_model *model, size_t use) {
    return model->materials[use / TESS_MAP_COUNT].images[use % TESS_MAP_COUNT];
}

static tess_texture_desc describe_use(const tess_model *model, size_t use) {
    const tess_material_desc *material = &model->materials[use / TESS_MAP_COUNT].desc;
    const size_t map = use % TESS_MAP_COUNT;
    // Maps that are read from alpha count as colours, because they share their images with those.
    const bool is_colour = map == TESS_MAP_BASE_COLOUR || map == TESS_MAP_EMISSION || map == TESS_MAP_SPECULAR ||
                           map == TESS_MAP_SPECULAR_COLOUR || map == TESS_MAP_SHEEN_COLOUR ||
                           map == TESS_MAP_SHEEN_ROUGHNESS;
    const bool cuts = map == TESS_MAP_BASE_COLOUR && material->alpha_mode == TESS_ALPHA_CUTOUT && material->opacity > 0;
    return (tess_texture_desc){
        .image = model->images[image_of(model, use)],
        .linear = !is_colour,
        .alpha_cutoff = cuts ? material->alpha_cutoff / material->opacity : 0.0f,
    };
}

// The first use that needs the same texture, which may be `use` itself.
static size_t first_like(const tess_model *model, size_t use) {
    const uint32_t image = image_of(model, use);
    const tess_texture_desc desc = describe_use(model, use);
    for (size_t earlier = 0; earlier < use; earlier++) {
        if (image_of(model, earlier) == image) {
            const tess_texture_desc other = describe_use(model, earlier);
            if (other.linear == desc.linear && other.alpha_cutoff == desc.alpha_cutoff) {
                return earlier;
            }
        }
    }
    return use;
}

void tess_model_textures_make_room(tess_scene_desc *capacities, const tess_model *model) {
    for (size_t use = 0; use < (size_t)model->material_count * TESS_MAP_COUNT; use++) {
        if (image_of(model, use) < model->image_count && first_like(model, use) == use) {
            const tess_image *image = &model->images[image_of(model, use)];
            capacities->max_textures++;
            capacities->texture_bytes += tess_texture_bytes(image->width, image->height);
        }
    }
}

tess_status tess_model_textures_add(tess_scene *scene, const tess_model *model, uint32_t material,
                                    tess_texture *textures, tess_material_desc *desc, tess_error *error) {
    for (size_t map = 0; map < TESS_MAP_COUNT; map++) {
        const size_t use = (size_t)material * TESS_MAP_COUNT + map;
        const uint32_t image = image_of(model, use);
        desc->maps[map].texture = (tess_texture){0};
        if (image == TESS_NO_INDEX) {
            continue;
        }
        if (image >= model->image_count) {
            return TESS_FAIL(error, TESS_ERROR_INVALID_ARGUMENT,
                             "it names image %u, but the model has %u; TESS_NO_INDEX stands for none", image,
                             model->image_count);
        }
        const size_t first = first_like(model, use);
        if (first == use) {
            const tess_texture_desc texture = describe_use(model, use);
            TESS_TRY(tess_scene_add_texture(scene, &texture, &textures[use], error));
        }
        desc->maps[map].texture = textures[first];
    }
    return TESS_OK;
}
