// Reads a PLY file: its header, then its records as text or binary, and from those a mesh.
#include "import/ply/ply.h"

#include "base/maths.h"
#include "import/common/polygon_mesh.h"
#include "import/common/reference.h"
#include "import/common/scalar.h"
#include "import/common/text.h"
#include "import/image/image.h"

// What a property means to us. The values of one attribute follow each other.
typedef enum ply_role {
    PLY_X,
    PLY_Y,
    PLY_Z,
    PLY_NORMAL_X,
    PLY_NORMAL_Y,
    PLY_NORMAL_Z,
    PLY_RED,
    PLY_GREEN,
    PLY_BLUE,
    PLY_ALPHA,
    PLY_PACKED_COLOUR, // PCL's 0xAARRGGBB, as an integer or as the bits of a float.
    PLY_U,
    PLY_V,
    PLY_TEXTURE,    // Which of the header's textures a face has.
    PLY_CORNERS,    // A list of vertices.
    PLY_CORNER_UVS, // A list of u and v for each corner.
    PLY_IGNORED,
    PLY_ROLE_COUNT
} ply_role;

typedef struct ply_property {
    ply_role role;
    tess_scalar type;
    bool is_list;
    tess_scalar length_type;
} ply_property;

typedef struct ply_element {
    tess_text name;
    size_t count; // No more than the file has bytes for.
    TESS_LIST(ply_property) properties;
    bool has[PLY_ROLE_COUNT];
    tess_scalar types[PLY_ROLE_COUNT];
} ply_element;

typedef struct ply_header {
    bool is_text;
    bool is_big_endian;
    TESS_LIST(ply_element) elements;
    TESS_LIST(const char *) textures;
    tess_text body;
} ply_header;

typedef struct ply_reader {
    tess_importer *importer;
    tess_text file;
    tess_text rest;
    ply_header header;
    bool has_vertices;

    tess_polygon_mesh mesh;
    const ply_element *coloured; // The vertices or the faces, whose colours the mesh has.
    bool has_corner_uvs;
    TESS_LIST(double) corner_uvs; // Of the face at hand.
} ply_reader;

static bool find_type(tess_text word, tess_scalar *type) {
    static const char *const names[][2] = {
        [TESS_INT8] = {"char", "int8"},        [TESS_UINT8] = {"uchar", "uint8"},
        [TESS_INT16] = {"short", "int16"},     [TESS_UINT16] = {"ushort", "uint16"},
        [TESS_INT32] = {"int", "int32"},       [TESS_UINT32] = {"uint", "uint32"},
        [TESS_FLOAT32] = {"float", "float32"}, [TESS_FLOAT64] = {"double", "float64"},
    };
    for (size_t i = 0; i < TESS_COUNT(names); i++) {
        if (tess_text_is(word, names[i][0]) || tess_text_is(word, names[i][1])) {
            *type = (tess_scalar)i;
            return true;
        }
    }
    return false;
}

static ply_role find_role(tess_text word, bool is_list) {
    static const char *const names[PLY_IGNORED][5] = {
        [PLY_X] = {"x"},
        [PLY_Y] = {"y"},
        [PLY_Z] = {"z"},
        [PLY_NORMAL_X] = {"nx", "normal_x"},
        [PLY_NORMAL_Y] = {"ny", "normal_y"},
        [PLY_NORMAL_Z] = {"nz", "normal_z"},
        [PLY_RED] = {"red", "r", "diffuse_red", "color_r", "scalar_red"},
        [PLY_GREEN] = {"green", "g", "diffuse_green", "color_g", "scalar_green"},
        [PLY_BLUE] = {"blue", "b", "diffuse_blue", "color_b", "scalar_blue"},
        [PLY_ALPHA] = {"alpha", "a", "diffuse_alpha", "color_a"},
        [PLY_PACKED_COLOUR] = {"rgb", "rgba"},
        [PLY_U] = {"u", "s", "texture_u", "texture_s"},
        [PLY_V] = {"v", "t", "texture_v", "texture_t"},
        [PLY_TEXTURE] = {"texnumber"},
        [PLY_CORNERS] = {"vertex_indices", "vertex_index"},
        [PLY_CORNER_UVS] = {"texcoord"},
    };
    for (size_t role = 0; role < TESS_COUNT(names); role++) {
        for (size_t i = 0; i < TESS_COUNT(names[role]) && names[role][i] != NULL; i++) {
            if (tess_text_is(word, names[role][i]) && is_list == (role >= PLY_CORNERS)) {
                return (ply_role)role;
            }
        }
    }
    return PLY_IGNORED;
}

