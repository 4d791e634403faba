#include "import/obj/obj.h"

#include "base/checksum.h"
#include "import/common/scalar.h"

// What a corner's three indices count, in the order in which it has them.
enum {
    POINTS,
    UVS,
    NORMALS,
    LIST_COUNT
};

// A face may come before what it uses, so only the highest index is checked, at the end.
typedef struct highest_index {
    uint64_t index; // From 1.
    const char *corner;
} highest_index;

typedef struct obj_parser {
    tess_obj *obj;
    tess_text file;
    tess_obj_run run;
    uint32_t material;
    size_t counts[LIST_COUNT];
    highest_index highest[LIST_COUNT];
    size_t coloured_count; // Of the points.
} obj_parser;

uint32_t tess_obj_find_name(const tess_obj_names *names, tess_text name) {
    const uint64_t hash = tess_checksum(name.at, tess_text_length(name));
    return tess_key_set_find(&names->hashes, &hash);
}

static tess_status add_name(tess_importer *importer, tess_obj_names *names, tess_text name, uint32_t *number) {
    const uint64_t hash = tess_checksum(name.at, tess_text_length(name));
    TESS_TRY(tess_key_set_add(&names->hashes, &hash, number));
    if (*number < names->names.count) {
        return TESS_OK;
    }
    char *copy = NULL;
    TESS_TRY(tess_text_copy(&importer->scratch, name, &copy));
    return TESS_APPEND(&importer->scratch, names->names, copy);
}

static tess_status begin_names(tess_importer *importer, tess_obj_names *names) {
    names->hashes = (tess_key_set){.arena = &importer->scratch, .key_size = sizeof(uint64_t)};
    uint32_t number = 0;
    return add_name(importer, names, tess_text_of_string(""), &number);
}

tess_text tess_obj_without_comment(tess_text line) {
    for (const char *at = line.at; at < line.end; at++) {
        if (*at == '#' && (at == line.at || tess_is_blank(at[-1]))) {
            return tess_text_trim((tess_text){line.at, at});
        }
    }
    return line;
}

// Takes a line, with the lines that backslashes join to it. The joins are blanked out in the file's own memory.
static tess_text take_statement(tess_text *text) {
    tess_text statement = tess_text_take_line(text);
    while (tess_text_length(statement) > 0 && statement.end[-1] == '\\' && statement.at[0] != '#') {
        char *join = (char *)statement.end - 1;
        statement.end = tess_text_take_line(text).end;
        for (*join = ' '; join < statement.end && (tess_is_blank(*join) || tess_is_line_end(*join)); join++) {
            *join = ' ';
        }
    }
    return statement;
}

static size_t take_numbers(tess_text *line, double *numbers, size_t most) {
    size_t count = 0;
    while (count < most && line->at < line->end && tess_text_take_number(line, &numbers[count])) {
        count++;
    }
    return count;
}

// A point without a colour, among points with one, gets a negative alpha.
static tess_status read_colour(obj_parser *parser, tess_text line) {
    tess_polygon_mesh *mesh = &parser->obj->mesh;
    double colour[4];
    if (take_numbers(&line, colour, 3) < 3) {
        return TESS_OK;
    }
    while (tess_polygon_mesh_value_count(mesh, TESS_ATTRIBUTE_COLOUR) + 1 < parser->counts[POINTS]) {
        TESS_TRY(tess_polygon_mesh_add_value(mesh, TESS_ATTRIBUTE_COLOUR, (const double[]){0.0, 0.0, 0.0, -1.0}));
    }
    colour[3] = 1.0;
    parser->coloured_count++;
    return tess_polygon_mesh_add_value(mesh, TESS_ATTRIBUTE_COLOUR, colour);
}

// ZBrush follows its points with their polypaint, in comments of eight digits each: a mask, red, green and blue.
static tess_status read_polypaint(obj_parser *parser, tess_text line) {
    tess_polygon_mesh *mesh = &parser->obj->mesh;
    for (line = tess_text_trim(line);
         tess_text_length(line) >= 8 &&
         tess_polygon_mesh_value_count(mesh, TESS_ATTRIBUTE_COLOUR) < parser->counts[POINTS];
         line.at += 8) {
        double colour[4] = {0.0, 0.0, 0.0, 1.0};
        for (size_t digit = 0; digit < 6; digit++) {
            const int value = tess_hex_value(line.at[2 + digit]);
            if (value < 0) {
                return TESS_OK;
            }
            colour[digit / 2] += (digit % 2 == 0 ? 16 * value : value) / 255.0;
        }
        parser->coloured_count++;
        TESS_TRY(tess_polygon_mesh_add_value(mesh, TESS_ATTRIBUTE_COLOUR, colour));
    }
    return TESS_OK;
}

