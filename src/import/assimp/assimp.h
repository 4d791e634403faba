// FBX, COLLADA and the long tail of formats, through assimp. This header joins the reader's files.
#ifndef TESS_IMPORT_ASSIMP_ASSIMP_H
#define TESS_IMPORT_ASSIMP_ASSIMP_H

#include "import/common/format.h"

typedef struct tess_assimp {
    tess_importer *importer;
    tess_format format;
    tess_bytes bytes;
    const struct aiScene *scene;
    bool is_from_blender;
    uint32_t *materials; // For each of the scene's, the model's index for it, or TESS_NO_INDEX.
} tess_assimp;

// assimp.c

// `bytes` lie in the scratch arena.
tess_status tess_assimp_read(tess_importer *importer, tess_bytes bytes, tess_format format);

// material.c

// Fills `materials`.
tess_status tess_assimp_read_materials(tess_assimp *assimp);

#endif