static tess_status read_format(tess_importer *importer, tess_text line, ply_header *header) {
    const tess_text format = tess_text_take_word(&line);
    header->is_text = tess_text_is(format, "ascii");
    header->is_big_endian = tess_text_is(format, "binary_big_endian");
    if (!header->is_text && !header->is_big_endian && !tess_text_is(format, "binary_little_endian")) {
        return TESS_MALFORMED(importer, "'%.*s' is not a PLY format", TESS_QUOTE(format));
    }
    return TESS_OK;
}

static tess_status read_element(tess_importer *importer, tess_text line, ply_header *header) {
    ply_element element = {.name = tess_text_take_word(&line)};
    double count = 0.0;
    if (!tess_text_take_number(&line, &count) || !tess_is_count(count, TESS_MAX_MESH_ITEMS)) {
        return TESS_MALFORMED(importer, "the element '%.*s' needs a count from 0 to %u", TESS_QUOTE(element.name),
                              TESS_MAX_MESH_ITEMS);
    }
    element.count = (size_t)count;
    return TESS_APPEND(&importer->scratch, header->elements, element);
}

static tess_status read_property(tess_importer *importer, tess_text line, ply_header *header) {
    if (header->elements.count == 0) {
        return TESS_MALFORMED(importer, "a property comes before any element");
    }
    ply_element *element = &header->elements.items[header->elements.count - 1];
    tess_text word = tess_text_take_word(&line);
    ply_property property = {.is_list = tess_text_is(word, "list")};
    if (property.is_list) {
        word = tess_text_take_word(&line);
        if (find_type(word, &property.length_type)) {
            word = tess_text_take_word(&line);
        }
    }
    if (!find_type(word, &property.type)) {
        return TESS_MALFORMED(importer, "'%.*s' is not a PLY type", TESS_QUOTE(word));
    }
    const ply_role role = find_role(tess_text_take_word(&line), property.is_list);
    property.role = element->has[role] ? PLY_IGNORED : role;
    element->has[property.role] = true;
    element->types[property.role] = property.type;
    return TESS_APPEND(&importer->scratch, element->properties, property);
}

// MeshLab and the photogrammetry programs name their textures in comments.
static tess_status read_comment(tess_importer *importer, tess_text line, ply_header *header) {
    if (!tess_text_is(tess_text_take_word(&line), "TextureFile")) {
        return TESS_OK;
    }
    if (header->textures.count > UINT16_MAX) {
        return TESS_UNSUPPORTED(importer, "it has more than 65,536 textures; split it");
    }
    char *name = NULL;
    TESS_TRY(tess_text_copy(&importer->scratch, tess_text_unquote(tess_text_trim(line)), &name));
    return TESS_APPEND(&importer->scratch, header->textures, name);
}

static tess_status read_line(tess_importer *importer, tess_text line, ply_header *header, bool *has_format) {
    const tess_text keyword = tess_text_take_word(&line);
    if (tess_text_is(keyword, "format")) {
        *has_format = true;
        return read_format(importer, line, header);
    }
    if (tess_text_is(keyword, "element")) {
        return read_element(importer, line, header);
    }
    if (tess_text_is(keyword, "property")) {
        return read_property(importer, line, header);
    }
    if (tess_text_is(keyword, "comment")) {
        return read_comment(importer, line, header);
    }
    // Before the first element, exporters write remarks in forms of their own. Later, a strange line may be a
    // misspelt property, without which every value after it would be misread.
    if (header->elements.count == 0 || tess_text_length(keyword) == 0 || tess_text_is(keyword, "obj_info") ||
        tess_text_starts_with(keyword, "comment") || tess_text_starts_with(keyword, "#")) {
        return TESS_OK;
    }
    return TESS_MALFORMED(importer, "expected 'element', 'property' or 'end_header', not '%.*s'", TESS_QUOTE(keyword));
}

// From here on a count may size an allocation.
static tess_status check_counts(tess_importer *importer, const ply_header *header) {
    uint64_t room = tess_text_length(header->body) + (header->is_text ? 1 : 0);
    for (size_t i = 0; i < header->elements.count; i++) {
        const ply_element *element = &header->elements.items[i];
        uint64_t smallest_record = 0;
        for (size_t j = 0; j < element->properties.count; j++) {
            const ply_property *property = &element->properties.items[j];
            smallest_record +=
                header->is_text ? 2 : tess_scalar_size(property->is_list ? property->length_type : property->type);
        }
        if (smallest_record > 0 && element->count > room / smallest_record) {
            return TESS_MALFORMED(importer, "it is cut short: the header promises %zu of '%.*s', and %zu bytes follow",
                                  element->count, TESS_QUOTE(element->name), tess_text_length(header->body));
        }
        room -= element->count * smallest_record;
    }
    return TESS_OK;
}

