// Truevision TGA 2.0: palette, true-colour and grey images, plain or run-length encoded.
#include "base/maths.h"
#include "import/common/scalar.h"
#include "import/common/text.h"
#include "import/image/decoding.h"

#define HEADER_BYTES 18u
#define FOOTER_BYTES 26u
#define EXTENSION_BYTES 495u
#define LONGEST_PACKET 128u

enum {
    TYPE_PALETTE = 1,
    TYPE_COLOUR = 2,
    TYPE_GREY = 3,
    TYPE_HAS_RUNS = 8
};

enum {
    DESCRIPTOR_ALPHA_BITS = 0x0F,
    DESCRIPTOR_RIGHT_TO_LEFT = 0x10,
    DESCRIPTOR_TOP_DOWN = 0x20
};

typedef struct tga_header {
    uint32_t id_bytes;
    bool has_palette, has_runs;
    uint32_t type;
    uint32_t first_entry, entry_count, entry_bits;
    uint32_t width, height, pixel_bits;
    uint32_t descriptor;
} tga_header;

typedef struct tga_reader {
    tess_decoding *decoding;
    tga_header header;
    const uint8_t *palette;
    size_t offset;
} tga_reader;

static tga_header read_header(const uint8_t *at) {
    return (tga_header){
        .id_bytes = at[0],
        .has_palette = at[1] != 0,
        .has_runs = (at[2] & TYPE_HAS_RUNS) != 0,
        .type = at[2] & ~(uint32_t)TYPE_HAS_RUNS,
        .first_entry = tess_load_u16(at + 3, false),
        .entry_count = tess_load_u16(at + 5, false),
        .entry_bits = at[7],
        .width = tess_load_u16(at + 12, false),
        .height = tess_load_u16(at + 14, false),
        .pixel_bits = at[16],
        .descriptor = at[17],
    };
}

static size_t bytes_of(uint32_t bits) {
    return (bits + 7) / 8;
}

static bool is_colour_depth(uint32_t bits) {
    return bits == 15 || bits == 16 || bits == 24 || bits == 32;
}

bool tess_is_tga(tess_bytes bytes) {
    if (bytes.size < HEADER_BYTES || bytes.data[1] > 1) {
        return false;
    }
    const tga_header header = read_header(bytes.data);
    const bool is_narrow = header.pixel_bits == 8 || header.pixel_bits == 16;
    return header.width > 0 && header.height > 0 &&
           ((header.type == TYPE_PALETTE && is_narrow && header.has_palette && is_colour_depth(header.entry_bits)) ||
            (header.type == TYPE_COLOUR && is_colour_depth(header.pixel_bits)) ||
            (header.type == TYPE_GREY && is_narrow));
}

// NULL if there are too few left.
static const uint8_t *take_bytes(tga_reader *reader, size_t count) {
    if (count > reader->decoding->bytes.size - reader->offset) {
        return NULL;
    }
    reader->offset += count;
    return reader->decoding->bytes.data + reader->offset - count;
}

static void convert_colour(const uint8_t *from, uint32_t bits, uint8_t *pixel) {
    if (bits > 16) {
        memcpy(pixel, (const uint8_t[]){from[2], from[1], from[0], bits == 32 ? from[3] : UINT8_MAX}, 4);
        return;
    }
    const uint32_t packed = tess_load_u16(from, false);
    for (uint32_t channel = 0; channel < 3; channel++) {
        pixel[channel] = tess_widen_channel(packed >> (10 - 5 * channel) & 31, 31);
    }
    pixel[3] = packed >> 15 != 0 ? UINT8_MAX : 0;
}

// False if it names no entry of the palette.
static bool convert_pixel(const tga_reader *reader, const uint8_t *from, uint8_t *pixel) {
    const tga_header *header = &reader->header;
    if (header->type == TYPE_COLOUR) {
        convert_colour(from, header->pixel_bits, pixel);
    } else if (header->type == TYPE_GREY) {
        memset(pixel, from[0], 3);
        pixel[3] = header->pixel_bits == 16 ? from[1] : UINT8_MAX;
    } else {
        const uint32_t entry = (header->pixel_bits == 16 ? tess_load_u16(from, false) : from[0]) - header->first_entry;
        if (entry >= header->entry_count) {
            return false;
        }
        convert_colour(reader->palette + entry * bytes_of(header->entry_bits), header->entry_bits, pixel);
    }
    return true;
}

