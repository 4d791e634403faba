// The JSON that gives ids and classes to nodes and meshes by their names.
#ifndef TESS_ASSET_FILES_LABELS_READ_H
#define TESS_ASSET_FILES_LABELS_READ_H

#include "base/arena.h"
#include "base/file.h"

#include <tessera/objects.h>

// The rules and their names belong to `arena`, as `bytes` must.
tess_status tess_label_rules_parse(tess_arena *arena, tess_bytes bytes, tess_label_rule **rules, uint32_t *count,
                                   tess_error *error);

#endif
