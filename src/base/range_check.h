// Checking the numbers in a descriptor against a table of their ranges.
#ifndef TESS_BASE_RANGE_CHECK_H
#define TESS_BASE_RANGE_CHECK_H

#include "base/error.h"

typedef struct tess_range_check {
    const char *field;
    const void *floats;
    size_t count;
    float low, high; // FLT_MAX, or its negative, where any finite number will do.
} tess_range_check;

// The message names the first field that is out of range or not a number, as one of `owner`'s.
tess_status tess_check_ranges(const char *owner, const tess_range_check *checks, size_t count, tess_error *error);

typedef struct tess_choice_check {
    const char *field;
    uint32_t value;
    uint32_t last; // The enumerator with the greatest value.
} tess_choice_check;

tess_status tess_check_choices(const char *owner, const tess_choice_check *checks, size_t count, tess_error *error);

#endif
