#include "model/files.h"

#include "base/output_names.h"

#include <string.h>

tess_status tess_model_check_output(const tess_model *model, const char *path, tess_error *error) {
    for (uint32_t file = 0; file < model->file_count; file++) {
        TESS_TRY(tess_check_input_is_spared(path, model->files[file].path, model->files[0].path, error));
    }
    return TESS_OK;
}

static bool keep_text(tess_arena *arena, const char **text) {
    if (*text == NULL) {
        return true;
    }
    *text = tess_arena_copy(arena, *text, strlen(*text) + 1, 1);
    return *text != NULL;
}

bool tess_model_keep_files(tess_arena *arena, tess_model *model) {
    tess_model_file *files = tess_arena_copy(arena, model->files, model->file_count, sizeof *files);
    bool kept = files != NULL && keep_text(arena, &model->loss);
    for (uint32_t file = 0; kept && file < model->file_count; file++) {
        kept = keep_text(arena, &files[file].path);
    }
    model->files = files;
    return kept;
}
