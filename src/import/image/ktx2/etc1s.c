// ETC1S under BasisLZ, as the appendices of the KTX 2.0 specification define it.
//
// A block is an endpoint, which gives four colours, and a selector, which picks one of them for each texel. Both come
// from codebooks that all of a file's images share. A slice holds the blocks' indices, predicted and Huffman-coded.
#include "import/common/scalar.h"
#include "import/image/ktx2/ktx2.h"

#define GLOBAL_HEADER_BYTES 20u
#define IMAGE_DESC_BYTES 20u
#define LONGEST_CODE 16u

// Lowest bit first. Past its end it gives zeros, so that damage is asked about only now and then.
typedef struct bit_reader {
    tess_bytes bytes;
    size_t next;
    uint64_t held;
    uint32_t held_count;
    bool has_fault;
} bit_reader;

// Up to LONGEST_CODE.
static inline uint32_t peek_bits(bit_reader *reader, uint32_t count) {
    if (reader->held_count < LONGEST_CODE) {
        for (; reader->held_count <= 56; reader->held_count += 8, reader->next++) {
            const uint64_t byte = reader->next < reader->bytes.size ? reader->bytes.data[reader->next] : 0;
            reader->held |= byte << reader->held_count;
        }
    }
    return (uint32_t)reader->held & ((1u << count) - 1);
}

static inline uint32_t take_bits(bit_reader *reader, uint32_t count) {
    const uint32_t value = peek_bits(reader, count);
    reader->held >>= count;
    reader->held_count -= count;
    return value;
}

// In chunks of `chunk_bits`, each followed by a bit that says whether there is another.
static uint32_t take_long_number(bit_reader *reader, uint32_t chunk_bits) {
    uint32_t number = 0;
    for (uint32_t shift = 0; shift < 32; shift += chunk_bits) {
        number |= take_bits(reader, chunk_bits) << shift;
        if (take_bits(reader, 1) == 0) {
            return number;
        }
    }
    reader->has_fault = true;
    return 0;
}

static tess_status check_reader(const tess_decoding *decoding, const bit_reader *reader, const char *part) {
    if (reader->has_fault || reader->next - reader->held_count / 8 > reader->bytes.size) {
        return TESS_MALFORMED(decoding, "it is a KTX2 texture whose ETC1S %s are damaged or cut short", part);
    }
    return TESS_OK;
}

typedef struct huffman_entry {
    uint16_t symbol, length; // No code has the length zero.
} huffman_entry;

// An entry for each value of the next `longest` bits.
typedef struct huffman_table {
    uint32_t longest;
    huffman_entry *entries;
} huffman_table;

static inline uint32_t take_symbol(bit_reader *reader, const huffman_table *table) {
    const huffman_entry entry = table->entries[peek_bits(reader, table->longest)];
    reader->held >>= entry.length;
    reader->held_count -= entry.length;
    reader->has_fault |= entry.length == 0;
    return entry.symbol;
}

static uint32_t reverse_bits(uint32_t value, uint32_t count) {
    uint32_t reversed = 0;
    for (uint32_t bit = 0; bit < count; bit++) {
        reversed = reversed << 1 | (value >> bit & 1);
    }
    return reversed;
}

// Canonical codes, as in Deflate.
static tess_status make_table(tess_decoding *decoding, bit_reader *reader, const uint8_t *lengths, uint32_t count,
                              huffman_table *table) {
    uint32_t counts[LONGEST_CODE + 1] = {0};
    table->longest = 0;
    for (uint32_t symbol = 0; symbol < count; symbol++) {
        counts[lengths[symbol]]++;
        table->longest = tess_max_u32(table->longest, lengths[symbol]);
    }
    uint32_t next_codes[LONGEST_CODE + 1] = {0};
    for (uint32_t length = 1, code = 0; length <= LONGEST_CODE; length++, code *= 2) {
        next_codes[length] = code;
        code += counts[length];
        reader->has_fault |= code > 1u << length;
    }
    TESS_TRY(check_reader(decoding, reader, "Huffman tables"));
    TESS_TRY(TESS_NEW(&decoding->scratch, table->entries, (size_t)1 << table->longest));
    for (uint32_t symbol = 0; symbol < count; symbol++) {
        const uint32_t length = lengths[symbol];
        const uint32_t first = reverse_bits(next_codes[length]++, length);
        for (uint32_t place = first; length > 0 && place < 1u << table->longest; place += 1u << length) {
            table->entries[place] = (huffman_entry){(uint16_t)symbol, (uint16_t)length};
        }
    }
    return TESS_OK;
}

