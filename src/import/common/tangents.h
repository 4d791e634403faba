// Tangents for meshes whose materials need them and whose file has none.
#ifndef TESS_IMPORT_COMMON_TANGENTS_H
#define TESS_IMPORT_COMMON_TANGENTS_H

#include "import/common/importer.h"

// Gives the mesh MikkTSpace's tangents, if one of its materials has a normal map or anisotropy. A vertex that needs
// several is split. Does nothing to a mesh that has tangents, is flat, or lacks normals or the map's UVs.
tess_status tess_generate_tangents(tess_importer *importer, tess_raw_mesh *raw);

#endif
