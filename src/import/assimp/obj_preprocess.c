#include "import/assimp/obj_preprocess.h"

#include "import/common/origin.h"
#include "import/common/reference.h"
#include "import/common/scalar.h"
#include "import/common/text.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

// What a face indexes.
enum {
    VERTICES,
    UVS,
    NORMALS,
    LIST_COUNT
};

typedef struct writer {
    tess_arena *arena;
    TESS_LIST(uint8_t) bytes;
} writer;

typedef struct tidying {
    tess_importer *importer;
    tess_text file;
    const char *vertex_keyword;
    tess_preprocessed *result;
    bool is_far;
    bool has_colours;
    size_t face_count;
    size_t totals[LIST_COUNT];
    size_t written[LIST_COUNT];
    writer model;
    writer library;
} tidying;

static tess_status put(writer *to, tess_text text) {
    TESS_TRY(TESS_RESERVE(to->arena, to->bytes, tess_text_length(text)));
    memcpy(to->bytes.items + to->bytes.count, text.at, tess_text_length(text));
    to->bytes.count += tess_text_length(text);
    return TESS_OK;
}

static tess_status put_string(writer *to, const char *string) {
    return put(to, tess_text_of_string(string));
}

static tess_status put_line(writer *to, tess_text line) {
    TESS_TRY(put(to, line));
    return put_string(to, "\n");
}

// As an integer and an exponent, which no locale spells differently.
static tess_status put_number(writer *to, double number) {
    char text[48] = " nan";
    if (fabs(number) < 1e-25) {
        snprintf(text, sizeof text, " 0");
    } else if (isfinite(number)) {
        const int exponent = (int)floor(log10(fabs(number))) - 9;
        snprintf(text, sizeof text, " %llde%d", llround(number / pow(10.0, exponent)), exponent);
    }
    return put_string(to, text);
}

