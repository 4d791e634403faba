// OpenEXR, by its C library: the colours of the first part, in scan lines or tiles, with any compression.
#include "base/maths.h"
#include "import/common/text.h"
#include "import/image/decoding.h"
#include "import/image/hdr.h"

#include <openexr.h>
#include <string.h>

// A thread takes so many of the panorama's rows at a time, which is as many as the largest chunk of scan lines has.
#define ROWS_A_TURN 256u

// Each thread holds a row of chunks. Only a file that is a few huge tiles has rows of more pixels than this.
#define MOST_STRIP_PIXELS (1u << 25)

typedef struct exr_reader {
    tess_importer *importer;
    tess_bytes bytes;
    exr_context_t context;
    tess_hdr_builder *builder;
    int32_t top; // The number of the first scan line.
    bool is_tiled;
    uint32_t chunk_width, chunk_height;
    int channels[3]; // Which of the file's are red, green and blue. All the same for grey.
} exr_reader;

static int64_t read_bytes(exr_const_context_t context, void *user, void *to, uint64_t size, uint64_t offset,
                          exr_stream_error_func_ptr_t report) {
    (void)context;
    (void)report;
    const tess_bytes bytes = ((const exr_reader *)user)->bytes;
    const size_t start = (size_t)tess_min_u64(offset, bytes.size);
    const size_t count = (size_t)tess_min_u64(size, bytes.size - start);
    if (count > 0) {
        memcpy(to, bytes.data + start, count);
    }
    return (int64_t)count;
}

static int64_t size_of_file(exr_const_context_t context, void *user) {
    (void)context;
    return (int64_t)((const exr_reader *)user)->bytes.size;
}

// Without this the library prints.
static void on_error(exr_const_context_t context, exr_result_t code, const char *message) {
    (void)context;
    (void)code;
    (void)message;
}

static tess_status check_header(const exr_reader *reader, exr_result_t result) {
    if (result == EXR_ERR_SUCCESS) {
        return TESS_OK;
    }
    return TESS_MALFORMED(reader->importer, "it is an EXR whose header is damaged or cut short (%s)",
                          exr_get_default_error_message(result));
}

// The channel whose name is `layer` and then `last`, or -1.
static int find_channel(const exr_attr_chlist_t *list, tess_text layer, const char *last) {
    for (int i = 0; i < list->num_channels; i++) {
        const tess_text name = tess_text_of_string(list->entries[i].name.str);
        const size_t length = tess_text_length(layer);
        if (tess_text_length(name) > length && memcmp(name.at, layer.at, length) == 0 &&
            tess_text_is((tess_text){name.at + length, name.end}, last)) {
            return list->entries[i].x_sampling == 1 && list->entries[i].y_sampling == 1 ? i : -1;
        }
    }
    return -1;
}

static bool choose_layer(exr_reader *reader, const exr_attr_chlist_t *list, tess_text layer) {
    static const char *const names[] = {"R", "G", "B"};
    for (size_t i = 0; i < 3; i++) {
        reader->channels[i] = find_channel(list, layer, names[i]);
        if (reader->channels[i] < 0) {
            return false;
        }
    }
    return true;
}

static bool choose_layer_ending(exr_reader *reader, const exr_attr_chlist_t *list, const char *ending) {
    for (int i = 0; i < list->num_channels; i++) {
        const tess_text name = tess_text_of_string(list->entries[i].name.str);
        if (tess_text_ends_with(name, ending) && choose_layer(reader, list, (tess_text){name.at, name.end - 1})) {
            return true;
        }
    }
    return false;
}

// Plain R, G and B; else the layer that Blender has the whole picture in; else any layer with colours; else grey.
static tess_status choose_channels(exr_reader *reader) {
    const exr_attr_chlist_t *list = NULL;
    TESS_TRY(check_header(reader, exr_get_channels(reader->context, 0, &list)));
    const tess_text no_layer = tess_text_of_string("");
    if (choose_layer(reader, list, no_layer) || choose_layer_ending(reader, list, "Combined.R") ||
        choose_layer_ending(reader, list, ".R")) {
        return TESS_OK;
    }
    const int grey = find_channel(list, no_layer, "Y");
    const bool has_alpha = find_channel(list, no_layer, "A") >= 0;
    if (grey < 0 || list->num_channels > (has_alpha ? 2 : 1)) {
        return TESS_UNSUPPORTED(reader->importer, "it is an EXR without the channels R, G and B; save it as RGB");
    }
    reader->channels[0] = reader->channels[1] = reader->channels[2] = grey;
    return TESS_OK;
}

