// Windows and OS/2 bitmaps: palettes of 1 to 8 bits, plain or run-length encoded, and 16 to 32 bits with any masks.
#include "import/common/scalar.h"
#include "import/image/decoding.h"

#define FILE_HEADER_BYTES 14u

// The header that follows is known by its size. Each later version adds fields to the end of INFO_HEADER.
enum {
    CORE_HEADER = 12,
    INFO_HEADER = 40,
    HEADER_WITH_ALPHA_MASK = 56,
    OS2_HEADER = 64,
    LARGEST_HEADER = 124
};

enum {
    PLAIN = 0,
    RUNS_OF_8 = 1,
    RUNS_OF_4 = 2,
    MASKS = 3,
    MASKS_WITH_ALPHA = 6
};

// What may follow a run of no length.
enum {
    END_OF_ROW,
    END_OF_IMAGE,
    SKIP
};

typedef struct bmp_field {
    uint32_t shift, largest;
} bmp_field;

typedef struct bmp_reader {
    tess_decoding *decoding;
    uint8_t header[LARGEST_HEADER]; // With zeros for what the file's version lacks.
    uint32_t header_bytes;
    uint32_t width, height, bits, compression;
    bool is_bottom_up;
    tess_bytes data;
    bmp_field fields[4];
    uint8_t palette[256][4];
} bmp_reader;

static tess_status refuse_short(const bmp_reader *reader) {
    return TESS_MALFORMED(reader->decoding, "it is a BMP that is damaged or cut short");
}

static bool has_masks(const bmp_reader *reader) {
    return reader->compression == MASKS || reader->compression == MASKS_WITH_ALPHA;
}

static bool is_known_kind(const bmp_reader *reader) {
    const uint32_t bits = reader->bits;
    if (has_masks(reader)) {
        return (bits == 16 || bits == 24 || bits == 32) && reader->header_bytes != OS2_HEADER;
    }
    if (reader->compression == PLAIN) {
        return bits == 1 || bits == 2 || bits == 4 || bits == 8 || bits == 16 || bits == 24 || bits == 32;
    }
    return (reader->compression == RUNS_OF_8 && bits == 8) || (reader->compression == RUNS_OF_4 && bits == 4);
}

static tess_status read_header(bmp_reader *reader) {
    const tess_bytes bytes = reader->decoding->bytes;
    if (bytes.size < FILE_HEADER_BYTES + CORE_HEADER) {
        return refuse_short(reader);
    }
    const uint32_t start = tess_load_u32(bytes.data + 10, false);
    reader->header_bytes = tess_load_u32(bytes.data + FILE_HEADER_BYTES, false);
    if (reader->header_bytes < CORE_HEADER || reader->header_bytes > LARGEST_HEADER || start > bytes.size ||
        start < FILE_HEADER_BYTES + reader->header_bytes) {
        return refuse_short(reader);
    }
    reader->data = (tess_bytes){bytes.data + start, bytes.size - start};
    const uint8_t *header = memcpy(reader->header, bytes.data + FILE_HEADER_BYTES, reader->header_bytes);
    const bool is_core = reader->header_bytes == CORE_HEADER;
    const uint32_t height = is_core ? tess_load_u16(header + 6, false) : tess_load_u32(header + 8, false);
    reader->width = is_core ? tess_load_u16(header + 4, false) : tess_load_u32(header + 4, false);
    reader->is_bottom_up = height <= INT32_MAX;
    reader->height = reader->is_bottom_up ? height : 0u - height;
    reader->bits = tess_load_u16(header + (is_core ? 10 : 14), false);
    reader->compression = tess_load_u32(header + 16, false);
    if (!is_known_kind(reader)) {
        return TESS_UNSUPPORTED(reader->decoding, "it is a BMP of %u bits with compression %u; convert it to PNG",
                                reader->bits, reader->compression);
    }
    return TESS_OK;
}

// It fills the room between the header and the pixels. Entries that it lacks are black.
static void read_palette(bmp_reader *reader) {
    const size_t entry_bytes = reader->header_bytes == CORE_HEADER ? 3 : 4;
    const uint8_t *entry = reader->decoding->bytes.data + FILE_HEADER_BYTES + reader->header_bytes;
    for (size_t i = 0; i < TESS_COUNT(reader->palette); i++) {
        if ((size_t)(reader->data.data - entry) >= entry_bytes) {
            memcpy(reader->palette[i], (const uint8_t[]){entry[2], entry[1], entry[0]}, 3);
            entry += entry_bytes;
        }
        reader->palette[i][3] = UINT8_MAX;
    }
}

