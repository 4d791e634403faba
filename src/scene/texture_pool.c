#include "scene/texture_pool.h"

#include "base/maths.h"
#include "texture/mips.h"

#include <inttypes.h>

#define PAGES_PER_LAYER (TESS_PAGES_ACROSS * TESS_PAGES_ACROSS)
#define STRIP_ROW_BYTES ((size_t)TESS_PAGES_ACROSS * TESS_PAGE_STRIDE * 4)

static void release_pages(tess_renderer *renderer, tess_texture_pool *pool) {
    if (pool->srgb_view != NULL) {
        wgpuTextureViewRelease(pool->srgb_view);
    }
    tess_surface_release(renderer, &pool->pages);
}

static tess_status replace_pages(tess_renderer *renderer, uint32_t page_count, tess_texture_pool *pool,
                                 tess_error *error) {
    const tess_surface_desc desc = {
        .label = "the scene's textures",
        .width = tess_min_u32(page_count, TESS_PAGES_ACROSS) * TESS_PAGE_STRIDE,
        .height = tess_min_u32(tess_divide_up(page_count, TESS_PAGES_ACROSS), TESS_PAGES_ACROSS) * TESS_PAGE_STRIDE,
        .layers = tess_divide_up(page_count, PAGES_PER_LAYER),
        .format = WGPUTextureFormat_RGBA8Unorm,
        .view_format = WGPUTextureFormat_RGBA8UnormSrgb,
        .usage = TESS_USAGE_UPLOADED,
    };
    if (desc.layers > renderer->max_texture_layers) {
        return TESS_FAIL(error, TESS_ERROR_UNSUPPORTED,
                         "the scene's textures would take %" PRIu64 " MiB, but this device holds at most %" PRIu64,
                         page_count * TESS_PAGE_BYTES >> 20,
                         renderer->max_texture_layers * TESS_PAGE_BYTES * PAGES_PER_LAYER >> 20);
    }
    tess_surface pages;
    TESS_TRY(tess_surface_create(renderer, &desc, &pages, error));
    release_pages(renderer, pool);
    pool->pages = pages;
    pool->srgb_view = tess_surface_view_layers(&pages, desc.view_format);
    return TESS_OK;
}

tess_status tess_texture_pool_create(tess_renderer *renderer, uint64_t bytes, uint32_t most_textures,
                                     tess_texture_pool *pool, tess_error *error) {
    *pool = (tess_texture_pool){0};
    const uint32_t page_count = (uint32_t)tess_min_u64(bytes / TESS_PAGE_BYTES, INT32_MAX);
    if (!tess_ranges_create(&renderer->allocator, 0, page_count, most_textures, &pool->ranges)) {
        return TESS_OUT_OF_MEMORY(error, "max_textures");
    }
    return replace_pages(renderer, 1, pool, error);
}

void tess_texture_pool_release(tess_renderer *renderer, tess_texture_pool *pool) {
    release_pages(renderer, pool);
    tess_ranges_release(&renderer->allocator, &pool->ranges);
    *pool = (tess_texture_pool){0};
}

tess_status tess_texture_pool_open(tess_renderer *renderer, tess_texture_pool *pool, tess_error *error) {
    TESS_TRY(replace_pages(renderer, pool->ranges.size, pool, error));
    pool->is_open = true;
    return TESS_OK;
}

tess_status tess_texture_pool_check_room(const tess_texture_pool *pool, tess_range old, const tess_image *image,
                                         tess_error *error) {
    const uint32_t pages = tess_texture_page_count(image->width, image->height);
    if (tess_ranges_have_room(&pool->ranges, old, pages)) {
        return TESS_OK;
    }
    const uint32_t left = pool->ranges.size - pool->ranges.taken + old.count;
    return TESS_FAIL(error, TESS_ERROR_CAPACITY,
                     "the texture takes %" PRIu64 " bytes, but the scene has %" PRIu64 " left%s; raise texture_bytes",
                     pages * TESS_PAGE_BYTES, left * TESS_PAGE_BYTES, left >= pages ? " only in smaller pieces" : "");
}

