#include "report/json.h"

#include "base/utf8.h"
#include "common/report.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

json_t *json_from_text(const char *text) {
    char *mended = malloc(TESS_MENDED_BYTES(strlen(text)));
    json_t *string = mended != NULL ? json_string(tess_utf8_mend(text, mended)) : NULL;
    free(mended);
    return string;
}

json_t *json_from_count(uint64_t count) {
    return json_integer((json_int_t)count);
}

json_t *json_from_measure(double value, bool known) {
    return known && isfinite(value) ? json_real(round(value * 1e4) / 1e4) : json_null();
}

json_t *json_with_item(json_t *array, json_t *item) {
    if (json_array_append_new(array, item) != 0) {
        json_decref(array);
        return NULL;
    }
    return array;
}

char *json_to_text(json_t *value) {
    const size_t flags = JSON_INDENT(2) | JSON_REAL_PRECISION(15);
    const size_t size = json_dumpb(value, NULL, 0, flags);
    char *text = size > 0 ? calloc(size + sizeof "\n", 1) : NULL;
    if (text != NULL) {
        json_dumpb(value, text, size, flags);
        text[size] = '\n';
    } else {
        report_error("out of memory while writing JSON");
    }
    json_decref(value);
    return text;
}

bool json_write(FILE *stream, json_t *value) {
    char *text = json_to_text(value);
    if (text == NULL) {
        return false;
    }
    fputs(text, stream);
    free(text);
    return true;
}
