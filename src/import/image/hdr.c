#include "import/image/hdr.h"

#include "base/maths.h"
#include "import/common/scalar.h"
#include "import/common/text.h"

#include <float.h>
#include <math.h>

#define LONGEST_SIDE 65536
#define MOST_KEPT_PIXELS (8192u * 4096u)
#define LARGEST_HALF 65504.0f

// A run of 127 pixels takes two bytes for each of four channels. Smaller pictures are allowed at any ratio.
#define MOST_PIXELS_A_BYTE 16u
#define FREE_PIXELS (1u << 20)

tess_status tess_hdr_builder_make(tess_importer *importer, uint32_t width, uint32_t height, tess_hdr_builder *builder) {
    if (tess_min_u32(width, height) == 0 || tess_max_u32(width, height) > LONGEST_SIDE) {
        return TESS_UNSUPPORTED(importer, "it is %u by %u pixels, and a side may be from 1 to %d", width, height,
                                LONGEST_SIDE);
    }
    builder->source_width = builder->width = width;
    builder->source_height = builder->height = height;
    if (builder->texture != NULL) {
        return tess_decoding_make_pixels(builder->texture, width, height);
    }
    for (uint32_t factor = 2; (uint64_t)builder->width * builder->height > MOST_KEPT_PIXELS; factor++) {
        builder->width = tess_divide_up(width, factor);
        builder->height = tess_divide_up(height, factor);
    }
    TESS_TRY(TESS_NEW(&importer->scratch, builder->first_columns, builder->width + 1));
    for (uint64_t x = 0; x <= builder->width; x++) {
        builder->first_columns[x] = (uint32_t)(x * width / builder->width);
    }
    return TESS_NEW(&importer->kept, builder->pixels, 3 * (size_t)builder->width * builder->height);
}

uint32_t tess_hdr_builder_first_row(const tess_hdr_builder *builder, uint32_t y) {
    return (uint32_t)(((uint64_t)y * builder->source_height + builder->height - 1) / builder->height);
}

// Infinity is what becomes of a sun that was too bright for half floats.
static float sound_radiance(float value) {
    return value > FLT_MAX ? LARGEST_HALF : value > 0.0f ? tess_lesser(value, TESS_BRIGHTEST_FACTOR) : 0.0f;
}

static void store_texels(const tess_decoding *texture, uint32_t y, const float *rgb) {
    uint8_t *texel = tess_decoding_row(texture, y);
    for (size_t x = 0; x < texture->width; x++, texel += 4) {
        for (size_t channel = 0; channel < 3; channel++) {
            const float value = tess_lesser(sound_radiance(*rgb++), 1.0f);
            texel[channel] = (uint8_t)(UINT8_MAX * (texture->is_colour ? tess_linear_to_srgb(value) : value) + 0.5f);
        }
        texel[3] = UINT8_MAX;
    }
}

void tess_hdr_builder_add_row(const tess_hdr_builder *builder, uint32_t y, const float *rgb) {
    if (builder->texture != NULL) {
        store_texels(builder->texture, y, rgb);
        return;
    }
    const uint32_t row = (uint32_t)((uint64_t)y * builder->height / builder->source_height);
    // Where the factor does not divide a side, some pixels cover fewer of the source's than others.
    const uint32_t rows = tess_hdr_builder_first_row(builder, row + 1) - tess_hdr_builder_first_row(builder, row);
    float *to = builder->pixels + 3 * (size_t)row * builder->width;
    for (size_t x = 0; x < builder->width; x++, to += 3) {
        const uint32_t columns = builder->first_columns[x + 1] - builder->first_columns[x];
        tess_vec3 sum = {0};
        for (uint32_t i = 0; i < columns; i++, rgb += 3) {
            sum = tess_vec3_add(sum, TESS_VEC3(sound_radiance(rgb[0]), sound_radiance(rgb[1]), sound_radiance(rgb[2])));
        }
        tess_vec3_store(to, tess_vec3_add_scaled(tess_vec3_load(to), sum, 1.0f / (float)(rows * columns)));
    }
}