static tess_status read_masks(bmp_reader *reader) {
    static const uint32_t usual_masks[2][4] = {{0x7C00, 0x03E0, 0x001F, 0}, {0xFF0000, 0xFF00, 0xFF, 0xFF000000}};
    const bool has_alpha = reader->compression == MASKS_WITH_ALPHA || reader->header_bytes >= HEADER_WITH_ALPHA_MASK;
    const size_t count = has_masks(reader) && !has_alpha ? 3 : 4;

    // They follow the header, or are that same place within a later version's.
    const size_t first = FILE_HEADER_BYTES + INFO_HEADER;
    const tess_bytes bytes = reader->decoding->bytes;
    if (has_masks(reader) && bytes.size < first + 4 * count) {
        return refuse_short(reader);
    }
    for (size_t channel = 0; channel < count; channel++) {
        bmp_field *field = &reader->fields[channel];
        field->largest = has_masks(reader) ? tess_load_u32(bytes.data + first + 4 * channel, false)
                                           : usual_masks[reader->bits > 16 ? 1 : 0][channel];
        for (; field->largest != 0 && field->largest % 2 == 0; field->largest /= 2) {
            field->shift++;
        }
    }
    return TESS_OK;
}

// The first pixel has a byte's highest bits.
static uint32_t index_at(const uint8_t *indices, size_t place, uint32_t bits) {
    return (uint32_t)indices[place * bits / 8] >> (8 - bits - place * bits % 8) & ((1u << bits) - 1);
}

static void convert_packed(const bmp_reader *reader, const uint8_t *from, uint8_t *pixel) {
    uint32_t packed = 0;
    for (uint32_t byte = 0; byte < reader->bits / 8; byte++) {
        packed |= (uint32_t)from[byte] << 8 * byte;
    }
    for (size_t channel = 0; channel < 4; channel++) {
        const bmp_field field = reader->fields[channel];
        const uint32_t value = packed >> field.shift & field.largest;
        pixel[channel] =
            value == 0 || field.largest == UINT8_MAX ? (uint8_t)value : tess_widen_channel(value, field.largest);
    }
}

static uint64_t row_bytes(const bmp_reader *reader) {
    return ((uint64_t)reader->width * reader->bits + 31) / 32 * 4;
}

static void read_rows(const bmp_reader *reader) {
    for (size_t y = 0; y < reader->height; y++) {
        const uint8_t *from = reader->data.data + y * row_bytes(reader);
        uint8_t *row = tess_decoding_row(reader->decoding, y);
        for (size_t x = 0; x < reader->width; x++) {
            if (reader->bits <= 8) {
                memcpy(row + 4 * x, reader->palette[index_at(from, x, reader->bits)], 4);
            } else {
                convert_packed(reader, from + x * (reader->bits / 8), row + 4 * x);
            }
        }
    }
}

// The indices come round again after `period`. Some programs encode a row's padding too, which is dropped.
static void put_run(const bmp_reader *reader, size_t x, size_t y, size_t length, const uint8_t *indices,
                    size_t period) {
    for (size_t i = 0; i < length && x + i < reader->width; i++) {
        memcpy(tess_decoding_row(reader->decoding, y) + 4 * (x + i),
               reader->palette[index_at(indices, i % period, reader->bits)], 4);
    }
}

// Pixels that are skipped stay transparent.
static tess_status read_runs(const bmp_reader *reader) {
    const uint8_t *at = reader->data.data;
    const uint8_t *end = at + reader->data.size;
    for (size_t x = 0, y = 0; y + 1 < reader->height || (y < reader->height && x < reader->width);) {
        if (end - at < 2) {
            return refuse_short(reader);
        }
        const uint8_t length = at[0];
        const uint8_t code = at[1];
        const ptrdiff_t more = length > 0 || code < SKIP ? 0 : code == SKIP ? 2 : (code * reader->bits + 15) / 16 * 2;
        if (end - at < 2 + more) {
            return refuse_short(reader);
        }
        if (length > 0) {
            put_run(reader, x, y, length, at + 1, 8 / reader->bits);
            x += length;
        } else if (code == END_OF_ROW) {
            x = 0;
            y++;
        } else if (code == END_OF_IMAGE) {
            break;
        } else if (code == SKIP) {
            x += at[2];
            y += at[3];
        } else {
            put_run(reader, x, y, code, at + 2, code);
            x += code;
        }
        at += 2 + more;
    }
    return TESS_OK;
}

// The last row's padding may be missing.
static bool has_all_rows(const bmp_reader *reader) {
    const uint64_t last_row = ((uint64_t)reader->width * reader->bits + 7) / 8;
    return last_row == 0 || reader->height == 0 ||
           (last_row <= reader->data.size && reader->height - 1 <= (reader->data.size - last_row) / row_bytes(reader));
}

tess_status tess_decode_bmp(tess_decoding *decoding) {
    bmp_reader reader = {.decoding = decoding};
    TESS_TRY(read_header(&reader));
    TESS_TRY(read_masks(&reader));
    read_palette(&reader);
    const bool has_runs = reader.compression == RUNS_OF_8 || reader.compression == RUNS_OF_4;
    if (!has_runs && !has_all_rows(&reader)) {
        return refuse_short(&reader);
    }
    TESS_TRY(tess_decoding_make_pixels(decoding, reader.width, reader.height));
    if (has_runs) {
        TESS_TRY(read_runs(&reader));
    } else {
        read_rows(&reader);
    }
    tess_decoding_straighten_alpha(decoding, TESS_STORED_ALPHA_DOUBTFUL);
    tess_decoding_mirror(decoding, false, reader.is_bottom_up);
    return TESS_OK;
}
