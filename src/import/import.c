// The public entry points.
#include "import/assemble.h"
#include "import/assimp/assimp.h"
#include "import/gltf/gltf.h"
#include "import/image/hdr.h"
#include "import/obj/obj.h"
#include "import/off/off.h"
#include "import/ply/ply.h"
#include "import/sidedness.h"
#include "import/stl/stl.h"
#include "import/threemf/threemf.h"
#include "import/unpack.h"

#include <errno.h>

// What the host gets a pointer to, with the memory behind it.
typedef struct import_result {
    union {
        tess_model model;
        tess_hdr_image image;
    } content;
    tess_arena arena;
} import_result;

typedef tess_status (*content_reader)(tess_importer *importer, tess_bytes bytes, import_result *result);

static tess_status read_format(tess_importer *importer, tess_bytes bytes, tess_format format) {
    switch (format) {
    case TESS_FORMAT_GLTF:
        return tess_gltf_read(importer, bytes);
    case TESS_FORMAT_PLY:
        return tess_ply_read(importer, bytes);
    case TESS_FORMAT_OBJ:
        return tess_obj_read(importer, bytes);
    case TESS_FORMAT_TEXT_STL:
        return tess_stl_read_text(importer, bytes);
    case TESS_FORMAT_BINARY_STL:
        return tess_stl_read_binary(importer, bytes);
    case TESS_FORMAT_OFF:
        return tess_off_read(importer, bytes);
    case TESS_FORMAT_3MF:
        return tess_threemf_read(importer, bytes);
    default:
        return tess_assimp_read(importer, bytes, format);
    }
}

static tess_status read_model(tess_importer *importer, tess_bytes bytes, import_result *result) {
    tess_format format = TESS_FORMAT_OTHER;
    TESS_TRY(tess_format_detect(importer, &bytes, &format));
    TESS_TRY(read_format(importer, bytes, format));
    if (format != TESS_FORMAT_GLTF) {
        TESS_TRY(tess_show_visible_backs(importer));
    }
    return tess_assemble_model(importer, &result->content.model);
}

static tess_status read_hdr(tess_importer *importer, tess_bytes bytes, import_result *result) {
    return tess_hdr_read(importer, bytes, &result->content.image);
}

static tess_status read_content(tess_importer *importer, tess_bytes bytes, content_reader read,
                                import_result **result) {
    TESS_TRY(tess_import_note_file(importer, importer->path, bytes));
    TESS_TRY(tess_unpack(importer, &bytes));
    if (bytes.size == 0) {
        return TESS_MALFORMED(importer, "the file is empty");
    }
    importer->bytes_read = bytes.size;
    TESS_TRY(TESS_NEW(&importer->kept, *result, 1));
    return read(importer, bytes, *result);
}

static tess_status read_file(tess_importer *importer, content_reader read, import_result **result) {
    const tess_allocator allocator = tess_arena_allocator(&importer->scratch);
    tess_bytes bytes;
    TESS_TRY(tess_file_read(importer->path, &allocator, &bytes, importer->error));
    // Libraries that run out of the C library's memory often take that for a fault in the file.
    errno = 0;
    const tess_status status = read_content(importer, bytes, read, result);
    if (status == TESS_ERROR_OUT_OF_MEMORY || (status != TESS_OK && errno == ENOMEM)) {
        return TESS_OUT_OF_MEMORY(importer->error, importer->path);
    }
    if (status != TESS_OK) {
        tess_error_prefix(importer->error, "%s: ", importer->path);
    }
    return status;
}

static tess_status run_import(const char *path, const tess_import_options *options, content_reader read,
                              import_result **result, tess_error *error) {
    tess_error failure = {0};
    tess_importer importer = {.path = path, .error = &failure, .plain_materials = {TESS_NO_INDEX, TESS_NO_INDEX}};
    if (options != NULL) {
        importer.options = *options;
        importer.kept.allocator = options->allocator;
        importer.scratch.allocator = options->allocator;
    }
    const tess_status status = read_file(&importer, read, result);
    tess_arena_release(&importer.scratch);
    if (status != TESS_OK) {
        tess_arena_release(&importer.kept);
        tess_text_make_printable(failure.message); // It may quote the file.
        return TESS_FAIL(error, status, "%s", failure.message);
    }
    (*result)->arena = importer.kept;
    return TESS_OK;
}

static void release_result(const import_result *result) {
    if (result != NULL) {
        tess_arena arena = result->arena; // The result itself is among what goes.
        tess_arena_release(&arena);
    }
}

tess_status tess_import_model(const char *path, const tess_import_options *options, tess_model **model,
                              tess_error *error) {
    if (path == NULL || model == NULL) {
        return TESS_FAIL(error, TESS_ERROR_INVALID_ARGUMENT,
                         "tess_import_model needs a path and a place for the model");
    }
    *model = NULL;
    if (options != NULL && (uint32_t)options->up > TESS_UP_X) {
        return TESS_FAIL(error, TESS_ERROR_INVALID_ARGUMENT, "up is %u, which names no axis", options->up);
    }
    import_result *result = NULL;
    TESS_TRY(run_import(path, options, read_model, &result, error));
    *model = &result->content.model;
    return TESS_OK;
}

void tess_import_release_model(tess_model *model) {
    release_result((const import_result *)model);
}

tess_status tess_import_hdr(const char *path, const tess_import_options *options, tess_hdr_image **image,
                            tess_error *error) {
    if (path == NULL || image == NULL) {
        return TESS_FAIL(error, TESS_ERROR_INVALID_ARGUMENT, "tess_import_hdr needs a path and a place for the image");
    }
    *image = NULL;
    import_result *result = NULL;
    TESS_TRY(run_import(path, options, read_hdr, &result, error));
    *image = &result->content.image;
    return TESS_OK;
}

void tess_import_release_hdr(tess_hdr_image *image) {
    release_result((const import_result *)image);
}