static tess_status check_kind(exr_reader *reader) {
    exr_storage_t storage = EXR_STORAGE_SCANLINE;
    TESS_TRY(check_header(reader, exr_get_storage(reader->context, 0, &storage)));
    reader->is_tiled = storage == EXR_STORAGE_TILED;
    const exr_attribute_t *map = NULL;
    const bool is_cube = exr_get_attribute_by_name(reader->context, 0, "envmap", &map) == EXR_ERR_SUCCESS &&
                         map->type == EXR_ATTR_ENVMAP && map->uc == EXR_ENVMAP_CUBE;
    if (is_cube || (storage != EXR_STORAGE_SCANLINE && !reader->is_tiled)) {
        return TESS_UNSUPPORTED(reader->importer, "it is a deep or cube-map EXR; save it as a latitude-longitude map");
    }
    return TESS_OK;
}

static tess_status read_layout(exr_reader *reader) {
    exr_attr_box2i_t window;
    TESS_TRY(check_header(reader, exr_get_data_window(reader->context, 0, &window)));
    const uint32_t width = (uint32_t)window.max.x - (uint32_t)window.min.x + 1;
    const uint32_t height = (uint32_t)window.max.y - (uint32_t)window.min.y + 1;
    if (!tess_could_hold_pixels(reader->bytes.size, (uint64_t)width * height)) {
        return TESS_MALFORMED(reader->importer, "it is cut short: %zu bytes cannot hold %u by %u pixels",
                              reader->bytes.size, width, height);
    }
    int32_t across = (int32_t)width;
    int32_t down = 0;
    TESS_TRY(check_header(reader, reader->is_tiled ? exr_get_tile_sizes(reader->context, 0, 0, 0, &across, &down)
                                                   : exr_get_scanlines_per_chunk(reader->context, 0, &down)));
    reader->top = window.min.y;
    reader->chunk_width = (uint32_t)across;
    reader->chunk_height = tess_min_u32((uint32_t)down, height);
    if (across <= 0 || down <= 0 || (uint64_t)reader->chunk_height * width > MOST_STRIP_PIXELS) {
        return TESS_UNSUPPORTED(reader->importer, "it is an EXR in pieces of %d by %d; save it in smaller tiles",
                                across, down);
    }
    return tess_hdr_builder_make(reader->importer, width, height, reader->builder);
}

// Has the chunk's colours written as floats from `to` on. Grey goes to red alone.
static void aim_channels(const exr_reader *reader, exr_decode_pipeline_t *pipeline, float *to) {
    for (int i = 0; i < pipeline->channel_count; i++) {
        pipeline->channels[i].decode_to_ptr = NULL;
    }
    for (size_t colour = 3; colour-- > 0;) {
        exr_coding_channel_info_t *channel = &pipeline->channels[reader->channels[colour]];
        channel->decode_to_ptr = (uint8_t *)(to + colour);
        channel->user_data_type = EXR_PIXEL_FLOAT;
        channel->user_bytes_per_element = sizeof *to;
        channel->user_pixel_stride = 3 * sizeof *to;
        channel->user_line_stride = (int32_t)(3 * sizeof *to * reader->builder->source_width);
    }
}

static bool read_chunk(const exr_reader *reader, exr_decode_pipeline_t *pipeline, uint32_t left, uint32_t top,
                       float *strip) {
    exr_const_context_t context = reader->context;
    exr_chunk_info_t chunk;
    exr_result_t result = reader->is_tiled ? exr_read_tile_chunk_info(context, 0, (int)(left / reader->chunk_width),
                                                                      (int)(top / reader->chunk_height), 0, 0, &chunk)
                                           : exr_read_scanline_chunk_info(context, 0, reader->top + (int)top, &chunk);
    if (result != EXR_ERR_SUCCESS || (uint32_t)chunk.height > reader->chunk_height ||
        (uint32_t)chunk.width > reader->builder->source_width - left) {
        return false;
    }
    result = pipeline->context == NULL ? exr_decoding_initialize(context, 0, &chunk, pipeline)
                                       : exr_decoding_update(context, 0, &chunk, pipeline);
    if (result != EXR_ERR_SUCCESS) {
        return false;
    }
    aim_channels(reader, pipeline, strip + 3 * (size_t)left);
    return exr_decoding_choose_default_routines(context, 0, pipeline) == EXR_ERR_SUCCESS &&
           exr_decoding_run(context, 0, pipeline) == EXR_ERR_SUCCESS;
}

