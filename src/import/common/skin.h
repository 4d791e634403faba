// Skins, whatever format they come from. Vertices stay in their bind pose.
#ifndef TESS_IMPORT_COMMON_SKIN_H
#define TESS_IMPORT_COMMON_SKIN_H

#include "import/common/importer.h"

// A raw mesh holds joints' numbers in floats.
#define TESS_MOST_JOINTS (1u << 24)

// Fills in the transforms of a skin that has at least one joint, and whose joints' nodes have been placed.
void tess_raw_skin_place(const tess_importer *importer, tess_raw_skin *skin);

// Gives a raw mesh that has its vertices a skin, and as yet no weights.
tess_status tess_raw_mesh_set_skin(tess_importer *importer, tess_raw_mesh *raw, const tess_raw_skin *skin);

// A vertex keeps its heaviest four, and follows the first joint if it has none. Weights need not add up to 1.
void tess_raw_mesh_add_influence(tess_importer *importer, tess_raw_mesh *raw, size_t vertex, uint32_t joint,
                                 double weight);

// The two steps of assembling a model, before and after its origin is chosen. The second numbers each mesh's bones,
// and cuts a mesh that follows more joints than TESS_MAX_BONES into pieces.
tess_status tess_settle_skins(tess_importer *importer);
tess_status tess_number_bones(tess_importer *importer);

#endif
