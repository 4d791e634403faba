// What the checks need of a lens, in doubles: where its pixels sample the pinhole picture of clip space, and a twin of
// its footprints.
#ifndef TESS_VERIFY_LENS_REFERENCE_H
#define TESS_VERIFY_LENS_REFERENCE_H

#include "verify/exact.h"

// How many rectangles a snapshot's `lens_samples` must have room for.
size_t tess_lens_sample_count(tess_uvec2 size);

// Fills them in for the camera that is selected.
void tess_lens_find_samples(tess_snapshot *snapshot);

// A pixel that has a ray. Its place and its spacing are in the pixels of tess_exact_pixel.
typedef struct tess_sample {
    uint32_t x, y;
    double place[2];
    double spacing;
} tess_sample;

// Calls back for each sample within a rectangle of those. It owes nothing to the bounds that the device relies on.
void tess_lens_visit_samples(const tess_snapshot *snapshot, tess_rectangle within,
                             void (*visit)(void *user, const tess_sample *sample), void *user);

// The twin of span_rectangle, for a box in front of the near plane. `doubt` is 1 to lean towards a larger one, and -1
// towards a smaller.
tess_rectangle tess_twin_lens_rectangle(const tess_snapshot *snapshot, const tess_clip_point corners[8], double doubt);

#endif