// The symbols above LONGEST_CODE are a short and a long run of zeros, and then the same of the last length.
static void take_code_lengths(bit_reader *reader, const huffman_table *table, uint8_t *lengths, uint32_t count) {
    static const uint8_t run_bits[] = {3, 7, 2, 7};
    static const uint8_t least_runs[] = {3, 11, 3, 7};
    for (uint32_t done = 0; done < count && !reader->has_fault;) {
        const uint32_t symbol = take_symbol(reader, table);
        if (symbol <= LONGEST_CODE) {
            lengths[done++] = (uint8_t)symbol;
            continue;
        }
        const uint32_t kind = symbol - LONGEST_CODE - 1;
        const uint32_t run = least_runs[kind] + take_bits(reader, run_bits[kind]);
        const bool repeats = kind >= 2;
        if (run > count - done || (repeats && done == 0)) {
            reader->has_fault = true;
            return;
        }
        memset(lengths + done, repeats ? lengths[done - 1] : 0, run);
        done += run;
    }
}

// A table's code lengths are themselves coded, by a small table that comes first. An empty table has neither.
static tess_status take_table(tess_decoding *decoding, bit_reader *reader, huffman_table *table) {
    static const uint8_t order[] = {17, 18, 19, 20, 0, 8, 7, 9, 6, 10, 5, 11, 4, 12, 3, 13, 2, 14, 1, 15, 16};
    const uint32_t count = take_bits(reader, 14);
    const uint32_t small_count = count > 0 ? take_bits(reader, 5) : 0;
    reader->has_fault |= small_count > sizeof order;
    uint8_t small_lengths[sizeof order] = {0};
    for (size_t i = 0; i < small_count && i < sizeof order; i++) {
        small_lengths[order[i]] = (uint8_t)take_bits(reader, 3);
    }
    huffman_table small_table;
    TESS_TRY(make_table(decoding, reader, small_lengths, sizeof order, &small_table));
    uint8_t *lengths = NULL;
    TESS_TRY(TESS_NEW(&decoding->scratch, lengths, count));
    take_code_lengths(reader, &small_table, lengths, count);
    return make_table(decoding, reader, lengths, count, table);
}

// From dark to light, as RGBA.
typedef struct endpoint {
    uint8_t colours[4][4];
} endpoint;

typedef struct codebooks {
    uint32_t endpoint_count, selector_count;
    endpoint *endpoints;
    uint32_t *selectors; // Two bits a texel.
    huffman_table predictions, endpoint_deltas, selector_symbols, selector_runs;
    uint32_t history_size;
} codebooks;

static endpoint make_endpoint(const uint32_t base[3], uint32_t intensity) {
    static const int16_t modifiers[8][2] = {{2, 8},   {5, 17},  {9, 29},   {13, 42},
                                            {18, 60}, {24, 80}, {33, 106}, {47, 183}};
    const int16_t *sizes = modifiers[intensity];
    const int offsets[4] = {-sizes[1], -sizes[0], sizes[0], sizes[1]};
    endpoint made;
    for (size_t i = 0; i < 4; i++) {
        for (size_t channel = 0; channel < 3; channel++) {
            const int value = (int)tess_bc7_widen(base[channel], 5) + offsets[i];
            made.colours[i][channel] = (uint8_t)(value < 0 ? 0 : value > UINT8_MAX ? UINT8_MAX : value);
        }
        made.colours[i][3] = UINT8_MAX;
    }
    return made;
}

