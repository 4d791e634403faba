// What assimp passes over in an FBX file: whether a model is visible, what kind of camera it is, and how far a blend
// shape is applied. This reads just the objects' names and files, those numbers, and the connections between objects.
#ifndef TESS_IMPORT_ASSIMP_FBX_OUTLINE_H
#define TESS_IMPORT_ASSIMP_FBX_OUTLINE_H

#include "import/common/importer.h"
#include "import/common/text.h"

typedef enum tess_fbx_number {
    TESS_FBX_VISIBILITY,
    TESS_FBX_SHOW,
    TESS_FBX_INHERITS_VISIBILITY,
    TESS_FBX_PROJECTION,
    TESS_FBX_ORTHO_ZOOM,
    TESS_FBX_APERTURE_MODE,
    TESS_FBX_FIELD_OF_VIEW,
    TESS_FBX_FIELD_OF_VIEW_Y,
    TESS_FBX_DEFORM_PERCENT,
    TESS_FBX_NUMBERS
} tess_fbx_number;

// Its texts lie in the file's bytes.
typedef struct tess_fbx_object {
    tess_text type, subtype, name;
    float numbers[TESS_FBX_NUMBERS];                    // NaN for those that it does not give.
    TESS_LIST(const struct tess_fbx_object *) children; // In the order of their connections.
} tess_fbx_object;

typedef struct tess_fbx_outline {
    const tess_fbx_object *root;
    TESS_LIST(tess_text) files; // That its textures name, whatever they are connected to.
} tess_fbx_outline;

// It stops quietly at anything strange, since assimp has accepted the file.
tess_status tess_fbx_read_outline(tess_importer *importer, tess_bytes bytes, tess_fbx_outline *outline);

// The first child of a type from `*place` on, which then moves past it. NULL if there is none, or `parent` is NULL.
const tess_fbx_object *tess_fbx_next_child(const tess_fbx_object *parent, const char *type, size_t *place);

// `object` may be NULL.
float tess_fbx_number_of(const tess_fbx_object *object, tess_fbx_number number, float fallback);

#endif
