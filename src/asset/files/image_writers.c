// WebGPU's numbers are little-endian, as are those of all these formats, so they are written as they come.
#include "asset/files/image_writers.h"

#include "base/maths.h"
#include "base/memory.h"

#include <tessera/save.h>

#include <libdeflate.h>
#include <openexr.h>
#include <string.h>

// The fastest. Higher ones take up to twice as long, for a hundredth of the size.
#define DEFLATE_LEVEL 1

#define PNG_FILTER_UP 2
#define SRGB_STEPS 8192
#define NPY_ALIGNMENT 64u
#define EXR_HEADER_BYTES 4096u
#define EXR_BYTES_A_CHUNK 16u // Its offset in the table, its first row and its size.

typedef struct output_layout {
    const char *formats;
    uint32_t channel_count;
    const char *npy_type;
    const char *channel_names[4]; // In an EXR. Viewers show R, G and B, whatever they hold.
} output_layout;

static const output_layout layouts[TESS_OUTPUT_COUNT] = {
    [TESS_OUTPUT_COLOUR] = {".png, .exr, .pfm or .npy", 4, "|u1", {0}},
    [TESS_OUTPUT_RGB] = {".png or .npy", 3, "|u1", {0}},
    [TESS_OUTPUT_LINEAR] = {".exr, .pfm or .npy", 4, "<f4", {"R", "G", "B", "A"}},
    [TESS_OUTPUT_DEPTH] = {".pfm, .exr or .npy", 1, "<f4", {"Z"}},
    [TESS_OUTPUT_NORMALS] = {".pfm, .exr or .npy", 3, "<f4", {"R", "G", "B"}},
    [TESS_OUTPUT_FLOW] = {".pfm, .exr or .npy", 2, "<f4", {"R", "G"}},
    [TESS_OUTPUT_ALBEDO] = {".png, .exr, .pfm or .npy", 3, "<f4", {"R", "G", "B"}},
    [TESS_OUTPUT_IDS] = {".png, .exr or .npy", 1, "<u4", {"id"}},
    [TESS_OUTPUT_CLASSES] = {".png, .exr or .npy", 1, "<u4", {"class"}},
};

const char *tess_output_formats(tess_output output) {
    return (size_t)output < TESS_COUNT(layouts) ? layouts[output].formats : NULL;
}

static bool holds_labels(const tess_output_image *image) {
    return image->output == TESS_OUTPUT_IDS || image->output == TESS_OUTPUT_CLASSES;
}

static size_t pixel_count(const tess_output_image *image) {
    return (size_t)image->width * image->height;
}

static size_t row_bytes(const tess_output_image *image) {
    return (size_t)image->width * tess_output_pixel_bytes(image->output);
}

static const void *row_of(const tess_output_image *image, size_t y) {
    return (const uint8_t *)image->pixels + y * row_bytes(image);
}

static tess_status reserve_scratch(tess_image_encoder *encoder, size_t bytes, tess_error *error) {
    if (bytes > encoder->capacity) {
        tess_release(encoder->allocator, encoder->scratch);
        encoder->scratch = tess_allocate(encoder->allocator, bytes, 1);
        encoder->capacity = encoder->scratch != NULL ? bytes : 0;
    }
    return encoder->scratch != NULL ? TESS_OK : TESS_OUT_OF_MEMORY(error, "encoding an image");
}

void tess_image_encoder_release(tess_image_encoder *encoder) {
    tess_release(encoder->allocator, encoder->scratch);
    libdeflate_free_compressor(encoder->compressor);
    *encoder = (tess_image_encoder){.allocator = encoder->allocator};
}

static void store_big_endian(uint8_t *bytes, uint32_t value) {
    for (uint32_t byte = 0; byte < 4; byte++) {
        bytes[byte] = (uint8_t)(value >> (24 - 8 * byte));
    }
}

static void write_png_chunk(FILE *stream, const char *type, const void *data, size_t size) {
    uint8_t word[4];
    store_big_endian(word, (uint32_t)size);
    fwrite(word, 1, sizeof word, stream);
    fwrite(type, 1, 4, stream);
    fwrite(data, 1, size, stream);
    store_big_endian(word, libdeflate_crc32(libdeflate_crc32(0, type, 4), data, size));
    fwrite(word, 1, sizeof word, stream);
}