static tess_status read_point(obj_parser *parser, tess_text line) {
    double point[3];
    const size_t count = take_numbers(&line, point, 3);
    if (count < 3) {
        return TESS_MALFORMED(parser->obj->importer, "a vertex needs three numbers, but has %zu before '%.*s'", count,
                              TESS_QUOTE(line));
    }
    parser->counts[POINTS]++;
    TESS_TRY(tess_polygon_mesh_add_point(&parser->obj->mesh, point));
    return read_colour(parser, line);
}

static tess_attribute_kind attribute_of(size_t list) {
    return list == UVS ? TESS_ATTRIBUTE_UV : TESS_ATTRIBUTE_NORMAL;
}

// Numbers that are missing are zero.
static tess_status read_vector(obj_parser *parser, size_t list, tess_text line) {
    double vector[3] = {0.0, 0.0, 0.0};
    const size_t width = tess_attribute_width(attribute_of(list));
    if (take_numbers(&line, vector, width) < width && line.at < line.end && *line.at != '#') {
        return TESS_MALFORMED(parser->obj->importer, "'%.*s' is not a number", TESS_QUOTE(line));
    }
    parser->counts[list]++;
    return tess_polygon_mesh_add_value(&parser->obj->mesh, attribute_of(list), vector);
}

static tess_status refuse_corner(const obj_parser *parser, size_t list, const char *corner) {
    static const char *const names[LIST_COUNT] = {"vertices", "UVs", "normals"};
    tess_text rest = {corner, parser->file.end};
    const tess_text word = tess_text_take_word(&rest);
    return TESS_MALFORMED(parser->obj->importer, "'%.*s' is not one of the %zu %s, counted from 1", TESS_QUOTE(word),
                          parser->counts[list], names[list]);
}

// Zero if there are no digits. One that is too large stays so.
static int64_t take_index(tess_text *text) {
    const bool is_negative = text->at < text->end && *text->at == '-';
    text->at += text->at < text->end && (*text->at == '-' || *text->at == '+') ? 1 : 0;
    int64_t value = 0;
    for (; text->at < text->end && *text->at >= '0' && *text->at <= '9'; text->at++) {
        value = value < UINT32_MAX ? value * 10 + (*text->at - '0') : value;
    }
    return is_negative ? -value : value;
}

// Some exporters number UVs or normals that they do not write at all, or give those that they lack as 0.
static tess_status use_index(obj_parser *parser, size_t list, int64_t index, const char *corner) {
    tess_polygon_mesh *mesh = &parser->obj->mesh;
    if (list != POINTS && (index == 0 || (index < 0 && parser->counts[list] == 0))) {
        return TESS_OK;
    }
    index += index < 0 ? (int64_t)parser->counts[list] + 1 : 0;
    if (index <= 0) {
        return refuse_corner(parser, list, corner);
    }
    if ((uint64_t)index > parser->highest[list].index) {
        parser->highest[list] = (highest_index){(uint64_t)index, corner};
    }
    return list == POINTS
               ? tess_polygon_mesh_add_corner(mesh, (uint32_t)(index - 1))
               : tess_polygon_mesh_set_value(mesh, attribute_of(list), mesh->corners.count - 1, (uint32_t)(index - 1));
}

static tess_status read_corner(obj_parser *parser, tess_text *line) {
    const char *corner = line->at;
    for (size_t list = 0; list < LIST_COUNT; list++) {
        TESS_TRY(use_index(parser, list, take_index(line), corner));
        if (line->at == line->end || tess_is_blank(*line->at) || *line->at == '#') {
            break;
        }
        if (*line->at++ != '/') {
            return refuse_corner(parser, list, corner);
        }
    }
    tess_text_skip_blanks(line);
    return TESS_OK;
}

