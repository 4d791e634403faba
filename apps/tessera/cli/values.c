#include "cli/values.h"

#include "base/suggest.h"
#include "common/report.h"

#include <ctype.h>
#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

// Reads exactly `count` numbers with commas between them, each of which a float could hold.
static bool read_numbers(const char *text, size_t count, double *numbers) {
    for (size_t i = 0; i < count; i++) {
        char *end = NULL;
        numbers[i] = strtod(text, &end);
        if (end == text || !(fabs(numbers[i]) <= FLT_MAX) || *end != (i + 1 < count ? ',' : '\0')) {
            return false;
        }
        text = end + 1;
    }
    return true;
}

// Reads decimal digits and returns what follows them, or NULL if there are none or they lie outside the range.
static const char *read_whole(const option *self, const char *text, uint32_t *value) {
    char *end = NULL;
    const double number = (double)strtoull(text, &end, 10);
    if (!isdigit((unsigned char)text[0]) || number < self->low || number > self->high) {
        return NULL;
    }
    *value = (uint32_t)number;
    return end;
}

static bool read_choice(const option *self, const char *text, size_t length, uint32_t *value) {
    tess_suggestion nearest = tess_suggestion_begin(text, length);
    for (const choice *each = self->choices; each->name != NULL; each++) {
        if (strlen(each->name) == length && strncmp(each->name, text, length) == 0) {
            *value = each->value;
            return true;
        }
        tess_suggestion_offer(&nearest, each->name);
    }
    return FAIL("%s has no choice '%.*s' (it has %s)%s", self->name, (int)length, text, nearest.listed, nearest.advice);
}

bool parse_flag(const option *self, const char *text, void *field) {
    *(bool *)field = true;
    return text == NULL || FAIL("%s takes no value, but was given '%s'", self->name, text);
}

bool parse_text(const option *self, const char *text, void *field) {
    *(const char **)field = text;
    return text[0] != '\0' || FAIL("%s needs %s, but was given an empty value", self->name, self->placeholder);
}

bool parse_whole(const option *self, const char *text, void *field) {
    const char *rest = read_whole(self, text, field);
    if (rest == NULL || *rest != '\0') {
        return FAIL("%s needs a whole number from %.0f to %.0f, not '%s'", self->name, self->low, self->high, text);
    }
    return true;
}

bool parse_precise(const option *self, const char *text, void *field) {
    double *number = field;
    if (!read_numbers(text, 1, number) || *number < self->low || *number > self->high) {
        return FAIL("%s needs a number from %g to %g, not '%s'", self->name, self->low, self->high, text);
    }
    return true;
}

bool parse_real(const option *self, const char *text, void *field) {
    double number = 0.0;
    if (!parse_precise(self, text, &number)) {
        return false;
    }
    *(float *)field = (float)number;
    return true;
}

bool parse_size(const option *self, const char *text, void *field) {
    picture_size *size = field;
    const char *rest = read_whole(self, text, &size->width);
    rest = rest != NULL && tolower((unsigned char)*rest) == 'x' ? read_whole(self, rest + 1, &size->height) : NULL;
    if (rest == NULL || *rest != '\0') {
        return FAIL("%s needs a width and a height from %.0f to %.0f, as in 1920x1080, not '%s'", self->name, self->low,
                    self->high, text);
    }
    return true;
}

bool parse_frames(const option *self, const char *text, void *field) {
    frame_range *range = field;
    const char *rest = read_whole(self, text, &range->first);
    range->last = range->first;
    rest = rest != NULL && *rest == ':' ? read_whole(self, rest + 1, &range->last) : rest;
    if (rest == NULL || *rest != '\0') {
        return FAIL("%s needs a first and a last frame from %.0f to %.0f, as in 0:239, not '%s'", self->name, self->low,
                    self->high, text);
    }
    range->given = true;
    return range->first <= range->last || FAIL("%s %s ends before it starts", self->name, text);
}

bool parse_point(const option *self, const char *text, void *field) {
    point_value *point = field;
    point->given = read_numbers(text, 3, point->xyz);
    return point->given || FAIL("%s needs three finite numbers, as in 0,1.5,-4, not '%s'", self->name, text);
}

bool parse_numbers(const option *self, const char *text, void *field) {
    number_list *list = field;
    *list = (number_list){.count = 1};
    for (const char *comma = strchr(text, ','); comma != NULL; comma = strchr(comma + 1, ',')) {
        list->count++;
    }
    if (list->count > MOST_LISTED_NUMBERS || (self->lengths >> list->count & 1u) == 0) {
        return FAIL("%s needs %s, with commas between, but '%s' has %u", self->name, self->placeholder, text,
                    list->count);
    }
    return read_numbers(text, list->count, list->numbers) ||
           FAIL("%s needs %s as finite numbers, not '%s'", self->name, self->placeholder, text);
}

static bool read_index_or_name(const option *self, const char *text, bool is_index, index_or_name *value) {
    *value = (index_or_name){.index = NOT_GIVEN};
    return is_index ? parse_whole(self, text, &value->index) : parse_text(self, text, (void *)&value->name);
}

bool parse_camera(const option *self, const char *text, void *field) {
    double number = 0.0;
    return read_index_or_name(self, text, read_numbers(text, 1, &number), field);
}

// A longer number is part of a name, such as 4090.
bool parse_adapter(const option *self, const char *text, void *field) {
    const size_t digits = strspn(text, "0123456789");
    return read_index_or_name(self, text, digits > 0 && digits <= 2 && text[digits] == '\0', field);
}

bool parse_background(const option *self, const char *text, void *field) {
    background_value *background = field;
    if (strcmp(text, "transparent") == 0) {
        *background = (background_value){.kind = TESS_BACKGROUND_TRANSPARENT};
        return true;
    }
    double rgb[3] = {0};
    if (!read_numbers(text, 3, rgb) || fmin(rgb[0], fmin(rgb[1], rgb[2])) < 0.0 ||
        fmax(rgb[0], fmax(rgb[1], rgb[2])) > 1.0) {
        return FAIL("%s needs 'transparent' or three numbers from 0 to 1, as in 1,0.5,0, not '%s'", self->name, text);
    }
    *background = (background_value){TESS_BACKGROUND_COLOUR, {(float)rgb[0], (float)rgb[1], (float)rgb[2]}};
    return true;
}

bool parse_exposure(const option *self, const char *text, void *field) {
    const bool is_metered = strcmp(text, "auto") == 0;
    double factor = 1.0;
    if (!is_metered && (!read_numbers(text, 1, &factor) || factor < self->low || factor > self->high)) {
        return FAIL("%s needs a number from %g to %g, or 'auto', not '%s'", self->name, self->low, self->high, text);
    }
    *(exposure_value *)field = (exposure_value){is_metered ? TESS_METERING_ON : TESS_METERING_OFF, (float)factor};
    return true;
}

bool parse_choice(const option *self, const char *text, void *field) {
    return read_choice(self, text, strlen(text), field);
}

bool parse_choices(const option *self, const char *text, void *field) {
    uint32_t bits = 0;
    for (const char *item = text; item != NULL;) {
        const size_t length = strcspn(item, ",");
        uint32_t value = 0;
        if (!read_choice(self, item, length, &value)) {
            return false;
        }
        if (value == 0 && length != strlen(text)) {
            return FAIL("%s %.*s cannot be combined with other choices", self->name, (int)length, item);
        }
        bits |= value;
        item = item[length] == ',' ? item + length + 1 : NULL;
    }
    *(uint32_t *)field = bits;
    return true;
}
