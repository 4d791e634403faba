#include "scene/lighting/panorama.h"

#include "base/arena.h"
#include "scene/environment_shared.h"
#include "scene/lighting/exposure.h"
#include "texture/mips.h"

#include <meshoptimizer.h>
#include <stdlib.h>

// Every device allows this, so all show the same picture.
#define LARGEST_SIDE 8192u

// The copy that lights the scene has from once to twice this size, unless the image is smaller. That is finer than the
// probe, and places a highlight to within a degree.
#define REST_WIDTH 256u
#define REST_HEIGHT 128u

// In multiples of the mean. Sampling copes with what is less bright.
#define LEAST_HIGHLIGHT 16.0f

// A texel of a coarser image is too wide to be taken for a point.
#define FEWEST_ROWS_FOR_HIGHLIGHTS 16u

// Sums of it are still floats.
#define GREATEST_RADIANCE 1e24f

#define STRIP_ROWS 64u

// The host's image, reduced by whole factors as it is read. Here and in every smaller copy, a texel's w is proportional
// to the solid angle that it stands for, and its colour is multiplied by that: a plain mean would inflate what is near
// a pole.
typedef struct source_image {
    const tess_hdr_image *given;
    const float *row_weights; // For the host's rows.
    uint32_t columns, rows;   // Of the host's, in each texel.
    uint32_t width, height;
} source_image;

typedef struct upload {
    tess_renderer *renderer;
    tess_panorama *panorama;
    float *row_weights;
    source_image source, rest_source;
    tess_float_image half; // The source's second level, and then each smaller one.
    tess_float_image rest;
    float *brightnesses; // One for each texel of the rest.
    uint16_t (*strip)[4];
    tess_highlight highlights[TESS_MOST_HIGHLIGHTS];
} upload;

float tess_radiance_unit(float radiance) {
    return radiance > 0.0f ? ldexpf(1.0f, ilogbf(tess_clamp(radiance, 1e-30f, GREATEST_RADIANCE))) : 1.0f;
}

// What is no number becomes black. An infinity is what a file of half floats has made of its sun.
static float valid_radiance(float value) {
    return value > FLT_MAX ? TESS_LARGEST_HALF : tess_within(value, 0.0f, GREATEST_RADIANCE);
}

static source_image reduce(const tess_hdr_image *given, const float *row_weights, uint32_t columns, uint32_t rows) {
    return (source_image){
        given, row_weights, columns, rows, tess_divide_up(given->width, columns), tess_divide_up(given->height, rows)};
}

static tess_vec4 read_source(const void *from, size_t index) {
    const source_image *source = from;
    const tess_hdr_image *given = source->given;
    const uint32_t left = (uint32_t)index % source->width * source->columns;
    const uint32_t top = (uint32_t)index / source->width * source->rows;
    const uint32_t right = tess_min_u32(left + source->columns, given->width);
    tess_vec4 sum = {0};
    for (uint32_t y = top; y < tess_min_u32(top + source->rows, given->height); y++) {
        for (uint32_t x = left; x < right; x++) {
            const float *rgb = given->pixels + 3 * ((size_t)y * given->width + x);
            const tess_vec4 texel = {valid_radiance(rgb[0]), valid_radiance(rgb[1]), valid_radiance(rgb[2]), 1.0f};
            sum = tess_vec4_add_scaled(sum, texel, source->row_weights[y]);
        }
    }
    return sum;
}

static tess_vec3 radiance_of(tess_vec4 texel) {
    return tess_vec3_scale(tess_vec4_xyz(texel), 1.0f / texel.w);
}

// The twin of panorama_to_direction in sky.wgsl.
static tess_vec3 direction_of(const tess_float_image *image, uint32_t index) {
    const uint32_t row = index / image->width;
    const float around = (((float)(index % image->width) + 0.5f) / (float)image->width - 0.5f) * 2.0f * TESS_PI;
    const float down = ((float)row + 0.5f) / (float)image->height * TESS_PI;
    return TESS_VEC3(cosf(around) * sinf(down), cosf(down), sinf(around) * sinf(down));
}