static tess_status ply_read_header(tess_importer *importer, tess_text file, ply_header *header) {
    tess_text rest = file;
    tess_text_skip_space(&rest);
    tess_text_take_line(&rest);
    const bool lines_end_in_return = rest.at[-1] == '\r';
    bool has_format = false;
    for (tess_text line = tess_text_take_line(&rest); !tess_text_is(line, "end_header");
         line = tess_text_take_line(&rest)) {
        if (rest.at == rest.end) {
            return TESS_MALFORMED(importer, "it is cut short: the PLY header has no 'end_header'");
        }
        const tess_status status = read_line(importer, line, header, &has_format);
        if (status != TESS_OK) {
            tess_error_prefix(importer->error, "line %zu: ", tess_text_line_number(file, line.at));
            return status;
        }
    }
    if (!has_format) {
        return TESS_MALFORMED(importer, "the PLY header has no 'format' line");
    }
    // Where lines end in CR alone, an LF after the last one is the first byte of the data.
    if (lines_end_in_return && rest.at[-2] == '\r' && rest.at[-1] == '\n') {
        rest.at--;
    }
    header->body = rest;
    return check_counts(importer, header);
}

// The records of a PLY file, as text or binary.

static tess_status fail_to_read_value(ply_reader *reader) {
    tess_text rest = reader->rest;
    const tess_text word = tess_text_take_word(&rest);
    if (!reader->header.is_text || tess_text_length(word) == 0) {
        return TESS_MALFORMED(reader->importer, "the file is cut short");
    }
    return TESS_MALFORMED(reader->importer, "'%.*s' is not a number", TESS_QUOTE(word));
}

static inline tess_status read_value(ply_reader *reader, tess_scalar type, double *value) {
    if (reader->header.is_text) {
        return tess_text_take_number(&reader->rest, value) ? TESS_OK : fail_to_read_value(reader);
    }
    if (tess_text_length(reader->rest) < tess_scalar_size(type)) {
        return fail_to_read_value(reader);
    }
    *value = tess_scalar_load(type, (const uint8_t *)reader->rest.at, reader->header.is_big_endian);
    reader->rest.at += tess_scalar_size(type);
    return TESS_OK;
}

// The end of a triangle strip, -1, becomes TESS_NO_INDEX.
static tess_status append_corner(ply_reader *reader, double value) {
    if (!tess_is_count(value, UINT32_MAX) && value != -1.0) {
        return TESS_MALFORMED(reader->importer, "%.10g is not the index of a vertex", value);
    }
    return tess_polygon_mesh_add_corner(&reader->mesh, value < 0.0 ? TESS_NO_INDEX : (uint32_t)value);
}

// Lists grow item by item, so a false length runs into the end of the file and not out of memory.
static tess_status read_list(ply_reader *reader, const ply_property *property, bool is_wanted) {
    double length = 0.0;
    TESS_TRY(read_value(reader, property->length_type, &length));
    if (!tess_is_count(length, UINT32_MAX)) {
        return TESS_MALFORMED(reader->importer, "%.10g is not the length of a list", length);
    }
    for (uint32_t left = (uint32_t)length; left > 0; left--) {
        double value = 0.0;
        TESS_TRY(read_value(reader, property->type, &value));
        if (is_wanted && property->role == PLY_CORNERS) {
            TESS_TRY(append_corner(reader, value));
        } else if (is_wanted && property->role == PLY_CORNER_UVS && reader->has_corner_uvs) {
            TESS_TRY(TESS_APPEND(&reader->importer->scratch, reader->corner_uvs, value));
        }
    }
    return TESS_OK;
}

// Puts the record's single values into `values` by role, and appends its lists if `wants_lists`.
static tess_status read_record(ply_reader *reader, const ply_element *element, bool wants_lists, double *values) {
    for (size_t i = 0; i < element->properties.count; i++) {
        const ply_property *property = &element->properties.items[i];
        TESS_TRY(property->is_list ? read_list(reader, property, wants_lists)
                                   : read_value(reader, property->type, &values[property->role]));
    }
    if (reader->header.is_text) {
        tess_text_skip_blanks(&reader->rest);
        if (reader->rest.at < reader->rest.end && !tess_is_line_end(*reader->rest.at)) {
            return TESS_MALFORMED(reader->importer,
                                  "this line or the one before has other values than the header lists");
        }
    }
    return TESS_OK;
}