// A hash within a word, as in "Material#2", starts no comment.
static tess_text without_comment(tess_text line) {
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

static tess_status take_point(const tidying *state, tess_text *line, double point[3]) {
    for (size_t axis = 0; axis < 3; axis++) {
        if (!tess_text_take_number(line, &point[axis])) {
            return TESS_MALFORMED(state->importer, "line %zu: a vertex needs three numbers, but has %zu before '%.*s'",
                                  tess_text_line_number(state->file, line->at), axis, TESS_QUOTE(*line));
        }
    }
    return TESS_OK;
}

static size_t count_numbers(tess_text line) {
    size_t count = 0;
    for (double number = 0.0; tess_text_take_number(&line, &number);) {
        count++;
    }
    return count;
}

static tess_status measure_vertices(tidying *state) {
    tess_file_extent extent = tess_file_extent_empty();
    for (tess_text rest = state->file; rest.at < rest.end;) {
        tess_text line = take_statement(&rest);
        const tess_text keyword = tess_text_take_word(&line);
        state->totals[UVS] += tess_text_is(keyword, "vt") ? 1 : 0;
        state->totals[NORMALS] += tess_text_is(keyword, "vn") ? 1 : 0;
        if (tess_text_is(keyword, state->vertex_keyword)) {
            double point[3];
            TESS_TRY(take_point(state, &line, point));
            tess_file_extent_include(&extent, point);
            state->totals[VERTICES]++;
            state->has_colours |= count_numbers(line) >= 3;
        }
    }
    state->is_far = tess_file_extent_choose_origin(&extent, state->result->offset);
    return TESS_OK;
}

// Takes `count` numbers, with zero for those that are missing. assimp skips a line whose count it does not expect, and
// does not count a number like ".5", so that every later index would be off by one.
static tess_status put_numbers(tidying *state, tess_text *line, size_t count, const double *offset) {
    writer *to = &state->model;
    for (size_t i = 0; i < count; i++) {
        tess_text_skip_blanks(line);
        const char *start = line->at;
        double number = 0.0;
        const bool is_number = tess_text_take_number(line, &number);
        if (!is_number && line->at < line->end && *line->at != '#') {
            return TESS_MALFORMED(state->importer, "line %zu: '%.*s' is not a number",
                                  tess_text_line_number(state->file, line->at), TESS_QUOTE(*line));
        }
        const bool is_plain = is_number && isfinite(number) && line->at - start < 32 && start[0] != '.' &&
                              start[0] != ',' && line->at[-1] != ',';
        if (is_plain && offset == NULL) {
            TESS_TRY(put_string(to, " "));
            TESS_TRY(put(to, (tess_text){start, line->at}));
        } else {
            TESS_TRY(put_number(to, number - (offset != NULL ? offset[i] : 0.0)));
        }
    }
    return TESS_OK;
}

static tess_status put_vertex(tidying *state, tess_text numbers) {
    state->written[VERTICES]++;
    TESS_TRY(put_string(&state->model, state->vertex_keyword));
    TESS_TRY(put_numbers(state, &numbers, 3, state->is_far ? state->result->offset : NULL));
    if (state->has_colours) {
        numbers = count_numbers(numbers) >= 3 ? numbers : tess_text_of_string("1 1 1");
        TESS_TRY(put_numbers(state, &numbers, 3, NULL));
    }
    return put_string(&state->model, "\n");
}

static tess_status put_vector(tidying *state, const char *keyword, tess_text numbers, size_t count) {
    TESS_TRY(put_string(&state->model, keyword));
    TESS_TRY(put_numbers(state, &numbers, count, NULL));
    return put_string(&state->model, "\n");
}

// A corner is up to three indices with slashes between them. assimp could not say where a wrong one is, and would
// quietly drop the mesh's UVs or normals.
static tess_status check_corner(const tidying *state, tess_text corner) {
    static const char *const names[LIST_COUNT] = {"vertices", "UVs", "normals"};
    const char *at = corner.at;
    for (size_t list = 0; list < LIST_COUNT && at < corner.end; list++) {
        const char *slash = list + 1 < LIST_COUNT ? memchr(at, '/', (size_t)(corner.end - at)) : NULL;
        tess_text field = {at, slash != NULL ? slash : corner.end};
        at = slash != NULL ? slash + 1 : corner.end;
        // Some exporters number UVs or normals that they do not write at all.
        if (list != VERTICES && (tess_text_length(field) == 0 || state->totals[list] == 0)) {
            continue;
        }
        double index = 0.0;
        const bool is_number = tess_text_take_number(&field, &index);
        const size_t available = index < 0.0 ? state->written[list] : state->totals[list];
        if (!is_number || !tess_is_count(fabs(index) - 1.0, (double)available - 1.0)) {
            return TESS_MALFORMED(state->importer, "line %zu: '%.*s' is not one of the %zu %s, counted from 1",
                                  tess_text_line_number(state->file, corner.at), TESS_QUOTE(corner), available,
                                  names[list]);
        }
    }
    return TESS_OK;
}

static tess_status put_face(tidying *state, tess_text corners) {
    size_t count = 0;
    for (tess_text rest = corners; rest.at < rest.end; count++) {
        TESS_TRY(check_corner(state, tess_text_take_word(&rest)));
    }
    state->importer->has_points |= count == 1;
    state->importer->has_lines |= count == 2;
    if (count < 3) {
        return TESS_OK;
    }
    state->face_count++;
    TESS_TRY(put_string(&state->model, "f "));
    return put_line(&state->model, corners);
}

static tess_status append_library(tidying *state, tess_text name) {
    tess_importer *importer = state->importer;
    char *path = NULL;
    tess_bytes bytes;
    TESS_TRY(tess_text_copy(&importer->scratch, name, &path));
    TESS_TRY(tess_reference_read_file(importer, path, &bytes));
    TESS_TRY(tess_text_from_utf16(&importer->scratch, &bytes));
    for (tess_text rest = tess_text_of_bytes(bytes); rest.at < rest.end;) {
        const tess_text line = tess_text_take_line(&rest);
        // Colours may have a comment after them, but names may hold a hash.
        const bool has_name = tess_text_starts_with(line, "newmtl") || tess_text_starts_with(line, "map_");
        TESS_TRY(put_line(&state->library, has_name ? line : without_comment(line)));
    }
    tess_arena_free(&importer->scratch, bytes.data);
    for (size_t length = strlen(path); length > 0; path[--length] = '\0') {
        if (path[length - 1] == '/' || path[length - 1] == '\\') {
            state->result->library_folder = path;
            break;
        }
    }
    return TESS_OK;
}

// The format lists several names, but exporters write one name with spaces in it. Both are tried.
static tess_status append_libraries(tidying *state, tess_text names) {
    tess_status status = append_library(state, tess_text_unquote(names));
    const tess_error failure = *state->importer->error;
    tess_text rest = names;
    if (status != TESS_OK && status != TESS_ERROR_OUT_OF_MEMORY) {
        do {
            status = append_library(state, tess_text_take_word(&rest));
            rest = without_comment(rest);
        } while (status == TESS_OK && rest.at < rest.end);
    }
    if (status != TESS_OK && status != TESS_ERROR_OUT_OF_MEMORY) {
        state->result->lacks_a_library = true;
        return tess_import_lose(state->importer, "the materials in '%.*s' are left out: %s", TESS_QUOTE(names),
                                failure.message);
    }
    return status;
}

static tess_status put_obj_statement(tidying *state, tess_text line) {
    const tess_text keyword = tess_text_take_word(&line);
    if (tess_text_is(keyword, "v")) {
        return put_vertex(state, line);
    }
    if (tess_text_is(keyword, "f")) {
        return put_face(state, tess_text_trim(without_comment(line)));
    }
    if (tess_text_is(keyword, "vt")) {
        state->written[UVS]++;
        return put_vector(state, "vt", line, 2);
    }
    if (tess_text_is(keyword, "vn")) {
        state->written[NORMALS]++;
        return put_vector(state, "vn", line, 3);
    }
    if (tess_text_is(keyword, "usemtl")) {
        TESS_TRY(put_string(&state->model, "usemtl "));
        return put_line(&state->model, tess_text_trim(line));
    }
    if (tess_text_is(keyword, "mtllib")) {
        return append_libraries(state, tess_text_trim(line));
    }
    // The rest is not passed on. Groups and objects would only split a surface that is best simplified as one.
    state->importer->has_points |= tess_text_is(keyword, "p");
    state->importer->has_lines |= tess_text_is(keyword, "l") || tess_text_is(keyword, "curv");
    if (tess_text_is(keyword, "surf")) {
        tess_import_warn(state->importer, "free-form surfaces are left out; export them as polygons");
    }
    return TESS_OK;
}

static tess_status put_stl_statement(tidying *state, tess_text line) {
    const tess_text keyword = tess_text_take_word(&line);
    if (tess_text_is(keyword, "vertex")) {
        return put_vertex(state, line);
    }
    if (tess_text_is(keyword, "facet")) {
        if (state->written[VERTICES] != 3 * state->face_count) {
            return TESS_MALFORMED(state->importer, "line %zu: the facet before this one does not have three vertices",
                                  tess_text_line_number(state->file, line.at));
        }
        state->face_count++;
        tess_text_take_word(&line);
        return put_vector(state, "facet normal", line, 3);
    }
    return TESS_OK;
}

static tess_status rewrite(tidying *state, const char *opening, tess_status (*put_statement)(tidying *, tess_text),
                           const char *closing) {
    state->model.arena = &state->importer->scratch;
    state->library.arena = &state->importer->scratch;
    TESS_TRY(measure_vertices(state));
    TESS_TRY(TESS_RESERVE(state->model.arena, state->model.bytes, tess_text_length(state->file) + 64));
    TESS_TRY(put_string(&state->model, opening));
    TESS_TRY(put_string(&state->library, "# Every library of the model.\n"));
    for (tess_text rest = state->file; rest.at < rest.end;) {
        TESS_TRY(put_statement(state, take_statement(&rest)));
    }
    TESS_TRY(put_string(&state->model, closing));
    state->importer->has_points |= state->face_count == 0 && state->totals[VERTICES] > 0;
    state->result->model = (tess_bytes){state->model.bytes.items, state->face_count > 0 ? state->model.bytes.count : 0};
    state->result->library = (tess_bytes){state->library.bytes.items, state->library.bytes.count};
    return TESS_OK;
}

tess_status tess_preprocess_obj(tess_importer *importer, tess_bytes bytes, tess_preprocessed *preprocessed) {
    tidying state = {
        .importer = importer, .file = tess_text_of_bytes(bytes), .vertex_keyword = "v", .result = preprocessed};
    TESS_TRY(rewrite(&state, "mtllib " TESS_PREPROCESSED_LIBRARY "\no model\n", put_obj_statement, ""));
    tess_arena_free(&importer->scratch, bytes.data);
    return TESS_OK;
}

tess_status tess_preprocess_stl(tess_importer *importer, tess_bytes bytes, tess_preprocessed *preprocessed) {
    tidying state = {
        .importer = importer, .file = tess_text_of_bytes(bytes), .vertex_keyword = "vertex", .result = preprocessed};
    TESS_TRY(rewrite(&state, "solid model\n", put_stl_statement, "endsolid model\n"));
    if (state.totals[VERTICES] != 3 * state.face_count) {
        return TESS_MALFORMED(importer, "it is cut short or damaged: its %zu facets have %zu vertices, not three each",
                              state.face_count, state.totals[VERTICES]);
    }
    tess_text last = state.file;
    while (last.end > last.at && (tess_is_blank(last.end[-1]) || tess_is_line_end(last.end[-1]))) {
        last.end--;
    }
    if (tess_text_ends_with(last, "endfacet") || tess_text_ends_with(last, "endloop")) {
        tess_import_warn(importer, "the STL file has no 'endsolid', so it may be cut short");
    }
    tess_arena_free(&importer->scratch, bytes.data);
    return TESS_OK;
}

bool tess_obj_defines_material(const tess_preprocessed *preprocessed, const char *material) {
    for (tess_text rest = tess_text_of_bytes(preprocessed->library); rest.at < rest.end;) {
        tess_text line = tess_text_take_line(&rest);
        if (tess_text_is(tess_text_take_word(&line), "newmtl")) {
            line = tess_text_trim(line);
            if (tess_text_length(line) == strlen(material) && memcmp(line.at, material, strlen(material)) == 0) {
                return true;
            }
        }
    }
    return false;
}
