#include "base/range_check.h"

#include <float.h>
#include <stdio.h>
#include <string.h>

static tess_status refuse(const char *owner, const tess_range_check *check, float value, tess_error *error) {
    char range[64] = "finite";
    if (check->high < FLT_MAX) {
        snprintf(range, sizeof range, "from %g to %g", (double)check->low, (double)check->high);
    } else if (check->low > -FLT_MAX) {
        snprintf(range, sizeof range, "finite and at least %g", (double)check->low);
    }
    return TESS_FAIL(error, TESS_ERROR_INVALID_ARGUMENT, "the %s's %s %s %g, but must be %s", owner, check->field,
                     check->count > 1 ? "holds" : "is", (double)value, range);
}

tess_status tess_check_ranges(const char *owner, const tess_range_check *checks, size_t count, tess_error *error) {
    for (const tess_range_check *check = checks; check < checks + count; check++) {
        for (size_t index = 0; index < check->count; index++) {
            float value;
            memcpy(&value, (const char *)check->floats + index * sizeof value, sizeof value);
            if (!(value >= check->low && value <= check->high)) {
                return refuse(owner, check, value, error);
            }
        }
    }
    return TESS_OK;
}

tess_status tess_check_choices(const char *owner, const tess_choice_check *checks, size_t count, tess_error *error) {
    for (const tess_choice_check *check = checks; check < checks + count; check++) {
        if (check->value > check->last) {
            return TESS_FAIL(error, TESS_ERROR_INVALID_ARGUMENT, "the %s's %s is %u, which names no choice", owner,
                             check->field, check->value);
        }
    }
    return TESS_OK;
}