static bool has_all(const ply_element *element, ply_role first, size_t count) {
    bool all = true;
    for (size_t i = 0; i < count; i++) {
        all &= element->has[first + i];
    }
    return all;
}

static bool has_colours(const ply_element *element) {
    return has_all(element, PLY_RED, 3) || element->has[PLY_PACKED_COLOUR];
}

// Leaves the record's colour at PLY_RED, as the file counts it.
static const double *colour_of(const ply_element *element, double *values) {
    if (!has_all(element, PLY_RED, 3)) {
        const double packed = values[PLY_PACKED_COLOUR];
        uint32_t bits = tess_is_count(fabs(packed), UINT32_MAX) ? (uint32_t)(int64_t)packed : 0;
        if (element->types[PLY_PACKED_COLOUR] == TESS_FLOAT32) {
            const float single = (float)packed;
            memcpy(&bits, &single, sizeof bits);
        }
        for (size_t channel = 0; channel < 3; channel++) {
            values[PLY_RED + channel] = bits >> (16 - 8 * channel) & 0xFF;
        }
    }
    // Some writers say char for uchar.
    for (ply_role role = PLY_RED; role <= PLY_ALPHA; role++) {
        if (values[role] < 0.0 && element->types[role] < TESS_FLOAT32) {
            values[role] += ldexp(1.0, 8 * (int)tess_scalar_size(element->types[role]));
        }
    }
    values[PLY_ALPHA] = element->has[PLY_ALPHA] ? values[PLY_ALPHA] : INFINITY;
    return &values[PLY_RED];
}

// The type says little: bytes are often written in wider ones. Integers do not stop at 1, though.
static float unit_of(const ply_reader *reader, ply_role first, size_t count) {
    const float unit = tess_polygon_mesh_colour_unit(&reader->mesh, first - PLY_RED, count);
    return reader->coloured->types[first] < TESS_FLOAT32 ? fmaxf(unit, 255.0f) : unit;
}

static tess_status reserve_values(ply_reader *reader, tess_attribute_kind kind, bool is_wanted, size_t count) {
    tess_polygon_attribute *attribute = &reader->mesh.attributes[kind];
    return is_wanted ? TESS_RESERVE(&reader->importer->kept, attribute->values, count * tess_attribute_width(kind))
                     : TESS_OK;
}

static tess_status read_vertices(ply_reader *reader, const ply_element *element, size_t *record) {
    tess_polygon_mesh *mesh = &reader->mesh;
    if (!has_all(element, PLY_X, 3)) {
        return TESS_MALFORMED(reader->importer, "the header gives vertices no x, y and z");
    }
    reader->has_vertices = true;
    const bool has_normals = has_all(element, PLY_NORMAL_X, 3);
    const bool has_uvs = has_all(element, PLY_U, 2) && !reader->has_corner_uvs;
    const bool is_coloured = reader->coloured == element;
    TESS_TRY(TESS_RESERVE(&reader->importer->scratch, mesh->points, 3 * element->count));
    TESS_TRY(reserve_values(reader, TESS_ATTRIBUTE_NORMAL, has_normals, element->count));
    TESS_TRY(reserve_values(reader, TESS_ATTRIBUTE_UV, has_uvs, element->count));
    TESS_TRY(reserve_values(reader, TESS_ATTRIBUTE_COLOUR, is_coloured, element->count));
    double values[PLY_ROLE_COUNT] = {0.0};
    for (; *record < element->count; (*record)++) {
        TESS_TRY(read_record(reader, element, false, values));
        TESS_TRY(tess_polygon_mesh_add_point(mesh, &values[PLY_X]));
        if (has_normals) {
            TESS_TRY(tess_polygon_mesh_add_value(mesh, TESS_ATTRIBUTE_NORMAL, &values[PLY_NORMAL_X]));
        }
        if (has_uvs) {
            TESS_TRY(tess_polygon_mesh_add_value(mesh, TESS_ATTRIBUTE_UV, &values[PLY_U]));
        }
        if (is_coloured) {
            TESS_TRY(tess_polygon_mesh_add_value(mesh, TESS_ATTRIBUTE_COLOUR, colour_of(element, values)));
        }
    }
    return TESS_OK;
}