// Gives a row as the PNG has it, which is in `room` unless it is that already.
static const uint8_t *png_row(const tess_output_image *image, size_t y, const uint8_t *srgb_of_step, uint8_t *room) {
    const size_t width = image->width;
    if (holds_labels(image)) {
        // Small ids are then opaque.
        const uint32_t *labels = row_of(image, y);
        for (size_t x = 0; x < width; x++) {
            const uint32_t pixel = labels[x] ^ 0xFF000000u;
            memcpy(room + 4 * x, &pixel, sizeof pixel);
        }
        return room;
    }
    if (image->output == TESS_OUTPUT_ALBEDO) {
        const float *linear = row_of(image, y);
        for (size_t i = 0; i < 3 * width; i++) {
            room[i] = srgb_of_step[(size_t)(tess_within(linear[i], 0.0f, 1.0f) * SRGB_STEPS + 0.5f)];
        }
        return room;
    }
    return row_of(image, y);
}

// Each row less the one above. Paeth's filter takes nine times as long, and saves only 3%. `rooms` has two rows.
static void filter_png_rows(const tess_output_image *image, size_t size, uint8_t *rooms, uint8_t *restrict filtered) {
    uint8_t srgb_of_step[SRGB_STEPS + 1];
    for (size_t step = 0; image->output == TESS_OUTPUT_ALBEDO && step <= SRGB_STEPS; step++) {
        srgb_of_step[step] = (uint8_t)lrintf(255.0f * tess_linear_to_srgb((float)step / SRGB_STEPS));
    }
    const uint8_t *above = memset(rooms + size, 0, size);
    for (size_t y = 0; y < image->height; y++, filtered += size) {
        const uint8_t *row = png_row(image, y, srgb_of_step, rooms + y % 2 * size);
        *filtered++ = PNG_FILTER_UP;
        for (size_t i = 0; i < size; i++) {
            filtered[i] = (uint8_t)(row[i] - above[i]);
        }
        above = row;
    }
}

// ISA-L is up to four times as fast as libdeflate, but its bytes depend on the processor, and a sequence that is split
// among machines must not.
static tess_status write_png(tess_image_encoder *encoder, const tess_output_image *image, FILE *stream,
                             tess_error *error) {
    if (encoder->compressor == NULL && (encoder->compressor = libdeflate_alloc_compressor(DEFLATE_LEVEL)) == NULL) {
        return TESS_OUT_OF_MEMORY(error, "encoding an image");
    }
    const bool has_alpha = layouts[image->output].channel_count != 3;
    const size_t row_size = (size_t)image->width * (has_alpha ? 4 : 3);
    const size_t filtered_size = (row_size + 1) * image->height;
    const size_t room = libdeflate_zlib_compress_bound(encoder->compressor, filtered_size) + 2 * row_size;
    TESS_TRY(reserve_scratch(encoder, filtered_size + room, error));
    uint8_t *packed = encoder->scratch + filtered_size;
    filter_png_rows(image, row_size, packed, encoder->scratch);
    const size_t size = libdeflate_zlib_compress(encoder->compressor, encoder->scratch, filtered_size, packed, room);

    uint8_t header[13] = {[8] = 8, [9] = has_alpha ? 6 : 2};
    store_big_endian(header, image->width);
    store_big_endian(header + 4, image->height);
    fputs("\x89PNG\r\n\x1A\n", stream);
    write_png_chunk(stream, "IHDR", header, sizeof header);
    // Labels go without a colour space, so that no reader is tempted to convert them.
    if (!holds_labels(image)) {
        const uint8_t perceptual_intent = 0;
        write_png_chunk(stream, "sRGB", &perceptual_intent, 1);
    }
    write_png_chunk(stream, "IDAT", packed, size);
    write_png_chunk(stream, "IEND", "", 0);
    return TESS_OK;
}

