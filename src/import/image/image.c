#include "import/image/image.h"

#include "base/maths.h"
#include "import/common/reference.h"
#include "import/common/text.h"
#include "import/image/decoding.h"
#include "import/image/hdr.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static tess_status append_image(tess_importer *importer, tess_image image, uint32_t *index) {
    *index = (uint32_t)importer->images.count;
    return TESS_APPEND(&importer->kept, importer->images, image);
}

static tess_status decode(tess_decoding *decoding) {
    if (tess_bytes_match(decoding->bytes, 0, "\xABKTX 20")) {
        return tess_decode_ktx2(decoding);
    }
    if (tess_bytes_match(decoding->bytes, 0, "BM")) {
        return tess_decode_bmp(decoding);
    }
    if (tess_bytes_match(decoding->bytes, 0, TESS_EXR_SIGNATURE) || tess_bytes_match(decoding->bytes, 0, "#?")) {
        return tess_decode_hdr(decoding);
    }
    return tess_is_tga(decoding->bytes) ? tess_decode_tga(decoding) : tess_platform_decode_image(decoding);
}

typedef struct image_job {
    tess_decoding decoding;
    tess_error error;
    tess_status status;
    bool is_wanted;
} image_job;

// One image's failure does not stop the others.
static tess_status run_job(void *jobs, size_t index) {
    image_job *job = (image_job *)jobs + index;
    job->status = job->is_wanted ? decode(&job->decoding) : TESS_OK;
    tess_decoding_pass_turn(&job->decoding);
    tess_arena_release(&job->decoding.scratch);
    return job->status == TESS_ERROR_OUT_OF_MEMORY ? job->status : TESS_OK;
}

static tess_status run_jobs(tess_importer *importer, const tess_image_source *sources, image_job *jobs, size_t count) {
    uint64_t bytes = 0;
    for (size_t i = 0; i < count; i++) {
        bytes += sources[i].bytes.size;
    }
    tess_thread_pool *pool = tess_decoding_pool_create(importer, bytes);
    if (pool == NULL) {
        return TESS_ERROR_OUT_OF_MEMORY;
    }
    tess_decoding_queue queue = {0};
    tess_mutex_begin(&queue.lock);
    tess_condition_begin(&queue.has_moved);
    for (size_t i = 0; i < count; i++) {
        jobs[i].is_wanted = sources[i].failure == NULL;
        jobs[i].decoding = (tess_decoding){.bytes = sources[i].bytes,
                                           .is_colour = sources[i].is_colour,
                                           .error = &jobs[i].error,
                                           .scratch = tess_arena_make(&importer->options.allocator),
                                           .pool = pool,
                                           .importer = importer,
                                           .queue = &queue,
                                           .turn = i};
    }
    const tess_status status = tess_thread_pool_for(pool, count, run_job, jobs);
    tess_thread_pool_destroy(pool);
    tess_condition_end(&queue.has_moved);
    tess_mutex_end(&queue.lock);
    return status;
}

static void average_pixels(const tess_image *image, const size_t across[2], const size_t down[2], uint8_t *pixel) {
    const size_t count = (across[1] - across[0]) * (down[1] - down[0]);
    uint32_t sums[4] = {0};
    for (size_t y = down[0]; y < down[1]; y++) {
        for (size_t i = 4 * across[0]; i < 4 * across[1]; i++) {
            sums[i % 4] += image->pixels[4 * y * image->width + i];
        }
    }
    for (size_t channel = 0; channel < 4; channel++) {
        pixel[channel] = (uint8_t)lrintf((float)sums[channel] / (float)count);
    }
}

// Each side shrinks by the least whole factor that makes it fit.
static tess_status shrink_to_fit(tess_importer *importer, const char *name, tess_image *image) {
    const uint32_t width = tess_divide_up(image->width, tess_divide_up(image->width, TESS_MAX_TEXTURE_SIZE));
    const uint32_t height = tess_divide_up(image->height, tess_divide_up(image->height, TESS_MAX_TEXTURE_SIZE));
    if (width == image->width && height == image->height) {
        return TESS_OK;
    }
    uint8_t *pixels = NULL;
    TESS_TRY(TESS_NEW(&importer->kept, pixels, 4 * (size_t)width * height));
    for (size_t y = 0; y < height; y++) {
        const size_t down[] = {y * image->height / height, (y + 1) * image->height / height};
        for (size_t x = 0; x < width; x++) {
            const size_t across[] = {x * image->width / width, (x + 1) * image->width / width};
            average_pixels(image, across, down, pixels + 4 * (y * width + x));
        }
    }
    tess_import_warn(importer, "the image '%.200s' is reduced from %u by %u pixels to %u by %u", name, image->width,
                     image->height, width, height);
    tess_arena_free(&importer->kept, image->pixels);
    *image = (tess_image){.width = width, .height = height, .pixels = pixels};
    return TESS_OK;
}