typedef struct hdr_reader {
    tess_importer *importer;
    tess_text rest;
    size_t width, height;
    bool is_bottom_up, is_right_to_left;
    double exposure;   // What the radiance was multiplied by before it was stored.
    uint8_t *row;      // Red, green, blue and their exponent.
    float scales[256]; // For each exponent.
} hdr_reader;

static tess_status read_variables(hdr_reader *reader) {
    for (tess_text line = tess_text_take_line(&reader->rest); tess_text_length(line) > 0;
         line = tess_text_take_line(&reader->rest)) {
        if (tess_text_starts_with(line, "FORMAT=") && !tess_text_ends_with(line, "32-bit_rle_rgbe")) {
            return TESS_UNSUPPORTED(reader->importer, "it has '%.*s'; save it as RGBE", TESS_QUOTE(line));
        }
        if (tess_text_starts_with(line, "EXPOSURE=")) {
            line.at += strlen("EXPOSURE=");
            double exposure = 0.0;
            if (!tess_text_take_number(&line, &exposure) || !(exposure >= 0.0) || isinf(exposure)) {
                return TESS_MALFORMED(reader->importer, "its EXPOSURE is not a positive number");
            }
            // Some programs write zero for "unchanged".
            reader->exposure = fmin(fmax(reader->exposure * (exposure > 0.0 ? exposure : 1.0), 1e-30), 1e30);
        }
    }
    return TESS_OK;
}

static bool take_axis(tess_text *line, const char *usual, const char *reversed, size_t *length, bool *is_reversed) {
    const tess_text axis = tess_text_take_word(line);
    double number = 0.0;
    if (!tess_text_take_number(line, &number) || !tess_is_count(number, LONGEST_SIDE) || number == 0.0) {
        return false;
    }
    *length = (size_t)number;
    *is_reversed = tess_text_is(axis, reversed);
    return *is_reversed || tess_text_is(axis, usual);
}

static tess_status read_header(hdr_reader *reader) {
    tess_text_skip_space(&reader->rest);
    if (!tess_text_starts_with(reader->rest, "#?")) {
        return TESS_UNSUPPORTED(reader->importer, "it is not a Radiance picture or an EXR; convert it to .hdr or .exr");
    }
    TESS_TRY(read_variables(reader));
    tess_text_skip_space(&reader->rest);
    const tess_text size = tess_text_take_line(&reader->rest);
    tess_text words = size;
    if (!take_axis(&words, "-Y", "+Y", &reader->height, &reader->is_bottom_up) ||
        !take_axis(&words, "+X", "-X", &reader->width, &reader->is_right_to_left)) {
        return TESS_MALFORMED(reader->importer, "expected '-Y HEIGHT +X WIDTH' with sides from 1 to %d, not '%.*s'",
                              LONGEST_SIDE, TESS_QUOTE(size));
    }
    const uint64_t count = (uint64_t)reader->width * reader->height;
    if (count > FREE_PIXELS && count / MOST_PIXELS_A_BYTE > tess_text_length(reader->rest)) {
        return TESS_MALFORMED(reader->importer, "it is cut short: %zu bytes cannot hold %zu by %zu pixels",
                              tess_text_length(reader->rest), reader->width, reader->height);
    }
    return TESS_OK;
}

// NULL if there are too few left.
static const uint8_t *take_bytes(hdr_reader *reader, size_t count) {
    if (tess_text_length(reader->rest) < count) {
        return NULL;
    }
    reader->rest.at += count;
    return (const uint8_t *)reader->rest.at - count;
}

static bool read_channel_runs(hdr_reader *reader, size_t channel) {
    for (size_t x = 0; x < reader->width;) {
        const uint8_t *code = take_bytes(reader, 1);
        if (code == NULL) {
            return false;
        }
        const bool repeats = *code > 128;
        const size_t length = repeats ? *code - 128u : *code;
        const uint8_t *values = take_bytes(reader, repeats ? 1 : length);
        if (values == NULL || length == 0 || length > reader->width - x) {
            return false;
        }
        for (size_t i = 0; i < length; i++, x++) {
            reader->row[4 * x + channel] = values[repeats ? 0 : i];
        }
    }
    return true;
}

