#include "import/assimp/fbx_outline.h"

#include "base/checksum.h"
#include "import/common/key_set.h"
#include "import/common/scalar.h"

#include <math.h>

// The records that matter are no deeper than Objects, an object, its Properties70 and a property.
#define DEEPEST_RECORD 3u

// A property has a name, two types, flags and then its value.
#define MOST_VALUES 5u

typedef struct value {
    tess_text text;
    double number;
    uint64_t id; // Stands for a whole number that a double may not hold. Zero is the root's.
} value;

typedef struct record {
    tess_text name;
    value values[MOST_VALUES];
    size_t value_count;
} record;

typedef struct outliner {
    tess_importer *importer;
    tess_fbx_outline *outline;
    tess_key_set ids;
    TESS_LIST(tess_fbx_object *) objects; // In the order of `ids`.
    tess_text section;
    tess_fbx_object *object;
} outliner;

// Records of either form.

static tess_status find_object(outliner *work, uint64_t id, tess_fbx_object **object) {
    uint32_t number = 0;
    TESS_TRY(tess_key_set_add(&work->ids, &id, &number));
    if (number < work->objects.count) {
        *object = work->objects.items[number];
        return TESS_OK;
    }
    TESS_TRY(TESS_NEW(&work->importer->scratch, *object, 1));
    (*object)->type = (*object)->subtype = (*object)->name = tess_text_of_string("");
    for (size_t i = 0; i < TESS_FBX_NUMBERS; i++) {
        (*object)->numbers[i] = NAN;
    }
    // NOLINTNEXTLINE(bugprone-sizeof-expression): the items are pointers.
    return TESS_APPEND(&work->importer->scratch, work->objects, *object);
}

// Text files have "Model::name", and binary ones "name", a zero byte, a one and "Model".
static tess_text without_class(tess_text name) {
    const char *zero = memchr(name.at, 0, tess_text_length(name));
    return zero != NULL ? (tess_text){name.at, zero} : tess_text_holds(name, "::") ? tess_text_after(name, "::") : name;
}

static void keep_number(tess_fbx_object *object, tess_text name, double number) {
    static const char *const names[TESS_FBX_NUMBERS] = {
        "Visibility",   "Show",        "Visibility Inheritance", "CameraProjectionType", "OrthoZoom",
        "ApertureMode", "FieldOfView", "FieldOfViewY",           "DeformPercent"};
    for (size_t i = 0; i < TESS_FBX_NUMBERS; i++) {
        if (tess_text_is(name, names[i]) && fabs(number) < 1e30) {
            object->numbers[i] = (float)number;
        }
    }
}

static tess_status use_record(outliner *work, size_t depth, const record *found) {
    const value *values = found->values;
    if (depth <= 1) {
        work->section = depth == 0 ? found->name : work->section;
        work->object = NULL;
    }
    if (depth == 1 && found->value_count >= 3 && tess_text_is(work->section, "Objects")) {
        TESS_TRY(find_object(work, values[0].id, &work->object));
        work->object->type = found->name;
        work->object->name = without_class(values[1].text);
        work->object->subtype = values[2].text;
    } else if (depth == 1 && found->value_count >= 3 && tess_text_is(work->section, "Connections") &&
               tess_text_is(values[0].text, "OO")) {
        tess_fbx_object *child = NULL;
        tess_fbx_object *parent = NULL;
        TESS_TRY(find_object(work, values[1].id, &child));
        TESS_TRY(find_object(work, values[2].id, &parent));
        // NOLINTNEXTLINE(bugprone-sizeof-expression): the items are pointers.
        return TESS_APPEND(&work->importer->scratch, parent->children, child);
    } else if (work->object != NULL && depth == 2 && found->value_count == 1) {
        keep_number(work->object, found->name, values[0].number);
        if (tess_text_is(work->object->type, "Texture") && tess_text_ends_with(found->name, "Filename")) {
            return TESS_APPEND(&work->importer->scratch, work->outline->files, values[0].text);
        }
    } else if (work->object != NULL && depth == DEEPEST_RECORD && found->value_count == MOST_VALUES) {
        keep_number(work->object, values[0].text, values[MOST_VALUES - 1].number);
    }
    return TESS_OK;
}

// Text: a line is `Name: value, "value" {`, or continues an array, or closes a record.

static value take_text_value(tess_text *line) {
    const bool is_quoted = *line->at == '"';
    line->at += is_quoted ? 1 : 0;
    value taken = {.text = {line->at, line->at}, .number = NAN};
    while (line->at < line->end && (is_quoted ? *line->at != '"' : strchr(",{} \t", *line->at) == NULL)) {
        taken.text.end = ++line->at;
    }
    line->at += is_quoted && line->at < line->end ? 1 : 0;
    tess_text digits = taken.text;
    tess_text_take_number(&digits, &taken.number);
    taken.id = taken.number == 0.0 ? 0 : tess_checksum(taken.text.at, tess_text_length(taken.text));
    while (line->at < line->end && (*line->at == ',' || *line->at == '\0' || tess_is_blank(*line->at))) {
        line->at++;
    }
    return taken;
}

