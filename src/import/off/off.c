// The keyword is [ST][C][N][4][n]OFF, whose letters say what a vertex has. A face may end in a colour.
#include "import/off/off.h"

#include "base/maths.h"
#include "import/common/polygon_mesh.h"
#include "import/common/scalar.h"
#include "import/common/text.h"

// Of a vertex: four coordinates, a normal, a colour and a UV.
#define MOST_NUMBERS 13u

typedef struct off_reader {
    tess_polygon_mesh mesh;
    tess_text rest;
    tess_text line; // What is left of the line at hand.
    bool is_binary;
    bool has_uvs, has_colours, has_normals, is_homogeneous;
    uint32_t dimensions, vertex_count, face_count;
} off_reader;

static bool take_prefix(tess_text *text, const char *prefix) {
    const bool found = tess_text_starts_with(*text, prefix);
    text->at += found ? strlen(prefix) : 0;
    return found;
}

// Moves on to a line that has more than a comment, unless the one at hand still has.
static void find_content(off_reader *reader) {
    tess_text_skip_blanks(&reader->line);
    while (reader->line.at == reader->line.end && reader->rest.at < reader->rest.end) {
        tess_text line = tess_text_take_line(&reader->rest);
        const char *comment = memchr(line.at, '#', tess_text_length(line));
        line.end = comment != NULL ? comment : line.end;
        reader->line = line;
    }
}

// Binary files are big-endian.
static tess_status read_number(off_reader *reader, tess_scalar type, double *number) {
    if (reader->is_binary && tess_text_length(reader->rest) >= 4) {
        *number = tess_scalar_load(type, (const uint8_t *)reader->rest.at, true);
        reader->rest.at += 4;
        return TESS_OK;
    }
    if (!reader->is_binary) {
        find_content(reader);
    }
    if (tess_text_take_number(&reader->line, number)) {
        return TESS_OK;
    }
    const tess_text word = tess_text_take_word(&reader->line);
    return word.at == word.end ? TESS_MALFORMED(reader->mesh.importer, "the file is cut short")
                               : TESS_MALFORMED(reader->mesh.importer, "'%.*s' is not a number", TESS_QUOTE(word));
}

static tess_status read_count(off_reader *reader, const char *what, uint32_t *count) {
    double number = 0.0;
    TESS_TRY(read_number(reader, TESS_INT32, &number));
    if (!tess_is_count(number, UINT32_MAX)) {
        return TESS_MALFORMED(reader->mesh.importer, "%.10g is not %s", number, what);
    }
    *count = (uint32_t)number;
    return TESS_OK;
}

// Takes the numbers that are left on the line, and returns how many it kept.
static size_t take_rest_of_line(off_reader *reader, double *numbers, size_t most) {
    size_t count = 0;
    while (count < most && tess_text_take_number(&reader->line, &numbers[count])) {
        count++;
    }
    reader->line.at = reader->line.end;
    return count;
}

// Returns whether the number of dimensions follows. The keyword is optional, and ModelNet has no space after it.
static bool read_keyword(off_reader *reader) {
    find_content(reader);
    tess_text rest = reader->line;
    while (rest.at < rest.end && *rest.at != '\0' && strchr("STCN4n", *rest.at) != NULL) {
        rest.at++;
    }
    const size_t length = (size_t)(rest.at - reader->line.at);
    const char *letters = reader->line.at;
    if (!take_prefix(&rest, "OFF")) {
        return false;
    }
    reader->has_uvs = memchr(letters, 'S', length) != NULL;
    reader->has_colours = memchr(letters, 'C', length) != NULL;
    reader->has_normals = memchr(letters, 'N', length) != NULL;
    reader->is_homogeneous = memchr(letters, '4', length) != NULL;
    reader->line = tess_text_trim(rest);
    reader->is_binary = take_prefix(&reader->line, "BINARY");
    return memchr(letters, 'n', length) != NULL;
}

static tess_status read_header(off_reader *reader) {
    reader->dimensions = 3;
    if (read_keyword(reader)) {
        TESS_TRY(read_count(reader, "a number of dimensions", &reader->dimensions));
    }
    if (reader->dimensions < 2 || reader->dimensions > 3) {
        return TESS_UNSUPPORTED(reader->mesh.importer, "OFF of %u dimensions is not supported; export three",
                                reader->dimensions);
    }
    TESS_TRY(read_count(reader, "a count of vertices", &reader->vertex_count));
    TESS_TRY(read_count(reader, "a count of faces", &reader->face_count));
    double edge_count = 0.0;
    if (reader->is_binary) {
        return read_number(reader, TESS_INT32, &edge_count);
    }
    tess_text_take_number(&reader->line, &edge_count);
    return TESS_OK;
}

static tess_status read_numbers(off_reader *reader, double *numbers, size_t count) {
    for (size_t i = 0; i < count; i++) {
        TESS_TRY(read_number(reader, TESS_FLOAT32, &numbers[i]));
    }
    return TESS_OK;
}