// The older form: whole pixels, of which 1, 1, 1 repeats the last. Each such mark in a row counts 256 times more.
static bool read_plain_row(hdr_reader *reader) {
    unsigned shift = 0;
    for (size_t x = 0; x < reader->width;) {
        const uint8_t *pixel = take_bytes(reader, 4);
        if (pixel == NULL) {
            return false;
        }
        size_t length = 1;
        if (x > 0 && pixel[0] == 1 && pixel[1] == 1 && pixel[2] == 1) {
            length = (size_t)pixel[3] << shift;
            pixel = reader->row + 4 * (x - 1);
            shift += 8;
        } else {
            shift = 0;
        }
        if (shift > 16 || length > reader->width - x) {
            return false;
        }
        for (; length > 0; length--, x++) {
            memcpy(reader->row + 4 * x, pixel, 4);
        }
    }
    return true;
}

static bool read_row(hdr_reader *reader) {
    const uint8_t *mark = (const uint8_t *)reader->rest.at;
    if (reader->width < 8 || reader->width > INT16_MAX || tess_text_length(reader->rest) < 4 || mark[0] != 2 ||
        mark[1] != 2 || mark[2] >= 128) {
        return read_plain_row(reader);
    }
    reader->rest.at += 4;
    bool is_whole = tess_load_u16(mark + 2, true) == reader->width;
    for (size_t channel = 0; is_whole && channel < 4; channel++) {
        is_whole = read_channel_runs(reader, channel);
    }
    return is_whole;
}

static void convert_row(const hdr_reader *reader, float *to) {
    for (size_t x = 0; x < reader->width; x++) {
        const uint8_t *pixel = reader->row + 4 * (reader->is_right_to_left ? reader->width - 1 - x : x);
        for (size_t channel = 0; channel < 3; channel++) {
            to[3 * x + channel] = (float)pixel[channel] * reader->scales[pixel[3]];
        }
    }
}

static tess_status read_radiance(tess_importer *importer, tess_bytes bytes, tess_hdr_builder *builder) {
    hdr_reader reader = {.importer = importer, .rest = tess_text_of_bytes(bytes), .exposure = 1.0};
    TESS_TRY(read_header(&reader));
    for (int exponent = 1; exponent <= UINT8_MAX; exponent++) {
        reader.scales[exponent] = (float)fmin(ldexp(1.0, exponent - 136) / reader.exposure, TESS_BRIGHTEST_FACTOR);
    }
    float *rgb = NULL;
    TESS_TRY(tess_hdr_builder_make(importer, (uint32_t)reader.width, (uint32_t)reader.height, builder));
    TESS_TRY(TESS_NEW(&importer->scratch, reader.row, 4 * reader.width));
    TESS_TRY(TESS_NEW(&importer->scratch, rgb, 3 * reader.width));
    for (size_t y = 0; y < reader.height; y++) {
        if (!read_row(&reader)) {
            return TESS_MALFORMED(importer, "row %zu of %zu is damaged or cut short", y + 1, reader.height);
        }
        convert_row(&reader, rgb);
        tess_hdr_builder_add_row(builder, (uint32_t)(reader.is_bottom_up ? reader.height - 1 - y : y), rgb);
    }
    return TESS_OK;
}

static tess_status read_either(tess_importer *importer, tess_bytes bytes, tess_hdr_builder *builder) {
    return tess_bytes_match(bytes, 0, TESS_EXR_SIGNATURE) ? tess_exr_read(importer, bytes, builder)
                                                          : read_radiance(importer, bytes, builder);
}

tess_status tess_hdr_read(tess_importer *importer, tess_bytes bytes, tess_hdr_image *image) {
    tess_hdr_builder builder = {0};
    TESS_TRY(read_either(importer, bytes, &builder));
    *image = (tess_hdr_image){builder.width, builder.height, builder.pixels};
    return TESS_OK;
}

// Other images are being decoded meanwhile, so the readers get an importer of their own.
tess_status tess_decode_hdr(tess_decoding *decoding) {
    const tess_import_options *options = &decoding->importer->options;
    tess_importer own = {
        .options = *options, .error = decoding->error, .scratch = tess_arena_make(&options->allocator)};
    const tess_status status = read_either(&own, decoding->bytes, &(tess_hdr_builder){.texture = decoding});
    tess_arena_release(&own.scratch);
    return status;
}
