#include "scene/transforms.h"

tess_status tess_transform_check(const tess_mat4 *transform, tess_error *error) {
    const float *m = transform->m;
    bool is_zero = true;
    for (size_t index = 0; index < 16; index++) {
        if (!(fabsf(m[index]) <= TESS_LARGEST_COORDINATE)) {
            return TESS_FAIL(error, TESS_ERROR_INVALID_ARGUMENT,
                             "element %zu of the transform is %g; it must be a number within %g", index,
                             (double)m[index], (double)TESS_LARGEST_COORDINATE);
        }
        is_zero = is_zero && m[index] == 0.0f;
    }
    if (!is_zero && fabsf(m[3]) + fabsf(m[7]) + fabsf(m[11]) + fabsf(m[15] - 1.0f) > TESS_LAST_ROW_TOLERANCE) {
        return TESS_FAIL(error, TESS_ERROR_INVALID_ARGUMENT,
                         "the transform's last row is %g, %g, %g, %g rather than 0, 0, 0, 1; matrices are column-major",
                         (double)m[3], (double)m[7], (double)m[11], (double)m[15]);
    }
    return TESS_OK;
}
