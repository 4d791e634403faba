// The names that users give to what is written. `what` is for messages, as in "--depth".
#ifndef TESS_BASE_OUTPUT_NAMES_H
#define TESS_BASE_OUTPUT_NAMES_H

#include "base/error.h"
#include "base/os/os_paths.h"

typedef struct tess_output_name {
    const char *what;
    const char *formats; // Their extensions, as in ".pfm, .exr or .npy". NULL if any will do.
    const char *path;    // NULL if it was not asked for.
} tess_output_name;

// The place in `formats` of the extension that the path has, or else of the first.
const char *tess_output_extension(const tess_output_name *name);

// Refuses a name that promises another format, and two that lead to one file.
tess_status tess_check_output_names(const tess_output_name *names, size_t count, tess_error *error);

// Refuses an `output` that leads to `input`, which is the file of a model or one that this names.
tess_status tess_check_input_is_spared(const char *output, const char *input, const char *model, tess_error *error);

// Puts a frame's number in the pattern's places: %d, or %0Nd for at least N digits. %% is a per cent sign.
tess_status tess_expand_pattern(const char *what, const char *pattern, uint32_t number, char name[TESS_PATH_BYTES],
                                tess_error *error);

#endif
