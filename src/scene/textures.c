// Adding and changing textures.
#include "base/maths.h"
#include "base/range_check.h"
#include "scene/scene.h"

#include <inttypes.h>

uint64_t tess_texture_bytes(uint32_t width, uint32_t height) {
    return tess_texture_page_count(width, height) * TESS_PAGE_BYTES;
}

tess_status tess_scene_find_texture(const tess_scene *scene, tess_texture handle, const tess_scene_texture **texture,
                                    tess_error *error) {
    if (handle.generation != TESS_FIRST_GENERATION || handle.slot >= scene->totals.textures) {
        return TESS_FAIL(error, TESS_ERROR_STALE_HANDLE, "the texture is not one of this scene's");
    }
    *texture = &scene->textures[handle.slot];
    return TESS_OK;
}

static tess_status check_texture(const tess_texture_desc *desc, tess_error *error) {
    const tess_image *image = &desc->image;
    if (tess_min_u32(image->width, image->height) == 0 ||
        tess_max_u32(image->width, image->height) > TESS_MAX_TEXTURE_SIZE) {
        return TESS_FAIL(error, TESS_ERROR_INVALID_ARGUMENT, "a texture cannot be %ux%u; each side runs from 1 to %d",
                         image->width, image->height, TESS_MAX_TEXTURE_SIZE);
    }
    if (image->pixels == NULL) {
        return TESS_FAIL(error, TESS_ERROR_INVALID_ARGUMENT, "the texture's image has no pixels");
    }
    const tess_range_check cutoff = {"alpha_cutoff", &desc->alpha_cutoff, 1, 0.0f, FLT_MAX};
    return tess_check_ranges("texture", &cutoff, 1, error);
}

static tess_status write_texture(tess_scene *scene, uint32_t first_page, const tess_texture_desc *desc,
                                 tess_error *error) {
    if (scene->pool.page_count < scene->texture_page_capacity) {
        tess_texture_pool pool = {0};
        TESS_TRY(tess_texture_pool_create(scene->renderer, scene->texture_page_capacity, &pool, error));
        tess_texture_pool_release(scene->renderer, &scene->pool);
        scene->pool = pool;
        scene->binding_stamp = tess_gpu_stamp(scene->renderer);
    }
    TESS_TRY(tess_texture_pool_write(scene->renderer, &scene->pool, first_page, desc, error));
    scene->unreported_upload_bytes += tess_texture_bytes(desc->image.width, desc->image.height);
    tess_scene_note_edit(scene);
    return TESS_OK;
}

tess_status tess_scene_add_texture(tess_scene *scene, const tess_texture_desc *desc, tess_texture *texture,
                                   tess_error *error) {
    TESS_TRY(check_texture(desc, error));
    if (scene->totals.textures == scene->texture_capacity) {
        return TESS_FAIL(error, TESS_ERROR_CAPACITY, "the scene already has its %u textures; raise max_textures",
                         scene->texture_capacity);
    }
    const uint32_t pages = tess_texture_page_count(desc->image.width, desc->image.height);
    const uint32_t room = scene->texture_page_capacity - scene->totals.texture_pages;
    if (pages > room) {
        return TESS_FAIL(error, TESS_ERROR_CAPACITY,
                         "the texture takes %" PRIu64 " bytes, but the scene has %" PRIu64 " left; raise texture_bytes",
                         pages * TESS_PAGE_BYTES, room * TESS_PAGE_BYTES);
    }
    TESS_TRY(write_texture(scene, scene->totals.texture_pages, desc, error));
    const uint32_t slot = scene->totals.textures++;
    scene->textures[slot] = (tess_scene_texture){.first_page = scene->totals.texture_pages, .desc = *desc};
    scene->textures[slot].desc.image.pixels = NULL;
    scene->totals.texture_pages += pages;
    if (texture != NULL) {
        *texture = (tess_texture){.slot = slot, .generation = TESS_FIRST_GENERATION};
    }
    return TESS_OK;
}

tess_status tess_scene_set_texture(tess_scene *scene, tess_texture texture, const tess_texture_desc *replacement,
                                   tess_error *error) {
    const tess_image *image = &replacement->image;
    const tess_scene_texture *found = NULL;
    TESS_TRY(tess_scene_find_texture(scene, texture, &found, error));
    tess_texture_desc desc = found->desc;
    if (image->width != desc.image.width || image->height != desc.image.height) {
        return TESS_FAIL(error, TESS_ERROR_INVALID_ARGUMENT, "the texture is %ux%u, but the new image is %ux%u",
                         desc.image.width, desc.image.height, image->width, image->height);
    }
    desc.image = *image;
    TESS_TRY(check_texture(&desc, error));
    return write_texture(scene, found->first_page, &desc, error);
}
