// The KTX 2.0 container. Only the largest level is read, since the renderer makes its own mips.
#include "import/image/ktx2/ktx2.h"

#include "import/common/scalar.h"
#include "import/common/text.h"

#include <zstd.h>
#include <zstd_errors.h>

#define HEADER_BYTES 80u
#define LEVEL_BYTES 24u

// Of the data format descriptor, up to its first sample, and of each sample.
#define DESCRIPTOR_BYTES 28u
#define SAMPLE_BYTES 16u

#define BLOCK_ROWS_A_TURN 16u

enum {
    SCHEME_NONE,
    SCHEME_BASIS_LZ,
    SCHEME_ZSTANDARD
};

// Vulkan's numbers.
enum {
    FORMAT_UNDEFINED = 0,
    FORMAT_BC7_UNORM = 145,
    FORMAT_BC7_SRGB = 146
};

// The descriptor's colour models, flags and channels.
enum {
    MODEL_ETC1S = 163,
    MODEL_UASTC = 166,
    FLAG_PREMULTIPLIED = 1,
    ETC1S_GGG = 4,
    UASTC_RGB = 0,
    UASTC_RRR = 4,
    UASTC_RRRG = 5,
    UASTC_RG = 6
};

// A format with a byte or two for each channel. A single channel is taken as grey.
typedef struct plain_format {
    uint8_t unorm, srgb;
    uint8_t channels, channel_bytes;
    const char *swizzle;
} plain_format;

static const plain_format plain_formats[] = {
    {9, 15, 1, 1, "rrr1"},  {16, 22, 2, 1, "rg01"}, {23, 29, 3, 1, "rgb1"}, {30, 36, 3, 1, "bgr1"},
    {37, 43, 4, 1, "rgba"}, {44, 50, 4, 1, "bgra"}, {70, 70, 1, 2, "rrr1"}, {77, 77, 2, 2, "rg01"},
    {84, 84, 3, 2, "rgb1"}, {91, 91, 4, 2, "rgba"},
};

typedef struct ktx2_reader {
    tess_decoding *decoding;
    uint32_t format, scheme, width, height, level_count;
    tess_bytes descriptor, metadata, global_data, level;
    uint32_t model;
    const plain_format *plain;
    tess_uastc_tables uastc;
} ktx2_reader;

static uint64_t load_u64(const uint8_t *at) {
    return tess_load_u32(at, false) | (uint64_t)tess_load_u32(at + 4, false) << 32;
}

static tess_status refuse_short(const ktx2_reader *reader) {
    return TESS_MALFORMED(reader->decoding, "it is a KTX2 texture that is damaged or cut short");
}

static tess_status read_header(ktx2_reader *reader) {
    const tess_bytes file = reader->decoding->bytes;
    const uint8_t *at = file.data;
    if (file.size < HEADER_BYTES + LEVEL_BYTES ||
        !tess_bytes_part(file, tess_load_u32(at + 48, false), tess_load_u32(at + 52, false), &reader->descriptor) ||
        !tess_bytes_part(file, tess_load_u32(at + 56, false), tess_load_u32(at + 60, false), &reader->metadata) ||
        !tess_bytes_part(file, load_u64(at + 64), load_u64(at + 72), &reader->global_data) ||
        !tess_bytes_part(file, load_u64(at + HEADER_BYTES), load_u64(at + HEADER_BYTES + 8), &reader->level) ||
        reader->descriptor.size < DESCRIPTOR_BYTES + SAMPLE_BYTES) {
        return refuse_short(reader);
    }
    if (tess_load_u32(at + 28, false) > 1 || tess_load_u32(at + 32, false) > 1 || tess_load_u32(at + 36, false) > 1) {
        return TESS_UNSUPPORTED(reader->decoding, "it is a KTX2 volume, array or cube map; export a single image");
    }
    reader->format = tess_load_u32(at + 12, false);
    reader->width = tess_load_u32(at + 20, false);
    reader->height = tess_max_u32(tess_load_u32(at + 24, false), 1);
    reader->level_count = tess_max_u32(tess_load_u32(at + 40, false), 1);
    reader->scheme = tess_load_u32(at + 44, false);
    reader->model = reader->format == FORMAT_UNDEFINED ? reader->descriptor.data[12] : 0;
    for (size_t i = 0; i < TESS_COUNT(plain_formats); i++) {
        if (reader->format == plain_formats[i].unorm || reader->format == plain_formats[i].srgb) {
            reader->plain = &plain_formats[i];
        }
    }
    return TESS_OK;
}

