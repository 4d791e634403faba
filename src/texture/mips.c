#include "texture/mips.h"

#include "base/maths.h"
#include "texture/image.h"

#include <string.h>

// Fine enough that the darkest sRGB step spans several entries.
#define ENCODING_STEPS 16384

// In a cutout, absent texels barely count towards a level's colour, so that theirs does not bleed in.
#define ABSENT_WEIGHT 1e-3f

tess_vec4 tess_read_float_texel(const void *texels, size_t index) {
    return ((const tess_vec4 *)texels)[index];
}

// The two or three source texels under one of the next level, along one axis.
typedef struct footprint {
    uint32_t count;
    float weights[3];
} footprint;

static footprint footprint_of(uint32_t texel, uint32_t source_size) {
    if (source_size == 1) {
        return (footprint){1, {1.0f}};
    }
    if (source_size % 2 == 0) {
        return (footprint){2, {0.5f, 0.5f}};
    }
    const uint32_t size = source_size / 2;
    const float share = 1.0f / (float)source_size;
    return (footprint){3, {(float)(size - texel) * share, (float)size * share, (float)(texel + 1) * share}};
}

void tess_halve_image(tess_texel_reader read, const void *source, uint32_t width, uint32_t height,
                      tess_float_image *half) {
    half->width = tess_max_u32(width / 2, 1);
    half->height = tess_max_u32(height / 2, 1);
    for (uint32_t y = 0; y < half->height; y++) {
        const footprint down = footprint_of(y, height);
        for (uint32_t x = 0; x < half->width; x++) {
            const footprint across = footprint_of(x, width);
            tess_vec4 sum = {0};
            for (size_t row = 0; row < down.count; row++) {
                for (size_t column = 0; column < across.count; column++) {
                    const tess_vec4 texel = read(source, (2 * (size_t)y + row) * width + 2 * (size_t)x + column);
                    sum = tess_vec4_add_scaled(sum, texel, down.weights[row] * across.weights[column]);
                }
            }
            half->texels[(size_t)y * half->width + x] = sum;
        }
    }
}

typedef struct codec {
    const tess_texture_desc *desc;
    float decoded[256];
    uint8_t encoded[ENCODING_STEPS + 1];
} codec;

static void fill_tables(codec *tables) {
    const bool linear = tables->desc->linear;
    for (size_t code = 0; code < 256; code++) {
        tables->decoded[code] = linear ? (float)code / 255.0f : tess_srgb_to_linear((float)code / 255.0f);
    }
    uint32_t code = 0;
    for (size_t step = 0; step <= ENCODING_STEPS; step++) {
        while (code < 255 &&
               (float)step > (tables->decoded[code] + tables->decoded[code + 1]) * (ENCODING_STEPS / 2.0f)) {
            code++;
        }
        tables->encoded[step] = (uint8_t)code;
    }
}

// A cutout's alpha becomes whether the texel is there, and weighs its colour.
static tess_vec4 decode_texel(const void *source, size_t index) {
    const codec *tables = source;
    const uint8_t *texel = tables->desc->image.pixels + 4 * index;
    const tess_vec3 colour = {tables->decoded[texel[0]], tables->decoded[texel[1]], tables->decoded[texel[2]]};
    const float alpha = (float)texel[3] / 255.0f;
    if (tables->desc->alpha_cutoff == 0.0f) {
        return tess_vec4_make(colour, alpha);
    }
    const float weight = alpha >= tables->desc->alpha_cutoff ? 1.0f : ABSENT_WEIGHT;
    return tess_vec4_make(tess_vec3_scale(colour, weight), weight);
}

// An absent texel is still filtered with its neighbours, so it takes on their colour.
static tess_vec4 sum_around(const tess_float_image *level, size_t index) {
    tess_vec4 sum = {0};
    for (size_t neighbour = 0; neighbour < 9; neighbour++) {
        const size_t x = (index % level->width + level->width - 1 + neighbour % 3) % level->width;
        const size_t y = (index / level->width + level->height - 1 + neighbour / 3) % level->height;
        sum = tess_vec4_add_scaled(sum, level->texels[y * level->width + x], 1.0f);
    }
    return sum;
}