static tess_status refuse_short(const tga_reader *reader) {
    return TESS_MALFORMED(reader->decoding, "it is a TGA that is cut short");
}

// A packet may run on into the next row. An image without runs is as one long packet.
static tess_status read_pixels(tga_reader *reader) {
    const size_t pixel_bytes = bytes_of(reader->header.pixel_bits);
    uint8_t *pixel = reader->decoding->pixels;
    for (size_t left = (size_t)reader->header.width * reader->header.height; left > 0;) {
        size_t length = left;
        bool repeats = false;
        if (reader->header.has_runs) {
            const uint8_t *code = take_bytes(reader, 1);
            if (code == NULL) {
                return refuse_short(reader);
            }
            length = (size_t)tess_min_u64(*code % LONGEST_PACKET + 1, left);
            repeats = *code >= LONGEST_PACKET;
        }
        const uint8_t *from = take_bytes(reader, (repeats ? 1 : length) * pixel_bytes);
        if (from == NULL) {
            return refuse_short(reader);
        }
        for (left -= length; length > 0; length--, pixel += 4, from += repeats ? 0 : pixel_bytes) {
            if (!convert_pixel(reader, from, pixel)) {
                return TESS_MALFORMED(reader->decoding, "it is a TGA with a pixel that its palette lacks");
            }
        }
    }
    return TESS_OK;
}

// The descriptor's count of alpha bits is often zero in files that have alpha, so it counts only for 16-bit colours.
static tess_stored_alpha find_alpha(const tga_reader *reader) {
    const tga_header *header = &reader->header;
    const uint32_t bits = header->type == TYPE_PALETTE ? header->entry_bits : header->pixel_bits;
    if (header->type != TYPE_GREY &&
        (bits == 15 || (bits == 16 && (header->descriptor & DESCRIPTOR_ALPHA_BITS) == 0))) {
        return TESS_STORED_ALPHA_UNUSED;
    }
    const tess_bytes bytes = reader->decoding->bytes;
    if (bytes.size < EXTENSION_BYTES + FOOTER_BYTES ||
        !tess_bytes_match(bytes, bytes.size - FOOTER_BYTES + 8, "TRUEVISION-XFILE")) {
        return TESS_STORED_ALPHA_DOUBTFUL;
    }
    const size_t extension = tess_load_u32(bytes.data + bytes.size - FOOTER_BYTES, false);
    if (extension == 0 || extension > bytes.size - EXTENSION_BYTES) {
        return TESS_STORED_ALPHA_DOUBTFUL;
    }
    const uint8_t attributes_type = bytes.data[extension + EXTENSION_BYTES - 1];
    return attributes_type < 3    ? TESS_STORED_ALPHA_UNUSED
           : attributes_type == 4 ? TESS_STORED_ALPHA_PREMULTIPLIED
                                  : TESS_STORED_ALPHA_DOUBTFUL;
}

tess_status tess_decode_tga(tess_decoding *decoding) {
    tga_reader reader = {.decoding = decoding, .header = read_header(decoding->bytes.data)};
    const tga_header *header = &reader.header;
    const size_t palette_bytes = header->has_palette ? header->entry_count * bytes_of(header->entry_bits) : 0;
    if (take_bytes(&reader, HEADER_BYTES + header->id_bytes) == NULL) {
        return refuse_short(&reader);
    }
    reader.palette = take_bytes(&reader, palette_bytes);
    if (reader.palette == NULL || (size_t)header->width * header->height / LONGEST_PACKET > decoding->bytes.size) {
        return refuse_short(&reader);
    }
    TESS_TRY(tess_decoding_make_pixels(decoding, header->width, header->height));
    TESS_TRY(read_pixels(&reader));
    tess_decoding_straighten_alpha(decoding, find_alpha(&reader));
    tess_decoding_mirror(decoding, (header->descriptor & DESCRIPTOR_RIGHT_TO_LEFT) != 0,
                         (header->descriptor & DESCRIPTOR_TOP_DOWN) == 0);
    return TESS_OK;
}