// Each is a step from the one before. A channel's step has one of three tables, by how light it was.
static tess_status read_endpoints(tess_decoding *decoding, tess_bytes bytes, codebooks *books) {
    bit_reader reader = {.bytes = bytes};
    huffman_table colour_steps[3];
    huffman_table intensity_steps;
    for (size_t i = 0; i < TESS_COUNT(colour_steps); i++) {
        TESS_TRY(take_table(decoding, &reader, &colour_steps[i]));
    }
    TESS_TRY(take_table(decoding, &reader, &intensity_steps));
    const bool is_grey = take_bits(&reader, 1) == 1;
    TESS_TRY(TESS_NEW(&decoding->scratch, books->endpoints, books->endpoint_count));
    uint32_t base[3] = {16, 16, 16};
    uint32_t intensity = 0;
    for (size_t i = 0; i < books->endpoint_count; i++) {
        intensity = (intensity + take_symbol(&reader, &intensity_steps)) % 8;
        for (size_t channel = 0; channel < 3; channel++) {
            const huffman_table *steps = &colour_steps[base[channel] < 10 ? 0 : base[channel] < 22 ? 1 : 2];
            base[channel] = is_grey && channel > 0 ? base[0] : (base[channel] + take_symbol(&reader, steps)) % 32;
        }
        books->endpoints[i] = make_endpoint(base, intensity);
    }
    return check_reader(decoding, &reader, "endpoints");
}

// Each row is stored as it is, or as its difference from that row of the selector before.
static tess_status read_selectors(tess_decoding *decoding, tess_bytes bytes, codebooks *books) {
    bit_reader reader = {.bytes = bytes};
    const uint32_t reserved = take_bits(&reader, 2);
    reader.has_fault = reserved != 0;
    const bool is_plain = take_bits(&reader, 1) == 1;
    huffman_table differences = {0};
    TESS_TRY(is_plain ? TESS_OK : take_table(decoding, &reader, &differences));
    TESS_TRY(TESS_NEW(&decoding->scratch, books->selectors, books->selector_count));
    for (size_t i = 0; i < books->selector_count; i++) {
        const bool is_whole = is_plain || i == 0;
        uint32_t selector = is_whole ? 0 : books->selectors[i - 1];
        for (uint32_t row = 0; row < TESS_BLOCK_SIZE; row++) {
            selector ^= (is_whole ? take_bits(&reader, 8) : take_symbol(&reader, &differences) % 256) << 8 * row;
        }
        books->selectors[i] = selector;
    }
    return check_reader(decoding, &reader, "selectors");
}

static tess_status read_slice_tables(tess_decoding *decoding, tess_bytes bytes, codebooks *books) {
    bit_reader reader = {.bytes = bytes};
    TESS_TRY(take_table(decoding, &reader, &books->predictions));
    TESS_TRY(take_table(decoding, &reader, &books->endpoint_deltas));
    TESS_TRY(take_table(decoding, &reader, &books->selector_symbols));
    TESS_TRY(take_table(decoding, &reader, &books->selector_runs));
    books->history_size = take_bits(&reader, 13);
    reader.has_fault |= books->history_size == 0;
    return check_reader(decoding, &reader, "Huffman tables");
}

// Where a block's endpoint comes from.
enum {
    FROM_LEFT,
    FROM_ABOVE,
    FROM_ABOVE_LEFT,
    FROM_DELTA
};

#define REPEAT_PREDICTIONS 256u
#define LONG_SELECTOR_RUN 63u
#define SHORTEST_RUN 3u

// A slice, which is read a row of blocks at a time.
typedef struct slice {
    bit_reader reader;
    const codebooks *books;
    uint16_t *endpoints, *endpoints_above, *selectors; // For each column.
    uint32_t last_endpoint;

    uint8_t *predictions; // Two bits for each block of a square of four.
    uint32_t last_predictions;
    uint64_t prediction_repeats;

    uint16_t *history; // Of selectors, roughly in the order of their use.
    uint32_t history_place;
    uint64_t selector_repeats;
} slice;

