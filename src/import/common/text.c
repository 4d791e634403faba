#include "import/common/text.h"

#include "base/utf8.h"

#include <math.h>
#include <string.h>

tess_text tess_text_of_bytes(tess_bytes bytes) {
    tess_text text = {(const char *)bytes.data, (const char *)bytes.data + bytes.size};
    if (tess_text_starts_with(text, "\xEF\xBB\xBF")) {
        text.at += 3;
    }
    return text;
}

tess_text tess_text_of_string(const char *string) {
    return (tess_text){string, string + strlen(string)};
}

bool tess_bytes_match(tess_bytes bytes, size_t offset, const char *signature) {
    return bytes.size >= offset + strlen(signature) && memcmp(bytes.data + offset, signature, strlen(signature)) == 0;
}

static int lower_case(char letter) {
    return letter >= 'A' && letter <= 'Z' ? letter - 'A' + 'a' : letter;
}

bool tess_text_starts_with(tess_text text, const char *prefix) {
    for (; *prefix != '\0'; prefix++, text.at++) {
        if (text.at == text.end || lower_case(*text.at) != lower_case(*prefix)) {
            return false;
        }
    }
    return true;
}

bool tess_text_is(tess_text text, const char *word) {
    return tess_text_length(text) == strlen(word) && tess_text_starts_with(text, word);
}

bool tess_text_ends_with(tess_text text, const char *suffix) {
    const size_t length = strlen(suffix);
    return tess_text_length(text) >= length && tess_text_starts_with((tess_text){text.end - length, text.end}, suffix);
}

// Whole files are searched, so most places are ruled out by their first letter.
static tess_text from_word(tess_text text, const char *word) {
    const int lower_case = 0x20;
    while (text.at < text.end &&
           ((*text.at | lower_case) != (*word | lower_case) || !tess_text_starts_with(text, word))) {
        text.at++;
    }
    return text;
}

tess_text tess_text_after(tess_text text, const char *word) {
    text = from_word(text, word);
    text.at += text.at < text.end ? strlen(word) : 0;
    return text;
}

tess_text tess_text_up_to(tess_text text, const char *word) {
    return (tess_text){text.at, from_word(text, word).at};
}

bool tess_text_holds(tess_text text, const char *word) {
    return from_word(text, word).at < text.end;
}

tess_text tess_text_trim(tess_text text) {
    tess_text_skip_blanks(&text);
    while (text.end > text.at && tess_is_blank(text.end[-1])) {
        text.end--;
    }
    return text;
}

tess_text tess_text_unquote(tess_text text) {
    const bool is_quoted = tess_text_length(text) >= 2 && text.at[0] == '"' && text.end[-1] == '"';
    return is_quoted ? (tess_text){text.at + 1, text.end - 1} : text;
}

tess_text tess_text_take_line(tess_text *text) {
    tess_text line = {text->at, text->at};
    while (line.end < text->end && !tess_is_line_end(*line.end)) {
        line.end++;
    }
    text->at = line.end;
    if (text->at < text->end) {
        text->at += tess_text_starts_with(*text, "\r\n") ? 2 : 1;
    }
    return tess_text_trim(line);
}

static bool is_at_word_end(tess_text text) {
    return text.at == text.end || tess_is_blank(*text.at) || tess_is_line_end(*text.at);
}

tess_text tess_text_take_word(tess_text *text) {
    tess_text_skip_space(text);
    const char *start = text->at;
    while (!is_at_word_end(*text)) {
        text->at++;
    }
    return (tess_text){start, text->at};
}

static inline bool is_at_digit(tess_text text) {
    return text.at < text.end && *text.at >= '0' && *text.at <= '9';
}

static inline bool take_either(tess_text *text, char one, char other) {
    const bool found = text->at < text->end && (*text->at == one || *text->at == other);
    text->at += found ? 1 : 0;
    return found;
}

static inline bool take_sign(tess_text *text) {
    return take_either(text, '-', '+') && text->at[-1] == '-';
}

// Appends digits to `value` while it has room. Returns how many it appended, and counts the rest in `dropped`.
static inline int64_t take_digits(tess_text *text, uint64_t *value, int64_t *dropped) {
    int64_t taken = 0;
    for (; is_at_digit(*text); text->at++) {
        if (*value < UINT64_MAX / 20) {
            *value = *value * 10 + (uint64_t)(*text->at - '0');
            taken++;
        } else {
            (*dropped)++;
        }
    }
    return taken;
}

// Up to 15 digits and a power of 22, both operands are exact and so the result is correctly rounded (Clinger, 1990).
// Beyond that it may be off in a double's last places, far below what a float keeps.
static inline double scale_by_ten(double value, int64_t exponent) {
    static const double powers[] = {1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,  1e8,  1e9,  1e10, 1e11,
                                    1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};
    if (exponent == 0 || value == 0.0) {
        return value;
    }
    const size_t magnitude = (size_t)(exponent < 0 ? -exponent : exponent);
    const double power = magnitude < TESS_COUNT(powers) ? powers[magnitude] : pow(10.0, (double)magnitude);
    return exponent < 0 ? value / power : value * power;
}

