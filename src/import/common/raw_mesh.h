// What every reader does to its meshes: joining parts, and mending what cannot be drawn.
#ifndef TESS_IMPORT_COMMON_RAW_MESH_H
#define TESS_IMPORT_COMMON_RAW_MESH_H

#include "import/common/importer.h"

// Gives a raw mesh one material. TESS_NO_INDEX stands for the plain one.
tess_status tess_raw_mesh_set_material(tess_importer *importer, tess_raw_mesh *raw, uint32_t material);

// Makes vertex i of what was vertex sources[i], in every attribute. The indices are the caller's to change.
tess_status tess_raw_mesh_select_vertices(tess_importer *importer, tess_raw_mesh *raw, const uint32_t *sources,
                                          uint32_t count);

// Its two steps, for a mesh that shares its arrays with another: that leaves them be, and this frees them.
tess_status tess_raw_mesh_copy_vertices(tess_importer *importer, tess_raw_mesh *raw, const uint32_t *sources,
                                        uint32_t count);
void tess_raw_mesh_free_vertices(tess_importer *importer, tess_raw_mesh *raw);

// Gives every corner of every triangle a vertex of its own.
tess_status tess_raw_mesh_unweld(tess_importer *importer, tess_raw_mesh *raw);

// Joins `parts`, of one material each and with the same skin and morph weights, into a mesh with a slot for each
// material, and frees their arrays. The mesh is added to the model. `mesh` is its index, or TESS_NO_INDEX if it has no
// triangle that can be drawn.
tess_status tess_raw_mesh_add_parts(tess_importer *importer, const char *name, tess_raw_mesh *parts, size_t count,
                                    uint32_t *mesh);

// Only joins them. There must be at least one.
tess_status tess_raw_mesh_join(tess_importer *importer, const char *name, tess_raw_mesh *parts, size_t count,
                               tess_raw_mesh *whole);

// Makes every value finite, and every direction of unit length. Adding a mesh does that too.
void tess_raw_mesh_mend(tess_importer *importer, tess_raw_mesh *raw);

// Only adds a raw mesh that has its slots already.
tess_status tess_raw_mesh_add(tess_importer *importer, tess_raw_mesh *raw, uint32_t *mesh);

#endif
