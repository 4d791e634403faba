// Telling a model's format by its content.
#ifndef TESS_IMPORT_COMMON_FORMAT_H
#define TESS_IMPORT_COMMON_FORMAT_H

#include "import/common/importer.h"
#include "import/common/text.h"

typedef enum tess_format {
    TESS_FORMAT_GLTF,
    TESS_FORMAT_PLY,
    TESS_FORMAT_OBJ,
    TESS_FORMAT_TEXT_STL,
    TESS_FORMAT_BINARY_STL,
    TESS_FORMAT_OFF,
    TESS_FORMAT_3MF,
    TESS_FORMAT_FBX,
    TESS_FORMAT_OTHER // For assimp to tell.
} tess_format;

enum {
    TESS_STL_HEADER_SIZE = 84,
    TESS_STL_FACET_SIZE = 50
};

// May replace `bytes`, which lie in the scratch arena: UTF-16 becomes UTF-8, and a binary STL loses any padding.
tess_status tess_format_detect(tess_importer *importer, tess_bytes *bytes, tess_format *format);

// The name of the model's file, without its folder and without ".gz" or ".xz".
tess_text tess_format_file_name(const tess_importer *importer);

#endif