// Returns the mean radiance, and gives the solid angle for each unit of a texel's w.
static float measure(upload *work, float *steradians) {
    const tess_float_image *rest = &work->rest;
    double sums[5] = {0}; // Of the weight, the power, and the power's first moments.
    for (uint32_t index = 0; index < rest->width * rest->height; index++) {
        const tess_vec4 texel = rest->texels[index];
        const double power = ((double)texel.x + texel.y + texel.z) / 3.0;
        const tess_vec3 direction = direction_of(rest, index);
        const double terms[] = {texel.w, power, power * direction.x, power * direction.y, power * direction.z};
        for (size_t term = 0; term < TESS_COUNT(terms); term++) {
            sums[term] += terms[term];
        }
    }
    const float mean = (float)(sums[1] / sums[0]);
    const float lean = (float)(hypot(hypot(sums[2], sums[3]), sums[4]) / sums[0]);
    // The first is half of what faces a lone sun, since little does. The second keeps an even sky from being white.
    work->panorama->level = fmaxf(0.5f * (mean + 3.0f * lean), 2.0f * mean);
    work->panorama->unit = tess_radiance_unit(mean);
    *steradians = (float)(4.0 * TESS_PI / sums[0]);
    return mean;
}

static int by_falling_value(const void *first, const void *second) {
    return (*(const float *)first < *(const float *)second) - (*(const float *)first > *(const float *)second);
}

// No more than TESS_MOST_HIGHLIGHTS texels are brighter than the result.
static float choose_ceiling(upload *work, float least) {
    uint32_t count = 0;
    for (uint32_t index = 0; index < work->rest.width * work->rest.height; index++) {
        work->brightnesses[count] = tess_brightness(radiance_of(work->rest.texels[index]));
        count += work->brightnesses[count] > least;
    }
    qsort(work->brightnesses, count, sizeof *work->brightnesses, by_falling_value);
    return count > TESS_MOST_HIGHLIGHTS ? work->brightnesses[TESS_MOST_HIGHLIGHTS] : least;
}

static void take_highlights(upload *work, float ceiling, float steradians) {
    tess_panorama *panorama = work->panorama;
    const tess_float_image *rest = &work->rest;
    for (uint32_t index = 0; index < rest->width * rest->height; index++) {
        tess_vec4 *texel = &rest->texels[index];
        const float brightness = tess_brightness(radiance_of(*texel));
        if (brightness > ceiling && panorama->highlight_count < TESS_MOST_HIGHLIGHTS) {
            const float kept = ceiling / brightness;
            work->highlights[panorama->highlight_count++] = (tess_highlight){
                .direction = direction_of(rest, index),
                .width = TESS_PI / (float)rest->height,
                .irradiance = tess_vec3_scale(tess_vec4_xyz(*texel), (1.0f - kept) * steradians / panorama->unit)};
            *texel = tess_vec4_make(tess_vec3_scale(tess_vec4_xyz(*texel), kept), texel->w);
        }
    }
}

static void write_level(const upload *work, const tess_gpu_texture *texture, uint32_t level, tess_texel_reader read,
                        const void *from) {
    const uint32_t width = tess_level_size(texture->width, level);
    const uint32_t height = tess_level_size(texture->height, level);
    const float scale = 1.0f / work->panorama->unit;
    for (uint32_t top = 0; top < height; top += STRIP_ROWS) {
        const uint32_t rows = tess_min_u32(STRIP_ROWS, height - top);
        for (size_t index = 0; index < (size_t)width * rows; index++) {
            tess_vec3 radiance = tess_vec3_scale(radiance_of(read(from, (size_t)top * width + index)), scale);
            // Whatever reaches the limit is white in any picture, and lights nothing from here.
            if (tess_brightness(radiance) > TESS_LARGEST_HALF) {
                radiance = tess_vec3_scale(radiance, TESS_LARGEST_HALF / tess_brightness(radiance));
            }
            work->strip[index][0] = meshopt_quantizeHalf(radiance.x);
            work->strip[index][1] = meshopt_quantizeHalf(radiance.y);
            work->strip[index][2] = meshopt_quantizeHalf(radiance.z);
        }
        const tess_gpu_texture_region region = {.level = level, .y = top, .width = width, .height = rows};
        tess_gpu_texture_write(work->renderer, texture, region, work->strip, width * sizeof *work->strip);
    }
}

// `image` is the level `first`, and is used up.
static void write_levels(const upload *work, const tess_gpu_texture *texture, uint32_t first, tess_float_image image) {
    for (uint32_t level = first; level < texture->levels; level++) {
        write_level(work, texture, level, tess_read_float_texel, image.texels);
        tess_halve_image(tess_read_float_texel, image.texels, image.width, image.height, &image);
    }
}

static tess_status create_texture(tess_renderer *renderer, uint32_t width, uint32_t height, tess_gpu_texture *texture,
                                  tess_error *error) {
    const tess_gpu_texture_desc desc = {
        .label = "the probe image", .width = width, .height = height, .usage = TESS_USAGE_UPLOADED, .has_mips = true};
    return tess_gpu_texture_create(renderer, &desc, texture, error);
}

