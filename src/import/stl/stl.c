#include "import/stl/stl.h"

#include "base/maths.h"
#include "import/common/format.h"
#include "import/common/key_set.h"
#include "import/common/polygon_mesh.h"
#include "import/common/scalar.h"

// Where things lie in a binary facet.
enum {
    FACET_VERTICES = 12,
    FACET_ATTRIBUTE = 48
};

#define COLOUR_FLAG 0x8000u

typedef struct stl_reader {
    tess_polygon_mesh mesh;
    tess_key_set points; // Every facet repeats its vertices.
    bool has_normals;    // They are those of the facets, so they need not be kept.
} stl_reader;

static stl_reader begin(tess_importer *importer, size_t point_size) {
    importer->up = TESS_UP_Z;
    return (stl_reader){.mesh.importer = importer, .points = {.arena = &importer->scratch, .key_size = point_size}};
}

// A closed surface has half as many points as facets.
static tess_status reserve(stl_reader *reader, size_t facet_count) {
    TESS_TRY(tess_key_set_reserve(&reader->points, facet_count / 2 + facet_count / 16));
    return TESS_RESERVE(&reader->mesh.importer->kept, reader->mesh.corners, 3 * facet_count);
}

static tess_status add_corner(stl_reader *reader, const void *point) {
    uint32_t number = 0;
    TESS_TRY(tess_key_set_add(&reader->points, point, &number));
    return tess_polygon_mesh_add_corner(&reader->mesh, number);
}

// Text.

static tess_status read_text_vertex(stl_reader *reader, tess_text *rest) {
    double point[3];
    for (size_t axis = 0; axis < 3; axis++) {
        if (!tess_text_take_number(rest, &point[axis])) {
            const tess_text word = tess_text_take_word(rest);
            return tess_text_length(word) == 0
                       ? TESS_MALFORMED(reader->mesh.importer, "it is cut short in a vertex")
                       : TESS_MALFORMED(reader->mesh.importer,
                                        "a vertex needs three numbers, but has %zu before '%.*s'", axis,
                                        TESS_QUOTE(word));
        }
    }
    return add_corner(reader, point);
}

static void read_text_normal(stl_reader *reader, tess_text *rest) {
    for (double value = 0.0; !reader->has_normals && tess_text_take_number(rest, &value);) {
        reader->has_normals = fabs(value) > 0.0;
    }
}

// A few programs write quadrilaterals.
static tess_status end_facet(stl_reader *reader, size_t *first) {
    if (*first == SIZE_MAX) {
        return TESS_OK;
    }
    if (reader->mesh.corners.count - *first < 3) {
        return TESS_MALFORMED(reader->mesh.importer,
                              "it is cut short or damaged: a facet does not have three vertices");
    }
    const size_t start = *first;
    *first = SIZE_MAX;
    return tess_polygon_mesh_end_face(&reader->mesh, start, 0);
}

// A solid's name runs to the end of its line, unless the whole file is one line.
static void skip_name(tess_text *rest) {
    const size_t longest_name = 1024;
    tess_text near = {rest->at, rest->at + tess_min_u64(tess_text_length(*rest), longest_name)};
    const tess_text line = tess_text_take_line(&near);
    rest->at = tess_text_holds(line, "outer loop") ? rest->at : line.end;
}

static tess_status read_words(stl_reader *reader, tess_text *rest) {
    size_t first = SIZE_MAX; // Of the open facet's corners.
    bool is_ended = false;
    for (tess_text word = tess_text_take_word(rest); word.at < word.end; word = tess_text_take_word(rest)) {
        const size_t length = tess_text_length(word);
        if (length == strlen("vertex") && tess_text_is(word, "vertex")) {
            first = first != SIZE_MAX ? first : reader->mesh.corners.count;
            TESS_TRY(read_text_vertex(reader, rest));
        } else if (length == strlen("normal") && tess_text_is(word, "normal")) {
            read_text_normal(reader, rest);
        } else if (length == strlen("facet") && tess_text_is(word, "facet")) {
            TESS_TRY(end_facet(reader, &first));
            first = reader->mesh.corners.count;
            is_ended = false;
        } else if (length == strlen("endloop") && tess_text_is(word, "endloop")) {
            TESS_TRY(end_facet(reader, &first));
        } else if ((word.end[-1] == 'd' || word.end[-1] == 'D') && tess_text_ends_with(word, "solid")) {
            is_ended = true;
            skip_name(rest);
        }
    }
    TESS_TRY(end_facet(reader, &first));
    if (!is_ended) {
        tess_import_warn(reader->mesh.importer, "the STL file has no 'endsolid', so it may be cut short");
    }
    return TESS_OK;
}

