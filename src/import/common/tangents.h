// Tangents for meshes whose materials need them and whose file has none.
#ifndef TESS_IMPORT_COMMON_TANGENTS_H
#define TESS_IMPORT_COMMON_TANGENTS_H

#include "import/common/importer.h"

// How the map that a material's tangents must follow lies on a mesh. It has no padding.
typedef struct tess_tangent_mapping {
    uint32_t uv_set; // TESS_NO_INDEX if the material needs no tangents.
    float scale[2];
    float cosine, sine;
} tess_tangent_mapping;

tess_tangent_mapping tess_material_tangent_mapping(const tess_model_material *material);

// Whether one of the mesh's materials has a normal map or anisotropy, and the mesh the UVs for it.
bool tess_needs_tangents(const tess_importer *importer, const tess_raw_mesh *raw);

// Gives such a mesh MikkTSpace's tangents, unless it has its own, is flat or lacks normals. A vertex that needs several
// is split.
tess_status tess_generate_tangents(tess_importer *importer, tess_raw_mesh *raw);

#endif
