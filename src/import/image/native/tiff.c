// TIFF, by libtiff. Grey and RGB samples are converted here, since its own conversion multiplies by alpha and takes no
// floats. It does the rest: palettes, YCbCr, CMYK, Lab, and samples smaller than a byte.
#include "base/maths.h"
#include "import/image/native/native.h"

#include <meshoptimizer.h>
#include <stdio.h>
#include <string.h>
#include <tiffio.h>

// What a small image's tile may take, although it is larger than the image.
#define FREE_PIECE_BYTES ((uint64_t)64 << 20)

// The most that a pixel takes: eight samples of 32 bits.
#define MOST_PIXEL_BYTES 32u

typedef struct tiff_reader {
    tess_decoding *decoding;
    TIFF *tiff;
    uint64_t offset;
    char complaint[200]; // libtiff's first.

    uint16_t photometric, bits, sample_format, samples, planar_config;
    uint32_t colours;                   // Samples before the extra ones, of which the first is taken as alpha.
    uint32_t piece_width, piece_height; // Of a strip or a tile.
} tiff_reader;

static tmsize_t read_bytes(thandle_t handle, void *to, tmsize_t size) {
    tiff_reader *reader = handle;
    const tess_bytes bytes = reader->decoding->bytes;
    const size_t start = (size_t)tess_min_u64(reader->offset, bytes.size);
    const size_t count = (size_t)tess_min_u64((uint64_t)size, bytes.size - start);
    memcpy(to, bytes.data + start, count);
    reader->offset += count;
    return (tmsize_t)count;
}

static toff_t size_of_file(thandle_t handle) {
    return ((const tiff_reader *)handle)->decoding->bytes.size;
}

static toff_t seek(thandle_t handle, toff_t offset, int origin) {
    tiff_reader *reader = handle;
    reader->offset = offset + (origin == SEEK_CUR ? reader->offset : origin == SEEK_END ? size_of_file(handle) : 0);
    return reader->offset;
}

static int close_file(thandle_t handle) {
    (void)handle;
    return 0;
}

// Returning 1 keeps libtiff from printing. Warnings, which are about tags that do not matter here, have no `user`.
static int on_message(TIFF *tiff, void *user, const char *module, const char *format, va_list arguments) {
    (void)tiff;
    (void)module;
    tiff_reader *reader = user;
    if (reader != NULL && reader->complaint[0] == '\0') {
        vsnprintf(reader->complaint, sizeof reader->complaint, format, arguments);
    }
    return 1;
}

static tess_status refuse(const tiff_reader *reader) {
    return TESS_MALFORMED(reader->decoding, "it is a TIFF that cannot be decoded (%s)",
                          reader->complaint[0] != '\0' ? reader->complaint : "cut short");
}

static uint16_t short_field(const tiff_reader *reader, uint32_t tag, uint16_t fallback) {
    uint16_t value = fallback;
    TIFFGetFieldDefaulted(reader->tiff, tag, &value);
    return value;
}

static uint32_t long_field(const tiff_reader *reader, uint32_t tag) {
    uint32_t value = 0;
    TIFFGetFieldDefaulted(reader->tiff, tag, &value);
    return value;
}

static tess_status read_layout(tiff_reader *reader) {
    reader->samples = short_field(reader, TIFFTAG_SAMPLESPERPIXEL, 1);
    reader->photometric =
        short_field(reader, TIFFTAG_PHOTOMETRIC, reader->samples >= 3 ? PHOTOMETRIC_RGB : PHOTOMETRIC_MINISBLACK);
    reader->bits = short_field(reader, TIFFTAG_BITSPERSAMPLE, 1);
    reader->sample_format = short_field(reader, TIFFTAG_SAMPLEFORMAT, SAMPLEFORMAT_UINT);
    reader->planar_config = short_field(reader, TIFFTAG_PLANARCONFIG, PLANARCONFIG_CONTIG);
    reader->colours = reader->photometric == PHOTOMETRIC_RGB ? 3 : 1;
    const uint32_t width = long_field(reader, TIFFTAG_IMAGEWIDTH);
    const uint32_t height = long_field(reader, TIFFTAG_IMAGELENGTH);
    const bool is_tiled = TIFFIsTiled(reader->tiff) != 0;
    reader->piece_width = is_tiled ? long_field(reader, TIFFTAG_TILEWIDTH) : width;
    reader->piece_height = is_tiled ? long_field(reader, TIFFTAG_TILELENGTH)
                                    : tess_min_u32(long_field(reader, TIFFTAG_ROWSPERSTRIP), height);
    TESS_TRY(tess_decoding_make_pixels(reader->decoding, width, height));
    const uint64_t piece_bytes = is_tiled ? TIFFTileSize64(reader->tiff) : TIFFStripSize64(reader->tiff);
    const uint64_t most = tess_min_u64((uint64_t)MOST_PIXEL_BYTES * width * height,
                                       (uint64_t)TESS_MOST_PIXELS_A_BYTE * reader->decoding->bytes.size);
    if (piece_bytes == 0 || piece_bytes > FREE_PIECE_BYTES + most) {
        return TESS_MALFORMED(reader->decoding, "it is a TIFF whose strips or tiles do not fit its size");
    }
    return TESS_OK;
}