static tess_status open_slice(tess_decoding *decoding, const codebooks *books, tess_bytes bytes, slice *opened) {
    const size_t columns = tess_divide_up(decoding->width, TESS_BLOCK_SIZE);
    *opened = (slice){.reader.bytes = bytes, .books = books, .history_place = books->history_size / 2};
    TESS_TRY(TESS_NEW(&decoding->scratch, opened->endpoints, columns));
    TESS_TRY(TESS_NEW(&decoding->scratch, opened->endpoints_above, columns));
    TESS_TRY(TESS_NEW(&decoding->scratch, opened->selectors, columns));
    TESS_TRY(TESS_NEW(&decoding->scratch, opened->predictions, columns / 2 + 1));
    return TESS_NEW(&decoding->scratch, opened->history, books->history_size);
}

static uint8_t take_predictions(slice *from) {
    if (from->prediction_repeats == 0) {
        const uint32_t symbol = take_symbol(&from->reader, &from->books->predictions);
        const bool repeats = symbol == REPEAT_PREDICTIONS;
        from->prediction_repeats = repeats ? (uint64_t)take_long_number(&from->reader, 4) + SHORTEST_RUN : 1;
        from->last_predictions = repeats ? from->last_predictions : symbol;
    }
    from->prediction_repeats--;
    return (uint8_t)from->last_predictions;
}

static uint16_t take_endpoint(slice *from, size_t column, size_t row) {
    if (column % 2 == 0 && row % 2 == 0) {
        from->predictions[column / 2] = take_predictions(from);
    }
    const uint32_t source = (uint32_t)from->predictions[column / 2] >> (4 * (row % 2) + 2 * (column % 2)) & 3;
    const uint32_t count = from->books->endpoint_count;
    uint32_t index = count;
    if (source == FROM_DELTA) {
        index = from->last_endpoint + take_symbol(&from->reader, &from->books->endpoint_deltas);
        index -= index >= count ? count : 0;
    } else if (source == FROM_LEFT && column > 0) {
        index = from->last_endpoint;
    } else if (source == FROM_ABOVE && row > 0) {
        index = from->endpoints_above[column];
    } else if (source == FROM_ABOVE_LEFT && column > 0 && row > 0) {
        index = from->endpoints_above[column - 1];
    }
    from->reader.has_fault |= index >= count;
    from->last_endpoint = index < count ? index : 0;
    return (uint16_t)from->last_endpoint;
}

// The symbols name the codebook's selectors, then the places in the history, and last a run of the history's first.
static uint16_t take_selector(slice *from) {
    const codebooks *books = from->books;
    if (from->selector_repeats > 0) {
        from->selector_repeats--;
        return from->history[0];
    }
    const uint32_t symbol = take_symbol(&from->reader, &books->selector_symbols);
    if (symbol < books->selector_count) {
        from->history[from->history_place++] = (uint16_t)symbol;
        from->history_place = from->history_place < books->history_size ? from->history_place : books->history_size / 2;
        return (uint16_t)symbol;
    }
    const uint32_t place = symbol - books->selector_count;
    if (place < books->history_size) {
        const uint16_t selector = from->history[place];
        from->history[place] = from->history[place / 2];
        from->history[place / 2] = selector;
        return selector;
    }
    from->reader.has_fault |= place > books->history_size;
    const uint32_t run = take_symbol(&from->reader, &books->selector_runs);
    from->selector_repeats =
        (uint64_t)(run == LONG_SELECTOR_RUN ? take_long_number(&from->reader, 7) : run) + SHORTEST_RUN - 1;
    return from->history[0];
}

