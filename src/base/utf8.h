// Decoding and mending UTF-8.
#ifndef TESS_BASE_UTF8_H
#define TESS_BASE_UTF8_H

#include <tessera/base.h>

// The length of the character at the start of a string that ends in a zero, or 0 if those bytes are not UTF-8.
size_t tess_utf8_decode(const char *text, uint32_t *code_point);

// Copies `text` with U+FFFD for each byte that is not UTF-8, and returns `mended`.
#define TESS_MENDED_BYTES(length) (3 * (length) + 1)
char *tess_utf8_mend(const char *text, char *mended);

#endif
