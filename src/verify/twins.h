// CPU twins of the device's decisions. Each is written afresh, in double precision and the plainest way.
#ifndef TESS_VERIFY_TWINS_H
#define TESS_VERIFY_TWINS_H

#include "verify/exact.h"

typedef enum tess_answer {
    TESS_NO,
    TESS_TOO_CLOSE_TO_CALL, // Rounding may decide it either way.
    TESS_YES
} tess_answer;

// Whether a group's error is above `threshold` pixels. NULL stands for source triangles, which have none, and a
// group whose page is absent counts as having none.
tess_answer tess_twin_is_too_coarse(const tess_snapshot *snapshot, uint32_t instance, const tess_group_record *group,
                                    float threshold);
tess_answer tess_twin_is_outside(const tess_snapshot *snapshot, uint32_t instance, tess_box box);
tess_answer tess_twin_faces_away(const tess_snapshot *snapshot, uint32_t instance, const tess_cluster_record *cluster);

// Whether the instance is drawn with both sides, whatever its materials.
tess_answer tess_twin_shows_inside(const tess_snapshot *snapshot, uint32_t instance);

// Against the frame's own pyramid, as the late phase tests.
tess_answer tess_twin_is_hidden(const tess_snapshot *snapshot, uint32_t instance, tess_box box);

#endif