// It has one channel or three, so alpha is left out, and flow gets a third that is zero.
static tess_status write_pfm(tess_image_encoder *encoder, const tess_output_image *image, FILE *stream,
                             tess_error *error) {
    const size_t given = layouts[image->output].channel_count;
    const size_t written = given == 1 ? 1 : 3;
    TESS_TRY(reserve_scratch(encoder, pixel_count(image) * written * sizeof(float), error));
    float *next = (float *)(void *)encoder->scratch;
    // The format has its bottom row first.
    for (size_t y = image->height; y-- > 0;) {
        const float *row = row_of(image, y);
        for (size_t x = 0; x < image->width; x++) {
            for (size_t channel = 0; channel < written; channel++) {
                *next++ = channel < given ? row[x * given + channel] : 0.0f;
            }
        }
    }
    // The negative scale says little-endian.
    fprintf(stream, "P%c\n%u %u\n-1.0\n", written == 1 ? 'f' : 'F', image->width, image->height);
    fwrite(encoder->scratch, written * sizeof(float), pixel_count(image), stream);
    return TESS_OK;
}

// Version 1.0: a magic string, the header's length, and a Python dictionary that spaces bring to the alignment.
static void write_npy(const tess_output_image *image, FILE *stream) {
    const output_layout *layout = &layouts[image->output];
    char channels[16] = "";
    if (layout->channel_count > 1) {
        snprintf(channels, sizeof channels, ", %u", layout->channel_count);
    }
    char dictionary[2 * NPY_ALIGNMENT];
    snprintf(dictionary, sizeof dictionary, "{'descr': '%s', 'fortran_order': False, 'shape': (%u, %u%s), }",
             layout->npy_type, image->height, image->width, channels);
    uint8_t start[] = {0x93, 'N', 'U', 'M', 'P', 'Y', 1, 0, 0, 0};
    start[8] = 2 * NPY_ALIGNMENT - sizeof start;
    fwrite(start, 1, sizeof start, stream);
    fprintf(stream, "%-*s\n", start[8] - 1, dictionary);
    fwrite(image->pixels, row_bytes(image), image->height, stream);
}

// The library goes back to fill in a table, which a pipe would not allow, so the file is made in memory.
typedef struct exr_writer {
    tess_output_image image;
    exr_context_t context;
    uint8_t *bytes;
    size_t size, capacity;
} exr_writer;

#define EXR_TRY(call)                       \
    do {                                    \
        const exr_result_t result = (call); \
        if (result != EXR_ERR_SUCCESS) {    \
            return result;                  \
        }                                   \
    } while (0)

static int64_t on_exr_bytes(exr_const_context_t context, void *user, const void *bytes, uint64_t size, uint64_t offset,
                            exr_stream_error_func_ptr_t report) {
    (void)context;
    (void)report;
    exr_writer *writer = user;
    if (offset + size > writer->capacity) {
        return -1;
    }
    memcpy(writer->bytes + offset, bytes, (size_t)size);
    writer->size = (size_t)tess_max_u64(writer->size, offset + size);
    return (int64_t)size;
}

// Without this the library prints.
static void on_exr_error(exr_const_context_t context, exr_result_t code, const char *message) {
    (void)context;
    (void)code;
    (void)message;
}

static exr_result_t write_exr_header(const exr_writer *writer) {
    const tess_output_image *image = &writer->image;
    const output_layout *layout = &layouts[image->output];
    int part = 0;
    EXR_TRY(exr_add_part(writer->context, NULL, EXR_STORAGE_SCANLINE, &part));
    EXR_TRY(exr_initialize_required_attr_simple(writer->context, part, (int32_t)image->width, (int32_t)image->height,
                                                EXR_COMPRESSION_ZIP));
    EXR_TRY(exr_set_zip_compression_level(writer->context, part, DEFLATE_LEVEL));
    for (size_t channel = 0; channel < layout->channel_count; channel++) {
        EXR_TRY(exr_add_channel(writer->context, part, layout->channel_names[channel],
                                holds_labels(image) ? EXR_PIXEL_UINT : EXR_PIXEL_FLOAT, EXR_PERCEPTUALLY_LOGARITHMIC, 1,
                                1));
    }
    return exr_write_header(writer->context);
}

// The file has its channels in the order of their names.
static void aim_exr_channels(const tess_output_image *image, size_t y, exr_encode_pipeline_t *pipeline) {
    const output_layout *layout = &layouts[image->output];
    for (int16_t index = 0; index < pipeline->channel_count; index++) {
        exr_coding_channel_info_t *channel = &pipeline->channels[index];
        size_t place = 0;
        while (place + 1 < layout->channel_count && strcmp(layout->channel_names[place], channel->channel_name) != 0) {
            place++;
        }
        channel->encode_from_ptr = (const uint8_t *)row_of(image, y) + place * sizeof(float);
        channel->user_pixel_stride = (int32_t)tess_output_pixel_bytes(image->output);
        channel->user_line_stride = (int32_t)row_bytes(image);
    }
}