static void encode_level(const codec *tables, const tess_float_image *level, uint8_t *pixels) {
    for (size_t index = 0; index < (size_t)level->width * level->height; index++) {
        const tess_vec4 texel = level->texels[index];
        const bool is_cutout = tables->desc->alpha_cutoff > 0.0f;
        const tess_vec4 colour = is_cutout && texel.w < 2 * ABSENT_WEIGHT ? sum_around(level, index) : texel;
        const float scale = ENCODING_STEPS / (is_cutout ? colour.w : 1.0f);
        const float channels[3] = {colour.x, colour.y, colour.z};
        for (size_t channel = 0; channel < 3; channel++) {
            pixels[4 * index + channel] =
                tables->encoded[tess_min_u32((uint32_t)(channels[channel] * scale + 0.5f), ENCODING_STEPS)];
        }
        pixels[4 * index + 3] = (uint8_t)(texel.w * 255.0f + 0.5f);
    }
}

// Makes each texel present or absent, and hands what that gains or loses on to those that follow, so every region keeps
// its covered area (Yuksel, "Alpha Distribution for Alpha Testing", 2018). `carried` has room for a row and one more.
static void distribute_alpha(const tess_float_image *level, float *carried, uint8_t *pixels) {
    memset(carried, 0, (level->width + 1) * sizeof *carried);
    for (size_t y = 0; y < level->height; y++) {
        float from_left = carried[level->width];
        for (size_t step = 0; step < level->width; step++) {
            // Rows alternate in direction, so what is left at the end of one starts the next.
            const size_t x = y % 2 == 0 ? step : level->width - 1 - step;
            const size_t index = y * level->width + x;
            const float coverage = (level->texels[index].w - ABSENT_WEIGHT) / (1.0f - ABSENT_WEIGHT);
            const float wanted = coverage + from_left + carried[x];
            // What is wholly there or wholly absent stays so.
            const bool is_present = coverage > 0.999f || (coverage > 0.001f && wanted >= 0.5f);
            const float remainder = wanted - (is_present ? 1.0f : 0.0f);
            pixels[4 * index + 3] = is_present ? 255 : 0;
            carried[x] = y + 1 < level->height ? remainder * 0.5f : 0.0f;
            from_left = remainder - carried[x];
        }
        carried[level->width] = from_left;
    }
}

static size_t second_level_texels(const tess_image *image) {
    return (size_t)tess_level_size(image->width, 1) * tess_level_size(image->height, 1);
}

size_t tess_mip_scratch_bytes(const tess_image *image) {
    if (image->has_mips) {
        return 0;
    }
    return sizeof(codec) + second_level_texels(image) * (sizeof(tess_vec4) + 4) + (image->width + 1) * sizeof(float);
}

static void make_levels(const tess_texture_desc *desc, void *scratch, tess_level_callback callback, void *user) {
    tess_image image = desc->image;
    codec *tables = scratch;
    tess_float_image level = {.texels = (tess_vec4 *)(tables + 1)};
    float *carried = (float *)(level.texels + second_level_texels(&image));
    uint8_t *pixels = (uint8_t *)(carried + image.width + 1);
    tables->desc = desc;
    fill_tables(tables);
    callback(user, &image);
    for (uint32_t number = 1; image.width > 1 || image.height > 1; number++) {
        if (number == 1) {
            tess_halve_image(decode_texel, tables, image.width, image.height, &level);
        } else {
            tess_halve_image(tess_read_float_texel, level.texels, image.width, image.height, &level);
        }
        encode_level(tables, &level, pixels);
        if (desc->alpha_cutoff > 0.0f) {
            distribute_alpha(&level, carried, pixels);
        }
        image = (tess_image){.width = level.width, .height = level.height, .pixels = pixels};
        callback(user, &image);
    }
}

void tess_visit_levels(const tess_texture_desc *desc, void *scratch, tess_level_callback callback, void *user) {
    if (!desc->image.has_mips) {
        make_levels(desc, scratch, callback, user);
        return;
    }
    for (uint32_t number = 0; number < tess_level_count(desc->image.width, desc->image.height); number++) {
        const tess_image level = tess_image_level(&desc->image, number);
        callback(user, &level);
    }
}