// Colours have three numbers or four, and some programs write them without a C in the keyword. Infinity stands for
// the unit, which is known only at the end.
static tess_status read_colour_and_uv(off_reader *reader) {
    tess_polygon_mesh *mesh = &reader->mesh;
    const size_t uv_count = reader->has_uvs ? 2 : 0;
    double numbers[MOST_NUMBERS] = {0.0};
    size_t count = uv_count + (reader->has_colours ? 4 : 0);
    if (reader->is_binary) {
        TESS_TRY(read_numbers(reader, numbers, count));
    } else {
        count = take_rest_of_line(reader, numbers, MOST_NUMBERS);
    }
    if (reader->has_uvs) {
        TESS_TRY(tess_polygon_mesh_add_value(mesh, TESS_ATTRIBUTE_UV, numbers + (count >= 2 ? count - 2 : 0)));
    }
    const bool has_colour = count == uv_count + 3 || count == uv_count + 4;
    reader->has_colours |= has_colour && mesh->points.count == 3 && fmin(fmin(numbers[0], numbers[1]), numbers[2]) >= 0;
    if (!reader->has_colours) {
        return TESS_OK;
    }
    const double white[4] = {INFINITY, INFINITY, INFINITY, INFINITY};
    numbers[3] = count == uv_count + 4 ? numbers[3] : INFINITY;
    return tess_polygon_mesh_add_value(mesh, TESS_ATTRIBUTE_COLOUR, has_colour ? numbers : white);
}

static tess_status read_vertex(off_reader *reader) {
    double point[3] = {0.0, 0.0, 0.0};
    double weight = 1.0;
    TESS_TRY(read_numbers(reader, point, reader->dimensions));
    TESS_TRY(read_numbers(reader, &weight, reader->is_homogeneous ? 1 : 0));
    for (size_t axis = 0; axis < 3; axis++) {
        point[axis] /= weight;
    }
    TESS_TRY(tess_polygon_mesh_add_point(&reader->mesh, point));
    if (reader->has_normals) {
        double normal[3] = {0.0, 0.0, 0.0};
        TESS_TRY(read_numbers(reader, normal, reader->dimensions));
        TESS_TRY(tess_polygon_mesh_add_value(&reader->mesh, TESS_ATTRIBUTE_NORMAL, normal));
    }
    return read_colour_and_uv(reader);
}

// One number alone is an index into a colour map, which no file comes with.
static tess_status read_face_colour(off_reader *reader, size_t first) {
    double colour[4] = {0.0, 0.0, 0.0, INFINITY};
    uint32_t count = 0;
    if (reader->is_binary) {
        TESS_TRY(read_count(reader, "the size of a colour", &count));
        if (count > 4) {
            return TESS_MALFORMED(reader->mesh.importer, "%u is not the size of a colour", count);
        }
        TESS_TRY(read_numbers(reader, colour, count));
    } else {
        count = (uint32_t)take_rest_of_line(reader, colour, 4);
    }
    const bool is_wanted = count >= 3 && !reader->has_colours;
    return is_wanted ? tess_polygon_mesh_colour_face(&reader->mesh, first, colour) : TESS_OK;
}

static tess_status read_face(off_reader *reader) {
    const size_t first = reader->mesh.corners.count;
    uint32_t size = 0;
    TESS_TRY(read_count(reader, "a count of corners", &size));
    for (; size > 0; size--) {
        uint32_t point = 0;
        TESS_TRY(read_count(reader, "the index of a vertex", &point));
        TESS_TRY(tess_polygon_mesh_add_corner(&reader->mesh, point));
    }
    TESS_TRY(read_face_colour(reader, first));
    return tess_polygon_mesh_end_face(&reader->mesh, first, 0);
}

// Lists grow item by item, so a false count runs into the end of the file and not out of memory.
static tess_status read_all(off_reader *reader) {
    TESS_TRY(read_header(reader));
    for (uint32_t vertex = 0; vertex < reader->vertex_count; vertex++) {
        TESS_TRY(read_vertex(reader));
    }
    for (uint32_t face = 0; face < reader->face_count; face++) {
        TESS_TRY(read_face(reader));
    }
    return TESS_OK;
}

// Among faces with colours, one without is plain.
static tess_status grey_other_faces(tess_polygon_mesh *mesh) {
    const tess_index_list *corners = &mesh->attributes[TESS_ATTRIBUTE_COLOUR].corners;
    const uint32_t grey = (uint32_t)tess_polygon_mesh_value_count(mesh, TESS_ATTRIBUTE_COLOUR);
    const double colour[4] = {TESS_PLAIN_GREY, TESS_PLAIN_GREY, TESS_PLAIN_GREY, 1.0};
    TESS_TRY(tess_polygon_mesh_add_value(mesh, TESS_ATTRIBUTE_COLOUR, colour));
    for (size_t corner = 0; corner < mesh->corners.count; corner++) {
        if (corner >= corners->count || corners->items[corner] == TESS_NO_INDEX) {
            TESS_TRY(tess_polygon_mesh_set_value(mesh, TESS_ATTRIBUTE_COLOUR, corner, grey));
        }
    }
    return TESS_OK;
}

tess_status tess_off_read(tess_importer *importer, tess_bytes bytes) {
    const tess_text file = tess_text_of_bytes(bytes);
    off_reader reader = {.mesh.importer = importer, .rest = file, .line = {file.at, file.at}};
    tess_polygon_mesh *mesh = &reader.mesh;
    const tess_status status = read_all(&reader);
    if (status != TESS_OK && !reader.is_binary) {
        tess_error_prefix(importer->error, "line %zu: ", tess_text_line_number(file, reader.line.at));
    }
    TESS_TRY(status);
    tess_arena_free(&importer->scratch, bytes.data);
    tess_polygon_mesh_decode_colours(mesh, tess_polygon_mesh_colour_unit(mesh, 0, 3),
                                     tess_polygon_mesh_colour_unit(mesh, 3, 1));
    TESS_TRY(mesh->attributes[TESS_ATTRIBUTE_COLOUR].is_indexed ? grey_other_faces(mesh) : TESS_OK);
    return tess_polygon_mesh_add_alone(mesh, false);
}