static tess_status read_text(outliner *work, tess_text rest) {
    size_t depth = 0;
    while (rest.at < rest.end) {
        tess_text line = tess_text_take_line(&rest);
        if (line.at == line.end || *line.at == ';') {
            continue;
        }
        const char *colon = memchr(line.at, ':', tess_text_length(line));
        if (colon != NULL && depth <= DEEPEST_RECORD) {
            record found = {.name = {line.at, colon}};
            tess_text values = tess_text_trim((tess_text){colon + 1, line.end});
            while (found.value_count < MOST_VALUES && values.at < values.end && *values.at != '{') {
                found.values[found.value_count++] = take_text_value(&values);
            }
            TESS_TRY(use_record(work, depth, &found));
        }
        depth += line.end[-1] == '{' ? 1 : 0;
        depth -= line.end[-1] == '}' && depth > 0 && memchr(line.at, '{', tess_text_length(line)) == NULL ? 1 : 0;
    }
    return TESS_OK;
}

// Binary: a record is where it ends, its count of values and their size, its name, the values, and its children.

static uint64_t load_word(const uint8_t *at, size_t size) {
    return tess_load_u32(at, false) | (size == 8 ? (uint64_t)tess_load_u32(at + 4, false) << 32 : 0);
}

// False for an array, which no record that matters has, or at the end.
static bool take_binary_value(tess_text *rest, value *taken) {
    const char type = rest->at < rest->end ? *rest->at++ : '\0';
    const uint8_t *at = (const uint8_t *)rest->at;
    size_t size = type == 'C' ? 1 : type == 'Y' ? 2 : type == 'D' || type == 'L' ? 8 : 4;
    if (type == '\0' || strchr("CYIFDLS", type) == NULL || tess_text_length(*rest) < size) {
        return false;
    }
    *taken = (value){.text = {rest->at, rest->at}, .number = NAN};
    if (type == 'S') {
        if (tess_load_u32(at, false) > tess_text_length(*rest) - size) {
            return false;
        }
        size += tess_load_u32(at, false);
        taken->text = (tess_text){rest->at + 4, rest->at + size};
    } else if (type == 'L') {
        taken->id = load_word(at, size);
    } else {
        const tess_scalar scalar = type == 'C'   ? TESS_UINT8
                                   : type == 'Y' ? TESS_INT16
                                   : type == 'I' ? TESS_INT32
                                   : type == 'F' ? TESS_FLOAT32
                                                 : TESS_FLOAT64;
        taken->number = tess_scalar_load(scalar, at, false);
    }
    rest->at += size;
    return true;
}

// Reads the records from `place` up to the end of `bytes`. `word` is the size of their counts.
static tess_status read_binary(outliner *work, tess_bytes bytes, uint64_t place, size_t word, size_t depth) {
    while (place < bytes.size && bytes.size - place > 3 * word) {
        const uint8_t *at = bytes.data + place;
        const uint64_t end = load_word(at, word);
        const uint64_t values_size = load_word(at + 2 * word, word);
        const uint64_t first_value = place + 3 * word + 1 + at[3 * word];
        if (end > bytes.size || end < first_value || values_size > end - first_value) {
            break;
        }
        record found = {.name = {(const char *)at + 3 * word + 1, (const char *)bytes.data + first_value}};
        tess_text values = {found.name.end, found.name.end + values_size};
        while (found.value_count < MOST_VALUES && take_binary_value(&values, &found.values[found.value_count])) {
            found.value_count++;
        }
        TESS_TRY(use_record(work, depth, &found));
        if (depth < DEEPEST_RECORD) {
            TESS_TRY(
                read_binary(work, (tess_bytes){bytes.data, (size_t)end}, first_value + values_size, word, depth + 1));
        }
        place = end;
    }
    return TESS_OK;
}

tess_status tess_fbx_read_outline(tess_importer *importer, tess_bytes bytes, tess_fbx_outline *outline) {
    const size_t header_size = 27;
    const uint32_t first_wide_version = 7500;
    outliner work = {.importer = importer,
                     .outline = outline,
                     .ids = {.arena = &importer->scratch, .key_size = sizeof(uint64_t)},
                     .section = tess_text_of_string("")};
    tess_fbx_object *root = NULL;
    TESS_TRY(find_object(&work, 0, &root));
    outline->root = root;
    if (!tess_bytes_match(bytes, 0, "Kaydara FBX Binary") || bytes.size < header_size) {
        return read_text(&work, tess_text_of_bytes(bytes));
    }
    const bool is_wide = tess_load_u32(bytes.data + header_size - 4, false) >= first_wide_version;
    return read_binary(&work, bytes, header_size, is_wide ? 8 : 4, 0);
}

const tess_fbx_object *tess_fbx_next_child(const tess_fbx_object *parent, const char *type, size_t *place) {
    while (parent != NULL && *place < parent->children.count) {
        const tess_fbx_object *child = parent->children.items[(*place)++];
        if (tess_text_is(child->type, type)) {
            return child;
        }
    }
    return NULL;
}

float tess_fbx_number_of(const tess_fbx_object *object, tess_fbx_number number, float fallback) {
    return object != NULL && !isnan(object->numbers[number]) ? object->numbers[number] : fallback;
}
