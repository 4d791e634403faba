// The files that a model came from.
#ifndef TESS_MODEL_FILES_H
#define TESS_MODEL_FILES_H

#include "base/arena.h"

#include <tessera/model.h>

// Refuses a path whose writing would replace one of them, or become one that is missing.
tess_status tess_model_check_output(const tess_model *model, const char *path, tess_error *error);

// Gives the model copies of its `files` and its `loss`. False if there is no memory.
bool tess_model_keep_files(tess_arena *arena, tess_model *model);

#endif