static bool prepare(tess_arena *scratch, const tess_hdr_image *given, upload *work) {
    work->row_weights = tess_arena_allocate(scratch, given->height, sizeof *work->row_weights);
    const source_image source = reduce(given, work->row_weights, tess_divide_up(given->width, LARGEST_SIDE),
                                       tess_divide_up(given->height, LARGEST_SIDE));
    const source_image rest = reduce(given, work->row_weights, tess_max_u32(given->width / REST_WIDTH, 1),
                                     tess_max_u32(given->height / REST_HEIGHT, 1));
    const size_t rest_texels = (size_t)rest.width * rest.height;
    const size_t half_texels = (size_t)tess_level_size(source.width, 1) * tess_level_size(source.height, 1);
    work->source = source;
    work->rest_source = rest;
    work->half.texels = tess_arena_allocate(scratch, half_texels, sizeof(tess_vec4));
    work->rest =
        (tess_float_image){rest.width, rest.height, tess_arena_allocate(scratch, rest_texels, sizeof(tess_vec4))};
    work->brightnesses = tess_arena_allocate(scratch, rest_texels, sizeof *work->brightnesses);
    work->strip = tess_arena_allocate(scratch, (size_t)source.width * STRIP_ROWS, sizeof *work->strip);
    return work->row_weights != NULL && work->half.texels != NULL && work->rest.texels != NULL &&
           work->brightnesses != NULL && work->strip != NULL;
}

static tess_status fill(upload *work, tess_error *error) {
    tess_panorama *panorama = work->panorama;
    const source_image *source = &work->source;
    for (uint32_t row = 0; row < source->given->height; row++) {
        work->row_weights[row] = (float)sin((row + 0.5) / source->given->height * acos(-1.0));
    }
    tess_halve_image(read_source, source, source->width, source->height, &work->half);
    for (uint32_t index = 0; index < work->rest.width * work->rest.height; index++) {
        work->rest.texels[index] = read_source(&work->rest_source, index);
    }
    float steradians = 0.0f;
    const float mean = measure(work, &steradians);
    if (work->rest.height >= FEWEST_ROWS_FOR_HIGHLIGHTS) {
        take_highlights(work, choose_ceiling(work, LEAST_HIGHLIGHT * mean), steradians);
    }
    TESS_TRY(create_texture(work->renderer, source->width, source->height, &panorama->image, error));
    TESS_TRY(create_texture(work->renderer, work->rest.width, work->rest.height, &panorama->rest, error));
    TESS_TRY(tess_buffer_create(work->renderer, "the probe image's highlights", sizeof work->highlights,
                                TESS_USAGE_STORAGE, &panorama->highlights, error));
    write_level(work, &panorama->image, 0, read_source, source);
    write_levels(work, &panorama->image, 1, work->half);
    write_levels(work, &panorama->rest, 0, work->rest);
    tess_buffer_write(work->renderer, &panorama->highlights, 0, work->highlights, sizeof work->highlights);
    return TESS_OK;
}

tess_status tess_panorama_create(tess_renderer *renderer, const tess_hdr_image *image, tess_panorama *panorama,
                                 tess_error *error) {
    static const float black[3] = {0};
    const tess_hdr_image given = image != NULL ? *image : (tess_hdr_image){1, 1, black};
    if (given.width == 0 || given.height == 0 || given.pixels == NULL) {
        return TESS_FAIL(error, TESS_ERROR_INVALID_ARGUMENT, "the probe image has no pixels");
    }
    *panorama = (tess_panorama){.is_given = image != NULL};
    upload work = {.renderer = renderer, .panorama = panorama};
    tess_arena scratch = tess_arena_make(&renderer->allocator);
    const tess_status status =
        prepare(&scratch, &given, &work) ? fill(&work, error) : TESS_OUT_OF_MEMORY(error, "the probe image");
    tess_arena_release(&scratch);
    if (status != TESS_OK) {
        tess_panorama_release(renderer, panorama);
    }
    return status;
}

void tess_panorama_release(tess_renderer *renderer, tess_panorama *panorama) {
    tess_gpu_texture_release(renderer, &panorama->image);
    tess_gpu_texture_release(renderer, &panorama->rest);
    tess_buffer_release(renderer, &panorama->highlights);
}

void tess_panorama_bind(const tess_panorama *panorama, tess_bindings *bindings) {
    tess_bind_texture(bindings, "probe_image", panorama->image.view);
    tess_bind_texture(bindings, "probe_rest", panorama->rest.view);
    tess_bind_buffer(bindings, "probe_highlights", &panorama->highlights);
}