static exr_result_t write_exr_chunks(const exr_writer *writer, exr_encode_pipeline_t *pipeline) {
    exr_chunk_info_t chunk = {0};
    for (uint32_t y = 0; y < writer->image.height; y += (uint32_t)chunk.height) {
        EXR_TRY(exr_write_scanline_chunk_info(writer->context, 0, (int)y, &chunk));
        EXR_TRY(y == 0 ? exr_encoding_initialize(writer->context, 0, &chunk, pipeline)
                       : exr_encoding_update(writer->context, 0, &chunk, pipeline));
        aim_exr_channels(&writer->image, y, pipeline);
        EXR_TRY(exr_encoding_choose_default_routines(writer->context, 0, pipeline));
        EXR_TRY(exr_encoding_run(writer->context, 0, pipeline));
    }
    return EXR_ERR_SUCCESS;
}

static exr_result_t make_exr(exr_writer *writer) {
    exr_context_initializer_t start = EXR_DEFAULT_CONTEXT_INITIALIZER;
    start.user_data = writer;
    start.write_fn = on_exr_bytes;
    start.error_handler_fn = on_exr_error;
    EXR_TRY(exr_start_write(&writer->context, "an image", EXR_WRITE_FILE_DIRECTLY, &start));
    exr_encode_pipeline_t pipeline = {.pipe_size = sizeof pipeline};
    exr_result_t outcome = write_exr_header(writer);
    outcome = outcome == EXR_ERR_SUCCESS ? write_exr_chunks(writer, &pipeline) : outcome;
    exr_encoding_destroy(writer->context, &pipeline);
    const exr_result_t finished = exr_finish(&writer->context);
    return outcome != EXR_ERR_SUCCESS ? outcome : finished;
}

// That is how the format defines its colours.
static const void *premultiply(const tess_output_image *image, tess_vec4 *room) {
    const tess_vec4 *straight = image->pixels;
    for (size_t i = 0; i < pixel_count(image); i++) {
        room[i] = tess_vec4_make(tess_vec3_scale(tess_vec4_xyz(straight[i]), straight[i].w), straight[i].w);
    }
    return room;
}

static tess_status write_exr(tess_image_encoder *encoder, const tess_output_image *image, FILE *stream,
                             tess_error *error) {
    const size_t image_size = row_bytes(image) * image->height;
    const size_t copy_size = image->output == TESS_OUTPUT_LINEAR ? image_size : 0;
    // A chunk that does not shrink is stored as it is.
    exr_writer writer = {.image = *image,
                         .capacity = EXR_HEADER_BYTES + (size_t)EXR_BYTES_A_CHUNK * image->height + image_size};
    TESS_TRY(reserve_scratch(encoder, copy_size + writer.capacity, error));
    writer.bytes = encoder->scratch + copy_size;
    if (copy_size > 0) {
        writer.image.pixels = premultiply(image, (tess_vec4 *)(void *)encoder->scratch);
    }
    const exr_result_t outcome = make_exr(&writer);
    if (outcome != EXR_ERR_SUCCESS) {
        return TESS_FAIL(error, TESS_ERROR_OUT_OF_MEMORY, "cannot encode an EXR: %s",
                         exr_get_default_error_message(outcome));
    }
    fwrite(writer.bytes, 1, writer.size, stream);
    return TESS_OK;
}

tess_status tess_encode_image(tess_image_encoder *encoder, const tess_output_image *image, const char *extension,
                              FILE *stream, tess_error *error) {
    if (strncmp(extension, ".png", 4) == 0) {
        return write_png(encoder, image, stream, error);
    }
    if (strncmp(extension, ".pfm", 4) == 0) {
        return write_pfm(encoder, image, stream, error);
    }
    if (strncmp(extension, ".exr", 4) == 0) {
        return write_exr(encoder, image, stream, error);
    }
    write_npy(image, stream);
    return TESS_OK;
}
