// The one array texture that holds all of a scene's textures, as pages. scene_shared.h describes the layout.
//
// WebGPU cannot bind thousands of textures, and an array's layers must have one size. Pages take any number of
// textures of any size, and let any shader sample any of them, the rasterisers included.
#ifndef TESS_SCENE_TEXTURE_POOL_H
#define TESS_SCENE_TEXTURE_POOL_H

#include "gpu/surface.h"
#include "scene/scene_shared.h"

#define TESS_PAGE_BYTES ((uint64_t)TESS_PAGE_STRIDE * TESS_PAGE_STRIDE * 4)

typedef struct tess_texture_pool {
    tess_surface pages;
    WGPUTextureView srgb_view;
    uint32_t page_count;
} tess_texture_pool;

tess_status tess_texture_pool_create(tess_renderer *renderer, uint32_t page_count, tess_texture_pool *pool,
                                     tess_error *error);
void tess_texture_pool_release(tess_renderer *renderer, tess_texture_pool *pool);

uint32_t tess_texture_page_count(uint32_t width, uint32_t height);

// Makes the mips, and sends all levels to the pages from `first_page` on.
tess_status tess_texture_pool_write(tess_renderer *renderer, const tess_texture_pool *pool, uint32_t first_page,
                                    const tess_texture_desc *desc, tess_error *error);

#endif
