#include "asset/files/json_fields.h"

#include "base/suggest.h"
#include "import/common/text.h"

#include <math.h>
#include <stdarg.h>
#include <string.h>

void tess_json_describe_fault(const tess_json_reader *reader, const char *format, ...) {
    tess_error *error = reader->error;
    *error = (tess_error){.status = TESS_ERROR_MALFORMED};
    const size_t used = (size_t)snprintf(error->message, sizeof error->message, "%s", reader->place);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(error->message + used, sizeof error->message - used, format, arguments);
    va_end(arguments);
    tess_text_make_printable(error->message); // It may quote the file.
}

bool tess_json_check_fields(const tess_json_reader *reader, json_t *object, const char *const *known,
                            size_t required_count) {
    for (void *field = json_object_iter(object); field != NULL; field = json_object_iter_next(object, field)) {
        const char *name = json_object_iter_key(field);
        const char *const *each = known;
        while (*each != NULL && strcmp(*each, name) != 0) {
            each++;
        }
        if (*each == NULL) {
            tess_suggestion nearest = tess_suggestion_begin(name, strlen(name));
            for (each = known; *each != NULL; each++) {
                tess_suggestion_offer(&nearest, *each);
            }
            return TESS_JSON_REFUSE(reader, "there is no field '%.40s' (there are %s)%s", name, nearest.listed,
                                    nearest.advice);
        }
    }
    for (size_t i = 0; i < required_count; i++) {
        if (!tess_json_has(object, known[i])) {
            return TESS_JSON_REFUSE(reader, "'%s' is missing", known[i]);
        }
    }
    return true;
}

bool tess_json_take_numbers(const json_t *array, size_t count, double *numbers) {
    bool fits = json_array_size(array) == count;
    for (size_t i = 0; fits && i < count; i++) {
        const json_t *value = json_array_get(array, i);
        numbers[i] = json_number_value(value);
        fits = json_is_number(value) && fabs(numbers[i]) <= TESS_LARGEST_COORDINATE;
    }
    return fits;
}

bool tess_json_read_number(const tess_json_reader *reader, const json_t *object, const char *name, double low,
                           double high, double *number) {
    const json_t *value = json_object_get(object, name);
    if (value == NULL) {
        return true;
    }
    *number = json_number_value(value);
    return (json_is_number(value) && *number >= low && *number <= high) ||
           TESS_JSON_REFUSE(reader, "'%s' must be a number from %g to %g", name, low, high);
}

bool tess_json_read_vector(const tess_json_reader *reader, const json_t *object, const char *name, double *xyz) {
    const json_t *array = json_object_get(object, name);
    return array == NULL || tess_json_take_numbers(array, 3, xyz) ||
           TESS_JSON_REFUSE(reader, "'%s' must be three numbers within %g of zero, as in [0, 1.5, -4]", name,
                            TESS_LARGEST_COORDINATE);
}

bool tess_json_read_choice(const tess_json_reader *reader, const json_t *object, const char *name, const char *first,
                           const char *second, bool *is_second) {
    const json_t *value = json_object_get(object, name);
    if (value == NULL) {
        return true;
    }
    const char *word = json_is_string(value) ? json_string_value(value) : "";
    *is_second = strcmp(word, second) == 0;
    return *is_second || strcmp(word, first) == 0 ||
           TESS_JSON_REFUSE(reader, "'%s' must be \"%s\" or \"%s\"", name, first, second);
}