static tess_status check_encoding(const ktx2_reader *reader) {
    const bool is_bc7 = reader->format == FORMAT_BC7_UNORM || reader->format == FORMAT_BC7_SRGB;
    const bool is_known = reader->scheme == SCHEME_BASIS_LZ
                              ? reader->model == MODEL_ETC1S
                              : (reader->scheme == SCHEME_NONE || reader->scheme == SCHEME_ZSTANDARD) &&
                                    (reader->model == MODEL_UASTC || reader->plain != NULL || is_bc7);
    if (!is_known) {
        return TESS_UNSUPPORTED(
            reader->decoding,
            "it is a KTX2 texture of vkFormat %u, colour model %u and supercompression %u, which is "
            "not supported; encode it as ETC1S or UASTC",
            reader->format, reader->descriptor.data[12], reader->scheme);
    }
    return TESS_OK;
}

// Leaves at least `size` bytes in the level.
static tess_status unpack_level(ktx2_reader *reader, size_t size) {
    if (reader->scheme == SCHEME_ZSTANDARD) {
        uint8_t *unpacked = NULL;
        TESS_TRY(TESS_NEW(&reader->decoding->scratch, unpacked, size));
        const size_t result = ZSTD_decompress(unpacked, size, reader->level.data, reader->level.size);
        if (ZSTD_getErrorCode(result) == ZSTD_error_memory_allocation) {
            return TESS_ERROR_OUT_OF_MEMORY;
        }
        reader->level = (tess_bytes){unpacked, ZSTD_isError(result) ? 0 : result};
    }
    return reader->level.size >= size ? TESS_OK : refuse_short(reader);
}

static tess_status read_plain_texels(ktx2_reader *reader) {
    const plain_format format = *reader->plain;
    const size_t count = (size_t)reader->width * reader->height;
    TESS_TRY(unpack_level(reader, count * format.channels * format.channel_bytes));
    const uint8_t *from = reader->level.data;
    uint8_t *pixels = reader->decoding->pixels;
    for (size_t i = 0; i < count; i++) {
        for (size_t channel = 0; channel < format.channels; channel++, from += format.channel_bytes) {
            pixels[4 * i + channel] =
                format.channel_bytes == 1 ? *from : tess_widen_channel(tess_load_u16(from, false), UINT16_MAX);
        }
    }
    return TESS_OK;
}

static tess_status decode_block_rows(void *context, size_t begin, size_t end) {
    const ktx2_reader *reader = context;
    const size_t columns = tess_divide_up(reader->width, TESS_BLOCK_SIZE);
    for (size_t row = begin; row < end; row++) {
        for (size_t column = 0; column < columns; column++) {
            const uint8_t *bytes = reader->level.data + TESS_BLOCK_BYTES * (row * columns + column);
            tess_texel_block block;
            if (reader->model != MODEL_UASTC) {
                tess_bc7_decode(bytes, (uint8_t *)&block, 4 * TESS_BLOCK_SIZE);
            } else if (!tess_uastc_decode(&reader->uastc, bytes, &block)) {
                return TESS_ERROR_MALFORMED;
            }
            tess_store_block(reader->decoding, column, row, &block);
        }
    }
    return TESS_OK;
}

static tess_status read_blocks(ktx2_reader *reader) {
    const size_t rows = tess_divide_up(reader->height, TESS_BLOCK_SIZE);
    TESS_TRY(unpack_level(reader, rows * tess_divide_up(reader->width, TESS_BLOCK_SIZE) * TESS_BLOCK_BYTES));
    tess_uastc_make_tables(&reader->uastc);
    if (tess_thread_pool_for_ranges(reader->decoding->pool, rows, BLOCK_ROWS_A_TURN, decode_block_rows, reader) !=
        TESS_OK) {
        return TESS_MALFORMED(reader->decoding, "it is a KTX2 texture with a damaged UASTC block");
    }
    return TESS_OK;
}