static tess_status note_run(obj_parser *parser) {
    tess_obj *obj = parser->obj;
    if (obj->runs.count > 0 && memcmp(&obj->runs.items[obj->runs.count - 1], &parser->run, sizeof parser->run) == 0) {
        return TESS_OK;
    }
    parser->run.first_triangle = (uint32_t)obj->mesh.triangle_count;
    return TESS_APPEND(&obj->importer->scratch, obj->runs, parser->run);
}

static tess_status read_face(obj_parser *parser, tess_text line) {
    tess_polygon_mesh *mesh = &parser->obj->mesh;
    const size_t first = mesh->corners.count;
    tess_text_skip_blanks(&line);
    while (line.at < line.end && *line.at != '#') {
        TESS_TRY(read_corner(parser, &line));
    }
    TESS_TRY(mesh->corners.count - first >= 3 ? note_run(parser) : TESS_OK);
    return tess_polygon_mesh_end_face(mesh, first, parser->material);
}

static void read_smoothing_group(obj_parser *parser, tess_text line) {
    double number = 0.0;
    const bool is_number = tess_text_take_number(&line, &number) && tess_is_count(number, UINT32_MAX);
    parser->run.smoothing_group = is_number ? (uint32_t)number : tess_text_starts_with(line, "on") ? 1 : 0;
    parser->obj->has_smoothing_groups = true;
}

// The name of an object or a group. A hash before a digit is part of it, as in SketchUp's "Component #1".
static tess_text part_name(tess_text line) {
    const tess_text name = tess_obj_without_comment(line);
    const tess_text comment = tess_text_trim((tess_text){name.end, line.end});
    return tess_text_length(comment) > 1 && comment.at[1] >= '0' && comment.at[1] <= '9' ? line : name;
}

static tess_status read_rare_statement(obj_parser *parser, tess_text keyword, tess_text line) {
    tess_obj *obj = parser->obj;
    tess_importer *importer = obj->importer;
    uint32_t library = 0;
    if (tess_text_is(keyword, "usemtl")) {
        return add_name(importer, &obj->materials, line, &parser->material);
    }
    if (tess_text_is(keyword, "mtllib")) {
        return add_name(importer, &obj->libraries, line, &library);
    }
    if (tess_text_is(keyword, "o")) {
        return add_name(importer, &obj->objects, part_name(line), &parser->run.object);
    }
    if (tess_text_is(keyword, "g")) {
        return add_name(importer, &obj->groups, part_name(line), &parser->run.group);
    }
    if (tess_text_is(keyword, "s")) {
        read_smoothing_group(parser, line);
    }
    importer->has_points |= tess_text_is(keyword, "p");
    importer->has_lines |= tess_text_is(keyword, "l") || tess_text_is(keyword, "curv");
    if (tess_text_is(keyword, "surf")) {
        obj->has_free_forms = true;
    }
    return TESS_OK;
}

static tess_status read_statement(obj_parser *parser, tess_text line) {
    const tess_text keyword = tess_text_take_word(&line);
    const size_t length = tess_text_length(keyword);
    const int lower_case = 0x20;
    const int initial = length > 0 ? keyword.at[0] | lower_case : '#';
    if (length == 1 && (initial == 'v' || initial == 'f')) {
        return initial == 'v' ? read_point(parser, line) : read_face(parser, line);
    }
    if (length == 2 && initial == 'v' && ((keyword.at[1] | lower_case) == 't' || (keyword.at[1] | lower_case) == 'n')) {
        return read_vector(parser, (keyword.at[1] | lower_case) == 't' ? UVS : NORMALS, line);
    }
    if (tess_text_is(keyword, "#MRGB")) {
        return read_polypaint(parser, line);
    }
    return initial == '#' ? TESS_OK : read_rare_statement(parser, keyword, tess_text_trim(line));
}

// Leaves in `place` where it failed.
static tess_status read_statements(obj_parser *parser, const char **place) {
    for (tess_text rest = parser->file; rest.at < rest.end;) {
        *place = rest.at;
        TESS_TRY(read_statement(parser, take_statement(&rest)));
    }
    for (size_t list = 0; list < LIST_COUNT; list++) {
        if (parser->highest[list].index > parser->counts[list] && (list == POINTS || parser->counts[list] > 0)) {
            *place = parser->highest[list].corner;
            return refuse_corner(parser, list, *place);
        }
    }
    return TESS_OK;
}

