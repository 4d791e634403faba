#include "base/output_names.h"

#include "base/atomic_file.h"

#include <inttypes.h>
#include <string.h>

#define REFUSE(error, ...) TESS_FAIL((error), TESS_ERROR_INVALID_ARGUMENT, __VA_ARGS__)

// Only these mislead. Other endings, such as a temporary file's, say nothing about the format.
static const char known_extensions[] =
    ".png .pfm .exr .npy .json .jpg .jpeg .webp .avif .jxl .heic .gif .bmp .tga .tif "
    ".tiff .hdr .ppm .pgm .ktx2 .dds .svg .pdf .npz .flo .h5 .hdf5 .mat .pt .pkl .csv "
    ".xml .yaml .yml .gz .zip .mp4 .mov .webm .ply .glb .gltf .obj .stl .fbx .tess";

// Where the list has the path's extension, or NULL.
static const char *find_extension(const char *list, const char *path) {
    const char *extension = strrchr(path, '.');
    for (const char *listed = list; extension != NULL && listed != NULL; listed = strchr(listed + 1, '.')) {
        const size_t length = strcspn(listed, ", ");
        if (length == strlen(extension) && tess_names_match(extension, listed, length)) {
            return listed;
        }
    }
    return NULL;
}

const char *tess_output_extension(const tess_output_name *name) {
    const char *found = find_extension(name->formats, name->path);
    return found != NULL ? found : name->formats;
}

static tess_status check_extension(const tess_output_name *name, tess_error *error) {
    if (name->formats == NULL || find_extension(name->formats, name->path) != NULL ||
        find_extension(known_extensions, name->path) == NULL) {
        return TESS_OK;
    }
    return REFUSE(error, "%s writes only %s files, but '%s' ends in %s", name->what, name->formats, name->path,
                  strrchr(name->path, '.'));
}

tess_status tess_check_output_names(const tess_output_name *names, size_t count, tess_error *error) {
    for (const tess_output_name *name = names; name < names + count; name++) {
        if (name->path == NULL) {
            continue;
        }
        for (const tess_output_name *earlier = names; earlier < name; earlier++) {
            if (earlier->path != NULL && tess_paths_collide(name->path, earlier->path)) {
                return REFUSE(error, "%s and %s both write to '%s'", earlier->what, name->what, name->path);
            }
        }
        TESS_TRY(check_extension(name, error));
    }
    return TESS_OK;
}

tess_status tess_check_input_is_spared(const char *output, const char *input, const char *model, tess_error *error) {
    if (!tess_paths_collide(output, input)) {
        return TESS_OK;
    }
    return REFUSE(error, "'%s' is a file that %s uses, and is not written over; choose another name", output, model);
}

// Reads what follows a per cent sign, and returns its last character, or NULL if it is no place for a number.
static const char *read_place(const char *text, int *digits) {
    *digits = 1;
    if (text[0] == '0' && text[1] >= '1' && text[1] <= '9') {
        *digits = text[1] - '0';
        text += 2;
    }
    return *text == 'd' ? text : NULL;
}

tess_status tess_expand_pattern(const char *what, const char *pattern, uint32_t number, char name[TESS_PATH_BYTES],
                                tess_error *error) {
    const size_t longest_number = sizeof "4294967295";
    size_t used = 0;
    uint32_t places = 0;
    for (const char *next = pattern; *next != '\0'; next++) {
        if (used + longest_number >= TESS_PATH_BYTES) {
            return REFUSE(error, "the name that %s was given is too long", what);
        }
        if (*next != '%' || *++next == '%') {
            name[used++] = *next;
            continue;
        }
        int digits = 0;
        next = read_place(next, &digits);
        if (next == NULL) {
            return REFUSE(error, "%s '%s' has a %% that is none of %%d, %%01d to %%09d, and %%%% for the sign itself",
                          what, pattern);
        }
        used += (size_t)snprintf(name + used, longest_number, "%0*" PRIu32, digits, number);
        places++;
    }
    name[used] = '\0';
    return places > 0
               ? TESS_OK
               : REFUSE(error,
                        "in a sequence, %s needs a place for the frame's number, such as %%04d, and '%s' has none",
                        what, pattern);
}
