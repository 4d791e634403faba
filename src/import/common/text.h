// Lines, words and numbers of text files. Nothing here depends on the locale.
#ifndef TESS_IMPORT_COMMON_TEXT_H
#define TESS_IMPORT_COMMON_TEXT_H

#include "base/arena.h"
#include "base/file.h"

// A piece of text, with no zero at its end. The `take` functions remove what they return from its front.
typedef struct tess_text {
    const char *at;
    const char *end;
} tess_text;

// The arguments for "%.*s" that quote a piece of text in a message.
#define TESS_QUOTE(text) (int)(tess_text_length(text) < 60 ? tess_text_length(text) : 60), (text).at

static inline size_t tess_text_length(tess_text text) {
    return (size_t)(text.end - text.at);
}

static inline bool tess_is_line_end(char letter) {
    return letter == '\n' || letter == '\r';
}

static inline bool tess_is_blank(char letter) {
    return letter == ' ' || letter == '\t' || letter == '\f' || letter == '\v';
}

static inline void tess_text_skip_blanks(tess_text *text) {
    while (text->at < text->end && tess_is_blank(*text->at)) {
        text->at++;
    }
}

// Skips blanks and line ends.
static inline void tess_text_skip_space(tess_text *text) {
    while (text->at < text->end && (tess_is_blank(*text->at) || tess_is_line_end(*text->at))) {
        text->at++;
    }
}

// Leaves out a UTF-8 byte order mark.
tess_text tess_text_of_bytes(tess_bytes bytes);
tess_text tess_text_of_string(const char *string);

// Whether exactly these bytes lie at `offset`.
bool tess_bytes_match(tess_bytes bytes, size_t offset, const char *signature);

// Without blanks, or without double quotes, on either side.
tess_text tess_text_trim(tess_text text);
tess_text tess_text_unquote(tess_text text);

// Comparisons ignore the case of ASCII letters.
bool tess_text_is(tess_text text, const char *word);
bool tess_text_starts_with(tess_text text, const char *prefix);
bool tess_text_ends_with(tess_text text, const char *suffix);

// What follows the first `word`, which is empty if there is none; and whether there is one.
tess_text tess_text_after(tess_text text, const char *word);
bool tess_text_holds(tess_text text, const char *word);

// What comes before the first `word`, which is all if there is none.
tess_text tess_text_up_to(tess_text text, const char *word);

// Returns the line without its end, which may be LF, CRLF or CR, and without blanks on either side.
tess_text tess_text_take_line(tess_text *text);

// Skips space, line ends included, and returns what lies before the next space. Empty at the end of the text.
tess_text tess_text_take_word(tess_text *text);

// Takes the next word if it is a number, with a decimal point or comma, or "nan" or "inf". If not, skips only space.
bool tess_text_take_number(tess_text *text, double *number);

// The number of the line of `whole` in which `place` lies, from 1.
size_t tess_text_line_number(tess_text whole, const char *place);

// Makes a string with a zero at its end.
tess_status tess_text_copy(tess_arena *arena, tess_text text, char **copy);

// Negative for a letter that is no hexadecimal digit.
int tess_hex_value(char letter);

// Undoes a URI's escapes, in place if need be, and returns the length. A percent sign without two digits after it
// stays.
size_t tess_text_decode_percents(const char *text, char *decoded);

// For a string that is not UTF-8, and so is likely to be Windows's Latin-1. False if it is, or there is no room.
bool tess_text_from_latin1(const char *string, char *converted, size_t room);

// Replaces control characters, and bytes that are not valid UTF-8, by question marks.
void tess_text_make_printable(char *string);

// Replaces `bytes`, which lie in `arena`, by UTF-8 if they start with a UTF-16 byte order mark.
tess_status tess_text_from_utf16(tess_arena *arena, tess_bytes *bytes);

#endif