// Where only some points have colours, each corner must say whether it has one.
static tess_status finish_colours(const obj_parser *parser) {
    tess_polygon_mesh *mesh = &parser->obj->mesh;
    const float *colours = mesh->attributes[TESS_ATTRIBUTE_COLOUR].values.items;
    const size_t count = tess_polygon_mesh_value_count(mesh, TESS_ATTRIBUTE_COLOUR);
    const bool is_partial = count > 0 && parser->coloured_count < parser->counts[POINTS];
    mesh->attributes[TESS_ATTRIBUTE_COLOUR].is_indexed = is_partial;
    for (size_t corner = 0; is_partial && corner < mesh->corners.count; corner++) {
        const uint32_t point = mesh->corners.items[corner];
        if (point < count && colours[4 * (size_t)point + 3] > 0.0f) {
            TESS_TRY(tess_polygon_mesh_set_value(mesh, TESS_ATTRIBUTE_COLOUR, corner, point));
        }
    }
    tess_polygon_mesh_decode_colours(mesh, tess_polygon_mesh_colour_unit(mesh, 0, 3), 1.0f);
    return TESS_OK;
}

// Growing the lists would take half as much memory again. This count need only be near, so it goes by line feeds.
static tess_status reserve_lists(tess_polygon_mesh *mesh, tess_text file) {
    tess_importer *importer = mesh->importer;
    size_t counts[LIST_COUNT] = {0};
    size_t corner_count = 0;
    for (const char *at = file.at; at != NULL && file.end - at > 2;) {
        counts[POINTS] += at[0] == 'v' && tess_is_blank(at[1]);
        counts[UVS] += at[0] == 'v' && at[1] == 't';
        counts[NORMALS] += at[0] == 'v' && at[1] == 'n';
        corner_count += at[0] == 'f' ? 3 : 0;
        at = memchr(at, '\n', (size_t)(file.end - at));
        at = at != NULL ? at + 1 : NULL;
    }
    TESS_TRY(TESS_RESERVE(&importer->scratch, mesh->points, 3 * counts[POINTS]));
    TESS_TRY(TESS_RESERVE(&importer->kept, mesh->corners, corner_count));
    for (size_t list = UVS; list < LIST_COUNT; list++) {
        tess_polygon_attribute *attribute = &mesh->attributes[attribute_of(list)];
        attribute->is_indexed = true;
        TESS_TRY(
            TESS_RESERVE(&importer->kept, attribute->values, tess_attribute_width(attribute_of(list)) * counts[list]));
        TESS_TRY(TESS_RESERVE(&importer->scratch, attribute->corners, counts[list] > 0 ? corner_count : 0));
    }
    return TESS_OK;
}

static tess_status parse(tess_obj *obj, tess_bytes bytes) {
    obj_parser parser = {.obj = obj, .file = tess_text_of_bytes(bytes)};
    TESS_TRY(reserve_lists(&obj->mesh, parser.file));
    const char *place = parser.file.at;
    const tess_status status = read_statements(&parser, &place);
    if (status != TESS_OK) {
        tess_error_prefix(obj->importer->error, "line %zu: ", tess_text_line_number(parser.file, place));
        return status;
    }
    tess_arena_free(&obj->importer->scratch, bytes.data);
    return finish_colours(&parser);
}

tess_status tess_obj_read(tess_importer *importer, tess_bytes bytes) {
    tess_obj obj = {.importer = importer, .mesh.importer = importer};
    TESS_TRY(begin_names(importer, &obj.objects));
    TESS_TRY(begin_names(importer, &obj.groups));
    TESS_TRY(begin_names(importer, &obj.materials));
    TESS_TRY(begin_names(importer, &obj.libraries));
    TESS_TRY(parse(&obj, bytes));
    if (obj.has_free_forms && obj.mesh.triangle_count == 0) {
        return TESS_UNSUPPORTED(importer, "free-form surfaces are not supported; export them as polygons");
    }
    if (obj.has_free_forms) {
        tess_import_warn(importer, "free-form surfaces are left out; export them as polygons");
    }
    TESS_TRY(tess_polygon_mesh_triangulate(&obj.mesh));
    if (obj.mesh.triangle_count == 0) {
        return TESS_OK;
    }
    TESS_TRY(tess_obj_read_materials(&obj));
    return tess_obj_add_objects(&obj);
}