static tess_status note_failure(tess_importer *importer, tess_image_source *source, const tess_error *error) {
    char message[sizeof error->message + 256];
    snprintf(message, sizeof message, "the image '%.200s' is left out: %s", source->name, error->message);
    char *copy = NULL;
    TESS_TRY(tess_text_copy(&importer->scratch, tess_text_of_string(message), &copy));
    source->failure = copy;
    return TESS_OK;
}

static tess_status finish_job(tess_importer *importer, const image_job *job, tess_image_source *source) {
    const tess_decoding *decoded = &job->decoding;
    if (job->status != TESS_OK) {
        tess_arena_free(&importer->kept, decoded->pixels);
        return note_failure(importer, source, &job->error);
    }
    tess_image image = {.width = decoded->width, .height = decoded->height, .pixels = decoded->pixels};
    TESS_TRY(shrink_to_fit(importer, source->name, &image));
    return append_image(importer, image, &source->image);
}

tess_status tess_image_source_make(tess_importer *importer, tess_image_request request, tess_status found,
                                   tess_bytes bytes, tess_image_source *source) {
    *source = (tess_image_source){.name = request.name, .is_colour = request.is_colour, .image = TESS_NO_INDEX};
    if (found == TESS_OK) {
        source->bytes = bytes;
        return TESS_OK;
    }
    return found == TESS_ERROR_OUT_OF_MEMORY ? found : note_failure(importer, source, importer->error);
}

tess_status tess_image_add_sources(tess_importer *importer, tess_image_source *sources, size_t count) {
    image_job *jobs = NULL;
    TESS_TRY(TESS_NEW(&importer->scratch, jobs, count));
    TESS_TRY(run_jobs(importer, sources, jobs, count));
    for (size_t i = 0; i < count; i++) {
        TESS_TRY(jobs[i].is_wanted ? finish_job(importer, &jobs[i], &sources[i]) : TESS_OK);
    }
    tess_arena_free(&importer->scratch, jobs);
    return TESS_OK;
}

static tess_status report_loss(tess_importer *importer, const tess_image_source *source) {
    return source->failure != NULL ? tess_import_lose(importer, "%s", source->failure) : TESS_OK;
}

tess_status tess_image_add(tess_importer *importer, tess_image_request request, tess_status found, tess_bytes bytes,
                           uint32_t *index) {
    tess_image_source source;
    TESS_TRY(tess_image_source_make(importer, request, found, bytes, &source));
    TESS_TRY(tess_image_add_sources(importer, &source, 1));
    *index = source.image;
    return report_loss(importer, &source);
}

// Its place among the image files, or their count if it is not there.
static size_t find_file(const tess_importer *importer, const char *name) {
    size_t place = 0;
    while (place < importer->image_files.count && strcmp(importer->image_files.items[place].name, name) != 0) {
        place++;
    }
    return place;
}

static tess_status open_file(tess_importer *importer, tess_image_request request, tess_image_source *source) {
    char *copy = NULL;
    TESS_TRY(tess_text_copy(&importer->scratch, tess_text_of_string(request.name), &copy));
    const tess_named_image file = {.name = copy, .image = TESS_NO_INDEX};
    TESS_TRY(TESS_APPEND(&importer->scratch, importer->image_files, file));
    tess_bytes bytes = {0};
    const tess_status found = tess_reference_read_file(importer, request.name, &bytes);
    return tess_image_source_make(importer, request, found, bytes, source);
}

