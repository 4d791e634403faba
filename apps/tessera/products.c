#include "products.h"

#include "drawing.h"
#include "images.h"
#include "json.h"
#include "output_file.h"
#include "report.h"
#include "statistics.h"

#include <os.h>
#include <stdlib.h>
#include <string.h>

typedef struct product_kind {
    const char *option;
    const char *extension;
    bool (*encode)(FILE *stream, picture_size size, void *pixels); // NULL for the statistics, which are no image.
    tess_output output;
} product_kind;

static const product_kind kinds[PRODUCT_COUNT] = {
    [PRODUCT_PICTURE] = {"-o", ".png", image_write_colour, TESS_OUTPUT_COLOUR},
    [PRODUCT_DEPTH] = {"--depth", ".pfm", image_write_depth, TESS_OUTPUT_DEPTH},
    [PRODUCT_IDS] = {"--ids", ".png", image_write_ids, TESS_OUTPUT_IDS},
    [PRODUCT_STATS] = {.option = "--stats", .extension = ".json"},
};

// Only these mislead. Other endings, such as a temporary file's, say nothing about the format.
static const char *const known_extensions[] = {".png", ".pfm", ".json", ".jpg",  ".jpeg", ".webp", ".gif",
                                               ".bmp", ".tga", ".tif",  ".tiff", ".exr",  ".hdr",  ".ppm",
                                               ".ply", ".glb", ".gltf", ".obj",  ".stl",  ".fbx",  ".tess"};

static bool check_extension(const product_kind *kind, const char *path) {
    const char *extension = strrchr(path, '.');
    if (extension == NULL || tess_names_match(extension, kind->extension, SIZE_MAX)) {
        return true;
    }
    for (size_t i = 0; i < COUNT_OF(known_extensions); i++) {
        if (tess_names_match(extension, known_extensions[i], SIZE_MAX)) {
            return FAIL("%s writes only %s files, but '%s' ends in %s", kind->option, kind->extension, path, extension);
        }
    }
    return true;
}

static bool spares_inputs(const settings *asked, const product_kind *kind, const char *path) {
    if (output_file_same(path, asked->input)) {
        return FAIL("%s '%s' would overwrite the input", kind->option, path);
    }
    return asked->probe_path == NULL || !output_file_same(path, asked->probe_path) ||
           FAIL("%s '%s' would overwrite the image of --env", kind->option, path);
}

static const product_kind creature_kinds[CREATURE_PRODUCT_COUNT] = {
    [CREATURE_MODEL] = {.option = "-o", .extension = ".glb"},
    [CREATURE_REPORT] = {.option = "--report", .extension = ".json"},
    [CREATURE_SPEC] = {.option = "--spec", .extension = ".json"},
};

static bool check_names(const settings *asked, const product_kind *list, const char *const *paths, size_t count) {
    for (size_t i = 0; i < count; i++) {
        if (paths[i] == NULL) {
            continue;
        }
        if (!spares_inputs(asked, &list[i], paths[i])) {
            return false;
        }
        for (size_t j = 0; j < i; j++) {
            if (paths[j] != NULL && output_file_same(paths[i], paths[j])) {
                return FAIL("%s and %s both write to '%s'", list[j].option, list[i].option, paths[i]);
            }
        }
        if (!check_extension(&list[i], paths[i])) {
            return false;
        }
    }
    return true;
}

bool products_check_names(const settings *asked) {
    if (asked->archive_path != NULL) {
        const product_kind archive = {.option = "-o", .extension = ".tess"};
        return spares_inputs(asked, &archive, asked->archive_path) && check_extension(&archive, asked->archive_path);
    }
    return check_names(asked, kinds, asked->paths, PRODUCT_COUNT) &&
           check_names(asked, creature_kinds, asked->creature_paths, CREATURE_PRODUCT_COUNT);
}

bool products_check_writable(const settings *asked) {
    for (size_t i = 0; i < PRODUCT_COUNT; i++) {
        if (asked->paths[i] != NULL && !output_file_check(asked->paths[i])) {
            return false;
        }
    }
    for (size_t i = 0; i < CREATURE_PRODUCT_COUNT; i++) {
        if (asked->creature_paths[i] != NULL && !output_file_check(asked->creature_paths[i])) {
            return false;
        }
    }
    return asked->archive_path == NULL || output_file_check_ordinary(asked->archive_path);
}

static bool write_product(stage *shown, const product_kind *kind, FILE *stream) {
    if (kind->encode == NULL) {
        return json_write(stream, statistics_frame(shown));
    }
    if (kind->output != TESS_OUTPUT_COLOUR && !draw_exact(shown)) {
        return false;
    }
    const picture_size size = shown->asked->size;
    void *pixels = allocate((size_t)size.width * size.height, 4);
    tess_error error;
    const bool written = pixels != NULL &&
                         succeeded(tess_view_read_output(shown->view, kind->output, pixels, &error), &error) &&
                         kind->encode(stream, size, pixels);
    free(pixels);
    return written;
}

bool products_save(stage *shown) {
    output_file files[PRODUCT_COUNT] = {0};
    bool saved = true;
    for (size_t i = 0; i < PRODUCT_COUNT && saved; i++) {
        const char *path = shown->asked->paths[i];
        saved = path == NULL || (output_file_open(&files[i], path) &&
                                 write_product(shown, &kinds[i], files[i].stream) && output_file_close(&files[i]));
    }
    for (size_t i = 0; i < PRODUCT_COUNT; i++) {
        saved = saved && output_file_commit(&files[i]);
        output_file_discard(&files[i]);
    }
    return saved;
}