// Gives the corners from `first` on as many of the face's UVs as there are.
static tess_status use_corner_uvs(ply_reader *reader, size_t first) {
    tess_polygon_mesh *mesh = &reader->mesh;
    for (size_t i = 0; 2 * i + 1 < reader->corner_uvs.count && first + i < mesh->corners.count; i++) {
        const uint32_t value = (uint32_t)tess_polygon_mesh_value_count(mesh, TESS_ATTRIBUTE_UV);
        TESS_TRY(tess_polygon_mesh_add_value(mesh, TESS_ATTRIBUTE_UV, reader->corner_uvs.items + 2 * i));
        TESS_TRY(tess_polygon_mesh_set_value(mesh, TESS_ATTRIBUTE_UV, first + i, value));
    }
    reader->corner_uvs.count = 0;
    return TESS_OK;
}

// Such as MeshLab gives the vertices of a mesh whose faces are painted.
static bool has_one_grey(const tess_polygon_attribute *colours) {
    for (size_t i = 0; i < colours->values.count; i++) {
        if (i % 4 < 3 && colours->values.items[i] != colours->values.items[0]) {
            return false;
        }
    }
    return true;
}

static tess_status read_faces(ply_reader *reader, const ply_element *element, size_t *record) {
    tess_polygon_mesh *mesh = &reader->mesh;
    tess_polygon_attribute *colours = &mesh->attributes[TESS_ATTRIBUTE_COLOUR];
    if (has_colours(element) && reader->has_vertices && !colours->is_indexed && has_one_grey(colours)) {
        colours->values.count = 0;
        reader->coloured = element;
    }
    TESS_TRY(TESS_RESERVE(&reader->importer->kept, mesh->corners, 3 * element->count));
    double values[PLY_ROLE_COUNT] = {0.0};
    for (; *record < element->count; (*record)++) {
        const size_t first = mesh->corners.count;
        TESS_TRY(read_record(reader, element, true, values));
        TESS_TRY(use_corner_uvs(reader, first));
        if (reader->coloured == element) {
            TESS_TRY(tess_polygon_mesh_colour_face(mesh, first, colour_of(element, values)));
        }
        const bool has_texture = tess_is_count(values[PLY_TEXTURE], (double)reader->header.textures.count - 1.0);
        TESS_TRY(tess_polygon_mesh_end_face(mesh, first, has_texture ? (uint32_t)values[PLY_TEXTURE] : 0));
    }
    return TESS_OK;
}

// Replaces the strips that start at corner `first` by their triangles, less those that only stitch strips together.
static tess_status expand_strips(ply_reader *reader, size_t first) {
    tess_index_list *corners = &reader->mesh.corners;
    const size_t count = corners->count - first;
    uint32_t *strip = NULL;
    TESS_TRY(TESS_NEW(&reader->importer->scratch, strip, count));
    TESS_TRY(TESS_RESERVE(&reader->importer->kept, *corners, 2 * count));
    memcpy(strip, corners->items + first, count * sizeof *strip);
    corners->count = first;
    reader->corner_uvs.count = 0;
    size_t run = 0;
    for (size_t i = 0; i < count; i++) {
        run = strip[i] == TESS_NO_INDEX ? 0 : run + 1;
        if (run < 3 || strip[i] == strip[i - 1] || strip[i] == strip[i - 2] || strip[i - 1] == strip[i - 2]) {
            continue;
        }
        const bool is_flipped = run % 2 == 0;
        corners->items[corners->count++] = strip[is_flipped ? i - 1 : i - 2];
        corners->items[corners->count++] = strip[is_flipped ? i - 2 : i - 1];
        corners->items[corners->count++] = strip[i];
        TESS_TRY(tess_polygon_mesh_end_face(&reader->mesh, corners->count - 3, 0));
    }
    tess_arena_free(&reader->importer->scratch, strip);
    return TESS_OK;
}

static tess_status read_records(ply_reader *reader, const ply_element *element, size_t *record) {
    if (tess_text_is(element->name, "vertex") && !reader->has_vertices) {
        return read_vertices(reader, element, record);
    }
    const bool is_faces = tess_text_is(element->name, "face");
    const bool is_strips = tess_text_is(element->name, "tristrips");
    if ((is_faces || is_strips) && !element->has[PLY_CORNERS]) {
        return TESS_MALFORMED(reader->importer, "the header gives faces no list named 'vertex_indices'");
    }
    if (is_faces) {
        return read_faces(reader, element, record);
    }
    reader->importer->has_lines |= tess_text_is(element->name, "edge");
    double values[PLY_ROLE_COUNT];
    for (; *record < element->count && element->properties.count > 0; (*record)++) {
        const size_t first = reader->mesh.corners.count;
        TESS_TRY(read_record(reader, element, is_strips, values));
        if (is_strips) {
            TESS_TRY(expand_strips(reader, first));
        }
    }
    return TESS_OK;
}

