// Reading the fields of a camera's or a path's JSON, with messages that name what is wrong.
#ifndef TESS_ASSET_FILES_JSON_FIELDS_H
#define TESS_ASSET_FILES_JSON_FIELDS_H

#include "base/error.h"

#include <jansson.h>

#define TESS_LARGEST_COORDINATE 1e15

typedef struct tess_json_reader {
    char place[64]; // What messages start with, such as "key 2 of 5: ".
    tess_error *error;
} tess_json_reader;

void tess_json_describe_fault(const tess_json_reader *reader, const char *format, ...);

#define TESS_JSON_REFUSE(...) (tess_json_describe_fault(__VA_ARGS__), false)

static inline bool tess_json_has(const json_t *object, const char *name) {
    return json_object_get(object, name) != NULL;
}

// A misspelt field would otherwise pass for one that was left out. `known` ends with NULL, and its first
// `required_count` must be there.
bool tess_json_check_fields(const tess_json_reader *reader, json_t *object, const char *const *known,
                            size_t required_count);

// Whether `array` is just `count` numbers, each within TESS_LARGEST_COORDINATE of zero.
bool tess_json_take_numbers(const json_t *array, size_t count, double *numbers);

// The readers of fields leave the value as it is where the field is absent.

bool tess_json_read_number(const tess_json_reader *reader, const json_t *object, const char *name, double low,
                           double high, double *number);
bool tess_json_read_vector(const tess_json_reader *reader, const json_t *object, const char *name, double *xyz);

// The field is one of two words.
bool tess_json_read_choice(const tess_json_reader *reader, const json_t *object, const char *name, const char *first,
                           const char *second, bool *is_second);

#endif