static bool is_in_tail(uint32_t width, uint32_t height) {
    return tess_max_u32(width, height) <= TESS_TAIL_SIZE;
}

uint32_t tess_texture_page_count(uint32_t width, uint32_t height) {
    uint32_t count = 1;
    for (; !is_in_tail(width, height); width = tess_level_size(width, 1), height = tess_level_size(height, 1)) {
        count += tess_divide_up(width, TESS_PAGE_SIZE) * tess_divide_up(height, TESS_PAGE_SIZE);
    }
    return count;
}

// Pages are gathered into a strip, one row of the pool, which is sent in one piece.
typedef struct page_writer {
    tess_renderer *renderer;
    const tess_texture_pool *pool;
    uint8_t *strip;
    uint32_t first_unsent, page;
    uint32_t tail_x;
} page_writer;

static void send_strip(page_writer *writer) {
    const uint32_t first = writer->first_unsent;
    const tess_surface_region region = {
        .layer = first / PAGES_PER_LAYER,
        .x = first % TESS_PAGES_ACROSS * TESS_PAGE_STRIDE,
        .y = first % PAGES_PER_LAYER / TESS_PAGES_ACROSS * TESS_PAGE_STRIDE,
        .width = (writer->page - first) * TESS_PAGE_STRIDE,
        .height = TESS_PAGE_STRIDE,
    };
    tess_surface_write(writer->renderer, &writer->pool->pages, region, writer->strip + (size_t)region.x * 4,
                       STRIP_ROW_BYTES);
    writer->first_unsent = writer->page;
}

// Copies the texels from (left, top) on, and their border, which wraps around the image, to the current page.
static void copy_block(const page_writer *writer, const tess_image *image, uint32_t left, uint32_t top) {
    const size_t width = tess_min_u32(image->width - left, TESS_PAGE_SIZE);
    const size_t height = tess_min_u32(image->height - top, TESS_PAGE_SIZE);
    uint8_t *target =
        writer->strip + (size_t)(writer->page % TESS_PAGES_ACROSS * TESS_PAGE_STRIDE + writer->tail_x) * 4;
    for (size_t y = 0; y < height + 2; y++, target += STRIP_ROW_BYTES) {
        const uint8_t *row = image->pixels + (top + y + image->height - 1) % image->height * image->width * 4;
        memcpy(target, row + (size_t)((left + image->width - 1) % image->width) * 4, 4);
        memcpy(target + 4, row + (size_t)left * 4, width * 4);
        memcpy(target + 4 + width * 4, row + (left + width) % image->width * 4, 4);
    }
}

static void write_level(void *user, const tess_image *image) {
    page_writer *writer = user;
    if (is_in_tail(image->width, image->height)) {
        copy_block(writer, image, 0, 0);
        writer->tail_x += image->width + 2;
        return;
    }
    for (uint32_t top = 0; top < image->height; top += TESS_PAGE_SIZE) {
        for (uint32_t left = 0; left < image->width; left += TESS_PAGE_SIZE) {
            copy_block(writer, image, left, top);
            if (++writer->page % TESS_PAGES_ACROSS == 0) {
                send_strip(writer);
            }
        }
    }
}

size_t tess_texture_pool_scratch_bytes(const tess_image *image) {
    return TESS_PAGE_STRIDE * STRIP_ROW_BYTES + tess_mip_scratch_bytes(image);
}

uint64_t tess_texture_pool_write(tess_renderer *renderer, const tess_texture_pool *pool, tess_range pages,
                                 const tess_texture_desc *desc, void *scratch) {
    page_writer writer = {
        .renderer = renderer, .pool = pool, .strip = scratch, .first_unsent = pages.first, .page = pages.first};
    tess_visit_levels(desc, writer.strip + TESS_PAGE_STRIDE * STRIP_ROW_BYTES, write_level, &writer);
    writer.page++;
    send_strip(&writer);
    return pages.count * TESS_PAGE_BYTES;
}