// The colours of vertices win over those of faces, if they say anything, and the UVs of corners over those of vertices.
static void choose_attributes(ply_reader *reader) {
    for (size_t i = 0; i < reader->header.elements.count; i++) {
        const ply_element *element = &reader->header.elements.items[i];
        const bool is_faces = tess_text_is(element->name, "face") && element->count > 0;
        if (has_colours(element) && (tess_text_is(element->name, "vertex") || (is_faces && reader->coloured == NULL))) {
            reader->coloured = element;
        }
        reader->has_corner_uvs |= is_faces && element->has[PLY_CORNER_UVS];
    }
    reader->mesh.attributes[TESS_ATTRIBUTE_UV].is_indexed = reader->has_corner_uvs;
}

static tess_status ply_read_body(ply_reader *reader) {
    tess_error *error = reader->importer->error;
    reader->rest = reader->header.body;
    for (size_t i = 0; i < reader->header.elements.count; i++) {
        const ply_element *element = &reader->header.elements.items[i];
        size_t record = 0;
        const tess_status status = element->count > 0 ? read_records(reader, element, &record) : TESS_OK;
        if (status != TESS_OK) {
            tess_error_prefix(error, "%.*s %zu of %zu: ", TESS_QUOTE(element->name), record + 1, element->count);
            if (reader->header.is_text) {
                tess_error_prefix(error, "line %zu, ", tess_text_line_number(reader->file, reader->rest.at));
            }
            return status;
        }
    }
    double surplus = 0.0;
    if (reader->header.is_text && tess_text_take_number(&reader->rest, &surplus)) {
        tess_import_warn(reader->importer, "the PLY file has more lines than its header counts; they are left out");
    }
    return TESS_OK;
}

// `index` is TESS_NO_INDEX if the image is not to be had.
static tess_status add_textured_material(tess_importer *importer, const char *file, uint32_t *index) {
    tess_model_material material = tess_import_matte_material(1.0f);
    TESS_TRY(tess_image_add_file(importer, (tess_image_request){.name = file, .is_colour = true},
                                 &material.images[TESS_MAP_BASE_COLOUR]));
    *index = TESS_NO_INDEX;
    if (material.images[TESS_MAP_BASE_COLOUR] == TESS_NO_INDEX) {
        return TESS_OK;
    }
    TESS_TRY(tess_import_name(importer, file, &material.name));
    *index = (uint32_t)importer->materials.count;
    return TESS_APPEND(&importer->kept, importer->materials, material);
}

static tess_status make_materials(ply_reader *reader) {
    tess_importer *importer = reader->importer;
    tess_polygon_mesh *mesh = &reader->mesh;
    const size_t count = reader->header.textures.count;
    uint32_t *materials = NULL;
    TESS_TRY(TESS_NEW(&importer->scratch, materials, count));
    for (size_t i = 0; i < count; i++) {
        const char *file = reader->header.textures.items[i];
        const bool is_used =
            mesh->attributes[TESS_ATTRIBUTE_UV].values.count > 0 && (i == 0 || mesh->triangle_materials.count > 0);
        materials[i] = TESS_NO_INDEX;
        TESS_TRY(is_used ? add_textured_material(importer, file, &materials[i])
                         : tess_reference_note_file(importer, file));
    }
    mesh->materials = count > 0 ? materials : NULL;
    mesh->material_count = (uint32_t)count;
    return TESS_OK;
}

tess_status tess_ply_read(tess_importer *importer, tess_bytes bytes) {
    ply_reader reader = {.importer = importer, .file = tess_text_of_bytes(bytes), .mesh.importer = importer};
    TESS_TRY(ply_read_header(importer, reader.file, &reader.header));
    choose_attributes(&reader);
    TESS_TRY(ply_read_body(&reader));
    tess_arena_free(&importer->scratch, bytes.data);
    if (reader.coloured != NULL) {
        tess_polygon_mesh_decode_colours(&reader.mesh, unit_of(&reader, PLY_RED, 3), unit_of(&reader, PLY_ALPHA, 1));
    }
    TESS_TRY(make_materials(&reader));
    return tess_polygon_mesh_add_alone(&reader.mesh, false);
}