tess_status tess_image_add_files(tess_importer *importer, const tess_image_request *files, size_t count) {
    tess_image_source *sources = NULL;
    TESS_TRY(TESS_NEW(&importer->scratch, sources, count));
    const size_t first = importer->image_files.count;
    size_t opened = 0;
    for (size_t i = 0; i < count; i++) {
        if (find_file(importer, files[i].name) == first + opened) {
            TESS_TRY(open_file(importer, files[i], &sources[opened++]));
        }
    }
    TESS_TRY(tess_image_add_sources(importer, sources, opened));
    for (size_t i = 0; i < opened; i++) {
        importer->image_files.items[first + i].image = sources[i].image;
        tess_arena_free(&importer->scratch, sources[i].bytes.data);
        TESS_TRY(report_loss(importer, &sources[i]));
    }
    tess_arena_free(&importer->scratch, sources);
    return TESS_OK;
}

tess_status tess_image_add_file(tess_importer *importer, tess_image_request file, uint32_t *index) {
    const size_t place = find_file(importer, file.name);
    TESS_TRY(place == importer->image_files.count ? tess_image_add_files(importer, &file, 1) : TESS_OK);
    *index = importer->image_files.items[place].image;
    return TESS_OK;
}

tess_status tess_image_add_white(tess_importer *importer, uint32_t width, uint32_t height, uint8_t **pixels,
                                 uint32_t *index) {
    const size_t size = 4 * (size_t)width * height;
    TESS_TRY(tess_import_unfold(importer, TESS_UNFOLDED_IMAGES, size));
    TESS_TRY(TESS_NEW(&importer->kept, *pixels, size));
    memset(*pixels, UINT8_MAX, size);
    return append_image(importer, (tess_image){.width = width, .height = height, .pixels = *pixels}, index);
}

static bool lacks_blue(const tess_image *image) {
    for (size_t i = 0; i < (size_t)image->width * image->height; i++) {
        if (image->pixels[4 * i + 2] != 0) {
            return false;
        }
    }
    return true;
}

// UASTC tints single texels strongly, so it is the mean that counts. A map of three components is far from grey.
static bool is_grey_with_alpha(const tess_image *image) {
    const size_t count = (size_t)image->width * image->height;
    const uint64_t most_tint = 8 * (uint64_t)count;
    uint64_t tint = 0;
    bool has_alpha = false;
    for (size_t i = 0; i < count && tint <= most_tint; i++) {
        const uint8_t *texel = image->pixels + 4 * i;
        tint += (uint64_t)abs(texel[2] - texel[0]) + (uint64_t)abs(texel[2] - texel[1]);
        has_alpha = has_alpha || texel[3] < UINT8_MAX;
    }
    return has_alpha && tint <= most_tint;
}

// The channel that holds Y, in a map of two components. Zero in any other.
static size_t find_second_component(const tess_image *image) {
    return is_grey_with_alpha(image) ? 3 : lacks_blue(image) ? 1 : 0;
}

static void complete_normals(const tess_image *image, size_t second) {
    const uint8_t *end = image->pixels + 4 * (size_t)image->width * image->height;
    for (uint8_t *texel = (uint8_t *)image->pixels; texel < end; texel += 4) {
        const float x = (float)texel[0] / 127.5f - 1.0f;
        const float y = (float)texel[second] / 127.5f - 1.0f;
        texel[1] = texel[second];
        texel[2] = (uint8_t)(128.0f + 127.5f * sqrtf(tess_greater(1.0f - x * x - y * y, 0.0f)));
        texel[3] = UINT8_MAX;
    }
}

tess_status tess_image_complete_normal_maps(tess_importer *importer) {
    enum {
        AS_NORMALS = 1,
        AS_OTHER = 2
    };
    uint8_t *uses = NULL;
    TESS_TRY(TESS_NEW(&importer->scratch, uses, importer->images.count));
    for (size_t i = 0; i < importer->materials.count * TESS_MAP_COUNT; i++) {
        const size_t map = i % TESS_MAP_COUNT;
        const uint32_t image = importer->materials.items[i / TESS_MAP_COUNT].images[map];
        if (image != TESS_NO_INDEX) {
            uses[image] |= map == TESS_MAP_NORMAL || map == TESS_MAP_CLEARCOAT_NORMAL ? AS_NORMALS : AS_OTHER;
        }
    }
    for (size_t image = 0; image < importer->images.count; image++) {
        const size_t second = uses[image] == AS_NORMALS ? find_second_component(&importer->images.items[image]) : 0;
        if (second != 0) {
            complete_normals(&importer->images.items[image], second);
        }
    }
    return TESS_OK;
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