static inline bool take_magnitude(tess_text *text, double *magnitude) {
    uint64_t digits = 0;
    int64_t exponent = 0;
    int64_t ignored = 0;
    const int64_t whole_count = take_digits(text, &digits, &exponent);
    const int64_t fraction_count = take_either(text, '.', ',') ? take_digits(text, &digits, &ignored) : 0;
    if (whole_count + fraction_count == 0) {
        return false;
    }
    exponent -= fraction_count;
    if (take_either(text, 'e', 'E')) {
        const bool negative = take_sign(text);
        uint64_t written = 0;
        if (take_digits(text, &written, &ignored) == 0) {
            return false;
        }
        const int64_t bounded = written < 100000 ? (int64_t)written : 100000;
        exponent += negative ? -bounded : bounded;
    }
    *magnitude = scale_by_ten((double)digits, exponent);
    return is_at_word_end(*text);
}

// The spellings of the C libraries, Microsoft's included.
static bool take_non_finite(tess_text *text, double *magnitude) {
    const tess_text word = tess_text_take_word(text);
    const bool infinite = tess_text_is(word, "inf") || tess_text_is(word, "infinity");
    *magnitude = infinite ? INFINITY : NAN;
    return infinite || tess_text_is(word, "nan") || tess_text_starts_with(word, "nan(") ||
           tess_text_starts_with(word, "1.#");
}

bool tess_text_take_number(tess_text *text, double *number) {
    tess_text_skip_space(text);
    tess_text rest = *text;
    const bool negative = take_sign(&rest);
    const tess_text after_sign = rest;
    double magnitude = 0.0;
    if (!take_magnitude(&rest, &magnitude)) {
        rest = after_sign;
        if (is_at_word_end(rest) || !take_non_finite(&rest, &magnitude)) {
            return false;
        }
    }
    *number = negative ? -magnitude : magnitude;
    *text = rest;
    return true;
}

size_t tess_text_line_number(tess_text whole, const char *place) {
    size_t number = 1;
    for (const char *at = whole.at; at < place; at++) {
        const bool is_lone_return = *at == '\r' && (at + 1 == whole.end || at[1] != '\n');
        number += *at == '\n' || is_lone_return ? 1 : 0;
    }
    return number;
}

tess_status tess_text_copy(tess_arena *arena, tess_text text, char **copy) {
    TESS_TRY(TESS_NEW(arena, *copy, tess_text_length(text) + 1));
    memcpy(*copy, text.at, tess_text_length(text));
    return TESS_OK;
}

int tess_hex_value(char letter) {
    const char *digits = "0123456789abcdef0123456789ABCDEF";
    const char *found = letter != '\0' ? strchr(digits, letter) : NULL;
    return found != NULL ? (int)(found - digits) % 16 : -1;
}

size_t tess_text_decode_percents(const char *text, char *decoded) {
    size_t size = 0;
    while (*text != '\0') {
        const bool is_escape = text[0] == '%' && tess_hex_value(text[1]) >= 0 && tess_hex_value(text[2]) >= 0;
        decoded[size++] = (char)(is_escape ? 16 * tess_hex_value(text[1]) + tess_hex_value(text[2]) : text[0]);
        text += is_escape ? 3 : 1;
    }
    decoded[size] = '\0';
    return size;
}

// Zero for a control character, a broken or overlong sequence, or a surrogate.
static size_t printable_length(const char *at) {
    uint32_t code = 0;
    const size_t length = tess_utf8_decode(at, &code);
    return code < 0x20 || (code >= 0x7F && code < 0xA0) ? 0 : length;
}

void tess_text_make_printable(char *string) {
    while (*string != '\0') {
        const size_t length = printable_length(string);
        if (length == 0) {
            *string++ = '?';
        }
        string += length;
    }
}

static size_t put_utf8(uint8_t *at, uint32_t code) {
    static const uint8_t leads[] = {0, 0x00, 0xC0, 0xE0, 0xF0};
    const size_t length = code < 0x80 ? 1 : code < 0x800 ? 2 : code < 0x10000 ? 3 : 4;
    for (size_t i = length - 1; i > 0; i--) {
        at[i] = (uint8_t)(0x80 | (code & 0x3F));
        code >>= 6;
    }
    at[0] = (uint8_t)(leads[length] | code);
    return length;
}

bool tess_text_from_latin1(const char *string, char *converted, size_t room) {
    const char *at = string;
    while (printable_length(at) > 0) {
        at += printable_length(at);
    }
    if (*at == '\0' || 2 * strlen(string) >= room) {
        return false;
    }
    for (at = string; *at != '\0'; at++) {
        converted += put_utf8((uint8_t *)converted, (uint8_t)*at);
    }
    *converted = '\0';
    return true;
}

static uint32_t utf16_unit(tess_bytes bytes, size_t index) {
    const uint8_t *at = bytes.data + 2 * index;
    return bytes.data[0] == 0xFF ? (uint32_t)(at[1] << 8 | at[0]) : (uint32_t)(at[0] << 8 | at[1]);
}

tess_status tess_text_from_utf16(tess_arena *arena, tess_bytes *bytes) {
    const size_t count = bytes->size / 2;
    if (count == 0 || utf16_unit(*bytes, 0) != 0xFEFF) {
        return TESS_OK;
    }
    uint8_t *converted = NULL;
    TESS_TRY(TESS_NEW(arena, converted, 3 * count));
    size_t size = 0;
    for (size_t i = 1; i < count; i++) {
        uint32_t code = utf16_unit(*bytes, i);
        if ((code & 0xFC00) == 0xD800 && i + 1 < count) {
            code = 0x10000 + ((code & 0x3FF) << 10 | (utf16_unit(*bytes, ++i) & 0x3FF));
        }
        size += put_utf8(converted + size, code);
    }
    tess_arena_free(arena, bytes->data);
    *bytes = (tess_bytes){converted, size};
    return TESS_OK;
}