// `swizzle` has four letters. One that is not among "rgba01" leaves its channel alone.
static void apply_swizzle(const tess_decoding *decoding, const char *swizzle) {
    static const char letters[6] = {'r', 'g', 'b', 'a', '0', '1'};
    if (memcmp(swizzle, letters, 4) == 0) {
        return;
    }
    size_t sources[4];
    for (size_t channel = 0; channel < 4; channel++) {
        const char *letter = memchr(letters, swizzle[channel], sizeof letters);
        sources[channel] = letter != NULL ? (size_t)(letter - letters) : channel;
    }
    const uint8_t *end = tess_decoding_row(decoding, decoding->height);
    for (uint8_t *pixel = decoding->pixels; pixel < end; pixel += 4) {
        const uint8_t values[] = {pixel[0], pixel[1], pixel[2], pixel[3], 0, UINT8_MAX};
        for (size_t channel = 0; channel < 4; channel++) {
            pixel[channel] = values[sources[channel]];
        }
    }
}

// -1 if there is no such sample.
static int channel_of_sample(const ktx2_reader *reader, size_t sample) {
    tess_bytes bytes;
    return tess_bytes_part(reader->descriptor, DESCRIPTOR_BYTES + sample * SAMPLE_BYTES, SAMPLE_BYTES, &bytes)
               ? bytes.data[3] & 0x0F
               : -1;
}

// Where the decoded channels belong. Basis keeps the second of two in alpha, where it is encoded on its own.
static const char *swizzle_of_encoding(const ktx2_reader *reader) {
    if (reader->plain != NULL) {
        return reader->plain->swizzle;
    }
    if (reader->model == MODEL_ETC1S) {
        return channel_of_sample(reader, 1) == ETC1S_GGG ? "ra01" : "rgba";
    }
    const int channels = reader->model == MODEL_UASTC ? channel_of_sample(reader, 0) : UASTC_RGB;
    return channels == UASTC_RRR ? "rrr1" : channels == UASTC_RRRG ? "ra01" : channels == UASTC_RG ? "rg01" : "rgba";
}

// Empty if the metadata lacks the key.
static tess_bytes find_value(tess_bytes metadata, const char *key) {
    const size_t key_size = strlen(key) + 1;
    tess_bytes entry;
    for (size_t offset = 0; offset + 4 <= metadata.size; offset += 4 + (entry.size + 3) / 4 * 4) {
        if (!tess_bytes_part(metadata, offset + 4, tess_load_u32(metadata.data + offset, false), &entry)) {
            break;
        }
        if (entry.size >= key_size && memcmp(entry.data, key, key_size) == 0) {
            return (tess_bytes){entry.data + key_size, entry.size - key_size};
        }
    }
    return (tess_bytes){0};
}

static void apply_metadata(const ktx2_reader *reader) {
    const tess_bytes swizzle = find_value(reader->metadata, "KTXswizzle");
    if (swizzle.size >= 4) {
        apply_swizzle(reader->decoding, (const char *)swizzle.data);
    }
    if ((reader->descriptor.data[15] & FLAG_PREMULTIPLIED) != 0) {
        tess_decoding_straighten_alpha(reader->decoding, TESS_STORED_ALPHA_PREMULTIPLIED);
    }
    const tess_bytes orientation = find_value(reader->metadata, "KTXorientation");
    tess_decoding_mirror(reader->decoding, tess_bytes_match(orientation, 0, "l"),
                         tess_bytes_match(orientation, 1, "u"));
}

tess_status tess_decode_ktx2(tess_decoding *decoding) {
    ktx2_reader reader = {.decoding = decoding};
    TESS_TRY(read_header(&reader));
    TESS_TRY(check_encoding(&reader));
    TESS_TRY(tess_decoding_make_pixels(decoding, reader.width, reader.height));
    if (reader.model == MODEL_ETC1S) {
        TESS_TRY(tess_decode_etc1s(decoding, reader.global_data, reader.level_count, reader.level));
    } else {
        TESS_TRY(reader.plain != NULL ? read_plain_texels(&reader) : read_blocks(&reader));
    }
    apply_swizzle(decoding, swizzle_of_encoding(&reader));
    apply_metadata(&reader);
    return TESS_OK;
}
