#include "asset/files/labels_read.h"

#include "import/common/text.h"

#include <tessera/load.h>

#include <jansson.h>
#include <math.h>
#include <string.h>

#define MOST_MIB 16
#define EXAMPLE "{\"id\": 7, \"class\": 2}"
#define REFUSE(error, ...) TESS_FAIL((error), TESS_ERROR_MALFORMED, __VA_ARGS__)

static tess_status read_field(const char *field, const json_t *value, tess_label_rule *rule, tess_error *error) {
    const bool is_id = strcmp(field, "id") == 0;
    if (!is_id && strcmp(field, "class") != 0) {
        return REFUSE(error, "'%.100s' has the field '%.40s', but there are only 'id' and 'class'", rule->name, field);
    }
    const double least = is_id ? 1.0 : 0.0;
    const double number = json_number_value(value);
    if (!json_is_number(value) || number < least || number > UINT32_MAX || number != floor(number)) {
        return REFUSE(error, "the %s of '%.100s' must be a whole number from %g that fits 32 bits", field, rule->name,
                      least);
    }
    *(is_id ? &rule->id : &rule->class_id) = (uint32_t)number;
    rule->has_class = rule->has_class || !is_id;
    return TESS_OK;
}

static tess_status read_rule(json_t *fields, tess_label_rule *rule, tess_error *error) {
    if (json_object_size(fields) == 0) {
        return REFUSE(error, "'%.100s' needs an id, a class or both, as in " EXAMPLE, rule->name);
    }
    for (void *field = json_object_iter(fields); field != NULL; field = json_object_iter_next(fields, field)) {
        TESS_TRY(read_field(json_object_iter_key(field), json_object_iter_value(field), rule, error));
    }
    return TESS_OK;
}

static tess_status read_rules(tess_arena *arena, json_t *root, tess_label_rule **rules, uint32_t *count,
                              tess_error *error) {
    if (!json_is_object(root)) {
        return REFUSE(error, "it must be an object of names, as in {\"wheel\": " EXAMPLE "}");
    }
    TESS_TRY(TESS_NEW(arena, *rules, json_object_size(root)));
    for (void *entry = json_object_iter(root); entry != NULL; entry = json_object_iter_next(root, entry)) {
        tess_label_rule *rule = &(*rules)[(*count)++];
        char *name = NULL;
        TESS_TRY(tess_text_copy(arena, tess_text_of_string(json_object_iter_key(entry)), &name));
        rule->name = name;
        TESS_TRY(read_rule(json_object_iter_value(entry), rule, error));
    }
    return TESS_OK;
}

static tess_status parse(tess_arena *arena, tess_bytes bytes, tess_label_rule **rules, uint32_t *count,
                         tess_error *error) {
    TESS_TRY(tess_text_from_utf16(arena, &bytes));
    const tess_text text = tess_text_of_bytes(bytes);
    json_error_t fault;
    json_t *root =
        json_loadb(text.at, tess_text_length(text), JSON_REJECT_DUPLICATES | JSON_DECODE_INT_AS_REAL, &fault);
    if (root == NULL) {
        return REFUSE(error, "line %d, column %d is not JSON: %s", fault.line, fault.column, fault.text);
    }
    const tess_status status = read_rules(arena, root, rules, count, error);
    json_decref(root);
    return status;
}

tess_status tess_label_rules_parse(tess_arena *arena, tess_bytes bytes, tess_label_rule **rules, uint32_t *count,
                                   tess_error *error) {
    *count = 0;
    tess_error fault = {.message = "out of memory"};
    const tess_status status = parse(arena, bytes, rules, count, &fault);
    tess_text_make_printable(fault.message); // It quotes the file.
    return status == TESS_OK ? TESS_OK : TESS_FAIL(error, status, "%s", fault.message);
}

tess_status tess_scene_load_labels(tess_scene *scene, const char *path, const tess_allocator *allocator,
                                   tess_error *error) {
    tess_file file;
    TESS_TRY(tess_file_open(path, &file, error));
    tess_file_close(&file);
    if (file.size > (uint64_t)MOST_MIB << 20) {
        return REFUSE(error, "the labels in '%s' take more than %d MiB", path, MOST_MIB);
    }
    tess_arena arena = tess_arena_make(allocator);
    const tess_allocator pooled = tess_arena_allocator(&arena);
    tess_bytes bytes;
    TESS_TRY(tess_file_read(path, &pooled, &bytes, error));
    tess_label_rule *rules = NULL;
    uint32_t count = 0;
    tess_status status = tess_label_rules_parse(&arena, bytes, &rules, &count, error);
    status = status == TESS_OK ? tess_scene_label_by_name(scene, rules, count, error) : status;
    if (status != TESS_OK) {
        tess_error_prefix(error, "the labels in '%s': ", path);
    }
    tess_arena_release(&arena);
    return status;
}
