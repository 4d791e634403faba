// Paths as text, in UTF-8 on every system. On Windows either slash divides names.
#ifndef TESS_OS_PATHS_H
#define TESS_OS_PATHS_H

#include <stdbool.h>
#include <stddef.h>

#define TESS_PATH_BYTES 4096

// The length of the part of `path` before its last name.
size_t tess_folder_length(const char *path);

// Whether opening the path would contact another machine, as \\server\share does on Windows.
bool tess_path_is_remote(const char *path);

// `name` as seen from the folder of `path`. False, with the cause in errno, if that is too long.
bool tess_path_beside(const char *path, const char *name, char result[TESS_PATH_BYTES]);

// As strncmp's equality, whatever the case of the letters A to Z, and whatever the locale.
bool tess_names_match(const char *a, const char *b, size_t most_bytes);

#endif
