// Before any mesh is simplified, finds what lies against it: the borders that something else meets, the cracks that
// rounding has left in it, the solids in it that touch, and the layers that lie close above or below.
#ifndef TESS_LOD_SURVEY_SURVEY_H
#define TESS_LOD_SURVEY_SURVEY_H

#include "base/thread_pool.h"
#include "lod/simplify/patch.h"
#include "mesh/source.h"

#include <tessera/model.h>

// How far the surface may move, in position steps, before it could cross a layer. Zero where there is none.
typedef struct tess_room {
    float above, below;
} tess_room;

// A move in position steps, which is made in the source itself.
typedef struct tess_nudge {
    int8_t steps[4]; // The last is zero.
} tess_nudge;

typedef struct tess_findings {
    // One for each of the geometry's vertices, or NULL if there is nothing to say.
    tess_note *notes;
    tess_room *rooms;
    tess_nudge *nudges; // One for each corner, or NULL.

    // From this error on, in position steps, no gap at its borders could be seen, so they need not be kept. Zero if
    // they always are.
    float release_error;
} tess_findings;

// Gives `findings[i]` for `sources[i]`. `model` may be NULL, or else has one mesh for each source; of it only the
// instances and the meshes' materials are read. Release the findings after a failure too.
tess_status tess_survey(tess_thread_pool *pool, const tess_allocator *allocator, const tess_source *sources,
                        uint32_t count, const tess_model *model, tess_findings *findings);

void tess_findings_release(const tess_allocator *allocator, tess_findings *findings, uint32_t count);

#endif
