// A snapshot's meshes as their instances' poses leave them. These are the twins of poses.wgsl.
#ifndef TESS_VERIFY_POSED_H
#define TESS_VERIFY_POSED_H

#include "verify/snapshot.h"

// Only the bounds of the copy can be used: its offsets count from the original.
tess_mesh_record tess_posed_mesh(const tess_snapshot *snapshot, uint32_t instance);
tess_group_record tess_posed_group(const tess_snapshot *snapshot, uint32_t instance, const tess_group_record *group);
tess_box tess_posed_cluster_box(const tess_snapshot *snapshot, uint32_t instance, const tess_cluster_record *cluster);

// As tess_cluster_decode, but deformed.
void tess_posed_decode(const tess_snapshot *snapshot, uint32_t instance, const tess_cluster_record *cluster,
                       tess_decoded_cluster *decoded);

#endif
