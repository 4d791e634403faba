#include "base/utf8.h"

#include <string.h>

#define LAST_CODE_POINT 0x10FFFFu
#define FIRST_SURROGATE 0xD800u
#define LAST_SURROGATE 0xDFFFu

size_t tess_utf8_decode(const char *text, uint32_t *code_point) {
    // Anything less has a shorter form.
    static const uint32_t least_of_length[] = {0, 0, 0x80, 0x800, 0x10000};
    const uint8_t *bytes = (const uint8_t *)text;
    *code_point = bytes[0];
    if (bytes[0] < 0x80) {
        return 1;
    }
    if (bytes[0] < 0xC0 || bytes[0] >= 0xF8) {
        return 0;
    }
    const size_t length = 2u + (bytes[0] >= 0xE0 ? 1u : 0u) + (bytes[0] >= 0xF0 ? 1u : 0u);
    uint32_t value = bytes[0] & (0x7Fu >> length);
    for (size_t index = 1; index < length; index++) {
        if ((bytes[index] & 0xC0) != 0x80) {
            return 0;
        }
        value = value << 6 | (bytes[index] & 0x3Fu);
    }
    *code_point = value;
    const bool is_surrogate = value >= FIRST_SURROGATE && value <= LAST_SURROGATE;
    return value >= least_of_length[length] && value <= LAST_CODE_POINT && !is_surrogate ? length : 0;
}

char *tess_utf8_mend(const char *text, char *mended) {
    static const char replacement[] = {'\xEF', '\xBF', '\xBD'};
    char *end = mended;
    while (*text != '\0') {
        uint32_t code_point = 0;
        const size_t length = tess_utf8_decode(text, &code_point);
        const size_t written = length > 0 ? length : sizeof replacement;
        memcpy(end, length > 0 ? text : replacement, written);
        end += written;
        text += length > 0 ? length : 1;
    }
    *end = '\0';
    return mended;
}
