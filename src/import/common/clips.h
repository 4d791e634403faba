// A model's clips, whatever format they come from.
#ifndef TESS_IMPORT_COMMON_CLIPS_H
#define TESS_IMPORT_COMMON_CLIPS_H

#include "import/common/importer.h"

// Gives the model so many more scalars, all zero at rest.
tess_status tess_import_add_scalars(tess_importer *importer, uint32_t count, uint32_t *first);

// The channels lie in the kept arena, with their keys, in any order. Of several that change the same thing one stays.
tess_status tess_import_add_clip(tess_importer *importer, const char *name, tess_clip_channel *channels,
                                 uint32_t count);

// Marks the nodes that move. It comes after the last clip, and before the first tess_import_show_mesh.
void tess_import_finish_clips(tess_importer *importer);

#endif