static void add_row(const exr_reader *reader, uint32_t y, float *rgb) {
    const bool is_grey = reader->channels[0] == reader->channels[1];
    for (size_t x = 0; is_grey && x < reader->builder->source_width; x++) {
        rgb[3 * x + 1] = rgb[3 * x + 2] = rgb[3 * x];
    }
    tess_hdr_builder_add_row(reader->builder, y, rgb);
}

// Of the source, from `begin` to `end`. `strip` has room for a row of chunks.
static bool read_rows(const exr_reader *reader, exr_decode_pipeline_t *pipeline, uint32_t begin, uint32_t end,
                      float *strip) {
    const size_t width = reader->builder->source_width;
    for (uint32_t top = begin - begin % reader->chunk_height; top < end; top += reader->chunk_height) {
        for (uint32_t left = 0; left < width; left += reader->chunk_width) {
            if (!read_chunk(reader, pipeline, left, top, strip)) {
                return false;
            }
        }
        for (uint32_t y = tess_max_u32(top, begin); y < end && y < top + reader->chunk_height; y++) {
            add_row(reader, y, strip + 3 * width * (y - top));
        }
    }
    return true;
}

static tess_status read_band(void *context, size_t begin, size_t end) {
    const exr_reader *reader = context;
    const tess_hdr_builder *builder = reader->builder;
    const tess_allocator *allocator = &reader->importer->options.allocator;
    float *strip = tess_allocate(allocator, (size_t)builder->source_width * reader->chunk_height, 3 * sizeof *strip);
    if (strip == NULL) {
        return TESS_ERROR_OUT_OF_MEMORY;
    }
    exr_decode_pipeline_t pipeline = {.pipe_size = sizeof pipeline};
    const bool is_whole = read_rows(reader, &pipeline, tess_hdr_builder_first_row(builder, (uint32_t)begin),
                                    tess_hdr_builder_first_row(builder, (uint32_t)end), strip);
    exr_decoding_destroy(reader->context, &pipeline);
    tess_release(allocator, strip);
    return is_whole ? TESS_OK : TESS_ERROR_MALFORMED;
}

static tess_status read_picture(exr_reader *reader) {
    TESS_TRY(check_kind(reader));
    TESS_TRY(choose_channels(reader));
    TESS_TRY(read_layout(reader));
    const tess_decoding *texture = reader->builder->texture;
    tess_thread_pool *pool =
        texture != NULL ? texture->pool : tess_decoding_pool_create(reader->importer, reader->bytes.size);
    if (pool == NULL) {
        return TESS_ERROR_OUT_OF_MEMORY;
    }
    const tess_status status = tess_thread_pool_for_ranges(
        pool, reader->builder->height, tess_max_u32(ROWS_A_TURN, reader->chunk_height), read_band, reader);
    tess_thread_pool_destroy(texture != NULL ? NULL : pool);
    return status == TESS_ERROR_MALFORMED
               ? TESS_MALFORMED(reader->importer, "it is an EXR whose pixels are damaged or cut short")
               : status;
}

tess_status tess_exr_read(tess_importer *importer, tess_bytes bytes, tess_hdr_builder *builder) {
    exr_reader reader = {.importer = importer, .bytes = bytes, .builder = builder};
    exr_context_initializer_t settings = EXR_DEFAULT_CONTEXT_INITIALIZER;
    settings.error_handler_fn = on_error;
    settings.user_data = &reader;
    settings.read_fn = read_bytes;
    settings.size_fn = size_of_file;
    TESS_TRY(check_header(&reader, exr_start_read(&reader.context, "panorama", &settings)));
    const tess_status status = read_picture(&reader);
    exr_finish(&reader.context);
    return status;
}