static bool has_plain_samples(const tiff_reader *reader) {
    const bool is_known_size = reader->bits == 16 || reader->bits == 32;
    return reader->photometric <= PHOTOMETRIC_RGB && reader->samples >= reader->colours &&
           (reader->sample_format == SAMPLEFORMAT_IEEEFP ? is_known_size : is_known_size || reader->bits == 8);
}

// Floats run from 0 to 1, and are stored as they are, as maps of heights and normals need.
static uint8_t convert_sample(const tiff_reader *reader, const void *samples, size_t index) {
    if (reader->sample_format == SAMPLEFORMAT_IEEEFP) {
        const float value = reader->bits == 16 ? meshopt_dequantizeHalf(((const uint16_t *)samples)[index])
                                               : ((const float *)samples)[index];
        return (uint8_t)lrintf(UINT8_MAX * tess_clamp(value, 0.0f, 1.0f));
    }
    const uint32_t value = reader->bits == 8    ? ((const uint8_t *)samples)[index] * 0x101u
                           : reader->bits == 16 ? ((const uint16_t *)samples)[index]
                                                : ((const uint32_t *)samples)[index] >> 16;
    return tess_widen_channel(reader->sample_format == SAMPLEFORMAT_INT ? value ^ 0x8000 : value, UINT16_MAX);
}

// Copies one sample of each pixel in a strip or a tile to its channel.
static void copy_sample(const tiff_reader *reader, const void *piece, uint32_t left, uint32_t top, uint32_t sample) {
    const bool is_planar = reader->planar_config == PLANARCONFIG_SEPARATE;
    const size_t stride = is_planar ? 1 : reader->samples;
    const size_t width = tess_min_u32(reader->piece_width, reader->decoding->width - left);
    const size_t height = tess_min_u32(reader->piece_height, reader->decoding->height - top);
    const size_t channel = sample < reader->colours ? sample : 3;
    for (size_t y = 0; y < height; y++) {
        uint8_t *to = tess_decoding_row(reader->decoding, top + y) + 4 * (size_t)left + channel;
        const size_t first = y * reader->piece_width * stride + (is_planar ? 0 : sample);
        for (size_t x = 0; x < width; x++) {
            to[4 * x] = convert_sample(reader, piece, first + x * stride);
        }
    }
}

static tess_status read_piece(const tiff_reader *reader, void *piece, uint32_t left, uint32_t top) {
    TIFF *tiff = reader->tiff;
    for (uint16_t sample = 0; sample < reader->samples && sample <= reader->colours; sample++) {
        if (sample == 0 || reader->planar_config == PLANARCONFIG_SEPARATE) {
            const tmsize_t size = TIFFIsTiled(tiff) != 0
                                      ? TIFFReadTile(tiff, piece, left, top, 0, sample)
                                      : TIFFReadEncodedStrip(tiff, TIFFComputeStrip(tiff, top, sample), piece, -1);
            if (size < 0) {
                return refuse(reader);
            }
        }
        copy_sample(reader, piece, left, top, sample);
    }
    return TESS_OK;
}

static void spread_grey(const tess_decoding *decoding, bool is_inverted) {
    const uint8_t *end = tess_decoding_row(decoding, decoding->height);
    for (uint8_t *pixel = decoding->pixels; pixel < end; pixel += 4) {
        memset(pixel, is_inverted ? UINT8_MAX - pixel[0] : pixel[0], 3);
    }
}

static tess_stored_alpha find_alpha(const tiff_reader *reader) {
    uint16_t count = 0;
    const uint16_t *kinds = NULL;
    TIFFGetFieldDefaulted(reader->tiff, TIFFTAG_EXTRASAMPLES, &count, &kinds);
    const uint16_t kind = count > 0 ? kinds[0] : EXTRASAMPLE_UNSPECIFIED;
    return kind == EXTRASAMPLE_ASSOCALPHA   ? TESS_STORED_ALPHA_PREMULTIPLIED
           : kind == EXTRASAMPLE_UNASSALPHA ? TESS_STORED_ALPHA_STRAIGHT
                                            : TESS_STORED_ALPHA_DOUBTFUL;
}