tess_status tess_stl_read_text(tess_importer *importer, tess_bytes bytes) {
    stl_reader reader = begin(importer, sizeof(double[3]));
    const tess_text file = tess_text_of_bytes(bytes);
    tess_text rest = file;
    const size_t short_facet_size = 150;
    TESS_TRY(reserve(&reader, bytes.size / short_facet_size));
    const tess_status status = read_words(&reader, &rest);
    if (status != TESS_OK) {
        tess_error_prefix(importer->error, "line %zu: ", tess_text_line_number(file, rest.at));
        return status;
    }
    tess_arena_free(&importer->scratch, bytes.data);
    TESS_TRY(TESS_RESERVE(&importer->scratch, reader.mesh.points, 3 * (size_t)reader.points.count));
    for (size_t i = 0; i < reader.points.count; i++) {
        double point[3];
        memcpy(point, reader.points.keys.items + 3 * i, sizeof point);
        TESS_TRY(tess_polygon_mesh_add_point(&reader.mesh, point));
    }
    tess_key_set_release(&reader.points);
    return tess_polygon_mesh_add_alone(&reader.mesh, reader.has_normals);
}

// Binary. Two bytes of each facet may hold five bits each of red, green and blue, in one of two conventions.

typedef enum colour_convention {
    COLOURS_NONE,
    COLOURS_MAGICS,  // Red is lowest. The flag asks for the header's colour instead.
    COLOURS_MESHLAB, // It writes Magics's header and order, but always sets the flag.
    COLOURS_VISCAM   // Blue is lowest, as in SolidView. The flag says that there is a colour.
} colour_convention;

typedef struct colouring {
    colour_convention convention;
    double fallback[4]; // sRGB, from 0 to 1.
} colouring;

static uint32_t attribute_of(tess_bytes bytes, size_t facet) {
    return tess_load_u16(bytes.data + TESS_STL_HEADER_SIZE + facet * TESS_STL_FACET_SIZE + FACET_ATTRIBUTE, false);
}

// The r, g and b after a word of the header, or NULL.
static const uint8_t *find_header_colour(tess_bytes bytes, const char *word) {
    for (size_t at = 0; at + strlen(word) + 3 <= TESS_STL_HEADER_SIZE - sizeof(uint32_t); at++) {
        if (tess_bytes_match(bytes, at, word)) {
            return bytes.data + at + strlen(word);
        }
    }
    return NULL;
}

// Many programs leave anything in those bytes. VisCAM's have the flag or are zero, and are not just filling.
static bool has_viscam_colours(tess_bytes bytes, size_t count) {
    bool has_colour = false;
    for (size_t facet = 0; facet < count; facet++) {
        const uint32_t attribute = attribute_of(bytes, facet);
        if (attribute != 0 && (attribute & COLOUR_FLAG) == 0) {
            return false;
        }
        has_colour |= attribute > COLOUR_FLAG && attribute >> 8 != (attribute & 0xFF);
    }
    return has_colour;
}