static tess_status take_row(const tess_decoding *decoding, slice *from, size_t row) {
    uint16_t *spare = from->endpoints_above;
    from->endpoints_above = from->endpoints;
    from->endpoints = spare;
    for (size_t column = 0; column < tess_divide_up(decoding->width, TESS_BLOCK_SIZE); column++) {
        from->endpoints[column] = take_endpoint(from, column, row);
        from->selectors[column] = take_selector(from);
    }
    return check_reader(decoding, &from->reader, "blocks");
}

// `alpha` may be NULL. It is a grey image, of which green is taken.
static void store_row(const tess_decoding *decoding, const slice *colour, const slice *alpha, size_t row) {
    const codebooks *books = colour->books;
    for (size_t column = 0; column < tess_divide_up(decoding->width, TESS_BLOCK_SIZE); column++) {
        tess_texel_block block;
        const endpoint *ends = &books->endpoints[colour->endpoints[column]];
        uint32_t selector = books->selectors[colour->selectors[column]];
        for (size_t texel = 0; texel < TESS_BLOCK_TEXELS; texel++, selector /= 4) {
            memcpy(block.texels[texel], ends->colours[selector % 4], 4);
        }
        if (alpha != NULL) {
            ends = &books->endpoints[alpha->endpoints[column]];
            selector = books->selectors[alpha->selectors[column]];
            for (size_t texel = 0; texel < TESS_BLOCK_TEXELS; texel++, selector /= 4) {
                block.texels[texel][3] = ends->colours[selector % 4][1];
            }
        }
        tess_store_block(decoding, column, row, &block);
    }
}

static tess_status refuse_layout(const tess_decoding *decoding) {
    return TESS_MALFORMED(decoding, "it is a KTX2 texture whose BasisLZ data is damaged or cut short");
}

// The endpoints, the selectors and the tables follow the images' descriptions.
static tess_status read_codebooks(tess_decoding *decoding, tess_bytes global_data, uint32_t image_count,
                                  codebooks *books) {
    uint64_t offset = GLOBAL_HEADER_BYTES + (uint64_t)image_count * IMAGE_DESC_BYTES;
    if (global_data.size < offset) {
        return refuse_layout(decoding);
    }
    books->endpoint_count = tess_load_u16(global_data.data, false);
    books->selector_count = tess_load_u16(global_data.data + 2, false);
    tess_bytes parts[3];
    for (size_t i = 0; i < TESS_COUNT(parts); i++) {
        if (!tess_bytes_part(global_data, offset, tess_load_u32(global_data.data + 4 + 4 * i, false), &parts[i])) {
            return refuse_layout(decoding);
        }
        offset += parts[i].size;
    }
    if (books->endpoint_count == 0 || books->selector_count == 0) {
        return refuse_layout(decoding);
    }
    TESS_TRY(read_endpoints(decoding, parts[0], books));
    TESS_TRY(read_selectors(decoding, parts[1], books));
    return read_slice_tables(decoding, parts[2], books);
}

tess_status tess_decode_etc1s(tess_decoding *decoding, tess_bytes global_data, uint32_t image_count, tess_bytes level) {
    codebooks books;
    TESS_TRY(read_codebooks(decoding, global_data, image_count, &books));
    slice slices[2];
    for (size_t i = 0; i < TESS_COUNT(slices); i++) {
        const uint8_t *range = global_data.data + GLOBAL_HEADER_BYTES + 4 + 8 * i;
        tess_bytes bytes;
        if (!tess_bytes_part(level, tess_load_u32(range, false), tess_load_u32(range + 4, false), &bytes)) {
            return refuse_layout(decoding);
        }
        TESS_TRY(open_slice(decoding, &books, bytes, &slices[i]));
    }
    slice *alpha = slices[1].reader.bytes.size > 0 ? &slices[1] : NULL;
    for (size_t row = 0; row < tess_divide_up(decoding->height, TESS_BLOCK_SIZE); row++) {
        TESS_TRY(take_row(decoding, &slices[0], row));
        TESS_TRY(alpha != NULL ? take_row(decoding, alpha, row) : TESS_OK);
        store_row(decoding, &slices[0], alpha, row);
    }
    return TESS_OK;
}