static tess_status read_samples(const tiff_reader *reader) {
    tess_decoding *decoding = reader->decoding;
    const tmsize_t size = TIFFIsTiled(reader->tiff) != 0 ? TIFFTileSize(reader->tiff) : TIFFStripSize(reader->tiff);
    uint8_t *piece = NULL;
    TESS_TRY(TESS_NEW(&decoding->scratch, piece, (size_t)size));
    for (uint64_t top = 0; top < decoding->height; top += reader->piece_height) {
        for (uint64_t left = 0; left < decoding->width; left += reader->piece_width) {
            TESS_TRY(read_piece(reader, piece, (uint32_t)left, (uint32_t)top));
        }
    }
    if (reader->colours == 1) {
        spread_grey(decoding, reader->photometric == PHOTOMETRIC_MINISWHITE);
    }
    tess_decoding_straighten_alpha(decoding, find_alpha(reader));
    return TESS_OK;
}

// Asked for the file's own orientation, libtiff leaves the rows in their order.
static tess_status read_converted(const tiff_reader *reader, uint16_t orientation) {
    const tess_decoding *decoding = reader->decoding;
    char reason[1024];
    if (TIFFRGBAImageOK(reader->tiff, reason) == 0) {
        return TESS_UNSUPPORTED(decoding, "it is a kind of TIFF that is not supported (%.200s); convert it to PNG",
                                reason);
    }
    uint32_t *packed = (void *)decoding->pixels;
    if (TIFFReadRGBAImageOriented(reader->tiff, decoding->width, decoding->height, packed, orientation, 1) == 0) {
        return refuse(reader);
    }
    for (size_t i = 0; i < (size_t)decoding->width * decoding->height; i++) {
        const uint8_t pixel[] = {(uint8_t)TIFFGetR(packed[i]), (uint8_t)TIFFGetG(packed[i]),
                                 (uint8_t)TIFFGetB(packed[i]), (uint8_t)TIFFGetA(packed[i])};
        memcpy(&packed[i], pixel, sizeof pixel);
    }
    tess_decoding_straighten_alpha(decoding, TESS_STORED_ALPHA_PREMULTIPLIED);
    return TESS_OK;
}

// The last four orientations are the first four, with the rows as columns.
static tess_status turn_upright(tess_decoding *decoding, uint16_t orientation) {
    const bool is_sideways = orientation >= ORIENTATION_LEFTTOP && orientation <= ORIENTATION_LEFTBOT;
    const int corner = is_sideways ? orientation - ORIENTATION_LEFTTOP + ORIENTATION_TOPLEFT : orientation;
    TESS_TRY(is_sideways ? tess_decoding_transpose(decoding) : TESS_OK);
    tess_decoding_mirror(decoding, corner == ORIENTATION_TOPRIGHT || corner == ORIENTATION_BOTRIGHT,
                         corner == ORIENTATION_BOTRIGHT || corner == ORIENTATION_BOTLEFT);
    return TESS_OK;
}

static tess_status read_image(tiff_reader *reader) {
    const uint16_t compression = short_field(reader, TIFFTAG_COMPRESSION, COMPRESSION_NONE);
    if (TIFFIsCODECConfigured(compression) == 0) {
        return TESS_UNSUPPORTED(reader->decoding, "it is a TIFF with compression %u; convert it to PNG", compression);
    }
    TESS_TRY(read_layout(reader));
    const uint16_t orientation = short_field(reader, TIFFTAG_ORIENTATION, ORIENTATION_TOPLEFT);
    TESS_TRY(has_plain_samples(reader) ? read_samples(reader) : read_converted(reader, orientation));
    return turn_upright(reader->decoding, orientation);
}

tess_status tess_decode_tiff(tess_decoding *decoding) {
    tiff_reader reader = {.decoding = decoding};
    TIFFOpenOptions *options = TIFFOpenOptionsAlloc();
    if (options == NULL) {
        return TESS_ERROR_OUT_OF_MEMORY;
    }
    const uint64_t most = FREE_PIECE_BYTES + (uint64_t)TESS_MOST_PIXELS_A_BYTE * decoding->bytes.size;
    TIFFOpenOptionsSetMaxSingleMemAlloc(options, (tmsize_t)tess_min_u64(most, INT32_MAX));
    TIFFOpenOptionsSetErrorHandlerExtR(options, on_message, &reader);
    TIFFOpenOptionsSetWarningHandlerExtR(options, on_message, NULL);
    // It insists on a function to write with, which it never calls in this mode.
    reader.tiff = TIFFClientOpenExt("image", "rm", &reader, read_bytes, read_bytes, seek, close_file, size_of_file,
                                    NULL, NULL, options);
    TIFFOpenOptionsFree(options);
    if (reader.tiff == NULL) {
        return refuse(&reader);
    }
    const tess_status status = read_image(&reader);
    TIFFClose(reader.tiff);
    return status;
}