static colouring choose_colouring(tess_bytes bytes, size_t count) {
    const double grey = tess_linear_to_srgb(TESS_PLAIN_GREY);
    const uint8_t *material = find_header_colour(bytes, "MATERIAL=");
    const uint8_t *colour = find_header_colour(bytes, "COLOR=");
    if (colour == NULL && material == NULL) {
        return (colouring){has_viscam_colours(bytes, count) ? COLOURS_VISCAM : COLOURS_NONE, {grey, grey, grey, 1.0}};
    }
    const bool is_meshlab = colour != NULL && material != NULL && memcmp(colour, "\x7F\x7F\x7F", 3) == 0;
    colour = colour != NULL ? colour : material;
    colouring chosen = {COLOURS_MAGICS, {colour[0] / 255.0, colour[1] / 255.0, colour[2] / 255.0, 1.0}};
    bool has_own = false; // A part that is black all over is one whose facets were never filled in.
    for (size_t facet = 0; facet < count && !has_own; facet++) {
        has_own = attribute_of(bytes, facet) != 0;
    }
    chosen.convention = is_meshlab || !has_own ? COLOURS_MESHLAB : COLOURS_MAGICS;
    return chosen;
}

static tess_status colour_facet(stl_reader *reader, const colouring *colours, uint32_t attribute) {
    const size_t first = reader->mesh.corners.count - 3;
    const bool has_flag = (attribute & COLOUR_FLAG) != 0;
    if (has_flag == (colours->convention == COLOURS_MAGICS)) {
        return tess_polygon_mesh_colour_face(&reader->mesh, first, colours->fallback);
    }
    const double low = (attribute & 31) / 31.0;
    const double high = (attribute >> 10 & 31) / 31.0;
    const bool is_red_high = colours->convention == COLOURS_VISCAM;
    const double colour[4] = {is_red_high ? high : low, (attribute >> 5 & 31) / 31.0, is_red_high ? low : high, 1.0};
    return tess_polygon_mesh_colour_face(&reader->mesh, first, colour);
}

static tess_status read_facet(stl_reader *reader, const uint8_t *facet) {
    for (size_t axis = 0; axis < 3; axis++) {
        reader->has_normals |= fabsf(tess_load_float(facet + axis * sizeof(float), false)) > 0.0f;
    }
    for (size_t corner = 0; corner < 3; corner++) {
        uint8_t point[16] = {0};
        memcpy(point, facet + FACET_VERTICES + corner * sizeof(float[3]), sizeof(float[3]));
        TESS_TRY(add_corner(reader, point));
    }
    return tess_polygon_mesh_end_face(&reader->mesh, reader->mesh.corners.count - 3, 0);
}

tess_status tess_stl_read_binary(tess_importer *importer, tess_bytes bytes) {
    stl_reader reader = begin(importer, 16);
    const size_t count = (bytes.size - TESS_STL_HEADER_SIZE) / TESS_STL_FACET_SIZE;
    TESS_TRY(tess_import_check_mesh_size(importer, 0, count));
    const colouring colours = choose_colouring(bytes, count);
    TESS_TRY(reserve(&reader, count));
    for (size_t facet = 0; facet < count; facet++) {
        TESS_TRY(read_facet(&reader, bytes.data + TESS_STL_HEADER_SIZE + facet * TESS_STL_FACET_SIZE));
        if (colours.convention != COLOURS_NONE) {
            TESS_TRY(colour_facet(&reader, &colours, attribute_of(bytes, facet)));
        }
    }
    tess_arena_free(&importer->scratch, bytes.data);
    TESS_TRY(TESS_RESERVE(&importer->scratch, reader.mesh.points, 3 * (size_t)reader.points.count));
    for (size_t i = 0; i < reader.points.count; i++) {
        const uint8_t *key = (const uint8_t *)(reader.points.keys.items + 2 * i);
        const double point[3] = {tess_load_float(key, false), tess_load_float(key + 4, false),
                                 tess_load_float(key + 8, false)};
        TESS_TRY(tess_polygon_mesh_add_point(&reader.mesh, point));
    }
    tess_key_set_release(&reader.points);
    tess_polygon_mesh_decode_colours(&reader.mesh, 1.0f, 1.0f);
    return tess_polygon_mesh_add_alone(&reader.mesh, reader.has_normals);
}
